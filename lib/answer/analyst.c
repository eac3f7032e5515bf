// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The order of the stages that analyse a routine. */
#include "lib/answer/analyst.h"

void analyst_open(struct analyst *analyst, struct debug *debug,
		  const struct kernel_edges *kernel_edges)
{
	analyst->debug = debug;
	code_open(&analyst->code, debug->image, kernel_edges, &analyst->budget);
	analysis_open(&analyst->analysis, write_row, analyst);
}

void analyst_close(struct analyst *analyst)
{
	arena_free(&analyst->budget.arena);
	locals_free(&analyst->locals);
	code_close(&analyst->code);
	callees_free(&analyst->callees);
	analysis_close(&analyst->analysis);
	store_free(&analyst->store);
	vec_free(&analyst->stack_stores);
}

static void read_routine(struct analyst *analyst, struct home *home, const struct routine *routine)
{
	struct code *code = &analyst->code;
	struct entry entry;
	const struct entry *function =
		entry_read_ref(home->debug, routine->die, &entry) ? &entry : NULL;

	code_start(code, function ? entry_language(function) : &usual_language);
	if (!note_success(code->budget,
			  routine_parts(home->debug, routine, &code->parts, &code->entry)))
		return;
	locals_read(&analyst->locals, home, function, ALL_LOCALS);
	if (routine->die.distance)
		code_add_replacements(code, home->debug);
	code_decode(code, add_unanswered_rows, analyst);
	if (!has_failed(code->budget) && code->steps.count)
		callees_find(&analyst->callees, code, home, &analyst->locals, routine->die);
}

/* The blocks run in the order of the dataflow, so each access has its row before any is answered.
 */
static bool reserve_rows(struct analyst *analyst)
{
	size_t count = analyst->code.access_count;
	row_vec *rows = analyst->rows;

	analyst->first_row = rows->count;
	if (!note_success(&analyst->budget, vec_reserve(rows, rows->count + count)))
		return false;
	if (count)
		memset(&rows->at[rows->count], 0, count * sizeof(*rows->at));
	rows->count += count;
	return true;
}

/* False past a limit, and when memory runs out. */
static bool answer_routine(struct analyst *analyst)
{
	struct analysis *an = &analyst->analysis;
	bool solved;

	analyst->write_back.store = NULL;
	analyst->stack_stores.count = 0;
	analysis_start(an, &analyst->code, &analyst->callees, analyst->options.rules_off);
	if (has_failed(an->budget) || !reserve_rows(analyst))
		return false;
	solved = solve(an);
	if (solved && recall_uses(an)) {
		mark_arguments(analyst);
		solved = solve(an);
	}
	if (solved && !has_failed(an->budget)) {
		mark_arguments(analyst);
		return true;
	}
	rows_cut(analyst->rows, analyst->first_row);
	return false;
}

static void leave_unanswered(struct analyst *analyst)
{
	struct arena *arena = &analyst->budget.arena;

	if (arena->past_limit)
		arena->failed = arena->past_limit = false;
	analyst->code.blocks.count = 0;
	add_unanswered_rows(&analyst->code, analyst);
}

bool analyse(struct analyst *analyst, const struct routine *routine, struct answer_options options,
	     row_vec *rows)
{
	struct budget *budget = &analyst->budget;
	struct home *home;

	debug_trim(analyst->debug);
	budget_renew(budget);
	analyst->options = options;
	analyst->rows = rows;
	home = home_of(analyst->debug, routine->die.unit);
	if (!home)
		return false;
	read_routine(analyst, home, routine);
	budget->arena.limit = MAX_STATE_BYTES;
	if (!has_failed(budget) && analyst->code.steps.count &&
	    (analyst->locals.past_limit || !answer_routine(analyst)))
		leave_unanswered(analyst);
	return !has_failed(budget) && !debug_failed(analyst->debug) && !analyst->store.arena.failed;
}
