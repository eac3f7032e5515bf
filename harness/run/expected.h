/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A subject's files of expected failures. After `version 1`, a line is `TESTS [POINT]`. */
#ifndef HARNESS_RUN_EXPECTED_H
#define HARNESS_RUN_EXPECTED_H

#include "harness/run/record.h"

struct expectation {
	/* A glob, as for CASE=. */
	const char *tests;
	/* A subtest or a cause, which may end in ` *`; NULL for any failure of the test. */
	const char *point;
};

/* Adds the lines of a file, which need not be there, to an array of struct expectation *. */
bool expected_read(GPtrArray *expectations, const char *path, GError **error);

bool expected_has(const GPtrArray *expectations, const char *test, const char *point);
/* Returns a point that was expected to fail in @result's test and did not, or NULL. */
const char *expected_but_passed(const GPtrArray *expectations, const struct result *result);

/*
 * Rewrites the file at @path to expect what @record failed, except what @elsewhere already expects.
 * The lines of tests that did not run, or that skipped, stay. With @by_folder, a run has only some
 * folders of tests, such as collections, and the lines of the others stay too.
 */
void expected_renew(const char *path, const struct record *record, const GPtrArray *elsewhere,
		    bool by_folder);

#endif
