// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What the code around a step shows, in the programs of programs.h. */
#include <inttypes.h>

#include "cases/unit/support/programs.h"
#include "lib/code/callees.h"
#include "lib/code/cases.h"
#include "lib/code/preceding.h"

#define LOAD "x1 = load1 x0; "

/* "0&0xff=5" says that the number which instruction 0 loads, masked with 0xff, is 5. */
static void write_cases(struct code *code, const struct step *here, FILE *answer)
{
	struct known_case cases[MAX_CASES];
	size_t count = known_cases(code, find_dominators(code), here->block, cases);

	for (size_t i = 0; i < count; i++)
		fprintf(answer, " %" PRIu32 "&%#" PRIx64 "=%" PRIu64, cases[i].step, cases[i].mask,
			cases[i].value);
}

#define IF_FIVE "compare x1, 5; bne 99; return"

START_TEST(a_compared_number_is_traced_back_to_its_load)
{
	static const struct program_row rows[] = {
		{ LOAD IF_FIVE, "0&0xff=5" },
		{ LOAD "x1 = sum x1+-2; " IF_FIVE, "0&0xff=7" },
		{ LOAD "x1 = sum x1*1; " IF_FIVE, "0&0xff=5" },
		{ LOAD "x1 = and x1, 15; " IF_FIVE, "0&0xf=5" },
		{ LOAD "x1 = extract x1, 0 field 0 4; " IF_FIVE, "0&0xf=5" },
		{ LOAD "47x slow; " IF_FIVE, "0&0xff=5" },
		{ "x19 = load1 x0; call 99; x1 = sum x19; " IF_FIVE, "0&0xff=5" },
		{ "t0 = load1 x0 compare t0, 5; bne 99; return", "0&0xff=5" },
		{ LOAD "x1 = sum x1*2; " IF_FIVE, "" },
		{ LOAD "x1 = sum x2+x1*1; " IF_FIVE, "" },
		{ LOAD "x1 = sum x1+thread; " IF_FIVE, "" },
		{ LOAD "x1 = sum x1+1; x1 = and x1, 15; " IF_FIVE, "" },
		{ LOAD "x1 = and x1, x2+15; " IF_FIVE, "" },
		{ LOAD "x1 = and x1, x2*1+15; " IF_FIVE, "" },
		{ LOAD "x1 = extract x1, 0 field 4 4; " IF_FIVE, "" },
		{ LOAD "x1 = multiply x1, x1; " IF_FIVE, "" },
		{ LOAD "48x slow; " IF_FIVE, "" },
		{ LOAD "call 99; " IF_FIVE, "" },
		{ LOAD "clobber x1; " IF_FIVE, "" },
		{ "x1 = load1 x0 maybe; " IF_FIVE, "" },
	};

	check_programs(write_cases, rows);
}
END_TEST

START_TEST(a_branch_shows_a_number_on_one_of_its_edges)
{
	static const struct program_row rows[] = {
		{ LOAD "x2 = sum 5; compare x2, x1; bne 99; return", "0&0xff=5" },
		{ LOAD "compare x1, 5; x2 = and x1, 3; store x1, x0; bne 99; return", "0&0xff=5" },
		{ LOAD "compare x1, 5; 46x slow; bne 99; return", "0&0xff=5" },
		{ LOAD "cbnz x1 99; return", "0&0xff=0" },
		{ LOAD "compare x1, 5; beq 99; return", "" },
		{ LOAD "compare x1, 5; bne 3; return", "" },
		{ LOAD "compare x1, 5; flags; bne 99; return", "" },
		{ LOAD "compare x1, 5; 47x slow; bne 99; return", "" },
		{ LOAD "compare x1, x2; bne 99; return", "" },
		{ LOAD "x2 = load1 x0; compare x1, x2; bne 99; return", "" },
		{ "x1 = sum 3; cbnz x1 99; return", "" },
		{ LOAD "cbz x1 3; slow; return", "" },
		{ "return; here slow; " LOAD "cbz x1 1", "" },
		{ "bne 99; return", "" },
		/* A test of bits counts if it shows a single bit to be set. */
		{ LOAD "and x1, 4; beq 99; return", "0&0x4=4" },
		{ LOAD "and x1, 4; bne 99; return", "" },
		{ LOAD "and x1, 6; beq 99; return", "" },
		{ LOAD "x1 = sum x1+1; and x1, 4; beq 99; return", "" },
		{ LOAD "x1 = and x1, 4; compare x1, 4; beq 99; return", "" },
		/* The search finds four cases at most, among the last 32 tests. */
		{ LOAD "5x cbnz x1 99; return", "0&0xff=0 0&0xff=0 0&0xff=0 0&0xff=0" },
		{ LOAD "cbnz x1 99; 31x bhi 99; return", "0&0xff=0" },
		{ LOAD "cbnz x1 99; 32x bhi 99; return", "" },
	};

	check_programs(write_cases, rows);
}
END_TEST

#define LOAD_ENTRY "x9 = load4 x3+x1*4; "

START_TEST(a_switch_shows_the_number_of_its_entry)
{
	static const struct program_row rows[] = {
		{ LOAD "compare x1, 1; bhi 99; switch 4,5; 2x return", "0&0xff=1" },
		{ LOAD "x1 = sum x1+-2; compare x1, 1; bhi 99; switch 5,6; 2x return", "0&0xff=3" },
		/* Without a check of the bound, the table's load has the index. */
		{ LOAD LOAD_ENTRY "x9 = sum x9+8; switch 4,5; 2x return", "0&0xff=1" },
		{ LOAD "beq 99; " LOAD_ENTRY "switch 4,5; 2x return", "0&0xff=1" },
		{ LOAD LOAD_ENTRY "switch 3,3; return", "" },
		{ LOAD "x9 = load4 x3+x1*8; switch 3,4; 2x return", "" },
		{ "x1 = sum 1; " LOAD_ENTRY "switch 3,4; 2x return", "" },
		{ LOAD "jump 2; switch 3,4; 2x return", "" },
	};

	check_programs(write_cases, rows);
}
END_TEST

static void write_stored(struct code *code, const struct step *here, FILE *answer)
{
	uint64_t constant;

	if (constant_stored(code, here, here->ops, &constant))
		fprintf(answer, " %#" PRIx64, constant);
}

START_TEST(a_stored_register_may_hold_a_constant)
{
	static const struct program_row rows[] = {
		{ "x1 = sum 0x1234; store1 x1, x0", "0x34" },
		{ LOAD "store1 x1, x0", "" },
		{ "store1 x1, x0", "" },
	};

	check_programs(write_stored, rows);
}
END_TEST

static void write_zero(struct code *code, const struct step *here, FILE *answer)
{
	code_fold_known_zeros(code);
	if (here->ops->sum.base == CELL_NONE)
		fputs(" zero", answer);
}

#define COPY_IF_EQUAL "if 2 x2 = sum x1"

START_TEST(a_copy_of_a_register_that_tested_as_zero_is_zero)
{
	static const struct program_row rows[] = {
		{ "compare x1, 0; " COPY_IF_EQUAL, "zero" },
		{ "compare x1, 0; 7x slow; " COPY_IF_EQUAL, "zero" },
		{ "cbz x1 2; return; x2 = sum x1", "zero" },
		{ "cbnz x1 2; return; x2 = sum x1", "" },
		{ "compare x1, 0; 8x slow; " COPY_IF_EQUAL, "" },
		{ "compare x1, 0; clobber x1; " COPY_IF_EQUAL, "" },
		{ "compare x1, 5; " COPY_IF_EQUAL, "" },
		{ "compare x1, 0; if 3 x2 = sum x1", "" },
		{ "compare x1, 0; " COPY_IF_EQUAL "+4", "" },
		{ "compare x1, 0; " COPY_IF_EQUAL "+x3*1", "" },
		{ "compare x1, 0; " COPY_IF_EQUAL " x3 = sum 1", "" },
		{ COPY_IF_EQUAL, "" },
	};

	check_programs(write_zero, rows);
}
END_TEST

static void write_preceding(struct code *code, const struct step *here, FILE *answer)
{
	uint64_t access;
	enum preceding outcome = preceding_access(code, here->pc, &access);

	if (outcome == PRECEDING_FOUND)
		fprintf(answer, " %u", insn_number(access));
	else
		fputs(outcome == PRECEDING_NONE ? " none" : " in doubt", answer);
}

START_TEST(a_sample_goes_back_over_three_quick_steps)
{
	static const struct program_row rows[] = {
		{ LOAD "compare x1, 0; nop; beq 99; return", "0" },
		{ LOAD "jump 2; return", "0" },
		{ LOAD "beq 2; return", "0" },
		{ "x0 = sum x0+8 " LOAD "return", "0" },
		{ LOAD "4x nop; return", "none" },
		{ LOAD "slow; return", "none" },
		{ LOAD "x1 = multiply x1, x1; return", "none" },
		{ LOAD "x2 = sum x1 x1 = multiply x1, x1; return", "none" },
		{ LOAD "beq 3; nop; return", "in doubt" },
		{ LOAD "fixup 3 jump 3; slow; return", "in doubt" },
		{ "return; here nop; " LOAD "jump 1", "in doubt" },
	};

	check_programs(write_preceding, rows);
}
END_TEST

static void write_copies(struct code *code, const struct step *here, FILE *answer)
{
	if (only_copies(code, &code->blocks.at[here->block]))
		fputs(" copies", answer);
}

#define STEP "x0 = sum x0+24; "

START_TEST(a_copy_moves_three_words_or_more_and_steps_two_pointers)
{
	static const struct program_row rows[] = {
		{ "3x " LOAD "2x store x1, x2; 2x " STEP "compare x0, x3; bne 0", "copies" },
		{ "3x " LOAD "3x store x1, x2; " STEP "here x2 = sum x2+24 bne 0; " STEP "return",
		  "copies" },
		{ "2x " LOAD "2x store x1, x2; 2x " STEP "bne 0", "" },
		{ "3x " LOAD "store x1, x2; 2x " STEP "bne 0", "" },
		{ "3x " LOAD "3x store x1, x2; 3x " STEP "bne 0", "" },
		{ "3x d0 = load x0 float; 3x store d1, x2; 2x " STEP "bne 0", "" },
	};

	check_programs(write_copies, rows);
}
END_TEST

static void write_stub(struct code *code, const struct step *here, FILE *answer)
{
	struct callees callees = { .code = code };
	const struct stub *stub = stub_at(&callees, code->entry);

	(void)here;
	ck_assert_ptr_nonnull(stub);
	fprintf(answer, " %u %s%s%s", insn_number(stub->destination), stub->name ?: "-",
		stub->is_external ? " external" : "",
		stub->callee && stub->callee->noreturn ? " noreturn" : "");
	callees_free(&callees);
}

START_TEST(a_call_leads_through_stubs_to_a_name)
{
	static const struct program_row rows[] = {
		{ "function abort return", "0 abort external noreturn" },
		{ "function _ZSt16__throw_bad_castv return",
		  "0 _ZSt16__throw_bad_castv external noreturn" },
		{ "function runtime.gopanic return", "0 runtime.gopanic noreturn" },
		{ "function _ZSt4sort return", "0 _ZSt4sort external" },
		{ "function my__throw_error return", "0 my__throw_error external" },
		{ "function abort slow; entry return", "1 -" },
		/* A direct jump is a stub only under a label that is no function. */
		{ "label veneer jump 1; function f return", "1 f external" },
		{ "function g jump 1; function f return", "0 g external" },
		{ "jump 1; function f return", "0 -" },
		/* An indirect jump is one if up to eight instructions only compute its target. */
		{ "x17 = sum 0 x16 = sum 0x1008; jump x16; function f return", "2 f external" },
		{ "x16 = sum 0x1020; 6x nop; jump x16; function f return", "8 f external" },
		{ "x16 = sum 0x1024; 7x nop; jump x16; function f return", "0 -" },
		{ "x16 = sum 0x100c; store x1, x0; jump x16; function f return", "0 -" },
		{ "x16 = load 0x1008; jump x16; function f return", "0 -" },
		{ "x16 = sum 0x100c; jump 2; jump x16; function f return", "0 -" },
		{ "x16 = sum 0x100c; call 2; jump x16; function f return", "0 -" },
	};

	check_programs(write_stub, rows);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, a_compared_number_is_traced_back_to_its_load);
	tcase_add_test(tcase, a_branch_shows_a_number_on_one_of_its_edges);
	tcase_add_test(tcase, a_switch_shows_the_number_of_its_entry);
	tcase_add_test(tcase, a_stored_register_may_hold_a_constant);
	tcase_add_test(tcase, a_copy_of_a_register_that_tested_as_zero_is_zero);
	tcase_add_test(tcase, a_sample_goes_back_over_three_quick_steps);
	tcase_add_test(tcase, a_copy_moves_three_words_or_more_and_steps_two_pointers);
	tcase_add_test(tcase, a_call_leads_through_stubs_to_a_name);
}
