// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which variable a byte of the stack frame belongs to at a given instruction. */
#include "lib/types/frame.h"

#define MAX_DISTANCE 48 /* in instructions */

static int by_place(const void *left, const void *right)
{
	const struct stack_variable *a = left, *b = right;

	return compare(a->base, b->base)	   ?:
		       compare(a->start, b->start) ?:
						     compare(a->binding, b->binding);
}

static uint64_t size_in_frame(const struct analysis *an, const struct binding *binding)
{
	if (binding->place.kind != PLACE_MEMORY)
		return word_size(an);
	return binding->place.piece_size ?:
		       type_complete(an->locals.variables.at[binding->variable].type)->size;
}

void place_stack_variables(struct analysis *an)
{
	an->stack_variables.count = 0;
	vec_for_each(binding, &an->locals.bindings) {
		const struct place *place = &binding->place;
		struct stack_variable entry = { .start = place->offset,
						.binding = binding,
						.base = cell_of_place(an, place->reg) };

		if (!is_stored(place) || place->offset != (int32_t)place->offset ||
		    entry.base == CELL_OTHER)
			continue;
		entry.end = entry.start + (int64_t)size_in_frame(an, binding);
		if (!push_or_fail(an, &an->stack_variables, entry))
			return;
	}
	vec_sort(&an->stack_variables, by_place);
	vec_for_each(entry, &an->stack_variables)
		entry->reach = entry > an->stack_variables.at && entry[-1].base == entry->base ?
				       max(entry[-1].reach, entry->end) :
				       entry->end;
}

/* How many entries sort at or before @start from @base. */
static size_t count_up_to(const struct analysis *an, uint8_t base, int64_t start)
{
	size_t low = 0, high = an->stack_variables.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct stack_variable *entry = &an->stack_variables.at[middle];

		if (entry->base < base || (entry->base == base && entry->start <= start))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool frame_offset_of(const struct analysis *an, uint8_t base, int64_t *offset)
{
	*offset = base == CELL_NONE ? 0 : an->cells[base].offset;
	return base == CELL_NONE || value_is_exact(&an->cells[base], VALUE_FRAME);
}

struct census {
	size_t count;
	struct occupant at[MAX_OCCUPANTS];
	bool crowded;
};

static bool encloses(const struct occupant *outer, const struct occupant *inner)
{
	if (outer->extent.start > inner->extent.start || outer->extent.end < inner->extent.end)
		return false;
	return view_contains((struct view){ outer->variable->type,
					    view_offset(inner->address - outer->address), 0 },
			     (struct view){ .type = inner->variable->type });
}

/*
 * A variable that is a copy of another, or of its member, may be said to live in that one's place.
 * The larger counts then; of two scalars, the one declared first.
 */
static bool outranks(const struct occupant *a, const struct occupant *b)
{
	if (!type_is_aggregate(type_element(a->variable->type)) &&
	    a->variable->type->size == b->variable->type->size &&
	    !type_is_aggregate(type_element(b->variable->type)))
		return a->variable <= b->variable;
	return encloses(a, b) && (a->variable <= b->variable || !encloses(b, a));
}

static void admit(struct census *census, const struct occupant *occupant, bool same_time)
{
	size_t kept = 0;

	for (size_t i = 0; i < census->count; i++)
		if (census->at[i].variable == occupant->variable ||
		    (same_time && outranks(&census->at[i], occupant)))
			return;
	for (size_t i = 0; i < census->count; i++)
		if (!same_time || !outranks(occupant, &census->at[i]))
			census->at[kept++] = census->at[i];
	census->count = kept;
	if (kept < MAX_OCCUPANTS)
		census->at[census->count++] = *occupant;
	else
		census->crowded = true;
}

/* gcc often loses track of a parameter that is still where the caller put it. */
static bool is_incoming(const struct analysis *an, const struct binding *binding)
{
	return binding->range.start == an->entry && binding->place.reg == PLACE_CFA &&
	       binding->place.offset >= 0 && an->locals.variables.at[binding->variable].parameter;
}

struct query {
	int64_t offset;
	uint64_t pc, next_pc; /* the second differs only for a store */
	struct census now, ever;
};

/* Whether the straight code between the calls around the current step reaches into @range. */
static bool is_close(const struct analysis *an, struct range range)
{
	bool before = range.end <= current_step(an)->pc;
	const struct step *step = current_step(an);

	for (int n = 0; n < MAX_DISTANCE; n++) {
		if (before ? step == an->steps.at : step + 1 == an->steps.at + an->steps.count)
			return false;
		step += before ? -1 : 1;
		if (before && step->flow == FLOW_CALL)
			return false;
		if (step->pc >= range.start && step->pc < range.end)
			return true;
		if (step->flow == FLOW_CALL)
			return false;
	}
	return false;
}

/*
 * Compilers move accesses a little way out of their variable's scope. Further off, the place may
 * be that of a temporary without a name.
 */
static bool lingers(const struct analysis *an, const struct query *query,
		    const struct binding *binding)
{
	if (binding->fixed)
		return !query->now.count && is_close(an, binding->range);
	return query->pc == query->next_pc && is_incoming(an, binding);
}

static void search_base(const struct analysis *an, struct query *query, uint8_t base,
			int64_t base_offset)
{
	int64_t offset = query->offset - base_offset;

	for (size_t i = count_up_to(an, base, offset); i > 0; i--) {
		const struct stack_variable *entry = &an->stack_variables.at[i - 1];
		const struct binding *binding = entry->binding;
		uint64_t pc = binding->fixed ? query->pc : query->next_pc;
		bool live = pc >= binding->range.start && pc < binding->range.end;
		struct occupant occupant;

		if (entry->base != base || entry->reach <= offset)
			break;
		if (entry->end <= offset || binding->place.kind != PLACE_MEMORY ||
		    (!live && !lingers(an, query, binding)))
			continue;
		occupant = (struct occupant){
			.variable = &an->locals.variables.at[binding->variable],
			.address = base_offset + entry->start - binding->place.piece_offset,
			.extent = { base_offset + entry->start, base_offset + entry->end },
		};
		admit(live ? &query->now : &query->ever, &occupant, live);
	}
}

size_t occupants_of(const struct analysis *an, int64_t offset, bool store,
		    struct occupant occupants[MAX_OCCUPANTS])
{
	const struct step *step = current_step(an);
	const struct census *found;
	struct query query;
	int64_t base_offset;

	query.offset = offset;
	query.pc = step->pc;
	query.next_pc = step->pc + (store ? step->length : 0);
	query.now.count = query.ever.count = 0;
	query.now.crowded = query.ever.crowded = false;
	for (size_t i = 0; i < an->stack_variables.count;) {
		uint8_t base = an->stack_variables.at[i].base;

		if (frame_offset_of(an, base, &base_offset))
			search_base(an, &query, base, base_offset);
		i = count_up_to(an, base, INT64_MAX);
	}
	found = query.now.count ? &query.now : &query.ever;
	for (size_t i = 0; i < found->count; i++)
		occupants[i] = found->at[i];
	return found->crowded ? 0 : found->count;
}

static void learn_from_base(struct analysis *an, uint8_t base, int64_t offset, struct value *loaded)
{
	uint64_t pc = current_step(an)->pc;
	size_t end = count_up_to(an, base, offset);

	for (size_t i = count_up_to(an, base, offset - 1); i < end; i++) {
		/* Outer scopes first, as for registers. */
		const struct binding *binding = an->stack_variables.at[i].binding;
		struct view view;

		if (pc >= binding->range.start && pc < binding->range.end &&
		    view_of_binding(an, binding, &view))
			learn(an, loaded, view, SOURCE_VARIABLE);
	}
}

/* gcc also says of a variable that it lives in the member that it was copied from. */
void learn_located(struct analysis *an, const struct op *op, const struct value *address,
		   struct value *loaded)
{
	int64_t base_offset;

	if (address->kind != VALUE_FRAME) {
		if (op->sum.base < an->regs.count && op->sum.index == CELL_NONE && !op->sum.special)
			learn_from_base(an, op->sum.base, op->sum.disp, loaded);
		return;
	}
	for (size_t i = 0; i < an->stack_variables.count && !address->stride;) {
		uint8_t base = an->stack_variables.at[i].base;

		if (frame_offset_of(an, base, &base_offset))
			learn_from_base(an, base, address->offset - base_offset, loaded);
		i = count_up_to(an, base, INT64_MAX);
	}
}
