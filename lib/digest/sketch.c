// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a routine's parts by their symbols, and builds its graph without the debug info. */
#include "lib/digest/sketch.h"

#include <string.h>

#include "lib/answer/analyst.h"
#include "util/sort.h"

#define COLD_SUFFIX ".cold"
/* A function is paired with at most this many cold parts of the same name. */
#define MAX_NAMESAKES 64

struct cold_symbol {
	const struct symbol *symbol;
	const struct cold_symbol *namesake;
};

static struct range range_of(const struct symbol *symbol)
{
	return (struct range){ symbol->address, symbol->address + symbol->size };
}

static bool is_whole_function(const struct image *image, const struct symbol *symbol)
{
	return symbol->function && is_live_code(image, symbol->address, range_of(symbol).end);
}

/* Fills @names, a table in an arena, with the cold parts by the name of their function. */
static bool list_cold_symbols(const struct image *image, struct table *names)
{
	vec_for_each(symbol, &image->symbols) {
		const char *suffix = symbol->function ? strstr(symbol->name, COLD_SUFFIX) : NULL;
		struct cold_symbol *cold;
		size_t length;
		char *stem;

		if (!suffix || !is_whole_function(image, symbol))
			continue;
		length = (size_t)(suffix - symbol->name);
		stem = arena_copy(names->arena, symbol->name, length + 1);
		cold = arena_new(names->arena, struct cold_symbol, 1);
		if (!stem || !cold)
			return false;
		stem[length] = '\0';
		*cold = (struct cold_symbol){ symbol,
					      table_find(names, hash_string(HASH_START, stem)) };
		if (!table_put(names, hash_string(HASH_START, stem), cold))
			return false;
	}
	return true;
}

static bool pair_symbols(struct cold_parts *parts, const struct image *image,
			 const struct table *names)
{
	vec_for_each(symbol, &image->symbols) {
		const struct cold_symbol *cold =
			symbol->function ?
				table_find(names, hash_string(HASH_START, symbol->name)) :
				NULL;

		if (!cold || !is_whole_function(image, symbol))
			continue;
		for (unsigned int n = 0; cold && n < MAX_NAMESAKES; n++, cold = cold->namesake) {
			struct cold_pair pair = { symbol->address, range_of(symbol),
						  range_of(cold->symbol) };

			if (!vec_push(&parts->by_hot, pair))
				return false;
			pair.key = pair.cold.start;
			if (!vec_push(&parts->by_cold, pair))
				return false;
		}
	}
	return true;
}

static int by_key(const void *left, const void *right)
{
	const struct cold_pair *a = left, *b = right;

	return compare(a->key, b->key) ?: compare(a->hot.start, b->hot.start);
}

bool cold_parts_find(struct cold_parts *parts, const struct image *image)
{
	struct arena arena cleanup(arena_free) = {};
	struct table names = { .arena = &arena };

	if (parts->found)
		return true;
	if (!list_cold_symbols(image, &names) ||
	    (names.count && !pair_symbols(parts, image, &names)))
		return false;
	vec_sort_by(&parts->by_cold, key, by_key);
	parts->found = true;
	return true;
}

void cold_parts_free(struct cold_parts *parts)
{
	vec_free(&parts->by_hot);
	vec_free(&parts->by_cold);
}

/* A view of the pairs that have @key. */
static cold_pair_vec pairs_at(const cold_pair_vec *pairs, uint64_t key)
{
	size_t end = vec_count_up_to(pairs, key, key), first = end;

	while (first && pairs->at[first - 1].key == key)
		first--;
	return (cold_pair_vec){ first < end ? &pairs->at[first] : NULL, end - first, 0 };
}

static bool jumps_into(const struct image *image, struct range from, struct range to)
{
	struct insn insn;

	for (uint64_t pc = from.start; pc < from.end && image_decode(image, pc, &insn);
	     pc += insn.length)
		if ((insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH) &&
		    insn.target_reg == REG_NONE && insn.target >= to.start && insn.target < to.end)
			return true;
	return false;
}

/* Static functions can share a name, and only the owner of a cold part jumps there. */
struct range hot_part_of(const struct cold_parts *parts, const struct image *image,
			 struct range part)
{
	cold_pair_vec candidates = pairs_at(&parts->by_cold, part.start);

	vec_for_each(pair, &candidates)
		if (pair->cold.end == part.end &&
		    (candidates.count == 1 || jumps_into(image, pair->hot, part)))
			return pair->hot;
	return part;
}

static bool overlaps_any(const range_vec *parts, struct range range)
{
	vec_for_each(part, parts)
		if (part->start < range.end && range.start < part->end)
			return true;
	return false;
}

static int by_start(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return compare(a->start, b->start);
}

/* The cold part of a namesake does no harm, as no edge joins it with this routine. */
static void set_parts(struct code *code, const struct cold_parts *cold_parts, struct range hot)
{
	cold_pair_vec pairs = pairs_at(&cold_parts->by_hot, hot.start);

	code->entry = hot.start;
	push_or_fail(code->budget, &code->parts, hot);
	vec_for_each(pair, &pairs)
		if (!overlaps_any(&code->parts, pair->cold))
			push_or_fail(code->budget, &code->parts, pair->cold);
	vec_sort(&code->parts, by_start);
}

static bool is_noreturn_by_name(struct callees *callees, const struct step *call)
{
	const struct callee *callee = call->target ? stub_at(callees, call->target)->callee : NULL;

	return callee && callee->noreturn;
}

/*
 * Only the debug info tells that a program's own function never returns, and a sketch must not
 * depend on whether the units have been read. Returns whether any call has changed.
 */
static bool let_own_callees_return(struct analyst *analyst)
{
	struct code *code = &analyst->code;
	bool changed = false;

	vec_for_each(step, &code->steps) {
		if (!step->never_returns || is_noreturn_by_name(&analyst->callees, step))
			continue;
		step->never_returns = false;
		if (step + 1 < code->steps.at + code->steps.count && step[1].is_tail &&
		    !step[1].is_nop)
			step[1].flow = FLOW_NEXT;
		changed = true;
	}
	return changed;
}

/* Only the dataflow finds the targets of a jump table. */
static void build_graph(struct analyst *analyst, struct home *home)
{
	struct code *code = &analyst->code;

	locals_read(&analyst->locals, home, NULL, ALL_LOCALS);
	callees_find(&analyst->callees, code, home, &analyst->locals,
		     (struct die_ref){ NO_UNIT, 0 });
	if (has_failed(code->budget))
		return;
	let_own_callees_return(analyst);
	code->budget->arena.limit = MAX_STATE_BYTES;
	if (has_unresolved_jump(code)) {
		analysis_start(&analyst->analysis, code, &analyst->callees, 0);
		return;
	}
	code_mark_leaders(code);
	code_build_graph(code);
	code_order_blocks(code, true);
}

/* A routine that is past a limit is left without a graph. */
static void accept_limit(struct code *code)
{
	if (code->budget->arena.past_limit)
		code->blocks.count = 0;
	forgive_limit(code->budget);
}

bool sketch(struct analyst *analyst, const struct cold_parts *cold_parts, struct range hot,
	    row_vec *rows)
{
	struct home *home = home_of(analyst->debug, NO_UNIT);
	struct code *code = &analyst->code;

	if (!home)
		return false;
	budget_renew(code->budget);
	analyst->rows = rows;
	code_start(code, &usual_language);
	set_parts(code, cold_parts, hot);
	code_add_replacements(code, analyst->debug);
	code_decode(code, add_unanswered_rows, analyst);
	if (!has_failed(code->budget) && code->steps.count)
		build_graph(analyst, home);
	accept_limit(code);
	if (!has_failed(code->budget))
		add_unanswered_rows(code, analyst);
	return !has_failed(code->budget) && !debug_failed(analyst->debug);
}

bool reduce_to_sketch(struct analyst *analyst)
{
	struct code *code = &analyst->code;

	if (code->blocks.count && let_own_callees_return(analyst)) {
		code_build_graph(code);
		code_order_blocks(code, true);
		accept_limit(code);
	}
	return !has_failed(code->budget);
}
