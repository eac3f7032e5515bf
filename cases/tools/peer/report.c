/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Runs `perf report` on our samples, and reads its rows. */
#include <string.h>

#include "cases/tools/peer/perf.h"

#define SAID_LIMIT 400

/*
 * The separator is ';', which no name contains. When a separator is set, perf cuts the last column
 * short unless it is given a width.
 */
#define REPORT_ARGUMENTS                                                            \
	"--stdio", "-q", "-t", ";", "-w", "0,1,1024", "-s", "symoff,typeoff", "-F", \
		"period,symoff,typeoff"

char *command_line(const char *const *argv)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./,@+";
	GString *line = g_string_new(NULL);

	for (; *argv; argv++) {
		g_autofree char *quoted = g_shell_quote(*argv);

		g_string_append(line, **argv && !(*argv)[strspn(*argv, plain)] ? *argv : quoted);
		if (argv[1])
			g_string_append_c(line, ' ');
	}
	return g_string_free(line, false);
}

char *command_output(const char *const *argv, GError **error)
{
	g_autofree char *output = NULL, *said = NULL, *line = command_line(argv);
	g_autoptr(GError) cause = NULL;
	int status;

	if (g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &said,
			 &status, &cause) &&
	    g_spawn_check_wait_status(status, &cause))
		return g_steal_pointer(&output);
	g_set_error(error, cause->domain, cause->code, "%s: %s%s%.*s", line, cause->message,
		    said && *g_strstrip(said) ? ": " : "", SAID_LIMIT, said ?: "");
	return NULL;
}

char *perf_command(const char *perf, const char *data)
{
	return command_line((const char *[]){ perf, "report", "-i", data, REPORT_ARGUMENTS, NULL });
}

char *perf_command_for_sample(const char *perf, const char *data, unsigned int index)
{
	g_autofree char *time = g_strdup_printf("%u,%u.5", index + 1, index + 1);

	return command_line((const char *[]){ perf, "report", "-i", data, "--stdio", "-q", "-s",
					      "symoff,typeoff", "--time", time, NULL });
}

static void answer_clear(void *memory)
{
	struct perf_answer *answer = memory;

	g_free(answer->type);
	g_free(answer->member);
}

static struct perf_answer parse_answer(char *text)
{
	struct perf_answer answer = perf_parse_answer(text);

	answer.type = g_strdup(answer.type);
	answer.member = g_strdup(answer.member);
	return answer;
}

GArray *perf_ask(const char *perf, const char *data, unsigned int count, GError **error)
{
	const char *argv[] = { perf, "report", "-i", data, REPORT_ARGUMENTS, NULL };
	g_autofree char *output = count ? command_output(argv, error) : g_strdup("");
	g_autoptr(GArray) answers = g_array_new(false, true, sizeof(struct perf_answer));
	unsigned int rows = 0;

	if (!output)
		return NULL;
	g_array_set_clear_func(answers, answer_clear);
	g_array_set_size(answers, count);
	for (char *rest = output, *line; (line = strsep(&rest, "\n"));) {
		uint64_t index = g_ascii_strtoull(line, NULL, 10) - 1;
		char *last = strrchr(line, ';');

		if (last && index < count &&
		    !g_array_index(answers, struct perf_answer, index).type) {
			g_array_index(answers, struct perf_answer, index) =
				parse_answer(g_strstrip(last + 1));
			rows++;
		}
	}
	if (count && !rows) {
		g_set_error(
			error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			"%s reports no row for %s: it must know `-s typeoff`, as 6.8 and later do",
			perf, data);
		return NULL;
	}
	return g_steal_pointer(&answers);
}
