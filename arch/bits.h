/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The bit fields of an instruction word, numbered from its least significant bit. */
#ifndef ARCH_BITS_H
#define ARCH_BITS_H

#include <stdbool.h>

#include "util/macros.h"

/* Bits @high down to @low. */
static inline uint32_t field(uint32_t word, unsigned int high, unsigned int low)
{
	return word >> low & (uint32_t)low_bits(high - low + 1);
}

static inline int64_t signed_field(uint32_t word, unsigned int high, unsigned int low)
{
	return sign_extend(word >> low, high - low + 1);
}

static inline bool bit(uint32_t word, unsigned int number)
{
	return word >> number & 1;
}

static inline bool matches(uint32_t word, uint32_t mask, uint32_t pattern)
{
	return (word & mask) == pattern;
}

/* @word with the @bits bits from bit @at on replaced by the low ones of @value. */
static inline uint32_t with_field(uint32_t word, unsigned int at, unsigned int bits, uint64_t value)
{
	uint64_t mask = low_bits(bits) << at;

	return (uint32_t)((word & ~mask) | (value << at & mask));
}

#endif
