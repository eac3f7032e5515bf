// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns the locations of pointer variables into facts on blocks, and applies them. */
#include "lib/infer/rules/rules.h"

/* Returns the value of a register that holds the piece @place of the aggregate @variable. */
static struct value value_of_piece(const struct analysis *an, const struct variable *variable,
				   const struct place *place)
{
	return (place->piece_size ?: variable->type->size) == word_size(an) ?
		       word_of_aggregate(an, variable->type, place->piece_offset) :
		       value_unknown(REASON_NO_LOCATION);
}

static bool has_pieces(const struct variable *variable)
{
	return type_is_aggregate(variable->type) || variable->type->kind == TYPE_ARRAY;
}

static const struct type *pointee_at(const struct analysis *an, const struct variable *variable,
				     const struct place *place)
{
	struct value piece;

	if (!has_pieces(variable))
		return place->piece_offset ? NULL : variable->declaration->pointee;
	piece = value_of_piece(an, variable, place);
	return piece.kind == VALUE_POINTER && !(piece.flags & VALUE_FROM_UNION) ? piece.type : NULL;
}

bool view_of_binding(const struct analysis *an, const struct binding *binding, struct view *view)
{
	const struct variable *variable = &an->locals->variables.at[binding->variable];
	const struct type *type = variable->type;
	const struct place *place = &binding->place;
	/* clang writes a negative addend as an unsigned number of the target's width. */
	int64_t added = sign_extend((uint64_t)(is_stored(place) ? place->addend : place->offset),
				    word_size(an) * 8);

	*view = view_moved((struct view){ .type = type }, (int64_t)-(uint64_t)added, 0);
	if (place->kind == PLACE_INDIRECT)
		return !place->piece_size;
	view->type = pointee_at(an, variable, place);
	return view->type;
}

/*
 * Whether the variable is passed or returned by reference, as an aggregate or a Fortran parameter
 * may be. Sets @fact's view to the variable's type.
 */
static bool is_referenced(const struct analysis *an, const struct binding *binding,
			  struct fact *fact)
{
	const struct variable *variable = &an->locals->variables.at[binding->variable];
	const struct place *place = &binding->place;

	fact->view = (struct view){ .type = variable->type };
	return place->kind == PLACE_MEMORY && !place->piece_size && !place->offset &&
	       (type_is_aggregate(variable->type) ||
		(variable->parameter && an->code->language->by_reference)) &&
	       fact->cell < an->regs->count && fact->cell != an->regs->sp;
}

/* Whether paths meet at @step, and one of them comes from the instruction before. */
static bool is_fallen_into(const struct analysis *an, uint32_t step)
{
	const struct block *block = &an->code->blocks.at[an->code->steps.at[step].block];

	return step && block->first_step == step && block->pred_count > 1 &&
	       (an->code->steps.at[step - 1].flow == FLOW_NEXT ||
		an->code->steps.at[step - 1].flow == FLOW_CALL ||
		an->code->steps.at[step - 1].flow == FLOW_BRANCH);
}

/*
 * Adds @fact for each block that @range covers. An empty range is a variable that lives between two
 * instructions, as the parameter of a small inlined function does. If a label stands there, the
 * variable belongs to just one of the paths, and is ignored.
 */
static void add_facts(struct analysis *an, struct range range, struct fact fact)
{
	uint32_t step = step_from(an->code, range.start);

	if (range.start == range.end && step < an->code->steps.count &&
	    an->code->steps.at[step].pc == range.start && !is_fallen_into(an, step)) {
		fact.block = an->code->steps.at[step].block;
		fact.first_step = fact.end_step = step;
		push_or_fail(an->budget, &an->facts.unsorted, fact);
		return;
	}
	for (uint32_t end = step_from(an->code, range.end); step < end; step = fact.end_step) {
		const struct block *block = &an->code->blocks.at[an->code->steps.at[step].block];

		fact.block = an->code->steps.at[step].block;
		fact.first_step = step;
		fact.end_step = min(end, block->first_step + block->step_count);
		if (!push_or_fail(an->budget, &an->facts.unsorted, fact))
			return;
	}
}

/* Within a block, facts keep the order of their DIEs, so outer scopes come first. */
static void sort_by_block(struct analysis *an)
{
	struct facts *facts = &an->facts;
	uint32_t next = 0;

	facts->list.count = 0;
	if (!note_success(an->budget, vec_reserve(&facts->list, facts->unsorted.count)))
		return;
	facts->list.count = facts->unsorted.count;
	vec_for_each(fact, &facts->unsorted)
		an->flows[fact->block].facts.count++;
	for (size_t i = 0; i < an->code->blocks.count; i++) {
		struct block_facts *own = &an->flows[i].facts;

		own->first = next;
		next += own->count;
		own->count = 0;
	}
	vec_for_each(fact, &facts->unsorted) {
		struct block_facts *own = &an->flows[fact->block].facts;
		uint32_t nth = fact->first_step - an->code->blocks.at[fact->block].first_step;

		facts->list.at[own->first + own->count++] = *fact;
		own->starts |= BIT_ULL(nth);
		if (fact->end_step > fact->first_step + 1)
			own->lasting_cells |= BIT_ULL(fact->cell);
		if (!nth && fact->kind != FACT_INTEGER)
			own->cells_on_entry |= bit_of_cell(fact->cell);
	}
}

/*
 * A load from a slot looks up the slot's variables itself. This fact types the copies that were
 * made before the variable's range starts.
 */
static void add_slot_fact(struct analysis *an, const struct binding *binding, struct fact fact)
{
	uint32_t step = step_at(an->code, binding->range.start);

	if (step == NO_INDEX || binding->place.offset != (int32_t)binding->place.offset ||
	    binding->range.start >= binding->range.end)
		return;
	fact.block = an->code->steps.at[step].block;
	fact.first_step = fact.end_step = step;
	fact.slot_offset = (int32_t)binding->place.offset;
	fact.stored = true;
	push_or_fail(an->budget, &an->facts.unsorted, fact);
}

static bool writes(const struct analysis *an, uint32_t step, uint8_t cell)
{
	return an->code->steps.at[step].written >> cell & 1;
}

/*
 * Without location views, gcc says that a variable which never leaves its register is there for all
 * of its scope. In fact the register has other values until the first block that sets it has done
 * so for the last time. The facts before that point are marked as early.
 */
static void add_early_facts(struct analysis *an, struct range *range, struct fact fact)
{
	uint32_t step = step_from(an->code, range->start), end = step_from(an->code, range->end),
		 set;

	while (step < end && !writes(an, step, fact.cell))
		step++;
	for (set = step;
	     step < end && an->code->steps.at[step].block == an->code->steps.at[set].block; step++)
		set = writes(an, step, fact.cell) ? step : set;
	if (set + 1 >= end)
		return;
	fact.early = true;
	add_facts(an, (struct range){ range->start, an->code->steps.at[set + 1].pc }, fact);
	range->start = an->code->steps.at[set + 1].pc;
}

static void add_register_facts(struct analysis *an, const struct binding *binding, struct fact fact)
{
	struct range range = binding->range;

	if (binding->fixed && !an->locals->variables.at[binding->variable].parameter)
		add_early_facts(an, &range, fact);
	add_facts(an, range, fact);
}

/* Free Pascal gives a variable one register for all of its function, and reuses that register. */
static bool may_be_reused(const struct analysis *an, const struct binding *binding, uint8_t cell)
{
	return !an->code->language->tracks_registers && binding->fixed && cell < an->regs->count &&
	       cell != an->regs->sp &&
	       (cell != an->regs->frame_pointer || !binding->place.offset) &&
	       ((an->code->written | BIT_ULL(an->regs->results[0])) >> cell & 1);
}

/* An integer or a union needs a fact only where its range starts, since all copies share it. */
static void add_word_fact(struct analysis *an, const struct binding *binding, struct fact fact,
			  enum fact_kind kind)
{
	if (binding->place.kind != PLACE_REGISTER || fact.cell >= an->regs->count ||
	    binding->range.start >= binding->range.end ||
	    (binding->fixed && !an->locals->variables.at[binding->variable].parameter))
		return;
	fact.first_step = fact.end_step = step_at(an->code, binding->range.start);
	if (fact.first_step == NO_INDEX)
		return;
	fact.block = an->code->steps.at[fact.first_step].block;
	fact.kind = kind;
	fact.slot_offset = view_offset(binding->place.piece_offset);
	push_or_fail(an->budget, &an->facts.unsorted, fact);
}

static void place_binding(struct analysis *an, const struct binding *binding)
{
	const struct variable *variable = &an->locals->variables.at[binding->variable];
	const struct place *place = &binding->place;
	struct fact fact = { .variable = binding->variable,
			     .cell = cell_of_place(an->regs, place->reg) };

	if (fact.cell == CELL_OTHER || may_be_reused(an, binding, fact.cell))
		return;
	if (variable->type->kind == TYPE_INTEGER && place->kind == PLACE_REGISTER) {
		add_word_fact(an, binding, fact, FACT_INTEGER);
	} else if (is_referenced(an, binding, &fact)) {
		fact.unless_frame = fact.cell == an->regs->frame_pointer;
		add_facts(an, binding->range, fact);
	} else if (!view_of_binding(an, binding, &fact.view)) {
		if (has_pieces(variable) &&
		    (value_of_piece(an, variable, place).flags & VALUE_FROM_UNION))
			add_word_fact(an, binding, fact, FACT_UNION);
	} else if (is_stored(place)) {
		if (!binding->fixed)
			add_slot_fact(an, binding, fact);
	} else if (place->kind == PLACE_SUM) {
		push_or_fail(an->budget, &an->facts.sums, binding);
	} else if (fact.cell != CELL_NONE && fact.cell != an->regs->sp) {
		add_register_facts(an, binding, fact);
	}
}

static bool is_small_number(const struct analysis *an, const struct binding *binding)
{
	const struct type *type = an->locals->variables.at[binding->variable].type;

	return type->kind == TYPE_INTEGER &&
	       (binding->place.kind == PLACE_REGISTER ? type->size != word_size(an) :
							binding->place.kind == PLACE_VALUE);
}

void facts_free(struct facts *facts)
{
	vec_free(&facts->list);
	vec_free(&facts->unsorted);
	vec_free(&facts->sums);
}

void place_facts(struct analysis *an)
{
	an->facts.unsorted.count = an->facts.sums.count = 0;
	vec_for_each(binding, &an->locals->bindings)
		if (!is_small_number(an, binding))
			place_binding(an, binding);
	sort_by_block(an);
}

static struct value *holder_of(struct analysis *an, const struct fact *fact)
{
	struct value *base = fact->cell == CELL_NONE ? NULL : &an->cells[fact->cell];

	/* A pointer to a local is often given as an offset from the frame pointer. */
	if (!fact->stored)
		return base && (base->kind != VALUE_FRAME ||
				!(fact->view.offset || fact->unless_frame)) ?
			       base :
			       NULL;
	if (base && !value_is_exact(base, VALUE_FRAME))
		return NULL;
	return slot_at(an, (base ? base->offset : 0) + fact->slot_offset, false);
}

static bool is_untyped_pointer(const struct value *value)
{
	return value->kind == VALUE_UNKNOWN ?
		       value->reason == REASON_VOID_POINTER :
		       value->kind == VALUE_POINTER && type_is_raw(value->type);
}

/* Gives a value without a type the type of the union's pointers, as if it had been loaded. */
static void learn_union(struct analysis *an, struct value *holder, const struct fact *fact)
{
	const struct variable *variable = &an->locals->variables.at[fact->variable];
	struct value word = word_of_aggregate(an, variable->type, (uint32_t)fact->slot_offset);

	note_treatment(an, holder, TREATED_AS_WHOLE);
	if (holder->kind != VALUE_UNKNOWN || holder->delta || value_is_integer(holder) ||
	    holder->reason == REASON_VOID_POINTER)
		return;
	word.origin = holder->origin;
	*holder = word;
}

void apply_facts(struct analysis *an, uint64_t written)
{
	const struct block_facts *own = &an->flows[an->block].facts;

	for (uint32_t i = own->first; i < own->first + own->count; i++) {
		const struct fact *fact = &an->facts.list.at[i];
		struct value *holder;

		if (fact->first_step != an->step &&
		    (an->step < fact->first_step || an->step >= fact->end_step ||
		     !(written >> fact->cell & 1)))
			continue;
		holder = fact->kind == FACT_POINTER ? holder_of(an, fact) : &an->cells[fact->cell];
		if (fact->kind == FACT_INTEGER)
			learn_number(an, holder);
		else if (fact->kind == FACT_UNION)
			learn_union(an, holder, fact);
		else if (holder && (!fact->early || is_untyped_pointer(holder)))
			learn(an, holder, fact->view,
			      fact->early ? RULE_EARLY_VARIABLE : RULE_VARIABLE);
		if (holder && fact->kind == FACT_POINTER && !fact->early && !holder->source &&
		    !fact->view.offset && value_is_bare(holder))
			holder->source = SOURCE_VARIABLE | fact->variable;
	}
}

void learn_sum(struct analysis *an, const struct sum *sum, struct value *address)
{
	uint64_t pc = current_step(an)->pc;

	for (size_t i = 0; i < an->facts.sums.count; i++) {
		const struct binding *binding = an->facts.sums.at[i];
		uint8_t one = cell_of_place(an->regs, binding->place.reg);
		uint8_t other = cell_of_place(an->regs, binding->place.index);
		struct view view;

		if (pc >= binding->range.start && pc < binding->range.end &&
		    ((one == sum->base && other == sum->index) ||
		     (one == sum->index && other == sum->base)) &&
		    view_of_binding(an, binding, &view))
			value_learn(&an->domain, address, view_moved(view, sum->disp, 0),
				    RULE_VARIABLE);
	}
}

const struct fact *next_fact_on(const struct analysis *an, const struct value *value,
				const struct fact *last, struct view *view)
{
	const struct block_facts *own = &an->flows[an->block].facts;
	uint32_t i = last ? (uint32_t)(last - an->facts.list.at) + 1 : own->first;

	for (; value->origin && i < own->first + own->count; i++) {
		const struct fact *fact = &an->facts.list.at[i];

		if (an->step < fact->first_step || an->step > fact->end_step || fact->stored ||
		    fact->kind != FACT_POINTER ||
		    (an->step == fact->end_step && fact->first_step != fact->end_step) ||
		    an->cells[fact->cell].origin != value->origin)
			continue;
		*view = view_moved(fact->view, (int64_t)value->delta - an->cells[fact->cell].delta,
				   0);
		return fact;
	}
	return NULL;
}

const char *variable_holding(const struct analysis *an, const struct value *value)
{
	struct view view;

	for (const struct fact *fact = NULL; (fact = next_fact_on(an, value, fact, &view));)
		if (type_same(view.type, value->type) ||
		    (value->cast.type && type_same(view.type, value->cast.type)))
			return variable_name(&an->locals->variables.at[fact->variable]);
	return NULL;
}
