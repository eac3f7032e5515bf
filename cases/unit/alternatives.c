// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The code that a kernel patches in at boot. No source line has it, so no case can test it. */
#include <stdio.h>

#include "cases/unit/support/objects.h"

static const struct {
	const char *function, *rows;
} expected[] = {
	{ "first", "load 8 typed pointer struct queue+0 length\n" },
	{ "second", "load 4 typed pointer struct lock+4 waiters\n" },
	{ "jumps", "load 8 typed pointer struct queue+8 lock\n"
		   "store 4 typed pointer struct lock+4 waiters\n" },
};

START_TEST(patched_code_has_the_state_of_its_site)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("patched"), NULL);
	char *rows cleanup_free = function_rows(object, expected[_i].function);

	ck_assert_str_eq(rows, expected[_i].rows);
}
END_TEST

START_TEST(a_whole_file_has_each_replacement_once)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("patched"), NULL);
	char *rows cleanup_free = NULL;
	size_t size;
	FILE *out = open_memstream(&rows, &size);

	ck_assert_int_eq(dws_types_all(object, NULL, write_access, out, NULL), 0);
	fclose(out);
	ck_assert_str_eq(rows, "load 8 typed pointer struct queue+8 lock\n"
			       "load 8 typed pointer struct queue+8 lock\n"
			       "store 4 typed pointer struct lock+4 waiters\n"
			       "load 8 typed pointer struct queue+0 length\n"
			       "load 4 typed pointer struct lock+4 waiters\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, patched_code_has_the_state_of_its_site, 0, ARRAY_SIZE(expected));
	tcase_add_test(tcase, a_whole_file_has_each_replacement_once);
}
