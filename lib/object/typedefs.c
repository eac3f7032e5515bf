// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Types forget their typedefs, so a search by such a name looks through the units again. */
#include "lib/object/typedefs.h"

#include <dwarf.h>

#include "lib/dwarf/import/home.h"
#include "lib/dwarf/import/scope.h"

struct typedef_search {
	struct name_search *names;
	typedef_fn *visit;
	void *context;
	struct home *home;
	struct cursor cursor;
};

static void offer(struct typedef_search *search, const struct entry *entry,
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

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void search_scope(struct typedef_search *search, const struct entry *parent,
			 const struct qualified_name *scope)
{
	cursor_for_each_child(child, &search->cursor, parent) {
		struct qualified_name inner;

		if (child.tag == DW_TAG_typedef)
			offer(search, &child, scope);
		if (child.tag != DW_TAG_namespace || child.depth > MAX_TYPE_DEPTH)
			continue;
		inner = qualify(scope, namespace_name(&child));
		search_scope(search, &child, &inner);
	}
}

bool find_typedefs(struct debug *debug, struct name_search *names, typedef_fn *visit, void *context)
{
	struct typedef_search search = { names, visit, context, NULL, { 0 } };

	for (uint32_t unit = 0; unit < debug->index->units.count && !debug_failed(debug); unit++) {
		struct entry top;

		debug_trim(debug);
		search.home = home_of(debug, unit);
		if (!search.home || !search.home->unit ||
		    !entry_read((struct die){ search.home->unit, search.home->unit->die.addr },
				&top))
			continue;
		search.cursor = cursor_below(&top);
		search_scope(&search, &top, NULL);
	}
	return !debug_failed(debug);
}
