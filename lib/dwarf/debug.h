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

	/* These outlast debug_trim(). */
	struct table definitions; /* that the catalog has for declared types, by id */
	struct table borrowed;	  /* what the peers have for them, and the copies of its parts */
	struct table imports;	  /* the languages of dwz's units */
	bool imports_read;
	size_t visited; /* the tally of passing_visit() */

	/* Room to work in. */
	struct abbreviations lent_abbreviations, spare_abbreviations;
	VEC(struct member) members;
	VEC(struct related_type) related;
	unsigned int type_depth;  /* how many types wait for the one that is being read */
	unsigned int scope_depth; /* the same for the name of a scope */
	unsigned int copy_depth;  /* the same for the type of a peer */
};

/* With @share, it uses the image's own handle: one view at most may. */
must_check bool debug_open(struct debug *debug, struct index *index, bool share);
void debug_close(struct debug *debug);
/* Forgets the homes and the readers of units, once they take much memory. */
void debug_trim(struct debug *debug);
/* A zeroed entry of @size bytes under @key in a table that has an arena, or NULL. */
void *debug_add(struct table *table, uint64_t key, size_t size);

static inline bool debug_failed(const struct debug *debug)
{
	return debug->arena.failed || debug->home_arena.failed;
}

/* Each is false if the unit's split part is missing. */
bool debug_unit_die(struct debug *debug, uint32_t unit, Dwarf_Die *skeleton, Dwarf_Die *die);
bool debug_die(struct debug *debug, struct die_ref ref, Dwarf_Die *die);

/* At @pc the CFA is *@reg + *@offset. False if there is no CFI, or it says something else. */
bool debug_cfa(struct debug *debug, uint64_t pc, unsigned int *reg, int64_t *offset);

/* False for what the linker discarded, which it marks with address 0, 1 or -1. */
bool is_live_code(const struct image *image, uint64_t start, uint64_t end);

/* The rest reads DIEs through libdw. That is shorter than cursor.h, and slower. */
#define die_for_each_child(child, parent)                                                  \
	for (Dwarf_Die child, *more_ = dwarf_child(parent, &child) ? NULL : &child; more_; \
	     more_ = dwarf_siblingof(&child, &child) ? NULL : &child)

/* Each also looks in the DIE's abstract origin and specification. */
bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target);
const char *die_symbol_name(Dwarf_Die *die);
const char *die_declaring_file(Dwarf_Die *die);
/* Only in the DIE itself. @otherwise if it is absent or no constant. */
uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise);

#endif
