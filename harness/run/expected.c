// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads, applies and renews expected failures. */
#include "harness/run/expected.h"

#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/settings.h"
#include "harness/support/edited.h"

#define VERSION "1"

bool expected_read(GPtrArray *expectations, const char *path, GError **error)
{
	g_auto(GStrv) lines = NULL;

	if (!file_exists(path))
		return true;
	lines = edited_versioned_lines(path, VERSION, error);
	for (unsigned int i = 0; lines && lines[i]; i++) {
		char *point = lines[i];
		const char *tests = strsep(&point, " \t");
		struct expectation expectation = { text("%s", tests),
						   point ? text("%s", g_strchug(point)) : NULL };

		if (tests[strspn(tests, TEST_NAME_CHARACTERS "*?![]")])
			return fail(error,
				    "%s:%u: '%s' is neither a test's name nor a pattern for one",
				    path, i + 1, tests);
		if (*tests)
			g_ptr_array_add(expectations, g_memdup2(&expectation, sizeof(expectation)));
	}
	return lines;
}

/* A point may be a line of C, so only a `*` that is a word of its own at the end is a wildcard. */
static bool covers(const struct expectation *expectation, const char *point)
{
	const char *listed = expectation->point;

	if (!listed || g_str_equal(listed, "*") || g_str_equal(listed, point))
		return true;
	return g_str_has_suffix(listed, " *") && strncmp(listed, point, strlen(listed) - 1) == 0;
}

bool expected_has(const GPtrArray *expectations, const char *test, const char *point)
{
	array_for_each(const struct expectation, expectation, expectations)
		if (covers(expectation, point) && test_name_matches(expectation->tests, test))
			return true;
	return false;
}

static bool is_passed_subtest(const struct result *result, const char *name)
{
	array_for_each(const struct subtest, subtest, result->subtests)
		if (subtest->outcome == OUTCOME_PASS && g_str_equal(subtest->name, name))
			return true;
	return false;
}

const char *expected_but_passed(const GPtrArray *expectations, const struct result *result)
{
	g_autoptr(GPtrArray) points = result_points(result);

	array_for_each(const struct expectation, expectation, expectations) {
		if (!test_name_matches(expectation->tests, result->name))
			continue;
		if (expectation->point && is_passed_subtest(result, expectation->point))
			return expectation->point;
		/* A line for several tests may name a subtest that this one does not have. */
		if (!points->len && (!expectation->point || !strpbrk(expectation->tests, "*?[")))
			return expectation->point ?: "the whole test";
	}
	return NULL;
}

static const char *all_variants(const char *name)
{
	return strchr(name, '@') ? format("%.*s@*", (int)strcspn(name, "@"), name) : name;
}

/* A point that every variant fails takes one line, unless CASE= may have left variants out. */
static const char *tests_for(const struct record *record, const struct result *result,
			     const char *point)
{
	const char *pattern = all_variants(result->name);

	if (record->shards || (record->cases && strchr(record->cases, '@')))
		return result->name;
	array_for_each(const struct result, other, record->results)
		if (all_variants(other->name) == pattern && !result_fails_at(other, point))
			return result->name;
	return pattern;
}

/* Whether the run has a test in the folder of @name. */
static bool ran_beside(const char *name, const struct record *record)
{
	g_autofree char *folder = g_path_get_dirname(name);

	array_for_each(const struct result, result, record->results) {
		g_autofree char *other = g_path_get_dirname(result->name);

		if (g_str_equal(folder, other))
			return true;
	}
	return false;
}

/* Tells whether to keep an expectation because the run says nothing about one of its tests. */
static bool outlasts(const struct expectation *expectation, const struct record *record,
		     bool by_folder)
{
	bool matched = false;

	array_for_each(const struct result, result, record->results) {
		if (!test_name_matches(expectation->tests, result->name))
			continue;
		matched = true;
		if (result->outcome == OUTCOME_SKIP)
			return true;
	}
	if (!matched)
		return record->cases || record->shards ||
		       (by_folder && !ran_beside(expectation->tests, record));
	return strpbrk(expectation->tests, "*?[") &&
	       (record->shards || (record->cases && strchr(record->cases, '@')));
}

static int compare_tests(const void *a, const void *b)
{
	const char *left = *(const char *const *)a, *right = *(const char *const *)b;

	return strcmp(format("%.*s", (int)strcspn(left, "@ "), left),
		      format("%.*s", (int)strcspn(right, "@ "), right));
}

static void add_line(GPtrArray *lines, const char *tests, const char *point)
{
	const char *line = point ? format("%s %s", tests, point) : tests;

	if (!strings_have(lines, line))
		g_ptr_array_add(lines, (char *)line);
}

void expected_renew(const char *path, const struct record *record, const GPtrArray *elsewhere,
		    bool by_folder)
{
	g_autoptr(GPtrArray) old = g_ptr_array_new_with_free_func(g_free),
			     lines = g_ptr_array_new();
	g_autoptr(GString) out = g_string_new("version " VERSION "\n");
	g_autoptr(GError) error = NULL;

	expected_read(old, path, &error);
	die_on(error);
	array_for_each(const struct expectation, expectation, old)
		if (outlasts(expectation, record, by_folder))
			add_line(lines, expectation->tests, expectation->point);
	array_for_each(const struct result, result, record->results) {
		g_autoptr(GPtrArray) points = result_points(result);

		array_for_each(const char, point, points)
			if (!expected_has(elsewhere, result->name, point))
				add_line(lines, tests_for(record, result, point), point);
	}
	g_ptr_array_sort(lines, compare_tests);
	g_string_append_printf(
		out, "# What is expected to fail on %s. The goal expected-failures writes this.\n",
		record->name);
	array_for_each(const char, line, lines)
		g_string_append_printf(out, "%s\n", line);
	save_file(path, out->str, -1);
}
