// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the sampled types that a user means by a name. */
#include <dwarf.h>
#include <string.h>

#include "lib/api.h"
#include "lib/profile/report.h"
#include "util/distance.h"

static const char *without_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "class ", "union ", "enum " };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (strncmp(name, keywords[i], strlen(keywords[i])) == 0)
			return name + strlen(keywords[i]);
	return name;
}

static size_t select_by_tag(struct dws_report *report, const char *name)
{
	size_t count = 0;

	vec_for_each(type, &report->types) {
		(*type)->selected =
			strcmp(without_keyword((*type)->name), without_keyword(name)) == 0;
		count += (*type)->selected;
	}
	return count;
}

static size_t select_by_typedef_in(struct dws_report *report, struct debug *debug, Dwarf_Die *unit,
				   const char *name)
{
	size_t count = 0;

	die_for_each_child(die, unit) {
		struct sampled_type *type;

		if (dwarf_tag(&die) != DW_TAG_typedef ||
		    strcmp(dwarf_diename(&die) ?: "", name) != 0)
			continue;
		type = table_find(&report->type_table,
				  type_id(type_complete(type_at(debug, &die))));
		if (type && !type->selected) {
			type->selected = true;
			count++;
		}
	}
	return count;
}

/* Types forget their typedefs. The units that define the sampled ones are likely to have them. */
static size_t select_by_typedef(struct dws_report *report, const char *name)
{
	struct table seen = { 0 };
	size_t count = 0;

	vec_for_each(entry, &report->types) {
		const struct dws_type *type = (*entry)->type;
		uint64_t key = (uintptr_t)type->die.cu;
		Dwarf_Die unit;

		if (!type_is_aggregate(type) || table_find(&seen, key) ||
		    !report_intern(report, &seen, &key, sizeof(key)))
			continue;
		if (dwarf_diecu(&type_cache(type)->die, &unit, NULL, NULL))
			count += select_by_typedef_in(report, type->debug, &unit, name);
	}
	table_free(&seen);
	return count;
}

size_t select_types(struct dws_report *report, const char *name)
{
	return select_by_tag(report, name) ?: select_by_typedef(report, name);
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
	size_t count = select_types(report, name);

	if (report->arena.failed)
		return fail(error, -ENOMEM, "out of memory");
	vec_for_each(type, &report->types) {
		if ((*type)->selected && !nth--) {
			*type_id = (*type)->key;
			return 0;
		}
		if (!count)
			keep_closest(without_keyword(name), without_keyword((*type)->name),
				     &closest);
	}
	if (closest)
		return fail(error, -ENOENT,
			    "no sample is in a type called '%s'; did you mean '%s'?", name,
			    closest);
	return fail(error, -ENOENT, "no sample is in a type called '%s'", name);
}
