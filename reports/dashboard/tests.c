// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The matrix of cases by runs. */
#include <string.h>

#include "reports/dashboard/dashboard.h"
#include "reports/tally.h"

/* In a matrix with more rows than this, the groups without a failure start folded. */
#define MAX_OPEN_ROWS 30
#define MAX_TITLE_NAMES 20

struct row {
	/* Empty for a name without a slash. */
	const char *group;
	/* The name without its variant. */
	const char *name;
	/* For each run, an array of the case's variants, as struct test *. */
	GPtrArray *cells;
};

static const char *before(const char *name, const char *separator)
{
	return text("%.*s", (int)strcspn(name, separator), name);
}

const char *outcome_word(enum outcome outcome)
{
	static const char *const words[OUTCOME_COUNT] = { "passed", "failed", "skipped",
							  "failed as expected" };

	return words[outcome];
}

static const char *failure_label(const struct test *test)
{
	const char *at = strchr(test->name, '@');

	if (!test_is_flaky(test))
		return at ? at + 1 : outcome_word(OUTCOME_FAIL);
	return text("%s%sflaky %u/%u", at ? at + 1 : "", at ? ": " : "", test->failures,
		    test->attempts);
}

static struct row *row_new(const char *name, unsigned int columns)
{
	struct row *row = g_new(struct row, 1);

	*row = (struct row){ .group = strchr(name, '/') ? before(name, "/") : "", .name = name };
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

/* A narrow window has no columns, and labels each cell with its run instead. */
static void put_cell_start(GString *out, const struct run *run,
			   const unsigned int counts[OUTCOME_COUNT], bool broken)
{
	const char *class = counts_total(counts) ? "skip" : "none";

	if (broken || counts[OUTCOME_FAIL])
		class = "fail";
	else if (counts[OUTCOME_PASS])
		class = "pass";
	markup(out, "<td class=\"%s\" data-run=\"%s\">", class, run->name);
}

/* Writes how many of @tests have @outcome, as a link to the first of them that has a remark. */
static void put_count(GString *out, const struct run *run, const GPtrArray *tests,
		      enum outcome outcome)
{
	g_autoptr(GString) names = g_string_new(NULL);
	const struct test *remarked = NULL;
	unsigned int count = 0;
	const char *label;

	array_for_each(const struct test, test, tests) {
		if (test->outcome != outcome)
			continue;
		if (count++ < MAX_TITLE_NAMES)
			g_string_append_printf(names, "%s\n", test->name);
		if (!remarked && has_remark(test))
			remarked = test;
	}
	if (!count)
		return;
	label = outcome == OUTCOME_PASS ? text("✓ %u", count) :
					  text("%u %s", count, outcome_word(outcome));
	if (remarked)
		markup(out, "<a class=\"%s\" href=\"#%s\">%s</a> ",
		       outcome == OUTCOME_PASS ? "passed" : "skipped", test_id(run, remarked),
		       label);
	else if (count <= MAX_TITLE_NAMES)
		markup(out, "<span title=\"%s\">%s</span> ", g_strchomp(names->str), label);
	else
		markup(out, "<span>%s</span> ", label);
}

static void put_cell_end(GString *out, const struct run *run, const GPtrArray *tests)
{
	unsigned int subtests[OUTCOME_COUNT] = { 0 };

	put_count(out, run, tests, OUTCOME_PASS);
	put_count(out, run, tests, OUTCOME_EXPECTED);
	put_count(out, run, tests, OUTCOME_SKIP);
	count_subtests(tests, subtests);
	if (counts_total(subtests))
		markup(out, "<small title=\"%s\">%s</small>", counts_text(subtests),
		       text_count(counts_total(subtests), "subtest"));
	markup(out, "</td>");
}

static void put_cell(GString *out, const struct run *run, const GPtrArray *tests,
		     unsigned int counts[OUTCOME_COUNT])
{
	unsigned int own[OUTCOME_COUNT] = { 0 };

	array_for_each(const struct test, test, tests) {
		own[test->outcome]++;
		counts[test->outcome]++;
	}
	put_cell_start(out, run, own, false);
	array_for_each(const struct test, test, tests)
		if (test->outcome == OUTCOME_FAIL)
			markup(out, "<a href=\"#%s\" title=\"%s\">✗ %s</a>", test_id(run, test),
			       test_summary(test), failure_label(test));
	put_cell_end(out, run, tests);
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
	       counts[OUTCOME_FAIL] || rows->len <= MAX_OPEN_ROWS ? " open" : "",
	       *group ? group : subject->name, counts[OUTCOME_FAIL] ? "bad" : "note",
	       counts_text(counts));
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

		put_cell_start(out, run, counts, run->faults->len || run->errors->len);
		if (run->faults->len || run->errors->len)
			markup(out, "<a href=\"#verdict\">%s</a>",
			       run->errors->len ? "broken run" : "incomplete");
		if (counts[OUTCOME_FAIL])
			markup(out, "<a href=\"#failures\">✗ %u</a>", counts[OUTCOME_FAIL]);
		put_cell_end(out, run, run->tests);
	}
	markup(out, "</tr></table>\n");
}

void put_matrix(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) rows = collect_rows(gate->runs);
	const char *group = NULL;

	put_heading(out, "tests", "Tests",
		    "A cell counts the variants of a case that passed, and names each that failed. "
		    "A run that does not have the case has no count.");
	markup(out, "<div class=\"card sticky\">\n");
	put_run_totals(out, gate->runs);
	array_for_each(const struct row, row, rows)
		if (g_strcmp0(row->group, group) != 0) {
			group = row->group;
			put_group(out, gate->runs, rows, group);
		}
	markup(out, "</div>\n");
}
