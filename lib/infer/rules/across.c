// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Types a value by what the routine's callers pass, or by what a callee returns or does with it. */
#include "lib/infer/rules/rules.h"

/* A function with more callers than this is taken to be generic. */
#define MAX_CALLERS 8

/*
 * Whether @view is worth passing on. A small struct that links to its own kind is not, since it may
 * be a free list's node, which stands for any memory.
 */
static bool is_telling(struct view view)
{
	return view.type && type_is_aggregate(view.type) && !view.type->declared &&
	       view.offset >= 0 && (uint64_t)view.offset < view.type->size && !is_link(view.type);
}

static const struct summary *summary_of_callee(struct analysis *an, const struct step *call)
{
	const struct stub *stub = call->target ? stub_at(an->callees, call->target) : NULL;

	return stub ? an->summaries->summary_at(an->summaries, stub->destination) : NULL;
}

static struct cell_view view_in(const struct cell_view *views, size_t count, uint8_t cell)
{
	for (size_t i = 0; i < count; i++)
		if (views[i].cell == cell)
			return views[i];
	return (struct cell_view){ 0 };
}

struct view callee_result(struct analysis *an, const struct step *call)
{
	const struct summary *summary = allocates(an, call) ? NULL : summary_of_callee(an, call);

	return summary && is_telling(summary->result) ? summary->result : (struct view){ 0 };
}

struct view callee_parameter(struct analysis *an, const struct step *call, uint8_t cell)
{
	const struct summary *summary = frees(an, call) ? NULL : summary_of_callee(an, call);
	struct view view = { 0 };

	if (summary)
		view = view_in(summary->parameters.at, summary->parameters.count, cell).view;
	return is_telling(view) ? view : (struct view){ 0 };
}

/*
 * Joins into *@passed what @caller passes in @cell. Returns false if that is unknown. @split says
 * that the function is an .isra clone. The compiler made it for arguments of one type, so a single
 * caller with a known type is enough.
 */
static bool join_passed(struct analysis *an, const struct summary *caller, uint8_t cell, bool split,
			struct value *passed)
{
	uint64_t entry = an->code->entry;
	size_t end = vec_count_up_to(&caller->calls, target, entry), first = end;

	for (; first && caller->calls.at[first - 1].target == entry; first--) {
		const struct local_call *call = &caller->calls.at[first - 1];
		struct cell_view given = view_in(call->arguments, call->count, cell);
		struct value argument = value_of_view(given.view, RULE_CALLERS);
		bool is_known =
			given.view.type && !(given.is_variable && an->callees->self->cloned);

		if (!spend(an->budget, 1) || (!is_known && !split))
			return false;
		if (is_known && given.view.type->kind != TYPE_VOID)
			*passed = value_join(&an->domain, passed, &argument, false);
	}
	return first < end || split;
}

struct view callers_argument(struct analysis *an, uint8_t cell)
{
	const struct symbol *symbol = image_symbol_at(an->image, an->code->entry);
	struct value passed = value_at(VALUE_NONE, 0);
	const address_vec *callers;
	bool split;

	if (!an->callees->self || !symbol || symbol->external ||
	    !(an->regs->caller_saved >> cell & 1))
		return (struct view){ 0 };
	split = strstr(symbol->name, ".isra");
	callers = an->summaries->callers_of(an->summaries, an, an->code->entry);
	if (!callers || (callers->count > MAX_CALLERS && !split))
		return (struct view){ 0 };
	for (size_t i = 0; i < min(callers->count, MAX_CALLERS); i++)
		if (!join_passed(an, an->summaries->summary_at(an->summaries, callers->at[i]), cell,
				 split, &passed))
			return (struct view){ 0 };
	return passed.kind == VALUE_POINTER && !type_is_raw(passed.type) ? view_of(&passed) :
									   (struct view){ 0 };
}
