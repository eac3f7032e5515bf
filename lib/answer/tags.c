// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Chooses a union's member, or the struct behind a header, by a tag that the code has tested or
 * that it stores alongside. The unambiguous accesses in nearby routines show what each value of the
 * tag means.
 */
#include "lib/answer/answer.h"
#include "lib/code/cases.h"
#include "lib/typedb/name.h"

#define MAX_TAGS (2 * MAX_CASES)
/*
 * A tag lies within this many bytes of the start of its union or header, in the same named struct.
 */
#define MAX_TAG_DISTANCE 64
/* How far the store of a tag may be from that of the value. */
#define NEARBY_STEPS 8
/* The routines that start this close, in the same unit, are asked what a tag means. */
#define NEARBY_BYTES (48 << 10)
#define NEARBY_ROUTINES 256 /* on each side */

/* The integer at @distance from the access is known to satisfy `(tag & mask) == value`. */
struct tag {
	int64_t distance;
	uint64_t mask, value;
	uint32_t size;
};

struct tags {
	size_t count;
	struct tag at[MAX_TAGS];
};

struct based_address based_address_of(const struct analysis *an, const struct op *op)
{
	struct value base = read_cell(an, op->sum.base), index = read_cell(an, op->sum.index);

	if (!base.origin || (op->sum.index != CELL_NONE && !index.origin))
		return (struct based_address){ 0 };
	return (struct based_address){ (uint64_t)index.origin << 32 | base.origin,
				       (int64_t)((uint64_t)op->sum.disp + (uint64_t)base.delta +
						 (uint64_t)index.delta * (uint64_t)op->sum.scale) };
}

void note_possible_tag(const struct question *question)
{
	struct analysis *an = question->an;
	struct routine_notes *notes = question->notes;
	const struct fits *fits = &question->resolution->fits;

	if (question->op->kind != OP_LOAD || !fits->count || !fits->at->path.depth ||
	    fits->at->leaf->kind != TYPE_INTEGER ||
	    question->resolution->storage == DWS_STORAGE_STACK)
		return;
	if (!notes->loads)
		notes->loads =
			arena_alloc(&an->budget->arena, an->code->ops.count, sizeof(*notes->loads));
	if (notes->loads)
		notes->loads[question->op - an->code->ops.at] = based_address_of(an, question->op);
}

static void add_tag(struct tags *tags, struct tag tag)
{
	for (size_t i = 0; i < tags->count; i++)
		if (tags->at[i].distance == tag.distance)
			return;
	if (tags->count < MAX_TAGS && tag.size <= sizeof(uint64_t))
		tags->at[tags->count++] = tag;
}

static void add_tested_tags(const struct question *question, struct tags *tags)
{
	struct analysis *an = question->an;
	const struct based_address own = based_address_of(an, question->op);
	const struct based_address *loads = question->notes->loads;
	const uint32_t *dominators = own.base && loads ? dominators_of(an) : NULL;
	struct known_case cases[MAX_CASES];
	size_t count = dominators ? known_cases(an->code, dominators, an->block, cases) : 0;

	for (const struct known_case *known = cases; known < cases + count; known++) {
		const struct based_address *tag = &loads[known->load - an->code->ops.at];

		if (tag->base == own.base &&
		    !may_have_changed(an, (uint32_t)own.base, view_offset(tag->offset),
				      known->step))
			add_tag(tags, (struct tag){ (int64_t)((uint64_t)tag->offset -
							      (uint64_t)own.offset),
						    known->mask, known->value, known->load->size });
	}
}

static void add_tags_stored_by(const struct question *question, const struct step *step,
			       struct tags *tags)
{
	const struct sum *own = &question->op->sum;
	uint64_t constant;

	for_each_op(op, step)
		if (op->kind == OP_STORE && op != question->op && op->sum.base == own->base &&
		    op->sum.index == own->index && op->sum.scale == own->scale &&
		    constant_stored(question->an->code, step, op, &constant))
			add_tag(tags, (struct tag){ (int64_t)((uint64_t)op->sum.disp -
							      (uint64_t)own->disp),
						    low_bits(op->size * 8U), constant, op->size });
}

/* Adds the constants that nearby steps of the block store through the same base and index. */
static void add_stored_tags(const struct question *question, struct tags *tags)
{
	const struct step *own = current_step(question->an), *step;
	const struct block *block = &question->an->code->blocks.at[own->block];
	const struct step *first = &question->an->code->steps.at[block->first_step];
	uint64_t cells = bit_of_cell(question->op->sum.base) | bit_of_cell(question->op->sum.index);

	for (step = own; step < first + block->step_count && step - own <= NEARBY_STEPS; step++) {
		add_tags_stored_by(question, step, tags);
		if ((step->written & cells) || step->flow == FLOW_CALL)
			break;
	}
	for (step = own; step > first && own - step < NEARBY_STEPS; step--) {
		if ((step[-1].written & cells) || step[-1].flow == FLOW_CALL)
			break;
		add_tags_stored_by(question, step - 1, tags);
	}
}

/*
 * A store may change a union's variant, so only a newly stored tag counts for it. The struct behind
 * a header never changes, so there a tested tag counts too.
 */
static void find_tags(const struct question *question, bool of_header, struct tags *tags)
{
	tags->count = 0;
	if (question->op->kind == OP_STORE)
		add_stored_tags(question, tags);
	if (question->op->kind != OP_STORE || of_header)
		add_tested_tags(question, tags);
}

/*
 * Finds the tag member of @size bytes at @offset in @type. Fails if those bytes have several names.
 */
static bool tag_at(const struct type *type, int64_t offset, uint32_t size, struct tag_member *tag)
{
	struct probe probe = { .size = size, .reg_class = CLASS_INTEGER };
	struct fits fits;

	tag->member = NULL;
	fits_clear(&fits);
	layout_fit((struct view){ type, view_offset(offset), 0 }, false, &probe, &fits);
	for (const struct fit *fit = fits.at; fit < fits.at + fits.count; fit++) {
		const struct member *member = fit_member(fit);

		if (fit->quality != FIT_EXACT || fit->leaf->kind != TYPE_INTEGER || !member ||
		    !member->name || (tag->member && strcmp(tag->member->name, member->name) != 0))
			return false;
		*tag = (struct tag_member){ fit_owner(fit), member };
	}
	return tag->member && looks_like_tag(tag->member);
}

/* One decision on the way to a member: which variant of a union, or which struct after a header. */
struct decision {
	uint64_t subject, choice;
	const char *name; /* of the choice; or NULL */
	struct tag_member tag;
};

/*
 * Describes the decision that @tag would settle at step @depth of the path, which must select a
 * union's member. If @depth is the path's length, the decision is which struct follows the header
 * that holds the tag.
 */
static bool decision_at(const struct fit *fit, unsigned int depth, const struct tag *tag,
			struct decision *decision)
{
	const struct type *type = fit->type;
	int64_t place = (int64_t)((uint64_t)tag->distance + fit->offset), start = 0;
	int64_t holder_start = 0, holder_end = (int64_t)type->size;

	for (unsigned int i = 0; i < depth && depth < fit->path.depth; i++) {
		const struct member *step = fit->path.steps[i];

		if (type->kind == TYPE_STRUCT && !type->nameless) {
			holder_start = start;
			holder_end = start + (int64_t)type->size;
		}
		type = step ? step->type : type->target;
		start += step ? (int64_t)step->offset : 0;
	}
	if (type->kind != (depth < fit->path.depth ? TYPE_UNION : TYPE_STRUCT) ||
	    place < max(holder_start, start - MAX_TAG_DISTANCE) ||
	    place >= min(holder_end, start + MAX_TAG_DISTANCE) ||
	    !tag_at(fit->type, place, tag->size, &decision->tag))
		return false;
	decision->subject = hash_string((uint64_t)(place - start), decision->tag.member->name);
	decision->name = without_keyword(type->name);
	decision->choice = type->likeness;
	if (depth < fit->path.depth) {
		decision->subject = hash_number(decision->subject, type->likeness);
		decision->choice = (uint64_t)(fit->path.steps[depth] - type->members);
		decision->name = fit->path.steps[depth]->name;
	}
	return true;
}

static void add_use(const struct question *question, const struct fit *fit, unsigned int depth,
		    const struct tag *tag)
{
	struct decision decision;

	if (decision_at(fit, depth, tag, &decision))
		push_or_fail(question->an->budget, &question->an->summary->tag_uses,
			     (struct tag_use){ decision.subject, tag->mask, tag->value,
					       decision.choice });
}

/*
 * An access with one fit shows what the known tags mean: the variant of each union on its path, and
 * the struct that follows a header. If merge_twins() made that fit, only the last step of its path
 * is certain.
 */
void note_tag_uses(const struct question *question)
{
	const struct resolution *resolution = question->resolution;
	const struct fit *fit = resolution->fits.at;
	unsigned int first;
	struct tags tags;

	if (resolution->fits.count != 1 || !fit->path.depth ||
	    (resolution->rules & (RULE(RULE_DOWNCAST) | RULE(RULE_UNION_COMPANY))))
		return;
	first = resolution->rules & RULE(RULE_TWINS) ? fit->path.depth - 1 : 0;
	find_tags(question, false, &tags);
	for (const struct tag *tag = tags.at; tag < tags.at + tags.count; tag++) {
		for (unsigned int depth = first;
		     resolution->fits.in_union && depth < fit->path.depth; depth++)
			add_use(question, fit, depth, tag);
		if (tag->distance < 0)
			add_use(question, fit, fit->path.depth, tag);
	}
}

struct listed_use {
	const struct tag_use *use;
	const struct listed_use *next; /* with the same subject */
};

/* Whether @type is, or points to, an object on the way to one of the members. */
static bool is_on_paths(const struct type *type, const struct fits *fits)
{
	if (type->kind == TYPE_POINTER)
		type = type->target;
	for (size_t i = 0; type_is_aggregate(type) && i < fits->count; i++) {
		const struct path *path = &fits->at[i].path;
		const struct type *object = fits->at[i].type;

		for (unsigned int depth = 0; depth < path->depth; depth++) {
			if (object->name_hash == type->name_hash)
				return true;
			object = path->steps[depth] ? path->steps[depth]->type : object->target;
		}
	}
	return false;
}

/*
 * Whether @function is the current one, or takes or returns an object on the fits' paths. Only such
 * a function is likely to show what the object's tags mean.
 */
static bool is_worth_asking(struct analysis *an, const struct function_part *function,
			    const struct fits *fits)
{
	const struct type *prototype;
	struct entry entry;

	if (function->start == an->code->entry)
		return true;
	if (!entry_read_ref(an->domain.home->debug, function->die, &entry))
		return false;
	prototype = type_at(an->domain.home, &entry);
	for (uint32_t i = 0; prototype->kind == TYPE_FUNCTION && i < prototype->related_count; i++)
		if (is_on_paths(prototype->related[i].type, fits))
			return true;
	return prototype->kind == TYPE_FUNCTION && is_on_paths(prototype->target, fits);
}

static const struct listed_use *list_uses(struct analysis *an, const struct summary *summary,
					  uint64_t subject, const struct listed_use *list)
{
	vec_for_each(use, &summary->tag_uses)
		if (use->subject == subject && list)
			list = arena_copy(&an->budget->arena, &(struct listed_use){ use, list },
					  sizeof(*list));
	return list;
}

/* Lists the tag uses for @subject in nearby routines. The last entry has a NULL @use. */
static const struct listed_use *uses_around(const struct question *question, uint64_t subject)
{
	static const struct listed_use end;
	const struct fits *fits = &question->resolution->fits;
	struct analysis *an = question->an;
	const struct contents *contents =
		unit_contents(an->domain.home->debug, an->domain.home->number);
	uint64_t entry = an->code->entry, key = hash_number(subject, fits->at->type->id);
	struct table *known = &question->notes->uses;
	const struct listed_use *list = table_find(known, key);
	size_t own;

	if (list)
		return list;
	list = &end;
	own = vec_count_up_to(&contents->functions, start, entry);
	for (size_t i = own - min(own, NEARBY_ROUTINES);
	     i < min(own + NEARBY_ROUTINES, contents->functions.count) &&
	     spend(an->budget, fits->count);
	     i++) {
		uint64_t start = contents->functions.at[i].start;

		if (max(start, entry) - min(start, entry) <= NEARBY_BYTES &&
		    is_worth_asking(an, &contents->functions.at[i], fits))
			list = list_uses(an, an->summaries->summary_at(an->summaries, start),
					 subject, list);
	}
	known->arena = &an->budget->arena;
	return list && table_put(known, key, list) ? list : &end;
}

/* Whether one mask includes the other, and the two values agree in the bits that both have. */
static bool is_same_case(const struct tag_use *use, const struct tag *tag)
{
	uint64_t common = use->mask & tag->mask;

	return (common == use->mask || common == tag->mask) &&
	       !((use->value ^ tag->value) & common);
}

static bool is_among(uint64_t choice, const struct decision *decisions, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (decisions[i].choice == choice)
			return true;
	return false;
}

/*
 * Finds the choice that all uses of the tag's value agree on. Returns false unless some other
 * value has another choice, as is so for a real tag. For a header, only the uses of candidate
 * structs count.
 */
static bool choose(const struct question *question, const struct tag *tag, bool of_header,
		   const struct decision *decisions, uint64_t *choice)
{
	const struct listed_use *first = uses_around(question, decisions->subject), *listed;
	size_t count = question->resolution->fits.count;
	bool found = false, varies = false;

	for (int round = 0; round < 2; round++) {
		for (listed = first; listed->use && spend(question->an->budget, 1);
		     listed = listed->next) {
			if (of_header && !is_among(listed->use->choice, decisions, count))
				continue;
			if (round) {
				varies |= found && listed->use->choice != *choice;
			} else if (is_same_case(listed->use, tag)) {
				if (found && listed->use->choice != *choice)
					return false;
				found = true;
				*choice = listed->use->choice;
			}
		}
	}
	return varies;
}

/* Whether the routines around show any meaning of the tag's value. */
static bool has_evidence(const struct question *question, const struct tag *tag, uint64_t subject)
{
	for (const struct listed_use *listed = uses_around(question, subject);
	     listed->use && spend(question->an->budget, 1); listed = listed->next)
		if (is_same_case(listed->use, tag))
			return true;
	return false;
}

static bool choose_by_name(const struct question *question, const struct tag *tag,
			   const struct decision *decisions, uint64_t *choice)
{
	size_t count = question->resolution->fits.count, chosen;
	const char *names[MAX_FITS];

	if (tag->mask != low_bits(tag->size * 8U) ||
	    has_evidence(question, tag, decisions->subject))
		return false;
	for (size_t i = 0; i < count; i++)
		names[i] = is_among(decisions[i].choice, decisions, i) ? NULL : decisions[i].name;
	chosen = named_by_value(question, decisions->tag, tag->value, names);
	if (chosen < count)
		*choice = decisions[chosen].choice;
	return chosen < count;
}

/*
 * Fills in a decision for each fit: that of the header, that of the last step if @is_last, or else
 * that of the step where the paths fork. Returns false unless all have the same subject.
 */
static bool list_decisions(const struct fits *fits, const struct tag *tag, bool of_header,
			   bool is_last, struct decision decisions[MAX_FITS])
{
	unsigned int fork = of_header || is_last ? 0 : fork_depth(fits);

	for (size_t i = 0; i < fits->count; i++) {
		const struct fit *fit = &fits->at[i];
		unsigned int steps = of_header ? 0 : is_last ? 1 : fit->path.depth - fork;

		if ((!steps && !of_header) || steps > fit->path.depth ||
		    fit->place != fits->at->place ||
		    !decision_at(fit, fit->path.depth - steps, tag, &decisions[i]) ||
		    decisions[i].subject != decisions->subject)
			return false;
	}
	return fits->count > 0;
}

static bool narrow_by(const struct question *question, const struct tag *tag, bool of_header,
		      bool is_last)
{
	struct fits *fits = &question->resolution->fits;
	struct decision decisions[MAX_FITS];
	bool failed[MAX_FITS];
	uint64_t choice = 0;

	if (!list_decisions(fits, tag, of_header, is_last, decisions))
		return false;
	if (is_second_round(question->an) &&
	    (choose(question, tag, of_header, decisions, &choice) ||
	     choose_by_name(question, tag, decisions, &choice))) {
		for (size_t i = 0; i < fits->count; i++)
			failed[i] = decisions[i].choice != choice;
		drop_marked(fits, failed);
	}
	return true;
}

static bool has_variant_for(const struct type *variants, uint64_t value)
{
	for (uint32_t i = 0; i < variants->member_count; i++)
		if (variants->members[i].has_case && variants->members[i].variant_case == value)
			return true;
	return false;
}

/* Whether the path of @fit leads through a variant of a Rust enum that @tag rules out. */
static bool is_other_variant(const struct fit *fit, const struct tag *tag)
{
	const struct type *type = fit->type;
	int64_t place = (int64_t)((uint64_t)tag->distance + fit->offset);

	for (unsigned int i = 0; i < fit->path.depth; i++) {
		const struct member *step = fit->path.steps[i];

		if (step && type->tag && step != type->tag && place == (int64_t)type->tag->offset &&
		    tag->mask == low_bits(min(tag->size, type->tag->size) * 8U))
			return step->has_case ?
				       ((step->variant_case ^ tag->value) & tag->mask) != 0 :
				       has_variant_for(type, tag->value);
		type = step ? step->type : type->target;
		place -= step ? (int64_t)step->offset : 0;
	}
	return false;
}

/* For a Rust enum, the debug info says which variant each value of the tag selects. */
static void narrow_by_case(struct fits *fits, const struct tag *tag)
{
	bool failed[MAX_FITS];

	for (size_t i = 0; i < fits->count; i++)
		failed[i] = is_other_variant(&fits->at[i], tag);
	drop_marked(fits, failed);
}

void narrow_by_tag(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	bool of_header = fits->of_relatives;
	struct tags tags;

	if (!question->an->summaries || !fits->in_union)
		return;
	find_tags(question, of_header, &tags);
	for (const struct tag *tag = tags.at; tag < tags.at + tags.count && fits->count > 1; tag++)
		if (!question->an->code->language->c_arguments)
			narrow_by_case(fits, tag);
		else if (!narrow_by(question, tag, of_header, true) && !of_header)
			narrow_by(question, tag, false, false);
}

bool has_tested_tag(const struct question *question)
{
	const struct fit *fit = question->resolution->fits.at;
	struct tag_member unused;
	struct tags tags;

	find_tags(question, false, &tags);
	for (const struct tag *tag = tags.at; tag < tags.at + tags.count; tag++)
		if (tag_at(fit->type, (int64_t)((uint64_t)tag->distance + fit->offset), tag->size,
			   &unused))
			return true;
	return false;
}
