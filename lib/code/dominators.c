// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the blocks that all paths to a block pass, by iterating over the reverse postorder. */
#include "lib/code/code.h"

#define MAX_DOMINATOR_DEPTH 256

/* Block 0 dominates all others, also those that no known edge leads to. */
static uint32_t common_dominator(const struct code *code, const uint32_t *dominators, uint32_t a,
				 uint32_t b)
{
	while (a != b && a && b && spend(code->budget, 1)) {
		if (code->blocks.at[a].order > code->blocks.at[b].order)
			a = dominators[a];
		else
			b = dominators[b];
	}
	return a == b ? a : 0;
}

static uint32_t dominator_of(const struct code *code, const uint32_t *dominators,
			     const struct block *block)
{
	uint32_t found = NO_INDEX;

	for (uint32_t i = 0; !block->orphan && i < block->pred_count; i++) {
		uint32_t pred = code->preds.at[block->first_pred + i];

		if (dominators[pred] != NO_INDEX)
			found = found == NO_INDEX ? pred :
						    common_dominator(code, dominators, found, pred);
	}
	return found == NO_INDEX || code->blocks.at[found].order >= block->order ? 0 : found;
}

const uint32_t *find_dominators(const struct code *code)
{
	uint32_t *dominators = arena_new(&code->budget->arena, uint32_t, code->blocks.count);
	bool again = dominators;

	for (size_t i = 1; dominators && i < code->blocks.count; i++)
		dominators[i] = NO_INDEX;
	while (again && spend(code->budget, code->edges.count)) {
		again = false;
		vec_for_each(number, &code->order) {
			uint32_t found = dominator_of(code, dominators, &code->blocks.at[*number]);

			again |= found != dominators[*number];
			dominators[*number] = found;
		}
	}
	return again ? NULL : dominators;
}

bool dominates(const uint32_t *dominators, uint32_t earlier, uint32_t block)
{
	for (int depth = 0; depth < MAX_DOMINATOR_DEPTH && block && block != earlier; depth++)
		block = dominators[block];
	return block == earlier;
}
