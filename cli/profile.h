/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What `report` and `annotate` share: their options, and the loaded profile. */
#ifndef CLI_PROFILE_H
#define CLI_PROFILE_H

#include <dwarfscope/report.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/recording.h"
#include "util/vec.h"

enum {
	OPTION_OBJECT = 0x2000,
	OPTION_WEIGHT,
	OPTION_NO_SHIFT,
	OPTION_NO_CACHE,
	OPTION_PROFILE_END,
};

/* Rows for getopt_long(), and its short options. perf's spellings work too. */
/* clang-format off */
#define SAMPLE_OPTIONS                                          \
	{ "event", required_argument, NULL, 'e' },              \
	{ "process", required_argument, NULL, 'p' },            \
	{ "pid", required_argument, NULL, 'p' },                \
	{ "comms", required_argument, NULL, 'p' },              \
	{ "object", required_argument, NULL, OPTION_OBJECT },   \
	{ "dsos", required_argument, NULL, OPTION_OBJECT },     \
	{ "weight", required_argument, NULL, OPTION_WEIGHT },   \
	{ "no-shift", no_argument, NULL, OPTION_NO_SHIFT },     \
	{ "no-cache", no_argument, NULL, OPTION_NO_CACHE },     \
	RECORDING_OPTIONS
#define PROFILE_OPTIONS { "jobs", required_argument, NULL, 'j' }, SAMPLE_OPTIONS
/* clang-format on */
#define SAMPLE_LETTERS "e:p:" RECORDING_LETTERS
#define PROFILE_LETTERS "j:" SAMPLE_LETTERS

#define FILTER_HELP                                                      \
	"  -e, --event LIST   only these events, comma-separated\n"      \
	"  -p, --process LIST only these process ids or command names\n" \
	"  --object LIST      only code in these programs and libraries\n"
#define PROFILE_HELP                                                                      \
	FILTER_HELP                                                                       \
	"  --weight W         period, latency or samples (default: latency if sampled)\n" \
	"  -j, --jobs N       threads (default: one for each core, up to 8)\n"            \
	"  --no-cache         neither read nor write the cache of analyses\n"             \
	"  --no-shift         leave the samples of imprecise events where they landed\n" RECORDING_HELP

struct profile_options {
	struct recording_request recording;
	struct dws_report_options report;
	bool no_cache;
};

struct profile {
	const char *path;
	struct dws_recording *recording;
	struct dws_report *report;
	size_t event_count;
	bool has_types;		  /* The types of its samples were looked for. */
	bool full_names;	  /* Its text shortens no name. */
	struct profile *baseline; /* or NULL */
};

/* These return an exit status. */
int take_profile_option(int option, char **argv, struct profile_options *options);
int profile_open(struct profile *profile, const char *path, const struct profile_options *options);
/* The two steps of profile_open(), which also counts the events. */
int profile_open_recording(struct profile *profile, const char *path,
			   const struct profile_options *options);
int profile_make_report(struct profile *profile, const struct profile_options *options);
int fail_for_filters(const char *path);
/*
 * Warns of what was missing, and frees the profile. Returns @status, or EXIT_FAILURE if a last
 * check of the report or its notes fails.
 */
must_check int profile_close(struct profile *profile, int status);

static inline const struct dws_event_totals *event_of(const struct profile *profile, size_t event)
{
	return dws_report_event(profile->report, event);
}

static inline struct dws_report *baseline_of(const struct profile *profile)
{
	return profile->baseline ? profile->baseline->report : NULL;
}

/* The baseline's event that @event is compared with, or NULL. */
const struct dws_event_totals *old_event_of(const struct profile *profile, size_t event);

const char *weight_name(enum dws_weight weight);

#endif
