// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Filters the samples and sums them into tallies. Code is resolved as late as possible, so that
 * each function is analysed once: at the end, or when a batch of data addresses is full.
 */
#include <stdio.h>
#include <string.h>

#include "lib/api.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"

#define BATCH_SIZE 32768

/* The sample's code must have been resolved. */
static void find_target(struct dws_report *report, struct addressed_sample *sample)
{
	struct tally *tally = &sample->tally;
	struct target *found;

	tally->target = target_from_code(tally);
	found = sample->file ? target_at_address(report, sample, tally->target) : NULL;
	tally->by_address = found;
	tally->target = found ?: tally->target;
}

static void flush_batch(struct dws_report *report, enum resolve_goal goal)
{
	report_resolve_codes(report, goal);
	vec_for_each(sample, &report->batch) {
		if (report->arena.failed)
			return;
		find_target(report, sample);
		report_add_tally(report, &sample->tally);
	}
	report_find_sharing(report);
	report->batch.count = 0;
}

static bool goes_by_address(const struct dws_report *report, const struct tally *tally)
{
	return !tally->target && report->recording->sample.public.data_address &&
	       !(report->options.flags & DWS_REPORT_NO_TYPES);
}

static int place_data(struct dws_report *report, const struct tally *tally,
		      struct addressed_sample *placed)
{
	const struct dws_recorded_sample *sample = &report->recording->sample.public;
	const struct dws_site *data;
	int status = dws_recording_locate_data(report->recording, &data);

	if (status)
		return status;
	*placed = (struct addressed_sample){
		.tally = *tally,
		.address = sample->physical_address ?: sample->data_address,
		.time = sample->time,
		.tid = sample->tid,
		.cpu = sample->cpu,
		.kind = sample->event->kind,
	};
	if (!sample->physical_address)
		placed->space = data->kernel ? 1 : 2 + (uint64_t)(uint32_t)sample->pid;
	if (data->path && !data->section) {
		placed->file = report_file(report, data);
		placed->elf_address = data->elf_address;
	}
	return 0;
}

static int add_addressed(struct dws_report *report, const struct tally *tally)
{
	struct addressed_sample waiting;
	int status = place_data(report, tally, &waiting);

	if (status)
		return status;
	report_push(report, &report->batch, waiting);
	if (report->batch.count == BATCH_SIZE)
		flush_batch(report, RESOLVE_SO_FAR);
	return 0;
}

/*
 * Sets @code for the latest sample, or to NULL if its object is filtered out. Most samples repeat a
 * recent address, so the result is cached. An address without a file or a name is located every
 * time, because the recording counts those samples.
 */
static int find_code(struct dws_report *report, bool shift, struct sampled_code **code)
{
	struct dws_recording *recording = report->recording;
	const struct sample *sample = &recording->sample;
	uint64_t key = hash_number(HASH_START, recording->epoch << 8 | sample->mode << 1 | shift);
	const struct dws_site *site;
	struct recent_code *recent;
	int status;

	key = hash_number(hash_pointer(key, recording->thread->process), sample->public.ip);
	recent = &report->recent[key % ARRAY_SIZE(report->recent)];
	*code = recent->key == key ? recent->code : NULL;
	if (*code)
		return 0;
	status = dws_recording_locate_ip(recording, &site);
	if (status || !dws_site_matches(site, report->options.objects))
		return status;
	*code = report_code(report, site, shift);
	if (site->path && site->symbol)
		*recent = (struct recent_code){ key, *code };
	return *code ? 0 : -ENOMEM;
}

/* Makes a tally of the latest sample. It has no code if the sample is filtered out. */
static int start_tally(struct dws_report *report, struct tally *tally)
{
	const struct dws_recorded_sample *sample = &report->recording->sample.public;
	const struct dws_report_options *options = &report->options;
	enum ip_meaning meaning = report->recording->meaning;
	int status;

	*tally = (struct tally){
		.comm = sample->comm,
		.pid = options->threads ? sample->pid : 0,
		.tid = options->threads ? sample->tid : 0,
		.event = (uint32_t)sample->event->index,
		.memory = *sample->memory,
		.samples = sample->count,
		.period = sample->period,
		.timed = sample->weight > 0,
		.latency = sample->weight,
	};
	if (!dws_event_matches(sample->event, options->events) ||
	    !dws_process_matches(sample, options->processes))
		return 0;
	if (meaning == IP_FETCHED)
		tally->target = target_untyped(report, "code-fetch");
	status = find_code(report, !options->no_shift && meaning == IP_LATE, &tally->code);
	if (tally->code)
		tally->code->counted |= sample->event->exact;
	return status;
}

static void note_address_bits(struct sampled_code *code, const struct dws_recorded_sample *sample)
{
	if (!sample->address_modulus)
		return;
	code->address_ones |= sample->address_remainder | -sample->address_modulus;
	code->address_zeros |= ~sample->address_remainder;
}

static int add_sample(struct dws_report *report)
{
	bool has_stack = true;
	struct tally tally;
	int status = start_tally(report, &tally);

	if (!status && tally.code && (report->options.flags & DWS_REPORT_CALLERS))
		status = find_caller(report->recording, &tally.caller, &has_stack);
	if (status || !tally.code)
		return status;
	note_address_bits(tally.code, &report->recording->sample.public);
	report->stackless += has_stack ? 0 : tally.samples;
	if (goes_by_address(report, &tally))
		return add_addressed(report, &tally);
	tally.follows_code = !tally.target;
	report_add_tally(report, &tally);
	return 0;
}

int report_resolve_sample(struct dws_report *report, struct tally *tally)
{
	struct addressed_sample sample = {};

	if (start_tally(report, tally))
		return -ENOMEM;
	if (!tally->code)
		return 0;
	sample.tally = *tally;
	if (goes_by_address(report, tally) && place_data(report, tally, &sample))
		return -ENOMEM;
	if (!tally->code->target || (sample.file && !sample.file->in_use))
		report_resolve_codes(report, RESOLVE_SO_FAR);
	if (!tally->target && !report->arena.failed)
		find_target(report, &sample);
	*tally = sample.tally;
	return report->arena.failed ? -ENOMEM : 0;
}

static int check_events(const struct dws_report *report, struct dws_error *error)
{
	const struct dws_event *event;
	char names[512] = "";

	for (size_t n = 0; (event = dws_recording_event(report->recording, n)); n++) {
		size_t used = strlen(names);

		if (dws_event_matches(event, report->options.events))
			return 0;
		snprintf(names + used, sizeof(names) - used, " %s", event->name);
	}
	return fail(error, -ENOENT, "the recording has no event '%s'; it has:%s",
		    report->options.events, names);
}

int report_read_samples(struct dws_report *report, struct dws_error *error)
{
	const struct dws_recorded_sample *sample;
	bool on_demand;
	int status;

	if (report->options.flags & DWS_REPORT_BY_SAMPLE)
		return report->options.events ? check_events(report, error) : 0;
	while (!(status = dws_recording_next(report->recording, &sample, error)) && sample)
		if (add_sample(report) || report->arena.failed)
			return fail(error, -ENOMEM, "out of memory");
	if (status)
		return status;
	on_demand = (report->options.flags & DWS_REPORT_ON_DEMAND) && !report->batch.count;
	flush_batch(report, on_demand ? RESOLVE_LATER : RESOLVE_ALL);
	vec_free(&report->batch);
	return report->options.events ? check_events(report, error) : 0;
}
