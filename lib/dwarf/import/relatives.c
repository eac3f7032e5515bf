// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lists a unit's structs once by the names of their first members, and by the structs that they
 * hold further in. A header's relatives are then found without importing any other struct.
 */
#include "lib/dwarf/import/relatives.h"

#include <dwarf.h>

#include "lib/dwarf/import/scope.h"
#include "lib/typedb/layout.h"

#define MAX_OPENING_DEPTH 16
#define MAX_PARTIAL_UNITS 1024
/* Of the structs with a first member of the header's name, and of those that hold the header. */
#define MAX_CANDIDATES 1024

/* A struct or its typedef, in a list of those with one key. */
struct listed_struct {
	struct die die;
	uint64_t size;
	uint64_t offset; /* of the member that it is listed for */
	const struct listed_struct *next;
};

struct struct_index {
	struct table by_opening; /* by the hash of each name on the way into the first member */
	struct table
		holders; /* by the DIE of a struct or its typedef; the list ends in @no_holder */
	struct table relatives; /* by the header */
	bool is_partial;
};

static const struct listed_struct no_holder;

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
		uint64_t offset = table_find(&index->holders, type) ?
					  entry_number(&member, AT_data_member_location, 1) :
					  0;

		if (offset)
			add_to_list(&index->holders, type,
				    (struct listed_struct){ .die = entry->die, .offset = offset });
	}
}

static struct struct_index *index_of(struct unit_reader *unit)
{
	struct_visitor *const passes[] = { list_opening, list_holder };
	struct table empty = { .arena = &unit->debug->arena };
	struct entry top;

	if (unit->structs || !entry_read((struct die){ unit, unit->die.addr }, &top))
		return unit->structs;
	unit->structs =
		arena_copy(empty.arena, &(struct struct_index){ empty, empty, empty, false },
			   sizeof(*unit->structs));
	for (size_t i = 0; unit->structs && i < ARRAY_SIZE(passes); i++) {
		struct table visited = empty;

		visit_unit(unit->structs, &top, &visited, passes[i]);
	}
	return unit->structs;
}

struct family {
	struct home *home;
	const struct type *header;
	struct relatives found;
	struct relative list[MAX_RELATIVES];
	unsigned int candidates;
	bool too_many;
};

/* A struct that has a tag and a typedef comes twice. */
static void add_relative(struct family *family, const struct type *type, uint64_t offset)
{
	for (size_t i = 0; i < family->found.count; i++)
		if (family->list[i].type == type && family->list[i].offset == offset)
			return;
	family->too_many |= family->found.count == MAX_RELATIVES || offset > INT32_MAX;
	if (!family->too_many)
		family->list[family->found.count++] =
			(struct relative){ .type = type, .offset = (uint32_t)offset };
}

/* NULL once too many have been read. */
static const struct type *read_candidate(struct family *family, const struct listed_struct *listed)
{
	struct entry entry;

	family->too_many |= ++family->candidates > MAX_CANDIDATES;
	return !family->too_many && entry_read(listed->die, &entry) ?
		       type_at(family->home, &entry) :
		       NULL;
}

static void add_holders(struct family *family, const struct listed_struct *holder)
{
	for (; holder && holder != &no_holder && !family->found.is_embedded;
	     holder = holder->next) {
		const struct type *type = family->header->size >= MIN_EMBEDDED_SIZE ?
						  read_candidate(family, holder) :
						  NULL;

		if (type && !type->nameless)
			add_relative(family, type, holder->offset);
		else
			family->found.is_embedded = true;
	}
}

/* A table of several objects begins with the first one's header too. */
static bool is_table(const struct type *type, const struct type *header)
{
	for (; type->size > header->size && type->member_count; type = type->members->type)
		if (type->kind == TYPE_STRUCT && type->member_count > 1 &&
		    layout_starts_with(type->members[1].type, header))
			return true;
	return false;
}

static void find_family(struct family *family, const struct struct_index *index)
{
	const struct type *header = family->header;
	const struct listed_struct *listed = table_find(
		&index->by_opening, hash_string(HASH_START, header->members->name ?: ""));

	for (; listed && !family->too_many; listed = listed->next) {
		const struct type *type =
			listed->size >= header->size ? read_candidate(family, listed) : NULL;

		if (type && type_same(type, header)) {
			family->found.are_known = true;
			add_holders(family, table_find(&index->holders, (uintptr_t)listed->die.at));
		} else if (type && layout_starts_with(type, header) && !is_table(type, header)) {
			add_relative(family, type, 0);
		}
	}
	family->found.are_known &= !family->too_many && !index->is_partial;
}

static void find_inherited(struct relative *list, size_t count)
{
	for (struct relative *own = list; own < list + count; own++) {
		for (const struct relative *other = list; !own->offset && other < list + count;
		     other++) {
			const struct type *base = other->type;

			if (!other->offset && base->size < own->type->size && base->member_count &&
			    layout_starts_with(own->type, base))
				own->inherited = max(own->inherited,
						     base->members[base->member_count - 1].reach);
		}
	}
}

const struct relatives *relatives_of(struct home *home, struct unit_reader *unit,
				     const struct type *header)
{
	static const struct relatives unknown;
	struct struct_index *index =
		unit && unit->language->is_plain_c && header->member_count ? index_of(unit) : NULL;
	/* Only the home's own unit reads its types in a way of its own. */
	uint64_t key = header->id + (unit == home->unit);
	const struct relatives *known = index ? table_find(&index->relatives, key) : &unknown;
	struct arena *arena = &home->debug->arena;
	struct family family;

	if (known)
		return known;
	family = (struct family){ .home = home, .header = header };
	find_family(&family, index);
	find_inherited(family.list, family.found.count);
	family.found.at = arena_copy(arena, family.list, family.found.count * sizeof(*family.list));
	known = arena_copy(arena, &family.found, sizeof(family.found));
	return known && !arena->failed && table_put(&index->relatives, key, known) ? known :
										     &unknown;
}
