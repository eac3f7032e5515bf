// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The matrix of cases by runs, and the failures that its cells link to. */
#include <string.h>

#include "reports/dashboard/dashboard.h"

/* A smaller matrix is shown whole. Of a larger one, the groups that passed start folded. */
#define MAX_OPEN_ROWS 30
#define LOG_EXCERPT_LINES 20
#define MAX_EXCERPTS 100

struct row {
	const char *group;
	/* group/case */
	const char *name;
	/* For each run, an array of the case's variants, as struct test *. */
	GPtrArray *cells;
};

static const char *before(const char *name, const char *separator)
{
	return text("%.*s", (int)strcspn(name, separator), name);
}

static const char *variant_of(const struct test *test)
{
	const char *at = strchr(test->name, '@');

	return at ? at + 1 : "failed";
}

static struct row *row_new(const char *name, unsigned int columns)
{
	struct row *row = g_new(struct row, 1);

	*row = (struct row){ .group = before(name, "/"), .name = name };
	row->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	while (row->cells->len < columns)
		g_ptr_array_add(row->cells, g_ptr_array_new());
	return row;
}

static void row_free(void *row)
{
	g_ptr_array_unref(((struct row *)row)->cells);
	g_free(row);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *left = *(const struct row *const *)a,
			 *right = *(const struct row *const *)b;

	return strcmp(left->group, right->group) ?: strcmp(left->name, right->name);
}

static GPtrArray *collect_rows(const GPtrArray *runs)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *rows = g_ptr_array_new_with_free_func(row_free);

	for (unsigned int column = 0; column < runs->len; column++) {
		const struct run *run = runs->pdata[column];

		array_for_each(struct test, test, run->tests) {
			const char *name = before(test->name, "@");
			struct row *row = g_hash_table_lookup(by_name, name);

			if (!row) {
				row = row_new(name, runs->len);
				g_ptr_array_add(rows, row);
				g_hash_table_insert(by_name, (char *)name, row);
			}
			g_ptr_array_add(row->cells->pdata[column], test);
		}
	}
	g_ptr_array_sort(rows, compare_rows);
	return rows;
}

static bool is_expected_failure(const struct test *test)
{
	return test->outcome == OUTCOME_PASS && g_str_has_prefix(test->reason, "XFAIL");
}

static void put_cell(GString *out, const struct run *run, const GPtrArray *tests,
		     unsigned int counts[OUTCOME_COUNT])
{
	g_autoptr(GString) passed = g_string_new(NULL);
	g_autoptr(GString) skipped = g_string_new(NULL);
	g_autoptr(GString) failed = g_string_new(NULL);
	g_autoptr(GString) expected = g_string_new(NULL);
	unsigned int own[OUTCOME_COUNT] = { 0 }, xfailed = 0;

	array_for_each(const struct test, test, tests) {
		own[test->outcome]++;
		counts[test->outcome]++;
		if (test->outcome == OUTCOME_FAIL)
			markup(failed, "<a href=\"#%s\" title=\"%s\">✗ %s</a>", test_id(run, test),
			       test_summary(test), variant_of(test));
		else if (test->outcome == OUTCOME_SKIP)
			g_string_append_printf(skipped, "%s: %s\n", test->name, test->reason);
		else if (is_expected_failure(test))
			g_string_append_printf(expected, "%s: %s\n", test->name, test->reason);
		else
			g_string_append_printf(passed, "%s%s\n", test->name,
					       *test->reason ? ": fixed" : "");
		xfailed += is_expected_failure(test);
	}
	own[OUTCOME_PASS] -= xfailed;
	markup(out, "<td class=\"%s\">",
	       own[OUTCOME_FAIL]	    ? "fail" :
	       own[OUTCOME_PASS]	    ? "pass" :
	       own[OUTCOME_SKIP] || xfailed ? "skip" :
					      "none");
	g_string_append(out, failed->str);
	if (own[OUTCOME_PASS])
		markup(out, "<span title=\"%s\">✓ %u</span> ", g_strchomp(passed->str),
		       own[OUTCOME_PASS]);
	if (xfailed)
		markup(out, "<span class=\"skipped\" title=\"%s\">%u failed as expected</span> ",
		       g_strchomp(expected->str), xfailed);
	if (own[OUTCOME_SKIP])
		markup(out, "<span class=\"skipped\" title=\"%s\">%u skipped</span>",
		       g_strchomp(skipped->str), own[OUTCOME_SKIP]);
	markup(out, "</td>");
}

static void put_row(GString *out, const GPtrArray *runs, const struct row *row,
		    unsigned int counts[OUTCOME_COUNT])
{
	markup(out, "<tr><th>%s</th>", row->name);
	for (unsigned int column = 0; column < runs->len; column++)
		put_cell(out, runs->pdata[column], row->cells->pdata[column], counts);
	markup(out, "</tr>\n");
}

static void put_group(GString *out, const GPtrArray *runs, const GPtrArray *rows, const char *group)
{
	g_autoptr(GString) body = g_string_new(NULL);
	unsigned int counts[OUTCOME_COUNT] = { 0 };

	array_for_each(const struct row, row, rows)
		if (strcmp(row->group, group) == 0)
			put_row(body, runs, row, counts);
	markup(out, "<details%s><summary><b>%s</b> <span class=\"%s\">%s</span></summary>\n",
	       counts[OUTCOME_FAIL] || rows->len <= MAX_OPEN_ROWS ? " open" : "", group,
	       counts[OUTCOME_FAIL] ? "bad" : "note", counts_text(counts));
	markup(out, "<table class=\"matrix\">\n<thead><tr><th>case</th>");
	array_for_each(const struct run, run, runs)
		markup(out, "<th>%s</th>", run->name);
	g_string_append_printf(out, "</tr></thead>\n%s</table></details>\n", body->str);
}

static void put_run_totals(GString *out, const GPtrArray *runs)
{
	markup(out, "<table class=\"matrix\">\n<thead><tr><th></th>");
	array_for_each(const struct run, run, runs)
		markup(out, "<th>%s</th>", run->name);
	markup(out, "</tr></thead>\n<tr><th>all tests</th>");
	array_for_each(const struct run, run, runs) {
		const unsigned int *counts = run->counts;

		markup(out, "<td class=\"%s\">",
		       run->faults->len || run->errors->len || counts[OUTCOME_FAIL] ? "fail" :
										      "pass");
		if (run->faults->len || run->errors->len)
			markup(out, "<a href=\"#verdict\">%s</a>",
			       run->errors->len ? "broken run" : "incomplete");
		if (counts[OUTCOME_FAIL])
			markup(out, "<a href=\"#failures\">✗ %u</a>", counts[OUTCOME_FAIL]);
		if (counts[OUTCOME_PASS])
			markup(out, "<span>✓ %u</span>", counts[OUTCOME_PASS]);
		markup(out, "</td>");
	}
	markup(out, "</tr></table>\n");
}

void put_matrix(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) rows = collect_rows(gate->runs);
	const char *group = NULL;

	put_heading(
		out, "tests", "Tests",
		"A cell counts the build variants of a case that passed, and names each that failed. "
		"An empty one: the case is not for that run.");
	markup(out, "<div class=\"card sticky\">\n");
	put_run_totals(out, gate->runs);
	array_for_each(const struct row, row, rows)
		if (g_strcmp0(row->group, group) != 0) {
			group = row->group;
			put_group(out, gate->runs, rows, group);
		}
	markup(out, "</div>\n");
}

static const char *log_tail(const char *log)
{
	const char *start = log + strlen(log);

	for (unsigned int lines = 0; start > log; start--)
		if (start[-1] == '\n' && lines++ == LOG_EXCERPT_LINES)
			break;
	return start;
}

static void put_failure(GString *out, const struct run *run, const struct test *test,
			bool with_excerpt)
{
	const char *console = part_file_path(test->part, "console.log");

	markup(out, "<article id=\"%s\"><h3>%s <span class=\"note\">on %s</span></h3>\n",
	       test_id(run, test), test->name, run->name);
	markup(out, "<p><span class=\"bad\">%s</span> <a class=\"file\" href=\"%s\">log</a>",
	       test_summary(test), test_log_path(run, test));
	if (console)
		markup(out, " <a class=\"file\" href=\"%s\">console</a>", console);
	markup(out, "</p>\n<pre class=\"command\">%s</pre>\n", test->repro);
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
	markup(out, "<div class=\"card failures\">\n");
	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL)
				put_failure(out, run, test, shown++ < MAX_EXCERPTS);
	markup(out, "</div>\n");
}
