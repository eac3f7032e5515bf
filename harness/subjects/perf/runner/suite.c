// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs those of perf's own tests whose description holds a phrase. Each is a point. */
#include <string.h>

#include "harness/subjects/perf/runner/runner.h"

/* A result is " NUMBER: DESCRIPTION : VERDICT". Returns the verdict, or NULL for another line. */
static const char *split_result(char *line, const char **description)
{
	char *start = line + strspn(line, " 0123456789."), *end;

	if (start == line || strncmp(start, ": ", 2) != 0)
		return NULL;
	*description = start + 2;
	for (const char *const *verdict = ARGV(": Ok", ": FAILED", ": Skip"); *verdict; verdict++) {
		end = strstr(start + 2, *verdict);
		if (!end)
			continue;
		while (end[-1] == ' ')
			end--;
		*end = '\0';
		return *verdict + 2;
	}
	return NULL;
}

/* A test's command is split at spaces, so @name has a + in place of each space. */
void test_perf_suite(const char *name)
{
	char *phrase = format("%s", name);
	const char *verdict, *description;
	unsigned int judged = 0, skipped = 0;
	bool ended_well;
	FILE *results;

	for (char *plus; (plus = strchr(phrase, '+'));)
		*plus = ' ';
	ended_well = perf_run(ARGV("test", "--dont-fork", phrase), SCRATCH "/output");
	results = open_file(PERF_ERRORS, "re");
	for (char *line; (line = next_line(results));) {
		puts(line);
		verdict = split_result(line, &description);
		if (verdict && !strcmp(verdict, "Skip")) {
			skipped++;
		} else if (verdict) {
			point(!strcmp(verdict, "Ok"), description);
			judged++;
		}
	}
	fclose(results);
	if (!ended_well)
		perf_failed();
	else if (!judged)
		skip(format(skipped ? "perf skips its test '%s'" : "this perf has no test '%s'",
			    phrase));
}
