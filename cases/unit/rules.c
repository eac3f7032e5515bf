// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Each answer names its rules, and each rule can be left out. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/objects.h"

struct census {
	const char *rule;
	size_t accesses, typed, resting;
};

static int count_access(const struct dws_access *access, void *context)
{
	struct census *census = context;

	census->accesses++;
	/* i386 also loads its arguments from the stack. */
	census->typed += access->status == DWS_STATUS_TYPED && !access->stack_based;
	if (access->status == DWS_STATUS_TYPED)
		ck_assert_uint_gt(access->rule_count, 0);
	for (size_t i = 0; i < access->rule_count; i++)
		census->resting += !strcmp(access->rules[i]->name, census->rule);
	return 0;
}

static struct census take_census(struct dws_object *object, const char *function, const char *rule,
				 const char *without)
{
	struct dws_types_options options = { .size = sizeof(options), .without_rules = without };
	struct census census = { .rule = rule };
	struct dws_symbol symbol;

	if (!function) {
		ck_assert_int_eq(dws_types_all(object, &options, count_access, &census, NULL), 0);
		return census;
	}
	symbol = function_named(object, function);
	ck_assert_int_eq(dws_types_range(object, symbol.address, symbol.address + symbol.length,
					 &options, count_access, &census, NULL),
			 0);
	return census;
}

/* The second load of next_count() goes through what the first has loaded. */
START_TEST(an_answer_goes_with_its_rule)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct census with = take_census(object, "next_count", "load", NULL);
	struct census without = take_census(object, "next_count", "load", "load");

	ck_assert_uint_eq(with.typed, 2);
	ck_assert_uint_eq(with.resting, 1);
	ck_assert_uint_eq(without.typed, 1);
	ck_assert_uint_eq(
		take_census(object, "next_count", "load", "variable,parameter,load").typed, 0);
	ck_assert_uint_eq(take_census(object, "next_count", "load", "").typed, 2);
}
END_TEST

START_TEST(no_answer_rests_on_a_rule_that_is_left_out)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct census all = take_census(object, NULL, "global", NULL);
	const struct dws_rule *rule;

	ck_assert_uint_gt(all.resting, 0);
	for (size_t nth = 0; (rule = dws_rule_at(nth)); nth++) {
		struct census census = take_census(object, NULL, rule->name, rule->name);

		ck_assert_msg(!census.resting, "%zu answers rest on %s", census.resting,
			      rule->name);
		ck_assert_uint_eq(census.accesses, all.accesses);
	}
}
END_TEST

static int count_hints(const struct dws_access *access, void *context)
{
	struct census *census = context;

	census->accesses++;
	census->typed += access->status == DWS_STATUS_TYPED;
	for (size_t i = 0; i < access->rule_count; i++)
		census->resting += !access->rules[i]->is_proof;
	return 0;
}

/* The engine's own code has unions, arrays, loops and large frames. */
static struct census census_of_the_engine(struct dws_object *object, const char *without)
{
	static const char *const functions[] = {
		"value_join",	 "value_learn",	   "value_add",	       "run_access",
		"run_call",	 "resolve",	   "layout_fit",       "occupants_of",
		"start_frame",	 "place_facts",	   "code_build_graph", "type_table_add",
		"state_on_edge", "read_places",	   "store_answers",    "narrow",
		"dws_unwind",	 "dws_report_new",
	};
	struct dws_types_options options = { .size = sizeof(options), .without_rules = without };
	struct census census = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		struct dws_symbol symbol = function_named(object, functions[i]);

		ck_assert_int_eq(dws_types_range(object, symbol.address,
						 symbol.address + symbol.length, &options,
						 count_hints, &census, NULL),
				 0);
	}
	return census;
}

START_TEST(proofs_alone_answer_most_of_a_real_program)
{
	struct dws_object *object cleanup_object = open_fixture(UNIT_DWARFSCOPE, NULL);
	struct census all = census_of_the_engine(object, NULL), proved;
	char hints[1024] = "", *end = hints;
	const struct dws_rule *rule;

	for (size_t nth = 0; (rule = dws_rule_at(nth)); nth++)
		if (!rule->is_proof)
			end = stpcpy(stpcpy(end, end == hints ? "" : ","), rule->name);
	proved = census_of_the_engine(object, hints);
	ck_assert_uint_gt(all.resting, 0);
	ck_assert_uint_eq(proved.resting, 0);
	ck_assert_uint_eq(proved.accesses, all.accesses);
	ck_assert_uint_gt(proved.typed, all.typed / 2);
}
END_TEST

START_TEST(a_wrong_name_is_refused)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_types_options options = { .size = sizeof(options),
					     .without_rules = "load,lod,cast" };
	char *message cleanup_free =
		run_dwarfscope(1, "types --without lod " SHOP("plain") " 2>&1");
	struct dws_error error;

	ck_assert_int_eq(dws_types_all(object, &options, count_access, NULL, &error), -EINVAL);
	ck_assert_ptr_nonnull(strstr(error.message, "no rule is called 'lod'"));
	ck_assert_ptr_nonnull(strstr(message, "no rule is called 'lod'"));
	free(run_dwarfscope(2, "types --without load --without cast " SHOP("plain") " 2>&1"));
	free(run_dwarfscope(2, "types --rules " SHOP("plain") " 2>&1"));
}
END_TEST

START_TEST(the_command_lists_each_rule_once)
{
	char *rows cleanup_free = run_dwarfscope(0, "types --rules --format json");
	char *table cleanup_free = run_dwarfscope(0, "types --rules");
	const struct dws_rule *rule;
	const char *row = rows;

	for (size_t nth = 0; (rule = dws_rule_at(nth)); nth++) {
		char expected[256];

		snprintf(expected, sizeof(expected),
			 "{\"rule\":\"%s\",\"kind\":\"%s\",\"summary\":\"%s\"}\n", rule->name,
			 rule->is_proof ? "proof" : "hint", rule->summary);
		ck_assert_msg(!strncmp(row, expected, strlen(expected)), "no %s at %.200s",
			      expected, row);
		row += strlen(expected);
		ck_assert_ptr_nonnull(strstr(table, rule->summary));
		for (size_t other = 0; other < nth; other++)
			ck_assert_str_ne(dws_rule_at(other)->name, rule->name);
	}
	ck_assert_str_ne(rows, "");
	ck_assert_str_eq(row, "");
}
END_TEST

START_TEST(an_explanation_names_the_rules)
{
	char *with cleanup_free =
		run_dwarfscope(0, "types --explain --format json " SHOP("plain") " next_count");
	char *without cleanup_free =
		run_dwarfscope(0, "types --explain --without load " SHOP("plain") " next_count");

	ck_assert_ptr_nonnull(strstr(with, "\"load\"]}"));
	ck_assert_ptr_nonnull(strstr(with, "in.count"));
	ck_assert_ptr_nonnull(strstr(without, "; rules: "));
	ck_assert_ptr_null(strstr(without, "in.count"));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, an_answer_goes_with_its_rule);
	tcase_add_test(tcase, no_answer_rests_on_a_rule_that_is_left_out);
	tcase_add_test(tcase, proofs_alone_answer_most_of_a_real_program);
	tcase_add_test(tcase, a_wrong_name_is_refused);
	tcase_add_test(tcase, the_command_lists_each_rule_once);
	tcase_add_test(tcase, an_explanation_names_the_rules);
}
