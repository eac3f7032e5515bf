// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Times a resolver while it writes to a file, and only then reads and counts its answers. */
#include "harness/bench/measure.h"

#include <inttypes.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Reads one line of a resolver's output. False if it is not about .text. */
typedef bool answer_fn(const char *line, uint64_t *address, bool *typed);

static FILE *scratch_file(void)
{
	FILE *file = tmpfile();

	if (!file)
		g_error("cannot create a temporary file: %m");
	return file;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static bool run_timed(const char *const *command, FILE *input, FILE *output,
		      struct measurement *result, GError **error)
{
	gint64 start = g_get_monotonic_time();
	struct rusage usage = {};
	int status = -1;
	GPid pid;

	if (!g_spawn_async_with_pipes_and_fds(NULL, command, NULL,
					      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
					      NULL, input ? fileno(input) : -1, fileno(output), -1,
					      NULL, NULL, 0, &pid, NULL, NULL, NULL, error))
		return false;
	wait4(pid, &status, 0, &usage);
	result->wall_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	result->cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
	result->peak_megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
	if (g_spawn_check_wait_status(status, error))
		return true;
	g_prefix_error(error, "%s: ", command[0]);
	return false;
}

/* An instruction with several accesses is typed only if all of them are. */
static void count_answers(FILE *output, answer_fn *read_answer, GArray *operands,
			  struct measurement *result)
{
	enum {
		SOME_TYPED = 1,
		SOME_NOT = 2
	};
	g_autofree uint8_t *seen = g_new0(uint8_t, operands->len);
	char *line = NULL;
	size_t capacity = 0;
	uint64_t address;
	gssize position;
	bool typed;

	fseek(output, 0, SEEK_SET);
	while (getline(&line, &capacity, output) > 0)
		if (read_answer(line, &address, &typed) &&
		    (position = find_operand(operands, address)) >= 0)
			seen[position] |= typed ? SOME_TYPED : SOME_NOT;
	free(line);
	for (guint i = 0; i < operands->len; i++) {
		bool off_stack = !g_array_index(operands, struct operand, i).on_stack;

		result->all.total++;
		result->all.typed += seen[i] == SOME_TYPED;
		result->non_stack.total += off_stack;
		result->non_stack.typed += off_stack && seen[i] == SOME_TYPED;
	}
}

static const char *text_of(json_object *row, const char *key, const char *otherwise)
{
	return json_object_get_string(json_object_object_get(row, key)) ?: otherwise;
}

static bool read_our_answer(const char *line, uint64_t *address, bool *typed)
{
	g_autoptr(json_object) row = json_tokener_parse(line);

	if (!row)
		g_error("not JSON: %s", line);
	*address = strtoull(text_of(row, "pc", ""), NULL, 16);
	*typed = g_str_equal(text_of(row, "status", ""), "typed");
	return g_str_equal(text_of(row, "section", ".text"), ".text");
}

bool measure_dwarfscope(const char *dwarfscope, const char *path, GArray *operands,
			struct measurement *result, GError **error)
{
	const char *command[] = { dwarfscope, "types", "--format", "json", "--", path, NULL };
	g_autoptr(FILE) output = scratch_file();

	if (!run_timed(command, NULL, output, result, error))
		return false;
	count_answers(output, read_our_answer, operands, result);
	return true;
}

/* perf puts what is no type in parentheses. Its canary counts for it, member or not. */
static bool read_perf_answer(const char *line, uint64_t *address, bool *typed)
{
	char *rest;

	*address = strtoull(line, &rest, 16);
	*typed = !g_str_has_prefix(rest, "\t(") || g_str_has_prefix(rest, "\t(stack canary)");
	return *rest == '\t';
}

bool measure_perf(const char *askperf, const char *perf, const char *path, GArray *operands,
		  struct measurement *result, GError **error)
{
	const char *command[] = { askperf, "--perf", perf, path, NULL };
	g_autoptr(FILE) input = scratch_file();
	g_autoptr(FILE) output = scratch_file();

	for (guint i = 0; i < operands->len; i++)
		fprintf(input, "0x%" PRIx64 "\n",
			g_array_index(operands, struct operand, i).address);
	fseek(input, 0, SEEK_SET);
	if (!run_timed(command, input, output, result, error))
		return false;
	count_answers(output, read_perf_answer, operands, result);
	return true;
}
