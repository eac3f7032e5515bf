/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The namespaces and classes around a DIE. The names last until debug_trim(). */
#ifndef LIB_DWARF_IMPORT_SCOPE_H
#define LIB_DWARF_IMPORT_SCOPE_H

#include <dwarf.h>

#include "lib/dwarf/attributes.h"

static inline bool is_aggregate(const struct entry *entry)
{
	return entry->tag == DW_TAG_structure_type || entry->tag == DW_TAG_class_type ||
	       entry->tag == DW_TAG_union_type;
}

/* The name of the scope that the DIE is declared in, or NULL if it stands at the top. */
const struct qualified_name *scope_name_around(const struct entry *entry);
/*
 * The qualified name of @type, whose own name is @tag, with its template arguments. The index lists
 * its definition under *@key, which instances of one template may share.
 */
struct qualified_name name_of_type(const struct entry *type, const char *tag, uint64_t *key);

const char *namespace_name(const struct entry *entry);
/* NULL if the type has no tag. For a reference to a type unit, the tag is read from that unit. */
const char *aggregate_name(const struct entry *entry);

#endif
