/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Tells the user's own source files from those of the libraries that were inlined into them. */
#ifndef LIB_OBJECT_OWN_CODE_H
#define LIB_OBJECT_OWN_CODE_H

#include "lib/object/inlined.h"

enum source_owner owner_of_path(const char *path);
/*
 * Returns the innermost line of @chain that is nearest to the user's own code. Call
 * chain_find_lines() first. The line's file is NULL if no line is known.
 */
const struct source_line *own_line(const struct inline_chain *chain, bool in_kernel);

#endif
