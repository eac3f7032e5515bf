// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Traces the number that a branch or a switch tests back to the load that gave it. */
#include "lib/code/cases.h"

#define MAX_TRACED_STEPS 48
#define MAX_TESTS 32

/* A number in the form (result of @load & @mask) + @added. Without a load it is just @added. */
struct trace {
	const struct op *load;
	uint32_t step;
	uint64_t mask, added;
};

/* A place between two operations. */
struct point {
	const struct step *step;
	const struct op *op;
	unsigned int steps_left;
};

static bool is_constant(const struct sum *sum)
{
	return sum->base == CELL_NONE && sum->index == CELL_NONE && !sum->special;
}

static const struct op *setter_in(const struct step *step, const struct op *end, uint8_t cell)
{
	while (end-- > step->ops)
		if (end->dst == cell)
			return end;
	return NULL;
}

/* Moves *@point back to the operation that has set @cell. False if that is not known. */
static bool find_setter(const struct code *code, struct point *point, uint8_t cell)
{
	const struct step *step = point->step;

	if (cell == CELL_TEMP0 || cell == CELL_TEMP1)
		return (point->op = setter_in(step, point->op, cell));
	while (bit_of_cell(cell) && point->steps_left && (step = only_predecessor(code, step))) {
		point->steps_left--;
		if (step->flow == FLOW_CALL && (code->regs.caller_saved >> cell & 1))
			return false;
		if (step->written >> cell & 1) {
			point->step = step;
			return (point->op = setter_in(step, step->ops + step->op_count, cell));
		}
	}
	return false;
}

/*
 * Adds the effect of @op to @trace, and returns the cell that @op reads. Returns CELL_OTHER if a
 * trace cannot express @op.
 */
static uint8_t step_back(const struct op *op, struct trace *trace)
{
	const struct sum *sum = &op->sum;

	if (op->kind == OP_AND && is_constant(sum)) {
		trace->mask &= (uint64_t)sum->disp;
		return op->src;
	}
	if (op->kind == OP_EXTRACT && !op->field_shift && op->field_bits) {
		trace->mask &= low_bits(op->field_bits);
		return op->src;
	}
	if (op->kind != OP_SUM || sum->special || (sum->disp && (~trace->mask & UINT8_MAX)))
		return CELL_OTHER;
	trace->added += (uint64_t)sum->disp;
	if (sum->index == CELL_NONE)
		return sum->base;
	return sum->base == CELL_NONE && sum->scale == 1 ? sum->index : CELL_OTHER;
}

/* Traces what @cell holds before the operation @op of @step. */
static bool trace_cell(const struct code *code, const struct step *step, const struct op *op,
		       uint8_t cell, struct trace *trace)
{
	struct point point = { step, op, MAX_TRACED_STEPS };

	*trace = (struct trace){ .mask = UINT64_MAX };
	while (cell != CELL_NONE) {
		if (!find_setter(code, &point, cell) || point.op->conditional)
			return false;
		if (point.op->kind == OP_LOAD) {
			trace->load = point.op;
			trace->step = (uint32_t)(point.step - code->steps.at);
			trace->mask &= low_bits(point.op->size * 8U);
			return true;
		}
		cell = step_back(point.op, trace);
	}
	return trace->mask == UINT64_MAX;
}

bool constant_stored(const struct code *code, const struct step *step, const struct op *store,
		     uint64_t *constant)
{
	struct trace trace = { .added = store->imm };

	if (!store->has_imm && (store->src == CELL_NONE ||
				!trace_cell(code, step, store, store->src, &trace) || trace.load))
		return false;
	*constant = trace.added & low_bits(store->size * 8U);
	return true;
}

/* Finds the comparison or bit test that decides the branch at *@step, and moves *@step to it. */
static const struct op *find_test(const struct code *code, const struct step **step)
{
	for (int n = 0; *step && n < MAX_TRACED_STEPS; n++, *step = only_predecessor(code, *step)) {
		for (const struct op *op = (*step)->ops + (*step)->op_count; op-- > (*step)->ops;)
			if (op->kind == OP_COMPARE || (op->kind == OP_AND && op->dst == CELL_NONE))
				return op;
		if ((*step)->changes_flags)
			break;
	}
	return NULL;
}

/* Traces the two sides of the test at @branch: a loaded number, and a constant. */
static bool trace_test(const struct code *code, const struct step *branch, struct trace *tested,
		       uint64_t *constant)
{
	const struct step *step = branch;
	const struct op *test;
	struct trace other;

	*constant = 0;
	if (branch->zero_cell != CELL_NONE && !branch->op_count)
		return trace_cell(code, step, step->ops, step->zero_cell, tested) && tested->load;
	test = find_test(code, &step);
	if (!test || test->sum.index != CELL_NONE ||
	    !trace_cell(code, step, test, test->src, tested) ||
	    !trace_cell(code, step, test, test->sum.base, &other) || !tested->load == !other.load)
		return false;
	if (other.load) {
		struct trace number = *tested;

		*tested = other;
		other = number;
	}
	other.added += (uint64_t)test->sum.disp;
	if (test->kind == OP_AND)
		tested->mask &= other.added;
	else
		*constant = other.added;
	return test->kind != OP_AND || !tested->added;
}

/*
 * Finds what @branch proves on its edge to @pc. A clear bit tells little, so a masked number counts
 * only if it is not 0.
 */
static bool case_of_branch(const struct code *code, const struct step *branch, uint64_t pc,
			   struct known_case *found)
{
	enum condition condition = branch->zero_cell == CELL_NONE ? branch->condition :
				   branch->branches_on_zero	  ? COND_EQUAL :
								    COND_NOT_EQUAL;
	struct trace tested;
	uint64_t constant;

	if (branch->flow != FLOW_BRANCH ||
	    (condition != COND_EQUAL && condition != COND_NOT_EQUAL) ||
	    !trace_test(code, branch, &tested, &constant))
		return false;
	*found = (struct known_case){ tested.load, tested.step, tested.mask,
				      (constant - tested.added) & tested.mask };
	if ((condition == COND_EQUAL) == (branch->target == pc))
		return found->value || tested.mask == low_bits(tested.load->size * 8U);
	found->value ^= tested.mask;
	return count_ones(tested.mask) == 1 && found->value;
}

/*
 * Traces the index of a jump table. That is the number which the preceding branch checked against a
 * bound, or else the index of the block's last load.
 */
static bool trace_index(const struct code *code, const struct block *block, struct trace *index)
{
	const struct step *first = &code->steps.at[block->first_step];
	const struct step *check = only_predecessor(code, first);
	uint64_t limit;

	if (check && check->flow == FLOW_BRANCH && check->condition >= COND_BELOW)
		return trace_test(code, check, index, &limit);
	for (const struct step *step = first + block->step_count; step-- > first;)
		for_each_op(op, step)
			if (op->kind == OP_LOAD)
				return op->sum.index != CELL_NONE && op->sum.scale == op->size &&
				       trace_cell(code, step, op, op->sum.index, index) &&
				       index->load;
	return false;
}

static bool case_of_switch(const struct code *code, const struct block *table_block,
			   uint32_t first_step, struct known_case *found)
{
	const struct block *from = &code->blocks.at[code->preds.at[table_block->first_pred]];
	const struct jump_table *table = &code->tables.at[last_step_of(code, from)->table];
	const struct table_target *target = &code->table_targets.at[table->first];
	const struct table_target *end = target + table->count;
	struct trace tested;

	while (target < end && target->step != first_step)
		target++;
	if (!spend(code->budget, table->count) || target == end || target->entry == NO_INDEX ||
	    !trace_index(code, from, &tested))
		return false;
	*found = (struct known_case){ tested.load, tested.step, tested.mask,
				      (target->entry - tested.added) & tested.mask };
	return true;
}

static bool case_on_entry(const struct code *code, const struct block *block,
			  struct known_case *found)
{
	const struct block *pred;

	if (block->pred_count != 1 || block->orphan || !block->step_count ||
	    !code->preds.at[block->first_pred])
		return false;
	pred = &code->blocks.at[code->preds.at[block->first_pred]];
	if (pred->step_count)
		return case_of_branch(code, last_step_of(code, pred),
				      code->steps.at[block->first_step].pc, found);
	return pred->pred_count == 1 && case_of_switch(code, pred, block->first_step, found);
}

size_t known_cases(const struct code *code, const uint32_t *dominators, uint32_t block,
		   struct known_case cases[MAX_CASES])
{
	size_t count = 0;

	for (int n = 0; n < MAX_TESTS && block && count < MAX_CASES; n++, block = dominators[block])
		count += case_on_entry(code, &code->blocks.at[block], &cases[count]);
	return count;
}
