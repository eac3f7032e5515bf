// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns the locations of pointer variables into facts on blocks, and applies them. */
#include "lib/types/analysis.h"

/* The pointer that a register holds if a piece of @type is in it. */
static const struct dws_type *piece_type(const struct analysis *an, const struct dws_type *type,
					 const struct place *place)
{
	struct probe probe = { .size = word_size(an), .reg_class = CLASS_INTEGER };
	struct fits fits;

	if (!type_is_aggregate(type) && type->kind != TYPE_ARRAY)
		return place->piece_offset ? NULL : type;
	if ((place->piece_size ?: type->size) != probe.size)
		return NULL;
	fits.count = 0;
	layout_fit((struct view){ type, view_offset(place->piece_offset), 0 }, false, &probe,
		   &fits);
	return fits.count == 1 && fits.at->quality == FIT_EXACT ? fits.at->leaf : NULL;
}

/* What the register of a binding points at, if the binding shows that. */
static bool view_of_binding(const struct analysis *an, const struct binding *binding,
			    struct view *view)
{
	const struct dws_type *type = an->locals.variables.at[binding->variable].type;
	const struct place *place = &binding->place;

	*view = view_moved((struct view){ .type = type }, (int64_t)-(uint64_t)place->offset, 0);
	/* An aggregate that is passed or returned by reference. */
	if (place->kind == PLACE_MEMORY)
		return type_is_aggregate(type) && !place->piece_size && !place->offset &&
		       an->regs.cell_of[place->reg] != an->regs.frame_pointer;
	if (place->kind != PLACE_REGISTER && place->kind != PLACE_VALUE)
		return false;
	type = piece_type(an, type, place);
	if (!type || type->kind != TYPE_POINTER)
		return false;
	view->type = type_target(type);
	return true;
}

/*
 * An empty range is a variable that lives between two instructions, as the parameter of a small
 * inlined function does. At the start of a block it may belong to just one of the paths to it.
 */
static void add_facts(struct analysis *an, struct range range, struct fact fact)
{
	uint32_t step = step_from(an, range.start);

	if (range.start == range.end && step < an->steps.count &&
	    an->steps.at[step].pc == range.start && !an->steps.at[step].leader) {
		fact.block = an->steps.at[step].block;
		fact.first_step = fact.end_step = step;
		push_or_fail(an, &an->unsorted_facts, fact);
		return;
	}
	for (uint32_t end = step_from(an, range.end); step < end; step = fact.end_step) {
		const struct block *block = &an->blocks.at[an->steps.at[step].block];

		fact.block = an->steps.at[step].block;
		fact.first_step = step;
		fact.end_step = min(end, block->first_step + block->step_count);
		if (!push_or_fail(an, &an->unsorted_facts, fact))
			return;
	}
}

/* Within a block they keep the order of their DIEs, so outer scopes come first. */
static void sort_by_block(struct analysis *an)
{
	uint32_t next = 0;

	an->facts.count = 0;
	if (!vec_reserve(&an->facts, an->unsorted_facts.count)) {
		an->arena.failed = true;
		return;
	}
	an->facts.count = an->unsorted_facts.count;
	vec_for_each(fact, &an->unsorted_facts)
		an->blocks.at[fact->block].fact_count++;
	vec_for_each(block, &an->blocks) {
		block->first_fact = next;
		next += block->fact_count;
		block->fact_count = 0;
	}
	vec_for_each(fact, &an->unsorted_facts) {
		struct block *block = &an->blocks.at[fact->block];

		an->facts.at[block->first_fact + block->fact_count++] = *fact;
	}
}

void place_facts(struct analysis *an)
{
	an->unsorted_facts.count = 0;
	vec_for_each(binding, &an->locals.bindings) {
		struct fact fact = { .variable = binding->variable };

		if (binding->place.reg >= REG_LIMIT)
			continue;
		fact.cell = an->regs.cell_of[binding->place.reg];
		if (fact.cell < an->regs.count && fact.cell != an->regs.sp &&
		    view_of_binding(an, binding, &fact.view))
			add_facts(an, binding->range, fact);
	}
	sort_by_block(an);
}

void apply_facts(struct analysis *an, uint64_t written)
{
	const struct block *block = &an->blocks.at[an->block];

	for (uint32_t i = 0; i < block->fact_count; i++) {
		const struct fact *fact = &an->facts.at[block->first_fact + i];
		struct value *holder = &an->cells[fact->cell];

		if (fact->first_step != an->step &&
		    (!(written >> fact->cell & 1) || an->step < fact->first_step ||
		     an->step >= fact->end_step))
			continue;
		/* A pointer to a local is often given as an offset from the frame pointer. */
		if (holder->kind != VALUE_FRAME || !fact->view.offset)
			learn(an, holder, fact->view, SOURCE_VARIABLE);
	}
}

const char *variable_holding(const struct analysis *an, const struct value *value)
{
	const struct block *block = &an->blocks.at[an->block];

	for (uint32_t i = 0; value->origin && i < block->fact_count; i++) {
		const struct fact *fact = &an->facts.at[block->first_fact + i];

		if (an->step >= fact->first_step && an->step < fact->end_step &&
		    an->cells[fact->cell].origin == value->origin &&
		    (fact->view.type == value->type || fact->view.type == value->cast.type))
			return dwarf_diename(&an->locals.variables.at[fact->variable].die);
	}
	return NULL;
}
