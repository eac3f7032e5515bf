// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Goes back from an instruction to the access that ran just before it. */
#include "lib/code/preceding.h"

#include "lib/code/code.h"

/*
 * An interrupt waits for the slow instruction to retire, and a few quick ones may retire with it,
 * such as the compare and branch that wait for a load.
 */
#define MAX_QUICK_STEPS 3

/*
 * An instruction that the decoder gives no operation, such as a division or a fence, may be slow.
 */
static bool is_quick(const struct step *step)
{
	for (unsigned int i = 0; i < step->op_count; i++)
		if (step->ops[i].kind == OP_MULTIPLY)
			return false;
	return step->op_count || step->is_nop || step->flow == FLOW_BRANCH ||
	       step->flow == FLOW_JUMP;
}

enum preceding preceding_access(const struct code *code, uint64_t pc, uint64_t *access)
{
	uint32_t number = step_at(code, pc);
	const struct step *step;

	if (number == NO_INDEX || !code->blocks.count)
		return PRECEDING_IN_DOUBT;
	step = &code->steps.at[number];
	for (unsigned int passed = 0; passed <= MAX_QUICK_STEPS; passed++) {
		step = only_predecessor(code, step);
		/* After a call, what ran last is the callee. */
		if (!step || step->flow == FLOW_CALL)
			return passed ? PRECEDING_NONE : PRECEDING_IN_DOUBT;
		if (step_has_access(step)) {
			*access = step->pc;
			return PRECEDING_FOUND;
		}
		if (!is_quick(step))
			break;
	}
	return PRECEDING_NONE;
}
