/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The structs of a C unit, by the names of their first members and by the structs that they hold.
 */
#ifndef LIB_DWARF_IMPORT_STRUCT_INDEX_H
#define LIB_DWARF_IMPORT_STRUCT_INDEX_H

#include "lib/dwarf/import/home.h"

/* How many structs of one list a search may import. */
#define MAX_CANDIDATES 1024

/* A struct or its typedef, in a list of those with one key. */
struct listed_struct {
	struct die die;
	uint64_t size;
	uint64_t offset; /* of the member that it is listed for */
	const struct listed_struct *next;
};

struct struct_index {
	struct table by_opening; /* by the hash of each name on the way into the first member */
	struct table
		holders; /* by the DIE of a struct or its typedef; the list ends in @no_holder */
	struct table relatives; /* by the header */
	bool is_partial;
};

extern const struct listed_struct no_holder;

/* Reads @unit only once. NULL if that is NULL or in another language. */
struct struct_index *struct_index_of(struct unit_reader *unit);
/* Those whose first member, or its first member in turn, has this name. @index may be NULL. */
const struct listed_struct *structs_opening_with(const struct struct_index *index,
						 const char *name);

#endif
