// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the tests that the base has and the results lack. The base's own rules list its tests, so
 * it does not matter whether a test was removed with its file, with a line of a makefile, or with a
 * variant in a case's header.
 */
#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/run/expected.h"
#include "reports/losses.h"

/*
 * Returns the lines of `RUN TEST` that the subject's command `names` prints in @tree. They are
 * cached in a file beside the tree.
 */
static GStrv ask_names(const char *tree, GError **error)
{
	const char *kept = format("%s.names", tree), *listing;

	if (file_exists(kept))
		return read_lines(kept, error);
	listing = command_run(
		ARGV("env", "-C", tree, format("PWD=%s", tree), "sh", "-ec", subject->names), NULL,
		error);
	return listing && write_file(kept, listing, error) ? g_strsplit(listing, "\n", 0) : NULL;
}

/* The names that a run wrote down when it tested this base, or NULL. */
static GStrv recorded_names(const struct run *run, const struct base *base)
{
	array_for_each(const struct part, part, run->parts) {
		g_auto(GStrv) lines = read_lines(text("%s/" BASE_TESTS_FILE, part->folder), NULL);

		if (lines && g_strcmp0(*lines, text(BASE_TESTS_HEADING "%s", base->commit)) == 0)
			return g_strdupv(lines + 1);
	}
	return NULL;
}

static GStrv listed_names(const struct run *run, GStrv lines)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	const char *prefix = text("%s ", run_listed_name(run));

	for (; *lines; lines++)
		if (g_str_has_prefix(*lines, prefix))
			g_strv_builder_add(names, *lines + strlen(prefix));
	return g_strv_builder_end(names);
}

static const struct test *find_test(const struct run *run, const char *name)
{
	array_for_each(const struct test, test, run->tests)
		if (g_str_equal(test->name, name))
			return test;
	return NULL;
}

/*
 * Reads the expected failures in @tree. A file with an absolute path is skipped, since it is no
 * part of the change. Mistakes in a file are ignored, since the run has reported them.
 */
static GPtrArray *read_expectations(const struct run *run, const char *tree)
{
	g_autoptr(GPtrArray) paths = expected_paths(run->name);
	GPtrArray *expectations = g_ptr_array_new_with_free_func(g_free);

	array_for_each(const char, path, paths)
		if (*path != '/')
			expected_read(expectations, format("%s/%s", tree, path), NULL);
	return expectations;
}

/* Without a comparison with the base, a newly expected failure may hide a test that broke. */
static void find_newly_expected(GPtrArray *losses, const struct run *run, const char *base_tree)
{
	g_autoptr(GPtrArray) then = read_expectations(run, base_tree),
			     now = read_expectations(run, subject->root);

	array_for_each(const struct test, test, run->tests) {
		bool is_new = false;

		if (test->outcome != OUTCOME_EXPECTED)
			continue;
		array_for_each(const struct expectation, line, now)
			is_new |= test_name_matches(line->tests, test->name) &&
				  !expected_has(then, test->name, line->point ?: "");
		if (is_new)
			loss_add(losses, test->name, "is newly expected to fail", run->name);
	}
}

void check_lost_tests(struct gate *gate, const char *base_tree)
{
	struct check *check = check_add(gate->checks, "lost tests", "runs");
	g_autoptr(GPtrArray) losses = g_ptr_array_new(), unlisted = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) lines = subject->names ? ask_names(base_tree, &error) : NULL;
	unsigned int compared = 0;

	if (error)
		loss_add(losses, "tests", text("of the base cannot be listed: %s", error->message),
			 NULL);
	array_for_each(const struct run, run, gate->runs) {
		g_auto(GStrv) names =
			lines ? listed_names(run, lines) : recorded_names(run, &gate->base);

		if (!names)
			g_ptr_array_add(unlisted, (char *)run->name);
		if (!run->comparison.base)
			find_newly_expected(losses, run, base_tree);
		/* A run that broke has failed already, and need not have a result for each test. */
		for (char **name = names; name && *name && !run->faults->len && !run->errors->len;
		     name++, compared++)
			if (!find_test(run, *name))
				loss_add(losses, text("%s", *name), "no longer runs", run->name);
	}
	if (compared || losses->len)
		losses_judge(check, losses, &gate->base,
			     text("none of %u, since %s%s%s", compared, gate->base.description,
				  unlisted->len ? "; not judged for " : "", text_list(unlisted)));
	else
		conclude(check, OUTCOME_SKIP,
			 "not judged: these results have no list of the tests at %s",
			 gate->base.description);
}

/* A test that now skips or fails as expected has not failed the run, but is still a loss. */
void check_patch(struct gate *gate, const struct run *run)
{
	struct check *check = check_add(gate->checks, text("%s patch", run->name), "patch");
	const struct comparison *comparison = &run->comparison;
	g_autoptr(GPtrArray) losses = g_ptr_array_new();
	bool failed = false;

	if (subject->tolerate && gate->base.commit &&
	    !g_str_equal(comparison->base, gate->base.commit)) {
		conclude(
			check, OUTCOME_FAIL,
			"the run excused what fails at %s, not at %s: run the tests with this BASE",
			commit_label(comparison->base, false), gate->base.description);
		return;
	}
	array_for_each(const struct compared_test, broken, comparison->tests[EFFECT_BROKE]) {
		const struct test *test = find_test(run, broken->name);

		if (test && test->outcome == OUTCOME_FAIL)
			failed = true;
		else if (!test || test->outcome != OUTCOME_SKIP || !subject_lists_skips())
			loss_add(losses, broken->name, text("broke: %s", text_list(broken->points)),
				 NULL);
	}
	losses_judge(check, losses, &gate->base, "");
	conclude(check, failed ? OUTCOME_FAIL : check->outcome, "%s, since %s",
		 comparison_summary(comparison), commit_label(comparison->base, false));
}
