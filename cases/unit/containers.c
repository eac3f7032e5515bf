// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An element of a standard container is the user's struct, and a link is that of its own node. */
#include <string.h>

#include "cases/unit/support/objects.h"

#define ORDER_NODE "struct std::_Rb_tree_node<std::pair<const long, order> >+"

/* Some row of @rows has both texts. */
static void assert_row(const char *rows, const char *type, const char *member)
{
	for (const char *at = rows; (at = strstr(at, type)); at++) {
		const char *found = strstr(at, member);

		if (found && found < strchr(at, '\n'))
			return;
	}
	ck_abort_msg("no row has %s and %s in:\n%s", type, member, rows);
}

static char *rows_of(const char *function)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("containers"), NULL);
	char *rows = function_rows(object, function);

	ck_assert_msg(!strstr(rows, "unknown"), "%s has an unknown access:\n%s", function, rows);
	return rows;
}

START_TEST(a_search_may_end_at_the_head)
{
	char *rows cleanup_free = rows_of("find_order");

	assert_row(rows, ORDER_NODE, " _M_storage.first");
	assert_row(rows, ORDER_NODE, " _M_left");
	assert_row(rows, "struct order+8", " quantity");
}
END_TEST

START_TEST(two_maps_have_their_own_elements)
{
	char *rows cleanup_free = rows_of("walk_both_maps");

	assert_row(rows, "struct order+8", " quantity");
	assert_row(rows, "struct stock+4", " price");
}
END_TEST

START_TEST(an_iterator_in_a_register_leads_to_its_node)
{
	char *taken cleanup_free = rows_of("take_iterator");
	char *returned cleanup_free = rows_of("get_iterator");

	assert_row(taken, "struct order+0", " id");
	assert_row(returned, "struct order+0", " id");
}
END_TEST

START_TEST(lists_and_hash_tables_have_their_nodes)
{
	char *listed cleanup_free = rows_of("walk_list");
	char *hashed cleanup_free = rows_of("find_cached");

	assert_row(listed, "struct order+8", " quantity");
	assert_row(listed, "struct std::_List_node<order>+", " _M_next");
	assert_row(hashed, "struct stock+4", " price");
}
END_TEST

START_TEST(the_guests_own_code_has_the_same_elements)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("own-containers"), NULL);
	char *found cleanup_free = function_rows(object, "find_order");
	char *walked cleanup_free = function_rows(object, "walk_both_maps");
	char *taken cleanup_free = function_rows(object, "take_iterator");
	char *listed cleanup_free = function_rows(object, "walk_list");
	char *hashed cleanup_free = function_rows(object, "find_cached");

	assert_row(found, "struct std::_Rb_tree_node<", " _M_storage.first");
	assert_row(found, "struct std::_Rb_tree_node<", " _M_left");
	assert_row(found, "struct order+8", " quantity");
	assert_row(walked, "struct order+8", " quantity");
	assert_row(walked, "struct stock+4", " price");
	assert_row(taken, "struct order+0", " id");
	assert_row(listed, "struct std::_List_node<order>+", " _M_next");
	assert_row(hashed, "struct stock+4", " price");
}
END_TEST

UNIT_SUITE(tcase)
{
	if (!X86_DECODER) {
		tcase_add_test(tcase, the_guests_own_code_has_the_same_elements);
		return;
	}
	tcase_add_test(tcase, a_search_may_end_at_the_head);
	tcase_add_test(tcase, two_maps_have_their_own_elements);
	tcase_add_test(tcase, an_iterator_in_a_register_leads_to_its_node);
	tcase_add_test(tcase, lists_and_hash_tables_have_their_nodes);
}
