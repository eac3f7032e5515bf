/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef UTIL_ARENA_H
#define UTIL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

struct arena {
	struct arena_chunk *chunks, *spares;
	char *next;
	size_t left; /* in the first chunk */
	size_t used;
	size_t limit;	 /* of @used, unless it is 0 */
	bool failed;	 /* some allocation did, so that a long computation can check once */
	bool past_limit; /* and that is why */
};

/* Each gives NULL when memory runs out. */
void *arena_alloc(struct arena *arena, size_t count, size_t item_size); /* zeroed */
void *arena_copy(struct arena *arena, const void *from, size_t size);
printf_like(2, 3) char *arena_format(struct arena *arena, const char *format, ...);

#define arena_new(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

/* Leaves it empty and usable. @failed stays. */
void arena_free(struct arena *arena);
/* The same, but it keeps the memory for what comes next. */
void arena_reset(struct arena *arena);

#endif
