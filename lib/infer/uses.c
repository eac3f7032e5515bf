// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Spreads a fact to every copy of a value, and remembers the uses that could type an earlier
 * access. Those are collected while the answers are read, and count in a second round.
 */
#include "lib/infer/rules/rules.h"

#define MAX_JOINS 2
#define MAX_JOIN_DEPTH 4
#define MAX_SEARCH 48
/* The key under which is_second_round() lists the steps that must be answered again. */
#define WAITING UINT64_MAX

/*
 * The uses of a value that served as a base while it had no type, or that came from a union.
 * The key is the value's origin. A record whose key is a type's id tells whether that type is
 * in an array.
 */
struct uses {
	uint64_t key;
	struct view view; /* of the value at delta 0; the smallest, if uses differ but agree */
	struct step_list steps;	  /* the steps that show @view */
	struct step_list readers; /* the steps that read a value from a union */
	uint32_t first_need;
	struct view widest; /* the first use that enlarges a known struct */
	uint32_t widest_step;
	const struct uses *joins[MAX_JOINS]; /* the values that it becomes where paths meet */
	uint8_t treatments;		     /* enum treatment */
	bool is_shown; /* for a type: the routine reaches one element from another */
	struct {
		uint32_t step;
		uint8_t cell;
	} passed;	       /* the first call that gets it as a void pointer, if @is_passed */
	struct view elsewhere; /* what another routine shows, by @rule */
	int32_t first_offset;  /* for a member: its offset in the first access to a neighbour */
	uint8_t rule;
	bool is_guess; /* @view is only the pointer of a union that an access has fitted */
	bool is_passed;
	bool is_base; /* The value is the base of an access, so other routines are asked. */
	bool disagree;
	bool outgrown; /* The value had a type, but one too small for an access. */
};

static bool leaves_routine(const struct analysis *an, const struct block *block)
{
	const struct step *last;

	if (!block->step_count)
		return false;
	last = last_step_of(an->code, block);
	if (last->flow == FLOW_BRANCH)
		return block->succ_count < 2;
	return !block->succ_count && (last->flow == FLOW_RETURN || last->flow == FLOW_JUMP);
}

void add_step(struct step_list *steps, uint32_t step)
{
	if (steps->count < MAX_USES && (!steps->count || steps->at[steps->count - 1] != step))
		steps->at[steps->count++] = step;
}

static bool is_used_in(const struct analysis *an, const struct step_list *uses, uint32_t block,
		       uint32_t from)
{
	for (uint32_t i = 0; i < uses->count; i++)
		if (an->code->steps.at[uses->at[i]].block == block && uses->at[i] >= from)
			return true;
	return false;
}

bool use_must_follow(struct analysis *an, const struct step_list *uses, uint32_t step)
{
	uint32_t queue[MAX_SEARCH] = { an->code->steps.at[step].block }, count = 1;

	an->marks++;
	for (uint32_t i = 0; i < count; i++) {
		const struct block *block = &an->code->blocks.at[queue[i]];

		if (is_used_in(an, uses, queue[i], i ? 0 : step))
			continue;
		if (leaves_routine(an, block))
			return false;
		for (uint32_t n = 0; n < block->succ_count; n++) {
			uint32_t next = an->code->succs.at[block->first_succ + n];

			if (an->flows[next].mark == an->marks)
				continue;
			if (count == MAX_SEARCH)
				return false;
			an->flows[next].mark = an->marks;
			queue[count++] = next;
		}
	}
	return true;
}

/* Fresh memory gets one type. Any other value may be cast differently on each path. */
static bool use_counts(struct analysis *an, const struct uses *uses, uint32_t step, enum rule *rule)
{
	uint32_t origin = (uint32_t)uses->key;

	if (!uses->steps.count || uses->disagree)
		return false;
	*rule = RULE_ALLOCATION;
	if (uses_rule(&an->domain, *rule) && !(origin & ORIGIN_JOIN) &&
	    allocates(an, &an->code->steps.at[origin_step(origin)]))
		return true;
	*rule = RULE_LATER_USE;
	return uses_rule(&an->domain, *rule) && use_must_follow(an, &uses->steps, step);
}

static bool step_must_follow(struct analysis *an, uint32_t later, uint32_t step)
{
	return use_must_follow(an, &(struct step_list){ 1, { later } }, step);
}

static void note_wider_use(struct analysis *an, struct uses *uses, const struct value *holder,
			   struct view fact)
{
	if (uses->widest.type || !type_is_aggregate(fact.type) ||
	    view_contains(&an->domain, view_of(holder), fact) ||
	    !step_must_follow(an, an->step, uses->first_need))
		return;
	uses->widest = view_moved(fact, -(int64_t)holder->delta, 0);
	uses->widest_step = an->step;
}

static void note_use(struct analysis *an, struct uses *uses, const struct value *holder,
		     struct view fact)
{
	if (fact.type->kind == TYPE_VOID)
		return;
	if (holder->kind == VALUE_POINTER && uses->outgrown) {
		note_wider_use(an, uses, holder, fact);
		return;
	}
	/* A pointer to a scalar at some offset may be to one member of anything. */
	if (holder->delta && !type_is_aggregate(type_element(fact.type)) && !type_is_raw(fact.type))
		return;
	fact = view_moved(fact, -(int64_t)holder->delta, 0);
	if (!uses->steps.count || type_is_raw(uses->view.type)) {
		uses->view = fact;
		uses->steps.count = 0;
	} else if (type_is_raw(fact.type)) {
		return;
	} else if (view_contains(&an->domain, fact, uses->view)) {
		if (step_must_follow(an, an->step, uses->first_need))
			uses->view = fact;
	} else if (!view_contains(&an->domain, uses->view, fact)) {
		uses->disagree = true;
	}
	add_step(&uses->steps, an->step);
}

static struct uses *uses_of(struct analysis *an, uint64_t key)
{
	struct uses *uses = table_find(&an->uses.by_origin, key);

	if (uses || !is_collecting(an))
		return uses;
	uses = arena_copy(&an->budget->arena, &(struct uses){ .key = key, .first_need = an->step },
			  sizeof(*uses));
	if (uses)
		table_put(&an->uses.by_origin, key, uses);
	return uses;
}

static struct uses *need_uses(struct analysis *an, uint64_t key)
{
	struct uses *uses = uses_of(an, key);

	if (uses && is_collecting(an))
		push_or_fail(an->budget, &an->uses.needs, (struct need){ uses, an->step });
	return uses;
}

static unsigned int all_treatments(const struct uses *uses, unsigned int depth)
{
	unsigned int treatments = uses->treatments;

	for (size_t i = 0; depth < MAX_JOIN_DEPTH && i < MAX_JOINS && uses->joins[i]; i++)
		treatments |= all_treatments(uses->joins[i], depth + 1);
	return treatments;
}

void start_uses(struct analysis *an)
{
	an->uses.by_origin = (struct table){ .arena = &an->budget->arena };
	an->uses.needs.count = 0;
	an->uses.are_known = an->uses.of_unions = false;
}

static void consider(struct uses *uses, enum rule rule, struct view view)
{
	uses->elsewhere = view;
	uses->rule = rule;
}

/* Asks the summaries for the type of a parameter, of a call's result, or of an argument. */
static void ask_other_routines(struct analysis *an, struct uses *uses)
{
	uint32_t origin = (uint32_t)uses->key;
	uint8_t tag = (uint8_t)origin;

	uses->is_base = false;
	if ((origin & ORIGIN_JOIN) && !origin_block(origin) && tag < an->regs->count &&
	    uses_rule(&an->domain, RULE_CALLERS))
		consider(uses, RULE_CALLERS, callers_argument(an, tag));
	if (!(origin & ORIGIN_JOIN) && tag == CLOBBER_TAG(an->regs->results[0]) &&
	    an->code->steps.at[origin_step(origin)].flow == FLOW_CALL &&
	    uses_rule(&an->domain, RULE_CALLEE_RESULT))
		consider(uses, RULE_CALLEE_RESULT,
			 callee_result(an, &an->code->steps.at[origin_step(origin)]));
	if (!uses->elsewhere.type && uses->is_passed && uses_rule(&an->domain, RULE_CALLEE_USE))
		consider(uses, RULE_CALLEE_USE,
			 callee_parameter(an, &an->code->steps.at[uses->passed.step],
					  uses->passed.cell));
}

/* A value may be cast differently on each path, so the call must lie on all that pass @step. */
static bool elsewhere_counts(struct analysis *an, const struct uses *uses, uint32_t step)
{
	const struct step *steps = an->code->steps.at;
	const uint32_t *dominators;

	if (!uses->elsewhere.type || uses->rule != RULE_CALLEE_USE)
		return uses->elsewhere.type;
	dominators = dominators_of(an);
	return step_must_follow(an, uses->passed.step, step) ||
	       (dominators &&
		dominates(dominators, steps[uses->passed.step].block, steps[step].block));
}

static bool changes_answer(struct analysis *an, const struct need *need)
{
	struct uses *uses = need->uses;
	enum rule rule;
	bool counts = use_counts(an, uses, need->step, &rule);

	if (counts && !type_is_raw(uses->view.type))
		return true;
	if (uses->is_base && an->summaries)
		ask_other_routines(an, uses);
	return uses->widest.type || uses->is_shown || all_treatments(uses, 0) ||
	       elsewhere_counts(an, uses, need->step) || counts;
}

bool recall_uses(struct analysis *an)
{
	vec_for_each(need, &an->uses.needs) {
		if (!changes_answer(an, need))
			continue;
		an->flows[an->code->steps.at[need->step].block].dirty = true;
		an->uses.are_known = true;
	}
	return an->uses.are_known;
}

struct view later_use(struct analysis *an, uint32_t origin, enum rule *rule)
{
	const struct uses *uses = need_uses(an, origin);
	bool counts;

	if (!uses || !an->uses.are_known)
		return (struct view){ 0 };
	counts = use_counts(an, uses, an->step, rule);
	if ((counts && !type_is_raw(uses->view.type)) || !elsewhere_counts(an, uses, an->step))
		return counts ? uses->view : (struct view){ 0 };
	*rule = uses->rule;
	return uses->elsewhere;
}

void note_untyped_argument(struct analysis *an, const struct value *value, uint8_t cell)
{
	struct uses *uses = an->summaries && is_collecting(an) && value->kind == VALUE_UNKNOWN &&
					    value->origin && !value->delta &&
					    current_step(an)->target ?
				    uses_of(an, value->origin) :
				    NULL;

	if (uses && !uses->is_passed) {
		uses->is_passed = true;
		uses->passed.step = an->step;
		uses->passed.cell = cell;
	}
}

void watch_parameters(struct analysis *an)
{
	for (unsigned int i = 0; is_collecting(an) && i < an->regs->argument_count; i++)
		if (an->cells[an->regs->arguments[i]].kind == VALUE_UNKNOWN)
			uses_of(an, join_origin(0, an->regs->arguments[i]));
}

struct view use_of_parameter(struct analysis *an, uint8_t cell)
{
	const struct uses *uses = table_find(&an->uses.by_origin, join_origin(0, cell));
	uint32_t entry = step_at(an->code, an->code->entry);
	enum rule rule;

	return uses && entry != NO_INDEX && use_counts(an, uses, entry, &rule) ? uses->view :
										 (struct view){ 0 };
}

unsigned int treatments_of(struct analysis *an, uint32_t origin)
{
	const struct uses *uses = need_uses(an, origin);

	an->uses.of_unions = true;
	if (!uses || !an->uses.are_known)
		return 0;
	return all_treatments(uses, 0) |
	       (use_must_follow(an, &uses->readers, an->step) ? 0 : TREATED_OTHERWISE);
}

/* Returns the record of @value while uses are being collected, and otherwise NULL. */
static struct uses *open_uses(const struct analysis *an, const struct value *value)
{
	return an->uses.by_origin.count && is_collecting(an) ?
		       table_find(&an->uses.by_origin, value->origin) :
		       NULL;
}

void note_treatment(struct analysis *an, const struct value *value, enum treatment treatment)
{
	struct uses *uses = an->uses.of_unions && !value->delta ? open_uses(an, value) : NULL;

	if (!uses)
		return;
	uses->treatments |= treatment;
	add_step(&uses->readers, an->step);
}

void note_pointer_use(struct analysis *an, const struct value *value, struct view view,
		      bool is_guess)
{
	struct uses *uses = open_uses(an, value);

	if (!uses)
		return;
	/* A use that names its type outranks a guess, unless that is of the type's header. */
	if (uses->is_guess && !is_guess && uses->steps.count && !type_is_raw(view.type) &&
	    !layout_starts_with(complete(&an->domain, view.type),
				complete(&an->domain, uses->view.type)))
		uses->steps.count = uses->is_guess = false;
	if (is_guess ? uses->is_guess || !uses->steps.count :
		       !uses->is_guess || !uses->steps.count) {
		uses->is_guess = is_guess;
		note_use(an, uses, value, view);
	}
	note_treatment(an, value, TREATED_AS_POINTER);
}

void note_join(struct analysis *an, const struct value *value, const struct value *joined)
{
	struct uses *uses, *later;
	size_t nth = 0;

	if (!is_collecting(an) || !value->origin || value->delta || joined->delta ||
	    !joined->origin || value->origin == joined->origin)
		return;
	uses = uses_of(an, value->origin);
	later = uses_of(an, joined->origin);
	an->uses.of_unions = true;
	if (!uses)
		return;
	while (nth < MAX_JOINS - 1 && uses->joins[nth] && uses->joins[nth] != later)
		nth++;
	uses->joins[nth] = later;
	add_step(&uses->readers, an->step);
}

void note_elements(struct analysis *an, const struct type *type)
{
	struct uses *uses = is_collecting(an) ? uses_of(an, type->id) : NULL;

	if (uses)
		uses->is_shown = true;
}

bool is_second_round(struct analysis *an)
{
	struct uses *uses = need_uses(an, WAITING);

	if (uses)
		uses->is_shown = true;
	return an->uses.are_known;
}

void note_element_access(struct analysis *an, const struct type *type, int32_t offset)
{
	int32_t size = (int32_t)type->size;
	struct uses *uses =
		is_collecting(an) ? uses_of(an, hash_number(type->id, offset % size)) : NULL;

	if (uses && uses->first_offset && uses->first_offset != offset)
		note_elements(an, type);
	else if (uses)
		uses->first_offset = offset;
}

bool has_elements(struct analysis *an, const struct type *type)
{
	const struct uses *uses = need_uses(an, type->id);

	return uses && an->uses.are_known && uses->is_shown;
}

struct view certain_use(struct analysis *an, uint32_t origin)
{
	struct uses *uses = need_uses(an, origin);

	if (uses)
		uses->outgrown = true;
	return uses && an->uses.are_known && uses->widest.type &&
			       step_must_follow(an, uses->widest_step, an->step) ?
		       uses->widest :
		       (struct view){ 0 };
}

void recall_use(struct analysis *an, uint8_t cell, bool is_base)
{
	struct value *holder = cell < an->regs->count ? &an->cells[cell] : NULL;
	struct uses *uses;
	enum rule rule;
	struct view use;

	if (!holder || !holder->origin || (!an->uses.are_known && an->round != ROUND_ANSWER))
		return;
	if (holder->kind == VALUE_POINTER && !type_is_raw(holder->type) &&
	    !(holder->flags & VALUE_MAY_BE_NUMBER))
		return;
	if (holder->kind != VALUE_UNKNOWN && holder->kind != VALUE_POINTER &&
	    !(holder->kind == VALUE_CHOICE && holder->is_loaded))
		return;
	use = later_use(an, holder->origin, &rule);
	if (use.type)
		learn(an, holder, view_moved(use, holder->delta, 0), rule);
	else if (is_base && holder->kind == VALUE_UNKNOWN && holder->reason != REASON_INTEGER &&
		 (uses = open_uses(an, holder)))
		uses->is_base = true;
}

static bool knows(const struct value *value, struct view fact)
{
	return (value->kind == VALUE_POINTER && value->type == fact.type &&
		value->offset == fact.offset && !value->stride) ||
	       (value->cast.type == fact.type && value->cast.offset == fact.offset &&
		(!value->cast.stride || value->kind != VALUE_POINTER));
}

/* Most facts are known already, so this part stays out of line. */
static __attribute__((noinline)) void spread(struct analysis *an, struct value *holder,
					     struct view fact, enum rule rule)
{
	const struct value before = *holder, *sp = &an->cells[an->regs->sp];
	const struct value *end = an->cells + an->cell_count;

	if (holder == sp)
		return;
	value_learn(&an->domain, holder, fact, rule);
	if (!before.origin || value_equal(&before, holder))
		return;
	/* A PIC base or a section anchor leads to many objects, and points to none. */
	for (struct value *copy = an->cells; copy < end; copy++)
		if (copy->origin == before.origin && copy != holder && copy != sp &&
		    (before.kind != VALUE_ADDRESS || copy->delta == before.delta))
			value_learn(&an->domain, copy,
				    view_moved(fact, (int64_t)copy->delta - before.delta, 0), rule);
}

#define for_each_copy(copy, an, holder)                                                       \
	for (struct value *copy = (an)->cells; copy < (an)->cells + (an)->cell_count; copy++) \
		if (copy == (holder) || ((holder)->origin && copy->origin == (holder)->origin))

void learn(struct analysis *an, struct value *holder, struct view fact, enum rule rule)
{
	if (!uses_rule(&an->domain, rule))
		return;
	if (an->uses.by_origin.count)
		note_pointer_use(an, holder, fact, rule == RULE_UNION_POINTER);
	if (!knows(holder, fact))
		spread(an, holder, fact, rule);
	if (holder->flags & VALUE_DOUBTS) {
		for_each_copy(copy, an, holder)
			copy->flags &= ~VALUE_DOUBTS;
	}
}

/*
 * Whether @value may still turn out to be an integer. The other reasons already show that it is a
 * pointer, or what arithmetic may be done with it.
 */
static bool may_become_number(const struct value *value)
{
	return (value->flags & VALUE_FROM_UNION) ||
	       (value->kind == VALUE_UNKNOWN &&
		(value->reason == REASON_NO_LOCATION || value->reason == REASON_CALL_RESULT ||
		 value->reason == REASON_INSTRUCTION || value->reason == REASON_SPILL));
}

void learn_number(struct analysis *an, struct value *holder)
{
	note_treatment(an, holder, TREATED_AS_INTEGER);
	if (!may_become_number(holder))
		return;
	for_each_copy(copy, an, holder) {
		struct value number = value_unknown(REASON_INTEGER);

		number.origin = copy->origin;
		number.delta = copy->delta;
		number.offset = copy->offset;
		if (copy->kind == VALUE_UNKNOWN || (copy->flags & VALUE_GUESSED))
			*copy = number;
	}
}

void learn_declared(struct analysis *an, struct value *holder, const struct type *type,
		    enum rule rule)
{
	if (type->kind == TYPE_POINTER)
		learn(an, holder, (struct view){ .type = type_pointee(an->domain.home, type) },
		      rule);
	else if (type->kind == TYPE_INTEGER && type->size == word_size(an))
		learn_number(an, holder);
	else if (type->kind == TYPE_FLOAT)
		note_treatment(an, holder, TREATED_AS_FLOAT);
}
