// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A Go call preserves no register but the stack pointer and that of the goroutine. Its results come
 * back in the registers of the arguments, or in the caller's frame just above the arguments.
 */
#include "lib/infer/rules/go.h"

#include <string.h>

#include "lib/infer/frame.h"

bool go_is_result(Dwarf_Die *parameter)
{
	return die_flag(parameter, DW_AT_variable_parameter);
}

/*
 * The DIEs of the results need not be complete or in order, but one without a name is called ~rN.
 * Where results are on the stack, no caller reads the register that this types.
 */
const struct dws_type *go_result(struct debug *debug, Dwarf_Die *function)
{
	const struct dws_type *first = &void_type;
	size_t count = 0;

	die_for_each_child(die, function) {
		const char *name;

		if (dwarf_tag(&die) != DW_TAG_formal_parameter || !go_is_result(&die))
			continue;
		name = dwarf_diename(&die) ?: "~";
		if (strcmp(name, "~r0") == 0) {
			first = type_of(debug, &die);
			break;
		}
		first = count++ || *name == '~' ? &void_type : type_of(debug, &die);
	}
	return first->kind == TYPE_POINTER ? first : &void_type;
}

static const char *after_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

void go_describe_by_name(const struct analysis *an, const char *name, struct callee *callee)
{
	static const char *const panics[] = { "gopanic",     "panicIndex",  "panicSlice",
					      "panicBounds", "panicExtend", "panicdivide",
					      "panicshift",  "panicdottype" };

	name = after_prefix(name, "runtime.");
	if (!name)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(panics); i++)
		callee->noreturn |= after_prefix(name, panics[i]) != NULL;
	if (after_prefix(name, "gcWriteBarrier")) {
		callee->kind = CALLEE_WRITE_BARRIER;
		callee->cell = an->regs.cell_of[an->image->arch->code->go.barrier_buffer];
	}
}

/* Nothing tells where the area for arguments and results ends, but it lies below every variable. */
void go_forget_results(struct analysis *an)
{
	int64_t end = 0;

	vec_for_each(variable, &an->stack_variables) {
		if (variable->base == CELL_NONE) {
			end = min(end, variable->start);
			break;
		}
	}
	forget_slots(an, REALIGNED_FRAME, (uint64_t)(end - REALIGNED_FRAME));
}

static bool reads(const struct analysis *an, const struct step *step, uint8_t cell)
{
	for (const struct op *op = ops_of(an, step); op < ops_of(an, step) + step->op_count; op++)
		if (op->src == cell || op->sum.base == cell || op->sum.index == cell)
			return true;
	return false;
}

/*
 * The check loads a pointer's first byte and drops it: into no register, into the assembler's own,
 * or into a test against whatever another register holds.
 */
bool go_is_nil_check(const struct analysis *an, const struct op *op)
{
	const struct step *step = current_step(an);
	const struct op *next = op + 1;

	if (op->kind != OP_LOAD || op->size != 1 || op->sum.disp || op->sum.index != CELL_NONE)
		return false;
	if (next < ops_of(an, step) + step->op_count)
		return next->kind == OP_AND && next->dst == CELL_NONE && !next->sum.disp;
	if (op->dst == CELL_NONE)
		return true;
	return op->dst == an->regs.cell_of[an->image->arch->code->go.scratch] &&
	       an->step + 1 < an->steps.count && !reads(an, step + 1, op->dst);
}
