/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The containers of libstdc++, libc++ and Rust keep their elements in arrays of bytes, or behind
 * pointers of another type. Their templates' arguments and typedefs tell what is really there.
 */
#ifndef LIB_DWARF_IMPORT_CONTAINERS_H
#define LIB_DWARF_IMPORT_CONTAINERS_H

#include "lib/dwarf/import/importer.h"

/* The role of the aggregate @entry, whose own name is @name. The name may be NULL. */
enum container_role container_role(const struct entry *entry, const char *name);
/* The type that an aggregate with this role leads to or holds, or NULL. */
const struct type *import_content(struct import import, const struct entry *entry,
				  enum container_role role);

#endif
