// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What small inlined functions say of the instructions that they became. */
#include "lib/types/accessors.h"

/* A longer function does more than to fetch or convert. */
#define MAX_ACCESSOR_STEPS 12

struct body {
	size_t count;
	struct step *at[MAX_ACCESSOR_STEPS];
};

static bool find_body(struct analysis *an, const struct inlined_call *call, struct body *body)
{
	body->count = 0;
	for (size_t i = 0; i < call->range_count; i++) {
		const struct range *range = &an->locals.scopes.at[call->first_range + i];

		for (uint32_t n = step_from(an, range->start);
		     n < an->steps.count && an->steps.at[n].pc < range->end; n++) {
			if (body->count == MAX_ACCESSOR_STEPS)
				return false;
			body->at[body->count++] = &an->steps.at[n];
		}
	}
	return body->count;
}

/* clang gives a constant no place in the source, so it counts to the code before it. */
static bool makes_constant(const struct analysis *an, const struct step *step)
{
	const struct op *op = ops_of(an, step);

	return step->op_count == 1 && op->kind == OP_SUM && op->sum.base == CELL_NONE &&
	       op->sum.index == CELL_NONE && !op->sum.special;
}

/* The one that makes the result, unless that comes from a call or from one of several paths. */
static struct step *last_step(const struct analysis *an, const struct body *body)
{
	struct step *last = NULL;

	for (size_t i = 0; i < body->count; i++) {
		if (body->at[i]->flow != FLOW_NEXT)
			return NULL;
		if (!makes_constant(an, body->at[i]))
			last = body->at[i];
	}
	return last && __builtin_popcountll(last->written) == 1 ? last : NULL;
}

/* An inner call comes later, and knows better: the outer one may add a member's offset. */
void place_accessors(struct analysis *an)
{
	vec_for_each(call, &an->locals.inlined) {
		struct step *last;
		struct body body;

		if (!find_body(an, call, &body))
			continue;
		last = call->accessor->result ? last_step(an, &body) : NULL;
		if (last)
			last->ends = call->accessor;
		for (size_t i = 0; i < body.count && call->accessor->takes_memory; i++)
			body.at[i]->moves_memory = true;
	}
}

/* A pointer to bytes is a buffer's start until something has been added to it. */
static bool needs_type(const struct op *op, const struct value *result)
{
	return result->kind == VALUE_UNKNOWN ||
	       ((result->flags & VALUE_WEAK) && result->source == SOURCE_LOAD &&
		op->kind == OP_AND) ||
	       (result->kind == VALUE_POINTER && type_is_raw(result->type) && !op_is_access(op));
}

void learn_yield(const struct analysis *an, const struct op *op, struct value *result)
{
	const struct accessor *accessor = current_step(an)->ends;

	if (op->dst >= an->regs.count || op->size != word_size(an) || !needs_type(op, result))
		return;
	/* The compiler has folded container_of()'s subtraction into the accesses. */
	if (accessor->finds_container && op_is_access(op))
		return;
	*result = value_of_view((struct view){ .type = accessor->result }, SOURCE_ACCESSOR);
	result->flags = VALUE_WEAK;
}
