// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Analyses the routines that another one asks about, each once for as long as its home lasts. */
#include "lib/answer/analyst.h"

/* A longer routine has an empty summary, and no callers are known in a longer unit. */
#define MAX_SUMMARISED_BYTES (64 << 10)
#define MAX_SEARCHED_BYTES (2 << 20)
/* In a home's table of callers, this key shows that the unit has been searched. */
#define SEARCHED UINT64_MAX

static const struct summary no_summary;

static struct analyst *owner_of(struct summary_source *source)
{
	return container_of(source, struct analyst, summaries.source);
}

static struct analyst *assistant_of(struct analyst *analyst)
{
	struct summaries *summaries = &analyst->summaries;

	if (summaries->assistant)
		return summaries->assistant;
	summaries->assistant = calloc(1, sizeof(*summaries->assistant));
	if (note_success(&analyst->budget, summaries->assistant))
		analyst_open(summaries->assistant, analyst->debug, analyst->code.kernel_edges);
	return summaries->assistant;
}

#define keep_vec(arena, vec) \
	((vec)->at = arena_copy(arena, (vec)->at, (vec)->count * sizeof(*(vec)->at)))

static const struct summary *make_summary(struct analyst *analyst, const struct routine *routine)
{
	struct summary *draft = &analyst->summaries.draft, *summary;
	struct arena *arena = &analyst->debug->home_arena;
	struct analyst *assistant = assistant_of(analyst);

	draft->result = (struct view){ 0 };
	draft->parameters.count = draft->calls.count = draft->tag_uses.count = 0;
	if (!assistant ||
	    !note_success(&analyst->budget,
			  summarise(assistant, routine, analyst->options.rules_off, draft)))
		return NULL;
	summary = arena_copy(arena, draft, sizeof(*draft));
	if (summary) {
		keep_vec(arena, &summary->parameters);
		keep_vec(arena, &summary->calls);
		keep_vec(arena, &summary->tag_uses);
	}
	return arena->failed ? NULL : summary;
}

/* Finds the routine that starts at @entry. Returns its home, or NULL if it gets no summary. */
static struct home *find_routine(struct debug *debug, uint64_t entry, struct routine *routine)
{
	if (!routine_at(debug, entry, routine) || !routine->die.distance ||
	    routine->part.start != entry || routine->part.end - entry > MAX_SUMMARISED_BYTES)
		return NULL;
	return home_of(debug, routine->die.unit);
}

static const struct summary *summary_at(struct summary_source *source, uint64_t entry)
{
	struct analyst *analyst = owner_of(source);
	uint64_t key = hash_number(analyst->options.rules_off, entry);
	struct routine routine;
	struct home *home = find_routine(analyst->debug, entry, &routine);
	const struct summary *summary = home ? table_find(&home->summaries, key) : &no_summary;

	if (!summary && (summary = make_summary(analyst, &routine)))
		table_put(&home->summaries, key, summary);
	return summary ?: &no_summary;
}

/* The list lives in the home's arena, where a VEC cannot grow, so this function doubles it. */
static void add_caller(struct home *home, uint64_t target, uint64_t caller)
{
	address_vec *callers = table_find(&home->callers, target) ?:
				       debug_add(&home->callers, target, sizeof(*callers));
	uint64_t *room;

	if (!callers || (callers->count && callers->at[callers->count - 1] == caller))
		return;
	if (!(callers->count & (callers->count - 1))) {
		room = arena_new(home->callers.arena, uint64_t, max(2 * callers->count, 1));
		if (!room)
			return;
		for (size_t i = 0; i < callers->count; i++)
			room[i] = callers->at[i];
		callers->at = room;
	}
	callers->at[callers->count++] = caller;
}

/* Anything may call a function whose address is taken. */
static void note_address(struct home *home, uint64_t constant)
{
	uint64_t address = image_code_address(home->debug->image, constant);
	const struct symbol *symbol = image_symbol_at(home->debug->image, address);

	if (symbol && symbol->function && symbol->address == address)
		add_caller(home, address, UNKNOWN_CALLER);
}

/* The registers that hold the first part of an address. */
struct constants {
	uint64_t cells;
	uint64_t of[MAX_REGISTER_CELLS];
};

/*
 * Notes the function addresses that @step makes. An address takes one instruction, or two of which
 * the second adds to the result of the first.
 */
static void note_addresses(struct home *home, const struct step *step, struct constants *constants)
{
	for_each_op(op, step) {
		bool has_base = constants->cells & bit_of_cell(op->sum.base);
		uint64_t sum =
			(has_base ? constants->of[op->sum.base] : 0) + (uint64_t)op->sum.disp;
		bool is_constant = op->kind == OP_SUM && op->sum.index == CELL_NONE &&
				   (has_base || op->sum.base == CELL_NONE);

		if (is_constant)
			note_address(home, sum);
		constants->cells &= ~bit_of_cell(op->dst);
		if (is_constant && !has_base && bit_of_cell(op->dst)) {
			constants->cells |= bit_of_cell(op->dst);
			constants->of[op->dst] = sum;
		}
	}
}

static bool list_calls(struct analyst *assistant, struct home *home, const struct routine *routine)
{
	const struct code *code = &assistant->code;
	struct constants constants = { 0 };

	if (!decode_routine(assistant, routine))
		return false;
	for (size_t i = 0; code->entry == routine->part.start && i < code->steps.count; i++) {
		const struct step *step = &code->steps.at[i];

		if (step->target && (step->flow == FLOW_CALL || step->target_step == NO_INDEX))
			add_caller(home, step->target, code->entry);
		note_addresses(home, step, &constants);
	}
	return true;
}

static void search_callers(struct analyst *analyst, struct home *home)
{
	const struct contents *contents = unit_contents(analyst->debug, home->number);
	struct analyst *assistant = assistant_of(analyst);
	uint64_t bytes = 0;

	vec_for_each(part, &contents->functions)
		bytes += min(part->end - part->start, MAX_SEARCHED_BYTES + 1);
	for (size_t i = 0;
	     assistant && bytes <= MAX_SEARCHED_BYTES && i < contents->functions.count; i++) {
		const struct function_part *part = &contents->functions.at[i];

		note_success(
			&analyst->budget,
			list_calls(assistant, home,
				   &(struct routine){ { part->start, part->end }, part->die }));
	}
	table_put(&home->callers, SEARCHED, home);
}

static const address_vec *callers_of(struct summary_source *source, struct analysis *an,
				     uint64_t entry)
{
	struct home *home = an->domain.home;

	if (!table_find(&home->callers, SEARCHED))
		search_callers(owner_of(source), home);
	return table_find(&home->callers, entry);
}

void summaries_open(struct summaries *summaries)
{
	summaries->source = (struct summary_source){ summary_at, callers_of };
}

void summaries_close(struct summaries *summaries)
{
	if (summaries->assistant)
		analyst_close(summaries->assistant);
	free(summaries->assistant);
	vec_free(&summaries->draft.parameters);
	vec_free(&summaries->draft.calls);
	vec_free(&summaries->draft.tag_uses);
}
