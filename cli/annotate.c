// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope annotate: a function's accesses, each with its share, source line and member. */
#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "cli/report.h"

static int print_help(void)
{
	fputs("usage: dwarfscope annotate [PERF.DATA] SYMBOL [OPTION...]\n"
	      "\n"
	      "Lists the memory accesses of a function, in address order, with their share of its\n"
	      "samples, their source line and their member. PERF.DATA is perf.data by default.\n"
	      "\n"
	      "  -s, --symbol NAME  the function, in place of SYMBOL\n"
	      "  --format F         text (default) or json\n" PROFILE_HELP,
	      stdout);
	return EXIT_SUCCESS;
}

static int print_functions(const struct profile *profile, const char *name, enum format format)
{
	const struct dws_annotation *annotation;
	struct dws_error error;
	size_t count = 0;

	while (!dws_report_annotate(profile->report, name, count, &annotation, &error)) {
		if (count++ && format == FORMAT_TEXT)
			putchar('\n');
		(format == FORMAT_JSON ? json_annotation : text_annotation)(profile, annotation);
	}
	if (error.code != -ENOENT || !count)
		return failure("%s: %s", profile->path, error.message);
	for (size_t event = 0; format == FORMAT_JSON && event < profile->event_count; event++)
		json_event(profile, event);
	return 0;
}

/*
 * Whether a lone operand is the recording rather than the function. That a file of this name exists
 * is not enough, since a function is often named like its program.
 */
static bool is_recording(const char *operand)
{
	return strcmp(operand, "-") == 0 || strcmp(operand, "perf.data") == 0 ||
	       (strpbrk(operand, "./") && access(operand, F_OK) == 0);
}

int cmd_annotate(int argc, char **argv)
{
	static const struct option long_options[] = {
		{ "symbol", required_argument, NULL, 's' },
		{ "format", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		PROFILE_OPTIONS,
		{ 0 },
	};
	struct profile_options options = { 0 };
	enum format format = FORMAT_TEXT;
	struct profile profile = { 0 };
	const char *name = NULL;
	int option, status = 0;

	while ((option = getopt_long(argc, argv, ":hs:" PROFILE_LETTERS, long_options, NULL)) !=
	       -1) {
		if (option == 'h')
			return print_help();
		if (option == 's')
			name = optarg;
		else if (option == 'f')
			status = take_format("annotate", &format);
		else
			status = take_profile_option(option, argv, &options);
		if (status)
			return status;
	}
	if (argc - optind > 2)
		return usage_error("annotate", "unexpected argument '%s'", argv[optind + 2]);
	if (!name && optind < argc && (optind + 1 < argc || !is_recording(argv[optind])))
		name = argv[--argc];
	if (!name)
		return usage_error("annotate", "give a function, or a recording and a function");
	if (take_recording_path("annotate", argv + optind, argc - optind, &options.recording))
		return EXIT_USAGE;
	/* JSON ends with the typed share of each event, for which all functions are analysed. */
	options.report.flags = format == FORMAT_TEXT ? DWS_REPORT_ON_DEMAND : 0;
	status = profile_open(&profile, options.recording.path, &options) ?:
			 print_functions(&profile, name, format);
	return profile_close(&profile, status);
}
