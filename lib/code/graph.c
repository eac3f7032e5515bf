// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Builds the control-flow graph of a routine, and orders its blocks. */
#include "lib/code/code.h"

/*
 * Compilers put only a few conditional instructions in a row, but data that is decoded as code may
 * have any number.
 */
#define MAX_SKIPS 32

static bool jumps(const struct step *step)
{
	return step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH;
}

static bool has_neighbour(const struct code *code, const struct step *step)
{
	return step + 1 < code->steps.at + code->steps.count &&
	       step[1].pc == step->pc + step->length && !step[1].stands_apart;
}

static bool falls_through(const struct code *code, const struct step *step)
{
	if (!has_neighbour(code, step))
		return false;
	if (step->flow == FLOW_CALL)
		return !step->never_returns;
	return step->flow == FLOW_NEXT || step->flow == FLOW_BRANCH;
}

static void mark_leader(struct code *code, uint32_t step)
{
	if (step < code->steps.count)
		code->steps.at[step].leader = true;
}

static void add_kernel_edges(struct code *code)
{
	const struct kernel_edges *edges = code->kernel_edges;

	vec_for_each(part, &code->parts) {
		for (size_t i = vec_count_up_to(&edges->list, from, part->end - 1);
		     i > 0 && edges->list.at[i - 1].from >= part->start; i--) {
			struct edge edge = { step_at(code, edges->list.at[i - 1].from),
					     step_at(code, edges->list.at[i - 1].to) };

			if (edge.from != NO_INDEX && edge.to != NO_INDEX)
				push_or_fail(code->budget, &code->hidden_edges, edge);
		}
	}
}

static void mark_replacements(struct code *code)
{
	vec_for_each(replacement, &code->replacements) {
		uint32_t site = step_at(code, replacement->site);
		uint32_t first = step_at(code, replacement->start);

		if (site == NO_INDEX || first == NO_INDEX)
			continue;
		code->steps.at[site].leader = code->steps.at[first].leader = true;
		code->steps.at[first].stands_apart = true;
	}
}

void code_mark_leaders(struct code *code)
{
	mark_replacements(code);
	add_kernel_edges(code);
	mark_leader(code, 0);
	mark_leader(code, step_at(code, code->entry));
	for (uint32_t n = 0; n < code->steps.count; n++) {
		const struct step *step = &code->steps.at[n];

		if (jumps(step))
			mark_leader(code, step->target_step);
		if (jumps(step) || !falls_through(code, step))
			mark_leader(code, n + 1);
		if (n && (step->predicate != step[-1].predicate ||
			  (step->predicate && step[-1].changes_flags)))
			mark_leader(code, n);
	}
	vec_for_each(edge, &code->hidden_edges) {
		mark_leader(code, edge->from + 1);
		mark_leader(code, edge->to);
	}
}

/* The order is: block 0 for the caller, the blocks of steps by address, and one per jump table. */
static bool make_blocks(struct code *code)
{
	code->blocks.count = 0;
	if (!push_or_fail(code->budget, &code->blocks, (struct block){ 0 }))
		return false;
	for (uint32_t n = 0; n < code->steps.count; n++) {
		struct step *step = &code->steps.at[n];
		struct block *block = &code->blocks.at[code->blocks.count - 1];

		if (step->leader || block->step_count == MAX_BLOCK_STEPS) {
			if (!push_or_fail(code->budget, &code->blocks,
					  (struct block){ .first_step = n, .padding = true }))
				return false;
			block = &code->blocks.at[code->blocks.count - 1];
		}
		step->block = (uint32_t)code->blocks.count - 1;
		block->step_count++;
		block->padding &= step->is_nop || step->flow == FLOW_TRAP;
	}
	for (size_t i = 0; i < code->tables.count; i++)
		if (!push_or_fail(code->budget, &code->blocks, (struct block){ 0 }))
			return false;
	return true;
}

static void add_edge(struct code *code, uint32_t from, uint32_t to)
{
	if (push_or_fail(code->budget, &code->edges, (struct edge){ from, to })) {
		code->blocks.at[from].succ_count++;
		code->blocks.at[to].pred_count++;
	}
}

/*
 * Adds an edge to the block @to. If that block is predicated it may be skipped, so the next block
 * gets an edge too, and so on. @holds is a predicate that the flags are known to meet, or 0. It
 * ensures that of two blocks with opposite predicates exactly one runs.
 */
static void add_edges_past(struct code *code, uint32_t from, uint32_t to, uint8_t holds)
{
	for (unsigned int skips = 0;; skips++, to++) {
		const struct block *block = &code->blocks.at[to];
		const struct step *last = last_step_of(code, block);

		if (last->predicate != (holds ^ 1) || skips == MAX_SKIPS)
			add_edge(code, from, to);
		if (!last->predicate || last->predicate == holds || skips == MAX_SKIPS ||
		    !has_neighbour(code, last))
			return;
		holds = last->predicate ^ 1;
	}
}

static void add_edge_to_step(struct code *code, uint32_t from, uint32_t step)
{
	if (step != NO_INDEX)
		add_edges_past(code, from, code->steps.at[step].block, 0);
}

/* All jumps through one table pass its block, so that n of them do not make n * n edges. */
static void add_jumps(struct code *code)
{
	uint32_t first_table = (uint32_t)(code->blocks.count - code->tables.count);

	add_edge_to_step(code, 0, step_at(code, code->entry));
	vec_for_each(step, &code->steps) {
		if (step->table != NO_INDEX)
			add_edge(code, step->block, first_table + step->table);
		else if (jumps(step))
			add_edge_to_step(code, step->block, step->target_step);
	}
	for (uint32_t i = 0; i < code->tables.count; i++)
		for (uint32_t n = 0; n < code->tables.at[i].count; n++)
			add_edge_to_step(code, first_table + i,
					 code->table_targets.at[code->tables.at[i].first + n].step);
	vec_for_each(edge, &code->hidden_edges)
		add_edge_to_step(code, code->steps.at[edge->from].block, edge->to);
}

/*
 * Unreachable padding gets no outgoing edge. A trap falls through if nothing else leads to the code
 * after it, since that is where the handler resumes, as after a WARN().
 */
static void add_fall_throughs(struct code *code)
{
	for (uint32_t n = 1; n < code->blocks.count && code->blocks.at[n].step_count; n++) {
		struct block *block = &code->blocks.at[n];
		const struct step *last = last_step_of(code, block);

		block->padding &= !block->pred_count;
		if (block->padding || last == code->steps.at + code->steps.count - 1)
			continue;
		if (falls_through(code, last) || (last->flow == FLOW_TRAP && !block[1].pred_count &&
						  last[1].pc == last->pc + last->length))
			add_edges_past(code, n, n + 1, last->changes_flags ? 0 : last->predicate);
	}
}

/* Each edge to an alternative's site is copied for each of the site's replacements. */
static void add_replacement_edges(struct code *code)
{
	size_t count = code->replacements.count ? code->edges.count : 0;

	vec_for_each(replacement, &code->replacements) {
		uint32_t site = step_at(code, replacement->site);
		uint32_t first = step_at(code, replacement->start);
		struct block *block;

		if (site == NO_INDEX || first == NO_INDEX)
			continue;
		block = &code->blocks.at[code->steps.at[site].block];
		code->blocks.at[code->steps.at[first].block].twin = block->twin;
		block->twin = code->steps.at[first].block;
	}
	for (size_t i = 0; i < count; i++)
		for (uint32_t twin = code->blocks.at[code->edges.at[i].to].twin; twin;
		     twin = code->blocks.at[twin].twin)
			add_edge(code, code->edges.at[i].from, twin);
}

static void index_edges(struct code *code)
{
	uint32_t preds = 0, succs = 0;

	if (!vec_reserve(&code->preds, code->edges.count) ||
	    !vec_reserve(&code->succs, code->edges.count)) {
		code->budget->arena.failed = true;
		return;
	}
	vec_for_each(block, &code->blocks) {
		block->first_pred = preds;
		block->first_succ = succs;
		preds += block->pred_count;
		succs += block->succ_count;
		block->pred_count = block->succ_count = 0;
	}
	vec_for_each(edge, &code->edges) {
		struct block *from = &code->blocks.at[edge->from], *to = &code->blocks.at[edge->to];

		code->succs.at[from->first_succ + from->succ_count++] = edge->to;
		code->preds.at[to->first_pred + to->pred_count++] = edge->from;
	}
}

void code_build_graph(struct code *code)
{
	code->edges.count = 0;
	vec_for_each(target, &code->table_targets)
		mark_leader(code, target->step);
	if (!make_blocks(code))
		return;
	add_jumps(code);
	add_fall_throughs(code);
	add_replacement_edges(code);
	index_edges(code);
}

#define UNSEEN NO_INDEX
#define ON_PATH (NO_INDEX - 1)

/* Appends what @root reaches to the order, in postorder. @path has room for every block. */
static void search_from(struct code *code, uint32_t root, struct edge *path)
{
	size_t depth = 1;

	path[0] = (struct edge){ root, 0 }; /* a block, and how many of its edges are done */
	code->blocks.at[root].order = ON_PATH;
	while (depth) {
		struct edge *top = &path[depth - 1];
		struct block *block = &code->blocks.at[top->from];
		uint32_t next;

		if (top->to == block->succ_count) {
			block->order = 0;
			code->order.at[code->order.count++] = top->from;
			depth--;
			continue;
		}
		next = code->succs.at[block->first_succ + top->to++];
		if (code->blocks.at[next].order == ON_PATH) {
			code->blocks.at[next].loop_head = true;
		} else if (code->blocks.at[next].order == UNSEEN) {
			code->blocks.at[next].order = ON_PATH;
			path[depth++] = (struct edge){ next, 0 };
		}
	}
}

/*
 * Blocks without predecessors are searched first, so that the blocks which they reach are not taken
 * for orphans. A second pass finds the unreachable cycles.
 */
static void search_orphans(struct code *code, struct edge *path)
{
	for (int cycles = 0; cycles < 2; cycles++) {
		for (uint32_t n = 0; n < code->blocks.count; n++) {
			struct block *block = &code->blocks.at[n];

			if (block->order != UNSEEN || block->padding || !block->step_count ||
			    (block->pred_count && !cycles))
				continue;
			block->orphan = true;
			search_from(code, n, path);
		}
	}
}

void code_order_blocks(struct code *code, bool with_orphans)
{
	struct edge *path = arena_new(&code->budget->arena, struct edge, code->blocks.count);

	code->order.count = 0;
	if (!path || !vec_reserve(&code->order, code->blocks.count))
		code->budget->arena.failed = true;
	if (has_failed(code->budget))
		return;
	vec_for_each(block, &code->blocks)
		block->order = UNSEEN;
	search_from(code, 0, path);
	code->has_orphans = false;
	vec_for_each(block, &code->blocks)
		code->has_orphans |= block->order == UNSEEN && !block->padding;
	if (with_orphans)
		search_orphans(code, path);
	for (size_t low = 0, high = code->order.count; low < high--; low++) {
		uint32_t first = code->order.at[high], last = code->order.at[low];

		code->order.at[low] = first;
		code->order.at[high] = last;
		code->blocks.at[first].order = (uint32_t)low;
		code->blocks.at[last].order = (uint32_t)high;
	}
}
