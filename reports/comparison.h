/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which of a run's tests a patch fixed, broke and left alone: comparison.json in its results. */
#ifndef REPORTS_COMPARISON_H
#define REPORTS_COMPARISON_H

#include "harness/support/support.h"

#define COMPARISON_FILE "comparison.json"
/* The names of all tests that the base lists, one on each line after the heading and the commit. */
#define BASE_TESTS_FILE "base.tests"
#define BASE_TESTS_HEADING "version 1, commit "

/* One test may be both fixed and broken, at different points. */
enum effect {
	EFFECT_BROKE,
	EFFECT_FIXED,
	EFFECT_UNCHANGED,
	EFFECT_COUNT,
};

extern const char *const effect_names[EFFECT_COUNT];

struct compared_test {
	const char *name;
	/*
	 * const char *: the points that changed, or why the test has none to compare. For an
	 * unchanged test, these are the points that still fail.
	 */
	GPtrArray *points;
	/* const char *: in a fixed test, the points that fail both with the patch and without. */
	GPtrArray *still_failing;
};

struct comparison {
	/* The commit that the patch starts from; NULL if nothing was compared. */
	const char *base;
	/* struct compared_test *, sorted by name. */
	GPtrArray *tests[EFFECT_COUNT];
};

void comparison_init(struct comparison *comparison);
/* Takes @points, and returns the new test, whose @still_failing is empty. */
struct compared_test *comparison_add(struct comparison *comparison, enum effect effect,
				     const char *name, GPtrArray *points);
/* Adds the comparison that is stored in @folder. A run without BASE stores none. */
bool comparison_read(struct comparison *comparison, const char *folder, GError **error);
bool comparison_write(const struct comparison *comparison, const char *folder, GError **error);

/* "fixed 1, broke 0 and left 7 unchanged", then ", 2 of them still failing" if any is. */
const char *comparison_summary(const struct comparison *comparison);
/*
 * Returns the list that @test belongs in: "broke", "fixed" or "still failing". Returns NULL for an
 * unchanged test with no failing point.
 */
const char *comparison_list_name(enum effect effect, const struct compared_test *test);
/*
 * Names the unchanged tests with no failing point. They are many, so a case is named once, with its
 * number of variants: "types/casts (5) types/dwz (4)".
 */
const char *comparison_unchanged(const struct comparison *comparison);

#endif
