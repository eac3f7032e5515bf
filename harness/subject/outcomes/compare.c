// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Holds each test against its result at the base, and lists what the patch did to it. */
#include <stdio.h>

#include "harness/subject/outcomes/outcomes.h"

#define POINTS_SHOWN 5

/* How @one is worse than @other; in no way if the list is empty. */
static GPtrArray *worse(const struct result *one, const struct result *other)
{
	GPtrArray *points = g_ptr_array_new();

	if (one->progress > other->progress)
		g_ptr_array_add(points, (char *)(one->progress == PROGRESS_CRASHED ? PERF_RUNS :
										     one->reason));
	if (one->progress != PROGRESS_ANSWERED || other->progress != PROGRESS_ANSWERED)
		return points;
	array_for_each(char, point, one->failed)
		if (!result_fails(other, point))
			g_ptr_array_add(points, point);
	return points;
}

static bool add_if_any(struct comparison *comparison, enum effect effect, const char *name,
		       GPtrArray *points)
{
	if (!points->len) {
		g_ptr_array_unref(points);
		return false;
	}
	comparison_add(comparison, effect, name, points);
	return true;
}

void compare(struct comparison *comparison, const struct record *base, const struct record *now)
{
	array_for_each(const struct result, result, now->results) {
		const struct result *before = record_find(base, result->name) ?: result;
		const char *name = result->name;
		bool broke = add_if_any(comparison, EFFECT_BROKE, name, worse(result, before));
		bool fixed = add_if_any(comparison, EFFECT_FIXED, name, worse(before, result));

		if (!broke && !fixed)
			comparison_add(comparison, EFFECT_UNCHANGED, name, g_ptr_array_new());
	}
}

static void print_tests(const struct comparison *comparison, enum effect effect)
{
	array_for_each(const struct compared_test, test, comparison->tests[effect]) {
		const GPtrArray *points = test->points;

		printf("  %-9s %s\n", effect_names[effect], test->name);
		for (unsigned int i = 0; i < MIN(points->len, POINTS_SHOWN); i++)
			printf("              %s\n", (const char *)points->pdata[i]);
		if (points->len > POINTS_SHOWN)
			printf("              and %u more\n", points->len - POINTS_SHOWN);
	}
}

void print_comparison(const struct comparison *comparison, const char *run)
{
	printf("%s, against BASE:\n", run);
	print_tests(comparison, EFFECT_FIXED);
	print_tests(comparison, EFFECT_BROKE);
	if (comparison->tests[EFFECT_UNCHANGED]->len)
		printf("  unchanged %s\n", comparison_unchanged(comparison));
	printf("%s: the patch %s\n", run, comparison_summary(comparison));
}
