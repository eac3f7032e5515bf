// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs one instruction on the state. */
#include "lib/infer/rules/rules.h"

static int64_t start_of(const struct value *address)
{
	return address->stride ? 0 : address->offset;
}

/* Code that picks one of two members may pick their offset, which is then no array's index. */
static bool picks_member(struct analysis *an, const struct value *pointer,
			 const struct value *offset)
{
	struct value one, other, either;
	struct view view;

	if (!offset->stride || !value_is_null_like(offset) || !variable_view(an, pointer, &view) ||
	    (pointer->kind != VALUE_POINTER && !type_is_aggregate(view.type)))
		return false;
	one = value_plus(&an->domain, *pointer, offset->offset);
	other = value_plus(&an->domain, one, offset->stride);
	either = value_join(&an->domain, &one, &other, false);
	return either.kind != pointer->kind ||
	       (either.kind == VALUE_POINTER && either.type != pointer->type);
}

static struct value add_index(struct analysis *an, struct value base, struct value index,
			      const struct sum *sum)
{
	struct value result;

	if (sum->index_bits && sum->index_bits < word_size(an) * 8)
		index = value_extend(index, sum->index_bits, sum->index_signed);
	if (an->virtual_loads && sum->scale == 1) {
		if (reach_virtual_base(an, &base, &index))
			return base;
		if (reach_virtual_base(an, &index, &base))
			return index;
	}
	if (sum->scale == -1)
		return value_subtract(&an->domain, base, index);
	index = value_scale(index, sum->scale);
	if (sum->base == CELL_NONE)
		return index;
	if (picks_member(an, &base, &index) || picks_member(an, &index, &base))
		return value_unknown(REASON_INDEX);
	result = value_add(&an->domain, base, index);
	if (result.kind == VALUE_ADDRESS &&
	    (base.kind == VALUE_ADDRESS) != (index.kind == VALUE_ADDRESS))
		result.start = start_of(base.kind == VALUE_ADDRESS ? &base : &index);
	return result;
}

/* Removes and returns what has been subtracted from a variable number. */
static uint64_t take_negative_part(const struct analysis *an, struct value *value)
{
	int64_t offset = value->offset;

	if (offset >= 0 || offset == INT64_MIN ||
	    (value->kind != VALUE_UNKNOWN && (value->kind != VALUE_NUMBER || !value->stride)))
		return 0;
	*value = value_plus(&an->domain, *value, -offset);
	return (uint64_t)offset;
}

/*
 * The arithmetic drops a constant that is subtracted from an index, which is right for C. An
 * array's lower bound must be kept, though: the compiler merges it with the array's offset, and
 * fit_lower_bounds() tells the two apart.
 */
static struct value add_biased_index(struct analysis *an, struct value base, const struct sum *sum)
{
	struct value index = read_cell(an, sum->index);
	uint64_t bias = take_negative_part(an, &base) +
			take_negative_part(an, &index) * (uint64_t)(int64_t)sum->scale;

	return value_plus(&an->domain, add_index(an, base, index, sum), (int64_t)bias);
}

/* A large displacement that is added to a plain number may be the address of an array. */
static struct value add_displacement(const struct analysis *an, struct value value,
				     const struct sum *sum)
{
	bool from_number = value.kind == VALUE_NUMBER || value.kind == VALUE_UNKNOWN;
	struct value constant;

	/* The displacement is the second half of a constant that takes two instructions. */
	if (value_is_exact(&value, VALUE_NUMBER) && !value_is_null_like(&value) && sum->disp &&
	    !value.cast.type && !sum->special && !sum->pc_relative && sum->index == CELL_NONE)
		return value_constant(&an->domain,
				      (int64_t)((uint64_t)value.offset + (uint64_t)sum->disp),
				      false);
	if (!sum->pc_relative && (!from_number || (sum->disp > -4096 && sum->disp < 4096)))
		return value_plus(&an->domain, value, sum->disp);
	constant = value_constant(&an->domain, sum->disp, sum->pc_relative);
	return value_add(&an->domain, value, constant);
}

static __attribute__((noinline)) struct value evaluate_any_sum(struct analysis *an,
							       const struct sum *sum)
{
	struct value value = read_cell(an, sum->base);

	if (sum->index != CELL_NONE)
		value = an->code->language->zero_based ?
				add_index(an, value, read_cell(an, sum->index), sum) :
				add_biased_index(an, value, sum);
	value = add_displacement(an, value, sum);
	if (!sum->special)
		return value;
	if (sum->special == BASE_THREAD || sum->special == BASE_PERCPU ||
	    value_is_exact(&value, VALUE_NUMBER)) {
		struct value base = special_base(an, sum->special);

		return base.kind == VALUE_UNKNOWN ? base : value_add(&an->domain, base, value);
	}
	return value_unknown(REASON_SEGMENT);
}

/* Most sums are a pointer plus a constant. They take a fast path that copies fewer values. */
struct value evaluate_sum(struct analysis *an, const struct sum *sum)
{
	if (sum->base < CELL_TEMP0 && sum->index == CELL_NONE && !sum->special &&
	    !sum->pc_relative && an->cells[sum->base].kind > VALUE_NUMBER)
		return sum->disp ? value_plus(&an->domain, an->cells[sum->base], sum->disp) :
				   an->cells[sum->base];
	return evaluate_any_sum(an, sum);
}

static struct value multiply(struct analysis *an, const struct op *op)
{
	struct sum operand = op->sum;
	struct value product;

	operand.base = CELL_NONE;
	operand.scale = 1;
	product = read_cell(an, op->src);
	if (operand.index_bits)
		product = value_extend(product, operand.index_bits, operand.index_signed);
	product = value_scale(value_multiply(product, evaluate_sum(an, &operand)), op->sum.scale);
	return value_add(&an->domain, read_cell(an, op->sum.base), product);
}

static struct value compute(struct analysis *an, const struct op *op)
{
	struct value operand, source;

	if (op->kind == OP_MULTIPLY)
		return multiply(an, op);
	if (op->kind == OP_SUM && op->sum.index != CELL_NONE)
		recall_use(an, op->sum.base, false);
	operand = evaluate_sum(an, &op->sum);
	if (op->kind == OP_SUM)
		return operand;
	source = read_cell(an, op->src);
	if (op->kind == OP_SELECT)
		return value_join(&an->domain, &source, &operand, false);
	if (op->kind == OP_AND && op->dst == an->regs->sp && source.kind == VALUE_FRAME)
		return value_at(VALUE_FRAME, REALIGNED_FRAME);
	return value_bitwise(&an->domain, op, source, operand);
}

static struct value run_arithmetic(struct analysis *an, const struct op *op)
{
	struct value result = compute(an, op);

	if (op->size < word_size(an))
		return value_extend(result, op->size * 8, false);
	if (result.kind != VALUE_FRAME)
		return result;
	/*
	 * SP gets a fresh value, so that a fact about one address in the frame does not reach it.
	 */
	if (op->dst == an->regs->sp && op->stack_op && result.stride)
		return value_at(VALUE_FRAME, REALIGNED_FRAME);
	if (op->dst == an->regs->sp)
		return result.stride ? value_unknown(REASON_SPILL) :
				       value_at(VALUE_FRAME, result.offset);
	if (op->sum.base == an->regs->sp || op->sum.base == an->regs->frame_pointer)
		result.origin = result.delta = 0;
	if (op->dst != an->regs->frame_pointer || op->sum.base != an->regs->sp || an->block > 1)
		note_escape(an, &result);
	return result;
}

static struct value run_op(struct analysis *an, const struct op *op, unsigned int nth)
{
	struct value result = op_is_access(op) ? run_access(an, op, nth) : run_arithmetic(an, op);

	if (op->conditional) {
		struct value old = read_cell(an, op->dst);

		result = value_join(&an->domain, &old, &result, false);
	}
	if (an->inlined && an->inlined[an->step].ends)
		learn_yield(an, op, &result);
	if (!result.origin) {
		result.origin = step_origin(an->step, nth);
		result.delta = 0;
	}
	return result;
}

/*
 * All operations of a step read the old registers, so the results are written at the end. Returns
 * the cells that the operations set.
 */
static __attribute__((noinline)) uint64_t run_ops(struct analysis *an, const struct step *step)
{
	struct value results[INSN_MAX_OPS];
	const struct op *ops = step->ops;
	uint64_t defined = 0;

	for (unsigned int i = 0; i < step->op_count; i++) {
		if (ops[i].dst > CELL_TEMP1 && !op_is_access(&ops[i]))
			continue;
		results[i] = run_op(an, &ops[i], i);
		if (ops[i].dst == CELL_TEMP0 || ops[i].dst == CELL_TEMP1)
			an->temps[ops[i].dst - CELL_TEMP0] = results[i];
	}
	if (step->target_cell != CELL_NONE)
		an->jump_target = read_cell(an, step->target_cell);
	for (unsigned int i = 0; i < step->op_count; i++) {
		if (ops[i].dst >= an->regs->count)
			continue;
		an->cells[ops[i].dst] = results[i];
		defined |= bit_of_cell(ops[i].dst);
	}
	return defined;
}

/* A branch or a comparison of registers changes no value. */
static bool only_steers(const struct step *step)
{
	return step->target_cell == CELL_NONE &&
	       (!step->op_count ||
		(step->op_count == 1 && step->ops->dst > CELL_TEMP1 && !op_is_access(step->ops)));
}

uint64_t run_step(struct analysis *an)
{
	const struct step *step = current_step(an);
	uint64_t defined, written;

	if (an->uses.of_unions && is_collecting(an))
		note_operands(an);
	defined = only_steers(step) ? 0 : run_ops(an, step);
	written = step->written | defined;
	for (uint64_t left = step->written & ~defined; left; left &= left - 1) {
		unsigned int cell = (unsigned int)__builtin_ctzll(left);

		an->cells[cell] = value_unknown(REASON_INSTRUCTION);
		an->cells[cell].origin = step_origin(an->step, CLOBBER_TAG(cell));
	}
	if (an->summary && step->flow != FLOW_NEXT && an->round == ROUND_ANSWER)
		note_for_summary(an);
	if (step->flow == FLOW_CALL)
		written |= run_call(an);
	else if (step->flow == FLOW_JUMP || step->flow == FLOW_RETURN)
		run_exit(an);
	return written;
}
