/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Typed growable arrays that report a failed allocation. A zeroed one is empty. */
#ifndef UTIL_VEC_H
#define UTIL_VEC_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

#define VEC(type)                \
	struct {                 \
		type *at;        \
		size_t count;    \
		size_t capacity; \
	}

must_check bool vec_grow(void *at, size_t *capacity, size_t needed, size_t item_size);

/* Both are false when memory runs out, and then leave the array as it was. */
#define vec_reserve(vec, needed)        \
	((needed) <= (vec)->capacity || \
	 vec_grow(&(vec)->at, &(vec)->capacity, (needed), sizeof(__typeof__(*(vec)->at))))
#define vec_push(vec, ...) \
	(vec_reserve(vec, (vec)->count + 1) && ((vec)->at[(vec)->count++] = (__VA_ARGS__), true))

#define vec_for_each(item, vec)                                                                 \
	for (__typeof__(&*(vec)->at) item = (vec)->at; item && item < (vec)->at + (vec)->count; \
	     item++)

#define vec_sort(vec, comparison)                                                      \
	do {                                                                           \
		if ((vec)->count > 1)                                                  \
			qsort((vec)->at, (vec)->count, sizeof(__typeof__(*(vec)->at)), \
			      comparison);                                             \
	} while (0)

/*
 * In an array sorted by the member @key: how many items have a key of at most @limit. The item
 * before that position is the last one that starts at or below an address. The comparisons
 * cannot be predicted, so no branch depends on them.
 */
#define vec_count_up_to(vec, key, limit)                                                    \
	({                                                                                  \
		size_t low_ = 0, left_ = (vec)->count;                                      \
		for (; left_ > 1; left_ -= left_ / 2)                                       \
			low_ += (vec)->at[low_ + left_ / 2].key <= (limit) ? left_ / 2 : 0; \
		low_ + (left_ && (vec)->at[low_].key <= (limit));                           \
	})

#define vec_free(vec) (free((vec)->at), (vec)->at = NULL, (vec)->count = (vec)->capacity = 0)

#endif
