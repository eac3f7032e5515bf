// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Uses a name to choose among members that the code cannot tell apart. The name is that of the
 * small inlined function that makes the access, or that of the enumerator in the tag.
 */
#include "lib/answer/answer.h"
#include "lib/dwarf/attributes.h"
#include "lib/dwarf/import/enumerators.h"

/* The name of a longer function says little of any one access. */
#define MAX_NAMED_STEPS 12
/* An enum that names this many candidates does not do so by chance. */
#define ENOUGH_NAMED 3

/* A list of the small inlined calls that a step belongs to, innermost first. */
struct named_call {
	struct die die;
	const struct named_call *outer;
};

/*
 * Adds the inlined call @die to the lists of its steps, if it is small. A function that accesses
 * memory after a branch is left out, since it may convert one member to another's type.
 */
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
			    (branches && step_has_access(&code->steps.at[step])))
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
 * Returns the name of the member, or of the array that holds it. Returns NULL for a buffer
 * or a tag, since functions such as btf_type_is_int() are named after those without being
 * their accessors.
 */
static const char *telling_name(const struct fit *fit)
{
	if (fit->quality < FIT_SIZE || fit_is_buffer(fit))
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
 * If the function @name has all the words of one candidate's name and none of any other's, keeps
 * only the candidates of that name. Returns whether @name mentions any candidate.
 */
static bool narrow_by_name(const struct question *question, const char *name)
{
	struct fits *fits = &question->resolution->fits;
	unsigned int depth = fork_depth(fits);
	const char *chosen = NULL;
	bool failed[MAX_FITS];

	for (size_t i = 0; name && i < fits->count; i++) {
		const struct fit *fit = &fits->at[i];
		const struct member *field = layout_bit_field(fit, question->op->size);
		const char *own = field ? field->name : telling_name(fit);

		failed[i] =
			!is_mentioned(fit, depth, name) && !(field && own && kinship_of(name, own));
		if (failed[i])
			continue;
		/* A function of struct page has "page" in its name, whichever member it reads. */
		if (!own || !is_accessor_of(name, own) || (chosen && strcmp(own, chosen) != 0) ||
		    (!fits->of_relatives && kinship_of(fit->type->name, own) == KIN_ALL))
			return true;
		chosen = own;
	}
	if (chosen)
		drop_marked(fits, failed);
	return chosen;
}

static bool computes(const struct op *op, uint8_t cell)
{
	if (!has_operand(op, cell))
		return false;
	return op->kind == OP_MULTIPLY ||
	       (op->kind == OP_SUM && (op->sum.disp || op->sum.index != CELL_NONE));
}

static bool step_computes(const struct step *step, uint8_t cell)
{
	for_each_op(op, step)
		if (computes(op, cell))
			return true;
	return false;
}

/*
 * A function that computes with a member is named after its result. A load that is first used
 * after a branch may serve both paths, each for another member.
 */
static bool may_be_misnamed(const struct question *question)
{
	const struct code *code = question->an->code;
	const struct step *step = current_step(question->an);
	const struct step *last = last_step_of(code, &code->blocks.at[step->block]);
	uint8_t cell = question->op->dst;

	if (question->op->kind != OP_LOAD)
		return false;
	if (!bit_of_cell(cell))
		return step_computes(step, cell);
	while (step++ < last && spend(question->an->budget, 1))
		if (step->read & bit_of_cell(cell))
			return step_computes(step, cell);
	return last->flow == FLOW_BRANCH;
}

void narrow_by_names(const struct question *question)
{
	const struct fits *fits = &question->resolution->fits;
	struct entry entry;

	if (!question->an->summaries || !fits->in_union ||
	    (!fits->of_relatives && may_be_misnamed(question)))
		return;
	for (const struct named_call *call = calls_around(question); call; call = call->outer)
		if (entry_read(call->die, &entry) && narrow_by_name(question, entry_name(&entry)))
			return;
}

/*
 * Whether the @nth enumerator is named after @name. Another enumerator shows which words all of
 * them share.
 */
static bool stands_for(const struct enumerators *values, size_t nth, const char *name)
{
	return name && is_value_for(values->at[nth].name, values->at[!nth].name, name);
}

static bool names_enough(const struct question *question, const struct enumerators *values,
			 const char *const names[MAX_FITS])
{
	size_t candidates = 0, named = 0;

	for (size_t i = 0; i < question->resolution->fits.count && named < ENOUGH_NAMED &&
			   spend(question->an->budget, values->count);
	     i++) {
		size_t nth = 0;

		while (nth < values->count && !stands_for(values, nth, names[i]))
			nth++;
		candidates += names[i] != NULL;
		named += nth < values->count;
	}
	return named > 1 && named == min(candidates, ENOUGH_NAMED);
}

size_t named_by_value(const struct question *question, struct tag_member tag, uint64_t value,
		      const char *const names[MAX_FITS])
{
	size_t own = 0, spellings = 0, chosen = SIZE_MAX;
	struct analysis *an = question->an;
	struct enumerators values;

	read_enumerators(an->domain.home, source_unit_at(an->locals, current_step(an)->pc),
			 tag.owner, tag.member, &values);
	for (size_t nth = 0; nth < values.count; nth++) {
		spellings += values.at[nth].value == value;
		own = values.at[nth].value == value ? nth : own;
	}
	if (spellings != 1 || values.count < 2 || !names_enough(question, &values, names))
		return SIZE_MAX;
	for (size_t i = 0; i < question->resolution->fits.count; i++) {
		if (!stands_for(&values, own, names[i]))
			continue;
		if (chosen != SIZE_MAX)
			return SIZE_MAX;
		chosen = i;
	}
	return chosen;
}
