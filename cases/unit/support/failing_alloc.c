// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The allocator as the unit tests see it, through the linker's --wrap. */
#include "cases/unit/support/failing_alloc.h"

#include <stddef.h>

static _Atomic unsigned long made, doomed;

void fail_allocation(unsigned long nth)
{
	made = 0;
	doomed = nth;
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
