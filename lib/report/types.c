// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the sampled types that a user means by a name. */
#include <dwarf.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/name_search.h"
#include "lib/report/report.h"
#include "util/distance.h"

static const char *without_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "class ", "union ", "enum " };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (strncmp(name, keywords[i], strlen(keywords[i])) == 0)
			return name + strlen(keywords[i]);
	return name;
}

static bool has_tag(const struct sampled_type *type, const char *name)
{
	return strcmp(without_keyword(type->name), without_keyword(name)) == 0;
}

static size_t select_by_tag(struct dws_report *report, const char *name)
{
	size_t count = 0;

	vec_for_each(type, &report->types) {
		(*type)->selected = has_tag(*type, name);
		count += (*type)->selected;
	}
	return count;
}

static struct sampled_type *type_behind(struct dws_report *report, struct debug *debug,
					Dwarf_Die *typedef_die)
{
	return table_find(&report->type_table, type_id(type_complete(type_at(debug, typedef_die))));
}

static void offer_typedef(struct dws_report *report, struct name_search *search,
			  struct debug *debug, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die) ?: "";
	const struct sampled_type *type;
	struct name_match match;

	if (!name_search_may_fit(search, name))
		return;
	name = arena_format(&search->arena, "%s%s", scope_prefix(debug, die), name);
	if (name && name_search_type(search, name, &match) &&
	    (type = type_behind(report, debug, die)))
		name_search_add(search, match, type->key);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void offer_typedefs_in(struct dws_report *report, struct name_search *search,
			      struct debug *debug, Dwarf_Die *scope, unsigned int depth)
{
	die_for_each_child(die, scope) {
		if (dwarf_tag(&die) == DW_TAG_typedef)
			offer_typedef(report, search, debug, &die);
		else if (dwarf_tag(&die) == DW_TAG_namespace && depth < MAX_TYPE_DEPTH)
			offer_typedefs_in(report, search, debug, &die, depth + 1);
	}
}

/* Types forget their typedefs. The units that define the sampled ones are likely to have them. */
static void offer_typedefs(struct dws_report *report, struct name_search *search)
{
	struct table seen = { 0 };

	vec_for_each(entry, &report->types) {
		const struct dws_type *type = (*entry)->type;
		uint64_t key = (uintptr_t)type->die.cu;
		Dwarf_Die unit;

		if (!type_is_aggregate(type) || table_find(&seen, key) ||
		    !report_intern(report, &seen, &key, sizeof(key)))
			continue;
		if (dwarf_diecu(&type_cache(type)->die, &unit, NULL, NULL))
			offer_typedefs_in(report, search, type->debug, &unit, 0);
		report->arena.failed |= type->debug->arena.failed;
	}
	table_free(&seen);
}

static int select_by_search(struct dws_report *report, const char *name, bool in_part,
			    struct dws_error *error)
{
	struct name_search search cleanup(name_search_free);
	struct name_match match;
	int result;

	name_search_start(&search, name, in_part ? SEARCH_PARTS : 0);
	vec_for_each(type, &report->types)
		if (name_search_type(&search, (*type)->name, &match))
			name_search_add(&search, match, (*type)->key);
	offer_typedefs(report, &search);
	result = name_search_finish(&search, error);
	report->arena.failed |= result == -ENOMEM;
	vec_for_each(found, &search.matches)
		((struct sampled_type *)table_find(&report->type_table, found->key))->selected =
			true;
	return result;
}

int select_types(struct dws_report *report, const char *name, struct dws_error *error)
{
	return select_by_tag(report, name) ? 0 : select_by_search(report, name, true, error);
}

/* A part of a name may fit another type there, or several, so the full names decide. */
void select_baseline_types(struct dws_report *baseline, const struct dws_report *report,
			   const char *name)
{
	if (!select_by_tag(baseline, name))
		select_by_search(baseline, name, false, NULL);
	vec_for_each(type, &report->types) {
		if (!(*type)->selected)
			continue;
		vec_for_each(old, &baseline->types)
			(*old)->selected |= has_tag(*old, (*type)->name);
	}
}

/* A part of a long name will do, as for a type in a namespace; a whole name is better. */
static size_t distance_to(const char *typed, const char *name)
{
	return edit_distance(typed, name, true) * (DISTANCE_MAX_NAME + 1) +
	       edit_distance(typed, name, false);
}

void keep_closest(const char *typed, const char *name, const char **best)
{
	if (edit_distance(typed, name, true) <= strlen(typed) / 3 &&
	    (!*best || distance_to(typed, name) < distance_to(typed, *best)))
		*best = name;
}

int dws_report_find_type(struct dws_report *report, const char *name, size_t nth, uint64_t *type_id,
			 struct dws_error *error)
{
	const char *closest = NULL;
	int result = select_types(report, name, error);

	if (report->arena.failed)
		return fail(error, -ENOMEM, "out of memory");
	if (result == -ENOTUNIQ)
		return result;
	vec_for_each(type, &report->types) {
		if ((*type)->selected && !nth--) {
			*type_id = (*type)->key;
			return 0;
		}
		if (result)
			keep_closest(without_keyword(name), without_keyword((*type)->name),
				     &closest);
	}
	if (closest)
		return fail(error, -ENOENT,
			    "no sample is in a type called '%s'; did you mean '%s'?", name,
			    closest);
	return fail(error, -ENOENT, "no sample is in a type called '%s'", name);
}
