// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Loads a profile as the options say, and has the words that all formats use for its parts. */
#include "cli/profile.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <string.h>

const char *weight_name(enum dws_weight weight)
{
	static const char *const names[] = { "auto", "period", "latency", "samples" };

	return names[weight];
}

static int take_weight(const char *command, enum dws_weight *weight)
{
	for (*weight = DWS_WEIGHT_AUTO; *weight <= DWS_WEIGHT_SAMPLES; ++*weight)
		if (strcmp(optarg, weight_name(*weight)) == 0)
			return 0;
	return usage_error(command, "the weight is period, latency or samples, not '%s'", optarg);
}

static int take_list(const char *command, const char **list)
{
	if (*list)
		return usage_error(command, "give a filter once, with commas: %s,%s", *list,
				   optarg);
	*list = optarg;
	return 0;
}

int take_profile_option(int option, char **argv, struct profile_options *options)
{
	switch (option) {
	case 'e':
		return take_list(argv[0], &options->report.events);
	case 'p':
		return take_list(argv[0], &options->report.processes);
	case 'j':
		return take_jobs(argv[0], &options->report.jobs);
	case OPTION_OBJECT:
		return take_list(argv[0], &options->report.objects);
	case OPTION_WEIGHT:
		return take_weight(argv[0], &options->report.weight);
	case OPTION_NO_SHIFT:
		options->report.no_shift = true;
		return 0;
	default:
		return take_recording_option(option, optarg, &options->recording) ?
			       0 :
			       option_error(option, argv);
	}
}

int profile_open(struct profile *profile, const char *path, const struct profile_options *options)
{
	struct profile_options sized = *options;
	struct dws_error error;

	sized.recording.size = sizeof(sized.recording);
	sized.report.size = sizeof(sized.report);
	profile->path = path;
	if (dws_recording_open(path, &sized.recording, &profile->recording, &error))
		return failure("%s", error.message);
	if (dws_report_new(profile->recording, &sized.report, &profile->report, &error))
		return error.code == -ENOENT ? failure("%s: %s", path, error.message) :
					       failure("%s", error.message);
	while (event_of(profile, profile->event_count))
		profile->event_count++;
	if (profile->event_count)
		return 0;
	if (sized.report.events || sized.report.processes || sized.report.objects)
		return failure(
			"%s: no sample passes the filters; 'dwarfscope report -s comm,tgid,dso' "
			"shows what there is",
			path);
	return failure("%s: holds no samples", path);
}

void profile_close(struct profile *profile)
{
	const struct dws_note *note;

	if (profile->report) {
		print_notes(profile->recording);
		for (size_t n = 0; (note = dws_report_note(profile->report, n)); n++)
			warning("%s", note->message);
	}
	dws_report_free(profile->report);
	dws_recording_close(profile->recording);
}

const struct dws_report_event *old_event_of(const struct profile *profile, size_t event)
{
	int old = profile->baseline ?
			  dws_report_baseline_event(profile->report, event, baseline_of(profile)) :
			  -1;

	return old < 0 ? NULL : event_of(profile->baseline, (size_t)old);
}

struct measure measure_of_sum(const struct profile *profile, size_t event,
			      const struct dws_counts *part, const struct dws_counts *old_part)
{
	const struct dws_report_event *old = old_part ? old_event_of(profile, event) : NULL;

	return (struct measure){ part, event_of(profile, event)->total, old ? old_part : NULL,
				 old ? old->total : NULL };
}

struct measure measure_in_event(const struct profile *profile, size_t event,
				const struct dws_sums *counts, const struct dws_sums *before)
{
	return measure_of_sum(profile, event, dws_sums_at(counts, event),
			      dws_sums_at(before, event));
}

struct measure measure_in_layout(const struct dws_layout *layout, size_t event,
				 const struct dws_sums *counts, const struct dws_sums *before)
{
	return (struct measure){ dws_sums_at(counts, event), dws_sums_at(layout->counts, event),
				 dws_sums_at(before, event),
				 before ? dws_sums_at(layout->before, event) : NULL };
}

void subtract_counts(struct dws_counts *from, const struct dws_counts *part)
{
	from->samples -= part->samples;
	from->weight -= part->weight;
	from->loads -= part->loads;
	from->stores -= part->stores;
	from->timed -= part->timed;
	from->latency -= part->latency;
	from->sourced -= part->sourced;
	from->misses -= part->misses;
	from->hitm -= part->hitm;
}

bool has_samples(const struct profile *profile, const struct dws_sums *counts)
{
	for (size_t i = 0; counts && i < profile->event_count; i++)
		if (dws_sums_at(counts, i)->samples)
			return true;
	return false;
}

const char *explain_reason(const char *reason)
{
	static const char *const texts[][2] = {
		{ "no-access", "at an instruction that touches no memory" },
		{ "frame", "saved registers, return addresses and arguments on the stack" },
		{ "constant", "literals, jump tables and the GOT" },
		{ "ambiguous", "one of several types" },
		{ "code-fetch", "the instruction itself was being fetched" },
		{ "no-vmlinux", "in the kernel: give --vmlinux, with its modules beside it" },
		{ "no-binary", "in code whose file was not found, or that has none" },
		{ "no-debug-info",
		  "in code that has none: build with -g, or install its debug package" },
		{ "unsupported", "in a file that cannot be analysed" },
		{ "not-code", "not at the start of an instruction" },
		{ "no-location", "the debug info has no variable for the pointer" },
		{ "void-pointer", "through a void or char pointer" },
		{ "integer", "through an integer" },
		{ "call-result", "through the result of an unknown function" },
		{ "arithmetic", "through a computed address" },
		{ "paths-disagree", "the pointer's type depends on the path" },
		{ "outside-type", "beyond the end of the pointer's type" },
		{ "index", "at an index that fits no array" },
		{ "spill", "a stack slot that is no variable" },
		{ "no-variable", "an address that is no variable's" },
		{ "thread-block", "the thread's control block, such as the stack canary" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (strcmp(reason, texts[i][0]) == 0)
			return texts[i][1];
	return "";
}

void put_method(const struct dws_report_event *event)
{
	if (event->shifted || event->in_doubt)
		printf("The event is not precise. Shifted to the preceding access: %" PRIu64
		       " (--no-shift turns this off).\n",
		       event->shifted);
	if (event->in_doubt)
		printf("Left on the access where they landed, as control flow leaves doubt: %" PRIu64
		       ".\n",
		       event->in_doubt);
	if (event->by_address)
		printf("Typed by their data address: %" PRIu64 ".\n", event->by_address);
}

uint64_t hole_bits(const struct dws_layout *layout)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < layout->field_count; i++)
		if (!layout->fields[i]->type && !layout->fields[i]->depth)
			bits += layout->fields[i]->bit_size ?: layout->fields[i]->size * 8;
	return bits;
}

const struct dws_row *line_of(const struct dws_layout *layout, uint64_t line)
{
	for (size_t i = 0; i < layout->lines->count; i++)
		if (layout->lines->at[i]->cache_line == line)
			return layout->lines->at[i];
	return NULL;
}

bool line_is_contended(const struct dws_layout *layout, uint64_t line)
{
	const struct dws_row *row = line_of(layout, line);

	return row && row->false_sharing;
}

static void put_party(const char *type, const char *member,
		      void (*put)(FILE *out, const char *text))
{
	put(stdout, type ?: "data of unknown type");
	if (member) {
		putchar('.');
		put(stdout, member);
	}
}

void put_sharing(const struct dws_sharing *sharing, void (*put)(FILE *out, const char *text))
{
	printf("line %" PRIu64 ": one CPU writes ", sharing->cache_line);
	put_party(sharing->type, sharing->member, put);
	printf(" (%" PRIu64 " sample%s) while another uses ", sharing->writes,
	       sharing->writes == 1 ? "" : "s");
	if (sharing->type == sharing->other_type &&
	    strcmp(sharing->member ?: "", sharing->other_member ?: "") == 0)
		fputs("a neighbouring ", stdout);
	put_party(sharing->other_type, sharing->other_member, put);
}
