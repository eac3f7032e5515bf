// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A packed struct of one number only spells an unaligned access, so the bytes keep their type.
 *
 * @arch: x86_64
 * @variants: gcc-O2
 * @run: no
 */
#include "cases/case.h"

#define get_unaligned(at)                                               \
	({                                                              \
		const struct {                                          \
			unsigned int number;                            \
		} __attribute__((packed)) *packed = (const void *)(at); \
		packed->number;                                         \
	})

opaque unsigned int read_first(const unsigned char *bytes)
{
	return get_unaligned(bytes); // => load unsigned char size=4
}

opaque unsigned int read_second(const unsigned char *bytes)
{
	return get_unaligned(bytes + 4); // => load unsigned char size=4
}

int main(void)
{
	return 0;
}
