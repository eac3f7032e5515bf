// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gives out a type's layout, and compares it with a baseline's by the names of the members. */
#include <errno.h>
#include <string.h>

#include "lib/report/report.h"

static size_t names_in_common(const struct type *a, const struct type *b)
{
	const struct member *in_a = a->members, *in_b = b->members;
	size_t common = 0;

	for (size_t i = 0; i < a->member_count; i++)
		for (size_t j = 0; j < b->member_count; j++)
			common += in_a[i].name && strcmp(in_a[i].name, in_b[j].name ?: "") == 0;
	return common;
}

/*
 * Finds @type in the baseline: the same type, or else the one of that name that shares the most
 * member names. A type that shares none does not count.
 */
static const struct sampled_type *counterpart(const struct dws_report *baseline,
					      const struct sampled_type *type)
{
	const struct sampled_type *best = table_find(&baseline->type_table, type->key);
	size_t most = 0;

	if (best)
		return best;
	vec_for_each(old, &baseline->types) {
		size_t common = strcmp((*old)->name, type->name) == 0 ?
					names_in_common(type->type, (*old)->type) :
					0;

		if (common > most) {
			most = common;
			best = *old;
		}
	}
	return best;
}

/* Returns a baseline's @counts, which may be NULL, in the order of the report's events. */
static const struct dws_sums *translate(struct dws_report *report,
					const struct dws_report *baseline,
					const struct dws_sums *counts)
{
	struct dws_sums *ours = sums_new(report);

	for (size_t i = 0; ours && counts && i < report->events.count; i++) {
		int old = dws_report_baseline_event(report, i, baseline);

		if (old >= 0)
			ours->at[i] = counts->at[old];
	}
	return ours;
}

static void add_removed(struct dws_report *report, const struct dws_report *baseline,
			const struct dws_field *old, struct layout *layout)
{
	static const struct dws_rows no_rows;
	struct dws_field *field = arena_copy(&report->arena, old, sizeof(*old));

	if (!field)
		return;
	field->before = translate(report, baseline, old->counts);
	field->counts = field->spanned = sums_new(report);
	field->code = field->places = &no_rows;
	field->old_offset = old->offset;
	field->removed = true;
	report_push(report, &layout->fields, field);
}

/* Places are matched by their members, and pointees by what leads to them. @old may be NULL. */
static void compare_rows(struct dws_report *report, const struct dws_report *baseline,
			 const struct dws_rows *old, const struct dws_rows *rows)
{
	for (size_t i = 0; i < rows->count; i++) {
		struct dws_row *row = (struct dws_row *)rows->at[i];
		const char *name = row->from ?: row->member;
		const struct dws_sums *counts = NULL;

		for (size_t n = 0; name && old && !counts && n < old->count; n++)
			if (strcmp(name, old->at[n]->from ?: old->at[n]->member ?: "") == 0)
				counts = old->at[n]->counts;
		row->before = name ? translate(report, baseline, counts) : NULL;
	}
}

static void compare_fields(struct dws_report *report, const struct dws_report *baseline,
			   const struct layout *old, struct layout *layout)
{
	layout->whole.before = translate(report, baseline, old->whole.counts);
	layout->whole.old_size = old->whole.size;
	compare_rows(report, baseline, old->whole.places, layout->whole.places);
	compare_rows(report, baseline, old->whole.pointees, layout->whole.pointees);
	vec_for_each(entry, &layout->fields) {
		struct dws_field *field = *entry, *was = layout_field(old, field->path);

		field->before =
			field->path ? translate(report, baseline, was ? was->counts : NULL) : NULL;
		field->old_offset = was ? was->offset : field->offset;
		field->added = field->path && !was;
		if (field->path)
			compare_rows(report, baseline, was ? was->places : NULL, field->places);
	}
	vec_for_each(was, &old->fields)
		if ((*was)->path && !layout_field(layout, (*was)->path))
			add_removed(report, baseline, *was, layout);
}

/* Each side must expand what the other does, or those members would look added or removed. */
static void build_compared(struct dws_report *report, const struct sampled_type *type,
			   struct dws_report *baseline, const struct sampled_type *old_type,
			   struct layout *layout)
{
	struct layout alone, old;

	layout_build(report, type, NULL, &alone);
	layout_build(baseline, old_type, &alone, &old);
	layout_build(report, type, &old, layout);
	report->arena.failed |= baseline->arena.failed;
	if (!report->arena.failed)
		compare_fields(report, baseline, &old, layout);
	vec_free(&alone.fields);
	vec_free(&old.fields);
}

int dws_report_layout(struct dws_report *report, uint64_t type_id, struct dws_report *baseline,
		      const struct dws_layout **result)
{
	const struct sampled_type *type = table_find(&report->type_table, type_id), *old;
	struct layout layout;

	if (!type)
		return -ENOENT;
	old = baseline ? counterpart(baseline, type) : NULL;
	if (old)
		build_compared(report, type, baseline, old, &layout);
	else
		layout_build(report, type, NULL, &layout);
	layout.whole.field_count = layout.fields.count;
	if (layout.fields.count)
		layout.whole.fields = arena_copy(&report->arena, layout.fields.at,
						 layout.fields.count * sizeof(*layout.fields.at));
	vec_free(&layout.fields);
	*result = arena_copy(&report->arena, &layout.whole, sizeof(layout.whole));
	return report->arena.failed ? -ENOMEM : 0;
}
