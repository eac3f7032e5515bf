// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `make bench-report`: the samples that `report -s type` types, beside perf's. */
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases/tools/bench/measure.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

typedef void count_fn(const char *line, struct share *samples);

static size_t samples_in(json_object *event, const char *key)
{
	return json_object_get_uint64(
		json_object_object_get(json_object_object_get(event, key), "samples"));
}

/* Only the JSON line of an event has the keys "total" and "typed". */
static void count_ours(const char *line, struct share *samples)
{
	g_autoptr(json_object) row = json_tokener_parse(line);

	samples->total += samples_in(row, "total");
	samples->typed += samples_in(row, "typed");
}

/*
 * A row is "SHARE% SAMPLES TYPE". perf prints a non-type in parentheses. "(stack canary)" counts as
 * typed, in perf's favour.
 */
static void count_perfs(const char *line, struct share *samples)
{
	const char *after_share = strchr(line, '%');
	size_t count;
	char *type;

	if (*line == '#' || !after_share)
		return;
	count = strtoul(after_share + 1, &type, 10);
	type += strspn(type, " ");
	samples->total += count;
	if (*type != '(' || g_str_has_prefix(type, "(stack canary)"))
		samples->typed += count;
}

struct contender {
	const char *name;
	const char *command[10];
	count_fn *count;
};

static bool print_share(const struct contender *contender, GError **error)
{
	struct cost cost;
	g_autoptr(GIOChannel) output = run_timed(contender->command, -1, NULL, &cost, error);
	g_autoptr(GString) line = g_string_new(NULL);
	struct share samples = {};

	if (!output)
		return false;
	while (g_io_channel_read_line_string(output, line, NULL, NULL) == G_IO_STATUS_NORMAL)
		contender->count(line->str, &samples);
	printf("%-22s %8zu %6.1f%%\n", contender->name, samples.total,
	       100.0 * (double)samples.typed / (double)MAX(samples.total, 1));
	return true;
}

static int bench(const char *recording, const char *dwarfscope, const char *perf)
{
	const struct contender contenders[] = {
		{ "dwarfscope",
		  { dwarfscope, "report", "-s", "type", "--format", "json", recording },
		  count_ours },
		{ "dwarfscope --no-shift",
		  { dwarfscope, "report", "-s", "type", "--format", "json", "--no-shift",
		    recording },
		  count_ours },
		{ "perf",
		  { perf, "report", "-s", "type", "--stdio", "-n", "-i", recording },
		  count_perfs },
	};
	g_autoptr(GError) error = NULL;

	printf("%-22s %8s %7s\n", "report -s type", "samples", "typed");
	for (size_t i = 0; i < G_N_ELEMENTS(contenders) - !perf; i++) {
		if (!print_share(&contenders[i], &error)) {
			fprintf(stderr, "bench: %s\n", error->message);
			return EXIT_FAILURE;
		}
	}
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	if (argc == 3 || argc == 4)
		return bench(argv[1], argv[2], argv[3]);
	fputs("usage: bench-report RECORDING DWARFSCOPE [PERF]\n", stderr);
	return 2;
}
