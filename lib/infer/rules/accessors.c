// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Uses the prototypes of small inlined functions to type the instructions that they became. */
#include "lib/infer/rules/rules.h"

/* A longer function does more than to fetch or convert. */
#define MAX_ACCESSOR_STEPS 12
/* The uses of an accessor's result are looked for in this many steps. */
#define MAX_LATER_STEPS 32

struct inlined_body {
	size_t count;
	const struct step *at[MAX_ACCESSOR_STEPS];
};

static bool find_body(struct analysis *an, const struct inlined_call *call,
		      struct inlined_body *body)
{
	body->count = 0;
	for (size_t i = 0; i < call->range_count; i++) {
		const struct range *range = &an->locals->scopes.at[call->first_range + i];

		for (uint32_t n = step_from(an->code, range->start);
		     n < an->code->steps.count && an->code->steps.at[n].pc < range->end; n++) {
			if (body->count == MAX_ACCESSOR_STEPS)
				return false;
			body->at[body->count++] = &an->code->steps.at[n];
		}
	}
	return body->count;
}

/* clang gives a constant no source location, so the constant seems part of the code before it. */
static bool makes_constant(const struct step *step)
{
	const struct op *op = step->ops;

	return step->op_count == 1 && op->kind == OP_SUM && op->sum.base == CELL_NONE &&
	       op->sum.index == CELL_NONE && !op->sum.special;
}

/* Returns the step that makes the result, or NULL if the body has a call or a branch. */
static const struct step *last_step(const struct inlined_body *body)
{
	const struct step *last = NULL;

	for (size_t i = 0; i < body->count; i++) {
		if (body->at[i]->flow != FLOW_NEXT)
			return NULL;
		if (!makes_constant(body->at[i]))
			last = body->at[i];
	}
	return last && __builtin_popcountll(last->written) == 1 ? last : NULL;
}

static bool has_base_from(const struct analysis *an, const struct step *last,
			  const struct inlined_body *body)
{
	uint8_t base = last->op_count ? last->ops->sum.base : CELL_NONE;

	for (size_t i = 0; i < body->count && base < an->regs->count; i++)
		if (body->at[i] < last && (body->at[i]->written >> base & 1))
			return true;
	return false;
}

/*
 * An inner call comes later in the list and overrides the outer one, which may add a member's
 * offset to the result.
 */
void place_accessors(struct analysis *an)
{
	const struct step *first = an->code->steps.at;

	an->inlined = NULL;
	vec_for_each(call, &an->locals->inlined) {
		const struct step *last = NULL;
		struct inlined_body body;

		if (!find_body(an, call, &body))
			continue;
		if (!an->inlined)
			an->inlined = arena_new(&an->budget->arena, struct inlined_step,
						an->code->steps.count);
		if (!an->inlined)
			return;
		if (call->accessor->result && uses_rule(&an->domain, RULE_ACCESSOR))
			last = last_step(&body);
		if (last) {
			an->inlined[last - first].ends = call->accessor;
			an->inlined[last - first].ends_chain = has_base_from(an, last, &body);
		}
		for (size_t i = 0; i < body.count && call->accessor->takes_memory; i++)
			an->inlined[body.at[i] - first].moves_memory = true;
	}
}

/*
 * Whether the accessor's type may replace that of @result. A pointer to bytes that was just loaded
 * is a buffer's start, and keeps its type until something is added to it.
 */
static bool needs_type(const struct op *op, const struct value *result)
{
	return result->kind == VALUE_UNKNOWN ||
	       ((result->flags & VALUE_MAY_BE_NUMBER) && result->is_loaded && op->kind == OP_AND) ||
	       (result->kind == VALUE_POINTER && type_is_raw(result->type) && !op_is_access(op));
}

static bool is_parameter_object(struct view object, void *context)
{
	const struct accessor *accessor = *(const struct accessor **)context;

	for (unsigned int i = 0; i < accessor->object_count; i++)
		if (type_same(object.type, accessor->objects[i]))
			return true;
	return false;
}

static bool points_into_parameter(struct analysis *an, struct value pointer)
{
	const struct accessor *accessor = an->inlined[an->step].ends;
	struct view views[2] = { [1] = pointer.cast };

	variable_view(an, &pointer, &views[0]);
	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (!views[i].type)
			continue;
		views[i].type = complete(&an->domain, views[i].type);
		if (layout_objects(views[i], true, is_parameter_object, &accessor))
			return true;
	}
	return false;
}

/*
 * A function that takes pointers first loads through one of them. So a load through anything else
 * belongs to the caller, and fetches the function's argument.
 */
static bool loads_argument(struct analysis *an, const struct op *op)
{
	const struct inlined_step *step = &an->inlined[an->step];
	struct value base = read_cell(an, op->sum.base);

	return op_is_access(op) && step->ends->object_count && !step->ends_chain &&
	       !points_into_parameter(an, base) &&
	       !points_into_parameter(an, value_plus(&an->domain, base, op->sum.disp));
}

/* Whether @op could be an accessor's last operation, which makes a word from the one in @cell. */
static bool derives_word(const struct analysis *an, const struct op *op, uint8_t cell)
{
	if (op->dst >= an->regs->count || op->size != word_size(an))
		return false;
	if (op->kind == OP_SUM)
		return op->sum.disp || (op->sum.index != CELL_NONE && op->sum.base != CELL_NONE);
	return op->kind == OP_LOAD ? op->sum.base == cell : op->kind == OP_AND;
}

/*
 * gcc attributes an instruction to the statement that uses its value, if that is the only use.
 * An accessor's last instruction then belongs to the caller, and the one before it seems to be
 * the last.
 */
static bool may_be_intermediate(const struct analysis *an, uint8_t cell)
{
	const struct step *step = current_step(an);
	const struct step *end =
		an->code->steps.at + min(an->step + MAX_LATER_STEPS, an->code->steps.count);
	bool derived = false;

	while (++step < end) {
		for_each_op(op, step) {
			if (!has_operand(op, cell))
				continue;
			if (derived || !derives_word(an, op, cell))
				return false;
			derived = true;
		}
		if ((step->written >> cell & 1) ||
		    (step->flow != FLOW_NEXT && step->flow != FLOW_BRANCH))
			break;
	}
	return derived;
}

void learn_yield(struct analysis *an, const struct op *op, struct value *result)
{
	const struct accessor *accessor = an->inlined[an->step].ends;

	if (op->dst >= an->regs->count || op->size != word_size(an) || !needs_type(op, result))
		return;
	/* The compiler has folded container_of()'s subtraction into the accesses. */
	if (accessor->finds_container && op_is_access(op))
		return;
	if (loads_argument(an, op) || may_be_intermediate(an, op->dst))
		return;
	*result = value_of_view(
		(struct view){ .type = type_defined(an->domain.home, accessor->result) },
		RULE_ACCESSOR);
	result->flags = VALUE_GUESSED;
}
