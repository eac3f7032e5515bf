/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Holds a test's result against its result at the base. */
#ifndef HARNESS_RUN_COMPARE_H
#define HARNESS_RUN_COMPARE_H

#include "harness/run/record.h"
#include "reports/comparison.h"

/* Whether the change is not to blame that @now fails at @point. @before is NULL if the base lacks
 * it. */
bool failed_at_base(const struct result *before, const struct result *now, const char *point);

/*
 * With @only_failed, @base ran just the tests that fail now, and only those are compared.
 * @is_unchanged, which may be NULL, tells the tests that the change cannot have shortened on purpose.
 */
void compare_records(struct comparison *comparison, const struct record *base,
		     const struct record *now, bool only_failed,
		     bool (*is_unchanged)(const char *name));

/* Whether it failed, be that expected or not. */
static inline bool result_failed(const struct result *result)
{
	return result->outcome == OUTCOME_FAIL || result->outcome == OUTCOME_EXPECTED;
}

#endif
