// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the registers that a block or its successors read before they write them. Most registers
 * are dead where paths meet, and joining their leftover types would take much of the time.
 */
#include "lib/infer/calls.h"

static uint64_t bit_of(uint8_t cell)
{
	return cell < MAX_REGISTER_CELLS ? BIT_ULL(cell) : 0;
}

/* A call reads the registers of the pointers that we know it to take; if indirect, any argument. */
static uint64_t read_by_flow(const struct analysis *an, const struct step *step)
{
	const struct callee *callee = step->callee;
	uint64_t cells = bit_of(step->target_cell);

	if (step->flow == FLOW_RETURN)
		return bit_of(an->regs.results[0]);
	if (!callee)
		return cells;
	if (step->target_cell != CELL_NONE || callee->kind >= CALLEE_TLS_RESOLVER)
		return cells | an->regs.caller_saved | bit_of(callee->cell);
	for (unsigned int i = 0; i < callee->argument_count; i++)
		cells |= bit_of(callee->arguments[i].cell);
	return cells;
}

/* Returns what the block reads first, and sets *@written. A variable's register counts as read. */
static uint64_t read_first(const struct analysis *an, const struct block *block, uint64_t *written)
{
	uint64_t read = bit_of(an->regs.sp) | bit_of(an->regs.frame_pointer);

	*written = 0;
	for (uint32_t i = 0; i < block->fact_count; i++)
		if (an->facts.at[block->first_fact + i].first_step == block->first_step)
			read |= bit_of(an->facts.at[block->first_fact + i].cell);
	for (uint32_t n = 0; n < block->step_count; n++) {
		const struct step *step = &an->steps.at[block->first_step + n];
		uint64_t cells = step->flow == FLOW_NEXT ? 0 : read_by_flow(an, step);

		for (const struct op *op = ops_of(an, step); op < ops_of(an, step) + step->op_count;
		     op++)
			cells |= bit_of(op->src) | bit_of(op->sum.base) | bit_of(op->sum.index) |
				 (op->conditional ? bit_of(op->dst) : 0);
		read |= cells & ~*written;
		*written |= step->written;
		if (step->flow == FLOW_CALL && step->callee->result &&
		    step->callee->result->kind != TYPE_VOID)
			*written |= bit_of(an->regs.results[0]);
	}
	return read;
}

void find_live_registers(struct analysis *an)
{
	uint64_t *written = arena_new(&an->arena, uint64_t, an->blocks.count);
	bool again = written;

	for (size_t i = 0; written && i < an->order.count; i++) {
		struct block *block = &an->blocks.at[an->order.at[i]];

		block->live = read_first(an, block, &written[i]);
	}
	while (again && spend(an, an->order.count + an->edges.count)) {
		again = false;
		for (size_t i = an->order.count; i-- > 0;) {
			struct block *block = &an->blocks.at[an->order.at[i]];
			uint64_t after = 0;

			for (uint32_t n = 0; n < block->succ_count; n++)
				after |= an->blocks.at[an->succs.at[block->first_succ + n]].live;
			after &= ~written[i] & ~block->live;
			block->live |= after;
			again |= after && block->loop_head;
		}
	}
}
