/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds out how a test failed, from its log and the runner's reason. */
#ifndef HARNESS_RUN_FINDINGS_H
#define HARNESS_RUN_FINDINGS_H

#include "harness/run/record.h"

/*
 * Returns the innermost results of the TAP in @log, as struct subtest * with unique names. @steady
 * is the driver's hook of that name, or NULL. With it, a result that has only a directive is named
 * by the text after the directive.
 */
GPtrArray *subtests_find(const char *log, const char *(*steady)(const char *name));

/* Returns the value for a failed result's @cause, or NULL if its subtests explain the failure. */
const char *cause_find(const char *reason, const char *log, const GPtrArray *subtests);

/*
 * assertion.c: the first failed assertion in @log, on one line and with its values; or NULL. With a
 * @point, it is the one that made that subtest fail.
 */
const char *assertion_find(const char *log, const char *point);

/* If a line of a test's log is the title of a splat, that title; else NULL. */
const char *splat_title_in(const char *line);

#endif
