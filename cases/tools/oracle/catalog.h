/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One walk over a file's DIEs, which finds its named types and the variables that may be global. */
#ifndef CASES_TOOLS_ORACLE_CATALOG_H
#define CASES_TOOLS_ORACLE_CATALOG_H

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>

struct catalog {
	GArray *types;	   /* Dwarf_Die: of the copies that many units have, only the first */
	GArray *variables; /* Dwarf_Die */
	GHashTable *scopes, *firsts, *definitions;
	GStringChunk *strings;
};

void catalog_init(struct catalog *catalog);
void catalog_clear(struct catalog *catalog);
/* @dwarf may be NULL. */
void catalog_add(struct catalog *catalog, Dwarf *dwarf);

/*
 * Returns the name of @die with its scopes, as in "std::vector<int>::iterator", or NULL if it has
 * none. The caller frees it.
 */
char *catalog_name(const struct catalog *catalog, Dwarf_Die *die);
/* The first copy of the struct, class or union that @die defines or declares; or else @die. */
Dwarf_Die catalog_definition(const struct catalog *catalog, Dwarf_Die *die);

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise);
/* Replaces @die with its abstract origin or its specification. False if it has neither. */
bool die_go_to_origin(Dwarf_Die *die);

#define die_for_each_child(child, parent) \
	for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

#endif
