/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The one search for a separate debug file, so that symbols, CFI and types come from the same. */
#ifndef LIB_ELF_DEBUG_SEARCH_H
#define LIB_ELF_DEBUG_SEARCH_H

#include <dwarfscope/error.h>
#include <libelf.h>
#include <limits.h>

#define DEBUG_ROOT "/usr/lib/debug"

enum debug_content {
	DEBUG_INFO,
	SYMBOLS_OR_CFI,
};

/*
 * A descriptor of a debug file of @elf, which is at @path, and its path in @found; or -1. @folders
 * are colon-separated. It takes only a regular ELF file of the same build that has the @content and
 * is within the limit on decompressed size, and passes over all others. @why, which may be
 * NULL, tells what was wrong with the likeliest of those; its code is 0 if there was none.
 */
int debug_search(Elf *elf, const char *path, const char *folders, enum debug_content content,
		 char found[PATH_MAX], struct dws_error *why);

#endif
