/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Sorts an array by a 64-bit member, several times faster than qsort() does. */
#ifndef UTIL_SORT_H
#define UTIL_SORT_H

#include "util/vec.h"

typedef int sort_order_fn(const void *left, const void *right);

void sort_by_key(void *items, size_t count, size_t size, size_t key_offset, sort_order_fn *order);

/* As vec_sort(), for an @order that first compares the uint64_t member @key. It is not stable. */
#define vec_sort_by(vec, key, order)                                                     \
	do {                                                                             \
		_Static_assert(_Generic((vec)->at->key, uint64_t: 1, default: 0), #key); \
		sort_by_key((vec)->at, (vec)->count, sizeof(__typeof__(*(vec)->at)),     \
			    offsetof(__typeof__(*(vec)->at), key), order);               \
	} while (0)

#endif
