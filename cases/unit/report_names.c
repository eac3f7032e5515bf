// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The words of a report: long names, as they are shortened for a column, and reasons. */
#include "cases/unit/unit.h"
#include "cli/report.h"

#define STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define MAP                                                                \
	"class std::map<" STRING ", shop::Order, std::less<" STRING " >, " \
	"std::allocator<std::pair<const " STRING ", shop::Order> > >"

static const struct {
	const char *name;
	size_t width;
	const char *expected;
} names[] = {
	{ "class std::vector<int, std::allocator<int> >", 44,
	  "class std::vector<int, std::allocator<int> >" },
	{ "class std::vector<int, std::allocator<int> >", 43, "class std::vector<int>" },
	{ MAP, 56, "class std::map<std::string, shop::Order>" },
	{ MAP, 30, "class std::map<string, Order>" },
	{ MAP, 24, "class map<string, Order>" },
	{ MAP, 16, "class map<...>" },
	/* An argument is dropped only where it can be a default. */
	{ "struct pool<long, std::allocator<long>, a::tag>", 46,
	  "struct pool<long, allocator<long>, tag>" },
	{ "struct alloc::vec::Vec<alloc::vec::Vec<u8, alloc::alloc::Global>, alloc::alloc::Global>",
	  56, "struct alloc::vec::Vec<alloc::vec::Vec<u8>>" },
	{ "<core::iter::adapters::map::Map<I,F> as core::iter::traits::iterator::Iterator>::fold",
	  56, "<Map<I,F> as Iterator>::fold" },
	{ "shop::orders::detail::Book::insert", 16, "Book::insert" },
	{ "(anonymous namespace)::Book<shop::Order>::operator<<", 24, "Book<Order>::operator<<" },
	{ "struct Box<dyn Fn(u8) -> shop::Order, shop::Pool>", 40,
	  "struct Box<dyn Fn(u8) -> Order, Pool>" },
	{ "first_member.second_member.last +16", 19, "first_me...last +16" },
	{ "größenänderungszähler", 21, "größenänderungszähler" },
	{ "größenänderungszähler", 12, "größ...ähler" },
	{ "unclosed<a::b<c::d<(((", 12, "unclosed<..." },
};

START_TEST(shortens)
{
	char cell[CELL_SIZE];

	ck_assert_str_eq(short_name(names[_i].name, names[_i].width, cell), names[_i].expected);
}
END_TEST

/* Each name is also cut off at each byte, which leaves its brackets and characters unfinished. */
START_TEST(always_fits)
{
	char cell[CELL_SIZE], name[CELL_SIZE];

	for (int length = 0; names[_i].name[length]; length++) {
		snprintf(name, sizeof(name), "%.*s", length + 1, names[_i].name);
		for (size_t width = 8; width < 64; width += 11)
			ck_assert_uint_le(text_width(short_name(name, width, cell)), width);
	}
}
END_TEST

START_TEST(knows_its_own_short_forms)
{
	ck_assert_int_eq(is_short_for("class std::map<std::string, shop::Order>", MAP), true);
	ck_assert_int_eq(is_short_for("std::map<std::string, shop::Order>", MAP), true);
	ck_assert_int_eq(is_short_for("std::map<std::string, shop::Item>", MAP), false);
	ck_assert_int_eq(is_short_for("vector<int>", "struct vector<int>"), false);
}
END_TEST

START_TEST(an_exact_event_has_no_sample_without_an_access)
{
	ck_assert_str_eq(explain_reason(&(struct dws_event_totals){ .exact = true }, "no-access"),
			 "accesses that the instruction makes implicitly");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, shortens, 0, ARRAY_SIZE(names));
	tcase_add_loop_test(tcase, always_fits, 0, ARRAY_SIZE(names));
	tcase_add_test(tcase, an_exact_event_has_no_sample_without_an_access);
	tcase_add_test(tcase, knows_its_own_short_forms);
}
