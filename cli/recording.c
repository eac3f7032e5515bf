// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The options and the closing summary of the subcommands that read a perf.data. */
#include "cli/recording.h"

#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

/* A recording of a whole machine may lack hundreds of files. The costliest come first. */
#define MAX_NOTES 16

bool take_recording_option(int option, const char *value, struct dws_recording_options *options)
{
	switch (option) {
	case OPTION_SYMFS:
		options->symfs = value;
		return true;
	case OPTION_VMLINUX:
		options->vmlinux = value;
		return true;
	case OPTION_BUILDID_DIR:
		options->buildid_dir = value;
		return true;
	case OPTION_DEBUG_PATH:
		options->debug_path = value;
		return true;
	default:
		return false;
	}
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

int check_note(const struct dws_note *note)
{
	return strcmp(note->kind, "no_memory") == 0 ? failure("%s", note->message) : 0;
}

int print_notes(struct dws_recording *recording)
{
	const struct dws_note *note;
	unsigned long long rest = 0;
	size_t count = 0;

	fflush(stdout);
	while ((note = dws_recording_note(recording, count))) {
		if (check_note(note))
			return EXIT_FAILURE;
		if (count++ < MAX_NOTES)
			warning("%s", note->message);
		else
			rest += note->samples;
	}
	if (count > MAX_NOTES)
		warning("more files (%zu) are missing or lack symbols, for at most %llu samples",
			count - MAX_NOTES, rest);
	return 0;
}
