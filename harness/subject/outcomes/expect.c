// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes the lists of failures that perf-runner reads: the expected ones, and those of the base. */
#include <fnmatch.h>
#include <stdio.h>

#include "harness/guest/testlist.h"
#include "harness/subject/outcomes/outcomes.h"

static const char *all_variants(const struct result *result)
{
	return text("%.*s@*", (int)strcspn(result->name, "@"), result->name);
}

/* The case's first variant if all of them fail @point, and else NULL. */
static const struct result *fails_throughout(const struct record *record, const char *pattern,
					     const char *point)
{
	const struct result *first = NULL;

	array_for_each(const struct result, result, record->results) {
		if (!g_pattern_match_simple(pattern, result->name))
			continue;
		if (!result_fails(result, point))
			return NULL;
		first = first ?: result;
	}
	return first;
}

static void put_failures(GString *out, const struct record *record)
{
	array_for_each(const struct result, result, record->results) {
		const char *pattern = all_variants(result);

		array_for_each(const char, point, result->failed) {
			const struct result *first = fails_throughout(record, pattern, point);

			if (!first || first == result)
				g_string_append_printf(out, "%s %s\n",
						       first ? pattern : result->name, point);
		}
	}
}

static void fail_as_listed(const struct result *result, char *const *lines)
{
	for (; *lines; lines++) {
		g_auto(GStrv) fields = g_strsplit(*lines, " ", 2);

		if (!fnmatch(fields[0], result->name, 0))
			g_ptr_array_add(result->failed, g_strdup(fields[1]));
	}
}

/* A test of @list that was left out or skipped is taken to fail what the file at @path says. */
static bool complete(struct record *record, const char *list, const char *path, GError **error)
{
	g_auto(GStrv) tests = read_lines(list, error);
	g_auto(GStrv) lines = tests ? read_expected(path, error) : NULL;

	if (!lines)
		return false;
	for (char **test = tests; *test; test++) {
		const char *name = text("%.*s", (int)strcspn(*test, " "), *test);
		const struct result *result;

		if (test_line_is_blank(*test))
			continue;
		result = record_find(record, name) ?: record_add_skipped(record, name);
		if (result->progress == PROGRESS_SKIPPED)
			fail_as_listed(result, lines);
	}
	return true;
}

bool write_expected(struct record *record, const char *list, const char *path, GError **error)
{
	g_autoptr(GString) out = g_string_new(FORMAT_LINE "\n");

	array_for_each(const struct result, result, record->results)
		if (result->progress == PROGRESS_ABORTED)
			return fail(error, "%s: %s did not finish: %s", record->arch, result->name,
				    result->reason);
	if (!complete(record, list, path, error))
		return false;
	g_string_append_printf(out,
			       "# What perf fails on %s, from `make expected-failures`: see %s\n",
			       record->arch, "docs/perf.md");
	put_failures(out, record);
	if (!write_file(path, out->str, error))
		return false;
	printf("wrote %s\n", path);
	return true;
}

/* Where the base gave no answers, none of the patch's can be worse. */
bool write_tolerated(char *const *folders, const char *path, GError **error)
{
	g_autoptr(GString) out = g_string_new(FORMAT_LINE "\n");
	static struct record record;

	for (; *folders; folders++) {
		if (!record_read(&record, *folders, error))
			return false;
		put_failures(out, &record);
		array_for_each(const struct result, result, record.results)
			if (result->progress != PROGRESS_ANSWERED)
				g_string_append_printf(out, "%s " ANY_POINT "\n", result->name);
	}
	return write_file(path, out->str, error);
}
