// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that lists, for each run, the tests that a patch broke, fixed and left alone. */
#include "reports/dashboard/dashboard.h"

/* A longer list of points starts folded. */
#define MAX_OPEN_POINTS 5

static void put_label(GString *out, enum effect effect)
{
	static const char *const classes[EFFECT_COUNT] = { "fail", "pass", "note" };

	markup(out, "<tr><td><span class=\"pill %s\">%s</span></td>", classes[effect],
	       effect_names[effect]);
}

/* That of a test which failed leads to its log and its repro line. */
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

static void put_points(GString *out, const GPtrArray *points)
{
	bool folded = points->len > MAX_OPEN_POINTS;

	markup(out, "<td class=\"wide\">");
	if (folded)
		markup(out, "<details><summary>%s</summary>", text_count(points->len, "point"));
	markup(out, "<ul>");
	array_for_each(const char, point, points)
		markup(out, "<li>%s</li>\n", point);
	g_string_append(out, folded ? "</ul></details></td></tr>\n" : "</ul></td></tr>\n");
}

static void put_run(GString *out, const struct run *run)
{
	const struct comparison *comparison = &run->comparison;

	markup(out, "<details open><summary><b>%s</b> <span class=\"%s\">%s</span></summary>\n",
	       run->name, comparison->tests[EFFECT_BROKE]->len ? "bad" : "note",
	       comparison_summary(comparison));
	markup(out, "<div class=\"scroll\"><table class=\"checks\">\n");
	for (enum effect effect = 0; effect < EFFECT_UNCHANGED; effect++) {
		array_for_each(const struct compared_test, test, comparison->tests[effect]) {
			put_label(out, effect);
			put_name(out, run, test->name);
			put_points(out, test->points);
		}
	}
	if (comparison->tests[EFFECT_UNCHANGED]->len) {
		put_label(out, EFFECT_UNCHANGED);
		markup(out, "<td colspan=\"2\" class=\"note\">%s</td></tr>\n",
		       comparison_unchanged(comparison));
	}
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
		"The same tests ran without the patch. Beside each are the points that differ.");
	markup(out, "<div class=\"card\">\n");
	array_for_each(const struct run, run, gate->runs)
		if (run->comparison.base)
			put_run(out, run);
	markup(out, "</div>\n");
}
