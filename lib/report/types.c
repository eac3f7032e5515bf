// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the sampled types that a user means by a name, and the other names that they have. */
#include <string.h>

#include "lib/api.h"
#include "lib/object/typedefs.h"
#include "lib/report/report.h"
#include "util/distance.h"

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

struct offer {
	struct dws_report *report;
	struct name_search *search;
};

static void offer_typedef(void *context, struct name_match match, const struct type *type)
{
	const struct offer *offer = context;

	if (table_find(&offer->report->type_table, type_public_id(type)))
		name_search_add(offer->search, match, type_public_id(type));
}

static bool defines_sampled_struct(const struct dws_report *report, const struct sampled_file *file)
{
	vec_for_each(type, &report->types)
		if ((*type)->object == file->name && type_is_aggregate((*type)->type))
			return true;
	return false;
}

static void offer_typedefs(struct dws_report *report, struct name_search *search)
{
	vec_for_each(file, &report->files)
		if (defines_sampled_struct(report, *file) && report_whole_object(report, *file))
			report->arena.failed |=
				!find_typedefs(&(*file)->object->debug, search, offer_typedef,
					       &(struct offer){ report, search });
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

/* A partial name may match a different type in the baseline, or several, so full names decide. */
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

/* With no @name, whether the file has been searched for the type's typedefs. */
static bool has_alias(const struct sampled_file *file, uint64_t type_id, const char *name)
{
	vec_for_each(alias, &file->digests.aliases)
		if (alias->type_id == type_id && strcmp(alias->name ?: "", name ?: "") == 0)
			return true;
	return false;
}

struct alias_search {
	struct dws_report *report;
	struct sampled_file *file;
	struct table types; /* the types being searched for, by their key */
};

/* The standard library's names for its own use would only crowd out those that people know. */
static void add_alias(void *context, struct name_match match, const struct type *named)
{
	struct alias_search *search = context;
	const struct sampled_type *type = table_find(&search->types, type_public_id(named));

	if (type && !has_tag(type, match.name) && strncmp(match.name, "std::_", 6) != 0 &&
	    !has_alias(search->file, type->key, match.name))
		report_push(search->report, &search->file->digests.aliases,
			    (struct alias){ type->key, match.name });
}

/* One pass over a file serves all of its sampled types, and the cache keeps the result. */
static void list_aliases(struct dws_report *report, struct sampled_file *file)
{
	struct alias_search search = { report, file, { 0 } };
	struct digests *digests = &file->digests;
	struct table tags = { 0 };

	vec_for_each(entry, &report->types) {
		const struct sampled_type *type = *entry;

		if (type->object != file->name || !type_is_aggregate(type->type) ||
		    has_alias(file, type->key, NULL))
			continue;
		report_push(report, &digests->aliases, (struct alias){ type->key, NULL });
		report->arena.failed |=
			!table_put(&search.types, type->key, type) ||
			!table_put(&tags, tag_key(without_scopes(type->name)), type);
	}
	if (report_whole_object(report, file)) {
		report->arena.failed |= !list_typedefs(&file->object->debug, &tags, &digests->arena,
						       add_alias, &search);
		digests->changed = true;
		report_save_files(report);
	}
	table_free(&search.types);
	table_free(&tags);
}

int dws_report_typedef(struct dws_report *report, uint64_t type_id, size_t nth, const char **name)
{
	const struct sampled_type *type = table_find(&report->type_table, type_id);

	if (!type || !type_is_aggregate(type->type))
		return -ENOENT;
	vec_for_each(file, &report->files) {
		if ((*file)->name != type->object || !(*file)->in_use)
			continue;
		if (!has_alias(*file, type_id, NULL))
			list_aliases(report, *file);
		if (report->arena.failed)
			return -ENOMEM;
		vec_for_each(alias, &(*file)->digests.aliases) {
			if (alias->type_id == type_id && alias->name && !nth--) {
				*name = alias->name;
				return 0;
			}
		}
		break;
	}
	return -ENOENT;
}
