// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that draws the history, as SVG charts with one point for each commit. */
#include <math.h>
#include <string.h>

#include "reports/dashboard/dashboard.h"

#define MAX_COMMITS 60
#define COLOURS 10

/* The chart's size, and the edges of its plot. */
enum {
	WIDTH = 360,
	HEIGHT = 170,
	LEFT = 48,
	RIGHT = 350,
	TOP = 10,
	BOTTOM = 146
};

static const struct metric {
	const char *title;
	const char *key;
	/* The key of the figure that this metric is a share of, or NULL for a plain count. */
	const char *whole;
} metrics[] = {
	{ "Lines covered", "lines_hit", "lines" },
	{ "Branches covered", "branches_hit", "branches" },
	{ "Tests passed", "passed", NULL },
	{ "Exact answers", "exact", "judged" },
	{ "Wrong answers", "wrong", "judged" },
	{ "Tests failed", "failed", NULL },
	{ "Tests that failed as expected", "expected", NULL },
};

struct point {
	const char *label;
	/* The commit's latest record. */
	json_object *record;
	/* The latest figures of each run, which may come from several records. */
	json_object *runs;
};

struct trends {
	/* struct point *, oldest first. */
	GPtrArray *points;
	/* The names of the runs, "merged" first. */
	GPtrArray *series;
};

struct chart {
	const struct trends *trends;
	const struct metric *metric;
	double low;
	double high;
};

static void point_free(void *point)
{
	json_object_put(((struct point *)point)->runs);
	g_free(point);
}

static struct point *find_point(GPtrArray *points, const char *label)
{
	struct point *added;

	array_for_each(struct point, point, points)
		if (strcmp(point->label, label) == 0)
			return point;
	added = g_new(struct point, 1);
	*added = (struct point){ .label = label, .runs = json_object_new_object() };
	g_ptr_array_add(points, added);
	return added;
}

const char *record_label(json_object *record)
{
	bool uncommitted = json_object_get_boolean(json_object_object_get(record, "uncommitted"));

	return commit_label(json_text(record, "commit"), uncommitted);
}

static void add_record(struct trends *trends, json_object *record)
{
	struct point *point = find_point(trends->points, record_label(record));
	struct json_object_iter run;

	point->record = record;
	json_object_object_foreachC(json_object_object_get(record, "runs"), run) {
		const char *name = text("%s", run.key);

		json_object_object_add(point->runs, name, json_object_get(run.val));
		if (!g_ptr_array_find_with_equal_func(trends->series, name, g_str_equal, NULL))
			g_ptr_array_insert(trends->series, strcmp(name, "merged") == 0 ? 0 : -1,
					   (char *)name);
	}
	if (trends->points->len > MAX_COMMITS)
		g_ptr_array_remove_index(trends->points, 0);
}

/* NAN where the point has no such figure. */
static double value_at(const struct point *point, const char *series, const struct metric *metric)
{
	json_object *figures = json_member(point->runs, series, json_type_object);
	double value = (double)json_number(figures, metric->key);

	if (!json_member(figures, metric->key, json_type_int))
		return NAN;
	if (!metric->whole)
		return value;
	return json_number(figures, metric->whole) ?
		       100 * value / (double)json_number(figures, metric->whole) :
		       NAN;
}

/* Sets the axis to round numbers around the values, and returns whether there is any. */
static bool fit_axis(struct chart *chart)
{
	double low = NAN, high = NAN, step;

	array_for_each(const struct point, point, chart->trends->points)
		array_for_each(const char, series, chart->trends->series) {
			low = fmin(low, value_at(point, series, chart->metric));
			high = fmax(high, value_at(point, series, chart->metric));
		}
	step = pow(10, floor(log10(fmax(high - low, chart->metric->whole ? 0.1 : 1))));
	chart->low = floor(low / step) * step;
	chart->high = chart->low + 2 * step * fmax(1, ceil((high - chart->low) / step / 2));
	if (chart->metric->whole && chart->high > 100) {
		chart->low = fmax(0, chart->low - (chart->high - 100));
		chart->high = 100;
	}
	/* Most projects expect no failure, and need no chart to say so. */
	return !isnan(low) && (high > 0 || !g_str_equal(chart->metric->key, "expected"));
}

static double x_of(const struct chart *chart, unsigned int index)
{
	unsigned int count = chart->trends->points->len;

	return count > 1 ? LEFT + (double)(RIGHT - LEFT) * index / (count - 1) : RIGHT;
}

static double y_of(const struct chart *chart, double value)
{
	return BOTTOM - (BOTTOM - TOP) * (value - chart->low) / (chart->high - chart->low);
}

static const char *value_text(const struct metric *metric, double value)
{
	return metric->whole ? text("%.4g%%", value) : text("%.0f", value);
}

/* Coverage is rounded as everywhere else. A share of the scorecard needs more digits. */
static const char *point_text(const struct point *point, const char *series,
			      const struct metric *metric)
{
	json_object *figures = json_member(point->runs, series, json_type_object);

	if (!g_str_has_suffix(metric->key, "_hit"))
		return value_text(metric, value_at(point, series, metric));
	return ratio_text((struct ratio){ json_number(figures, metric->key),
					  json_number(figures, metric->whole) });
}

static const char *series_class(const char *series, unsigned int index)
{
	return strcmp(series, "merged") == 0 ? "merged" : text("s%u", index % COLOURS);
}

static void put_series(GString *out, const struct chart *chart, unsigned int index)
{
	const char *series = chart->trends->series->pdata[index];
	g_autoptr(GString) dots = g_string_new(NULL);

	markup(out, "<g class=\"%s\"><polyline points=\"", series_class(series, index));
	for (unsigned int i = 0; i < chart->trends->points->len; i++) {
		const struct point *point = chart->trends->points->pdata[i];
		double value = value_at(point, series, chart->metric);

		if (isnan(value))
			continue;
		markup(out, "%.1f,%.1f ", x_of(chart, i), y_of(chart, value));
		markup(dots,
		       "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%s\"><title>%s: %s at %s</title></circle>",
		       x_of(chart, i), y_of(chart, value),
		       chart->trends->points->len > 20 ? "1.5" : "2.5", series,
		       point_text(point, series, chart->metric), point->label);
	}
	g_string_append_printf(out, "\"/>%s</g>\n", dots->str);
}

static void put_chart(GString *out, const struct trends *trends, const struct metric *metric)
{
	const struct point *first = trends->points->pdata[0],
			   *last = trends->points->pdata[trends->points->len - 1];
	struct chart chart = { .trends = trends, .metric = metric };

	if (!fit_axis(&chart))
		return;
	markup(out,
	       "<figure><figcaption>%s</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n",
	       metric->title, WIDTH, HEIGHT, metric->title);
	for (unsigned int half = 0; half <= 2; half++) {
		double value = chart.low + (chart.high - chart.low) * half / 2,
		       y = y_of(&chart, value);

		markup(out,
		       "<path d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
		       LEFT, y, RIGHT, LEFT - 6, y + 4, value_text(metric, value));
	}
	if (first != last)
		markup(out, "<text x=\"%d\" y=\"%d\">%s</text>", LEFT, HEIGHT - 6, first->label);
	markup(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", RIGHT, HEIGHT - 6,
	       last->label);
	for (unsigned int index = trends->series->len; index--;)
		put_series(out, &chart, index);
	markup(out, "</svg></figure>\n");
}

static void put_commits(GString *out, const GPtrArray *points)
{
	markup(out,
	       "<details><summary>%s, the latest first</summary>\n<div class=\"scroll\" " SCROLLS(
		       "Commits") "><table class=\"stack\">\n",
	       text_count(points->len, "commit"));
	for (unsigned int i = points->len; i--;) {
		const struct point *point = points->pdata[i];
		bool passed =
			json_object_get_boolean(json_object_object_get(point->record, "passed"));

		markup(out,
		       "<tr><td><span class=\"pill %s\">%s</span></td><td class=\"tight\"><code>%s</code></td>",
		       passed ? "pass" : "fail", passed ? "passed" : "failed", point->label);
		markup(out, "<td class=\"wide\">%s</td><td class=\"tight note\">%s</td></tr>\n",
		       json_text(point->record, "subject") ?: "",
		       json_text(point->record, "time") ?: "");
	}
	markup(out, "</table></div></details>\n");
}

void put_trends(GString *out, const GPtrArray *history)
{
	g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func(point_free);
	g_autoptr(GPtrArray) series = g_ptr_array_new();
	struct trends trends = { points, series };

	array_for_each(json_object, record, history)
		add_record(&trends, record);
	put_heading(
		out, "trends", "Trends",
		points->len ?
			"One point for each commit in the history file; a + marks uncommitted edits." :
			"The history file is empty.");
	if (!points->len)
		return;
	markup(out, "<div class=\"card\">\n<p class=\"legend\">");
	for (unsigned int i = 0; i < series->len; i++)
		markup(out, "<span><i class=\"key %s\"></i>%s</span> ",
		       series_class(series->pdata[i], i), (const char *)series->pdata[i]);
	markup(out, "</p>\n<div class=\"charts\">\n");
	for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
		put_chart(out, &trends, &metrics[i]);
	markup(out, "</div>\n");
	put_commits(out, points);
	markup(out, "</div>\n");
}
