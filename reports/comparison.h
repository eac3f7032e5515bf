/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which of a run's tests a patch fixed, broke and left alone: comparison.json in its results. */
#ifndef REPORTS_COMPARISON_H
#define REPORTS_COMPARISON_H

#include "reports/support.h"

#define COMPARISON_FILE "comparison.json"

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
	/* const char *: the points that changed, or why the test has none to compare. */
	GPtrArray *points;
};

struct comparison {
	/* The commit that the patch starts from; NULL if nothing was compared. */
	const char *base;
	/* struct compared_test *, sorted by name. */
	GPtrArray *tests[EFFECT_COUNT];
};

void comparison_init(struct comparison *comparison);
/* Takes @points. */
void comparison_add(struct comparison *comparison, enum effect effect, const char *name,
		    GPtrArray *points);
/* Adds what @folder holds, which is nothing after a run without BASE. */
bool comparison_read(struct comparison *comparison, const char *folder, GError **error);
bool comparison_write(const struct comparison *comparison, const char *folder, GError **error);

/* "fixed 1, broke 0 and left 7 unchanged" */
const char *comparison_summary(const struct comparison *comparison);
/* By case, as there are many: "types/casts (5) types/dwz (4)". */
const char *comparison_unchanged(const struct comparison *comparison);

#endif
