// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A Go call preserves no register but the stack pointer and that of the goroutine. Its results come
 * back in the registers of the arguments, or in the caller's frame just above the arguments.
 */
#include "lib/infer/rules/rules.h"

/*
 * Nothing tells where the area for arguments and results ends, so every slot below the lowest
 * variable is forgotten.
 */
void go_forget_results(struct analysis *an)
{
	int64_t end = 0;

	vec_for_each(variable, &an->frame.variables) {
		if (variable->base == CELL_NONE) {
			end = min(end, variable->start);
			break;
		}
	}
	forget_slots(an, REALIGNED_FRAME, (uint64_t)(end - REALIGNED_FRAME));
}

static bool reads(const struct step *step, uint8_t cell)
{
	for_each_op(op, step)
		if (has_operand(op, cell))
			return true;
	return false;
}

/*
 * A nil check loads a pointer's first byte and drops it. The byte goes to no register, to the
 * assembler's scratch register, or into a test against some other register.
 */
bool go_is_nil_check(const struct analysis *an, const struct op *op)
{
	const struct step *step = current_step(an);
	const struct op *next = op + 1;

	if (op->kind != OP_LOAD || op->size != 1 || op->sum.disp || op->sum.index != CELL_NONE)
		return false;
	if (next < step->ops + step->op_count)
		return next->kind == OP_AND && next->dst == CELL_NONE && !next->sum.disp;
	if (op->dst == CELL_NONE)
		return true;
	return op->dst == an->regs->cell_of[an->image->arch->code->go.scratch] &&
	       an->step + 1 < an->code->steps.count && !reads(step + 1, op->dst);
}
