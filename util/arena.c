// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The arenas of arena.h. libiberty's objalloc would call malloc() for each item of over 512 bytes,
 * and the solver's state for each basic block is larger than that.
 */
#include "util/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MIN_CHUNK 4000
#define MAX_CHUNK (1 << 20)
#define ALIGNMENT 8

struct arena_chunk {
	struct arena_chunk *next;
	size_t size;
	alignas(ALIGNMENT) char bytes[];
};

static struct arena_chunk *take_spare(struct arena *arena, size_t size)
{
	while (arena->spares) {
		struct arena_chunk *spare = arena->spares;

		arena->spares = spare->next;
		if (spare->size >= size)
			return spare;
		free(spare);
	}
	return NULL;
}

static bool add_chunk(struct arena *arena, size_t size)
{
	struct arena_chunk *chunk = take_spare(arena, size);

	if (!chunk) {
		size = max(size, min(MIN_CHUNK + arena->used / 2, MAX_CHUNK));
		chunk = malloc(sizeof(*chunk) + size);
		if (!chunk)
			return false;
		chunk->size = size;
	}
	chunk->next = arena->chunks;
	arena->chunks = chunk;
	arena->next = chunk->bytes;
	arena->left = chunk->size;
	return true;
}

static void *take(struct arena *arena, size_t size)
{
	size_t taken = (max(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

	if (arena->limit && size > arena->limit - min(arena->used, arena->limit))
		arena->past_limit = true;
	if (arena->past_limit || size > SIZE_MAX / 4 ||
	    (taken > arena->left && !add_chunk(arena, taken))) {
		arena->failed = true;
		return NULL;
	}
	arena->used += size;
	arena->left -= taken;
	arena->next += taken;
	return arena->next - taken;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_size)
{
	size_t size;
	void *memory =
		take(arena, __builtin_mul_overflow(count, item_size, &size) ? SIZE_MAX : size);

	return memory ? memset(memory, 0, size) : NULL;
}

void *arena_copy(struct arena *arena, const void *from, size_t size)
{
	void *copy = take(arena, size);

	return copy && size ? memcpy(copy, from, size) : copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	va_list args;
	char *text, *copy;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0) {
		arena->failed = true;
		return NULL;
	}
	copy = arena_copy(arena, text, (size_t)length + 1);
	free(text);
	return copy;
}

void arena_reset(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *chunk = arena->chunks;

		arena->chunks = chunk->next;
		chunk->next = arena->spares;
		arena->spares = chunk;
	}
	arena->left = arena->used = 0;
}

void arena_free(struct arena *arena)
{
	arena_reset(arena);
	take_spare(arena, SIZE_MAX); /* No spare is this large, so all of them are freed. */
}
