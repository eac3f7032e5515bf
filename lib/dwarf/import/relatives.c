// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds them by the name of their first member, so that few of a unit's structs are imported. */
#include "lib/dwarf/import/relatives.h"

#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"
#include "lib/typedb/layout.h"

#define MAX_OPENING_DEPTH 16
#define MAX_PARTIAL_UNITS 1024
#define MAX_SPELLINGS 4

struct family_search {
	struct home *home;
	const struct type *header;
	const char *first_name;
	struct table visited; /* dwz's partial units */
	struct relatives found;
	struct relative list[MAX_RELATIVES];
	/* The DIEs of the header and of its typedefs. Those of C stand before or after their uses.
	 */
	const uint8_t *spellings[MAX_SPELLINGS];
	size_t spelling_count;
	bool too_many;
};

typedef void die_visitor(struct family_search *search, const struct entry *entry);

static void visit_unit(struct family_search *search, const struct entry *unit, die_visitor *visit)
{
	struct cursor cursor = cursor_below(unit);
	struct entry partial;

	cursor_for_each_child(child, &cursor, unit) {
		if (child.tag == DW_TAG_structure_type || child.tag == DW_TAG_typedef)
			visit(search, &child);
		if (child.tag != DW_TAG_imported_unit ||
		    !entry_follow(&child, AT_import, &partial) ||
		    table_find(&search->visited, (uintptr_t)partial.die.at))
			continue;
		search->too_many |= search->visited.count == MAX_PARTIAL_UNITS ||
				    !table_put(&search->visited, (uintptr_t)partial.die.at, search);
		if (!search->too_many)
			visit_unit(search, &partial, visit);
	}
}

/* Whether the aggregate, its first member or one further inside has a first member of this name. */
static bool opens_with(const struct entry *aggregate, uint64_t size, const char *name)
{
	struct entry type = *aggregate, member;

	for (unsigned int depth = 0; depth < MAX_OPENING_DEPTH; depth++) {
		struct cursor cursor = cursor_below(&type);

		if (is_aggregate(&type)) {
			if (entry_number(&type, AT_byte_size, 0) < size ||
			    !cursor_next_child(&cursor, &type, &member))
				return false;
			if (strcmp(entry_name(&member) ?: "", name) == 0)
				return true;
			type = member;
		} else if (type.tag == DW_TAG_pointer_type || type.tag == DW_TAG_array_type) {
			return false;
		}
		if (!entry_follow(&type, AT_type, &type))
			return false;
	}
	return false;
}

static void list_relative(struct family_search *search, const struct type *type, uint64_t offset)
{
	search->too_many |= search->found.count == MAX_RELATIVES || offset > INT32_MAX;
	if (!search->too_many)
		search->list[search->found.count++] =
			(struct relative){ .type = type, .offset = (uint32_t)offset };
}

/* A struct without a tag counts under its typedef, which gives it a name. */
static void add_relative(struct family_search *search, const struct entry *entry)
{
	const struct entry *aggregate = entry;
	const struct type *type;
	struct entry named;

	if (entry->tag == DW_TAG_typedef)
		aggregate = entry_follow(entry, AT_type, &named) ? &named : entry;
	if (aggregate->tag != DW_TAG_structure_type || !entry_has(entry, AT_name) ||
	    !opens_with(aggregate, search->header->size, search->first_name))
		return;
	type = type_at(search->home, entry);
	if (type_same(type, search->header)) {
		search->found.are_known = true;
		if (search->spelling_count < MAX_SPELLINGS)
			search->spellings[search->spelling_count++] = entry->die.at;
	} else if ((entry == aggregate || !entry_has(aggregate, AT_name)) &&
		   layout_starts_with(type, search->header)) {
		list_relative(search, type, 0);
	}
}

static void add_holder(struct family_search *search, const struct entry *holder,
		       const struct entry *member)
{
	uint64_t offset = entry_number(member, AT_data_member_location, 0);

	if (search->header->size < MIN_EMBEDDED_SIZE || !offset || !entry_has(holder, AT_name))
		search->found.is_embedded = true;
	else
		list_relative(search, type_at(search->home, holder), offset);
}

static void find_embedded(struct family_search *search, const struct entry *entry)
{
	struct cursor cursor = cursor_below(entry);
	bool is_first = true;

	if (search->found.is_embedded || entry->tag == DW_TAG_typedef ||
	    entry_number(entry, AT_byte_size, 0) <= search->header->size)
		return;
	cursor_for_each_child(member, &cursor, entry) {
		const uint8_t *type = is_first ? NULL : entry_target(&member, AT_type);

		for (size_t i = 0; i < search->spelling_count; i++)
			if (type == search->spellings[i])
				add_holder(search, entry, &member);
		is_first = false;
	}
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

static void search_unit(struct family_search *search, struct unit_reader *unit)
{
	struct entry top;

	if (!entry_read((struct die){ unit, unit->die.addr }, &top))
		return;
	visit_unit(search, &top, add_relative);
	table_free(&search->visited);
	if (search->found.are_known)
		visit_unit(search, &top, find_embedded);
	table_free(&search->visited);
	search->found.are_known &= !search->too_many;
}

const struct relatives *relatives_of(struct home *home, struct unit_reader *unit,
				     const struct type *header)
{
	static const struct relatives unknown;
	struct arena *arena = &home->debug->arena;
	const struct relatives *known;
	struct family_search search;
	uint64_t key;

	if (!unit || !unit->language->is_plain_c || !header->member_count)
		return &unknown;
	/* Only the home's own unit reads its types in a way of its own. */
	key = header->id + (unit == home->unit);
	known = table_find(&unit->relatives, key);
	if (known)
		return known;
	unit->relatives.arena = arena;
	search = (struct family_search){ .home = home,
					 .header = header,
					 .first_name = header->members->name ?: "" };
	search_unit(&search, unit);
	find_inherited(search.list, search.found.count);
	search.found.at = arena_copy(arena, search.list, search.found.count * sizeof(*search.list));
	known = arena_copy(arena, &search.found, sizeof(search.found));
	return known && !arena->failed && table_put(&unit->relatives, key, known) ? known :
										    &unknown;
}
