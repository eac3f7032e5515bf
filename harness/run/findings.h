/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a test's log and the runner's reason say of its failure. */
#ifndef HARNESS_RUN_FINDINGS_H
#define HARNESS_RUN_FINDINGS_H

#include "harness/run/record.h"

/*
 * The innermost results of the TAP in @log, as struct subtest *. No two have one name. With
 * @steady, which is as a driver's, a result that has only a directive is named by the text after
 * that.
 */
GPtrArray *subtests_find(const char *log, const char *(*steady)(const char *name));

/* The cause of a failure for @reason, as struct result has it. NULL if the subtests explain it. */
const char *cause_find(const char *reason, const char *log, const GPtrArray *subtests);

/*
 * assertion.c: the first failed assertion in @log, on one line and with its values; or NULL. With a
 * @point, it is the one that made that subtest fail.
 */
const char *assertion_find(const char *log, const char *point);

/* If a line of a test's log is the title of a splat, that title; else NULL. */
const char *splat_title_in(const char *line);

#endif
