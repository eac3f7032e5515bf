// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Joins the values that a cell has on two paths. */
#include <string.h>

#include "lib/infer/domain/value.h"

static uint32_t joint_stride(int64_t a_offset, uint32_t a_stride, int64_t b_offset,
			     uint32_t b_stride)
{
	uint64_t distance = a_offset > b_offset ? (uint64_t)a_offset - (uint64_t)b_offset :
						  (uint64_t)b_offset - (uint64_t)a_offset;
	uint64_t stride = gcd(gcd(a_stride, b_stride), distance);

	return stride > UINT32_MAX ? 1 : (uint32_t)stride;
}

static struct view stretched(struct view a, struct view b)
{
	a.stride = joint_stride(a.offset, a.stride, b.offset, b.stride);
	return a;
}

static bool is_in_same_array(struct view object, void *context)
{
	int64_t distance = *(const int64_t *)context, other = object.offset + distance;
	const struct type *array = object.type;

	return array->kind == TYPE_ARRAY && array->target->size &&
	       distance % (int64_t)array->target->size == 0 && other >= 0 &&
	       ((uint64_t)other < array->size || array->extends);
}

/* Whether two views of one type differ only by an array's index, so that a stride joins them. */
static bool differ_by_index(const struct domain *domain, struct view a, struct view b)
{
	int64_t distance = (int64_t)b.offset - a.offset;

	if (!distance)
		return true;
	a.type = complete(domain, a.type);
	if (a.type->size && distance % (int64_t)a.type->size == 0 && !a.type->extends &&
	    (a.stride || b.stride || !type_is_aggregate(a.type) ||
	     (step_shows_array(a.type) && (uint64_t)min(a.offset, b.offset) < a.type->size)))
		return true;
	return layout_objects(a, false, is_in_same_array, &distance);
}

/* Each candidate costs a search of the other type, so their number is limited. */
#define MAX_CANDIDATES 256

/* A search for an object that holds both the byte of one view and that of @other. */
struct common_search {
	const struct domain *domain;
	struct view other;
	struct view mine; /* the candidate */
	unsigned int candidates;
	bool scalars;	   /* A scalar may be the common type. */
	bool enter_unions; /* The search enters the unions of @other. */
	bool saw_union;
};

static bool matches_mine(struct view object, void *context)
{
	struct common_search *common = context;

	common->saw_union |= object.type->kind == TYPE_UNION;
	if (!type_same(object.type, common->mine.type) ||
	    !differ_by_index(common->domain, common->mine, object))
		return false;
	common->mine = stretched(common->mine, object);
	return true;
}

static bool is_common(struct view object, void *context)
{
	struct common_search *common = context;

	common->saw_union |= object.type->kind == TYPE_UNION;
	if (!type_is_aggregate(object.type) &&
	    (!common->scalars || object.type->kind == TYPE_ARRAY))
		return false;
	common->mine = object;
	return ++common->candidates <= MAX_CANDIDATES &&
	       layout_objects(common->other, common->enter_unions, matches_mine, common);
}

static bool find_common(struct common_search *common, struct view view, struct view other)
{
	common->other = other;
	common->candidates = 0;
	return layout_objects(view, false, is_common, common);
}

/* The choices of two values, while they are being merged. */
struct merger {
	const struct domain *domain;
	bool scalars; /* Two structs may meet at a scalar. */
	rule_set rules;
	size_t count;
	struct view at[2 * MAX_CHOICES];
};

/*
 * Finds the largest object that both views point at. Two structs that only start alike have
 * none. Any member of a union could be in use, so a member counts only if the other path points
 * at its type.
 */
static void search_both(const struct merger *merger, struct view a, struct view b,
			struct recollection *outcome)
{
	struct common_search common = { .domain = merger->domain,
					.scalars = merger->scalars ||
						   !type_is_aggregate(type_element(a.type)) ||
						   !type_is_aggregate(type_element(b.type)) };

	outcome->found = find_common(&common, a, b);
	if (!outcome->found && common.saw_union) {
		common.enter_unions = true;
		outcome->rules = RULE(RULE_UNION_JOIN);
		outcome->found = find_common(&common, a, b) || find_common(&common, b, a);
	}
	outcome->view = common.mine;
}

/* Makes *@a what both point at, if there is such an object. */
static bool meet(struct merger *merger, struct view *a, struct view b, bool inductive)
{
	const struct domain *domain = merger->domain;
	struct recollection *outcome;
	struct view own = *a;
	bool known;

	if (type_same(own.type, b.type) && (inductive || differ_by_index(domain, own, b))) {
		*a = stretched(own, b);
		return true;
	}
	own.type = complete(domain, own.type);
	b.type = complete(domain, b.type);
	outcome = recollect(domain, merger->scalars ? SEARCH_COMMON_OBJECT : SEARCH_COMMON_STRUCT,
			    own, b, &known);
	if (!known)
		search_both(merger, own, b, outcome);
	if (!outcome->found || (outcome->rules & domain->rules_off))
		return false;
	merger->rules |= outcome->rules;
	*a = outcome->view;
	return true;
}

/*
 * Adds @view, and merges the views that have a common object. The result of a merge is tried
 * against the others again, so that the order of the paths does not matter.
 */
static void add_choice(struct merger *merger, struct view view, bool inductive)
{
	size_t place = merger->count, other = 0;

	merger->at[merger->count++] = view;
	while (other < merger->count) {
		size_t kept = min(other, place), dropped = max(other, place);

		other++;
		if (kept == dropped ||
		    !meet(merger, &merger->at[kept], merger->at[dropped], inductive))
			continue;
		memmove(&merger->at[dropped], &merger->at[dropped + 1],
			(--merger->count - dropped) * sizeof(*merger->at));
		place = kept;
		inductive = false;
		other = 0;
	}
}

static bool points_into(const struct domain *domain, const struct value *value, struct view *view)
{
	if (value->kind != VALUE_POINTER)
		return domain->variable_at(domain, value, view);
	*view = view_of(value);
	return true;
}

/*
 * Lists what @value may point into. A string literal has no variable, so its cast to characters
 * stands in for one.
 */
static bool choices_of(const struct domain *domain, const struct value *value,
		       struct choices *choices)
{
	if (value->kind == VALUE_CHOICE) {
		choices->count = value->choices->count;
		for (size_t i = 0; i < choices->count; i++)
			choices->at[i] =
				view_moved(value->choices->at[i], value->offset, value->stride);
		return true;
	}
	choices->count = 1;
	if (points_into(domain, value, choices->at) &&
	    !(value->cast.type && value->kind != VALUE_POINTER && view_is_raw(choices->at[0])))
		return true;
	choices->at[0] = value->cast;
	return value->cast.type;
}

/* Returns false if more than MAX_CHOICES remain. */
static bool merge_choices(struct merger *merger, const struct choices *a, const struct choices *b,
			  bool inductive, bool scalars)
{
	merger->scalars = scalars;
	merger->rules = RULE(RULE_JOIN);
	merger->count = 0;
	for (size_t i = 0; i < a->count; i++)
		if (scalars)
			add_choice(merger, a->at[i], false);
		else
			merger->at[merger->count++] = a->at[i];
	for (size_t i = 0; i < b->count; i++)
		add_choice(merger, b->at[i], inductive);
	return merger->count <= MAX_CHOICES;
}

static bool is_from_union(const struct value *value, size_t count)
{
	return value->kind == VALUE_CHOICE && value->is_loaded && value->choices->count == count;
}

static struct value join_pointers(const struct domain *domain, const struct value *a,
				  const struct value *b, bool inductive)
{
	struct value joined = value_at(VALUE_CHOICE, 0);
	struct choices left, right, *choices;
	struct merger merger;

	merger.domain = domain;
	if (!uses_rule(domain, RULE_JOIN) || !choices_of(domain, a, &left) ||
	    !choices_of(domain, b, &right) ||
	    (!merge_choices(&merger, &left, &right, inductive, false) &&
	     !merge_choices(&merger, &left, &right, inductive, true)))
		return value_unknown(REASON_PATHS_DISAGREE);
	if (merger.count == 1) {
		joined = value_of_view(merger.at[0], RULE_JOIN);
		joined.rules = merger.rules;
		return joined;
	}
	choices = arena_new(domain->arena, struct choices, 1);
	if (!choices)
		return value_unknown(REASON_PATHS_DISAGREE);
	choices->count = merger.count;
	memcpy(choices->at, merger.at, merger.count * sizeof(*merger.at));
	joined.choices = choices;
	joined.rules = merger.rules;
	/* A choice among a union's pointers stays one, however far a loop has moved it. */
	joined.is_loaded = is_from_union(a, merger.count) && is_from_union(b, merger.count);
	return joined;
}

static struct value join_numbers(const struct value *a, const struct value *b, bool inductive)
{
	struct value joined = *a;

	joined.stride = joint_stride(a->offset, a->stride, b->offset, b->stride);
	joined.flags = (a->flags | b->flags) & VALUE_INDEX_FLAGS;
	if (!inductive && value_is_null_like(a) && value_is_null_like(b) && joined.stride)
		joined.flags |= VALUE_SMALL;
	if (joined.stride)
		joined.reason = REASON_INTEGER;
	/* Prefer the lower non-negative offset, as a counter that runs down may start anywhere. */
	if (!inductive && b->offset >= 0 && (b->offset < a->offset || a->offset < 0) && !a->stride)
		joined.offset = b->offset;
	if (a->term != b->term || a->factor != b->factor)
		joined.term = (uint32_t)(joined.factor = 0);
	return joined;
}

/*
 * Whether two addresses of one kind join into one with a stride. They do within one array, and
 * along a loop.
 */
static bool stays_address(const struct domain *domain, const struct value *a, const struct value *b,
			  bool inductive)
{
	int64_t distance = (int64_t)((uint64_t)b->offset - (uint64_t)a->offset);
	struct view view;

	if (a->kind != b->kind || a->kind < VALUE_ADDRESS || a->kind > VALUE_PERCPU)
		return false;
	if (inductive || !distance)
		return true;
	return distance == (int32_t)distance && points_into(domain, a, &view) &&
	       layout_objects(view, false, is_in_same_array, &distance);
}

/* The offset of an unknown value is what was added to it, which counts if it becomes an index. */
static struct value join_unknown(const struct value *a, const struct value *b, bool inductive)
{
	bool first = a->kind == VALUE_UNKNOWN &&
		     (b->kind != VALUE_UNKNOWN || a->reason != REASON_INTEGER);
	struct value joined = value_unknown(first ? a->reason : b->reason);

	joined.flags = (a->flags | b->flags) & VALUE_FROM_UNION;
	joined.source = a->source == b->source ? a->source : 0;
	if (a->kind <= VALUE_NUMBER && b->kind <= VALUE_NUMBER)
		joined.offset = inductive ? a->offset : min(a->offset, b->offset);
	joined.offset = max(joined.offset, 0);
	return joined;
}

static struct value join_kinds(const struct domain *domain, const struct value *a,
			       const struct value *b, bool inductive)
{
	struct value joined = *a;

	if (a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER)
		return join_numbers(a, b, inductive);
	if (a->kind == VALUE_UNKNOWN || b->kind == VALUE_UNKNOWN)
		return join_unknown(a, b, inductive);
	if (a->kind == VALUE_POINTER && b->kind == VALUE_POINTER && a->type == b->type &&
	    a->offset == b->offset) {
		joined.stride = (uint32_t)gcd(a->stride, b->stride);
		return joined;
	}
	if (stays_address(domain, a, b, inductive)) {
		joined.stride = joint_stride(a->offset, a->stride, b->offset, b->stride);
		return joined;
	}
	return join_pointers(domain, a, b, inductive);
}

/* A cast survives a join if each path has that type, either as its cast or as its own type. */
static struct view join_casts(const struct value *a, const struct value *b, bool inductive)
{
	struct view left = a->cast, right = b->cast;

	if (!left.type && a->kind == VALUE_POINTER)
		left = view_of(a);
	if (!right.type && b->kind == VALUE_POINTER)
		right = view_of(b);
	if (!left.type || !right.type || (left.offset != right.offset && !inductive) ||
	    !type_same(left.type, right.type))
		return (struct view){ 0 };
	return stretched(left, right);
}

/*
 * A search of a container gives a node on one path, and maybe the container's head on another. Code
 * that goes on to use the result uses the node, so the node becomes the cast.
 */
static void keep_node(const struct value *a, const struct value *b, struct value *joined)
{
	const struct type *mine = value_node(a), *theirs = value_node(b);

	if (!mine != !theirs) {
		joined->cast = (struct view){ .type = mine ?: theirs };
		joined->cast_rule = RULE_CONTAINER;
	}
}

static bool adds_nothing(const struct value *value, const struct value *other)
{
	return value->kind == VALUE_NONE ||
	       (value_is_null_like(value) && other->kind > VALUE_NUMBER);
}

struct value value_join(const struct domain *domain, const struct value *a, const struct value *b,
			bool inductive)
{
	struct value joined, left, right;

	if (a->kind == VALUE_UNKNOWN && b->kind == VALUE_UNKNOWN)
		return join_unknown(a, b, inductive);
	if (adds_nothing(b, a)) {
		joined = *a;
	} else if (adds_nothing(a, b)) {
		joined = *b;
	} else if (a->kind == VALUE_ENTRY && b->kind == VALUE_ENTRY && a->table == b->table &&
		   a->offset == b->offset && a->stride == b->stride) {
		joined = *a;
	} else {
		left = value_settle(*a);
		right = value_settle(*b);
		joined = join_kinds(domain, &left, &right, inductive);
		if (joined.kind > VALUE_NUMBER)
			joined.flags =
				((left.flags | right.flags) &
				 (VALUE_INDEX_FLAGS | VALUE_DOWN | VALUE_IN_ARRAY | VALUE_GUESSED |
				  VALUE_DOUBTS | VALUE_ENCLOSED | VALUE_ONE_LINK)) |
				(left.flags & right.flags & (VALUE_ON_CPU | VALUE_UNALIGNED));
		if (joined.kind != VALUE_UNKNOWN)
			joined.rules |= left.rules | right.rules;
		else
			joined.flags |= (left.flags | right.flags) & VALUE_FROM_UNION;
		if (a->cast.type || b->cast.type) {
			joined.cast = join_casts(&left, &right, inductive);
			joined.cast_rule = a->cast.type ? a->cast_rule : b->cast_rule;
		}
		joined.source = left.source == right.source ? left.source : 0;
		if (value_is_link(&joined) && uses_rule(domain, RULE_CONTAINER))
			keep_node(&left, &right, &joined);
	}
	joined.origin = 0;
	joined.delta = 0;
	return joined;
}
