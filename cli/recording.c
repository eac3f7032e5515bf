// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The options and the closing summary of the subcommands that read a perf.data. */
#include "cli/recording.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"

/* A recording of a whole machine may lack hundreds of files. */
#define MAX_WARNINGS 5
/*
 * At most this many warnings without a count of samples come first. They are about the recording
 * itself, which can have a file for each CPU.
 */
#define MAX_URGENT 2

static int set_path(const char *command, const char *path, struct recording_request *request)
{
	if (request->path)
		return usage_error(command, "unexpected argument '%s': the recording is %s", path,
				   request->path);
	request->path = path;
	return 0;
}

int take_recording_option(int option, char **argv, struct recording_request *request)
{
	switch (option) {
	case 'i':
		return set_path(argv[0], optarg, request);
	case 'k':
		request->options.vmlinux = optarg;
		return 0;
	case OPTION_SYMFS:
		request->options.symfs = optarg;
		return 0;
	case OPTION_BUILDID_DIR:
		request->options.buildid_dir = optarg;
		return 0;
	case OPTION_DEBUG_PATH:
		request->options.debug_path = optarg;
		return 0;
	case OPTION_STDIO:
		return 0;
	default:
		return option_error(option, argv);
	}
}

int take_recording_path(const char *command, char **operands, int count,
			struct recording_request *request)
{
	for (int i = 0; i < count; i++)
		if (set_path(command, operands[i], request))
			return EXIT_USAGE;
	request->path = request->path ?: "perf.data";
	return 0;
}

/* An event's name has commas of its own between its slashes. */
static size_t event_length(const char *list)
{
	bool in_terms = false;
	size_t length = 0;

	for (; list[length] && (in_terms || list[length] != ','); length++)
		in_terms ^= list[length] == '/';
	return length;
}

static bool has_event(struct dws_recording *recording, const char *name)
{
	const struct dws_event *event;

	for (size_t n = 0; (event = dws_recording_event(recording, n)); n++)
		if (dws_event_matches(event, name))
			return true;
	return false;
}

void warn_of_absent_events(struct dws_recording *recording, const char *path, const char *list)
{
	for (const char *at = list ?: ""; *at; at += *at == ',') {
		size_t length = event_length(at);
		char name[1024];

		snprintf(name, sizeof(name), "%.*s", (int)length, at);
		if (length && !has_event(recording, name))
			warning("%s has no event '%s'", path, name);
		at += length;
	}
}

int visit_notes(struct dws_recording *recording, const struct dws_report *report,
		void (*visit)(const struct dws_note *note, void *context), void *context)
{
	const struct dws_note *note;

	for (size_t n = 0; (note = dws_recording_note(recording, n)); n++) {
		if (strcmp(note->kind, "no_memory") == 0)
			return failure("%s", note->message);
		visit(note, context);
	}
	for (size_t n = 0; report && (note = dws_report_note(report, n)); n++)
		visit(note, context);
	return 0;
}

struct summary {
	struct ranked_note {
		const struct dws_note *note;
		uint64_t rank;
	} worst[MAX_WARNINGS + 2]; /* one more to show, and one to insert */
	size_t count, urgent;
	uint64_t samples;
};

/* A note without a count may stand for any number of samples, unless it is about debug info. */
static void add_to_summary(const struct dws_note *note, void *context)
{
	struct summary *summary = context;
	bool urgent = !note->samples && strcmp(note->kind, "debug-info") != 0 &&
		      summary->urgent++ < MAX_URGENT;
	struct ranked_note added = { note, urgent ? UINT64_MAX : note->samples };
	size_t at = min(summary->count, ARRAY_SIZE(summary->worst) - 1);

	for (; at && summary->worst[at - 1].rank < added.rank; at--)
		summary->worst[at] = summary->worst[at - 1];
	summary->worst[at] = added;
	summary->count++;
	summary->samples += note->samples;
}

int print_notes(struct dws_recording *recording, const struct dws_report *report)
{
	struct summary summary = {};
	size_t shown;

	out_flush();
	fflush(stdout);
	if (visit_notes(recording, report, add_to_summary, &summary))
		return EXIT_FAILURE;
	/* One note over the limit is shown, since a line that counts it would be no shorter. */
	shown = summary.count > MAX_WARNINGS + 1 ? MAX_WARNINGS : summary.count;
	for (size_t i = 0; i < shown; i++) {
		warning("%s", summary.worst[i].note->message);
		summary.samples -= summary.worst[i].note->samples;
	}
	if (shown < summary.count)
		warning("%zu more warnings are left out, for at most %" PRIu64 " samples%s",
			summary.count - shown, summary.samples,
			report ? "; report --format json lists all" : "");
	return 0;
}
