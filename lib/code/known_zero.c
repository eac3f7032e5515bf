// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* For `n ? p : NULL`, compilers copy n itself where it is 0. That copy is a null pointer. */
#include "lib/code/code.h"

#define MAX_STEPS_BACK 8

static bool is_plain(const struct sum *sum)
{
	return sum->index == CELL_NONE && !sum->disp && !sum->special;
}

static bool was_compared_with_zero(const struct code *code, const struct step *step, uint8_t cell)
{
	for (int back = 0; back < MAX_STEPS_BACK && (step = only_predecessor(code, step)); back++) {
		const struct op *op = step->ops;

		if (step->written >> cell & 1)
			return false;
		if (step->changes_flags)
			return step->op_count == 1 && op->kind == OP_COMPARE && op->src == cell &&
			       op->sum.base == CELL_NONE && is_plain(&op->sum);
	}
	return false;
}

static bool is_target_of_zero_test(const struct code *code, const struct step *step, uint8_t cell)
{
	const struct step *branch = only_predecessor(code, step);

	return branch && branch->zero_cell == cell && !branch->op_count &&
	       branch->branches_on_zero == (branch->target == step->pc);
}

void code_fold_known_zeros(struct code *code)
{
	vec_for_each(step, &code->steps) {
		bool if_equal = step->predicate && step->condition == COND_EQUAL;
		struct op *op = step->ops;

		if ((!if_equal && !step->leader) || step->op_count != 1)
			continue;
		if (op->kind == OP_SUM && op->sum.base < code->regs.count && is_plain(&op->sum) &&
		    (if_equal ? was_compared_with_zero : is_target_of_zero_test)(code, step,
										 op->sum.base)) {
			op->sum.base = CELL_NONE;
			step->read = cells_read_by(op);
		}
	}
}
