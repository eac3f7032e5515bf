/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The one search for a separate debug file, so that symbols, CFI and types come from the same. */
#ifndef LIB_ELF_DEBUG_SEARCH_H
#define LIB_ELF_DEBUG_SEARCH_H

#include "lib/elf/file.h"

#define DEBUG_ROOT "/usr/lib/debug"

enum debug_content {
	DEBUG_INFO,
	SYMBOLS_OR_CFI,
};

/*
 * Opens a debug file of @file as @found, or is false. @folders are colon-separated. It takes only a
 * regular ELF file of the same build that has the @content and is within the limit on decompressed
 * size, and passes over all others. @why tells what was wrong with the likeliest of those; its code
 * is 0 if there was none.
 */
must_check bool debug_search(const struct elf_file *file, const char *folders,
			     enum debug_content content, struct elf_file *found,
			     struct dws_error *why);

#endif
