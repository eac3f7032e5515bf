// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The arenas of arena.h. */
#include "util/arena.h"

#include <libiberty/objalloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *arena_alloc(struct arena *arena, size_t count, size_t item_size)
{
	void *memory = NULL;
	size_t size = 0;

	if (!arena->pool)
		arena->pool = objalloc_create();
	if (arena->pool && !__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2)
		memory = objalloc_alloc(arena->pool, size);
	if (!memory) {
		arena->failed = true;
		return NULL;
	}
	arena->used += size;
	return memset(memory, 0, size);
}

void *arena_copy(struct arena *arena, const void *from, size_t size)
{
	void *copy = arena_alloc(arena, 1, size);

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

void arena_free(struct arena *arena)
{
	if (arena->pool)
		objalloc_free(arena->pool);
	arena->pool = NULL;
	arena->used = 0;
}
