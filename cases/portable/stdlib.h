/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the cases take from the C library, for a build that has none. */
#ifndef CASES_PORTABLE_STDLIB_H
#define CASES_PORTABLE_STDLIB_H

#include <stddef.h>

void *malloc(size_t size);
void free(void *memory);
_Noreturn void abort(void);

#endif
