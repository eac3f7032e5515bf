// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Chooses among the members of a union by where the value comes from, and by where it goes. */
#include "lib/answer/answer.h"

#define TREATED_AS_NUMBER (TREATED_AS_INTEGER | TREATED_AS_FACTOR)
#define TREATED_AS_ANY_POINTER (TREATED_AS_POINTER | TREATED_AS_ADDRESS | TREATED_AS_CODE)

static bool is_pointer(const struct fit *fit, const struct evidence *unused)
{
	(void)unused;
	return fit->leaf->kind == TYPE_POINTER;
}

static bool is_no_pointer(const struct fit *fit, const struct evidence *unused)
{
	return !is_pointer(fit, unused);
}

static bool is_no_float(const struct fit *fit, const struct evidence *unused)
{
	(void)unused;
	return fit->leaf->kind != TYPE_FLOAT;
}

static bool is_float(const struct fit *fit, const struct evidence *unused)
{
	return !is_no_float(fit, unused);
}

static bool is_code(const struct fit *fit, const struct evidence *unused)
{
	return is_pointer(fit, unused) && fit->leaf->target->kind == TYPE_FUNCTION;
}

static bool is_no_code(const struct fit *fit, const struct evidence *unused)
{
	return !is_code(fit, unused);
}

/* No arithmetic is done on a pointer to a function, or on a link to another of its own struct. */
static bool is_no_link(const struct fit *fit, const struct evidence *unused)
{
	return !is_code(fit, unused) && !fit_is_link(fit);
}

/* Whether @fit is a member of a union in which a member of @kind fits the same access. */
static bool has_sibling(const struct fit *fit, const struct fits *fits, enum type_kind kind)
{
	size_t above = fit->path.depth - 1;

	if (!fit_member(fit) || fit_owner(fit)->kind != TYPE_UNION)
		return false;
	for (const struct fit *other = fits->at; other < fits->at + fits->count; other++)
		if (other->leaf->kind == kind && other->quality >= FIT_SIZE &&
		    other->type == fit->type && other->path.depth == fit->path.depth &&
		    memcmp(other->path.steps, fit->path.steps, above * sizeof(*fit->path.steps)) ==
			    0)
			return true;
	return false;
}

/*
 * Programs cast between pointers and integers to keep one in a member of the other kind. They have
 * no need to if the union also has a member of the right kind.
 */
static bool may_hold_integer(const struct fit *fit, const struct evidence *evidence)
{
	return is_no_link(fit, evidence) && is_no_float(fit, evidence) &&
	       !(is_pointer(fit, evidence) && has_sibling(fit, evidence->fits, TYPE_INTEGER));
}

static bool may_hold_pointer(const struct fit *fit, const struct evidence *evidence)
{
	return fit->quality >= FIT_SIZE && is_no_float(fit, evidence) &&
	       (is_pointer(fit, evidence) || !has_sibling(fit, evidence->fits, TYPE_POINTER));
}

/* A value that is added to another is an integer, or a pointer to integers such as bytes. */
static bool may_hold_term(const struct fit *fit, const struct evidence *evidence)
{
	return may_hold_integer(fit, evidence) ||
	       (is_pointer(fit, evidence) && fit->leaf->target->kind == TYPE_INTEGER);
}

static const struct type *pointee_of(const struct fit *fit, const struct evidence *evidence)
{
	return fit->quality >= FIT_SIZE && is_pointer(fit, evidence) ?
		       type_pointee(evidence->domain->home, fit->leaf) :
		       NULL;
}

static bool points_to(const struct fit *fit, const struct evidence *use)
{
	const struct type *pointee = pointee_of(fit, use);

	if (pointee && pointee->kind == TYPE_VOID)
		return use->fits->of_relatives;
	return pointee && view_contains(use->domain, (struct view){ .type = pointee }, use->view);
}

static bool points_to_part(const struct fit *fit, const struct evidence *use)
{
	const struct type *pointee = pointee_of(fit, use);

	return pointee && type_is_aggregate(pointee) &&
	       view_contains(use->domain, use->view, (struct view){ .type = pointee });
}

/* The kernel's RB_CLEAR_NODE() stores a node's own address in an integer member. */
static bool may_hold_part(const struct fit *fit, const struct evidence *use)
{
	return points_to_part(fit, use) ||
	       (may_hold_pointer(fit, use) &&
		(!is_pointer(fit, use) || fit->leaf->target->kind == TYPE_VOID));
}

static bool points_to_header(const struct fit *fit, const struct evidence *use)
{
	const struct type *pointee = pointee_of(fit, use);

	return pointee && type_is_aggregate(pointee) && !use->view.offset &&
	       layout_starts_with(complete(use->domain, use->view.type),
				  complete(use->domain, pointee));
}

/* If a union has a void pointer, that rules out its pointers to unrelated types. */
static bool may_point_anywhere(const struct fit *fit, const struct evidence *evidence)
{
	return !is_pointer(fit, evidence) || fit->leaf->target->kind == TYPE_VOID ||
	       !has_sibling(fit, evidence->fits, TYPE_POINTER);
}

static bool has_void_pointer(const struct fits *fits)
{
	for (size_t i = 0; i < fits->count; i++)
		if (is_pointer(&fits->at[i], NULL) && fits->at[i].leaf->target->kind == TYPE_VOID)
			return true;
	return false;
}

/*
 * Keeps the pointers to @view. If there is none, tries the pointers to a part of it, then those to
 * its header, and at last any member that may hold a pointer.
 */
static void keep_pointers_to(const struct question *question, struct view view)
{
	if (passes_any(question, points_to, view)) {
		keep_if(question, points_to, view);
	} else if (view.offset > 0 && passes_any(question, points_to_part, view)) {
		keep_if(question, may_hold_part, view);
	} else if (passes_any(question, points_to_header, view)) {
		keep_if(question, points_to_header, view);
	} else {
		keep_if(question, may_hold_pointer, view);
		if (has_void_pointer(&question->resolution->fits))
			keep_if(question, may_point_anywhere, view);
	}
}

static void narrow_by_address(const struct question *question, const struct value *address)
{
	struct view view = address->cast;

	keep_if(question, is_pointer, view);
	if (view.type || variable_view(question->an, address, &view)) {
		keep_if(question, is_no_code, view);
		keep_if(question, points_to, view);
	}
}

void narrow_by_stored_value(const struct question *question)
{
	struct value value = stored_operand(question->an, question->op);
	const struct view none = { 0 };

	/* What came from a union that also holds a number is not known to be a pointer. */
	if (question->op->kind != OP_STORE ||
	    ((value.flags & VALUE_MAY_BE_NUMBER) && value.is_loaded))
		return;
	/* A pointer with a flag in its lowest bit may be kept in a member of either kind. */
	if (value.kind == VALUE_POINTER && (value.offset & 1) && !type_is_raw(value.type))
		return;
	if (value.kind == VALUE_POINTER && value.cast.type &&
	    !passes_any(question, points_to, view_of(&value)))
		keep_pointers_to(question, value.cast);
	else if (value.kind == VALUE_POINTER)
		keep_pointers_to(question, view_of(&value));
	else if (value.kind == VALUE_ADDRESS || value.kind == VALUE_FRAME)
		narrow_by_address(question, &value);
	else if (value.kind == VALUE_NUMBER && value.stride && !value_is_null_like(&value))
		keep_if(question, is_no_pointer, none);
	else if (value.kind == VALUE_UNKNOWN && value.reason == REASON_INTEGER)
		keep_if(question,
			value_is_integer(&value) && !may_be_half(question) ? may_hold_integer :
									     is_no_link,
			none);
	else if (value_is_small_positive(&value) ||
		 (value.kind == VALUE_UNKNOWN && value.reason == REASON_DIFFERENCE))
		keep_if(question, may_hold_integer, none);
	else if (value.kind == VALUE_UNKNOWN && value.reason == REASON_VOID_POINTER && !value.flags)
		keep_if(question, may_hold_pointer, none);
}

static uint32_t origin_of_load(const struct question *question)
{
	return step_origin(question->an->step, question->op - current_step(question->an)->ops);
}

static unsigned int treatments_of_load(const struct question *question)
{
	return treatments_in_step(question->an, question->op) ?:
		       treatments_of(question->an, origin_of_load(question));
}

static void narrow_by_bits(const struct question *question)
{
	const struct op *op = question->op;
	const struct view none = { 0 };
	uint64_t bits = op->size <= sizeof(uint64_t) ? bits_in_use(question, false) : 0;

	if (!bits && (op->size != word_size(question->an) || !is_reckoned_with(question->an, op)))
		return;
	keep_if(question, bits > TAG_BITS ? is_no_pointer : is_no_link, none);
	if (op->reg_class == CLASS_INTEGER)
		keep_if(question, is_no_float, none);
}

static void narrow_by_treatments(const struct question *question, unsigned int treatments)
{
	const struct view none = { 0 };

	if (treatments & TREATED_AS_CODE) {
		keep_if(question, is_code, none);
	} else if (treatments & TREATED_AS_ANY_POINTER) {
		keep_if(question, may_hold_pointer, none);
		if (treatments & TREATED_AS_ADDRESS)
			keep_if(question, is_no_code, none);
	} else if (treatments & TREATED_AS_FLOAT) {
		keep_if(question, is_float, none);
	} else if (treatments & TREATED_AS_NUMBER) {
		keep_if(question, may_hold_integer, none);
	} else if (treatments & TREATED_AS_TERM) {
		keep_if(question, may_hold_term, none);
	}
}

/* A compiler may load a word once for two paths that take it for different members. */
static bool is_taken_for_several(unsigned int treatments)
{
	if (treatments & TREATED_AS_ANY_POINTER)
		return treatments &
		       (TREATED_AS_NUMBER | TREATED_AS_FLOAT | TREATED_AS_TERM | TREATED_OTHERWISE);
	return (treatments & TREATED_AS_INTEGER) && (treatments & TREATED_AS_FLOAT);
}

void narrow_by_use(const struct question *question)
{
	unsigned int treatments;
	struct view use;
	enum rule rule;

	if (question->op->kind != OP_LOAD)
		return;
	treatments = treatments_of_load(question);
	use = later_use(question->an, origin_of_load(question), &rule);
	if (!use.type)
		use = pointer_compared_in_step(question->an, question->op);
	if (use.type)
		keep_pointers_to(question, use);
	else if (!(treatments & TREATED_AS_WHOLE) && !is_taken_for_several(treatments))
		narrow_by_treatments(question, treatments);
	if (!use.type && question->resolution->fits.count > 1)
		narrow_by_bits(question);
}

/* Cuts the path at the innermost union that has a name and that the access covers exactly. */
static bool cut_at_union(struct fit *fit, uint32_t size)
{
	const struct path *path = &fit->path;

	for (unsigned int depth = path->depth; !fit->leaf_offset && !fit->mask; depth--) {
		const struct member *step = depth ? path->steps[depth - 1] : NULL;
		const struct type *type = step ? step->type : fit->type;

		if ((step ? step->name != NULL : !depth) && type->kind == TYPE_UNION &&
		    type->size == size) {
			fit->path.depth = depth;
			fit->leaf = type;
			fit->leaf_repeats = false;
			fit->quality = FIT_SPAN;
			return true;
		}
		if (!depth || (step && step->offset))
			break;
	}
	return false;
}

bool is_moved_whole(const struct question *question)
{
	if (question->op->kind == OP_LOAD)
		return treatments_of_load(question) & TREATED_AS_WHOLE;
	return question->op->kind == OP_STORE &&
	       (stored_operand(question->an, question->op).flags & VALUE_FROM_UNION);
}

static bool is_copy(const struct question *question)
{
	return is_moved_whole(question) || (question->op->kind == OP_LOAD &&
					    !(treatments_of_load(question) & ~TREATED_OTHERWISE) &&
					    is_copied(question->an, question->op));
}

static bool is_clearing(const struct question *question)
{
	uint64_t constant;

	return stores_constant(question->an, question->op, &constant) && !constant;
}

/*
 * If @applies, replaces each fit by the union that the access covers. The union must be a member,
 * or the row would be left without any name.
 */
static void widen_to_union(const struct question *question,
			   bool (*applies)(const struct question *))
{
	struct fits *fits = &question->resolution->fits;
	struct fits wholes;

	fits_clear(&wholes);
	for (size_t i = 0; fits->in_union && i < fits->count; i++) {
		struct fit *whole = &wholes.at[wholes.count];
		size_t seen = 0;

		copy_fit(whole, &fits->at[i]);
		if (!cut_at_union(whole, question->op->size) || !whole->path.depth)
			return;
		while (seen < wholes.count && !same_path(&wholes.at[seen], whole))
			seen++;
		wholes.count += seen == wholes.count;
	}
	if (!wholes.count || !applies(question))
		return;
	for (fits->count = 0; fits->count < wholes.count; fits->count++)
		copy_fit(&fits->at[fits->count], &wholes.at[fits->count]);
}

void widen_copy(const struct question *question)
{
	widen_to_union(question, is_copy);
}

void widen_clearing(const struct question *question)
{
	widen_to_union(question, is_clearing);
}
