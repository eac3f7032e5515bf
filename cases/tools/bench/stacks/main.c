// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `make bench-stacks`: folded stacks beside perf and samply, and the cost of a warm frame. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cases/tools/bench/stacks/warm.h"
#include "cases/tools/bench/timed.h"

struct settings {
	char *dwarfscope, *perf, *samply;
	int rounds, min_samples;
};

struct contender {
	const char *name;
	const char *command[8]; /* the first word is NULL if it does not take part */
	struct cost best;
};

/* The run with the least CPU time counts. */
static bool run_once(struct contender *contender, GError **error)
{
	struct cost cost;
	g_autoptr(GIOChannel) output = run_timed(contender->command, -1, NULL, &cost, error);

	if (output &&
	    (!contender->best.wall_seconds || cost.cpu_seconds < contender->best.cpu_seconds))
		contender->best = cost;
	return output;
}

static void print_contender(const struct contender *contender, const struct contender *ours)
{
	const struct cost *cost = &contender->best;

	printf("%-36s %8.3f %8.3f %8.0f %7.1fx\n", contender->name, cost->wall_seconds,
	       cost->cpu_seconds, cost->peak_megabytes, cost->cpu_seconds / ours->best.cpu_seconds);
}

/* The contenders take turns, so that a change in the machine's load affects all alike. */
static bool race(const struct settings *settings, const char *path, GError **error)
{
	struct contender contenders[] = {
		{ .name = "dwarfscope stacks --format folded",
		  .command = { settings->dwarfscope, "stacks", "--format", "folded", "--", path } },
		{ .name = "perf script --no-inline",
		  .command = { settings->perf, "script", "--no-inline", "--force", "-i", path } },
		{ .name = "samply import",
		  .command = { settings->samply, "import", "--save-only", "-o", "/dev/stdout",
			       path } },
	};

	for (int round = 0; round < settings->rounds; round++)
		for (size_t i = 0; i < G_N_ELEMENTS(contenders); i++)
			if (contenders[i].command[0] && !run_once(&contenders[i], error))
				return false;
	printf("%-36s %8s %8s %8s %8s\n", "whole process", "wall s", "CPU s", "peak MB", "CPU");
	for (size_t i = 0; i < G_N_ELEMENTS(contenders); i++)
		if (contenders[i].command[0])
			print_contender(&contenders[i], &contenders[0]);
	return true;
}

static void print_frame_cost(const char *name, struct frame_cost cost, struct frame_cost ours)
{
	printf("%-36s %8" PRIu64 " %8.1f %16.1fx\n", name, cost.frames, cost.nanoseconds,
	       cost.nanoseconds / ours.nanoseconds);
}

/* The commands run before the samples are loaded, as a child inherits its parent's peak memory. */
static bool bench(const struct settings *settings, const char *path, GError **error)
{
	struct warm_result warm;

	if (!race(settings, path, error) ||
	    !measure_warm(path, (unsigned int)settings->rounds, &warm, error))
		return false;
	printf("\n%-36s %8s %8s %17s\n", "warm", "frames", "ns each", "CPU");
	print_frame_cost("dws_unwind()", warm.rules, warm.rules);
	print_frame_cost("dwfl_getthread_frames()", warm.libdwfl, warm.rules);
	printf("\n%" PRIu64 " samples; the libdwfl route differs on %" PRIu64 "\n", warm.samples,
	       warm.differing);
	if (warm.differing)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: the routes differ", path);
	else if (warm.samples < (uint64_t)settings->min_samples)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: fewer than %d samples",
			    path, settings->min_samples);
	return !*error;
}

static bool parse_options(int *argc, char ***argv, struct settings *settings)
{
	const GOptionEntry entries[] = {
		{ "dwarfscope", 0, 0, G_OPTION_ARG_FILENAME, &settings->dwarfscope,
		  "The command to measure", "PATH" },
		{ "perf", 0, 0, G_OPTION_ARG_FILENAME, &settings->perf, "Also measure this perf",
		  "PATH" },
		{ "samply", 0, 0, G_OPTION_ARG_FILENAME, &settings->samply,
		  "Also measure this samply", "PATH" },
		{ "rounds", 0, 0, G_OPTION_ARG_INT, &settings->rounds, "Runs of each (5)", "N" },
		{ "min-samples", 0, 0, G_OPTION_ARG_INT, &settings->min_samples,
		  "Fail on a smaller recording", "N" },
		{},
	};
	g_autoptr(GOptionContext) options = g_option_context_new("PERF.DATA");
	g_autofree char *help = NULL;

	g_option_context_add_main_entries(options, entries, NULL);
	if (g_option_context_parse(options, argc, argv, NULL) && *argc == 2 &&
	    settings->dwarfscope && settings->rounds > 0)
		return true;
	help = g_option_context_get_help(options, TRUE, NULL);
	fputs(help, stderr);
	return false;
}

int main(int argc, char **argv)
{
	static struct settings settings = { .rounds = 5 };
	g_autoptr(GError) error = NULL;

	if (!parse_options(&argc, &argv, &settings))
		return 2;
	if (bench(&settings, argv[1], &error))
		return EXIT_SUCCESS;
	fprintf(stderr, "bench-stacks: %s\n", error->message);
	return EXIT_FAILURE;
}
