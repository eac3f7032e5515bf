/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The folder of the cache. Its entries tell of private code, and decide what a report says. */
#ifndef LIB_CACHE_FOLDER_H
#define LIB_CACHE_FOLDER_H

#include <stdbool.h>

/* The name of an entry is 16 hex digits and this. While it is being written, more follows. */
#define ENTRY_SUFFIX ".analysis"

/* Whether it is ours, and closed to all others. */
bool folder_is_private(const char *folder);
/* Makes it and the folders above it if they are missing, and returns whether it is private. */
bool folder_make(const char *folder);

#endif
