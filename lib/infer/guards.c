// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the comparisons that end loops and that check indexes. */
#include "lib/infer/guards.h"

#include <string.h>

#define MAX_GUARDS 4
#define MAX_LOOP_BLOCKS 32

/* A comparison of a register, with the values that it had at the end of its block. */
struct guard {
	struct value left, right;
	uint8_t left_cell, right_cell; /* the right one is CELL_NONE for a constant */
	enum condition condition;      /* the condition that holds on the edge in question */
};

static enum condition opposite(enum condition condition)
{
	static const enum condition opposites[] = {
		[COND_OTHER] = COND_OTHER,	    [COND_EQUAL] = COND_NOT_EQUAL,
		[COND_NOT_EQUAL] = COND_EQUAL,	    [COND_SIGN] = COND_SIGN,
		[COND_BELOW] = COND_ABOVE_OR_EQUAL, [COND_BELOW_OR_EQUAL] = COND_ABOVE,
		[COND_ABOVE] = COND_BELOW_OR_EQUAL, [COND_ABOVE_OR_EQUAL] = COND_BELOW,
	};

	return opposites[condition];
}

static bool is_among(uint8_t cell, uint64_t cells)
{
	return cell < MAX_REGISTER_CELLS && (cells >> cell & 1);
}

/* The comparison that decides @block's branch, if its registers keep their values to the end. */
static const struct op *deciding_comparison(const struct analysis *an, const struct block *block)
{
	const struct op *check = last_comparison(an->code, block);
	const struct step *step = last_step_of(an->code, block);
	uint64_t written = 0;

	if (!check)
		return NULL;
	for (; step->ops > check; step--) {
		if (step->changes_flags)
			return NULL;
		written |= step->written;
	}
	written |= step->written;
	return is_among(check->src, written) || is_among(check->sum.base, written) ? NULL : check;
}

/* The branch that ends @block, or the conditional instruction that follows it; or NULL. */
static const struct step *fork_of(const struct analysis *an, const struct block *block)
{
	const struct step *last;

	if (!block->step_count)
		return NULL;
	last = last_step_of(an->code, block);
	if (last->flow == FLOW_BRANCH)
		return last->target == last->pc + last->length ? NULL : last;
	return last->flow == FLOW_NEXT && !last->predicate &&
			       last + 1 < an->code->steps.at + an->code->steps.count &&
			       last[1].predicate ?
		       last + 1 :
		       NULL;
}

static inline enum condition condition_on_edge(const struct analysis *an, const struct block *from,
					       const struct block *to)
{
	const struct step *fork = fork_of(an, from);
	uint64_t taken;

	if (!fork || !to->step_count)
		return COND_OTHER;
	taken = fork == last_step_of(an->code, from) ? fork->target : fork->pc;
	return taken == an->code->steps.at[to->first_step].pc ? fork->condition :
								opposite(fork->condition);
}

static struct value value_after(const struct analysis *an, const struct block *block, uint8_t cell)
{
	return cell < an->regs->count ? flow_of(an, block)->out.cells[cell] :
					value_unknown(REASON_INSTRUCTION);
}

static bool read_guard(const struct analysis *an, const struct block *from, const struct block *to,
		       struct guard *guard)
{
	const struct op *check =
		fork_of(an, from) && to->step_count && flow_of(an, from)->out.count ?
			deciding_comparison(an, from) :
			NULL;

	if (!check || check->sum.index != CELL_NONE ||
	    (check->sum.base != CELL_NONE && check->sum.disp))
		return false;
	guard->condition = condition_on_edge(an, from, to);
	guard->left_cell = check->src;
	guard->right_cell = check->sum.base;
	guard->left = value_after(an, from, check->src);
	guard->right = check->sum.base == CELL_NONE ?
			       value_constant(&an->domain, check->sum.disp, false) :
			       value_after(an, from, check->sum.base);
	return true;
}

static void swap_sides(struct guard *guard)
{
	static const enum condition mirrored[] = {
		[COND_BELOW] = COND_ABOVE,
		[COND_BELOW_OR_EQUAL] = COND_ABOVE_OR_EQUAL,
		[COND_ABOVE] = COND_BELOW,
		[COND_ABOVE_OR_EQUAL] = COND_BELOW_OR_EQUAL,
	};

	*guard = (struct guard){ guard->right, guard->left, guard->right_cell, guard->left_cell,
				 mirrored[guard->condition] ?: guard->condition };
}

/* A pointer that steps over whole objects of its type would lose that stride and gain nothing. */
static bool can_stop_at(const struct value *moving, const struct value *end)
{
	if (moving->kind < VALUE_NUMBER || moving->kind > VALUE_POINTER ||
	    !value_is_exact(end, moving->kind))
		return false;
	if (moving->kind == VALUE_NUMBER)
		return end->offset && !(moving->flags & (VALUE_FREE | VALUE_SMALL));
	if (moving->kind != VALUE_POINTER)
		return true;
	return moving->type == end->type && type_is_aggregate(moving->type) &&
	       (moving->stride ? moving->stride < moving->type->size || moving->type->extends :
				 moving->origin == end->origin);
}

/*
 * Whether a counter or a pointer has reached its end on this edge. Moves that value to the left
 * side of @guard.
 */
static bool ends_loop(const struct analysis *an, const struct block *block, struct guard *guard)
{
	uint64_t distance = (uint64_t)guard->left.offset - (uint64_t)guard->right.offset;

	if (guard->right.kind == VALUE_CHOICE || (!guard->left.stride && guard->right.stride))
		swap_sides(guard);
	if (guard->left.kind == VALUE_CHOICE)
		return value_is_exact(&guard->right, VALUE_FRAME) ||
		       value_is_exact(&guard->right, VALUE_ADDRESS);
	return (guard->left.stride || (an->round == ROUND_SOLVE && (uint32_t)distance)) &&
	       can_stop_at(&guard->left, &guard->right) && !only_copies(an->code, block);
}

static void rule_out(const struct analysis *an, struct state *state, uint8_t cell)
{
	if (cell < an->regs->count)
		state->cells[cell] = (struct value){ .kind = VALUE_NONE,
						     .origin = state->cells[cell].origin,
						     .delta = state->cells[cell].delta };
}

static void stop_at(const struct analysis *an, struct value *moving, int64_t distance)
{
	uint32_t origin = moving->origin;
	int32_t delta = moving->delta;

	moving->stride = moving->cast.stride = 0;
	moving->flags &= ~(VALUE_INDEX_FLAGS | VALUE_DOWN);
	*moving = value_plus(&an->domain, *moving, distance);
	moving->rules |= RULE(RULE_LOOP_END);
	moving->origin = origin;
	moving->delta = delta;
}

/* A compiler that knows where a loop has left its pointer may use it for the next array. */
const struct state *state_on_edge(const struct analysis *an, const struct block *pred,
				  struct state *scratch)
{
	const struct block *block = &an->code->blocks.at[an->block];
	struct guard guard;
	int64_t distance;

	if (condition_on_edge(an, pred, block) != COND_EQUAL ||
	    !uses_rule(&an->domain, RULE_LOOP_END) || !read_guard(an, pred, block, &guard) ||
	    !ends_loop(an, pred, &guard))
		return &flow_of(an, pred)->out;
	scratch->count = flow_of(an, pred)->out.count;
	memcpy(scratch->cells, flow_of(an, pred)->out.cells,
	       scratch->count * sizeof(*scratch->cells));
	if (guard.left.kind == VALUE_CHOICE) {
		scratch->cells[guard.left_cell] = guard.right;
		scratch->cells[guard.left_cell].rules |= RULE(RULE_LOOP_END);
		return scratch;
	}
	/* The two still differ in the dataflow's first pass, so no execution has them here. */
	if (!guard.left.stride) {
		rule_out(an, scratch, guard.left_cell);
		rule_out(an, scratch, guard.right_cell);
		return scratch;
	}
	distance = (int64_t)((uint64_t)guard.right.offset - (uint64_t)guard.left.offset);
	for (unsigned int cell = 0; cell < scratch->count; cell++) {
		struct value *copy = &scratch->cells[cell];

		if (cell == guard.left_cell || (copy->origin && copy->origin == guard.left.origin &&
						copy->stride && copy->kind == guard.left.kind))
			stop_at(an, copy, distance);
	}
	return scratch;
}

/* Moves *@block back to its first predecessor. False if it has none. */
static bool go_back(const struct analysis *an, const struct block **block)
{
	if (!(*block)->pred_count || (*block)->orphan)
		return false;
	*block = &an->code->blocks.at[an->code->preds.at[(*block)->first_pred]];
	return true;
}

/* Reads a guard that compares with a constant, which becomes its right side. */
static bool read_limit(const struct analysis *an, const struct block *from, const struct block *to,
		       struct guard *guard)
{
	if (!read_guard(an, from, to, guard))
		return false;
	if (value_is_exact(&guard->left, VALUE_NUMBER))
		swap_sides(guard);
	return value_is_exact(&guard->right, VALUE_NUMBER);
}

/* The check of `i - 16 < 16` is no check of i, which is what the access may use. */
bool index_is_checked(const struct analysis *an, uint64_t count)
{
	const struct block *to = &an->code->blocks.at[an->block], *from = to;
	struct guard guard;

	for (int n = 0; n < MAX_GUARDS && to->pred_count == 1 && go_back(an, &from);
	     n++, to = from) {
		if (!read_limit(an, from, to, &guard) || guard.left.kind > VALUE_NUMBER)
			continue;
		if (guard.condition == COND_BELOW || guard.condition == COND_BELOW_OR_EQUAL)
			return !guard.left.offset &&
			       (uint64_t)guard.right.offset <
				       count + (guard.condition == COND_BELOW);
	}
	return false;
}

/* Whether a path leads from @start back to @head without leaving the loop at its top. */
static bool stays_in_loop(struct analysis *an, uint32_t start, const struct block *head)
{
	uint32_t queue[MAX_LOOP_BLOCKS] = { start }, count = 1;

	an->marks++;
	for (uint32_t i = 0; i < count; i++) {
		const struct block *block = &an->code->blocks.at[queue[i]];

		if (block == head)
			return true;
		for (uint32_t n = 0; block->order > head->order && n < block->succ_count; n++) {
			uint32_t next = an->code->succs.at[block->first_succ + n];

			if (an->flows[next].mark != an->marks && count < MAX_LOOP_BLOCKS)
				queue[count++] = next;
			an->flows[next].mark = an->marks;
		}
	}
	return false;
}

static bool divides_loop(struct analysis *an, const struct block *block, const struct guard *guard,
			 uint64_t count)
{
	const struct value *counter = &guard->left;
	const uint32_t *succs = &an->code->succs.at[block->first_succ];
	const struct block *head;
	uint64_t rounds;

	if (counter->kind != VALUE_NUMBER || !counter->stride || !(counter->origin & ORIGIN_JOIN))
		return false;
	head = &an->code->blocks.at[origin_block(counter->origin)];
	rounds = ((uint64_t)guard->right.offset - (uint64_t)counter->offset +
		  (uint64_t)counter->delta) /
		 counter->stride;
	return (rounds == count || rounds + 1 == count) && head->loop_head &&
	       block->succ_count == 2 && stays_in_loop(an, succs[0], head) &&
	       stays_in_loop(an, succs[1], head);
}

bool loop_divides_at(struct analysis *an, uint64_t count)
{
	const struct block *to = &an->code->blocks.at[an->block], *from = to;
	struct guard guard;

	for (int n = 0; n < MAX_GUARDS && go_back(an, &from); n++, to = from)
		if (read_limit(an, from, to, &guard) && guard.condition != COND_EQUAL &&
		    guard.condition != COND_NOT_EQUAL && divides_loop(an, from, &guard, count))
			return guard.condition != COND_BELOW &&
			       guard.condition != COND_BELOW_OR_EQUAL;
	return false;
}
