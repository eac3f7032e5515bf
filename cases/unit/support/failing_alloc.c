// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The allocator as the unit tests see it, through the linker's --wrap. */
#include "cases/unit/support/failing_alloc.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/arena.h"

static _Atomic unsigned long made, doomed;
static _Atomic bool small_ones_too;

void fail_allocation(unsigned long nth)
{
	made = 0;
	doomed = nth;
	small_ones_too = false;
}

void fail_small_allocation(unsigned long nth)
{
	fail_allocation(nth);
	small_ones_too = true;
}

bool allocation_failed(void)
{
	bool reached = doomed && made >= doomed;

	doomed = 0;
	return reached;
}

#define WRAP(type, name, parameters, arguments)                                     \
	type __real_##name parameters;                                              \
	type __wrap_##name parameters;                                              \
	type __wrap_##name parameters                                               \
	{                                                                           \
		return doomed && ++made == doomed ? NULL : __real_##name arguments; \
	}

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(char *, strdup, (const char *text), (text))
WRAP(char *, strndup, (const char *text, size_t size), (text, size))

#define WRAP_SMALL(type, name, parameters, arguments, failure)                                 \
	type __real_##name parameters;                                                         \
	type __wrap_##name parameters;                                                         \
	type __wrap_##name parameters                                                          \
	{                                                                                      \
		return small_ones_too && doomed && ++made == doomed ? (failure) :              \
								      __real_##name arguments; \
	}

static void *fail_in(struct arena *arena)
{
	arena->failed = true;
	return NULL;
}

WRAP_SMALL(void *, arena_alloc, (struct arena * arena, size_t count, size_t size),
	   (arena, count, size), fail_in(arena))
WRAP_SMALL(void *, arena_copy, (struct arena * arena, const void *from, size_t size),
	   (arena, from, size), fail_in(arena))
WRAP_SMALL(void *, tsearch, (const void *key, void **tree, comparison_fn_t order),
	   (key, tree, order), NULL)
WRAP_SMALL(int, vasprintf, (char **text, const char *format, va_list args), (text, format, args),
	   -1)
WRAP_SMALL(FILE *, fdopen, (int fd, const char *mode), (fd, mode), NULL)
WRAP_SMALL(FILE *, open_memstream, (char **text, size_t *size), (text, size), NULL)

printf_like(2, 3) int __wrap_asprintf(char **text, const char *format, ...);
int __wrap_asprintf(char **text, const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	length = __wrap_vasprintf(text, format, args);
	va_end(args);
	return length;
}
