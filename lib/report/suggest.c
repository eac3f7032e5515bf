// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Suggests an order of a type's members: finds its definition, searches, and makes the result. */
#include "lib/report/suggest.h"

#include <inttypes.h>
#include <string.h>

#include "lib/api.h"
#include "lib/reorder/spell.h"

/* Anonymous members that share a type multiply with each level. */
#define MAX_LISTED 16384

struct member_list {
	struct dws_report *report;
	VEC(const struct dws_placed_member *) members;
	size_t visited;
};

static const struct definition *try_unit(struct adviser *adviser, struct dws_object *object,
					 uint32_t unit)
{
	const struct definition *definition;

	debug_trim(&object->debug);
	adviser->definitions = (struct definitions){ home_of(&object->debug, unit), &adviser->arena,
						     .read.arena = &adviser->arena };
	definition = adviser->definitions.home ?
			     find_definition(&adviser->definitions, adviser->type->type) :
			     NULL;
	adviser->arena.failed |= debug_failed(&object->debug);
	return definition;
}

static struct dws_object *whole_object(struct adviser *adviser, struct sampled_file *file)
{
	return file && !file->reason ? report_whole_object(adviser->report, file) : NULL;
}

/* The unit of the code that touches a type nearly always defines it. */
static const struct definition *locate(struct adviser *adviser, const struct sampled_code *code)
{
	struct dws_object *object = whole_object(adviser, code->file);
	const struct definition *found = NULL;
	struct range around;

	if (object)
		found = try_unit(adviser, object, index_unit_at(&object->index, code->pc, &around));
	vec_for_each(file, &adviser->report->files) {
		if (found || (*file)->name != adviser->type->object)
			continue;
		object = whole_object(adviser, *file);
		for (uint32_t unit = 0; object && !found && unit < object->index.units.count;
		     unit++)
			found = try_unit(adviser, object, unit);
	}
	return found;
}

/* Sums the samples in the type. Returns the code of one of them, or NULL. */
static const struct sampled_code *count_samples(struct adviser *adviser)
{
	struct dws_report *report = adviser->report;
	struct dws_sums *counts = sums_new(report);
	const struct sampled_code *code = NULL;

	vec_for_each(tally, &report->tallies) {
		if (!counts || !target_link((*tally)->target, adviser->type))
			continue;
		counts_add(report, &counts->at[(*tally)->event], *tally);
		code = code ?: (*tally)->code;
	}
	adviser->counts = counts;
	return code;
}

static size_t exact_event(const struct dws_report *report, const char *name)
{
	for (size_t i = 0; i < report->events.count; i++) {
		const struct dws_event *event = report_recorded_event(report, i);

		if (event->exact && dws_event_matches(event, name))
			return i;
	}
	return NO_EVENT;
}

/* @first_bit is where @member comes to lie, and @old_offset where it was. */
// NOLINTNEXTLINE(misc-no-recursion): the table of types bounds the depth
static void list_member(struct member_list *list, const struct member *member, uint64_t first_bit,
			uint64_t old_offset)
{
	struct arena *arena = &list->report->arena;
	const struct type *type = member->type;
	struct dws_placed_member placed = { NULL, first_bit / 8, old_offset, first_bit % 8,
					    member->bit_size };

	if (++list->visited > MAX_LISTED)
		return;
	if (member->name) {
		placed.name = arena_format(arena, "%s", member->name);
		report_push(list->report, &list->members,
			    arena_copy(arena, &placed, sizeof(placed)));
		return;
	}
	for (uint32_t i = 0; i < type->member_count; i++)
		list_member(list, &type->members[i],
			    first_bit + type->members[i].offset * 8 + type->members[i].bit_offset,
			    old_offset + type->members[i].offset);
}

static void list_members(struct adviser *adviser)
{
	const struct definition *definition = adviser->demands.definition;
	struct member_list list = { .report = adviser->report };
	struct dws_suggestion *result = &adviser->result;

	if (result->advice < DWS_ADVICE_MARGINAL)
		list_member(&list, &(struct member){ .type = adviser->type->type }, 0, 0);
	for (size_t i = 0; result->advice >= DWS_ADVICE_MARGINAL && i < definition->count; i++) {
		size_t item = adviser->best.order[i];
		const struct member *member = &definition->items[item].member;

		list_member(&list, member, adviser->best.first_bit[item], member->offset);
	}
	result->member_count = list.members.count;
	result->members = arena_copy(&adviser->report->arena, list.members.at,
				     list.members.count * sizeof(*list.members.at));
	vec_free(&list.members);
}

static const char *declaration_of(struct adviser *adviser)
{
	const struct definition *definition = adviser->demands.definition;
	const char **remarks = arena_new(&adviser->arena, const char *, definition->count);
	struct arrangement *best = &adviser->best;
	const char *text;

	for (size_t i = 0; remarks && i < definition->count; i++) {
		double share = 100 * adviser->item_uses[i].share;

		remarks[i] = arena_format(&adviser->arena,
					  share >= 0.05 ? "%4" PRIu64 " %5.1f%%" : "%4" PRIu64,
					  best->first_bit[i] / 8, share);
	}
	text = spell_definition(&adviser->definitions, definition, best, adviser->demands.line,
				remarks);
	return text ? arena_format(&adviser->report->arena, "%s", text) : NULL;
}

static const struct dws_lines_touched *published(struct adviser *adviser,
						 struct lines_touched lines)
{
	return arena_copy(&adviser->report->arena,
			  &(struct dws_lines_touched){ lines.by_visit, lines.by_all },
			  sizeof(struct dws_lines_touched));
}

static void give_figures(struct adviser *adviser)
{
	const struct demands *demands = &adviser->demands;
	struct starts old = starts_of(demands, &adviser->old),
		      new = starts_of(demands, &adviser->best);
	struct dws_suggestion *result = &adviser->result;

	result->size = adviser->best.size;
	result->alignment = adviser->best.alignment;
	result->before = published(adviser, lines_touched(demands, &adviser->old, &old));
	result->after = published(adviser, lines_touched(demands, &adviser->best, &new));
	result->if_aligned = published(adviser, lines_touched(demands, &adviser->best, &on_a_line));
	result->start_assumed = !demands->seen.count;
	result->start_alignment = demands->line;
	for (size_t i = 0; i < old.count; i++)
		result->start_alignment =
			alignment_within(old.at[i].offset, result->start_alignment);
}

/* Code may reach a struct through a pointer to its first members. */
static size_t header_of(const struct definition *definition, const char **twin)
{
	size_t shared = shared_header(definition, twin);
	bool embeds = definition->die.unit->language->is_plain_c &&
		      type_is_aggregate(definition->items->member.type);

	return max(shared, embeds);
}

/* Returns the number of items up to and including the one called @name, or 0 if there is none. */
static size_t items_up_to(const struct definition *definition, const char *name)
{
	for (size_t i = 0; name && i < definition->count; i++)
		if (strcmp(definition->items[i].member.name ?: "", name) == 0 && *name)
			return i + 1;
	return 0;
}

/* Returns why there can be no advice, or NULL. */
static const char *advise(struct adviser *adviser, const struct definition *definition)
{
	struct demands *demands = &adviser->demands;
	const char *twin;

	*demands = (struct demands){
		.definition = definition,
		.line = dws_report_cache_line(adviser->report),
		.granule = 2U * adviser->type->type->word_size,
		.header = header_of(definition, &twin),
	};
	demands->header = max(demands->header, adviser->kept);
	if (demands->line < 8 || count_ones(demands->line) != 1)
		return "The size of a cache line is no power of two from 8 on.";
	adviser->item_uses = arena_new(&adviser->arena, struct item_use, definition->count);
	if (!arrange_as_is(&adviser->arena, definition, &adviser->old))
		return NULL;
	gather_visits(adviser);
	gather_addresses(adviser);
	if (!demands->visits.count)
		return "No sample lies in one of its members.";
	if (!arrange_best(&adviser->arena, demands, &adviser->best))
		return NULL;
	decide(adviser);
	if (adviser->result.advice == DWS_ADVICE_KEEP)
		adviser->best = adviser->old;
	else if (!(adviser->result.declaration = declaration_of(adviser)))
		return "One of its members cannot be written down again from the debug info.";
	give_figures(adviser);
	add_remarks(adviser, twin);
	return NULL;
}

static int make_suggestion(struct adviser *adviser, const struct sampled_code *code,
			   const char *keep, struct dws_error *error)
{
	static const struct dws_lines_touched none;
	const struct sampled_type *type = adviser->type;
	const struct definition *definition =
		type->type->kind == TYPE_STRUCT ? locate(adviser, code) : NULL;
	struct dws_suggestion *made = &adviser->result;
	const char *refusal = obstacle(type, definition);

	*made = (struct dws_suggestion){ type->name, type->key, .before = &none, &none, &none };
	made->size = made->old_size = type->type->size;
	adviser->kept = definition ? items_up_to(definition, keep) : 0;
	if (!refusal && keep && !adviser->kept)
		return fail(error, -ENOENT, "%s has no member of its own called '%s'", type->name,
			    keep);
	if (definition && !refusal)
		refusal = advise(adviser, definition);
	if (refusal) {
		made->advice = DWS_ADVICE_NONE;
		made->summary = refusal;
	}
	list_members(adviser);
	made->remark_count = adviser->remarks.count;
	made->remarks = arena_copy(&adviser->report->arena, adviser->remarks.at,
				   adviser->remarks.count * sizeof(*adviser->remarks.at));
	return 0;
}

int dws_report_suggest(struct dws_report *report, uint64_t type_id, const char *keep,
		       const struct dws_suggestion **result, struct dws_error *error)
{
	struct adviser adviser = { report, table_find(&report->type_table, type_id),
				   .accesses = exact_event(report, "accesses"),
				   .misses = exact_event(report, "misses") };
	const struct sampled_code *code = adviser.type ? count_samples(&adviser) : NULL;
	int status = code ? make_suggestion(&adviser, code, keep, error) :
			    fail(error, -ENOENT, "no sample is in that type");

	*result = status ? NULL : arena_copy(&report->arena, &adviser.result, sizeof(**result));
	report->arena.failed |= adviser.arena.failed;
	vec_free(&adviser.remarks);
	vec_free(&adviser.demands.visits);
	vec_free(&adviser.demands.apart);
	arena_free(&adviser.arena);
	return report->arena.failed ? fail(error, -ENOMEM, "out of memory") : status;
}
