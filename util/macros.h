/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The small macros that kernel developers expect to have at hand. */
#ifndef UTIL_MACROS_H
#define UTIL_MACROS_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef ARRAY_SIZE /* libiberty has one too */
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define BIT_ULL(n) (UINT64_C(1) << (n))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
/* -1, 0 or 1, for qsort(). */
#define compare(a, b) (((a) > (b)) - ((a) < (b)))

#define printf_like(string, first) __attribute__((format(printf, string, first)))
#define must_check __attribute__((warn_unused_result))
#ifdef __clang_analyzer__
/* The analyser does not run cleanup functions, and would report what they free as leaked. */
#define cleanup(function) __attribute__((cleanup(function), suppress))
#else
#define cleanup(function) __attribute__((cleanup(function)))
#endif
#define cleanup_free cleanup(free_indirect)

static inline void free_indirect(void *pointer)
{
	free(*(void **)pointer);
}

/* The lowest @bits bits set, for @bits from 0 to 64. */
static inline uint64_t low_bits(unsigned int bits)
{
	return bits >= 64 ? UINT64_MAX : BIT_ULL(bits) - 1;
}

/* On a CPU without a population count instruction, __builtin_popcount() would be a call. */
static inline uint32_t count_ones(uint32_t bits)
{
	bits -= bits >> 1 & 0x55555555;
	bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
	return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* Rotates the lowest @width bits of @value by any @count. @width must be a power of two. */
static inline uint64_t rotate_left(uint64_t value, unsigned int count, unsigned int width)
{
	value &= low_bits(width);
	return (value << count % width | value >> -count % width) & low_bits(width);
}

/* The lowest @bits bits of @value as a signed number, for @bits from 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned int bits)
{
	uint64_t sign = BIT_ULL(bits - 1);

	return (int64_t)(((value & low_bits(bits)) ^ sign) - sign);
}

#endif
