/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Compares a test's result with its result at the base. */
#ifndef HARNESS_RUN_COMPARE_H
#define HARNESS_RUN_COMPARE_H

#include "harness/run/record.h"
#include "reports/comparison.h"

/*
 * Tells whether the failure of @now at @point predates the change. @before is the test's result at
 * the base, or NULL if the base lacks the test.
 */
bool failed_at_base(const struct result *before, const struct result *now, const char *point);

/*
 * With @only_failed, @base ran just the tests that fail now, and only those are compared.
 * @is_unchanged may be NULL. It tells whether the change left a test alone, in which case a subtest
 * that has gone missing counts as broken.
 */
void compare_records(struct comparison *comparison, const struct record *base,
		     const struct record *now, bool only_failed,
		     bool (*is_unchanged)(const char *name));

/* Tells whether the test failed, whether or not that was expected. */
static inline bool result_failed(const struct result *result)
{
	return result->outcome == OUTCOME_FAIL || result->outcome == OUTCOME_EXPECTED;
}

#endif
