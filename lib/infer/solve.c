// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Runs the blocks in reverse postorder. A block outside any loop runs once, and answers its
 * accesses as it runs. The blocks of a loop run until their states stop changing, and then once
 * more for the answers.
 */
#include <string.h>

#include "lib/infer/rules/rules.h"
#include "lib/infer/guards.h"

/* Real functions take 2 to 10 runs of each step. */
#define WORK_PER_STEP 200
/* The cost of one step or join, counted against MAX_WORK. */
#define RUN_COST 16

static void load_state(struct analysis *an, const struct state *state)
{
	memcpy(an->cells, state->cells, state->count * sizeof(*an->cells));
	for (uint32_t cell = state->count; cell < an->cell_count; cell++)
		an->cells[cell] = value_unknown(REASON_SPILL);
}

/* Returns whether @state changed. */
static bool save_state(struct analysis *an, struct state *state)
{
	uint32_t count = an->cell_count, cell = 0;

	while (count > an->regs->count && an->cells[count - 1].kind == VALUE_UNKNOWN &&
	       !an->cells[count - 1].origin)
		count--;
	while (count == state->count && cell < count &&
	       value_equal(&an->cells[cell], &state->cells[cell]))
		cell++;
	if (cell == count)
		return false;
	if (count > state->capacity) {
		struct value *cells =
			arena_copy(&an->budget->arena, an->cells, count * sizeof(*cells));

		if (!cells)
			return false;
		*state = (struct state){ cells, count, count };
		return true;
	}
	memcpy(state->cells, an->cells, count * sizeof(*an->cells));
	state->count = count;
	return true;
}

static void start_unknown(struct analysis *an, enum reason reason)
{
	for (uint32_t cell = 0; cell < an->cell_count; cell++) {
		an->cells[cell] = value_unknown(cell < an->regs->count ? reason : REASON_SPILL);
		if (cell < an->regs->count)
			an->cells[cell].origin = join_origin(an->block, cell);
	}
	set_fixed_registers(an);
}

static void enter_routine(struct analysis *an)
{
	start_unknown(an, REASON_NO_LOCATION);
	an->cells[an->regs->sp] = value_at(VALUE_FRAME, -an->regs->entry_cfa_offset);
	learn_parameters(an);
	if (an->summary)
		watch_parameters(an);
}

/* A loop head starts from its previous entry state, so that the state only grows more general. */
static bool join_paths(struct analysis *an, const struct block *block)
{
	bool reached = block->orphan || flow_of(an, block)->in.count;
	struct value cells[MAX_CELLS];
	struct state scratch = { .cells = cells };

	if (block->orphan)
		start_unknown(an, REASON_NO_PATH);
	else if (reached)
		load_state(an, &flow_of(an, block)->in);
	for (uint32_t i = 0; i < block->pred_count && !block->orphan; i++) {
		const struct block *pred =
			&an->code->blocks.at[an->code->preds.at[block->first_pred + i]];
		const struct state *state;

		if (!flow_of(an, pred)->out.count)
			continue;
		state = state_on_edge(an, pred, &scratch);
		if (reached)
			join_state(an, state, pred->order >= block->order);
		else if (state != an->current)
			load_state(an, state);
		if (block->pred_count == 1 && pred->loop_head)
			leave_copy_loop(an, pred);
		reached = true;
	}
	if (reached && block->loop_head && an->round == ROUND_SOLVE)
		save_state(an, &flow_of(an, block)->in);
	return reached;
}

/* Paths can disagree on SP only if we took one that does not exist. Then the CFI gives SP. */
static void check_stack_pointer(struct analysis *an, const struct block *block)
{
	struct value *sp = &an->cells[an->regs->sp];

	if (value_is_exact(sp, VALUE_FRAME) || !block->step_count)
		return;
	*sp = value_unknown(REASON_SPILL);
	frame_from_cfi(an, an->code->steps.at[block->first_step].pc);
}

static bool run_block(struct analysis *an, uint32_t number)
{
	const struct block *block = &an->code->blocks.at[number];
	const struct block_facts *facts = &an->flows[number].facts;
	uint64_t written = 0;

	if (!spend(an->budget, (uint64_t)block->step_count * (RUN_COST + facts->count) +
				       (uint64_t)block->pred_count * RUN_COST))
		return false;
	an->block = number;
	an->step = block->first_step;
	if (!number)
		enter_routine(an);
	else if (!join_paths(an, block))
		return false;
	an->current = NULL;
	check_stack_pointer(an, block);
	for (uint32_t n = 0; n < block->step_count; n++) {
		/*
		 * The debug info keeps a variable that a call overwrites in its register up to the
		 * end of the call's tail.
		 */
		uint64_t pending = an->code->steps.at[block->first_step + n].is_tail ? written : 0;

		an->step = block->first_step + n;
		if (has_facts_due(facts, n, written & ~pending))
			apply_facts(an, written & ~pending);
		written = run_step(an) | pending;
	}
	return true;
}

/* Returns whether a block at or before this one must run again. */
static bool run_and_spread(struct analysis *an, uint32_t number)
{
	const struct block *block = &an->code->blocks.at[number];
	bool again = false;

	flow_of(an, block)->dirty = false;
	flow_of(an, block)->unanswered = true;
	if (!run_block(an, number) || !block->succ_count ||
	    !save_state(an, &flow_of(an, block)->out))
		return false;
	if (flow_of(an, block)->out.count == an->cell_count)
		an->current = &flow_of(an, block)->out;
	for (uint32_t i = 0; i < block->succ_count; i++) {
		const struct block *succ =
			&an->code->blocks.at[an->code->succs.at[block->first_succ + i]];

		flow_of(an, succ)->dirty = true;
		again |= succ->order <= block->order;
	}
	return again;
}

/*
 * Returns the end of the shortest stretch of the order, from @first on, that no back edge enters.
 */
static uint32_t stretch_end(const struct analysis *an, uint32_t first, bool *dirty)
{
	uint32_t end = first + 1;

	for (uint32_t i = first; i < end; i++) {
		const struct block *block = &an->code->blocks.at[an->code->order.at[i]];

		*dirty |= flow_of(an, block)->dirty;
		for (uint32_t n = 0; block->loop_head && n < block->pred_count; n++) {
			uint32_t order =
				an->code->blocks.at[an->code->preds.at[block->first_pred + n]]
					.order;

			if (order != NO_INDEX)
				end = max(end, order + 1);
		}
	}
	return end;
}

static bool converge(struct analysis *an, uint32_t first, uint32_t end)
{
	uint64_t budget = 0;
	bool again = true;

	an->round = ROUND_SOLVE;
	for (uint32_t i = first; i < end; i++) {
		const struct block *block = &an->code->blocks.at[an->code->order.at[i]];

		budget += WORK_PER_STEP * (block->step_count + UINT64_C(1));
	}
	while (again && !has_failed(an->budget)) {
		again = false;
		for (uint32_t i = first; i < end; i++) {
			const struct block *block = &an->code->blocks.at[an->code->order.at[i]];

			if (!flow_of(an, block)->dirty)
				continue;
			if (budget <= block->step_count)
				return false;
			budget -= block->step_count + 1;
			again |= run_and_spread(an, an->code->order.at[i]);
		}
	}
	return true;
}

static void answer_stretch(struct analysis *an, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++) {
		const struct block *block = &an->code->blocks.at[an->code->order.at[i]];

		if (flow_of(an, block)->unanswered)
			run_block(an, an->code->order.at[i]);
		flow_of(an, block)->unanswered = false;
	}
}

bool solve(struct analysis *an)
{
	for (uint32_t first = 0, end; first < an->code->order.count && !has_failed(an->budget);
	     first = end) {
		bool dirty = false,
		     loops = an->code->blocks.at[an->code->order.at[first]].loop_head;

		end = stretch_end(an, first, &dirty);
		if (!dirty)
			continue;
		if (loops && !converge(an, first, end))
			return false;
		an->round = ROUND_ANSWER;
		if (loops)
			answer_stretch(an, first, end);
		else
			run_and_spread(an, an->code->order.at[first]);
	}
	return true;
}

static bool ends_in_unresolved_jump(const struct analysis *an, const struct block *block)
{
	return block->step_count && is_unresolved_jump(last_step_of(an->code, block));
}

/* A table's address is the same in every round of a loop, so one sweep finds it. */
bool sweep_for_tables(struct analysis *an, struct code *code)
{
	bool found = false;

	an->round = ROUND_SOLVE;
	vec_for_each(number, &an->code->order) {
		run_and_spread(an, *number);
		if (!has_failed(an->budget) &&
		    ends_in_unresolved_jump(an, &an->code->blocks.at[*number]))
			found |= find_jump_table(an, code);
	}
	return found;
}
