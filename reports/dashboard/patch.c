// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that lists, for each run, the tests that a patch broke, fixed and left failing. */
#include "reports/dashboard/dashboard.h"

static void put_label(GString *out, enum effect effect, const char *label)
{
	static const char *const classes[EFFECT_COUNT] = { "fail", "pass", "skip" };

	markup(out, "<tr><td><span class=\"pill %s\">%s</span></td>", classes[effect], label);
}

/* The name of a test that failed links to its log and to the command that reruns it. */
static void put_name(GString *out, const struct run *run, const char *name)
{
	array_for_each(const struct test, test, run->tests) {
		if (test->outcome == OUTCOME_FAIL && g_str_equal(test->name, name)) {
			markup(out, "<th><a href=\"#%s\">%s</a></th>", test_id(run, test), name);
			return;
		}
	}
	markup(out, "<th>%s</th>", name);
}

static void put_test(GString *out, const struct run *run, enum effect effect,
		     const struct compared_test *test)
{
	const char *list = comparison_list_name(effect, test);

	if (!list)
		return;
	put_label(out, effect, list);
	put_name(out, run, test->name);
	markup(out, "<td class=\"wide\">");
	put_list(out, test->points);
	if (test->still_failing->len) {
		markup(out, "<b class=\"skipped\">still failing in it:</b>");
		put_list(out, test->still_failing);
	}
	markup(out, "</td></tr>\n");
}

static void put_run(GString *out, const struct run *run)
{
	const struct comparison *comparison = &run->comparison;
	const char *unchanged = comparison_unchanged(comparison);

	markup(out, "<details open><summary><b>%s</b> <span class=\"%s\">%s</span></summary>\n",
	       run->name, comparison->tests[EFFECT_BROKE]->len ? "bad" : "note",
	       comparison_summary(comparison));
	markup(out,
	       "<div class=\"scroll\" " SCROLLS("Compared tests") "><table class=\"checks\">\n");
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		array_for_each(const struct compared_test, test, comparison->tests[effect])
			put_test(out, run, effect, test);
	if (*unchanged)
		markup(out,
		       "<tr><td><span class=\"pill note\">unchanged</span></td>"
		       "<td colspan=\"2\" class=\"note\">%s</td></tr>\n",
		       unchanged);
	markup(out, "</table></div></details>\n");
}

bool has_patch(const struct gate *gate)
{
	array_for_each(const struct run, run, gate->runs)
		if (run->comparison.base)
			return true;
	return false;
}

void put_patch(GString *out, const struct gate *gate)
{
	if (!has_patch(gate))
		return;
	put_heading(
		out, "patch", "Against the base",
		"The same tests ran without the patch. Beside each are the points that differ, or that still fail.");
	markup(out, "<div class=\"card\">\n");
	array_for_each(const struct run, run, gate->runs)
		if (run->comparison.base)
			put_run(out, run);
	markup(out, "</div>\n");
}
