// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Compares two reports in absolute terms. A number of samples is taken to have Poisson's
 * distribution, so the variance of a sum of periods is the sum of their squares.
 */
#include <dwarfscope/tuning.h>
#include <errno.h>
#include <string.h>

#include "lib/report/report.h"

/* 99% of a normal distribution lie within this many standard deviations of its mean. */
#define DEVIATIONS 2.576

struct summed_change {
	uint64_t key;
	struct dws_change change;
	double variance;
};

struct comparison {
	struct dws_report *report;
	bool selects; /* only the types that are selected */
	struct summed_change whole;
	struct table table;
	VEC(struct summed_change *) types;
};

const struct dws_event *report_recorded_event(const struct dws_report *report, size_t nth)
{
	const struct dws_event *event;

	for (size_t n = 0; (event = dws_recording_event(report->recording, n)); n++)
		if (table_find(&report->sampled_events, n) && !nth--)
			break;
	return event;
}

/* Newton's method, which saves users of the library from linking with libm. */
static double square_root(double number)
{
	double root = max(number, 1);

	while (root * root > number * 1.000001 && root > 0.001)
		root = (root + number / root) / 2;
	return root;
}

static const struct sampled_type *type_to_count(const struct comparison *comparison,
						const struct target *target)
{
	for (uint32_t i = 0; i < target->depth; i++)
		if (target->links[i].type &&
		    (!comparison->selects || target->links[i].type->selected))
			return target->links[i].type;
	return NULL;
}

static struct summed_change *sum_of_type(struct comparison *comparison, const char *name)
{
	struct summed_change entry = { hash_name(0, name), .change.type = name };
	struct summed_change *sum = table_find(&comparison->table, entry.key);

	if (sum)
		return sum;
	sum = report_intern(comparison->report, &comparison->table, &entry, sizeof(entry));
	if (sum)
		report_push(comparison->report, &comparison->types, sum);
	return sum;
}

static void add_tally(struct summed_change *sum, const struct tally *tally, bool is_old, bool exact)
{
	*(is_old ? &sum->change.before : &sum->change.after) += tally->period;
	*(is_old ? &sum->change.samples_before : &sum->change.samples_after) += tally->samples;
	if (!exact)
		sum->variance +=
			(double)tally->period * (double)tally->period / (double)tally->samples;
}

static void add_report(struct comparison *comparison, const struct dws_report *report, size_t event,
		       bool is_old)
{
	bool exact = report_recorded_event(report, event)->exact;

	vec_for_each(tally, &report->tallies) {
		const struct sampled_type *type = type_to_count(comparison, (*tally)->target);
		struct summed_change *sum;

		if ((*tally)->event != event)
			continue;
		add_tally(&comparison->whole, *tally, is_old, exact);
		sum = type ? sum_of_type(comparison, type->name) : NULL;
		if (sum)
			add_tally(sum, *tally, is_old, exact);
	}
}

static uint64_t difference(const struct dws_change *change)
{
	return max(change->before, change->after) - min(change->before, change->after);
}

/* The noise includes the weight of one sample, so that a handful of samples proves nothing. */
static const struct dws_change *judge(struct summed_change *sum)
{
	struct dws_change *change = &sum->change;
	double one_sample = sum->variance / max((double)change->before + (double)change->after, 1);
	double noise = DEVIATIONS * square_root(sum->variance) + one_sample;

	change->noise = noise < 0x1p63 ? (uint64_t)noise : UINT64_MAX;
	if (difference(change) > change->noise)
		change->trend = change->after < change->before ? DWS_TREND_LESS : DWS_TREND_MORE;
	return change;
}

static int largest_first(const void *left, const void *right)
{
	const struct dws_change *a = &(*(struct summed_change *const *)left)->change;
	const struct dws_change *b = &(*(struct summed_change *const *)right)->change;

	return compare(difference(b), difference(a)) ?:
		       compare(b->after, a->after)   ?:
						       strcmp(a->type, b->type);
}

int dws_report_changes(struct dws_report *report, struct dws_report *baseline, size_t event,
		       const char *type, const struct dws_changes **result)
{
	struct comparison comparison = { report, .selects = type };
	int old = dws_report_baseline_event(report, event, baseline);
	const struct dws_change **types;
	struct dws_changes changes;

	if (old < 0)
		return old;
	if (type) {
		select_types(report, type, NULL);
		select_baseline_types(baseline, report, type);
	}
	add_report(&comparison, report, event, false);
	add_report(&comparison, baseline, (size_t)old, true);
	vec_sort(&comparison.types, largest_first);
	types = arena_new(&report->arena, const struct dws_change *, comparison.types.count + 1);
	changes = (struct dws_changes){
		.in_nanoseconds = report_recorded_event(report, event)->kind == DWS_EVENT_CLOCK,
		.exact = report_recorded_event(report, event)->exact &&
			 report_recorded_event(baseline, (size_t)old)->exact,
		.whole = arena_copy(&report->arena, judge(&comparison.whole),
				    sizeof(*changes.whole)),
		.types = types,
	};
	vec_for_each(sum, &comparison.types)
		if (types)
			types[changes.type_count++] = judge(*sum);
	vec_free(&comparison.types);
	table_free(&comparison.table);
	*result = arena_copy(&report->arena, &changes, sizeof(changes));
	return report->arena.failed || baseline->arena.failed ? -ENOMEM : 0;
}
