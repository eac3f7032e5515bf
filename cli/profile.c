// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the options of `report` and `annotate`, and loads a profile as they say. */
#include "cli/profile.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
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
	case OPTION_NO_CACHE:
		options->no_cache = true;
		return 0;
	default:
		return take_recording_option(option, argv, &options->recording);
	}
}

/*
 * Returns the folder of the cache, or NULL if the user has none. The XDG specification says to
 * ignore a relative path.
 */
static const char *cache_folder(char folder[PATH_MAX])
{
	const char *root = getenv("XDG_CACHE_HOME"), *below = "";

	if (!root || *root != '/') {
		root = getenv("HOME");
		below = "/.cache";
	}
	if (!root || *root != '/' ||
	    snprintf(folder, PATH_MAX, "%s%s/dwarfscope/analyses", root, below) >= PATH_MAX)
		return NULL;
	return folder;
}

int profile_open_recording(struct profile *profile, const char *path,
			   const struct profile_options *options)
{
	struct dws_recording_options sized = options->recording.options;
	struct dws_error error;

	sized.size = sizeof(sized);
	profile->path = path;
	if (dws_recording_open(path, &sized, &profile->recording, &error))
		return failure("%s", error.message);
	return 0;
}

int profile_make_report(struct profile *profile, const struct profile_options *options)
{
	struct dws_report_options sized = options->report;
	struct dws_error error;
	char cache[PATH_MAX];

	sized.size = sizeof(sized);
	sized.cache = options->no_cache ? NULL : cache_folder(cache);
	profile->has_types = !(sized.flags & DWS_REPORT_NO_TYPES);
	if (!dws_report_new(profile->recording, &sized, &profile->report, &error))
		return 0;
	if (error.code == -ENOENT || error.code == -E2BIG)
		return failure("%s: %s", profile->path, error.message);
	return failure("%s", error.message);
}

int fail_for_filters(const char *path)
{
	return failure("%s: no sample passes the filters; 'dwarfscope report -s comm,tgid,dso' "
		       "shows what there is",
		       path);
}

int profile_open(struct profile *profile, const char *path, const struct profile_options *options)
{
	if (profile_open_recording(profile, path, options) || profile_make_report(profile, options))
		return EXIT_FAILURE;
	warn_of_absent_events(profile->recording, path, options->report.events);
	while (event_of(profile, profile->event_count))
		profile->event_count++;
	if (profile->event_count)
		return 0;
	if (options->report.events || options->report.processes || options->report.objects)
		return fail_for_filters(path);
	return failure("%s: holds no samples", path);
}

int profile_close(struct profile *profile, int status)
{
	struct dws_error error;

	if (!status && profile->report && dws_report_check(profile->report, &error))
		status = failure("%s", error.message);
	else if (profile->report)
		status = print_notes(profile->recording, profile->report) ?: status;
	dws_report_free(profile->report);
	dws_recording_close(profile->recording);
	return status;
}

const struct dws_event_totals *old_event_of(const struct profile *profile, size_t event)
{
	int old = profile->baseline ?
			  dws_report_baseline_event(profile->report, event, baseline_of(profile)) :
			  -1;

	return old < 0 ? NULL : event_of(profile->baseline, (size_t)old);
}
