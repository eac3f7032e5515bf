// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Questions about a block or a step that its operations and the graph can answer. */
#include "lib/code/code.h"

const struct op *last_comparison(const struct code *code, const struct block *block)
{
	for (uint32_t n = block->step_count; n-- > 0;) {
		const struct step *step = &code->steps.at[block->first_step + n];

		for (unsigned int i = step->op_count; i-- > 0;)
			if (step->ops[i].kind == OP_COMPARE)
				return &step->ops[i];
	}
	return NULL;
}

bool only_copies(const struct code *code, const struct block *block)
{
	const struct step *first = &code->steps.at[block->first_step],
			  *last = first + block->step_count - 1;
	unsigned int loads = 0, stores = 0, sums = 0;

	for (const struct op *op = first->ops; op < last->ops + last->op_count; op++) {
		loads += op->kind == OP_LOAD && op->reg_class == CLASS_INTEGER;
		stores += op->kind == OP_STORE;
		sums += !op_is_access(op) && op->kind != OP_COMPARE;
	}
	return loads > 2 && stores >= loads - 1 && sums == 2;
}

const struct step *only_predecessor(const struct code *code, const struct step *step)
{
	const struct block *block = &code->blocks.at[step->block];
	uint32_t from;

	if (step != &code->steps.at[block->first_step])
		return step - 1;
	if (!block->pred_count || block->orphan)
		return NULL;
	from = code->preds.at[block->first_pred];
	for (uint32_t i = 1; i < block->pred_count; i++)
		if (code->preds.at[block->first_pred + i] != from)
			return NULL;
	block = &code->blocks.at[from];
	return block->step_count ? last_step_of(code, block) : NULL;
}
