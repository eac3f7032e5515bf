/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The cache's folder must be private, since its entries describe private code and decide what
 * a report says.
 */
#ifndef LIB_CACHE_FOLDER_H
#define LIB_CACHE_FOLDER_H

#include <stdbool.h>

/* An entry's name is 16 hex digits and this suffix. A temporary file has a further suffix. */
#define ENTRY_SUFFIX ".analysis"

/* Whether we own @folder, and nobody else has access to it. */
bool folder_is_private(const char *folder);
/* Makes @folder and its parents if they are missing, and returns whether @folder is private. */
bool folder_make(const char *folder);

#endif
