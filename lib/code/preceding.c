// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Goes back from an instruction to the access that ran just before it. */
#include "lib/code/preceding.h"

#include "lib/infer/analysis.h"

/*
 * An interrupt waits for the slow instruction to retire, and a few quick ones may retire with it,
 * such as the compare and branch that wait for a load.
 */
#define MAX_QUICK_STEPS 3

const struct step *only_predecessor(const struct analysis *an, const struct step *step)
{
	const struct block *block = &an->blocks.at[step->block];
	uint32_t from;

	if (step != &an->steps.at[block->first_step])
		return step - 1;
	if (!block->pred_count || block->orphan)
		return NULL;
	from = an->preds.at[block->first_pred];
	for (uint32_t i = 1; i < block->pred_count; i++)
		if (an->preds.at[block->first_pred + i] != from)
			return NULL;
	block = &an->blocks.at[from];
	return block->step_count ? &an->steps.at[block->first_step + block->step_count - 1] : NULL;
}

static bool has_access(const struct analysis *an, const struct step *step)
{
	for (unsigned int i = 0; i < step->op_count; i++)
		if (op_is_access(&ops_of(an, step)[i]))
			return true;
	return false;
}

/* What the decoders give no operation, such as a division or a fence, may be slow by itself. */
static bool is_quick(const struct analysis *an, const struct step *step)
{
	for (unsigned int i = 0; i < step->op_count; i++)
		if (ops_of(an, step)[i].kind == OP_MULTIPLY)
			return false;
	return step->op_count || step->is_nop || step->flow == FLOW_BRANCH ||
	       step->flow == FLOW_JUMP;
}

enum preceding preceding_access(const struct analysis *an, uint64_t pc, uint64_t *access)
{
	uint32_t number = step_at(an, pc);
	const struct step *step;

	if (number == NO_INDEX || !an->blocks.count)
		return PRECEDING_IN_DOUBT;
	step = &an->steps.at[number];
	for (unsigned int passed = 0; passed <= MAX_QUICK_STEPS; passed++) {
		step = only_predecessor(an, step);
		/* After a call, what ran last is the callee. */
		if (!step || step->flow == FLOW_CALL)
			return passed ? PRECEDING_NONE : PRECEDING_IN_DOUBT;
		if (has_access(an, step)) {
			*access = step->pc;
			return PRECEDING_FOUND;
		}
		if (!is_quick(an, step))
			break;
	}
	return PRECEDING_NONE;
}
