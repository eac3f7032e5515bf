// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Times a resolver while it writes to a file, and only then reads and counts its answers. */
#include "cases/tools/bench/measure.h"

#include <json.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Reads one line of a resolver's output. False if it is not about .text. */
typedef bool answer_fn(const char *line, uint64_t *address, bool *typed);

/* An instruction with several accesses is typed only if all of them are. */
static void count_answers(GIOChannel *output, answer_fn *read_answer, GArray *operands,
			  struct measurement *result)
{
	enum {
		SOME_TYPED = 1,
		SOME_NOT = 2
	};
	g_autofree uint8_t *seen = g_new0(uint8_t, operands->len);
	g_autoptr(GString) line = g_string_new(NULL);
	uint64_t address;
	gssize position;
	bool typed;

	while (g_io_channel_read_line_string(output, line, NULL, NULL) == G_IO_STATUS_NORMAL)
		if (read_answer(line->str, &address, &typed) &&
		    (position = find_operand(operands, address)) >= 0)
			seen[position] |= typed ? SOME_TYPED : SOME_NOT;
	for (guint i = 0; i < operands->len; i++) {
		bool off_stack = !g_array_index(operands, struct operand, i).on_stack;

		result->all.total++;
		result->all.typed += seen[i] == SOME_TYPED;
		result->non_stack.total += off_stack;
		result->non_stack.typed += off_stack && seen[i] == SOME_TYPED;
	}
}

static bool measure(const char *const *command, int input, answer_fn *read_answer, GArray *operands,
		    struct measurement *result, GError **error)
{
	g_autoptr(GIOChannel) answers = run_timed(command, input, NULL, &result->cost, error);

	if (answers)
		count_answers(answers, read_answer, operands, result);
	return answers;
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

	return measure(command, -1, read_our_answer, operands, result, error);
}

/* perf prints a non-type in parentheses. "(stack canary)" counts as typed, in perf's favour. */
static bool read_perf_answer(const char *line, uint64_t *address, bool *typed)
{
	char *rest;

	*address = strtoull(line, &rest, 16);
	*typed = !g_str_has_prefix(rest, "\t(") || g_str_has_prefix(rest, "\t(stack canary)");
	return *rest == '\t';
}

bool measure_perf(const char *askperf, const char *perf, const char *path, int limit,
		  GArray *operands, struct measurement *result, GError **error)
{
	g_autofree char *duration = g_strdup_printf("%d", limit);
	const char *command[] = { "timeout", duration, askperf, "--perf", perf, path, NULL };
	g_autoptr(GString) addresses = operands_as_text(operands);
	int input = scratch_file(error);
	bool ok;

	if (input < 0)
		return false;
	if (pwrite(input, addresses->str, addresses->len, 0) != (ssize_t)addresses->len)
		g_error("cannot write a temporary file: %m");
	ok = measure(command, input, read_perf_answer, operands, result, error);
	close(input);
	return ok;
}
