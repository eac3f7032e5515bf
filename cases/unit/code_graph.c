// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The steps, blocks, dominators and live registers of the programs of programs.h. */
#include "cases/unit/support/programs.h"
#include "lib/code/callees.h"

static void write_steps(struct code *code, const struct step *here, FILE *answer)
{
	(void)here;
	vec_for_each(step, &code->steps) {
		fprintf(answer, " %u%s", insn_number(step->pc), step->is_tail ? "(tail)" : "");
		if (step->length != PROGRAM_INSN_SIZE)
			fprintf(answer, "-%u", insn_number(step->pc + step->length) - 1);
	}
}

START_TEST(padding_is_one_step_and_a_call_may_have_a_tail)
{
	static const struct program_row rows[] = {
		{ "slow; 3x pad; return", "0 1-3 4" },
		{ "64x pad", "0-62 63" },
		{ "nop; pad; nop; trap; pad; trap", "0 1 2 3 4 5" },
		{ "pad; gap; pad", "0 2" },
		{ "tails call 9; nop; nop; call 9; x2 = load x31 stack", "0 1(tail) 2 3 4(tail)" },
		{ "tails call 9; x2 = load x0; call 9; store x2, x31 stack", "0 1 2 3" },
		{ "tails call 9; slow; x2 = load x31 stack", "0 1 2" },
		{ "call 9; nop", "0 1" },
	};

	check_programs(write_steps, rows);
}
END_TEST

static void write_classes(struct code *code, const struct step *here, FILE *answer)
{
	static const char *const names[] = {
		[CLASS_INTEGER] = "integer", [CLASS_FLOAT] = "float", [CLASS_VECTOR] = "vector"
	};

	(void)here;
	vec_for_each(op, &code->ops)
		if (op_is_access(op))
			fprintf(answer, " %s", names[op->reg_class]);
}

#define LOAD_FLOAT "d0 = load x0 float"
#define STORE_FLOAT "store d0, x1 float"

START_TEST(a_float_that_is_copied_or_converted_changes_its_class)
{
	static const struct program_row rows[] = {
		{ LOAD_FLOAT "; " STORE_FLOAT, "vector vector" },
		{ LOAD_FLOAT "; clobber d0; " STORE_FLOAT, "float float" },
		{ LOAD_FLOAT "; store d0, x1 vector", "float vector" },
		{ "d1 = load x0 float; d0 = load x0 vector; " STORE_FLOAT, "float vector float" },
		{ STORE_FLOAT "; " STORE_FLOAT, "float float" },
		{ "x0 = sum 8 " LOAD_FLOAT " d1 = load x0 float; x1 = sum 8 " STORE_FLOAT
		  " store d1, x1 float",
		  "vector vector vector vector" },
		/* A conversion counts up to the next call or jump. */
		{ LOAD_FLOAT "; beq 9; from-int d0", "integer" },
		{ LOAD_FLOAT "; call 9; from-int d0", "float" },
		{ LOAD_FLOAT "; clobber d0; from-int d0 to-int d1", "float" },
		{ "to-int d0; beq 9; x1 = sum 8 " STORE_FLOAT, "integer" },
		{ "to-int d0; jump 2; " STORE_FLOAT, "float" },
	};

	check_programs(write_classes, rows);
}
END_TEST

/* A block is named after its first instruction. */
static void write_block(const struct code *code, const char *before, size_t number, FILE *answer)
{
	const struct block *block = &code->blocks.at[number];

	if (block->step_count)
		fprintf(answer, "%s%u", before, insn_number(code->steps.at[block->first_step].pc));
	else if (number)
		fprintf(answer, "%stable%zu", before,
			number + code->tables.count - code->blocks.count);
	else
		fprintf(answer, "%sin", before);
}

static void write_graph(struct code *code, const struct step *here, FILE *answer)
{
	bool has_orphans = false;

	(void)here;
	for (size_t from = 0; from < code->blocks.count; from++) {
		const struct block *block = &code->blocks.at[from];
		unsigned int written = 0;

		write_block(code, " ", from, answer);
		fprintf(answer, "%s%s%s", block->padding ? "(padding)" : "",
			block->orphan ? "(orphan)" : "", block->loop_head ? "(loop)" : "");
		has_orphans |= block->orphan;
		for (size_t to = 0; to < code->blocks.count; to++)
			for (uint32_t i = 0; i < block->succ_count; i++)
				if (code->succs.at[block->first_succ + i] == to)
					write_block(code, written++ ? "," : ">", to, answer);
	}
	ck_assert_int_eq(code->has_orphans, has_orphans);
}

START_TEST(edges_follow_the_flow)
{
	static const struct program_row rows[] = {
		{ "beq 2; slow; return", "in>0 0>1,2 1>2 2" },
		{ "return; entry slow; jump 0", "in>1 0 1>0" },
		{ "switch 1,2; switch 3,2; return; return",
		  "in>0 0>table0 1>table1 2 3 table0>1,2 table1>2,3" },
		/* A trap falls through only to code that nothing else leads to. */
		{ "slow; trap; return", "in>0 0>2 2" },
		{ "beq 2; trap; return", "in>0 0>1,2 1 2" },
		{ "slow; trap; gap; return", "in>0 0 3(orphan)" },
		/* Code that is not reached is padding or starts at an orphan. */
		{ "return; nop", "in>0 0 1(padding)" },
		{ "return; nop; pad; slow; return", "in>0 0 1(padding) 3(orphan)" },
		{ "slow; gap; return", "in>0 0 2(orphan)" },
		{ "return; return; jump 1", "in>0 0 1 2(orphan)>1" },
		{ "return; slow; jump 1", "in>0 0 1(orphan)(loop)>1" },
		{ "return; switch 2; return", "in>0 0 1(orphan)>table0 2 table0>2" },
		/* A kernel's tables add edges, where both ends are in the routine. */
		{ "fixup 3 slow; slow; return; return", "in>0 0>1,3 1 3" },
		{ "fixup 9 slow; return", "in>0 0" },
		{ "slow; slow; return; slow; replaces 1 slow", "in>0 0>1,4 1 3(orphan) 4" },
		{ "slow; return; replaces 9 slow; replaces 0 slow", "in>0,3 0 2(orphan) 3" },
	};

	check_programs(write_graph, rows);
}
END_TEST

START_TEST(a_predicated_block_may_be_skipped)
{
	static const struct program_row rows[] = {
		{ "flags; if 2 slow; if 3 slow; return", "in>0 0>1,2 1>3 2>3 3" },
		{ "if 2 flags; if 2 slow; return", "in>0,2 0>1,2 1>2 2" },
		{ "if 2 slow; gap; return", "in>0 0 2(orphan)" },
		{ "if 2 slow", "in>0 0" },
		/* A branch on the same test is taken on just the paths that meet it. */
		{ "if 2 slow; if 2 beq 3; slow; return", "in>0,2 0>3 2>3 3" },
		{ "if 2 slow; if 3 bne 3; slow; return", "in>0,1 0>2 1>3 2>3 3" },
		{ "if 3 slow; if 2 beq 3; slow; return", "in>0,1 0>2 1>3 2>3 3" },
		{ "if 4 slow; if 2 beq 3; slow; return", "in>0,1 0>1 1>2,3 2>3 3" },
		{ "if 2 flags; if 2 beq 3; slow; return", "in>0,1 0>1 1>2,3 2>3 3" },
		{ "if 2 beq 2; slow; return", "in>0 0>1,2 1>2 2" },
	};

	check_programs(write_graph, rows);
}
END_TEST

static void write_entries(struct code *code, const struct step *here, FILE *answer)
{
	(void)here;
	for (uint32_t i = 0; i < code->blocks.at->succ_count; i++)
		write_block(code, " ", code->succs.at[code->blocks.at->first_succ + i], answer);
}

START_TEST(an_edge_skips_32_blocks_at_most)
{
	static const struct program_row rows[] = {
		{ "31x if 2 flags; return", "0 31" },
		{ "40x if 2 flags; return", "0 32" },
	};

	check_programs(write_entries, rows);
}
END_TEST

static void write_dominators(struct code *code, const struct step *here, FILE *answer)
{
	const uint32_t *dominators = find_dominators(code);

	(void)here;
	ck_assert_ptr_nonnull(dominators);
	for (size_t number = 1; number < code->blocks.count; number++) {
		write_block(code, " ", number, answer);
		write_block(code, "<", dominators[number], answer);
	}
}

START_TEST(a_dominator_is_on_all_paths)
{
	static const struct program_row rows[] = {
		{ "jump 1; beq 3; jump 4; jump 4; return", "0<in 1<0 2<1 3<1 4<1" },
		{ "jump 1; jump 2; beq 2; return", "0<in 1<0 2<1 3<2" },
		{ "beq 2; jump 3; jump 4; jump 4; jump 3", "0<in 1<0 2<0 3<0 4<0" },
		{ "jump 2; slow; return", "0<in 1<in 2<in" },
	};
	uint32_t chain[259] = { 0 };

	check_programs(write_dominators, rows);
	for (uint32_t block = 1; block < ARRAY_SIZE(chain); block++)
		chain[block] = block - 1;
	ck_assert(dominates(chain, 1, 257));
	ck_assert(!dominates(chain, 1, 258));
	ck_assert(!dominates(chain, 2, 1));
}
END_TEST

/* Function 100 returns nothing, 101 takes x1 and x2 and has a result, and 102 resolves TLS. */
static const struct callee *callee_at(uint64_t target, union callee_draft *draft)
{
	static const struct type number = { .kind = TYPE_INTEGER };

	draft->callee = (struct callee){ .result = &void_type, .cell = CELL_NONE };
	if (insn_number(target) == 101) {
		draft->callee.result = &number;
		draft->callee.argument_count = 2;
		draft->callee.arguments[0].cell = 1;
		draft->callee.arguments[1].cell = 2;
	}
	if (insn_number(target) == 102)
		draft->callee.kind = CALLEE_TLS_RESOLVER;
	return &draft->callee;
}

/* SP and the frame pointer are always live, so they are written only if they are missing. */
static void write_live(struct code *code, const struct step *here, FILE *answer)
{
	const struct registers *regs = &code->regs;
	const struct callee *of_step[8] = { NULL };
	union callee_draft draft = { 0 };
	uint64_t live[8] = { 0 };

	(void)here;
	vec_for_each(step, &code->steps)
		if (step->flow == FLOW_CALL)
			of_step[step - code->steps.at] = callee_at(step->target, &draft);
	find_live_registers(&(struct callees){ .code = code, .of_step = of_step }, live);
	for (size_t number = 0; number < code->blocks.count; number++) {
		uint64_t cells =
			live[number] ^ bit_of_cell(regs->sp) ^ bit_of_cell(regs->frame_pointer);

		write_block(code, " ", number, answer);
		if (!(regs->caller_saved & ~cells)) {
			fputs(":caller-saved", answer);
			cells &= ~regs->caller_saved;
		}
		for (; cells; cells &= cells - 1)
			fprintf(answer, ":%s", regs->names[__builtin_ctzll(cells)]);
	}
}

START_TEST(a_register_is_live_if_it_is_read_before_it_is_written)
{
	static const struct program_row rows[] = {
		{ "x1 = sum x2; x0 = sum x1; return", "in:x2 0:x2" },
		{ "x0 = sum x1 maybe; return", "in:x0:x1 0:x0:x1" },
		{ "x1 = sum 0; beq 3; x3 = sum x2; x0 = sum x1; return",
		  "in:x2 0:x2 2:x1:x2 3:x1" },
		{ "call 100; return", "in:x0 0:x0" },
		{ "call 101; return", "in:x1:x2 0:x1:x2" },
		{ "x1 = sum 0; call 101; return", "in:x2 0:x2" },
		{ "call 102; trap", "in:caller-saved 0:caller-saved" },
		{ "call x19; trap", "in:caller-saved:x19 0:caller-saved:x19" },
	};

	check_programs(write_live, rows);
}
END_TEST

START_TEST(the_work_limit_stops_only_one_routine)
{
	struct budget budget = { 0 };

	ck_assert(spend(&budget, MAX_WORK));
	ck_assert(!has_failed(&budget));
	ck_assert(!spend(&budget, 1));
	ck_assert(has_failed(&budget));
	ck_assert(forgive_limit(&budget));
	note_success(&budget, false);
	ck_assert(!forgive_limit(&budget));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, padding_is_one_step_and_a_call_may_have_a_tail);
	tcase_add_test(tcase, a_float_that_is_copied_or_converted_changes_its_class);
	tcase_add_test(tcase, edges_follow_the_flow);
	tcase_add_test(tcase, a_predicated_block_may_be_skipped);
	tcase_add_test(tcase, an_edge_skips_32_blocks_at_most);
	tcase_add_test(tcase, a_dominator_is_on_all_paths);
	tcase_add_test(tcase, a_register_is_live_if_it_is_read_before_it_is_written);
	tcase_add_test(tcase, the_work_limit_stops_only_one_routine);
}
