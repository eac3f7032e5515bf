// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs the stages that analyse a routine, in order. */
#include "lib/answer/analyst.h"

void analyst_open(struct analyst *analyst, struct debug *debug,
		  const struct kernel_edges *kernel_edges)
{
	analyst->debug = debug;
	code_open(&analyst->code, debug->image, kernel_edges, &analyst->budget);
	analysis_open(&analyst->analysis, write_row, analyst);
	summaries_open(&analyst->summaries);
}

void analyst_close(struct analyst *analyst)
{
	arena_free(&analyst->budget.arena);
	locals_free(&analyst->locals);
	code_close(&analyst->code);
	callees_free(&analyst->callees);
	analysis_close(&analyst->analysis);
	store_free(&analyst->store);
	summaries_close(&analyst->summaries);
	vec_free(&analyst->stack_stores);
	vec_free(&analyst->bare_rows);
}

static void ignore_steps(const struct code *code, void *context)
{
	(void)code;
	(void)context;
}

/* Returns the function's DIE, which it reads into @room; or NULL. */
static const struct entry *start_routine(struct analyst *analyst, const struct routine *routine,
					 struct entry *room)
{
	const struct entry *function =
		entry_read_ref(analyst->debug, routine->die, room) ? room : NULL;
	struct code *code = &analyst->code;

	budget_renew(code->budget);
	code_start(code, function ? entry_language(function) : &usual_language);
	note_success(code->budget,
		     routine_parts(analyst->debug, routine, &code->parts, &code->entry));
	return function;
}

bool decode_routine(struct analyst *analyst, const struct routine *routine)
{
	struct entry entry;

	start_routine(analyst, routine, &entry);
	if (!has_failed(&analyst->budget))
		code_decode(&analyst->code, ignore_steps, NULL);
	if (has_failed(&analyst->budget))
		analyst->code.steps.count = 0;
	return forgive_limit(&analyst->budget);
}

/* Decodes the routine and finds its callees. Returns false if there is nothing to solve. */
static bool read_routine(struct analyst *analyst, const struct routine *routine,
			 code_overflow_fn *overflow)
{
	struct home *home = home_of(analyst->debug, routine->die.unit);
	struct code *code = &analyst->code;
	struct entry entry;
	const struct entry *function = start_routine(analyst, routine, &entry);

	if (!note_success(code->budget, home) || has_failed(code->budget))
		return false;
	locals_read(&analyst->locals, home, function, ALL_LOCALS);
	analyst->function_name = function ? entry_name(function) : NULL;
	if (routine->die.distance)
		code_add_replacements(code, home->debug);
	code_decode(code, overflow, analyst);
	if (has_failed(code->budget) || !code->steps.count)
		return false;
	callees_find(&analyst->callees, code, home, &analyst->locals, routine->die);
	code->budget->arena.limit = MAX_STATE_BYTES;
	return !has_failed(code->budget);
}

static bool start_analysis(struct analyst *analyst, rule_set rules_off)
{
	analyst->write_back.store = NULL;
	analyst->notes = (struct routine_notes){ 0 };
	analyst->stack_stores.count = analyst->bare_rows.count = 0;
	if (analyst->locals.past_limit)
		return false;
	analysis_start(&analyst->analysis, &analyst->code, &analyst->callees, rules_off);
	return !has_failed(&analyst->budget);
}

/* Reserves a row for each access in advance, since the dataflow does not go in address order. */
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

/* Returns false if a limit is reached or memory runs out. */
static bool answer_routine(struct analyst *analyst)
{
	struct analysis *an = &analyst->analysis;
	bool solved;

	an->summaries = &analyst->summaries.source;
	if (!start_analysis(analyst, analyst->options.rules_off) || !reserve_rows(analyst))
		return false;
	solved = solve(an);
	if (solved && recall_uses(an)) {
		mark_arguments(analyst);
		solved = solve(an);
	}
	if (solved && !has_failed(an->budget)) {
		mark_arguments(analyst);
		name_sources(analyst);
		return true;
	}
	rows_cut(analyst->rows, analyst->first_row);
	return false;
}

static void leave_unanswered(struct analyst *analyst)
{
	forgive_limit(&analyst->budget);
	analyst->code.blocks.count = 0;
	add_unanswered_rows(&analyst->code, analyst);
}

bool analyse(struct analyst *analyst, const struct routine *routine, struct answer_options options,
	     row_vec *rows)
{
	debug_trim(analyst->debug);
	analyst->options = options;
	analyst->rows = rows;
	if (read_routine(analyst, routine, add_unanswered_rows) && !answer_routine(analyst))
		leave_unanswered(analyst);
	return !has_failed(&analyst->budget) && !debug_failed(analyst->debug) &&
	       !analyst->store.arena.failed;
}

static void note_access(void *context, const struct op *op, const struct value *address,
			struct resolution *resolution)
{
	struct analyst *analyst = context;
	const struct question question = {
		&analyst->analysis, op, address, resolution, &analyst->write_back, &analyst->notes
	};

	narrow(&question);
	note_tag_uses(&question);
}

bool summarise(struct analyst *analyst, const struct routine *routine, rule_set rules_off,
	       struct summary *summary)
{
	struct analysis *an = &analyst->analysis;

	an->answer = note_access;
	an->summary = summary;
	analyst->callees.reads_all_arguments = true;
	if (read_routine(analyst, routine, ignore_steps) && start_analysis(analyst, rules_off) &&
	    solve(an) && (!recall_uses(an) || solve(an)) && !has_failed(an->budget))
		finish_summary(an, summary);
	else
		summary->tag_uses.count = 0;
	return forgive_limit(&analyst->budget) && !debug_failed(analyst->debug);
}
