/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * One thread's view of the debug info: its own libdw handle, since libdw's are not thread-safe,
 * and what it remembers of the units that it has read. A look-up that runs out of memory finds
 * nothing, and the public functions ask debug_failed() before they trust a result.
 */
#ifndef LIB_DWARF_DEBUG_H
#define LIB_DWARF_DEBUG_H

#include "lib/dwarf/abbreviations.h"
#include "lib/dwarf/index.h"
#include "util/bytes.h"

struct debug {
	const struct image *image;
	struct index *index;
	Dwarf *dwarf, *alt;
	Dwarf_CFI *eh_frame;
	bool owns_handles;
	Elf *own_elf; /* of the skeletons of split units; or NULL */
	packed_vec own_sections;

	struct arena arena; /* holds the readers of units, and these tables */
	struct table units, numbered_units, files, abbreviations;
	struct arena home_arena; /* holds the homes of home.h, and their table */
	struct table homes;

	/* The fields from here on outlast debug_trim(). */
	struct table definitions; /* the catalog's definitions of declared types, by id */
	struct table borrowed;	  /* the peers' definitions of them, and types copied from peers */
	struct table imports;	  /* the languages of dwz's units */
	bool imports_read;
	size_t visited; /* the tally of passing_visit() */

	/* Scratch space for reading abbreviations and types. */
	struct abbreviations lent_abbreviations, spare_abbreviations;
	VEC(struct member) members;
	VEC(struct related_type) related;
	unsigned int type_depth;  /* the depth of recursion in reading types */
	unsigned int scope_depth; /* the depth of recursion in naming scopes */
	unsigned int copy_depth;  /* the depth of recursion in copying a peer's types */
};

/* With @share, @debug uses the image's own libdw handle. Only one struct debug may do so. */
must_check bool debug_open(struct debug *debug, struct index *index, bool share);
void debug_close(struct debug *debug);
/* Forgets the homes and the readers of units, once they take much memory. */
void debug_trim(struct debug *debug);
/*
 * Adds a zeroed entry of @size bytes under @key to @table, which must have an arena. Returns the
 * entry, or NULL when memory runs out.
 */
void *debug_add(struct table *table, uint64_t key, size_t size);

static inline bool debug_failed(const struct debug *debug)
{
	return debug->arena.failed || debug->home_arena.failed;
}

/* Each is false if the unit's split part is missing. */
bool debug_unit_die(struct debug *debug, uint32_t unit, Dwarf_Die *skeleton, Dwarf_Die *die);
bool debug_die(struct debug *debug, struct die_ref ref, Dwarf_Die *die);

/*
 * Reads the CFA at @pc as *@reg + *@offset. False if there is no CFI, or its rule is of another
 * form.
 */
bool debug_cfa(struct debug *debug, uint64_t pc, unsigned int *reg, int64_t *offset);

/* False for what the linker discarded, which it marks with address 0, 1 or -1. */
bool is_live_code(const struct image *image, uint64_t start, uint64_t end);

/*
 * The rest of this file reads DIEs through libdw, which takes less code than cursor.h but is
 * slower.
 */
#define die_for_each_child(child, parent)                                                  \
	for (Dwarf_Die child, *more_ = dwarf_child(parent, &child) ? NULL : &child; more_; \
	     more_ = dwarf_siblingof(&child, &child) ? NULL : &child)

/* Each also looks in the DIE's abstract origin and specification. */
bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target);
const char *die_symbol_name(Dwarf_Die *die);
const char *die_declaring_file(Dwarf_Die *die);
/* Reads a constant attribute of the DIE itself. Returns @otherwise if there is no such constant. */
uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise);

#endif
