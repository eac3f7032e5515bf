/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Reads the DIEs of one unit in the order of their bytes, each once. libdw takes a lock to look up
 * each DIE's abbreviation, and parses the DIE again for each attribute and for the way to its
 * sibling. The values of attributes are still left to libdw.
 */
#ifndef LIB_DWARF_CURSOR_H
#define LIB_DWARF_CURSOR_H

#include "lib/dwarf/debug.h"

struct entry {
	Dwarf_Die die;
	const struct abbreviation *abbreviation;
	unsigned int tag;
	size_t depth;
	const uint8_t *values[ATTRIBUTE_COUNT]; /* only of those that it has */
};

struct cursor {
	const struct unit_reader *unit;
	const struct abbreviations *abbreviations;
	struct reader rest;
	size_t depth;		/* of the next DIE */
	const uint8_t *sibling; /* the end of the last DIE's children, if it tells; or NULL */
};

/* Reads @die, which is in @unit, as @top. False if it is damaged. */
bool cursor_open(struct cursor *cursor, const struct unit_reader *unit,
		 const struct abbreviations *abbreviations, const Dwarf_Die *die,
		 struct entry *top);
/* Passes over whatever is unread of the children of the last @child. Damage ends all lists. */
bool cursor_next_child(struct cursor *cursor, const struct entry *parent, struct entry *child);

#define cursor_for_each_child(child, cursor, parent) \
	for (struct entry child; cursor_next_child(cursor, parent, &child);)

static inline bool entry_has(const struct entry *entry, enum attribute attribute)
{
	return entry->abbreviation->forms[attribute];
}

/* As dwarf_attr(), die_number(), dwarf_diename() and dwarf_ranges(). */
Dwarf_Attribute *entry_attr(struct entry *entry, enum attribute attribute, Dwarf_Attribute *attr);
uint64_t entry_number(struct entry *entry, enum attribute attribute, uint64_t otherwise);
const char *entry_name(struct entry *entry);
ptrdiff_t entry_ranges(struct entry *entry, ptrdiff_t at, Dwarf_Addr *base, struct range *range);

#endif
