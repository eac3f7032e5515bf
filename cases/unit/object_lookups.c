// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Look-ups of typedefs, variables and functions in the debug info of fixtures/looked_up.S. */
#include <stdio.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/object/object.h"
#include "lib/object/typedefs.h"

#define LOOKED_UP FIXTURE("looked_up")
#define TEXT_SIZE 256

/* This allocates nothing, so that it can run while allocations fail. */
static void add_typedef(void *context, struct name_match match, const struct type *type)
{
	char *text = context;

	(void)type;
	snprintf(text + strlen(text), TEXT_SIZE - strlen(text), "%s ", match.name);
}

START_TEST(each_typedef_of_an_aggregate_is_listed_once)
{
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);
	struct table tags cleanup(table_free) = {};

	ck_assert(table_put(&tags, tag_key("tag"), ""));
	/* The first round has enough memory, and each later one runs out at another place. */
	for (unsigned long nth = 0;; nth++) {
		struct arena arena cleanup(arena_free) = {};
		char text[TEXT_SIZE] = "";
		bool done;

		fail_allocation(nth);
		done = list_typedefs(&object->debug, &tags, &arena, add_typedef, text);
		if (allocation_failed()) {
			ck_assert(!done);
			continue;
		}
		ck_assert(done);
		ck_assert_str_eq(text, "of_struct of_class of_union space::inner in_last_unit ");
		if (nth)
			break;
	}
}
END_TEST

START_TEST(a_typedef_is_found_by_its_whole_name)
{
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);
	struct name_search search cleanup(name_search_free);
	char text[TEXT_SIZE] = "";

	name_search_start(&search, _i ? "in" : "inner", SEARCH_PARTS);
	ck_assert(find_typedefs(&object->debug, &search, add_typedef, text));
	ck_assert_str_eq(text, _i ? "" : "space::inner ");
}
END_TEST

START_TEST(a_register_has_the_first_variable_that_is_wholly_in_it)
{
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);
	const uint64_t pc = function_named(object, "shared").address;
	struct dws_variable variable = { .size = sizeof(variable) };

	ck_assert_int_eq(dws_object_register_variable(object, pc, 0, &variable), -ENOENT);
	ck_assert_int_eq(dws_object_register_variable(object, pc, 1, &variable), -ENOENT);
	ck_assert_int_eq(dws_object_register_variable(object, pc, 2, &variable), 0);
	ck_assert_str_eq(variable.name, "first");
}
END_TEST

START_TEST(a_look_up_without_memory_says_so)
{
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);
		struct dws_variable variable = { .size = sizeof(variable) };
		struct dws_symbol function = { .size = sizeof(function) };
		int result;

		fail_allocation(nth);
		result = dws_object_function(object, "shared", 0, &function) ?:
				 dws_object_register_variable(object, function.address, 2,
							      &variable);
		failed = allocation_failed();
		ck_assert_int_eq(result, failed ? -ENOMEM : 0);
	}
}
END_TEST

START_TEST(a_function_without_a_size_reaches_to_the_end_of_its_code)
{
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);

	ck_assert_uint_eq(function_named(object, "unsized").length, 8);
}
END_TEST

static int ignore_access(const struct dws_access *access, void *context)
{
	(void)access;
	(void)context;
	return 0;
}

static void keep_warning(const char *message, void *context)
{
	*(const char **)context = text_of("%s%s\n", *(const char **)context, message);
}

/* The walks reach either the second of the lost units or both. */
START_TEST(lost_split_units_are_counted_in_one_warning)
{
	const char *warnings = "";
	const struct dws_object_options options = { sizeof(options), .warn = keep_warning,
						    .context = (void *)&warnings };
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, &options);
	const uint64_t start = symbol_value(LOOKED_UP, _i ? "lost_first" : "lost_second");

	for (int times = 0; times < 2; times++)
		ck_assert_int_eq(dws_types_range(object, start, symbol_value(LOOKED_UP, "unsized"),
						 NULL, ignore_access, NULL, NULL),
				 0);
	ck_assert_str_eq(warnings,
			 text_of(LOOKED_UP ": no types for %s whose split debug info is missing, "
					   "such as %s.dwo (it was not found)\n",
				 _i ? "2 units" : "1 unit", _i ? "lost_first" : "lost_second"));
}
END_TEST

START_TEST(an_open_object_has_its_units_but_no_line_without_a_table)
{
	struct dws_object *object cleanup_object = open_fixture(LOOKED_UP, NULL);
	const size_t units = object->index.units.count;
	unsigned int line;
	const char *file;

	ck_assert_int_eq(object_read_units(object, NULL), 0);
	ck_assert_uint_eq(object->index.units.count, units);
	ck_assert_int_eq(
		dws_object_line(object, function_named(object, "shared").address, &file, &line),
		-ENOENT);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, each_typedef_of_an_aggregate_is_listed_once);
	tcase_add_loop_test(tcase, a_typedef_is_found_by_its_whole_name, 0, 2);
	tcase_add_test(tcase, a_register_has_the_first_variable_that_is_wholly_in_it);
	tcase_add_test(tcase, a_look_up_without_memory_says_so);
	tcase_add_test(tcase, a_function_without_a_size_reaches_to_the_end_of_its_code);
	tcase_add_loop_test(tcase, lost_split_units_are_counted_in_one_warning, 0, 2);
	tcase_add_test(tcase, an_open_object_has_its_units_but_no_line_without_a_table);
}
