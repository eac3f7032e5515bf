// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Memory that runs out and bytes that are damaged end in an error or in answers, never in a crash.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"

#define ROWS_SIZE 8192

static int open_and_walk(const char *path, char rows[ROWS_SIZE], struct dws_error *error)
{
	struct dws_types_options options = { .size = sizeof(options), .jobs = 1, .explain = true };
	struct dws_object *object cleanup_object = NULL;
	FILE *out = fmemopen(rows, ROWS_SIZE, "w");
	int result;

	if (!out)
		abort();
	result = dws_object_open(path, NULL, &object, error) ?:
			 dws_types_all(object, &options, write_access, out, error);
	fclose(out);
	return result;
}

/* A walk that succeeds has lost nothing. */
START_TEST(each_allocation_may_fail)
{
	const char *path = _i ? SHOP("relocatable") : SHOP("plain");
	char expected[ROWS_SIZE] = "";
	unsigned long nth = 0;
	bool failed;

	ck_assert_int_eq(open_and_walk(path, expected, NULL), 0);
	do {
		struct dws_error error = {};
		char rows[ROWS_SIZE] = "";
		int result;

		fail_allocation(++nth);
		result = open_and_walk(path, rows, &error);
		failed = allocation_failed();
		ck_assert_msg(result ? failed && result == -ENOMEM : !strcmp(rows, expected),
			      "allocation %lu: %d %s", nth, result, error.message);
	} while (failed);
	ck_assert_uint_gt(nth, 10);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, each_allocation_may_fail, 0, 2);
}
