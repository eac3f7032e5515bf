// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope stacks: prints the call stack of each sample in a perf.data. */
#include "cli/stacks.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/folded.h"
#include "cli/output.h"
#include "cli/recording.h"

struct run {
	struct recording_request input;
	struct dws_stack_options stack;
	bool folds;
	const char *events;
	bool by_period;
	bool help;

	struct dws_recording *recording;
	struct dws_error error;
	struct stack_printer *printer;
	struct folded folded;
	const struct dws_event *first_event;
	bool several_events;
};

static int print_help(void)
{
	fputs("usage: dwarfscope stacks [PERF.DATA] [OPTION...]\n"
	      "\n"
	      "Prints the call stack of each sample, in time order. PERF.DATA is perf.data by default,\n"
	      "and - is standard input. Record with --call-graph dwarf or -g.\n"
	      "\n"
	      "  --format F         text (default), folded (for flame graphs) or json\n"
	      "  --inline           add a frame for each inlined function\n"
	      "  -e, --event LIST   only these events, comma-separated\n"
	      "  --period           folded: add up periods, not samples\n"
	      "  --cfi-only         end a stack at code without CFI, rather than guess its caller\n"
	      "  --unwinder U       rules (default), or libdwfl: the slow reference\n" RECORDING_HELP,
	      stdout);
	return EXIT_SUCCESS;
}

static int fold(struct run *run, const struct dws_recorded_sample *sample)
{
	const char *stop;
	int result = dws_recording_stack(run->recording, &run->stack, folded_add_frame,
					 &run->folded, &stop, &run->error);

	run->first_event = run->first_event ?: sample->event;
	run->several_events |= sample->event != run->first_event;
	return result ?: folded_count(&run->folded, sample, run->by_period ? sample->period : 1);
}

static int take_sample(struct run *run, const struct dws_recorded_sample *sample)
{
	if (run->folds)
		return fold(run, sample);
	return print_stack(run->printer, run->recording, sample, &run->stack, &run->error);
}

static int take_style(struct run *run, const char *name)
{
	run->folds = strcmp(name, "folded") == 0;
	if (run->folds || parse_format(name, &run->printer->format))
		return 0;
	return usage_error("stacks", "the format is text, folded or json, not '%s'", name);
}

static int take_unwinder(struct run *run, const char *name)
{
	run->stack.unwind_flags &= ~(uint64_t)DWS_UNWIND_LIBDWFL;
	if (strcmp(name, "libdwfl") == 0)
		run->stack.unwind_flags |= DWS_UNWIND_LIBDWFL;
	else if (strcmp(name, "rules") != 0)
		return usage_error("stacks", "the unwinder is rules or libdwfl, not '%s'", name);
	return 0;
}

static int take_option(int option, char **argv, struct run *run)
{
	switch (option) {
	case 'f':
		return take_style(run, optarg);
	case 'n':
		run->stack.inlined = true;
		return 0;
	case 'e':
		return take_list("stacks", &run->events);
	case 'p':
		run->by_period = true;
		return 0;
	case 'c':
		run->stack.unwind_flags |= DWS_UNWIND_CFI_ONLY;
		return 0;
	case 'u':
		return take_unwinder(run, optarg);
	case 'h':
		run->help = true;
		return 0;
	default:
		return take_recording_option(option, argv, &run->input);
	}
}

static int parse(int argc, char **argv, struct run *run)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "inline", no_argument, NULL, 'n' },
		{ "event", required_argument, NULL, 'e' },
		{ "period", no_argument, NULL, 'p' },
		{ "cfi-only", no_argument, NULL, 'c' },
		{ "unwinder", required_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		RECORDING_OPTIONS,
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, ":he:" RECORDING_LETTERS, options, NULL)) != -1) {
		int status = take_option(option, argv, run);

		if (status || run->help)
			return status;
	}
	return take_recording_path("stacks", argv + optind, argc - optind, &run->input);
}

static int check_event(const struct run *run)
{
	const struct dws_event *event;
	char names[1024] = "";
	size_t length = 0;

	for (size_t i = 0; (event = dws_recording_event(run->recording, i)); i++) {
		if (dws_event_matches(event, run->events))
			return 0;
		if (length < sizeof(names))
			length += (size_t)snprintf(names + length, sizeof(names) - length, "%s%s",
						   i ? ", " : "", event->name);
	}
	return failure("%s has no event '%s', only %s", run->input.path, run->events, names);
}

static int print_stacks(struct run *run)
{
	const struct dws_recorded_sample *sample;
	int result = 0;

	while (!result && !out_failed() &&
	       !(result = dws_recording_next(run->recording, &sample, &run->error)) && sample)
		if (dws_event_matches(sample->event, run->events))
			result = take_sample(run, sample);
	result = result ?: folded_print(&run->folded, run->several_events);
	if (result == -ENOMEM)
		return failure("%s: out of memory", run->input.path);
	if (result)
		return failure("%s", run->error.message);
	out_flush();
	warn_of_absent_events(run->recording, run->input.path, run->events);
	return print_notes(run->recording, NULL);
}

int cmd_stacks(int argc, char **argv)
{
	cleanup_free struct stack_printer *printer = calloc(1, sizeof(*printer));
	struct run run = {
		.input.options.size = sizeof(run.input.options),
		.stack.size = sizeof(run.stack),
		.printer = printer,
	};
	int status = printer ? parse(argc, argv, &run) : failure("out of memory");

	if (status)
		return status;
	if (run.help)
		return print_help();
	if (dws_recording_open(run.input.path, &run.input.options, &run.recording, &run.error))
		return failure("%s", run.error.message);
	status = check_event(&run) ?: print_stacks(&run);
	folded_free(&run.folded);
	dws_recording_close(run.recording);
	return status;
}
