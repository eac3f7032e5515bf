/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the subcommands that read a perf.data share: their options, and the closing summary. */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include <dwarfscope/report.h>

#include "util/macros.h"

enum {
	OPTION_SYMFS = 0x1000,
	OPTION_BUILDID_DIR,
	OPTION_DEBUG_PATH,
	OPTION_STDIO,
};

/* Rows for getopt_long(), and its short options. perf's spellings work too. */
/* clang-format off */
#define RECORDING_OPTIONS                                               \
	{ "input", required_argument, NULL, 'i' },                      \
	{ "stdio", no_argument, NULL, OPTION_STDIO },                   \
	{ "symfs", required_argument, NULL, OPTION_SYMFS },             \
	{ "vmlinux", required_argument, NULL, 'k' },                    \
	{ "buildid-dir", required_argument, NULL, OPTION_BUILDID_DIR }, \
	{ "debug-path", required_argument, NULL, OPTION_DEBUG_PATH }
/* clang-format on */
#define RECORDING_LETTERS "i:k:"

#define RECORDING_HELP                                                               \
	"  -i, --input FILE   the recording, in place of PERF.DATA\n"                \
	"  --stdio            has no effect, so that a command line of perf works\n" \
	"  --symfs DIR        the recorded machine's files are under DIR\n"          \
	"  -k, --vmlinux FILE the recorded kernel; its modules may lie beside it\n"  \
	"  --buildid-dir DIR  perf's cache of binaries (default ~/.debug)\n"         \
	"  --debug-path DIRS  folders of separate debug files, colon-separated\n"

struct recording_request {
	const char *path;
	struct dws_recording_options options;
};

/* These two return 0 or EXIT_USAGE. The first reports any option that is not one of these. */
int take_recording_option(int option, char **argv, struct recording_request *request);
/* Sets the path from the @count operands that are left for it, or to perf.data. */
int take_recording_path(const char *command, char **operands, int count,
			struct recording_request *request);
/* Warns of each name in @list that matches no event. @list may be NULL. */
void warn_of_absent_events(struct dws_recording *recording, const char *path, const char *list);
/*
 * Flushes the results, and then prints the most important notes on what was missing or lost.
 * @report may be NULL. Returns the exit status.
 */
must_check int print_notes(struct dws_recording *recording, const struct dws_report *report);
/* Calls @visit for each note of the recording, and then of @report. Returns the exit status. */
must_check int visit_notes(struct dws_recording *recording, const struct dws_report *report,
			   void (*visit)(const struct dws_note *note, void *context),
			   void *context);

#endif
