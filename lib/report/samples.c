// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Filters the samples and sums them into tallies. Code is resolved as late as possible, so that
 * each function is analysed once: at the end, or when a batch of data addresses is full.
 */
#include <stdio.h>
#include <string.h>

#include "lib/api.h"
#include "lib/recording/filter.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"

#define BATCH_SIZE 32768

static void flush_batch(struct dws_report *report, enum resolve_goal goal)
{
	report_resolve_codes(report, goal);
	vec_for_each(sample, &report->batch) {
		struct tally *tally = &sample->tally;
		struct target *found;

		if (report->arena.failed)
			return;
		tally->target = target_from_code(tally);
		found = sample->file ? target_at_address(report, sample, tally->target) : NULL;
		tally->by_address = found;
		tally->target = found ?: tally->target;
		report_add_tally(report, tally);
	}
	report_find_sharing(report);
	report->batch.count = 0;
}

static int add_addressed(struct dws_report *report, const struct dws_recorded_sample *sample,
			 const struct tally *tally)
{
	struct addressed_sample waiting = {
		.tally = *tally,
		.address = sample->physical_address ?: sample->data_address,
		.time = sample->time,
		.tid = sample->tid,
		.cpu = sample->cpu,
		.kind = sample->event->kind,
	};
	const struct dws_site *data;
	int status = dws_recording_locate_data(report->recording, &data);

	if (status)
		return status;
	if (!sample->physical_address)
		waiting.space = data->kernel ? 1 : 2 + (uint64_t)(uint32_t)sample->pid;
	if (data->path && !data->section) {
		waiting.file = report_file(report, data);
		waiting.elf_address = data->elf_address;
	}
	report_push(report, &report->batch, waiting);
	if (report->batch.count == BATCH_SIZE)
		flush_batch(report, RESOLVE_SO_FAR);
	return 0;
}

/*
 * Sets @code for the latest sample, to NULL if its object is filtered out. Most samples repeat a
 * recent address. One without a file or a name is located each time, as the recording counts those.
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
	if (status || !wants_object(report->options.objects, site->object))
		return status;
	*code = report_code(report, site, shift);
	if (site->path && site->symbol)
		*recent = (struct recent_code){ key, *code };
	return *code ? 0 : -ENOMEM;
}

static int add_sample(struct dws_report *report, const struct dws_recorded_sample *sample)
{
	const struct dws_report_options *options = &report->options;
	enum ip_meaning meaning = report->recording->meaning;
	struct tally tally = {
		.comm = sample->comm,
		.pid = options->threads ? sample->pid : 0,
		.tid = options->threads ? sample->tid : 0,
		.event = (uint32_t)sample->event->index,
		.memory = *sample->memory,
		.samples = 1,
		.period = sample->period,
		.timed = sample->weight > 0,
		.latency = sample->weight,
	};
	int status;

	if ((options->events && !dws_event_matches(sample->event, options->events)) ||
	    !wants_process(options->processes, sample))
		return 0;
	status = find_code(report, !options->no_shift && meaning == IP_LATE, &tally.code);
	if (status || !tally.code)
		return status;
	if (meaning == IP_FETCHED)
		tally.target = target_untyped(report, "code-fetch");
	else if (sample->data_address && !(options->flags & DWS_REPORT_NO_TYPES))
		return add_addressed(report, sample, &tally);
	else
		tally.follows_code = true;
	report_add_tally(report, &tally);
	return 0;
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

	while (!(status = dws_recording_next(report->recording, &sample, error)) && sample)
		if (add_sample(report, sample) || report->arena.failed)
			return fail(error, -ENOMEM, "out of memory");
	if (status)
		return status;
	on_demand = (report->options.flags & DWS_REPORT_ON_DEMAND) && !report->batch.count;
	flush_batch(report, on_demand ? RESOLVE_LATER : RESOLVE_ALL);
	vec_free(&report->batch);
	return report->options.events ? check_events(report, error) : 0;
}
