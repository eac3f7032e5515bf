// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How the dataflow's values compare and join, in the notation of values.h. */
#include "cases/unit/support/values.h"

START_TEST(values_are_classified)
{
	static const struct {
		const char *value, *classes;
	} rows[] = {
		{ "-4096", " integer" },
		{ "-4095", " null-like" },
		{ "0", " null-like" },
		{ "1", " null-like small-positive" },
		{ "4095", " null-like small-positive" },
		{ "4096", " integer" },
		{ "1*1 small", " null-like" },
		{ "?integer", " integer" },
		{ "?integer from-union", "" },
		{ "?void-pointer", " bare" },
		{ "ints", " bare" },
		{ "function", "" },
		{ "item", "" },
		{ "base", " link" },
		{ "base+8", "" },
		{ "node", " node" },
		{ "node+8", "" },
		{ "frame as:node", " node" },
		{ "frame as:node+8", "" },
		{ "frame as:item", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct value value = value_from(rows[i].value);

		expect_text(rows[i].value,
			    text_of("%s%s%s%s%s%s", value_is_null_like(&value) ? " null-like" : "",
				    value_is_small_positive(&value) ? " small-positive" : "",
				    value_is_integer(&value) ? " integer" : "",
				    value_is_bare(&value) ? " bare" : "",
				    value_is_link(&value) ? " link" : "",
				    value_node(&value) ? " node" : ""),
			    rows[i].classes);
	}
}
END_TEST

/* The solver runs a block again only if a value differs. */
START_TEST(values_that_differ_in_one_field_are_not_equal)
{
	static const char *const texts[] = {
		"0",
		"frame",
		"4",
		"0*4",
		"0 origin:1",
		"0 origin:1 delta:4",
		"0 free",
		"0 source:1",
		"0 as:item",
		"0 as:item+4",
		"0 as:pair",
		"0 term:1",
		"0 factor:1",
		"item",
		"pair",
		"{item,pair}",
		"{item,pair} loaded",
		"{link,pair}",
		"{item,link}",
		"{item,pair,link}",
		"entry",
		"entry other-table",
	};
	struct value values[ARRAY_SIZE(texts)];

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		values[i] = value_from(texts[i]);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		struct value again = value_from(texts[i]);

		for (size_t j = 0; j < ARRAY_SIZE(texts); j++)
			if (value_equal(&again, &values[j]) != (i == j))
				ck_abort_msg("%s and %s compare wrongly", texts[i], texts[j]);
	}
}
END_TEST

static struct value join(const struct domain *domain, struct value a, struct value b)
{
	return value_join(domain, &a, &b, false);
}

static struct value join_in_loop(const struct domain *domain, struct value a, struct value b)
{
	return value_join(domain, &a, &b, true);
}

START_TEST(a_value_that_loses_its_origin_equals_one_that_had_none)
{
	struct value plain = value_from("item*4"), moved = value_from("item*4 origin:1 delta:4");
	struct value joined = join(&analysis->domain, moved, moved);
	struct value indexed = value_add(&analysis->domain, moved, value_from("0*4"));

	ck_assert(value_equal(&joined, &plain));
	ck_assert(value_equal(&indexed, &plain));
}
END_TEST

START_TEST(numbers_join_into_a_stride)
{
	static const struct value_row rows[] = {
		{ "0", "0xffffffff", "0*0xffffffff" },
		{ "0", "0x100000000", "0*1" },
		{ "0*4 free", "0*4 loose", "0*4 index" },
		/* The lower offset that is not negative is kept. */
		{ "8", "4", "4*4 small" },
		{ "4", "8", "4*4 small" },
		{ "8", "0", "0*8 small" },
		{ "0", "8", "0*8 small" },
		{ "-8", "4", "4*12 small" },
		{ "4", "-8", "4*12 small" },
		{ "8*4", "0", "8*4" },
		{ "0*4 term:1 factor:4", "0*4 term:1 factor:4", "0*4 term:1 factor:4" },
		{ "0*4 term:1 factor:4", "0*4 term:2 factor:4", "0*4" },
		{ "0*4 term:1 factor:4", "0*4 term:1 factor:2", "0*4" },
		/* Only the same entry of the same table stays an entry. */
		{ "entry*4", "entry*4", "entry*4" },
		{ "entry*4", "entry*2", "0*2 index" },
		{ "entry*4", "entry+8*4", "0*4 index" },
		{ "entry*4", "entry*4 other-table", "0*4 index" },
		{ "entry*4", "0*4", "0*4 index" },
	};

	check_values(join, rows);
}
END_TEST

START_TEST(an_unknown_value_keeps_what_both_paths_know)
{
	static const struct value_row rows[] = {
		{ "?spill", "?call-result", "?spill" },
		{ "?integer", "?spill", "?spill" },
		{ "?spill", "?integer", "?spill" },
		{ "?integer", "item", "?integer" },
		{ "item", "?spill", "?spill" },
		{ "?integer from-union from-zero", "?integer", "?integer from-union" },
		{ "item from-union guessed by:load", "?spill", "?spill from-union" },
		{ "item from-union guessed", "frame-4096", "?paths-disagree from-union" },
		{ "?void-pointer source:3", "?void-pointer source:3", "?void-pointer source:3" },
		{ "?void-pointer source:3", "?void-pointer source:4", "?void-pointer" },
		{ "?void-pointer source:3", "none", "?void-pointer source:3" },
		{ "none", "?void-pointer source:3", "?void-pointer source:3" },
		{ "?integer+8", "?integer+4", "?integer+4" },
		{ "?integer+8", "4", "?integer+4" },
		{ "4", "?integer+8", "?integer+4" },
		{ "?integer+8", "item+8", "?integer" },
		{ "?integer-8", "?integer", "?integer" },
	};

	check_values(join, rows);
}
END_TEST

START_TEST(pointers_join_at_a_common_object_or_into_a_choice)
{
	static const struct value_row rows[] = {
		{ "item by:load origin:1", "item*40 by:result", "item*40 by:load by:result" },
		{ "item index down doubts", "item enclosed one-link in-array guessed",
		  "item index down doubts enclosed one-link in-array guessed" },
		{ "item on-cpu", "item unaligned", "item" },
		{ "item on-cpu unaligned", "item on-cpu unaligned", "item on-cpu unaligned" },
		{ "int source:3", "int source:4", "int" },
		/* These differ by an index. */
		{ "item+20", "item+24", "item+20*4 by:join" },
		{ "item", "item+40", "item*40 by:join" },
		{ "item+40*40", "item+80", "item+40*40 by:join" },
		{ "item+40", "item+80*40", "item+40*40 by:join" },
		{ "text+4", "text+12", "text+4*8 by:join" },
		{ "int", "int+4", "int*4 by:join" },
		{ "frame-44", "frame-40", "frame-44*4" },
		{ "percpu+8", "percpu+8", "percpu+8" },
		/* Nothing shows an array here. */
		{ "item+36", "item+40", "{item+36,item+40} by:join" },
		{ "item+40", "item+80", "{item+40,item+80} by:join" },
		{ "pair", "pair+8", "{pair,pair+8} by:join" },
		{ "frame-64", "frame-48", "{item,item+16} by:join" },
		{ "frame-128", "frame-120", "{either,either+8} by:join" },
		/* Two structs meet at a scalar only if there would be too many choices. */
		{ "item+16", "int", "int by:join" },
		{ "int", "item+16", "int by:join" },
		{ "item+20", "ints", "int by:join" },
		{ "{item+16,pair}", "{queue,link}", "{item+16,pair,queue,link} by:join" },
		{ "{item+16,item+8,queue,pair}", "point", "{int,item+8,queue} by:join" },
		{ "{item+16,pair,queue,link}", "int", "{int,queue,link} by:join" },
		{ "{pair,int} loaded", "item+16", "int by:join" },
		/* A union's member is a guess, which is made only where nothing else is common. */
		{ "either", "link", "link by:join by:union-join" },
		{ "holder", "either", "either by:join" },
		{ "{item,pair} loaded", "{item,pair} loaded", "{item,pair} loaded by:join" },
		{ "{item,pair} loaded", "{item,pair}", "{item,pair} by:join" },
		{ "{item,pair} loaded", "item loaded", "{item,pair} by:join" },
	};

	check_values(join, rows);
}
END_TEST

START_TEST(a_cast_survives_if_both_paths_have_its_type)
{
	static const struct value_row rows[] = {
		{ "item as:pair", "item as:pair", "item as:pair" },
		{ "item as:pair", "item as:point", "item" },
		{ "item as:pair", "item as:pair+4", "item" },
		{ "pair as:item/store", "item", "{pair,item} as:item/store by:join" },
		{ "item", "pair as:item/store", "{item,pair} as:item/store by:join" },
		/* The cast stands in for a buffer or a missing variable. */
		{ "frame-96 as:pair", "pair", "pair as:pair by:join" },
		{ "frame-4096 as:pair", "pair", "pair as:pair by:join" },
		{ "frame-64 as:pair", "item", "item by:join" },
		{ "byte as:pair", "item", "{byte,item} by:join" },
		/* A container's node survives as the cast of its link. */
		{ "base as:node", "base", "base as:node/container" },
		{ "base", "node", "base as:node/container by:join" },
		{ "base as:node", "base as:node", "base as:node" },
		{ "base", "base", "base" },
		{ "base as:node without:container", "base", "base" },
		{ "item as:node", "item", "item" },
	};

	check_values(join, rows);
}
END_TEST

START_TEST(a_loop_keeps_its_start_and_gains_a_stride)
{
	static const struct value_row rows[] = {
		{ "8", "4", "8*4" },
		{ "?integer+8", "?integer+4", "?integer+8" },
		{ "pair", "pair+8", "pair*8 by:join" },
		{ "frame-64", "frame-48", "frame-64*16" },
		{ "item as:pair", "item as:pair+4", "item as:pair*4" },
	};

	check_values(join_in_loop, rows);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, values_are_classified);
	tcase_add_test(tcase, values_that_differ_in_one_field_are_not_equal);
	tcase_add_test(tcase, a_value_that_loses_its_origin_equals_one_that_had_none);
	tcase_add_test(tcase, numbers_join_into_a_stride);
	tcase_add_test(tcase, an_unknown_value_keeps_what_both_paths_know);
	tcase_add_test(tcase, pointers_join_at_a_common_object_or_into_a_choice);
	tcase_add_test(tcase, a_cast_survives_if_both_paths_have_its_type);
	tcase_add_test(tcase, a_loop_keeps_its_start_and_gains_a_stride);
}
