// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Chooses among members that the code cannot tell apart by the names around the access: those of
 * the small inlined function that makes it, and of the variable that holds the value.
 */
#include "lib/answer/answer.h"
#include "lib/dwarf/attributes.h"

/* The name of a longer function says little of any one access. */
#define MAX_NAMED_STEPS 12

/* A step's small inlined calls, from the innermost on. */
struct named_call {
	struct die die;
	const struct named_call *outer;
};

static bool has_access(const struct step *step)
{
	for_each_op(op, step) if (op_is_access(op)) return true;
	return false;
}

/* A function that accesses memory after a branch may convert one member to another's type. */
static void place_call(const struct question *question, struct die die)
{
	const struct named_call **calls = question->notes->calls, *call;
	struct budget *budget = question->an->budget;
	const struct code *code = question->an->code;
	uint32_t steps[MAX_NAMED_STEPS], count = 0;
	bool branches = false;
	struct entry entry;
	struct range range;
	Dwarf_Addr base;

	if (!entry_read(die, &entry))
		return;
	for (ptrdiff_t at = 0;
	     spend(budget, 1) && (at = entry_ranges(&entry, at, &base, &range)) > 0;) {
		for (uint32_t step = step_from(code, range.start);
		     step < code->steps.count && code->steps.at[step].pc < range.end; step++) {
			if (count == MAX_NAMED_STEPS ||
			    (branches && has_access(&code->steps.at[step])))
				return;
			branches |= code->steps.at[step].flow == FLOW_BRANCH;
			steps[count++] = step;
		}
	}
	call = count ? arena_copy(&budget->arena, &(struct named_call){ die, calls[steps[0]] },
				  sizeof(*call)) :
		       NULL;
	while (count)
		calls[steps[--count]] = call;
}

static const struct named_call *calls_around(const struct question *question)
{
	struct routine_notes *notes = question->notes;
	struct analysis *an = question->an;

	if (!notes->calls && an->locals->all_inlined.count) {
		notes->calls = arena_new(&an->budget->arena, const struct named_call *,
					 an->code->steps.count);
		for (size_t i = 0; notes->calls && i < an->locals->all_inlined.count; i++)
			place_call(question, an->locals->all_inlined.at[i]);
	}
	return notes->calls ? notes->calls[an->step] : NULL;
}

/*
 * The name of the member, or of the array that holds it; or NULL. A function is named after a
 * buffer or a tag for other reasons than to access it, as btf_type_is_int() is.
 */
static const char *telling_name(const struct fit *fit)
{
	if (fit->quality < FIT_SIZE || (!fit_member(fit) && type_is_raw(fit->leaf)))
		return NULL;
	for (unsigned int depth = fit->path.depth; depth--;)
		if (fit->path.steps[depth])
			return looks_like_tag(fit->path.steps[depth]) ?
				       NULL :
				       fit->path.steps[depth]->name;
	return NULL;
}

static bool is_mentioned(const struct fit *fit, unsigned int depth, const char *name)
{
	for (; depth < fit->path.depth; depth++) {
		const struct member *member = fit->path.steps[depth];

		if (member && member->name && kinship_of(name, member->name))
			return true;
	}
	return false;
}

/*
 * Keeps the members of one name, if @name has all its words and none of any other candidate's. The
 * name of a variable must be that very one. Returns whether @name mentions any candidate.
 */
static bool narrow_by_name(const struct question *question, const char *name, bool is_variable)
{
	struct fits *fits = &question->resolution->fits;
	unsigned int depth = fork_depth(fits);
	const char *chosen = NULL;
	bool failed[MAX_FITS];

	for (size_t i = 0; name && i < fits->count; i++) {
		const struct member *field = layout_bit_field(&fits->at[i], question->op->size);
		const char *own = field ? field->name : telling_name(&fits->at[i]);

		failed[i] = !is_mentioned(&fits->at[i], depth, name) &&
			    !(field && own && kinship_of(name, own));
		if (failed[i])
			continue;
		if (!own ||
		    (is_variable ? strcmp(name, own) != 0 : kinship_of(name, own) != KIN_ALL) ||
		    (chosen && strcmp(own, chosen) != 0))
			return true;
		chosen = own;
	}
	if (chosen)
		drop_marked(fits, failed);
	return chosen;
}

static void narrow_by_holder(const struct question *question)
{
	const struct step *step = current_step(question->an);
	const struct locals *locals = question->an->locals;
	const struct op *op = question->op;
	bool stores = op->kind == OP_STORE;
	uint8_t cell = stores ? op->src : op->dst;
	uint64_t pc = stores ? step->pc : step->pc + step->length;

	if (cell >= question->an->regs->count ||
	    !spend(question->an->budget, locals->bindings.count))
		return;
	vec_for_each(binding, &locals->bindings)
		if (binding->range.start <= pc && pc < binding->range.end && !binding->fixed &&
		    binding->place.kind == PLACE_REGISTER &&
		    cell_of_place(question->an->regs, binding->place.reg) == cell &&
		    narrow_by_name(question,
				   variable_name(&locals->variables.at[binding->variable]), true))
			return;
}

void narrow_by_names(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	struct entry entry;

	if (!question->an->summaries || !fits->in_union)
		return;
	for (const struct named_call *call = calls_around(question); call; call = call->outer)
		if (entry_read(call->die, &entry) &&
		    narrow_by_name(question, entry_name(&entry), false))
			return;
	/* Too many structs after a header have a member with a common name, such as "size". */
	if (!fits->of_relatives)
		narrow_by_holder(question);
}
