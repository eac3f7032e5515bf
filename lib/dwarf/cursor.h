/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Reads DIEs, each in one pass. libdw takes a lock to look up each DIE's abbreviation, and parses
 * the DIE again for each attribute and to find its sibling.
 */
#ifndef LIB_DWARF_CURSOR_H
#define LIB_DWARF_CURSOR_H

#include "lib/dwarf/unit.h"

/* Where a DIE starts. It is valid as long as the reader of its unit is. */
struct die {
	struct unit_reader *unit;
	const uint8_t *at;
};

/* A DIE that has been read. attributes.h gives its values. */
struct entry {
	struct die die;
	const struct abbreviation *abbreviation;
	const uint8_t *end; /* where its children start */
	unsigned int tag;
	size_t depth;
	const uint8_t *segments[SEGMENT_COUNT];
};

struct cursor {
	struct unit_reader *unit;
	const uint8_t *at;
	size_t depth;		/* of the next DIE */
	const uint8_t *sibling; /* the last DIE's DW_AT_sibling, or NULL */
};

/* Each is false if there is no such DIE, or if it is damaged. */
bool entry_read(struct die die, struct entry *entry);
bool entry_read_ref(struct debug *debug, struct die_ref ref, struct entry *entry);
bool entry_read_libdw(struct debug *debug, Dwarf_Die *die, uint32_t host, struct entry *entry);

/* A cursor before the first child of @parent. One cursor serves for all levels below it. */
struct cursor cursor_below(const struct entry *parent);
/*
 * Reads the next child of @parent, and skips any unread descendants of the previous one. A damaged
 * DIE ends the lists at all levels.
 */
bool cursor_next_child(struct cursor *cursor, const struct entry *parent, struct entry *child);

#define cursor_for_each_child(child, cursor, parent) \
	for (struct entry child; cursor_next_child(cursor, parent, &child);)

static inline Dwarf_Die entry_libdw(const struct entry *entry)
{
	return (Dwarf_Die){ .addr = (void *)entry->die.at, .cu = entry->die.unit->die.cu };
}

static inline bool entry_has(const struct entry *entry, enum attribute attribute)
{
	return entry->abbreviation->fields[attribute];
}

/* These two are only for an attribute that the entry has. */
static inline const struct field *entry_field(const struct entry *entry, enum attribute attribute)
{
	const struct abbreviation *abbreviation = entry->abbreviation;

	return &entry->die.unit->abbreviations.fields
			.at[abbreviation->first_field + abbreviation->fields[attribute] - 1];
}

static inline const uint8_t *entry_value(const struct entry *entry, const struct field *field)
{
	return entry->segments[field->segment] + field->offset;
}

#endif
