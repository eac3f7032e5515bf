/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Makes types from a short notation, so that a row of a test can hold its own type. */
#ifndef CASES_UNIT_SUPPORT_WRITTEN_TYPES_H
#define CASES_UNIT_SUPPORT_WRITTEN_TYPES_H

#include "lib/typedb/table.h"

/*
 * Adds a type such as "struct s { u8 a:3; u8 b:5; u32[4] c @4; void* p; }" to @table.
 *
 * The scalars are void, and u, s or f with a number of bits. Each "*" or "[count]" wraps the type
 * before it. Members follow each other without padding, unless "@" gives an offset, and "#count"
 * repeats one. A tag and a member's name are optional. An "enum" has the variants of a Rust enum.
 */
const struct type *written_type(struct type_table *table, const char *text);

#endif
