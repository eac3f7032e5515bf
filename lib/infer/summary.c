// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Notes what a routine passes and returns, while it is analysed for its summary. */
#include "lib/infer/address/resolve.h"
#include "util/sort.h"

/*
 * Returns what @value points at, in a form that another unit can use. The type is completed here,
 * since its name may mean another type in the unit that asks.
 */
static struct view exported(struct analysis *an, const struct value *value)
{
	struct view view = { 0 };

	if (value_is_null_like(value) || value->kind == VALUE_NONE)
		return (struct view){ .type = &void_type };
	if ((value->flags & (VALUE_DOUBTS | VALUE_ON_CPU)) || !variable_view(an, value, &view))
		return (struct view){ 0 };
	view.type = complete(&an->domain, view.type);
	if (view.type->kind == TYPE_ARRAY)
		view.type = type_element(view.type);
	return view.type->declared || view.type->kind == TYPE_VOID ? (struct view){ 0 } : view;
}

/* Each step has its own record, so that a step that is answered twice counts once. */
static struct local_call *record_of_step(struct analysis *an)
{
	if (!an->exits)
		an->exits = arena_new(&an->budget->arena, struct local_call, an->code->steps.count);
	return an->exits ? &an->exits[an->step] : NULL;
}

static void note_cells(struct analysis *an, uint64_t target, uint64_t cells)
{
	struct local_call *call = record_of_step(an);
	struct cell_view views[MAX_REGISTER_CELLS];
	size_t count = 0;

	for (; cells; cells &= cells - 1) {
		uint8_t cell = (uint8_t)__builtin_ctzll(cells);

		views[count] = (struct cell_view){ exported(an, &an->cells[cell]), cell,
						   an->cells[cell].kind != VALUE_POINTER };
		count += views[count].view.type != NULL;
	}
	if (call)
		*call = (struct local_call){ target,
					     arena_copy(&an->domain.home->debug->home_arena, views,
							count * sizeof(*views)),
					     count };
}

void note_for_summary(struct analysis *an)
{
	const struct step *step = current_step(an);
	const struct stub *stub = stub_called(an, step);

	if (step->flow == FLOW_RETURN)
		note_cells(an, 0, bit_of_cell(an->regs->results[0]));
	else if (stub && !stub->is_external)
		note_cells(an, stub->destination, an->regs->caller_saved);
}

static bool is_tail_call(const struct step *step)
{
	return (step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH) &&
	       step->target_step == NO_INDEX && step->table == NO_INDEX && !step->never_returns;
}

static struct view agreed_result(const struct analysis *an)
{
	struct view result = { 0 };

	vec_for_each(step, &an->code->steps) {
		const struct local_call *exit = &an->exits[step - an->code->steps.at];

		if (is_tail_call(step) || (step->flow == FLOW_RETURN && !exit->count))
			return (struct view){ 0 };
		if (step->flow != FLOW_RETURN || exit->arguments->view.type->kind == TYPE_VOID)
			continue;
		if (exit->arguments->is_variable ||
		    (result.type && !view_equal(result, exit->arguments->view)))
			return (struct view){ 0 };
		result = exit->arguments->view;
	}
	return result;
}

static int by_target(const void *left, const void *right)
{
	const struct local_call *a = left, *b = right;

	return compare(a->target, b->target);
}

void finish_summary(struct analysis *an, struct summary *summary)
{
	for (unsigned int i = 0; i < an->regs->argument_count; i++) {
		struct cell_view parameter = { .view = use_of_parameter(an, an->regs->arguments[i]),
					       .cell = an->regs->arguments[i] };

		if (!parameter.view.type)
			continue;
		parameter.view.type = complete(&an->domain, parameter.view.type);
		push_or_fail(an->budget, &summary->parameters, parameter);
	}
	if (!an->exits || an->domain.home->debug->home_arena.failed)
		return;
	summary->result = agreed_result(an);
	for (size_t i = 0; i < an->code->steps.count; i++)
		if (an->exits[i].target)
			push_or_fail(an->budget, &summary->calls, an->exits[i]);
	vec_sort_by(&summary->calls, target, by_target);
}
