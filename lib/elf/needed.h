/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds the shared libraries that a file needs, much as the dynamic loader would. */
#ifndef LIB_ELF_NEEDED_H
#define LIB_ELF_NEEDED_H

#include "lib/elf/file.h"

/* False when memory runs out. */
typedef bool library_fn(void *context, const struct elf_file *library);

/*
 * Visits the libraries that @file needs, and those that they need, each once. It takes only a
 * regular ELF file of the same machine that is within the limit on decompressed size, and passes
 * over all others. The colon-separated @folders come before those of the system. Fails only for a
 * shortage of memory or of descriptors.
 */
must_check int needed_libraries(const struct elf_file *file, const char *folders, library_fn *visit,
				void *context);

/*
 * Returns the string of the first dynamic entry with @tag, or NULL. The search starts at entry
 * number *@next, and advances *@next past the match.
 */
const char *dynamic_text(const struct elf_file *file, int64_t tag, int *next);
/* Sets @value from the first dynamic entry with @tag. Returns false if there is none. */
bool dynamic_number(const struct elf_file *file, int64_t tag, uint64_t *value);

#endif
