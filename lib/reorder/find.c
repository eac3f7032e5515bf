// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Searches a unit for the DIE of a type, and for the structs that start as it does. */
#include <string.h>

#include "lib/dwarf/import/scope.h"
#include "lib/reorder/definition.h"

/* Structs that agree for longer are more likely copies of each other than users of one header. */
#define MAX_HEADER_SIZE 32

/* @alias is the typedef of an aggregate without a tag, or NULL. True ends the search. */
typedef bool aggregate_fn(void *context, const struct entry *aggregate, const struct entry *alias);

struct unit_search {
	aggregate_fn *visit;
	void *context;
	struct cursor cursor;
};

static bool visit_entry(const struct unit_search *search, const struct entry *entry)
{
	struct entry target;

	if (entry->tag != DW_TAG_typedef)
		return is_aggregate(entry) && entry_has(entry, AT_byte_size) &&
		       search->visit(search->context, entry, NULL);
	return entry_follow(entry, AT_type, &target) && is_aggregate(&target) &&
	       !entry_name(&target) && entry_has(&target, AT_byte_size) &&
	       search->visit(search->context, &target, entry);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool search_below(struct unit_search *search, const struct entry *parent)
{
	cursor_for_each_child(child, &search->cursor, parent)
		if (visit_entry(search, &child) ||
		    (child.depth < MAX_NESTING && search_below(search, &child)))
			return true;
	return false;
}

static void search_unit(struct unit_reader *unit, aggregate_fn *visit, void *context)
{
	struct entry top;

	if (unit && entry_read((struct die){ unit, unit->die.addr }, &top))
		search_below(&(struct unit_search){ visit, context, cursor_below(&top) }, &top);
}

struct type_search {
	struct definitions *all;
	const struct type *type;
	struct definition *found;
};

static bool try_definition(void *context, const struct entry *aggregate, const struct entry *alias)
{
	struct type_search *search = context;
	const char *name = entry_name(alias ?: aggregate);

	if (entry_number(aggregate, AT_byte_size, 0) != search->type->size ||
	    !strstr(search->type->name, name ?: "") ||
	    type_at(search->all->home, alias ?: aggregate)->likeness != search->type->likeness)
		return false;
	search->found = definition_at(search->all, aggregate);
	if (search->found && alias)
		search->found->alias = alias->die;
	return true;
}

const struct definition *find_definition(struct definitions *all, const struct type *type)
{
	struct type_search search = { all, type, NULL };

	search_unit(all->home->unit, try_definition, &search);
	return search.found;
}

struct header_search {
	const struct definition *definition;
	size_t longest;
	const char *other;
};

static bool may_be_in_header(const struct item *item)
{
	return item->member.name && item->member.type->kind != TYPE_ARRAY &&
	       item->member.offset + item->member.size <= MAX_HEADER_SIZE;
}

static bool compare_starts(void *context, const struct entry *aggregate, const struct entry *alias)
{
	struct header_search *search = context;
	const struct definition *ours = search->definition;
	const char *name = entry_name(alias ?: aggregate);
	struct cursor cursor = cursor_below(aggregate);
	size_t same = 0;

	if (!name || aggregate->die.at == ours->die.at || aggregate->tag == DW_TAG_union_type)
		return false;
	cursor_for_each_child(child, &cursor, aggregate) {
		struct entry own;

		if (child.tag != DW_TAG_member)
			continue;
		if (same == ours->count || !may_be_in_header(&ours->items[same]) ||
		    strcmp(entry_name(&child) ?: "", ours->items[same].member.name) != 0 ||
		    !entry_read(ours->items[same].die, &own) ||
		    entry_target(&own, AT_type) != entry_target(&child, AT_type))
			break;
		same++;
	}
	if (same > search->longest) {
		search->longest = same;
		search->other = name;
	}
	return false;
}

size_t shared_header(const struct definition *definition, const char **other)
{
	struct header_search search = { definition, 0, NULL };

	/* C++ has base classes for that, and the instances of a template all start alike. */
	if (definition->die.unit->language->is_plain_c)
		search_unit(definition->die.unit, compare_starts, &search);
	*other = search.other;
	return search.longest;
}
