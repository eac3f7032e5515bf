// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides whether a new order is worth it, and says why, and what it rests on. */
#include <inttypes.h>

#include "lib/report/suggest.h"

/* An order must save this much of the lines that are touched, or of the size. */
#define MIN_GAIN 0.08
#define MIN_SHRINKAGE 0.125
/* A gain is marginal below these: a share of the event, and a number of samples. */
#define MIN_SAVING 0.01
#define MIN_SAMPLES 20
/* The search takes time with the square of this. */
#define MAX_ITEMS 4096
#define MAX_NAMED_PAIRS 8

#define sentence(adviser, ...) (arena_format(&(adviser)->report->arena, __VA_ARGS__) ?: "")
#define remark(adviser, ...) \
	add_remark(adviser, arena_format(&(adviser)->report->arena, __VA_ARGS__))

/* @text is NULL if memory has run out. */
static void add_remark(struct adviser *adviser, const char *text)
{
	report_push(adviser->report, &adviser->remarks, text ?: "");
}

const char *obstacle(const struct sampled_type *type, const struct definition *definition)
{
	const struct language *language = definition ? definition->die.unit->language : NULL;

	if (type->type->kind == TYPE_UNION)
		return "The members of a union all start at its first byte. Ask for one of them, or for the struct that holds it.";
	if (type->type->kind != TYPE_STRUCT || !type->type->member_count)
		return "It has no members to reorder.";
	if (!definition)
		return "Its definition is not in the debug info of the code that uses it.";
	if (!language->c_arguments)
		return "It is not a type of C or C++, and only their rules of layout are known. Rust's compiler chooses the order itself, unless the struct has #[repr(C)].";
	if (!definition->count || definition->count > MAX_ITEMS)
		return "It has too many members, or none with a fixed place.";
	if (!definition->explained)
		return "Its present layout does not follow from the debug info, as with a virtual base, an unnamed bit-field or [[no_unique_address]], so no other can be predicted.";
	return NULL;
}

static bool shares_line_now(const struct adviser *adviser, const struct apart *pair)
{
	return pair->contended && may_share_line(&adviser->demands, &adviser->old, pair);
}

static bool is_parted(const struct adviser *adviser, const struct apart *pair)
{
	return shares_line_now(adviser, pair) &&
	       !may_share_line(&adviser->demands, &adviser->best, pair);
}

static bool ends_sharing(const struct adviser *adviser)
{
	const struct demands *demands = &adviser->demands;

	vec_for_each(pair, &demands->apart)
		if (is_parted(adviser, pair))
			return true;
	return demands->own_lines && adviser->old.alignment < demands->line;
}

/* The share of the lines that the new order saves. It must not rest on an assumed alignment. */
static double gain_in_lines(const struct adviser *adviser)
{
	const struct demands *demands = &adviser->demands;
	const struct arrangement *old = &adviser->old, *best = &adviser->best;
	struct starts before = starts_of(demands, old), after = starts_of(demands, best);
	double aligned = lines_ratio(lines_touched(demands, best, &on_a_line),
				     lines_touched(demands, old, &on_a_line));

	if (!demands->seen.count && aligned > 1 - MIN_GAIN / 2)
		return 0;
	return 1 - lines_ratio(lines_touched(demands, best, &after),
			       lines_touched(demands, old, &before));
}

/* The event that says best what the type costs: simulated misses, or where its share is highest. */
static size_t costliest_event(const struct adviser *adviser, double *share)
{
	size_t best = 0;

	*share = 0;
	for (size_t i = 0; i < adviser->report->events.count; i++) {
		double own = (double)adviser->counts->at[i].weight /
			     (double)(adviser->report->total->at[i].weight ?: 1);

		if (adviser->misses == NO_EVENT ? own > *share : i == adviser->misses) {
			*share = own;
			best = i;
		}
	}
	return best;
}

double miss_rate(const struct adviser *adviser, size_t event)
{
	const struct dws_counts *counts = adviser->counts->at;

	if (adviser->accesses != NO_EVENT && adviser->misses != NO_EVENT)
		return (double)counts[adviser->misses].weight /
		       (double)(counts[adviser->accesses].weight ?: 1);
	return counts[event].sourced ?
		       (double)counts[event].misses / (double)counts[event].sourced :
		       1;
}

static void weigh_gain(struct adviser *adviser, double gain, const char *what)
{
	struct dws_suggestion *result = &adviser->result;
	double share;
	size_t event = costliest_event(adviser, &share);
	const struct dws_event *recorded = report_recorded_event(adviser->report, event);
	uint64_t samples = adviser->counts->at[event].samples;

	result->advice = DWS_ADVICE_MARGINAL;
	if (miss_rate(adviser, event) < MIN_MISS_RATE) {
		result->summary = sentence(
			adviser,
			"Expect no gain. This order %s, but only %.2f%% of the type's accesses miss the cache.",
			what, 100 * miss_rate(adviser, event));
	} else if (share * gain < MIN_SAVING) {
		result->summary = sentence(
			adviser,
			"Expect little gain. This order %s, but the type has only %.2f%% of %s.",
			what, 100 * share, recorded->name);
	} else if (!recorded->exact && samples < MIN_SAMPLES) {
		result->summary =
			sentence(adviser,
				 "Record for longer. This order %s, but it rests on only %" PRIu64
				 " sample%s.",
				 what, samples, samples == 1 ? "" : "s");
	} else {
		result->advice = DWS_ADVICE_REORDER;
		result->summary = sentence(
			adviser,
			"This order %s. The type has %.1f%% of %s, so it may save about %.0f%% of that event.",
			what, 100 * share, recorded->name, 100 * share * gain);
	}
}

void decide(struct adviser *adviser)
{
	struct dws_suggestion *result = &adviser->result;
	double gain = gain_in_lines(adviser);
	double shrinkage = 1 - (double)adviser->best.size / (double)max(adviser->old.size, 1);

	if (ends_sharing(adviser)) {
		result->advice = DWS_ADVICE_REORDER;
		result->summary = "This layout parts what different CPUs use at the same time.";
	} else if (gain >= MIN_GAIN) {
		weigh_gain(adviser, gain,
			   sentence(adviser, "touches %.0f%% fewer cache lines", 100 * gain));
	} else if (shrinkage >= MIN_SHRINKAGE) {
		weigh_gain(adviser, shrinkage,
			   sentence(adviser, "makes an object %.0f%% smaller", 100 * shrinkage));
	} else {
		result->advice = DWS_ADVICE_KEEP;
		result->summary =
			"Nothing is to be gained: no order touches clearly fewer cache lines, or is much smaller.";
	}
}

static const char *item_name(const struct adviser *adviser, size_t index)
{
	const struct member *member = &adviser->demands.definition->items[index].member;

	return member->name ?: member->type->name ?: "";
}

static void remark_on_untyped(struct adviser *adviser, size_t event)
{
	const struct dws_event_totals *totals = &adviser->report->events.at[event];
	uint64_t untyped = totals->total->weight - totals->typed->weight;

	if (untyped > totals->typed->weight && untyped > adviser->counts->at[event].weight * 4)
		remark(adviser,
		       "%.0f%% of %s has no type. If much of that is in this one, the advice is unsound.",
		       100 * (double)untyped / (double)totals->total->weight, totals->name);
}

static void remark_on_starts(struct adviser *adviser)
{
	const struct dws_suggestion *result = &adviser->result;
	const struct demands *demands = &adviser->demands;

	if (!result->start_assumed && demands->seen.count == 1)
		remark(adviser,
		       "Data addresses show that objects start %" PRIu32
		       " bytes into a cache line.",
		       demands->seen.at[0].offset);
	else if (!result->start_assumed)
		remark(adviser,
		       "Data addresses show that objects start at multiples of %" PRIu64 " bytes.",
		       result->start_alignment);
	else if (result->start_alignment == demands->line)
		remark(adviser,
		       "Objects are assumed to start on a cache line, as the type's alignment asks.");
	else
		remark(adviser,
		       "Objects are assumed to start at any multiple of %" PRIu64
		       " bytes, as too few samples have a data address.",
		       result->start_alignment);
	if (result->if_aligned->per_visit < result->after->per_visit * (1 - MIN_GAIN))
		remark(adviser, "If each object started on a line, a visit would touch %.2f.",
		       result->if_aligned->per_visit);
}

static void remark_on_sharing(struct adviser *adviser)
{
	const struct demands *demands = &adviser->demands;
	size_t named = 0;

	vec_for_each(pair, &demands->apart) {
		const char *a = item_name(adviser, pair->items[0]);
		const char *b = item_name(adviser, pair->items[1]);

		if (!shares_line_now(adviser, pair) || named++ >= MAX_NAMED_PAIRS)
			continue;
		remark(adviser, "One CPU writes %s or %s while another uses the other: they %s.", a,
		       b, is_parted(adviser, pair) ? "no longer share a line" : "cannot be parted");
	}
	if (demands->own_lines)
		remark(adviser,
		       "Different CPUs use neighbouring objects, so each needs lines of its own.");
	if (adviser->inner_sharing)
		remark(adviser,
		       "There is false sharing inside one member, which no order of this type can end.");
	if (adviser->best.alignment > adviser->old.alignment)
		remark(adviser,
		       "The type is now aligned to %" PRIu64
		       " bytes. malloc() does not heed that: use aligned_alloc().",
		       adviser->best.alignment);
}

void add_remarks(struct adviser *adviser, const char *header_twin)
{
	const struct demands *demands = &adviser->demands;
	const struct definition *definition = demands->definition;
	double share;
	size_t event = costliest_event(adviser, &share);

	if (adviser->report->arena.failed)
		return;
	remark_on_untyped(adviser, event);
	remark_on_starts(adviser);
	remark_on_sharing(adviser);
	if (adviser->kept && adviser->kept == demands->header)
		remark(adviser, "The members up to %s stay at the start, as asked.",
		       item_name(adviser, adviser->kept - 1));
	else if (header_twin)
		remark(adviser,
		       "The members up to %s stay at the start, as %s starts with them too.",
		       item_name(adviser, demands->header - 1), header_twin);
	else if (demands->header)
		remark(adviser, "%s stays at the start, as it may be a header.",
		       item_name(adviser, 0));
	if (!adviser->result.declaration)
		return;
	for (size_t i = 0; i < definition->count; i++)
		if (definition->items[i].guessed)
			remark(adviser,
			       "The debug info lacks the type of %s, so its size and alignment are assumed.",
			       item_name(adviser, i));
	if (report_recorded_event(adviser->report, event)->kind == DWS_EVENT_CLOCK)
		remark(adviser,
		       "A timer cannot tell a miss from a hit. If the objects fit in the cache, no order gains anything: `dwarfscope-harness profile` counts the misses.");
	if (!definition->die.unit->language->is_plain_c)
		remark(adviser,
		       "Keep the class's other declarations. Constructors initialise the members in their new order.");
	remark(adviser,
	       "Check what depends on the order: initialisers without names, offsetof(), memset() or memcpy() of some members, files and other binaries. `--keep MEMBER` leaves the members up to that one in place.");
}
