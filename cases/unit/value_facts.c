// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What a value becomes once a pointer variable is known to hold it, in the notation of values.h. */
#include "cases/unit/support/values.h"

static struct value learn_variable(const struct domain *domain, struct value value,
				   struct value fact)
{
	value_learn(domain, &value, view_of(&fact), RULE_VARIABLE);
	return value;
}

START_TEST(a_value_without_a_type_takes_the_fact)
{
	static const struct value_row rows[] = {
		{ "?spill origin:1 source:3", "item", "item origin:1 by:variable" },
		{ "?spill source:3", "int", "int source:3 by:variable" },
		{ "?spill", "item-8", "item-8 enclosed by:variable" },
		{ "?spill", "void", "?void-pointer" },
		{ "0", "item", "0" },
		/*
		 * A known address takes it as its cast, and only a literal is cast to characters.
		 */
		{ "0x5000", "item", "0x5000 as:item" },
		{ "frame-8", "item", "frame-8 as:item" },
		{ "frame-8", "byte", "frame-8" },
		{ "address+64", "byte", "address+64 as:byte" },
		{ "address+64", "void", "address+64" },
		{ "address+64 as:item", "byte", "address+64 as:item" },
	};

	check_values(learn_variable, rows);
}
END_TEST

START_TEST(a_scalar_types_only_what_the_known_type_does_not_explain)
{
	static const struct value_row rows[] = {
		{ "byte", "int", "int by:variable" },
		{ "int+4", "float", "int+4" },
		{ "int*4", "float", "int*4" },
		{ "item", "float", "item" },
		{ "text+8", "float", "text+8" },
		{ "item+40", "float", "item+40 as:float" },
		{ "item-4", "float", "item-4 as:float" },
		/* An index stays in its struct only if it steps over integers of that size. */
		{ "item+20*4", "unsigned", "item+20*4" },
		{ "item+20*4", "float", "float by:variable" },
		{ "item+20*4", "long", "long by:variable" },
		{ "item+22*4", "unsigned", "unsigned by:variable" },
		{ "item+20*2", "unsigned", "unsigned by:variable" },
		{ "vector*4", "int", "int by:variable" },
		{ "either*8", "unsigned", "unsigned by:variable" },
		/* Past a header, anything may follow unless an array has been shown. */
		{ "pair+8*8 free", "int", "int by:variable" },
		{ "pair+8*8 in-array", "int", "pair+8*8 in-array" },
	};

	check_values(learn_variable, rows);
}
END_TEST

START_TEST(a_struct_replaces_the_type_or_becomes_the_cast)
{
	static const struct value_row rows[] = {
		{ "item", "link", "item" },
		{ "link", "item", "link as:item" },
		{ "link", "queue+8", "queue+8 by:variable" },
		{ "item guessed", "pair", "pair by:variable" },
		{ "item*40", "pair", "pair by:variable" },
		{ "item*4", "item", "item by:variable" },
		{ "text+8", "text", "text by:variable" },
		{ "mixed", "pair", "mixed as:pair" },
		/* The same struct, whole structs away, shows an array unless it is a link. */
		{ "item+40", "item", "item+40*40 in-array by:next-element" },
		{ "item+48", "item+8", "item+48*40 in-array by:next-element" },
		{ "item-40 guessed", "item", "item-40*40 guessed in-array by:next-element" },
		{ "four+32", "four", "four+32*32 in-array by:next-element" },
		{ "three+24 by:load", "three", "three as:three+24/load by:variable" },
		{ "item+40 as:items+40 by:load", "item", "item as:item+40/load by:variable" },
		{ "item+8", "item", "item+8 as:item" },
		{ "item-40 enclosed", "item", "item by:variable" },
		{ "item enclosed", "item", "item enclosed" },
		/* The types change places if only the fact holds the address. */
		{ "pair+8 by:load", "point", "point as:pair+8/load by:variable" },
		{ "pair+4", "point", "pair+4 as:point" },
		{ "pair+8", "point+4", "pair+8 as:point+4" },
		{ "pair+8", "item+8", "pair+8 as:item+8" },
		/* A container's link is a node, unless it may be the container's head. */
		{ "base", "node", "node by:variable" },
		{ "base", "node+16", "base as:node+16" },
		{ "base+8", "node", "base+8 as:node" },
		{ "base", "item", "base as:item" },
		{ "head", "node", "head as:node" },
		{ "link", "node", "link as:node" },
	};

	check_values(learn_variable, rows);
}
END_TEST

START_TEST(a_nameless_struct_of_one_integer_marks_an_unaligned_access)
{
	static const struct value_row rows[] = {
		{ "byte", "packed", "byte unaligned" },
		{ "{item,pair}", "packed", "{item,pair} unaligned" },
		{ "?spill", "packed", "packed by:variable" },
		{ "item", "point", "item as:point" },
		{ "item", "nameless_pair", "item as:nameless_pair" },
		{ "item", "nameless_float", "item as:nameless_float" },
		{ "item", "nameless_bit", "item as:nameless_bit" },
		{ "item", "nameless_wide", "item as:nameless_wide" },
		{ "item", "nameless_union", "item as:nameless_union" },
	};

	check_values(learn_variable, rows);
}
END_TEST

START_TEST(a_fact_narrows_or_replaces_a_choice)
{
	static const struct value_row rows[] = {
		/* Those of a union's pointers that agree remain. */
		{ "{item,pair} loaded by:load", "link", "item by:load by:variable" },
		{ "{item,queue+8,pair} loaded", "link", "{item,queue+8} loaded by:variable" },
		{ "{either,item} loaded", "link", "{either,item} loaded" },
		{ "{item,pair} loaded", "queue", "queue by:variable" },
		{ "{byte,item} loaded", "byte", "{byte,item} loaded" },
		/* Paths remain only if all agree. A scalar that none points to changes nothing. */
		{ "{item,queue+8}", "link", "{item,queue+8}" },
		{ "{item,pair}", "link", "link by:variable" },
		{ "{int,long}", "int", "int by:variable" },
		{ "{item,pair}", "float", "{item,pair}" },
		{ "{item+16,link}", "int", "{item+16,link}" },
		/* A struct tells which member of a union the paths mean. */
		{ "{either,item}", "link", "link by:variable" },
		{ "{item,either}", "link", "link by:variable" },
		{ "{either,pair}", "int", "{either,pair}" },
	};

	check_values(learn_variable, rows);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, a_value_without_a_type_takes_the_fact);
	tcase_add_test(tcase, a_scalar_types_only_what_the_known_type_does_not_explain);
	tcase_add_test(tcase, a_struct_replaces_the_type_or_becomes_the_cast);
	tcase_add_test(tcase, a_nameless_struct_of_one_integer_marks_an_unaligned_access);
	tcase_add_test(tcase, a_fact_narrows_or_replaces_a_choice);
}
