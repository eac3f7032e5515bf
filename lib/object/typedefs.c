// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Imported types do not keep their typedefs, so a search for a typedef reads the units again. */
#include "lib/object/typedefs.h"

#include <dwarf.h>

#include "lib/dwarf/attributes.h"
#include "lib/dwarf/import/home.h"
#include "lib/dwarf/import/scope.h"

struct typedef_search {
	void (*offer)(struct typedef_search *search, const struct entry *entry,
		      const struct qualified_name *scope);
	struct name_search *names; /* of find_typedefs() */
	const struct table *tags;  /* of list_typedefs() */
	struct table seen;
	struct arena *arena;
	typedef_fn *visit;
	void *context;
	struct home *home;
	struct cursor cursor;
};

static void offer_by_name(struct typedef_search *search, const struct entry *entry,
			  const struct qualified_name *scope)
{
	const char *own = entry_name(entry) ?: "", *whole;
	struct qualified_name name;
	struct name_match match;

	if (!name_search_may_fit(search->names, own))
		return;
	name = qualify(scope, own);
	whole = spell_name(&search->names->arena, "", &name);
	if (whole && name_search_type(search->names, whole, &match))
		search->visit(search->context, match,
			      type_accessed(search->home, type_at(search->home, entry)));
}

/*
 * Follows the typedef at *@entry to its aggregate. Returns the aggregate's tag, or else the name of
 * its innermost typedef. Returns NULL if the typedef leads to no aggregate.
 */
static const char *follow_to_aggregate(struct entry *entry)
{
	const char *name = NULL;

	for (unsigned int depth = 0; entry->tag == DW_TAG_typedef; depth++) {
		struct entry target;

		name = entry_name(entry);
		if (depth == MAX_TYPE_DEPTH || !entry_follow(entry, AT_type, &target))
			return NULL;
		*entry = target;
	}
	if (entry->tag != DW_TAG_structure_type && entry->tag != DW_TAG_class_type &&
	    entry->tag != DW_TAG_union_type)
		return NULL;
	return entry_name(entry) ?: name;
}

/* Most units repeat a typedef, and reading its type costs far more than finding it. */
static void offer_by_tag(struct typedef_search *search, const struct entry *entry,
			 const struct qualified_name *scope)
{
	struct entry aggregate = *entry;
	const char *tag = follow_to_aggregate(&aggregate);
	struct name_match match = { 0 };
	struct qualified_name name;
	uint64_t key;

	if (!tag || !table_find(search->tags, tag_key(tag)))
		return;
	name = qualify(scope, entry_name(entry));
	key = hash_number(hash_string(name.hash, tag), entry_number(&aggregate, AT_byte_size, 0));
	if (!name.text || table_find(&search->seen, key))
		return;
	match.name = spell_name(search->arena, "", &name);
	search->arena->failed |= !match.name || !table_put(&search->seen, key, match.name);
	if (match.name)
		search->visit(search->context, match,
			      type_accessed(search->home, type_at(search->home, entry)));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void search_scope(struct typedef_search *search, const struct entry *parent,
			 const struct qualified_name *scope)
{
	cursor_for_each_child(child, &search->cursor, parent) {
		struct qualified_name inner;

		if (child.tag == DW_TAG_typedef)
			search->offer(search, &child, scope);
		if (child.tag != DW_TAG_namespace || child.depth > MAX_TYPE_DEPTH)
			continue;
		inner = qualify(scope, namespace_name(&child));
		search_scope(search, &child, &inner);
	}
}

static bool search_units(struct debug *debug, struct typedef_search *search)
{
	for (uint32_t unit = 0; unit < debug->index->units.count && !debug_failed(debug); unit++) {
		struct entry top;

		debug_trim(debug);
		search->home = home_of(debug, unit);
		if (!search->home || !search->home->unit ||
		    !entry_read((struct die){ search->home->unit, search->home->unit->die.addr },
				&top))
			continue;
		search->cursor = cursor_below(&top);
		search_scope(search, &top, NULL);
	}
	return !debug_failed(debug);
}

bool find_typedefs(struct debug *debug, struct name_search *names, typedef_fn *visit, void *context)
{
	struct typedef_search search = { offer_by_name, names, .visit = visit, .context = context };

	return search_units(debug, &search);
}

bool list_typedefs(struct debug *debug, const struct table *tags, struct arena *arena,
		   typedef_fn *visit, void *context)
{
	struct typedef_search search = { offer_by_tag, .tags = tags, .arena = arena, .visit = visit,
					 .context = context };
	bool done = search_units(debug, &search);

	table_free(&search.seen);
	return done && !arena->failed;
}
