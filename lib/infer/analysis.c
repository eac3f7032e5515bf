// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The order of the steps that analyse a routine. */
#include <string.h>

#include "lib/infer/rules/accessors.h"
#include "lib/infer/calls.h"
#include "lib/infer/frame.h"
#include "lib/code/known_zero.h"

/* Each round finds the switches that stand in the cases of those found before. */
#define MAX_TABLE_ROUNDS 16
#define MAX_KEPT_TYPE_BYTES (16 << 20)

void analysis_open(struct analysis *an, struct debug *debug,
		   const struct kernel_edges *kernel_edges)
{
	memset(an, 0, sizeof(*an));
	an->debug = debug;
	an->image = debug->image;
	an->kernel_edges = kernel_edges;
	an->language = language_of(an->debug, NULL);
	registers_init(&an->regs, an->image->arch, an->language);
}

static void forget_routine(struct analysis *an)
{
	table_free(&an->table_loads);
	table_free(&an->uses);
	arena_reset(&an->arena);
	an->hidden_edges.count = an->tables.count = an->table_targets.count = 0;
	an->escapes.count = an->saves.count = an->stack_stores.count = 0;
	an->cell_count = an->regs.count;
	an->needs.count = 0;
	an->recalls = an->too_long = false;
	an->written = an->work = an->blocks.count = an->arena.limit = 0;
	an->write_back = NULL;
	an->virtual_loads = NULL;
}

static void forget_callees(struct analysis *an)
{
	table_free(&an->signatures);
	table_free(&an->stubs);
}

void analysis_trim(struct analysis *an)
{
	if (an->debug->arena.used < MAX_KEPT_TYPE_BYTES)
		return;
	forget_callees(an);
	rows_forget_types(an->rows);
	debug_forget(an->debug);
}

void analysis_close(struct analysis *an)
{
	forget_routine(an);
	forget_callees(an);
	arena_free(&an->arena);
	locals_free(&an->locals);
	locals_free(&an->callee_locals);
	vec_free(&an->parts);
	vec_free(&an->replacements);
	vec_free(&an->steps);
	vec_free(&an->ops);
	vec_free(&an->guide);
	vec_free(&an->hidden_edges);
	vec_free(&an->tables);
	vec_free(&an->table_targets);
	vec_free(&an->blocks);
	vec_free(&an->edges);
	vec_free(&an->preds);
	vec_free(&an->succs);
	vec_free(&an->order);
	vec_free(&an->facts);
	vec_free(&an->unsorted_facts);
	vec_free(&an->stack_variables);
	vec_free(&an->sums);
	vec_free(&an->escapes);
	vec_free(&an->saves);
	vec_free(&an->needs);
	vec_free(&an->stack_stores);
}

static void add_kernel_edges(struct analysis *an)
{
	const struct kernel_edges *edges = an->kernel_edges;

	vec_for_each(part, &an->parts) {
		for (size_t i = vec_count_up_to(&edges->list, from, part->end - 1);
		     i > 0 && edges->list.at[i - 1].from >= part->start; i--) {
			struct edge edge = { step_at(an, edges->list.at[i - 1].from),
					     step_at(an, edges->list.at[i - 1].to) };

			if (edge.from != NO_INDEX && edge.to != NO_INDEX)
				push_or_fail(an, &an->hidden_edges, edge);
		}
	}
}

static void adopt_language(struct analysis *an)
{
	Dwarf_Die die;
	const struct language *language =
		language_of(an->debug, debug_die(an->debug, an->routine.die, &die) ? &die : NULL);

	if (!language->c_registers || !an->language->c_registers)
		registers_init(&an->regs, an->image->arch, language);
	an->language = language;
}

static void read_routine(struct analysis *an)
{
	adopt_language(an);
	an->arena.failed |= !routine_parts(an->debug, &an->routine, &an->parts, &an->entry);
	locals_read(&an->locals, an->debug, an->routine.die, ALL_LOCALS);
	an->self = an->routine.die.distance ? callee_of_function(an, an->routine.die, an->entry) :
					      NULL;
	if (an->self && an->self->kind != CALLEE_COMPILED)
		an->self = NULL;
	add_replacement_parts(an);
	decode_routine(an);
}

static bool has_unresolved_jump(const struct analysis *an)
{
	vec_for_each(step, &an->steps)
		if (is_unresolved_jump(step))
			return true;
	return false;
}

static void start_afresh(struct analysis *an)
{
	vec_for_each(block, &an->blocks) {
		block->in.count = block->out.count = 0;
		block->dirty = true;
	}
	find_live_registers(an);
}

/*
 * The cases of a switch are orphans until its table is known, and would make the table's address
 * unknown where they loop back. So orphans join in only at the end.
 */
static void complete_graph(struct analysis *an)
{
	for (int round = 1;; round++) {
		build_graph(an);
		order_blocks(an, false);
		if (an->arena.failed)
			return;
		place_facts(an);
		if (!an->has_orphans || round == MAX_TABLE_ROUNDS || !has_unresolved_jump(an))
			break;
		start_afresh(an);
		if (!sweep_for_tables(an))
			break;
	}
	if (an->has_orphans)
		order_blocks(an, true);
}

/* The blocks run in the order of the dataflow, so each gets its own stretch of the rows. */
static size_t place_rows(struct analysis *an, size_t row)
{
	vec_for_each(block, &an->blocks) {
		block->first_row = row;
		for (uint32_t i = 0; i < block->step_count; i++) {
			const struct step *step = &an->steps.at[block->first_step + i];

			for (unsigned int op = 0; op < step->op_count; op++)
				row += op_is_access(&ops_of(an, step)[op]);
		}
	}
	an->arena.failed |= !vec_reserve(&an->rows->list, row);
	return row;
}

/* False past a limit, and when memory runs out. */
static bool answer_routine(struct analysis *an)
{
	size_t first_row = an->rows->list.count, end_row;
	bool solved;

	mark_replacements(an);
	add_kernel_edges(an);
	place_stack_variables(an);
	place_accessors(an);
	if (!an->arena.failed)
		complete_graph(an);
	if (an->arena.failed)
		return false;
	fold_known_zeros(an);
	end_row = place_rows(an, first_row);
	start_afresh(an);
	solved = !an->arena.failed && solve(an);
	if (solved && recall_uses(an)) {
		mark_arguments(an);
		solved = solve(an);
	}
	if (solved && !an->arena.failed)
		mark_arguments(an);
	solved &= !an->arena.failed;
	an->rows->list.count = solved ? end_row : first_row;
	return solved;
}

static void leave_unanswered(struct analysis *an)
{
	if (an->arena.past_limit)
		an->arena.failed = an->arena.past_limit = false;
	an->blocks.count = 0;
	add_unanswered_rows(an);
}

bool analyse(struct analysis *an, const struct routine *routine, struct rows *rows)
{
	forget_routine(an);
	an->routine = *routine;
	an->rows = rows;
	read_routine(an);
	an->arena.limit = MAX_STATE_BYTES;
	if (!an->arena.failed && an->steps.count && (an->locals.past_limit || !answer_routine(an)))
		leave_unanswered(an);
	return !an->arena.failed && !an->debug->arena.failed && !rows->arena.failed;
}
