/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Turns the counters that a run left into an lcov tracefile. */
#ifndef REPORTS_CAPTURE_H
#define REPORTS_CAPTURE_H

#include "reports/coverage.h"

/*
 * Runs @gcov on the .gcno and .gcda files below each of the NULL-terminated @folders, and writes
 * the sum to @output. An object that has a .gcda file in none of them counts as not run. Paths in
 * @output start at @root, the tree in which the sources were compiled. A source is left out if it
 * is outside the subject's folders, or no longer exists.
 */
bool coverage_capture(const char *const *folders, const char *root, const char *gcov,
		      const char *output, GError **error);

/* Adds what gcov makes of the .gcno files @notes, with the .gcda files beside them, to @sum. */
bool coverage_from_notes(struct coverage *sum, GPtrArray *notes, const char *root, const char *gcov,
			 GError **error);

#endif
