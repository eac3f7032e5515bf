// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Builds the control-flow graph of a routine, and orders its blocks. */
#include "lib/infer/calls.h"

/* Each step looks through its block's facts, so long runs of code are cut. A word has a bit for
 * each. */
#define MAX_BLOCK_STEPS 64

/* Compilers put a few conditional instructions in a row. Data that is read as code has no end. */
#define MAX_SKIPS 32

static bool jumps(const struct step *step)
{
	return step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH;
}

static bool has_neighbour(const struct analysis *an, const struct step *step)
{
	return step + 1 < an->steps.at + an->steps.count && step[1].pc == step->pc + step->length &&
	       !step[1].stands_apart;
}

static bool falls_through(const struct analysis *an, const struct step *step)
{
	if (!has_neighbour(an, step))
		return false;
	if (step->flow == FLOW_CALL)
		return !step->callee->noreturn;
	return step->flow == FLOW_NEXT || step->flow == FLOW_BRANCH;
}

static void mark_leader(struct analysis *an, uint32_t step)
{
	if (step < an->steps.count)
		an->steps.at[step].leader = true;
}

static void mark_leaders(struct analysis *an)
{
	mark_leader(an, 0);
	mark_leader(an, step_at(an, an->entry));
	for (uint32_t n = 0; n < an->steps.count; n++) {
		const struct step *step = &an->steps.at[n];

		if (jumps(step))
			mark_leader(an, step_at(an, step->target));
		if (jumps(step) || !falls_through(an, step))
			mark_leader(an, n + 1);
		if (n && (step->predicate != step[-1].predicate ||
			  (step->predicate && step[-1].changes_flags)))
			mark_leader(an, n);
	}
	vec_for_each(target, &an->table_targets)
		mark_leader(an, *target);
	vec_for_each(edge, &an->hidden_edges) {
		mark_leader(an, edge->from + 1);
		mark_leader(an, edge->to);
	}
}

/* The caller, the blocks of steps in address order, then one block for each jump table. */
static bool make_blocks(struct analysis *an)
{
	an->blocks.count = 0;
	if (!push_or_fail(an, &an->blocks, (struct block){ 0 }))
		return false;
	for (uint32_t n = 0; n < an->steps.count; n++) {
		struct step *step = &an->steps.at[n];
		struct block *block = &an->blocks.at[an->blocks.count - 1];

		if (step->leader || block->step_count == MAX_BLOCK_STEPS) {
			if (!push_or_fail(an, &an->blocks,
					  (struct block){ .first_step = n, .padding = true }))
				return false;
			block = &an->blocks.at[an->blocks.count - 1];
		}
		step->block = (uint32_t)an->blocks.count - 1;
		block->step_count++;
		block->padding &= step->is_nop || step->flow == FLOW_TRAP;
	}
	for (size_t i = 0; i < an->tables.count; i++)
		if (!push_or_fail(an, &an->blocks, (struct block){ 0 }))
			return false;
	return true;
}

static void add_edge(struct analysis *an, uint32_t from, uint32_t to)
{
	if (push_or_fail(an, &an->edges, (struct edge){ from, to })) {
		an->blocks.at[from].succ_count++;
		an->blocks.at[to].pred_count++;
	}
}

/*
 * A conditional block runs or is skipped, and the same goes for those after it. The flags are known
 * to meet the predicate @holds, if that is not 0, so that of two opposite blocks just one runs.
 */
static void add_edges_past(struct analysis *an, uint32_t from, uint32_t to, uint8_t holds)
{
	for (unsigned int skips = 0;; skips++, to++) {
		const struct block *block = &an->blocks.at[to];
		const struct step *last = &an->steps.at[block->first_step + block->step_count - 1];

		if (last->predicate != (holds ^ 1) || skips == MAX_SKIPS)
			add_edge(an, from, to);
		if (!last->predicate || last->predicate == holds || skips == MAX_SKIPS ||
		    !has_neighbour(an, last))
			return;
		holds = last->predicate ^ 1;
	}
}

static void add_edge_to_step(struct analysis *an, uint32_t from, uint32_t step)
{
	if (step != NO_INDEX)
		add_edges_past(an, from, an->steps.at[step].block, 0);
}

/* All jumps through one table pass its block, so that n of them do not make n * n edges. */
static void add_jumps(struct analysis *an)
{
	uint32_t first_table = (uint32_t)(an->blocks.count - an->tables.count);

	add_edge_to_step(an, 0, step_at(an, an->entry));
	vec_for_each(step, &an->steps) {
		if (step->table != NO_INDEX)
			add_edge(an, step->block, first_table + step->table);
		else if (jumps(step))
			add_edge_to_step(an, step->block, step_at(an, step->target));
	}
	for (uint32_t i = 0; i < an->tables.count; i++)
		for (uint32_t n = 0; n < an->tables.at[i].count; n++)
			add_edge_to_step(an, first_table + i,
					 an->table_targets.at[an->tables.at[i].first + n]);
	vec_for_each(edge, &an->hidden_edges)
		add_edge_to_step(an, an->steps.at[edge->from].block, edge->to);
}

/*
 * Padding that nothing leads to leads nowhere. Code after a trap that nothing else leads to is
 * where the trap's handler resumes, as after a WARN().
 */
static void add_fall_throughs(struct analysis *an)
{
	for (uint32_t n = 1; n < an->blocks.count && an->blocks.at[n].step_count; n++) {
		struct block *block = &an->blocks.at[n];
		const struct step *last = &an->steps.at[block->first_step + block->step_count - 1];

		block->padding &= !block->pred_count;
		if (block->padding || last == an->steps.at + an->steps.count - 1)
			continue;
		if (falls_through(an, last) || (last->flow == FLOW_TRAP && !block[1].pred_count &&
						last[1].pc == last->pc + last->length))
			add_edges_past(an, n, n + 1, last->changes_flags ? 0 : last->predicate);
	}
}

/* What leads to an alternative's site leads to each of its replacements. */
static void add_replacement_edges(struct analysis *an)
{
	size_t count = an->replacements.count ? an->edges.count : 0;

	vec_for_each(replacement, &an->replacements) {
		uint32_t site = step_at(an, replacement->site);
		uint32_t first = step_at(an, replacement->start);
		struct block *block;

		if (site == NO_INDEX || first == NO_INDEX)
			continue;
		block = &an->blocks.at[an->steps.at[site].block];
		an->blocks.at[an->steps.at[first].block].twin = block->twin;
		block->twin = an->steps.at[first].block;
	}
	for (size_t i = 0; i < count; i++)
		for (uint32_t twin = an->blocks.at[an->edges.at[i].to].twin; twin;
		     twin = an->blocks.at[twin].twin)
			add_edge(an, an->edges.at[i].from, twin);
}

static void index_edges(struct analysis *an)
{
	uint32_t preds = 0, succs = 0;

	if (!vec_reserve(&an->preds, an->edges.count) ||
	    !vec_reserve(&an->succs, an->edges.count)) {
		an->arena.failed = true;
		return;
	}
	vec_for_each(block, &an->blocks) {
		block->first_pred = preds;
		block->first_succ = succs;
		preds += block->pred_count;
		succs += block->succ_count;
		block->pred_count = block->succ_count = 0;
	}
	vec_for_each(edge, &an->edges) {
		struct block *from = &an->blocks.at[edge->from], *to = &an->blocks.at[edge->to];

		an->succs.at[from->first_succ + from->succ_count++] = edge->to;
		an->preds.at[to->first_pred + to->pred_count++] = edge->from;
	}
}

void build_graph(struct analysis *an)
{
	an->edges.count = 0;
	an->marks = 0;
	mark_leaders(an);
	if (!make_blocks(an))
		return;
	add_jumps(an);
	add_fall_throughs(an);
	add_replacement_edges(an);
	index_edges(an);
}

#define UNSEEN NO_INDEX
#define ON_PATH (NO_INDEX - 1)

/* Appends what @root reaches to the order, in postorder. @path has room for every block. */
static void search_from(struct analysis *an, uint32_t root, struct edge *path)
{
	size_t depth = 1;

	path[0] = (struct edge){ root, 0 }; /* a block, and how many of its edges are done */
	an->blocks.at[root].order = ON_PATH;
	while (depth) {
		struct edge *top = &path[depth - 1];
		struct block *block = &an->blocks.at[top->from];
		uint32_t next;

		if (top->to == block->succ_count) {
			block->order = 0;
			an->order.at[an->order.count++] = top->from;
			depth--;
			continue;
		}
		next = an->succs.at[block->first_succ + top->to++];
		if (an->blocks.at[next].order == ON_PATH) {
			an->blocks.at[next].loop_head = true;
		} else if (an->blocks.at[next].order == UNSEEN) {
			an->blocks.at[next].order = ON_PATH;
			path[depth++] = (struct edge){ next, 0 };
		}
	}
}

/* Blocks without predecessors come first, so that a block in their wake is not taken for one. */
static void search_orphans(struct analysis *an, struct edge *path)
{
	for (int cycles = 0; cycles < 2; cycles++) {
		for (uint32_t n = 0; n < an->blocks.count; n++) {
			struct block *block = &an->blocks.at[n];

			if (block->order != UNSEEN || block->padding || !block->step_count ||
			    (block->pred_count && !cycles))
				continue;
			block->orphan = true;
			search_from(an, n, path);
		}
	}
}

void order_blocks(struct analysis *an, bool with_orphans)
{
	struct edge *path = arena_new(&an->arena, struct edge, an->blocks.count);

	an->order.count = 0;
	if (!path || !vec_reserve(&an->order, an->blocks.count))
		an->arena.failed = true;
	if (an->arena.failed)
		return;
	vec_for_each(block, &an->blocks)
		block->order = UNSEEN;
	search_from(an, 0, path);
	an->has_orphans = false;
	vec_for_each(block, &an->blocks)
		an->has_orphans |= block->order == UNSEEN && !block->padding;
	if (with_orphans)
		search_orphans(an, path);
	for (size_t low = 0, high = an->order.count; low < high--; low++) {
		uint32_t first = an->order.at[high], last = an->order.at[low];

		an->order.at[low] = first;
		an->order.at[high] = last;
		an->blocks.at[first].order = (uint32_t)low;
		an->blocks.at[last].order = (uint32_t)high;
	}
}
