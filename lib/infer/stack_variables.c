// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which variable a byte of the stack frame belongs to at a given instruction. */
#include "lib/infer/analysis.h"
#include "util/sort.h"

#define MAX_DISTANCE 48 /* in instructions */
#define MIN_REGION_SHIFT 7
/* Regions grow until a variable is in no more than this many, on average. */
#define MAX_COPIES 8

static int by_place(const void *left, const void *right)
{
	const struct stack_variable *a = left, *b = right;

	return compare(a->place, b->place) ?: compare(a->binding, b->binding);
}

static uint64_t size_in_frame(const struct analysis *an, const struct binding *binding)
{
	if (binding->place.kind != PLACE_MEMORY)
		return word_size(an);
	return binding->place.piece_size ?:
		       complete(&an->domain, an->locals->variables.at[binding->variable].type)
			       ->size;
}

/* gcc often loses track of a parameter that is still where the caller put it. */
static bool is_incoming(const struct analysis *an, const struct binding *binding)
{
	return binding->range.start == an->code->entry && binding->place.reg == PLACE_CFA &&
	       binding->place.offset >= 0 && an->locals->variables.at[binding->variable].parameter;
}

/*
 * Finds the steps at which @entry can count: those in its range, those where it lingers(), and the
 * store that starts the range.
 */
static void find_steps(const struct analysis *an, struct stack_variable *entry)
{
	const struct binding *binding = entry->binding;
	uint32_t margin = binding->fixed ? MAX_DISTANCE : 1;

	entry->end_step = (uint32_t)an->code->steps.count;
	if (an->code->steps.count <= BIT_ULL(MIN_REGION_SHIFT) || is_incoming(an, binding))
		return;
	entry->first_step = step_from(an->code, binding->range.start);
	entry->first_step -= min(entry->first_step, margin);
	entry->end_step = min(step_from(an->code, binding->range.end) + margin, entry->end_step);
	entry->end_step = max(entry->end_step, entry->first_step);
}

#define for_each_region(n, an, entry)                                      \
	for (uint32_t n = (entry)->first_step >> (an)->frame.region_shift; \
	     n <= (entry)->end_step >> (an)->frame.region_shift; n++)

static uint64_t copies_in_regions(const struct analysis *an)
{
	uint64_t count = 0;

	vec_for_each(entry, &an->frame.variables)
		count += (entry->end_step >> an->frame.region_shift) -
			 (entry->first_step >> an->frame.region_shift) + 1;
	return count;
}

static void add_to_region(struct region *region, const struct stack_variable *variable)
{
	struct stack_variable *entry = &region->at[region->count++];

	*entry = *variable;
	entry->reach = entry > region->at && entry[-1].base == entry->base ?
			       max(entry[-1].reach, entry->end) :
			       entry->end;
}

/*
 * In a large function, one slot holds thousands of variables in turn. So the steps are divided into
 * regions, and each region lists only the variables that can count in it.
 */
static void fill_regions(struct analysis *an)
{
	struct stack_variable *room;
	size_t count;

	an->frame.region_shift = MIN_REGION_SHIFT;
	while (copies_in_regions(an) > MAX_COPIES * (uint64_t)an->frame.variables.count)
		an->frame.region_shift++;
	count = (an->code->steps.count >> an->frame.region_shift) + 1;
	an->frame.regions = arena_new(&an->budget->arena, struct region, count);
	room = arena_new(&an->budget->arena, struct stack_variable, copies_in_regions(an));
	if (has_failed(an->budget))
		return;
	vec_for_each(entry, &an->frame.variables)
		for_each_region(n, an, entry)
			an->frame.regions[n].count++;
	for (struct region *region = an->frame.regions; region < an->frame.regions + count;
	     region++) {
		region->at = room;
		room += region->count;
		region->count = 0;
	}
	vec_for_each(entry, &an->frame.variables)
		for_each_region(n, an, entry)
			add_to_region(&an->frame.regions[n], entry);
}

void frame_free(struct frame *frame)
{
	vec_free(&frame->variables);
	vec_free(&frame->escapes);
	vec_free(&frame->saves);
}

void start_frame(struct analysis *an)
{
	an->frame.variables.count = an->frame.escapes.count = an->frame.saves.count = 0;
	vec_for_each(binding, &an->locals->bindings) {
		const struct place *place = &binding->place;
		struct stack_variable entry;

		if (!is_stored(place) || place->offset != (int32_t)place->offset ||
		    cell_of_place(an->regs, place->reg) == CELL_OTHER)
			continue;
		entry = (struct stack_variable){ .start = place->offset,
						 .binding = binding,
						 .base = cell_of_place(an->regs, place->reg) };
		entry.place = (uint64_t)entry.base << 32 | (uint32_t)(entry.start - INT32_MIN);
		entry.end = entry.start + (int64_t)size_in_frame(an, binding);
		find_steps(an, &entry);
		if (!push_or_fail(an->budget, &an->frame.variables, entry))
			return;
	}
	vec_sort_by(&an->frame.variables, place, by_place);
	fill_regions(an);
}

static const struct region *current_region(const struct analysis *an)
{
	return &an->frame.regions[an->step >> an->frame.region_shift];
}

/* How many entries of the current region sort at or before @start from @base. */
static size_t count_up_to(const struct analysis *an, uint8_t base, int64_t start)
{
	const struct region *region = current_region(an);
	uint64_t place = (uint64_t)base << 32;

	if (start < INT32_MIN)
		return place ? vec_count_up_to(region, place, place - 1) : 0;
	place |= (uint32_t)(min(start, INT32_MAX) - INT32_MIN);
	return vec_count_up_to(region, place, place);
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

static bool encloses(const struct analysis *an, const struct occupant *outer,
		     const struct occupant *inner)
{
	if (outer->extent.start > inner->extent.start || outer->extent.end < inner->extent.end)
		return false;
	return view_contains(&an->domain,
			     (struct view){ outer->variable->type,
					    view_offset(inner->address - outer->address), 0 },
			     (struct view){ .type = inner->variable->type });
}

/*
 * If a variable is a copy of another, or of its member, the debug info may give both the same
 * place. The larger one then wins. Of two scalars, the one that was declared first wins.
 */
static bool outranks(const struct analysis *an, const struct occupant *a, const struct occupant *b)
{
	if (!type_is_aggregate(type_element(a->variable->type)) &&
	    a->variable->type->size == b->variable->type->size &&
	    !type_is_aggregate(type_element(b->variable->type)))
		return a->variable <= b->variable;
	return encloses(an, a, b) && (a->variable <= b->variable || !encloses(an, b, a));
}

static void admit(const struct analysis *an, struct census *census, const struct occupant *occupant,
		  bool same_time)
{
	size_t kept = 0;

	for (size_t i = 0; i < census->count; i++)
		if (census->at[i].variable == occupant->variable ||
		    (same_time && outranks(an, &census->at[i], occupant)))
			return;
	for (size_t i = 0; i < census->count; i++)
		if (!same_time || !outranks(an, occupant, &census->at[i]))
			census->at[kept++] = census->at[i];
	census->count = kept;
	if (kept < MAX_OCCUPANTS)
		census->at[census->count++] = *occupant;
	else
		census->crowded = true;
}

struct occupant_query {
	int64_t offset;
	uint64_t pc, next_pc; /* @next_pc differs from @pc only for a store */
	struct census now, ever;
};

/* Whether the straight code between the calls around the current step reaches into @range. */
static bool is_close(const struct analysis *an, struct range range)
{
	bool before = range.end <= current_step(an)->pc;
	const struct step *step = current_step(an);

	for (int n = 0; n < MAX_DISTANCE; n++) {
		if (before ? step == an->code->steps.at :
			     step + 1 == an->code->steps.at + an->code->steps.count)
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
static bool lingers(const struct analysis *an, const struct occupant_query *query,
		    const struct binding *binding)
{
	if (!uses_rule(&an->domain, RULE_STACK_NEARBY))
		return false;
	if (binding->fixed)
		return !query->now.count && is_close(an, binding->range);
	return query->pc == query->next_pc && is_incoming(an, binding);
}

static void search_base(const struct analysis *an, struct occupant_query *query, uint8_t base,
			int64_t base_offset)
{
	int64_t offset = query->offset - base_offset;

	for (size_t i = count_up_to(an, base, offset); i > 0; i--) {
		const struct stack_variable *entry = &current_region(an)->at[i - 1];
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
			.variable = &an->locals->variables.at[binding->variable],
			.address = base_offset + entry->start - binding->place.piece_offset,
			.extent = { base_offset + entry->start, base_offset + entry->end },
			.is_nearby = !live,
		};
		admit(an, live ? &query->now : &query->ever, &occupant, live);
	}
}

size_t occupants_of(const struct analysis *an, int64_t offset, bool store,
		    struct occupant occupants[MAX_OCCUPANTS])
{
	const struct step *step = current_step(an);
	const struct census *found;
	struct occupant_query query;
	int64_t base_offset;

	query.offset = offset;
	query.pc = step->pc;
	query.next_pc = step->pc + (store ? step->length : 0);
	query.now.count = query.ever.count = 0;
	query.now.crowded = query.ever.crowded = false;
	for (size_t i = 0; i < current_region(an)->count;) {
		uint8_t base = current_region(an)->at[i].base;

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
		const struct binding *binding = current_region(an)->at[i].binding;
		struct view view;

		if (pc >= binding->range.start && pc < binding->range.end &&
		    view_of_binding(an, binding, &view))
			learn(an, loaded, view, RULE_VARIABLE);
	}
}

/* gcc also says of a variable that it lives in the member that it was copied from. */
void learn_located(struct analysis *an, const struct op *op, const struct value *address,
		   struct value *loaded)
{
	int64_t base_offset;

	if (address->kind != VALUE_FRAME) {
		if (op->sum.base < an->regs->count && op->sum.index == CELL_NONE &&
		    !op->sum.special)
			learn_from_base(an, op->sum.base, op->sum.disp, loaded);
		return;
	}
	for (size_t i = 0; i < current_region(an)->count && !address->stride;) {
		uint8_t base = current_region(an)->at[i].base;

		if (frame_offset_of(an, base, &base_offset))
			learn_from_base(an, base, address->offset - base_offset, loaded);
		i = count_up_to(an, base, INT64_MAX);
	}
}
