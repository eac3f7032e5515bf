// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists a unit's structs in two passes over its DIEs, and imports none of them. */
#include "lib/dwarf/import/struct_index.h"

#include <dwarf.h>

#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/import/scope.h"

#define MAX_OPENING_DEPTH 16
#define MAX_PARTIAL_UNITS 1024

const struct listed_struct no_holder;

typedef void struct_visitor(struct struct_index *index, const struct entry *entry);

static void visit_unit(struct struct_index *index, const struct entry *unit, struct table *visited,
		       struct_visitor *visit)
{
	struct cursor cursor = cursor_below(unit);
	struct entry partial;

	cursor_for_each_child(child, &cursor, unit) {
		if (child.tag == DW_TAG_structure_type || child.tag == DW_TAG_typedef)
			visit(index, &child);
		if (child.tag != DW_TAG_imported_unit ||
		    !entry_follow(&child, AT_import, &partial) ||
		    table_find(visited, (uintptr_t)partial.die.at))
			continue;
		index->is_partial |= visited->count == MAX_PARTIAL_UNITS ||
				     !table_put(visited, (uintptr_t)partial.die.at, index);
		if (!index->is_partial)
			visit_unit(index, &partial, visited, visit);
	}
}

static void add_to_list(struct table *lists, uint64_t key, struct listed_struct listed)
{
	const struct listed_struct *kept;

	listed.next = table_find(lists, key);
	kept = listed.next && listed.next->die.at == listed.die.at ?
		       NULL :
		       arena_copy(lists->arena, &listed, sizeof(listed));
	if (kept)
		table_put(lists, key, kept);
}

static void list_opening(struct struct_index *index, const struct entry *entry)
{
	struct entry type = *entry, member;
	struct listed_struct listed = { .die = entry->die };

	if (!entry_has(entry, AT_name) ||
	    (entry->tag == DW_TAG_typedef && !entry_follow(entry, AT_type, &type)) ||
	    type.tag != DW_TAG_structure_type)
		return;
	table_put(&index->holders, (uintptr_t)entry->die.at, &no_holder);
	listed.size = entry_number(&type, AT_byte_size, 0);
	for (unsigned int depth = 0; depth < MAX_OPENING_DEPTH; depth++) {
		struct cursor cursor = cursor_below(&type);

		if (is_aggregate(&type)) {
			if (!cursor_next_child(&cursor, &type, &member))
				return;
			add_to_list(&index->by_opening,
				    hash_string(HASH_START, entry_name(&member) ?: ""), listed);
			type = member;
		}
		if (type.tag == DW_TAG_pointer_type || type.tag == DW_TAG_array_type ||
		    !entry_follow(&type, AT_type, &type))
			return;
	}
}

static void list_holder(struct struct_index *index, const struct entry *entry)
{
	struct cursor cursor = cursor_below(entry);

	cursor_for_each_child(member, &cursor, entry) {
		uint64_t type = (uintptr_t)entry_target(&member, AT_type);
		uint64_t offset;

		if (!table_find(&index->holders, type))
			continue;
		/* A struct at an unknown offset is still held, but too far in to be a relative. */
		if (!member_offset(&member, &offset))
			offset = UINT64_MAX;
		if (offset)
			add_to_list(&index->holders, type,
				    (struct listed_struct){ .die = entry->die, .offset = offset });
	}
}

struct struct_index *struct_index_of(struct unit_reader *unit)
{
	struct_visitor *const passes[] = { list_opening, list_holder };
	struct table empty;
	struct entry top;

	if (!unit || !unit->language->is_plain_c)
		return NULL;
	if (unit->structs || !entry_read((struct die){ unit, unit->die.addr }, &top))
		return unit->structs;
	empty = (struct table){ .arena = &unit->debug->arena };
	unit->structs =
		arena_copy(empty.arena, &(struct struct_index){ empty, empty, empty, false },
			   sizeof(*unit->structs));
	for (size_t i = 0; unit->structs && i < ARRAY_SIZE(passes); i++) {
		struct table visited = empty;

		visit_unit(unit->structs, &top, &visited, passes[i]);
	}
	return unit->structs;
}

const struct listed_struct *structs_opening_with(const struct struct_index *index, const char *name)
{
	return index ? table_find(&index->by_opening, hash_string(HASH_START, name ?: "")) : NULL;
}
