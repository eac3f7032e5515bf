/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * One thread's view of the debug info: its own libdw handle, since libdw's are not thread-safe,
 * and the types that it has read. A look-up that runs out of memory finds nothing and sets
 * @arena.failed, which the public functions check before they trust a result.
 */
#ifndef LIB_DWARF_DEBUG_H
#define LIB_DWARF_DEBUG_H

#include "lib/dwarf/abbreviations.h"
#include "lib/dwarf/index.h"
#include "util/bytes.h"
#include "util/table.h"

/* What it takes to read one unit's DIEs and locations. */
struct unit_reader {
	uint32_t unit;
	Dwarf_Die die; /* of the split unit, where there is one */
	Dwarf_Half version;
	uint8_t address_size, offset_size;
	bool split;
	uint64_t base_address;
	uint64_t list_base;
	struct reader bytes; /* from its header on */
	struct reader abbreviations;
	struct reader lists;	 /* .debug_loc or .debug_loclists */
	struct reader addresses; /* its part of .debug_addr */
};

struct debug {
	const struct image *image;
	struct index *index;
	Dwarf *dwarf, *alt;
	Dwarf_CFI *eh_frame;
	bool owns_handles;
	Elf *own_elf; /* of the skeletons of split units; or NULL */
	packed_vec own_sections;
	unsigned int type_depth;  /* how many types wait for the one that is being read */
	unsigned int scope_depth; /* the same for the name of a scope */

	struct arena arena; /* holds the entries of these tables */
	struct table types;
	struct table scopes;
	struct table globals;
	struct table origins;
	struct table accessors;
	struct table imports; /* the languages of dwz's units */
	bool imports_read;
	struct table files, abbreviations;

	struct abbreviations lent_abbreviations;
};

/* With @share, it uses the image's own handle: one view at most may. */
must_check bool debug_open(struct debug *debug, struct index *index, bool share);
void debug_close(struct debug *debug);
/* Forgets every type and all else in the arena. */
void debug_forget(struct debug *debug);
/* A zeroed entry of @size bytes under @key in one of the tables, or NULL. */
void *debug_add(struct debug *debug, struct table *table, uint64_t key, size_t size);

/* Each is false if the unit's split part is missing. */
bool debug_unit_die(struct debug *debug, uint32_t unit, Dwarf_Die *skeleton, Dwarf_Die *die);
bool debug_read_unit(struct debug *debug, uint32_t unit, struct unit_reader *reader);
bool debug_die(struct debug *debug, struct die_ref ref, Dwarf_Die *die);

/* At @pc the CFA is *@reg + *@offset. False if there is no CFI, or it says something else. */
bool debug_cfa(struct debug *debug, uint64_t pc, unsigned int *reg, int64_t *offset);

/* False for what the linker discarded, which it marks with address 0, 1 or -1. */
bool is_live_code(const struct image *image, uint64_t start, uint64_t end);

#define die_for_each_child(child, parent)                                                  \
	for (Dwarf_Die child, *more_ = dwarf_child(parent, &child) ? NULL : &child; more_; \
	     more_ = dwarf_siblingof(&child, &child) ? NULL : &child)

/* Each also looks in the DIE's abstract origin and specification. */
bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target);
bool die_flag(Dwarf_Die *die, unsigned int attribute);
const char *die_symbol_name(Dwarf_Die *die);
/* Only in the DIE itself. @otherwise if it is absent or no constant. */
uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise);

#endif
