/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Names and makes the entries of the cache. Each is whole or absent, even with concurrent runs. */
#ifndef HARNESS_PROVISION_CACHE_H
#define HARNESS_PROVISION_CACHE_H

#include "harness/support/system.h"

/* A short hash of @recipe, which says what goes into an entry, for the entry's name. */
const char *cache_key(const char *recipe);

/* Text that changes whenever the file at @path is written or replaced; empty if there is none. */
const char *file_stamp(const char *path);

/*
 * Unless the folder @entry exists, announces the download of @what and runs one of scripts/ to fill
 * it. @script is the script's name and its arguments. The folder is added as the last one.
 */
void cache_fetch(const char *entry, const char *what, const char *const *script);

/* Unless the file @path exists, runs @command to write it, with an output path appended. */
void cache_build(const char *path, const char *const *command);

#endif
