// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The table of types holds each content once, whoever adds it. */
#include "cases/unit/support/fresh_table.h"
#include "util/parallel.h"

#define THREADS 4
#define COPIES 64

static const struct type *pair(const char *tag, const char *second, const char *second_type,
			       uint64_t offset)
{
	return made_struct(&table, tag, 16,
			   MEMBERS(MEMBER("x", made_integer(&table, "int", 4), 0),
				   MEMBER(second, made_integer(&table, second_type, 4), offset)));
}

START_TEST(each_part_of_a_type_tells_it_apart)
{
	const struct type *type = pair("pair", "y", "int", 4);

	ck_assert_ptr_eq(pair("pair", "y", "int", 4), type);
	ck_assert_ptr_ne(pair("point", "y", "int", 4), type);
	ck_assert_ptr_ne(pair("pair", "z", "int", 4), type);
	ck_assert_ptr_ne(pair("pair", "y", "unsigned int", 4), type);
	ck_assert_ptr_ne(pair("pair", "y", "int", 8), type);
	ck_assert_ptr_ne(made_array(&table, type, 2), made_array(&table, type, 3));
}
END_TEST

START_TEST(a_type_keeps_nothing_of_its_draft)
{
	const struct type *number = made_integer(&table, "int", 4), *type;
	char tag[] = "late", name[] = "second";

	type = made_struct(&table, tag, 8,
			   MEMBERS(MEMBER(name, number, 4), MEMBER("first", number, 0)));
	*tag = *name = '?';
	ck_assert_str_eq(type->name, "struct late");
	ck_assert_str_eq(type->members[0].name, "first");
	ck_assert_str_eq(type->members[1].name, "second");
	ck_assert_uint_eq(made_array(&table, type, 3)->size, 24);
	ck_assert_str_eq(spell_type(&table.shards->arena, made_array(&table, type, 3)),
			 "struct late[3]");
}
END_TEST

static void add_copy(void *context, unsigned int thread, size_t nth)
{
	const struct type **copies = context;
	struct type draft = { .kind = TYPE_ARRAY, .target = copies[COPIES] };

	(void)thread;
	for (draft.dimension.count = 1; draft.dimension.count <= 500; draft.dimension.count++)
		copies[nth] = type_table_add(&table, &draft, NULL);
}

START_TEST(threads_get_the_same_type)
{
	const struct type *copies[COPIES + 1] = { [COPIES] = pair("pair", "y", "int", 4) };

	run_in_parallel(THREADS, COPIES, add_copy, copies);
	for (size_t i = 0; i < COPIES; i++)
		ck_assert_ptr_eq(copies[i], made_array(&table, copies[COPIES], 500));
}
END_TEST

START_TEST(another_table_gives_the_same_id)
{
	uint64_t id = pair("pair", "y", "int", 4)->id;

	close_table();
	open_table();
	pair("first", "y", "long", 8);
	ck_assert_uint_eq(pair("pair", "y", "int", 4)->id, id);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_table, close_table);
	tcase_add_test(tcase, each_part_of_a_type_tells_it_apart);
	tcase_add_test(tcase, a_type_keeps_nothing_of_its_draft);
	tcase_add_test(tcase, threads_get_the_same_type);
	tcase_add_test(tcase, another_table_gives_the_same_id);
}
