// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The sections that the matrix links to: the failures, and the skips and expected failures. */
#include <string.h>

#include "reports/dashboard/dashboard.h"
#include "reports/tally.h"

#define LOG_EXCERPT_LINES 20
#define MAX_EXCERPTS 100

static const char *log_tail(const char *log)
{
	const char *start = log + strlen(log);

	for (unsigned int lines = 0; start > log; start--)
		if (start[-1] == '\n' && lines++ == LOG_EXCERPT_LINES)
			break;
	return start;
}

/* Counts the subtests, and names those that did not pass, the failed ones first. */
static void put_subtests(GString *out, const struct test *test)
{
	static const enum outcome order[] = { OUTCOME_FAIL, OUTCOME_EXPECTED, OUTCOME_SKIP };
	g_autoptr(GPtrArray) named = g_ptr_array_new();
	unsigned int counts[OUTCOME_COUNT] = { 0 };

	if (!test->subtests->len)
		return;
	array_for_each(const struct subtest, subtest, test->subtests)
		counts[subtest_outcome(test->outcome, subtest)]++;
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		array_for_each(const struct subtest, subtest, test->subtests)
			if (subtest_outcome(test->outcome, subtest) == order[i])
				g_ptr_array_add(named,
						(char *)text("%s: %s", outcome_word(order[i]),
							     subtest->name));
	markup(out, "<p class=\"note\">Subtests: %s</p>\n", counts_text(counts));
	put_list(out, named);
}

static void put_article_start(GString *out, const struct run *run, const struct test *test)
{
	markup(out, "<article id=\"%s\"><h3>%s <span class=\"note\">on %s</span>",
	       test_id(run, test), test->name, run->name);
	if (test_is_flaky(test))
		markup(out, " <span class=\"pill fail\">flaky: %s</span>",
		       flaky_rate_text(test->failures, test->attempts));
	else if (test->outcome != OUTCOME_FAIL)
		markup(out, " <span class=\"pill %s\">%s</span>",
		       test->outcome == OUTCOME_PASS ? "pass" : "skip",
		       outcome_word(test->outcome));
	else if (test->attempts > 1)
		markup(out, " <span class=\"pill fail\">%s</span>",
		       flaky_rate_text(test->failures, test->attempts));
	markup(out, "</h3>\n");
}

static void put_failure(GString *out, const struct run *run, const struct test *test,
			bool with_excerpt)
{
	const char *console = part_file_path(test->part, "console.log");

	put_article_start(out, run, test);
	markup(out, "<p><code class=\"bad\">%s</code> <a class=\"file\" href=\"%s\">log</a>",
	       test_summary(test), test_log_path(run, test));
	if (console)
		markup(out, " <a class=\"file\" href=\"%s\">console</a>", console);
	markup(out, "</p>\n");
	put_subtests(out, test);
	markup(out, "<pre class=\"command\">%s</pre>\n", test->repro);
	if (with_excerpt && *test->log)
		markup(out, "<pre>%s</pre>\n", log_tail(test->log));
	markup(out, "</article>\n");
}

void put_failures(GString *out, const struct gate *gate)
{
	unsigned int shown = 0;

	if (!gate->counts[OUTCOME_FAIL])
		return;
	put_heading(out, "failures", "Failures",
		    "Each command reruns its one test. A click selects it.");
	markup(out, "<div class=\"card failures\" " SCROLLS("Failures") ">\n");
	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL)
				put_failure(out, run, test, shown++ < MAX_EXCERPTS);
	markup(out, "</div>\n");
}

bool has_remark(const struct test *test)
{
	if (test->outcome != OUTCOME_PASS)
		return test->outcome != OUTCOME_FAIL;
	array_for_each(const struct subtest, subtest, test->subtests)
		if (subtest->outcome != OUTCOME_PASS)
			return true;
	return *test->reason;
}

void put_remarks(GString *out, const struct gate *gate)
{
	g_autoptr(GString) articles = g_string_new(NULL);

	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests) {
			if (!has_remark(test))
				continue;
			put_article_start(articles, run, test);
			if (*test->reason)
				markup(articles, "<p><code>%s</code></p>\n", test->reason);
			put_subtests(articles, test);
			markup(articles, "</article>\n");
		}
	if (!articles->len)
		return;
	put_heading(
		out, "remarks", "Skips and expected failures",
		"These tests did not fail, but they or some of their subtests did not simply pass.");
	g_string_append_printf(out,
			       "<div class=\"card scroll\" " SCROLLS(
				       "Skips and expected failures") ">\n%s</div>\n",
			       articles->str);
}
