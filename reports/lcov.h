/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Drives lcov's own programs, geninfo and genhtml, in version 1.16 or 2.x. */
#ifndef REPORTS_LCOV_H
#define REPORTS_LCOV_H

#include "reports/coverage.h"

/* Turns the .gcda and .gcno files below @results/gcda into @results/coverage.info. */
bool lcov_capture(const char *results, const char *gcov, GError **error);

/* Starts genhtml on @coverage. Several may run at once, each until lcov_finish_html(). */
GSubprocess *lcov_start_html(const struct coverage *coverage, const char *title, const char *folder,
			     GError **error);
bool lcov_finish_html(GSubprocess *genhtml, const char *folder, GError **error);

/* The page of a source below genhtml's folder, at a line unless that is 0. */
const char *lcov_page(const char *path, unsigned int line);

#endif
