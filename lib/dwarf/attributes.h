/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The values of a DIE's attributes. The usual forms are read here, and the others by libdw. */
#ifndef LIB_DWARF_ATTRIBUTES_H
#define LIB_DWARF_ATTRIBUTES_H

#include "lib/dwarf/cursor.h"

/* The next functions look only in @entry itself. entry_attr() is like dwarf_attr(). */
Dwarf_Attribute *entry_attr(const struct entry *entry, enum attribute attribute,
			    Dwarf_Attribute *attr);
/* False, with *@number as it was, if the attribute is absent or no constant. */
bool entry_constant(const struct entry *entry, enum attribute attribute, uint64_t *number);
bool entry_address(const struct entry *entry, enum attribute attribute, uint64_t *address);
/* Reads the DIE that a reference leads to. @target may be @entry. */
bool entry_follow(const struct entry *entry, enum attribute attribute, struct entry *target);
/*
 * The address of the DIE that a reference leads to, or NULL. It serves as a key for the DIE, and is
 * quicker to find than entry_follow().
 */
const uint8_t *entry_target(const struct entry *entry, enum attribute attribute);
/* As dwarf_ranges(). */
ptrdiff_t entry_ranges(const struct entry *entry, ptrdiff_t at, Dwarf_Addr *base,
		       struct range *range);

static inline uint64_t entry_number(const struct entry *entry, enum attribute attribute,
				    uint64_t otherwise)
{
	if (entry_has(entry, attribute))
		entry_constant(entry, attribute, &otherwise);
	return otherwise;
}

/*
 * The DIE that has the attribute: @entry, or else its abstract origin or specification, which is
 * read into @room. NULL if there is none. The functions below look in all of these.
 */
const struct entry *entry_with(const struct entry *entry, enum attribute attribute,
			       struct entry *room);
bool entry_follow_inherited(const struct entry *entry, enum attribute attribute,
			    struct entry *target);
bool entry_flag(const struct entry *entry, enum attribute attribute);
const char *entry_name(const struct entry *entry);
/* The linkage name, or else the name. */
const char *entry_symbol_name(const struct entry *entry);
/* LTO joins several languages in one unit, but each function's origin is in a unit of its own. */
const struct language *entry_language(const struct entry *entry);

#endif
