// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Checks a fit against the end of its loop. A loop that copies a struct in blocks starts like an
 * unrolled loop over the array at that offset. But it runs past the array, and so does its tail.
 */
#include "lib/infer/rules/rules.h"

static bool is_written_later(const struct analysis *an, const struct block *block, uint8_t cell)
{
	for (uint32_t step = block == &an->code->blocks.at[an->block] ? an->step : UINT32_MAX;
	     cell < an->regs->count && step < block->first_step + block->step_count; step++)
		if (an->code->steps.at[step].written >> cell & 1)
			return true;
	return false;
}

/* Returns the positive constant that @block adds to @cell, or 0. */
static uint64_t step_of(const struct analysis *an, const struct block *block, uint8_t cell)
{
	for (uint32_t n = 0; n < block->step_count; n++) {
		const struct step *step = &an->code->steps.at[block->first_step + n];

		for_each_op(op, step)
			if (op->kind == OP_SUM && op->dst == cell && op->sum.base == cell &&
			    op->sum.disp > 0)
				return (uint64_t)op->sum.disp;
	}
	return 0;
}

/* Returns how many iterations the pointer in @moving needs to reach the one in @end, or 0. */
static uint64_t rounds_until(const struct analysis *an, const struct block *block, uint8_t moving,
			     uint8_t end)
{
	struct value from = read_cell(an, moving), to = read_cell(an, end);
	uint64_t step = step_of(an, block, moving);

	if (from.kind <= VALUE_NUMBER || from.kind > VALUE_POINTER || !step ||
	    !value_is_exact(&to, from.kind) ||
	    (from.kind == VALUE_POINTER && from.type != to.type) || to.offset <= from.offset ||
	    is_written_later(an, block, end))
		return 0;
	return ((uint64_t)to.offset - (uint64_t)from.offset) / step;
}

/* If @block is a whole loop that ends when two registers meet, returns their comparison. */
static const struct op *end_check(const struct analysis *an, const struct block *block)
{
	const struct step *last = last_step_of(an->code, block);
	const struct op *check;

	if (last->target != an->code->steps.at[block->first_step].pc ||
	    last->condition != COND_NOT_EQUAL || !(check = last_comparison(an->code, block)))
		return NULL;
	return check->sum.index == CELL_NONE ? check : NULL;
}

static uint64_t rounds_left(const struct analysis *an, const struct block *block,
			    const struct op *check)
{
	return rounds_until(an, block, check->src, check->sum.base) ?:
		       rounds_until(an, block, check->sum.base, check->src);
}

/*
 * If the number of iterations is unknown, a copy loop counts as endless, and any other loop as
 * having two.
 */
static uint64_t rounds_of_loop(const struct analysis *an, const struct block *block)
{
	const struct op *check = end_check(an, block);

	if (!check)
		return 0;
	return rounds_left(an, block, check) ?: only_copies(an->code, block) ? UINT64_MAX : 2;
}

static bool overruns(const struct analysis *an, const struct op *op, const struct value *address,
		     const struct fit *fit)
{
	const struct block *block = &an->code->blocks.at[an->block];
	uint64_t rounds = rounds_of_loop(an, block);
	uint64_t step = rounds ? step_of(an, block, op->sum.base) : 0;

	/* Unless the loop is a copy, an unknown index means that it may start at any element. */
	if (step && (address->flags & VALUE_FREE) && !only_copies(an->code, block))
		return false;
	return step > op->size && (!fit->whole_steps || step != address->stride) &&
	       rounds > (fit->array_left + step - 1) / step;
}

void check_loop_bound(const struct analysis *an, const struct op *op, const struct value *address,
		      struct resolution *resolution)
{
	const struct fit *fit = resolution->fits.at;

	if (!resolution->fits.count || !address->stride || !fit->array_left || fit->type->extends ||
	    !uses_rule(&an->domain, RULE_LOOP_BOUND) || !overruns(an, op, address, fit))
		return;
	fits_clear(&resolution->fits);
	resolution->status = DWS_STATUS_UNKNOWN;
	resolution->reason = REASON_INDEX;
	resolution->rules |= RULE(RULE_LOOP_BOUND);
}

void leave_copy_loop(struct analysis *an, const struct block *loop)
{
	const struct op *check = loop->step_count ? end_check(an, loop) : NULL;
	uint64_t rounds;

	if (!check || !only_copies(an->code, loop) || !uses_rule(&an->domain, RULE_COPY_LOOP))
		return;
	rounds = rounds_left(an, loop, check);
	for (uint8_t cell = 0; cell < an->regs->count; cell++) {
		struct value *pointer = &an->cells[cell];
		uint64_t step = step_of(an, loop, cell);

		if (!step || pointer->kind <= VALUE_NUMBER)
			continue;
		if (rounds && pointer->stride == step && !(pointer->flags & VALUE_FREE)) {
			*pointer = value_plus(&an->domain, *pointer, (int64_t)(rounds * step));
			pointer->stride = pointer->cast.stride = 0;
		} else {
			*pointer = value_unknown(REASON_INDEX);
		}
		pointer->rules |= RULE(RULE_COPY_LOOP);
		pointer->origin = join_origin(an->block, cell);
		pointer->delta = 0;
	}
}
