// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Updates a value with a fact, such as the type of a variable that holds it. */
#include "lib/infer/domain/value.h"

static bool is_same_object(struct view object, void *context)
{
	const struct view *inner = context;

	return !object.offset && !object.stride && type_same(object.type, inner->type);
}

/*
 * The first test needs no definition of the type, which spares that search for a pointer that is
 * never dereferenced.
 */
bool view_contains(const struct domain *domain, struct view outer, struct view inner)
{
	struct recollection *outcome;
	bool known;

	if (outer.offset == inner.offset && !outer.stride && type_same(outer.type, inner.type))
		return true;
	outer.type = complete(domain, outer.type);
	outcome = recollect(domain, SEARCH_CONTAINS, outer, inner, &known);
	if (!known)
		outcome->found = layout_objects(view_moved(outer, -(int64_t)inner.offset, 0), true,
						is_same_object, &inner);
	return outcome->found;
}

static bool is_byte_array(struct view object, void *context)
{
	(void)context;
	return object.type->kind == TYPE_ARRAY && type_is_raw(object.type->target);
}

/* Scalars and arrays of them are storage that a program may put anything in. */
bool view_is_raw(struct view view)
{
	return !type_is_aggregate(type_element(view.type)) ||
	       layout_objects(view, false, is_byte_array, NULL);
}

bool view_is_past_header(struct view view)
{
	return view.stride && type_is_aggregate(view.type) && view.offset > 0 &&
	       (uint64_t)view.offset >= view.type->size && view.type->size && !view.type->extends;
}

/* A step of one or two words may only skip a header, so it does not prove an array. */
bool step_shows_array(const struct type *type)
{
	return type->size > 2U * type->word_size;
}

static bool is_inside(const struct domain *domain, struct view view)
{
	const struct type *type = complete(domain, view.type);

	return view.offset >= 0 && ((uint64_t)view.offset < type->size || type->extends);
}

static void replace(struct value *value, struct view view, enum rule rule)
{
	struct value pointer = value_of_view(view, rule);

	pointer.origin = value->origin;
	pointer.delta = value->delta;
	pointer.source = value_is_bare(&pointer) ? value->source : 0;
	pointer.flags = (value->flags & VALUE_ON_CPU) | (rules[rule].is_proof ? 0 : VALUE_GUESSED);
	/* A value that points before the object, as a tree's node does, points at a larger one. */
	if (view.offset < 0 && !type_is_raw(view.type))
		pointer.flags |= VALUE_ENCLOSED;
	*value = pointer;
}

static void set_cast(const struct domain *domain, struct value *value, struct view fact,
		     enum rule rule)
{
	if (value->cast.type && view_contains(domain, value->cast, fact))
		return;
	value->cast = fact;
	value->cast_rule = rule;
}

/* Returns @view, moved to where @fact's object starts. */
static struct view at_start_of(struct view view, struct view fact)
{
	return view_moved(view, -(int64_t)fact.offset, 0);
}

/* A program may walk an array of integers with a pointer to another type of their size. */
static bool is_like_integer(struct view object, void *context)
{
	const struct view *fact = context;

	return !object.offset && !object.stride && object.type->kind == TYPE_INTEGER &&
	       object.type->size == fact->type->size;
}

static void learn_scalar(const struct domain *domain, struct value *value, struct view fact,
			 enum rule rule)
{
	struct view known = view_of(value), start = at_start_of(known, fact);

	if (known.stride && fact.type->kind == TYPE_INTEGER &&
	    layout_objects(start, false, is_like_integer, &fact))
		return;
	if (type_is_raw(known.type) || (known.stride && type_is_aggregate(known.type)))
		replace(value, fact, rule);
	else if (type_is_aggregate(known.type) && !is_inside(domain, start))
		set_cast(domain, value, fact, rule);
}

bool links_to_own_kind(const struct type *type)
{
	const struct member *members = type->members;

	for (size_t i = 0; i < type->member_count; i++)
		if (members[i].type->kind == TYPE_POINTER &&
		    type_same(members[i].type->target, type))
			return true;
	return false;
}

/* A struct may hold several links at any distances, so two of them do not show an array. */
bool is_link(const struct type *type)
{
	return type->member_count <= 3 && links_to_own_kind(type);
}

/*
 * A variable of the same type that points whole objects away shows the pointer to be into an array.
 * The caller rules out that both objects are members of the value's cast.
 */
static bool is_next_element(struct view known, struct view fact)
{
	int64_t size = (int64_t)known.type->size;

	return !known.stride && size && size <= INT32_MAX &&
	       ((int64_t)known.offset - fact.offset) % size == 0 &&
	       type_same(known.type, fact.type) && !known.type->extends && !is_link(known.type);
}

static bool is_node_of_link(const struct value *value, struct view fact)
{
	return fact.type->role == CONTAINER_NODE && !fact.offset && value_is_link(value) &&
	       value->type->role == CONTAINER_LINK;
}

/*
 * A variable of a larger type that starts where the known object does is a downcast. Compilers
 * often let its location begin before the check that guards the downcast, so the type only becomes
 * the cast. A variable that starts before the known object was computed from it, as by
 * container_of(), and replaces the type.
 */
static void learn_aggregate(const struct domain *domain, struct value *value, struct view fact,
			    enum rule rule)
{
	struct view known = view_of(value);

	if (uses_rule(domain, RULE_NEXT_ELEMENT) && is_next_element(known, fact) &&
	    !(value->cast.type && view_contains(domain, value->cast, fact))) {
		value->stride = (uint32_t)known.type->size;
		value->flags |= VALUE_IN_ARRAY;
		value->rules |= RULE(RULE_NEXT_ELEMENT);
	} else if (known.stride || is_node_of_link(value, fact) ||
		   view_is_raw(at_start_of(known, fact)) ||
		   (fact.offset > known.offset && view_contains(domain, fact, known))) {
		replace(value, fact, rule);
	} else if (!is_inside(domain, known) && is_inside(domain, fact) &&
		   fact.offset != known.offset) {
		enum rule first = __builtin_ctzll(value->rules | RULE(RULE_JOIN));

		replace(value, fact, rule);
		value->cast = known;
		value->cast_rule = first;
	} else {
		set_cast(domain, value, fact, rule);
	}
}

/* `struct { u32 x; } __packed` is how C spells an unaligned access, to memory of any type. */
static bool is_unaligned_scalar(const struct type *type)
{
	return type->nameless && type->kind == TYPE_STRUCT && type->size <= sizeof(uint64_t) &&
	       type->member_count == 1 && type->members->type->kind == TYPE_INTEGER &&
	       !type->members->bit_size;
}

static void learn_pointer(const struct domain *domain, struct value *value, struct view fact,
			  enum rule rule)
{
	struct view known = view_of(value), start = at_start_of(known, fact);

	if ((view_is_past_header(start) && !(value->flags & VALUE_IN_ARRAY)) ||
	    ((value->flags & VALUE_ENCLOSED) && start.offset < 0 &&
	     type_same(known.type, fact.type)))
		replace(value, fact, rule);
	else if (view_contains(domain, known, fact))
		return;
	else if (type_is_aggregate(fact.type) && (value->flags & VALUE_GUESSED) &&
		 !type_same(fact.type, known.type) && !view_contains(domain, fact, known))
		replace(value, fact, rule);
	else if (type_is_aggregate(fact.type))
		learn_aggregate(domain, value, fact, rule);
	else
		learn_scalar(domain, value, fact, rule);
}

static bool is_union(struct view object, void *context)
{
	(void)context;
	return object.type->kind == TYPE_UNION;
}

/*
 * If the choice is among a union's pointers, those that agree with the fact remain. If it is among
 * paths, one that disagrees has a cast in the source and may still be taken, so the fact replaces
 * the choice. The fact also replaces paths into a union that all agree with its struct.
 */
static void learn_choice(const struct domain *domain, struct value *value, struct view fact,
			 enum rule rule)
{
	struct choices left = { 0 };
	const struct view *last = NULL;
	bool adopts = type_is_aggregate(fact.type), in_union = false;

	for (size_t i = 0; i < value->choices->count; i++) {
		const struct view *choice = &value->choices->at[i];

		adopts |= type_same(choice->type, fact.type);
		in_union = in_union ||
			   layout_objects(view_moved(*choice, value->offset, value->stride), false,
					  is_union, NULL);
		if (view_contains(domain, view_moved(*choice, value->offset, value->stride), fact))
			last = (left.at[left.count++] = *choice, choice);
	}
	if (!last || (!value->is_loaded && left.count < value->choices->count)) {
		if (adopts)
			replace(value, fact, rule);
	} else if (!value->is_loaded && in_union && type_is_aggregate(fact.type)) {
		replace(value, fact, rule);
	} else if (left.count == 1) {
		rule_set before = value->rules;

		replace(value, view_moved(*last, value->offset, value->stride), rule);
		value->rules |= before;
	} else if (left.count < value->choices->count) {
		value->choices = arena_copy(domain->arena, &left, sizeof(left)) ?: value->choices;
		value->rules |= RULE(rule);
	}
}

void value_learn(const struct domain *domain, struct value *value, struct view fact, enum rule rule)
{
	bool raw = type_is_raw(fact.type);

	if (!uses_rule(domain, rule))
		return;
	if ((value->kind == VALUE_POINTER || value->kind == VALUE_CHOICE) &&
	    is_unaligned_scalar(fact.type)) {
		value->flags |= VALUE_UNALIGNED;
		return;
	}
	switch (value->kind) {
	case VALUE_NONE:
	case VALUE_RESOLVER:
		break;
	case VALUE_NUMBER:
		if (value_is_null_like(value))
			break;
		if (!value->stride) {
			set_cast(domain, value, fact, rule);
			break;
		}
		/* fall through */
	case VALUE_UNKNOWN:
	case VALUE_ENTRY:
		if (fact.type->kind != TYPE_VOID)
			replace(value, fact, rule);
		else if (value->kind == VALUE_UNKNOWN)
			value->reason = REASON_VOID_POINTER;
		break;
	case VALUE_POINTER:
		if (!raw)
			learn_pointer(domain, value, fact, rule);
		break;
	case VALUE_CHOICE:
		if (!raw)
			learn_choice(domain, value, fact, rule);
		break;
	default:
		/* Only a string literal needs to be told that it is characters. */
		if (!raw || (value->kind == VALUE_ADDRESS && !value->cast.type &&
			     fact.type->kind != TYPE_VOID))
			set_cast(domain, value, fact, rule);
	}
}
