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
	size_t limit; /* the most that @used may reach; 0 for no limit */
	/* An allocation has failed. A long computation need check this only once. */
	bool failed;
	bool past_limit; /* The failure came from reaching @limit. */
};

/* Each gives NULL when memory runs out. */
void *arena_alloc(struct arena *arena, size_t count, size_t item_size); /* zeroed */
void *arena_copy(struct arena *arena, const void *from, size_t size);
printf_like(2, 3) char *arena_format(struct arena *arena, const char *format, ...);

#define arena_new(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

/* Frees all memory, and leaves the arena empty and usable. It does not clear @failed. */
void arena_free(struct arena *arena);
/* As arena_free(), but keeps the memory for later allocations. */
void arena_reset(struct arena *arena);

#endif
