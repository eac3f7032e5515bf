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

static size_t next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return (size_t)(*state >> 33);
}

/* Most of a small program is padding, so only bytes that are in use are changed. */
static void damage(struct copy *copy, uint64_t seed)
{
	for (unsigned int left = 4; left;) {
		uint8_t *byte = &copy->bytes[next_random(&seed) % copy->size];

		if (*byte) {
			*byte = (uint8_t)next_random(&seed);
			left--;
		}
	}
}

START_TEST(damage_gives_answers_or_an_error)
{
	static const char *const paths[] = { SHOP("plain"), SHOP("relocatable"), SHOP("dwz"),
					     SHOP("type-units") };
	unsigned int answered = 0;

	for (uint64_t seed = 1; seed <= 200; seed++) {
		struct copy copy cleanup_copy = copy_of(paths[_i]);
		struct dws_error error = {};
		char rows[ROWS_SIZE];

		damage(&copy, seed);
		if (open_and_walk(save_copy(&copy, copy.size), rows, &error))
			ck_assert_msg(strstr(error.message, copy.path), "%s", error.message);
		else
			answered++;
	}
	ck_assert_uint_gt(answered, 0);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, each_allocation_may_fail, 0, 2);
	tcase_add_loop_test(tcase, damage_gives_answers_or_an_error, 0, 4);
}
