// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Sets up the analysis of a routine, and uses the dataflow to add jump tables to its graph. */
#include <string.h>

#include "lib/infer/rules/rules.h"

/* Each round finds the switches that are nested in the cases of those found before. */
#define MAX_TABLE_ROUNDS 16

static bool variable_at(const struct domain *domain, const struct value *address, struct view *view)
{
	return variable_view(container_of(domain, struct analysis, domain), address, view);
}

void analysis_open(struct analysis *an, access_fn *answer, void *context)
{
	memset(an, 0, sizeof(*an));
	an->domain.variable_at = variable_at;
	an->domain.memo = &an->memo;
	an->answer = answer;
	an->context = context;
}

void analysis_close(struct analysis *an)
{
	facts_free(&an->facts);
	frame_free(&an->frame);
	vec_free(&an->uses.needs);
	vec_free(&an->changes);
}

static void start_afresh(struct analysis *an)
{
	size_t count = an->code->blocks.count;

	an->current = NULL;
	an->live = arena_new(&an->budget->arena, uint64_t, count);
	if (!an->live)
		return;
	for (size_t i = 0; i < count; i++) {
		struct block_flow *flow = &an->flows[i];

		flow->in.count = flow->out.count = 0;
		flow->dirty = true;
		an->live[i] = flow->facts.cells_on_entry;
	}
	find_live_registers(an->callees, an->live);
}

/*
 * The cases of a switch have no predecessor until its table is known. If such an orphan loops back,
 * it makes the table's address unknown. So orphans join the order only at the end.
 */
static void complete_graph(struct analysis *an, struct code *code)
{
	for (int round = 1;; round++) {
		code_build_graph(code);
		code_order_blocks(code, false);
		an->flows = arena_new(&an->budget->arena, struct block_flow, code->blocks.count);
		an->marks = 0;
		if (has_failed(an->budget))
			return;
		place_facts(an);
		if (!code->has_orphans || round == MAX_TABLE_ROUNDS || !has_unresolved_jump(code))
			break;
		start_afresh(an);
		if (has_failed(an->budget) || !sweep_for_tables(an, code))
			break;
	}
	if (code->has_orphans)
		code_order_blocks(code, true);
}

const uint32_t *dominators_of(struct analysis *an)
{
	if (!an->dominators)
		an->dominators = find_dominators(an->code);
	return an->dominators;
}

void analysis_start(struct analysis *an, struct code *code, struct callees *callees,
		    rule_set rules_off)
{
	an->image = an->domain.image = code->image;
	an->domain.word_size = code->image->arch->word_size;
	an->domain.home = callees->home;
	an->domain.arena = &code->budget->arena;
	an->domain.rules_off = rules_off;
	an->code = code;
	an->regs = &code->regs;
	an->locals = callees->locals;
	an->callees = callees;
	an->budget = code->budget;
	an->cell_count = code->regs.count;
	an->table_loads = (struct table){ .arena = an->domain.arena };
	an->virtual_loads = NULL;
	an->exits = NULL;
	an->changes.count = 0;
	an->dominators = NULL;
	start_uses(an);
	start_frame(an);
	place_accessors(an);
	code_mark_leaders(code);
	if (!has_failed(an->budget))
		complete_graph(an, code);
	if (has_failed(an->budget))
		return;
	code_fold_known_zeros(code);
	start_afresh(an);
}
