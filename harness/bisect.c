// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The goal `bisect`. git keeps its state in a clone without files, and each commit is built from a
 * copy of its sources, so the user's tree and repository are only read.
 */
#include <fnmatch.h>
#include <string.h>

#include "harness/goals.h"
#include "harness/run/compare.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"

enum finding {
	GOOD,
	BAD,
	SKIP
};
static const char *const finding_names[] = { "good", "bad", "skip" };

struct bisection {
	const struct target *target;
	/* Each step's run starts as a copy of this one. */
	const struct run *model;
	const char *clone;
	/* The results at the two ends, once they are known. */
	const struct record *bad, *good;
};

static const char *commit_of(const char *name, const char *given)
{
	const char *commit = git("rev-parse", "--quiet", "--verify", "--end-of-options",
				 format("%s^{commit}", given));

	if (!commit)
		die("%s='%s' is not a commit of %s; name one, such as %s=HEAD~8", name, given,
		    subject->root, name);
	return commit;
}

/* Copies today's version of the test into @tree, so that it runs at commits that predate it. */
static void carry_files(const char *tree)
{
	char *variables[] = { (char *)format("DWS_STEM=%.*s", (int)strcspn(settings.cases, "@ "),
					     settings.cases),
			      NULL };
	g_autoptr(GPtrArray) sources = sources_list(subject, subject->root);

	array_for_each(const char, path, sources)
		for (GStrv pattern = subject->carry; *pattern; pattern++)
			if (!fnmatch(expand(*pattern, variables), path, FNM_PATHNAME))
				sources_copy_file(path, format("%s/%s", tree, path));
}

/*
 * Tells whether @result got far enough to show that it does not fail at @point, where @sought did.
 */
static bool rules_out(const struct result *result, const struct result *sought, const char *point,
		      const struct result *good)
{
	if (!result || result->outcome == OUTCOME_SKIP ||
	    g_str_equal(result->reason, REASON_NOT_RUN))
		return false;
	if (point == sought->cause)
		return !result->cause || result_fails_at(good, result->cause);
	array_for_each(const struct subtest, subtest, result->subtests)
		if (g_str_equal(subtest->name, point))
			return subtest->outcome == OUTCOME_PASS;
	return !result_failed(result);
}

/* The bisection looks for the points that fail at BAD and not at GOOD. */
static enum finding judge(const struct bisection *bisection, const struct record *record)
{
	bool is_sought = false, is_clear = !record->errors->len;

	array_for_each(const struct result, sought, bisection->bad->results) {
		const struct result *good =
			bisection->good ? record_find(bisection->good, sought->name) : NULL;
		const struct result *result = record_find(record, sought->name);
		g_autoptr(GPtrArray) points = result_points(sought);

		if (sought->outcome != OUTCOME_FAIL || g_str_equal(sought->reason, REASON_NOT_RUN))
			continue;
		array_for_each(const char, point, points) {
			if (result_fails_at(good, point))
				continue;
			if (result_fails_at(result, point))
				return BAD;
			is_sought = true;
			is_clear &= rules_out(result, sought, point,
					      record == bisection->good ? NULL : good);
		}
	}
	if (is_sought)
		return is_clear ? GOOD : SKIP;
	return record->ok ? GOOD : record == bisection->good ? BAD : SKIP;
}

static struct build *build_of(const struct bisection *bisection, const char *commit)
{
	g_autoptr(GError) error = NULL;
	struct build *build;
	const char *tree;

	if (subject->driver) {
		build = build_at(bisection->model->build, commit, settings.cases);
		build->has_todays_tests = true;
		return build;
	}
	remove_tree(out_path("bisect/commit"));
	tree = sources_export(commit, out_path("bisect/commit"), &error);
	die_on(error);
	carry_files(tree);
	return build_new(subject, bisection->target->name, tree, out_path("bisect"),
			 settings.cases);
}

/*
 * Tests one commit. The first call must be for BAD and the second for GOOD, whose results it keeps.
 */
static enum finding try(struct bisection *bisection, const char *commit, const char *where)
{
	const char *title =
		git("log", "-1", "--no-show-signature", "--format=%h %s", commit) ?: commit;
	struct run run = *bisection->model;
	enum finding finding;
	bool built;

	printf("%s: %s\n", where, title);
	run.results = out_path("bisect/logs/%.12s", commit);
	run.quiet = true;
	run.tolerated = bisection->good;
	built = run_build_and_test(&run, build_of(bisection, commit));
	if (interruption())
		die("interrupted");
	bisection->good = bisection->good ?: bisection->bad ? run.record : NULL;
	bisection->bad = bisection->bad ?: run.record;
	finding = judge(bisection, run.record);
	printf("  %-7s %s (%s)\n", finding_names[finding],
	       !built				  ? "it does not build" :
	       !run.tests->len			  ? "it lacks the test" :
	       finding == SKIP && !run.record->ok ? "it fails in another way" :
						    format("%.0f s", run.record->seconds),
	       run.results);
	return finding;
}

/* Returns git's output whatever its status, since git fails when only skipped commits are left. */
static const char *tell_git(const struct bisection *bisection, const char *const *words)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) argv = NULL;

	g_strv_builder_add_many(builder, "sh", "-c", "LC_ALL=C git \"$@\" 2>&1 || true", "sh", "-C",
				bisection->clone, "bisect", NULL);
	g_strv_builder_addv(builder, (const char **)words);
	argv = g_strv_builder_end(builder);
	return command_run((const char *const *)argv, NULL, NULL) ?: "";
}

/* Only the commits that touch the subject's sources are tried. */
static const char *start(const struct bisection *bisection, const char *bad, const char *good)
{
	const char *prefix = git("rev-parse", "--show-prefix") ?: "";
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) words = NULL;

	g_strv_builder_add_many(builder, "start", "--no-checkout", bad, good, "--", NULL);
	for (GStrv pattern = subject->sources; *pattern; pattern++)
		if (*prefix || !g_str_equal(*pattern, "."))
			g_strv_builder_add(builder, format("%s%s%s", prefix, *pattern,
							   strchr(*pattern, '*') ? "*" : ""));
	words = g_strv_builder_end(builder);
	return tell_git(bisection, (const char *const *)words);
}

int goal_bisect(void)
{
	struct bisection bisection = { .target = target_chosen(),
				       .clone = out_path("bisect/clone") };
	const char *good, *bad, *state, *left;
	g_autoptr(GPtrArray) runs = NULL;
	g_autoptr(GError) error = NULL;

	if (!subject->driver)
		require_case();
	else if (settings.kernel)
		die("bisect builds the kernel of each commit, so it takes no KERNEL=");
	else
		sources_identity(subject, subject->root);
	good = commit_of("GOOD", settings.good ?: "");
	bad = commit_of("BAD", settings.bad ?: "HEAD");
	runs = target_runs(bisection.target, target_provide(bisection.target), false);
	bisection.model = runs->pdata[0];
	remove_tree(bisection.clone);
	remove_tree(out_path("bisect/logs"));
	command_run(ARGV("git", "clone", "--quiet", "--shared", "--bare",
			 git("rev-parse", "--show-toplevel") ?: ".", bisection.clone),
		    NULL, &error);
	die_on(error);
	/*
	 * Both ends are tested first. git takes them on trust, and would blame a commit for a test
	 * that never passed or never fails.
	 */
	if (try(&bisection, bad, "Checking BAD") != BAD)
		die("%s must fail at BAD=%s", settings.cases ?: "a test", settings.bad ?: "HEAD");
	if (try(&bisection, good, "Checking GOOD") != GOOD)
		die("%s must pass at GOOD=%s", settings.cases ?: "what fails at BAD",
		    settings.good);
	state = start(&bisection, bad, good);
	for (unsigned int step = 1; g_str_has_prefix(state, "Bisecting: "); step++) {
		const char *commit = git("-C", bisection.clone, "rev-parse", "BISECT_HEAD") ?: "";

		left = strstr(state, "(roughly ");
		left = format(
			"Step %u of about %u", step,
			step + (left ? (unsigned int)strtoul(left + strlen("(roughly "), NULL, 10) :
				       1));
		state = tell_git(&bisection, ARGV(finding_names[try(&bisection, commit, left)]));
	}
	puts(state);
	return g_regex_match_simple("^[0-9a-f]+ is the first \\S*bad\\S* commit", state, 0, 0) ?
		       EXIT_SUCCESS :
		       EXIT_FAILURE;
}
