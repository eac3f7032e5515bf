// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes and frees a report, and sums up each event once all samples are in. */
#include "lib/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "lib/api.h"

#define USUAL_CACHE_LINE 64
/* Each row has counts for each event. */
#define MAX_EVENTS 256
/* Each thread reads the units anew, so more would cost more than they save. */
#define MAX_USUAL_THREADS 8

void *report_intern(struct dws_report *report, struct table *table, const void *entry, size_t size)
{
	uint64_t *copy = arena_copy(&report->arena, entry, size);

	if (copy && table_add(table, copy))
		return copy;
	report->arena.failed = true;
	return NULL;
}

static uint64_t packed_memory(const struct tally *tally)
{
	const struct dws_memory *memory = &tally->memory;
	const uint8_t small[8] = { memory->op,	  memory->level, memory->missed,   memory->remote,
				   memory->snoop, memory->tlb,	 tally->by_address };

	return bytes_load(small, sizeof(small), false);
}

/* The recording keeps each name once, so its address stands for it. */
static uint64_t hash_tally(const struct tally *tally)
{
	uint64_t hash = hash_pointer(hash_pointer(tally->event, tally->code), tally->target);

	hash = hash_number(hash, packed_memory(tally));
	hash = hash_number(hash, (uint64_t)tally->pid << 32 | (uint32_t)tally->tid);
	return hash_pointer(hash_pointer(hash, tally->comm), tally->caller);
}

void report_add_tally(struct dws_report *report, const struct tally *tally)
{
	uint64_t key = hash_tally(tally), event = tally->event;
	struct tally *sum = tally->code->tally, first;

	if (!sum || sum->key != key)
		sum = tally->code->tally = table_find(&report->tally_table, key);
	if (sum) {
		sum->samples += tally->samples;
		sum->period += tally->period;
		sum->timed += tally->timed;
		sum->latency += tally->latency;
		return;
	}
	if (!table_find(&report->sampled_events, event))
		report_intern(report, &report->sampled_events, &event, sizeof(event));
	first = *tally;
	first.key = key;
	sum = report_intern(report, &report->tally_table, &first, sizeof(first));
	if (sum)
		report_push(report, &report->tallies, sum);
}

/* Lists the events that have tallies, in the recording's order, and renumbers the tallies. */
static void list_events(struct dws_report *report)
{
	const struct dws_event *event;

	for (size_t n = 0; (event = dws_recording_event(report->recording, n)); n++) {
		struct dws_event_totals entry = { event->name, .weight = report->options.weight,
						  .exact = event->exact,
						  .simulated = event->simulated };
		bool timed = false;

		if (!table_find(&report->sampled_events, n))
			continue;
		vec_for_each(tally, &report->tallies) {
			if ((*tally)->event != n)
				continue;
			(*tally)->event = (uint32_t)report->events.count;
			timed |= (*tally)->timed > 0;
		}
		if (entry.weight == DWS_WEIGHT_AUTO || entry.weight == DWS_WEIGHT_LATENCY)
			entry.weight = timed ? DWS_WEIGHT_LATENCY : DWS_WEIGHT_PERIOD;
		report_push(report, &report->events, entry);
	}
}

static void count_tally(struct dws_report *report, const struct tally *tally)
{
	struct dws_event_totals *event = &report->events.at[tally->event];
	const struct sampled_code *code = tally->code;

	counts_add(report, &report->total->at[tally->event], tally);
	if (!tally->target->reason)
		counts_add(report, &report->typed->at[tally->event], tally);
	else if (code->file && code->file->reason)
		code->file->untyped += tally->samples;
	if (code->shift == SHIFT_DONE)
		event->shifted += tally->samples;
	if (code->shift == SHIFT_IN_DOUBT && tally->target->op)
		event->in_doubt += tally->samples;
	if (tally->by_address)
		event->by_address += tally->samples;
}

static void note_untyped_file(struct dws_report *report, const struct sampled_file *file)
{
	struct dws_note note = { file->reason, file->name, file->untyped, NULL };

	note.message =
		arena_format(&report->arena, "%" PRIu64 " sample%s no type: %s", file->untyped,
			     file->untyped == 1 ? " has" : "s have", file->problem);
	report_push(report, &report->notes, note);
}

static void note_stackless(struct dws_report *report)
{
	struct dws_note note = { "no_stack", .samples = report->stackless };

	note.message = arena_format(
		&report->arena,
		"%" PRIu64
		" sample%s no stack, and so no caller: record with -g or --call-graph dwarf",
		note.samples, note.samples == 1 ? " has" : "s have");
	report_push(report, &report->notes, note);
}

void report_count(struct dws_report *report)
{
	for (size_t i = 0; i < report->events.count; i++) {
		struct dws_event_totals *event = &report->events.at[i];

		report->total->at[i] = report->typed->at[i] = (struct dws_counts){};
		event->shifted = event->in_doubt = event->by_address = 0;
	}
	vec_for_each(file, &report->files)
		(*file)->untyped = 0;
	report->has_type_uses = false;
	vec_for_each(entry, &report->tallies) {
		struct tally *tally = *entry;

		if (tally->follows_code)
			tally->target = target_from_code(tally) ?: report->not_analysed;
		count_tally(report, tally);
	}
}

static void sum_up(struct dws_report *report)
{
	list_events(report);
	report->total = sums_new(report);
	report->typed = sums_new(report);
	report->not_analysed = target_untyped(report, REASON_NOT_ANALYSED);
	if (report->arena.failed)
		return;
	for (size_t i = 0; i < report->events.count; i++) {
		report->events.at[i].total = &report->total->at[i];
		report->events.at[i].typed = &report->typed->at[i];
	}
	report_count(report);
	vec_for_each(file, &report->files)
		if ((*file)->untyped)
			note_untyped_file(report, *file);
	if (report->stackless)
		note_stackless(report);
	report_sort_sharing(report);
}

static bool are_valid(uint64_t flags)
{
	flags &= ~(uint64_t)DWS_REPORT_CALLERS;
	return flags == DWS_REPORT_ON_DEMAND ||
	       !(flags & ~(uint64_t)(DWS_REPORT_NO_TYPES | DWS_REPORT_BY_SAMPLE));
}

/* The caller's lists need not outlast dws_report_new(). */
static void keep_list(struct dws_report *report, const char **list)
{
	if (*list)
		*list = arena_format(&report->arena, "%s", *list);
}

int dws_report_new(struct dws_recording *recording, const struct dws_report_options *options,
		   struct dws_report **result, struct dws_error *error)
{
	struct dws_report_options ours;
	struct dws_report *report;
	int status;

	*result = NULL;
	if (sized_in(&ours, sizeof(ours), options) || ours.weight > DWS_WEIGHT_SAMPLES ||
	    !are_valid(ours.flags))
		return fail(error, -EINVAL, "the report's options are not valid");
	report = calloc(1, sizeof(*report));
	if (!report)
		return fail(error, -ENOMEM, "out of memory");
	report->recording = recording;
	report->options = ours;
	keep_list(report, &report->options.events);
	keep_list(report, &report->options.processes);
	keep_list(report, &report->options.objects);
	peer_pool_open(&report->peer_pool);
	report->threads = thread_count(ours.jobs ?: min(thread_count(0), MAX_USUAL_THREADS));
	if (ours.cache && !(ours.flags & DWS_REPORT_NO_TYPES))
		report->cache = arena_format(&report->arena, "%s", ours.cache);
	status = report_read_samples(report, error) ?: dws_report_check(report, error);
	if (!status && report->sampled_events.count > MAX_EVENTS)
		status = fail(error, -E2BIG,
			      "%zu events have samples, and a report takes at most %d: choose some",
			      report->sampled_events.count, MAX_EVENTS);
	if (!status && !report->arena.failed)
		sum_up(report);
	if (!status && report->arena.failed)
		status = fail(error, -ENOMEM, "out of memory");
	if (status) {
		dws_report_free(report);
		return status;
	}
	report_save_files(report);
	*result = report;
	return 0;
}

void dws_report_free(struct dws_report *report)
{
	if (!report)
		return;
	if (report->options.flags & DWS_REPORT_BY_SAMPLE)
		report_save_files(report);
	vec_for_each(file, &report->files)
		file_close(*file);
	peer_pool_close(&report->peer_pool);
	table_free(&report->file_table);
	table_free(&report->type_table);
	table_free(&report->targets);
	table_free(&report->verdict_targets);
	table_free(&report->codes);
	table_free(&report->sources);
	table_free(&report->source_files);
	table_free(&report->chains);
	table_free(&report->attributions);
	table_free(&report->tally_table);
	table_free(&report->conflict_table);
	table_free(&report->sampled_events);
	vec_free(&report->files);
	vec_free(&report->types);
	vec_free(&report->tallies);
	vec_free(&report->conflicts);
	vec_free(&report->events);
	vec_free(&report->notes);
	vec_free(&report->functions);
	vec_free(&report->batch);
	arena_free(&report->arena);
	free(report);
}

/* A recording that comes through a pipe tells its size only after it is opened. */
uint32_t dws_report_cache_line(const struct dws_report *report)
{
	return report->options.cache_line				 ?:
		       dws_recording_info(report->recording)->cache_line ?:
									   USUAL_CACHE_LINE;
}

const struct dws_note *dws_report_note(const struct dws_report *report, size_t nth)
{
	return nth < report->notes.count ? &report->notes.at[nth] : NULL;
}

const struct dws_event_totals *dws_report_event(const struct dws_report *report, size_t nth)
{
	return nth < report->events.count ? &report->events.at[nth] : NULL;
}

/* perf adds modifiers of its own, such as ":u" for a user without privileges. */
static bool differ_in_modifiers(const char *a, const char *b)
{
	size_t length = strcspn(a, ":");

	return length == strcspn(b, ":") && strncmp(a, b, length) == 0 &&
	       (!a[length] || !a[length + strspn(a + length, ":ukhHGpP")]) &&
	       (!b[length] || !b[length + strspn(b + length, ":ukhHGpP")]);
}

int dws_report_baseline_event(const struct dws_report *report, size_t nth,
			      const struct dws_report *baseline)
{
	int found = -ENOENT;

	for (size_t i = 0; nth < report->events.count && i < baseline->events.count; i++) {
		const char *name = report->events.at[nth].name, *old = baseline->events.at[i].name;

		if (strcmp(name, old) == 0)
			return (int)i;
		if (differ_in_modifiers(name, old))
			found = (int)i;
	}
	return found;
}
