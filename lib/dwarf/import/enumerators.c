// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Goes from a member of an imported struct back to the DIEs of its enum. */
#include "lib/dwarf/import/enumerators.h"

#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/struct_index.h"

#define MAX_CHILDREN 4096

static bool find_definition(struct home *home, struct unit_reader *unit, const struct type *type,
			    struct entry *entry)
{
	const struct listed_struct *listed =
		structs_opening_with(struct_index_of(unit), type->members->name);

	for (unsigned int n = 0; listed && n < MAX_CANDIDATES; listed = listed->next, n++)
		if (listed->size == type->size && entry_read(listed->die, entry) &&
		    type_same(type_at(home, entry), type))
			return entry->tag != DW_TAG_typedef || entry_follow(entry, AT_type, entry);
	return false;
}

/* Moves *@entry from a struct to the enum that is the type of its member @name. */
static bool find_enum(struct entry *entry, const char *name)
{
	struct cursor cursor = cursor_below(entry);
	const struct entry owner = *entry;
	unsigned int steps = 0;

	while (steps++ < MAX_CHILDREN && cursor_next_child(&cursor, &owner, entry)) {
		if (entry->tag != DW_TAG_member || strcmp(entry_name(entry) ?: "", name) != 0)
			continue;
		for (steps = 0; steps < MAX_TYPE_DEPTH && entry_follow(entry, AT_type, entry);
		     steps++)
			if (entry->tag == DW_TAG_enumeration_type)
				return true;
		break;
	}
	return false;
}

void read_enumerators(struct home *home, struct unit_reader *unit, const struct type *owner,
		      const struct member *member, struct enumerators *list)
{
	struct cursor cursor;
	struct entry entry;

	list->count = 0;
	if (!find_definition(home, unit, owner, &entry) || !find_enum(&entry, member->name))
		return;
	cursor = cursor_below(&entry);
	cursor_for_each_child(child, &cursor, &entry) {
		if (list->count == MAX_ENUMERATORS) {
			list->count = 0;
			return;
		}
		list->at[list->count++] =
			(struct enumerator){ entry_name(&child) ?: "",
					     entry_number(&child, AT_const_value, UINT64_MAX) };
	}
}
