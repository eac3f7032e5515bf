// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the registers that a block or its successors read before they write them. Most registers
 * are dead where paths meet, and joining their leftover types would take much of the time.
 */
#include "lib/code/callees.h"

/*
 * The registers that a jump, call or return reads. A direct call reads those of its known pointer
 * arguments, and an indirect call may read any caller-saved register.
 */
static uint64_t read_by_flow(const struct callees *callees, const struct step *step,
			     const struct callee *callee)
{
	const struct registers *regs = &callees->code->regs;
	uint64_t cells = bit_of_cell(step->target_cell);

	if (step->flow == FLOW_RETURN)
		return bit_of_cell(regs->results[0]);
	if (!callee)
		return cells;
	if (step->target_cell != CELL_NONE || callees->reads_all_arguments ||
	    callee->kind >= CALLEE_TLS_RESOLVER)
		return cells | regs->caller_saved | bit_of_cell(callee->cell);
	for (unsigned int i = 0; i < callee->argument_count; i++)
		cells |= bit_of_cell(callee->arguments[i].cell);
	return cells;
}

/* Returns the registers that @block reads before it writes them, and sets *@written. */
static uint64_t read_first(const struct callees *callees, const struct block *block,
			   uint64_t *written)
{
	const struct registers *regs = &callees->code->regs;
	uint64_t read = bit_of_cell(regs->sp) | bit_of_cell(regs->frame_pointer), changed = 0;

	for (uint32_t n = block->first_step; n < block->first_step + block->step_count; n++) {
		const struct step *step = &callees->code->steps.at[n];
		const struct callee *callee = callees->of_step[n];

		read |= step->read & ~changed;
		if (step->flow != FLOW_NEXT)
			read |= read_by_flow(callees, step, callee) & ~changed;
		changed |= step->written;
		if (step->flow == FLOW_CALL && callee->result && callee->result->kind != TYPE_VOID)
			changed |= bit_of_cell(regs->results[0]);
	}
	*written = changed;
	return read;
}

void find_live_registers(const struct callees *callees, uint64_t *live)
{
	const struct code *code = callees->code;
	uint64_t *written = arena_new(&code->budget->arena, uint64_t, code->blocks.count);
	bool again = written;

	for (size_t number = 0; written && number < code->blocks.count; number++)
		if (code->blocks.at[number].order != NO_INDEX)
			live[number] |=
				read_first(callees, &code->blocks.at[number], &written[number]);
	while (again && spend(code->budget, code->order.count + code->edges.count)) {
		again = false;
		for (size_t i = code->order.count; i-- > 0;) {
			uint32_t number = code->order.at[i];
			const struct block *block = &code->blocks.at[number];
			uint64_t after = 0;

			for (uint32_t n = 0; n < block->succ_count; n++)
				after |= live[code->succs.at[block->first_succ + n]];
			after &= ~written[number] & ~live[number];
			live[number] |= after;
			again |= after && block->loop_head;
		}
	}
}
