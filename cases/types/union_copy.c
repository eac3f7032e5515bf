// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Accesses to a union whose size or value is not that of the member in use.
 *
 * @shape [x86 clang] code set_flag: ^orb
 */
#include "cases/case.h"

struct cell {
	int tag;
	union {
		long number;
		char *text;
	};
};

opaque void copy_number(struct cell *to, const struct cell *from)
{
	set(to->number, from->number); // => maybe struct cell.number
}

union sized {
	unsigned char byte;
	unsigned int word;
	long long wide;
	struct {
		int low, high;
	} pair;
};

opaque void set_flag(union sized *sized)
{
	sized->word |= 4; // => maybe union sized.word | union sized.pair.low
}

opaque void merged_constants(union sized *sized)
{
	sized->pair = (__typeof__(sized->pair)){ 1, 2 };
	// => maybe union sized.pair.low,pair.high | union sized.pair.high
}

opaque void in_halves(union sized *sized, long long wide)
{
	set(sized->wide, wide); // => maybe union sized.wide
}

static struct cell first, second;
static union sized sized;

int main(void)
{
	copy_number(&second, &first);
	set_flag(&sized);
	merged_constants(&sized);
	in_halves(&sized, 1);
	return 0;
}
