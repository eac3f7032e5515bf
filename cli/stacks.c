// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope stacks: prints the call stack of each sample in a perf.data. */
#include "cli/stacks.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/profile.h"
#include "cli/stack_set.h"

#define ACCESS_KEYS (DWS_KEY_TYPEOFF | DWS_KEY_OP | DWS_KEY_REASON)

enum {
	OPTION_CFI_ONLY = OPTION_PROFILE_END,
	OPTION_FORMAT,
	OPTION_INLINE,
	OPTION_LINES,
	OPTION_MEMBERS,
	OPTION_PERIOD,
	OPTION_UNWINDER,
};

enum style {
	STYLE_ROWS, /* in the printer's format */
	STYLE_FOLDED,
	STYLE_PPROF,
};

struct run {
	struct profile_options options;
	enum style style;
	bool members, weighted, help;

	struct profile profile; /* It has a report only with --members. */
	struct stack_task task;
	struct dws_error error;
	struct stack_printer *printer;
	struct stack_set set;
	struct table member_names;
	uint64_t taken;
};

static int print_help(void)
{
	fputs("usage: dwarfscope stacks [PERF.DATA] [OPTION...]\n"
	      "\n"
	      "Prints the call stack of each sample, in time order. PERF.DATA is perf.data by default,\n"
	      "and - is standard input. Record with --call-graph dwarf or -g.\n"
	      "\n"
	      "  --format F         text (default), folded (for flame graphs), pprof or json\n"
	      "  --inline           add a frame for each inlined function\n"
	      "  --lines            add each frame's source line\n"
	      "  --members          add the member that the sample accessed, as the innermost frame\n" FILTER_HELP
	      "  --weight W         what to add up: samples (folded's default), period or latency\n"
	      "  --period           the same as --weight period\n"
	      "  --no-shift         with --members: leave imprecise samples where they landed\n"
	      "  --no-cache         with --members: neither read nor write the cache of analyses\n"
	      "  --cfi-only         end a stack at code without CFI, rather than guess its caller\n"
	      "  --unwinder U       rules (default), or libdwfl: the slow reference\n" RECORDING_HELP,
	      stdout);
	return EXIT_SUCCESS;
}

/*
 * Names the frame that stands for an access, or returns NULL if memory runs out. A reason is put in
 * brackets, since stackcollapse-perf.pl would drop a name in parentheses.
 */
static const char *spell_member(struct arena *arena, const struct dws_row *row)
{
	if (row->reason)
		return arena_format(arena, "[%s]", row->reason);
	return arena_format(arena, "%s%s%s%s%s", row->type, row->member ? "." : "",
			    row->member ?: "", row->from ? " in " : "", row->from ?: "");
}

static int find_member(struct run *run)
{
	struct stack_task *task = &run->task;
	int result =
		dws_report_attribute(run->profile.report, ACCESS_KEYS, &task->access, &run->error);
	const struct dws_row *row;
	uint64_t key;

	if (result)
		return result;
	row = task->access->row;
	task->options.leaf = task->sample->ip + (uint64_t)task->access->shift;
	key = hash_number((uintptr_t)(row->reason ?: row->type), (uintptr_t)row->member);
	key = hash_number(key, (uintptr_t)row->from);
	task->member = table_find(&run->member_names, key);
	if (task->member)
		return 0;
	task->member = spell_member(&run->set.arena, row);
	return task->member && table_put(&run->member_names, key, task->member) ? 0 : -ENOMEM;
}

/* As in a report, a sample without a latency counts for a cycle. */
static uint64_t weight_of(const struct dws_recorded_sample *sample, enum dws_weight asked)
{
	switch (weight_in_use(sample->event, asked)) {
	case DWS_WEIGHT_SAMPLES:
		return sample->count;
	case DWS_WEIGHT_LATENCY:
		return sample->weight ?: 1;
	default:
		return sample->period;
	}
}

static int add_to_set(struct run *run)
{
	const struct stack_task *task = &run->task;
	const char *stop;
	int result = 0;

	if (task->member)
		result = stack_set_add_frame(&(struct dws_site){ .symbol = task->member },
					     &run->set);
	result = result ?:
			  dws_recording_stack(task->recording, &task->options, stack_set_add_frame,
					      &run->set, &stop, &run->error);
	return result ?:
			stack_set_count(&run->set, task->sample,
					weight_of(task->sample, run->options.report.weight));
}

static int take_sample(struct run *run)
{
	const struct dws_report_options *filters = &run->options.report;
	const struct dws_site *site;
	int result;

	if (!dws_event_matches(run->task.sample->event, filters->events) ||
	    !dws_process_matches(run->task.sample, filters->processes))
		return 0;
	if (filters->objects) {
		result = dws_recording_locate_ip(run->task.recording, &site);
		if (result || !dws_site_matches(site, filters->objects))
			return result;
	}
	run->taken++;
	result = run->members ? find_member(run) : 0;
	if (result)
		return result;
	return run->style == STYLE_ROWS ? print_stack(run->printer, &run->task, &run->error) :
					  add_to_set(run);
}

static int take_style(struct run *run, const char *name)
{
	run->style = STYLE_ROWS;
	if (strcmp(name, "folded") == 0)
		run->style = STYLE_FOLDED;
	else if (strcmp(name, "pprof") == 0)
		run->style = STYLE_PPROF;
	else if (!parse_format(name, &run->printer->format))
		return usage_error("stacks", "the format is text, folded, pprof or json, not '%s'",
				   name);
	return 0;
}

static int take_unwinder(struct run *run, const char *name)
{
	run->task.options.unwind_flags &= ~(uint64_t)DWS_UNWIND_LIBDWFL;
	if (strcmp(name, "libdwfl") == 0)
		run->task.options.unwind_flags |= DWS_UNWIND_LIBDWFL;
	else if (strcmp(name, "rules") != 0)
		return usage_error("stacks", "the unwinder is rules or libdwfl, not '%s'", name);
	return 0;
}

static int take_option(int option, char **argv, struct run *run)
{
	run->weighted |= option == OPTION_PERIOD || option == OPTION_WEIGHT;
	switch (option) {
	case OPTION_FORMAT:
		return take_style(run, optarg);
	case OPTION_INLINE:
		run->task.options.inlined = true;
		return 0;
	case OPTION_LINES:
		run->task.options.flags |= DWS_STACK_LINES;
		run->printer->lines = true;
		return 0;
	case OPTION_MEMBERS:
		run->members = true;
		return 0;
	case OPTION_PERIOD:
		run->options.report.weight = DWS_WEIGHT_PERIOD;
		return 0;
	case OPTION_CFI_ONLY:
		run->task.options.unwind_flags |= DWS_UNWIND_CFI_ONLY;
		return 0;
	case OPTION_UNWINDER:
		return take_unwinder(run, optarg);
	case 'h':
		run->help = true;
		return 0;
	default:
		return take_profile_option(option, argv, &run->options);
	}
}

static int parse(int argc, char **argv, struct run *run)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, OPTION_FORMAT },
		{ "inline", no_argument, NULL, OPTION_INLINE },
		{ "lines", no_argument, NULL, OPTION_LINES },
		{ "members", no_argument, NULL, OPTION_MEMBERS },
		{ "period", no_argument, NULL, OPTION_PERIOD },
		{ "cfi-only", no_argument, NULL, OPTION_CFI_ONLY },
		{ "unwinder", required_argument, NULL, OPTION_UNWINDER },
		{ "help", no_argument, NULL, 'h' },
		SAMPLE_OPTIONS,
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, ":h" SAMPLE_LETTERS, options, NULL)) != -1) {
		int status = take_option(option, argv, run);

		if (status || run->help)
			return status;
	}
	if (run->style == STYLE_FOLDED && !run->weighted)
		run->options.report.weight = DWS_WEIGHT_SAMPLES;
	if (run->style == STYLE_PPROF) {
		if (isatty(fileno(stdout)))
			return usage_error("stacks",
					   "a pprof profile is binary: send it to a file");
		run->set.keeps_addresses = run->task.options.inlined = true;
		run->task.options.flags |= DWS_STACK_LINES;
	}
	return take_recording_path("stacks", argv + optind, argc - optind, &run->options.recording);
}

static int check_event(const struct run *run)
{
	const char *wanted = run->options.report.events;
	const struct dws_event *event;
	char names[1024] = "";
	size_t length = 0;

	for (size_t i = 0; (event = dws_recording_event(run->profile.recording, i)); i++) {
		if (dws_event_matches(event, wanted))
			return 0;
		if (length < sizeof(names))
			length += (size_t)snprintf(names + length, sizeof(names) - length, "%s%s",
						   i ? ", " : "", event->name);
	}
	return failure("%s has no event '%s', only %s", run->profile.path, wanted, names);
}

/* The report is asked only about samples that have passed the filters. */
static int make_report(struct run *run)
{
	struct profile_options options = run->options;

	options.report.events = options.report.processes = options.report.objects = NULL;
	options.report.flags = DWS_REPORT_BY_SAMPLE;
	options.report.jobs = 1;
	return run->members ? profile_make_report(&run->profile, &options) : 0;
}

static int print_set(struct run *run)
{
	if (run->style == STYLE_PPROF)
		return pprof_print(&run->set, run->options.report.weight);
	return run->style == STYLE_FOLDED ? folded_print(&run->set) : 0;
}

static int print_stacks(struct run *run)
{
	const struct dws_report_options *filters = &run->options.report;
	struct stack_task *task = &run->task;
	const char *path = run->profile.path;
	int result = 0;

	task->recording = run->profile.recording;
	while (!result && !out_failed() &&
	       !(result = dws_recording_next(task->recording, &task->sample, &run->error)) &&
	       task->sample)
		result = take_sample(run);
	if (!result && !run->taken && (filters->processes || filters->objects))
		return fail_for_filters(path);
	if (!result && run->members)
		result = dws_report_check(run->profile.report, &run->error);
	result = result ?: print_set(run);
	if (result == -ENOMEM)
		return failure("%s: out of memory", path);
	if (result)
		return failure("%s", run->error.message);
	out_flush();
	warn_of_absent_events(task->recording, path, filters->events);
	return print_notes(task->recording, run->profile.report);
}

int cmd_stacks(int argc, char **argv)
{
	cleanup_free struct stack_printer *printer = calloc(1, sizeof(*printer));
	struct run run = { .task.options.size = sizeof(run.task.options), .printer = printer };
	int status = printer ? parse(argc, argv, &run) : failure("out of memory");

	if (status)
		return status;
	if (run.help)
		return print_help();
	status = profile_open_recording(&run.profile, run.options.recording.path, &run.options);
	status = status ?: check_event(&run);
	status = status ?: make_report(&run);
	status = status ?: print_stacks(&run);
	stack_set_free(&run.set);
	table_free(&run.member_names);
	dws_report_free(run.profile.report);
	dws_recording_close(run.profile.recording);
	return status;
}
