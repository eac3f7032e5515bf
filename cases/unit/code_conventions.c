// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The roles of registers, and where a function takes its arguments. The types are those of
 * values.h. */
#include <inttypes.h>

#include "cases/unit/support/values.h"

static const char *spell_cells(const struct registers *regs, const char *title, uint64_t cells)
{
	const char *text = cells ? title : "";

	for (; cells; cells &= cells - 1)
		text = text_of("%s:%s", text, regs->names[__builtin_ctzll(cells)]);
	return text;
}

static const char *spell_registers(const struct arch *arch, const struct language *language)
{
	struct registers regs;

	registers_init(&regs, arch, language);
	return text_of("cfa:%u:%u arguments:%u:%s result:%s%s%s%s", regs.entry_cfa_offset,
		       regs.cfa_bias, regs.argument_count,
		       regs.names[regs.arguments[regs.argument_count - 1]],
		       regs.names[regs.results[1]],
		       spell_cells(&regs, " frame", bit_of_cell(regs.frame_pointer)),
		       spell_cells(&regs, " changed", regs.caller_saved),
		       spell_cells(&regs, " preserved", regs.preserved));
}

#define REGISTER(text, number, ...) { .name = (text), .dwarf = (number), __VA_ARGS__ }

START_TEST(a_language_decides_which_registers_a_call_changes)
{
	static const struct arch_reg table[] = {
		REGISTER("a", 0, .roles = ROLE_GENERAL, .argument = 1, .result = 1),
		REGISTER("b", 1, .roles = ROLE_GENERAL, .argument = 8, .result = 2),
		REGISTER("fp", 2, .roles = ROLE_GENERAL | ROLE_CALLEE_SAVED | ROLE_FRAME_POINTER),
		REGISTER("sp", 3, .roles = ROLE_GENERAL | ROLE_SP),
		REGISTER("tp", 4, .roles = ROLE_GENERAL),
		REGISTER("gp", 5, .roles = ROLE_GENERAL),
		REGISTER("g", 6, .roles = ROLE_GENERAL | ROLE_CALLEE_SAVED),
		REGISTER("lr", 7, .roles = ROLE_GENERAL | ROLE_RETURN_ADDRESS),
		REGISTER("spill", 9, .roles = 0),
		/* These are not followed. */
		REGISTER("flags", 8, .roles = 0),
		REGISTER("vector", 73, .roles = 0),
		REGISTER("unnumbered", NO_NUMBER, .roles = ROLE_GENERAL),
		REGISTER("high", REG_LIMIT, .roles = ROLE_GENERAL),
	};
	struct arch_code abi = { .entry_cfa_offset = 24,
				 .spill_registers = BIT_ULL(9),
				 .thread_pointer = 4,
				 .global_pointer = 5,
				 .go.goroutine = 6 };
	struct arch arch = {
		.regs = table, .reg_count = ARRAY_SIZE(table), .cfa_bias = 16, .code = &abi
	};

	expect_text("C", spell_registers(&arch, &usual_language),
		    "cfa:24:16 arguments:8:b result:b frame:fp changed:a:b:tp:gp:lr:spill"
		    " preserved:fp:g:lr");
	expect_text(
		"Go", spell_registers(&arch, &(struct language){ .go = true }),
		"cfa:8:0 arguments:8:b result:b frame:fp changed:a:b:fp:lr:spill preserved:fp:lr");
	abi.thread_pointer = abi.global_pointer = 0;
	expect_text("another", spell_registers(&arch, &(struct language){ 0 }),
		    "cfa:24:16 arguments:8:b result:b frame:fp changed:a:b:fp:tp:gp:g:lr:spill"
		    " preserved:fp:g:lr");
	arch.code = NULL;
	expect_text(
		"no decoder", spell_registers(&arch, &usual_language),
		"cfa:0:16 arguments:8:b result:b frame:fp changed:a:b:tp:gp:lr preserved:fp:g:lr");
}
END_TEST

static const char *spell_callee(const struct callee *callee)
{
	const struct registers *regs = analysis->regs;
	const char *text = "";

	for (unsigned int i = 0; i < callee->argument_count; i++) {
		const struct argument *argument = &callee->arguments[i];

		text = argument->cell == CELL_NONE ?
			       text_of("%s sp+%" PRId32, text, argument->stack_offset) :
			       text_of("%s %s", text, regs->names[argument->cell]);
	}
	text = text_of("%s%s%s%s", text, spell_cells(regs, " integers", callee->integer_cells),
		       callee->takes_aggregate ? " aggregate" : "",
		       callee->cloned ? " cloned" : "");
	return *text ? text + 1 : text;
}

/* The convention is that of arm64, but for the words in @changes. */
static struct code *code_with(const char *changes)
{
	static const struct language foreign;
	static struct arch_code abi;
	static struct image image;
	static struct arch arch;
	static struct code code;

	arch = *analysis->image->arch;
	abi = *arch.code;
	arch.code = &abi;
	image.arch = &arch;
	code_open(&code, &image, NULL, analysis->budget);
	abi.float_result_size = 40;
	abi.by_reference = strstr(changes, "by-reference");
	abi.one_word_results = strstr(changes, "one-word");
	if (strstr(changes, "hidden"))
		abi.result_pointer = REG_NONE;
	if (strstr(changes, "stack"))
		code.regs.argument_count = 0;
	if (strstr(changes, "foreign"))
		code.language = &foreign;
	return &code;
}

static void name_class(const char *name, enum container_role role)
{
	struct type *type = arena_copy(analysis->domain.arena, type_named("pair"), sizeof(*type));

	type->is_plain_c = false;
	type->role = role;
	name_type(name, type);
}

#define THREE_POINTERS " pointer pointer pointer"

START_TEST(arguments_are_placed_up_to_the_first_that_is_no_simple_word)
{
	static const struct {
		const char *abi, *result, *parameters, *places;
	} rows[] = {
		{ "", "void", " pointer long int float pointer", "x0 x3 integers:x1" },
		{ "", "void", " pair pointer", "aggregate" },
		{ "", "void", " pointer pair long pointer", "x0 aggregate" },
		{ "", "void", " void pointer", "" },
		{ "", "void", " wide pointer", "" },
		{ "by-reference", "void", " wide pointer", "x1" },
		{ "", "void", THREE_POINTERS THREE_POINTERS " pointer pointer long",
		  "x0 x1 x2 x3 x4 x5 x6 x7" },
		{ "stack", "void", " long pointer complex pointer", "sp+8" },
		{ "stack", "void", THREE_POINTERS THREE_POINTERS THREE_POINTERS,
		  "sp+0 sp+8 sp+16 sp+24 sp+32 sp+40 sp+48 sp+56" },
		/* A pointer to the result may come first. Some types leave that open. */
		{ "", "item", " pointer", "x0" },
		{ "hidden", "item", " pointer", "x1" },
		{ "hidden", "link", " pointer", "x0" },
		{ "hidden", "vector", " pointer", "x0" },
		{ "hidden", "iterator", " pointer", "x0" },
		{ "hidden stack", "class", " pointer", "sp+8" },
		{ "hidden", "reals", " pointer", "" },
		{ "hidden", "class", " pointer", "" },
	};
	struct callees *callees = analysis->callees;

	name_class("class", CONTAINER_NONE);
	name_class("iterator", CONTAINER_ITERATOR);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct related_type parameters[MAX_ARGUMENTS + 1];
		struct type function = { .kind = TYPE_FUNCTION,
					 .id = i + 1,
					 .related = parameters,
					 .returned = type_named(rows[i].result) };

		for (char *names = text_of("%s", rows[i].parameters + 1); names;)
			parameters[function.related_count++].type = type_named(strsep(&names, " "));
		callees->code = code_with(rows[i].abi);
		expect_text(text_of("row %zu", i), spell_callee(callee_of_type(callees, &function)),
			    rows[i].places);
	}
}
END_TEST

START_TEST(a_small_struct_of_integers_is_returned_in_words)
{
	ck_assert(returns_in_words(code_with(""), type_named("link")));
	ck_assert(returns_in_words(code_with("one-word"), type_named("pair")));
	ck_assert(!returns_in_words(code_with("one-word"), type_named("link")));
	ck_assert(!returns_in_words(code_with(""), type_named("three")));
	ck_assert(!returns_in_words(code_with(""), type_named("vector")));
	ck_assert(!returns_in_words(code_with("by-reference"), type_named("link")));
	ck_assert(!returns_in_words(code_with("stack"), type_named("link")));
	ck_assert(!returns_in_words(code_with("foreign"), type_named("link")));
}
END_TEST

START_TEST(a_routine_of_c_gets_its_convention_back_after_one_of_go)
{
	static const struct language go = { .go = true };
	struct code *code = code_with("");
	uint64_t changed = code->regs.caller_saved;

	code_start(code, &go);
	ck_assert_uint_ne(code->regs.caller_saved, changed);
	code_start(code, &usual_language);
	ck_assert_uint_eq(code->regs.caller_saved, changed);
}
END_TEST

static const char *spell_call(const char *name, uint64_t offset)
{
	return spell_callee(
		callee_of_call(analysis->callees, address_in_fixture(name) + offset, 0));
}

START_TEST(a_static_function_takes_its_arguments_where_its_parameters_are)
{
	expect_text("a clone", spell_call("clone.part.0", 0), "x1 integers:x2 cloned");
	expect_text("no clone", spell_call("renamed.lto_priv.0", 0), "x1 integers:x0");
	expect_text("past the entry", spell_call("renamed.lto_priv.0", 4), "");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, a_language_decides_which_registers_a_call_changes);
	tcase_add_test(tcase, arguments_are_placed_up_to_the_first_that_is_no_simple_word);
	tcase_add_test(tcase, a_small_struct_of_integers_is_returned_in_words);
	tcase_add_test(tcase, a_routine_of_c_gets_its_convention_back_after_one_of_go);
	tcase_add_test(tcase, a_static_function_takes_its_arguments_where_its_parameters_are);
}
