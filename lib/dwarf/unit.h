/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What one thread needs to read the DIEs and the locations of a unit. */
#ifndef LIB_DWARF_UNIT_H
#define LIB_DWARF_UNIT_H

#include "lib/dwarf/debug.h"
#include "lib/dwarf/language.h"

struct unit_reader {
	struct reader bytes; /* from its header on */
	struct abbreviations abbreviations;
	struct reader specs;	 /* its part of .debug_abbrev */
	struct reader lists;	 /* .debug_loc or .debug_loclists */
	struct reader addresses; /* its part of .debug_addr */
	Dwarf_Half version;
	uint8_t address_size, offset_size;
	bool split;	  /* It lies in a .dwo or .dwp file. */
	bool apart;	  /* It lies in DWARF 4's .debug_types. */
	uint32_t host;	  /* the skeleton that leads to a split unit's file; else NO_UNIT */
	Dwarf_Off offset; /* of its header in its section */
	uint64_t section_size;
	uint64_t base_address;
	uint64_t list_base;
	Dwarf_Die die;
	const struct language *language;
	struct debug *debug;

	struct unit_reader *neighbour; /* the last other unit that a reference led to */
	struct name_scope *scopes;     /* once a name has been needed */
	struct table types;	       /* that were imported for the code of other units */
	struct struct_index *structs;  /* once the relatives of a struct have been needed */
};

/* Each gives NULL if the unit cannot be read. The reader lasts until debug_trim(). */
struct unit_reader *unit_numbered(struct debug *debug, uint32_t number);
/* @host is that of the unit which refers to @die. */
struct unit_reader *unit_around(struct debug *debug, Dwarf_Die *die, uint32_t host);

/* A reader that lasts until the next call, for a single visit. */
must_check bool unit_borrow(struct debug *debug, uint32_t number, struct unit_reader *unit);

static inline bool unit_holds(const struct unit_reader *unit, const uint8_t *address)
{
	return (uintptr_t)address - (uintptr_t)unit->bytes.at < unit->bytes.left;
}

#endif
