// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns the attempts at a test into its result, and shows that. */
#include <string.h>

#include "harness/guest/tap.h"
#include "harness/run/compare.h"
#include "harness/run/expected.h"
#include "harness/run/findings.h"
#include "harness/run/run.h"
#include "harness/settings.h"

#define LOG_LINES_SHOWN 20
#define SPLAT_LINES_SHOWN 100

void run_error(struct run *run, const char *pattern, ...)
{
	const char *message;
	va_list arguments;

	va_start(arguments, pattern);
	message = vtext(pattern, arguments);
	va_end(arguments);
	g_ptr_array_add(run->record->errors, (char *)message);
	if (!run->quiet)
		progress_say(run->progress, "ERROR %s", message);
}

void run_expect(struct run *run, struct planned *test, const char *repro)
{
	test->result = (struct result){
		.name = format("%s", test->line.name),
		.outcome = OUTCOME_FAIL,
		.reason = REASON_NOT_RUN,
		.log = "",
		.repro = repro,
		.subtests = g_ptr_array_new(),
	};
	g_hash_table_insert(run->by_name, (char *)test->line.name, test);
	g_ptr_array_add(run->record->results, &test->result);
}

static bool is_excused(const struct run *run, const struct result *result, const char *point)
{
	if (run->tolerated)
		return failed_at_base(record_find(run->tolerated, result->name), result, point);
	return run->expected && expected_has(run->expected, result->name, point);
}

/*
 * The runner's reason says only how the test ended, so this adds the failed assertion from its log.
 */
static const char *with_assertion(const struct result *result, const char *point)
{
	const char *assertion;

	if (strstr(result->reason, "the kernel reported") ||
	    g_str_has_prefix(result->reason, "the guest") || strstr(result->reason, "Bail out!"))
		return result->reason;
	assertion = assertion_find(result->log, point == result->cause ? NULL : point);
	if (!assertion)
		return result->reason;
	if (point != result->cause)
		return result->cause ? text("%s, after %s", result->reason, assertion) : assertion;
	return text("%s: %s", result->reason, assertion);
}

static void judge_failure(const struct run *run, struct result *result)
{
	g_autoptr(GPtrArray) points = result_points(result);

	array_for_each(const char, point, points) {
		if (!is_excused(run, result, point)) {
			result->reason = with_assertion(result, point);
			return;
		}
	}
	result->outcome = OUTCOME_EXPECTED;
	result->reason =
		text("XFAIL %s%s%s", points->len ? (const char *)points->pdata[0] : result->reason,
		     points->len > 1 ? text(" and %u more", points->len - 1) : "",
		     run->tolerated ? ", as at BASE" : "");
}

static void find_points(const struct run *run, struct result *result)
{
	result->subtests = subtests_find(result->log, run->steady);
	if (result->outcome != OUTCOME_FAIL)
		return;
	result->cause = cause_find(result->reason, result->log, result->subtests);
	if (run->steady && result->cause && strstr(result->reason, "Bail out!"))
		result->cause = run->steady(result->cause);
}

static bool is_wholly_excused(const struct run *run, struct result failure)
{
	find_points(run, &failure);
	judge_failure(run, &failure);
	return failure.outcome == OUTCOME_EXPECTED;
}

static void judge(const struct run *run, struct result *result)
{
	const char *passed;

	find_points(run, result);
	if (result->outcome == OUTCOME_PASS && g_str_has_prefix(result->reason, "XFAIL"))
		result->outcome = OUTCOME_EXPECTED;
	if (result->failures && result->failures < result->attempts) {
		g_autoptr(GPtrArray) points = result_points(result);

		result->reason = text("flaky: %u of %u attempts failed: %s", result->failures,
				      result->attempts, with_assertion(result, points->pdata[0]));
		return;
	}
	if (result->outcome == OUTCOME_FAIL)
		judge_failure(run, result);
	passed = result->outcome != OUTCOME_FAIL && result->outcome != OUTCOME_SKIP &&
				 run->expected ?
			 expected_but_passed(run->expected, result) :
			 NULL;
	if (passed)
		result->reason =
			text("%s%sXPASS %s", result->reason, *result->reason ? "; " : "", passed);
}

/* The lines of a failed test's log, except those of the subtests that passed. */
static GPtrArray *telling_lines(const struct result *result)
{
	g_auto(GStrv) lines = g_strsplit(result->log, "\n", -1);
	GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
	struct tap_result subtest;

	for (char **line = lines; *line && line[1]; line++)
		if (result->outcome != OUTCOME_FAIL || !tap_parse_result(*line, &subtest) ||
		    subtest.outcome != TAP_PASS)
			g_ptr_array_add(kept, g_strdup(*line));
	return kept;
}

/* The index of the first splat's title, or the number of lines. */
static guint find_splat(const GPtrArray *lines)
{
	guint i = 0;

	while (i < lines->len && !splat_title_in(lines->pdata[i]))
		i++;
	return i;
}

/* Shows the log's end, or else its first splat. */
static void show_log(const struct run *run, const struct result *result)
{
	g_autoptr(GPtrArray) lines = telling_lines(result);
	guint first = lines->len - MIN(lines->len, LOG_LINES_SHOWN), end = lines->len;
	bool shows_splat = !run->detailed && find_splat(lines) < first;

	if (shows_splat) {
		first = find_splat(lines);
		end = MIN(end, first + SPLAT_LINES_SHOWN);
	}
	if (run->detailed)
		first = 0;
	if (first)
		progress_say(run->progress, "      (repro shows the %u lines before these)", first);
	for (guint i = first; i < end; i++) {
		progress_say(run->progress, "      %s", (const char *)lines->pdata[i]);
		if (shows_splat && strstr(lines->pdata[i], "---[ end trace"))
			break;
	}
}

static size_t group_length(const char *name)
{
	return strchr(name, '/') ? strcspn(name, "/") + 1 : 0;
}

/* A log that is not a terminal gets a line when the last test of a group has ended. */
static void show_group(const struct run *run, const char *name)
{
	size_t length = group_length(name);
	unsigned int counts[OUTCOME_COUNT] = { 0 };
	double seconds = 0;

	array_for_each(const struct planned, test, run->tests) {
		if (group_length(test->line.name) != length ||
		    strncmp(test->line.name, name, length) != 0)
			continue;
		if (!test->done)
			return;
		counts[test->result.outcome]++;
		seconds += test->result.seconds;
	}
	progress_say(run->progress, "%s: %s, in %.1f s",
		     length ? format("%.*s", (int)length - 1, name) : "tests", counts_text(counts),
		     seconds);
}

static void show(const struct run *run, const struct result *result)
{
	static const char *const words[OUTCOME_COUNT] = { "ok  ", "FAIL", "skip", "ok  " };
	bool failed = result->outcome == OUTCOME_FAIL;

	if (run->detailed && !settings.verbose)
		show_log(run, result);
	if (failed || run->detailed || settings.verbose)
		progress_say(run->progress, "%s  %s%s%s", words[result->outcome], result->name,
			     *result->reason ? ": " : "", result->reason);
	if (failed && !run->detailed && !settings.verbose)
		show_log(run, result);
	if (failed && !run->detailed)
		progress_say(run->progress, "      %s", result->repro);
	if (!progress_is_drawn() && !run->detailed)
		show_group(run, result->name);
}

/* The subtests and the cause are known by now, so decoding changes no comparison. */
static void decode(const struct run *run, struct result *result)
{
	const char *note = NULL;

	result->log = run->decode(run, result->log, &note);
	if (note)
		result->reason = text("%s: %s", result->reason, note);
}

void run_settle(struct run *run, struct planned *test)
{
	if (test->done || !test->result.attempts)
		return;
	test->done = true;
	judge(run, &test->result);
	run->progress->done++;
	run->stopped |= run->is_trial && test->result.outcome == OUTCOME_FAIL;
	if (run->quiet)
		return;
	if (run->decode && test->result.outcome == OUTCOME_FAIL)
		decode(run, &test->result);
	run->progress->failed += test->result.outcome == OUTCOME_FAIL;
	run->stopped |= settings.fail_fast && test->result.outcome == OUTCOME_FAIL;
	show(run, &test->result);
}

void run_add_attempt(struct run *run, struct planned *test, const struct attempt *attempt)
{
	struct result *result = &test->result;

	if (test->done) {
		run_error(run, "a second result for %s", result->name);
		return;
	}
	/*
	 * One attempt stands for all: the first failure that nothing excuses, else a failure, else
	 * the first attempt that did not skip.
	 */
	if (!result->attempts ||
	    (attempt->outcome == OUTCOME_FAIL &&
	     (!result->failures || is_wholly_excused(run, *result))) ||
	    (result->outcome == OUTCOME_SKIP && attempt->outcome == OUTCOME_PASS)) {
		result->outcome = attempt->outcome;
		result->reason = attempt->reason;
		result->log = attempt->log;
		result->seconds = attempt->seconds;
	}
	result->attempts++;
	result->failures += attempt->outcome == OUTCOME_FAIL;
	if (result->attempts == run->repeat)
		run_settle(run, test);
}
