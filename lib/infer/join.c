// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What is known where paths meet. */
#include "lib/answer/resolve.h"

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
	const struct dws_type *array = object.type;

	return array->kind == TYPE_ARRAY && array->target->size &&
	       distance % (int64_t)array->target->size == 0 && other >= 0 &&
	       ((uint64_t)other < array->size || layout_extends(array));
}

/* Two places in one type are one place with an index if only an array's index tells them apart. */
static bool differ_by_index(struct view a, struct view b)
{
	int64_t distance = (int64_t)b.offset - a.offset;

	if (!distance)
		return true;
	a.type = type_complete(a.type);
	if (a.type->size && distance % (int64_t)a.type->size == 0 && !layout_extends(a.type) &&
	    (a.stride || b.stride || !type_is_aggregate(a.type) ||
	     (step_shows_array(a.type) && (uint64_t)min(a.offset, b.offset) < a.type->size)))
		return true;
	return layout_objects(a, false, is_in_same_array, &distance);
}

/* Each costs a search of the other type. */
#define MAX_CANDIDATES 256

struct common {
	unsigned int candidates;
	struct view other;
	struct view mine;
	bool scalars; /* may be the common type */
};

static bool matches_mine(struct view object, void *context)
{
	struct common *common = context;

	if (object.offset != common->mine.offset || !type_same(object.type, common->mine.type))
		return false;
	common->mine.stride = (uint32_t)gcd(common->mine.stride, object.stride);
	return true;
}

static bool is_common(struct view object, void *context)
{
	struct common *common = context;

	if (!type_is_aggregate(object.type) &&
	    (!common->scalars || object.type->kind == TYPE_ARRAY))
		return false;
	common->mine = object;
	return ++common->candidates <= MAX_CANDIDATES &&
	       layout_objects(common->other, true, matches_mine, common);
}

/* The largest object that both point at. Two structs that only start alike have none. */
static bool meet(struct view a, struct view b, bool inductive, bool scalars, struct view *met)
{
	struct common common = { .scalars = scalars };

	if (type_same(a.type, b.type) && (inductive || differ_by_index(a, b))) {
		*met = stretched(a, b);
		return true;
	}
	a.type = type_complete(a.type);
	b.type = type_complete(b.type);
	common.other = b;
	common.scalars |= !type_is_aggregate(type_element(a.type)) ||
			  !type_is_aggregate(type_element(b.type));
	if (!layout_objects(a, true, is_common, &common))
		return false;
	*met = common.mine;
	return true;
}

static bool add_choice(struct choices *choices, struct view view, bool inductive, bool scalars)
{
	for (size_t i = 0; i < choices->count; i++)
		if (meet(choices->at[i], view, inductive, scalars, &choices->at[i]))
			return true;
	if (choices->count == MAX_CHOICES)
		return false;
	choices->at[choices->count++] = view;
	return true;
}

/* A string literal has no variable, but it is an array of characters. */
static bool choices_of(struct analysis *an, const struct value *value, struct choices *choices)
{
	if (value->kind == VALUE_CHOICE) {
		choices->count = value->choices->count;
		for (size_t i = 0; i < choices->count; i++)
			choices->at[i] =
				view_moved(value->choices->at[i], value->offset, value->stride);
		return true;
	}
	choices->count = 1;
	if (variable_view(an, value, choices->at) &&
	    !(value->cast.type && value->kind != VALUE_POINTER && view_is_raw(choices->at[0])))
		return true;
	choices->at[0] = value->cast;
	return value->cast.type;
}

static bool merge_choices(const struct choices *a, const struct choices *b, bool inductive,
			  bool scalars, struct choices *merged)
{
	merged->count = 0;
	for (size_t i = 0; i < a->count; i++)
		if (!scalars)
			merged->at[merged->count++] = a->at[i];
		else if (!add_choice(merged, a->at[i], false, true))
			return false;
	for (size_t i = 0; i < b->count; i++)
		if (!add_choice(merged, b->at[i], inductive, scalars))
			return false;
	return true;
}

static bool is_from_union(const struct value *value, const struct choices *all)
{
	return value->kind == VALUE_CHOICE && value->source == SOURCE_LOAD &&
	       value->choices->count == all->count;
}

static struct value join_pointers(struct analysis *an, const struct value *a, const struct value *b,
				  bool inductive)
{
	struct value joined = value_at(VALUE_CHOICE, 0);
	struct choices left, right, merged;

	if (!choices_of(an, a, &left) || !choices_of(an, b, &right) ||
	    (!merge_choices(&left, &right, inductive, false, &merged) &&
	     !merge_choices(&left, &right, inductive, true, &merged)))
		return value_unknown(REASON_PATHS_DISAGREE);
	if (merged.count == 1)
		return value_of_view(merged.at[0], SOURCE_JOIN);
	/* The pointers of a union are still that, however far a loop has moved them. */
	joined.source =
		is_from_union(a, &merged) && is_from_union(b, &merged) ? SOURCE_LOAD : SOURCE_JOIN;
	joined.choices = arena_copy(&an->arena, &merged, sizeof(merged));
	return joined.choices ? joined : value_unknown(REASON_PATHS_DISAGREE);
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
	/* A count that runs down starts from an element of its array as well as any other. */
	if (!inductive && b->offset >= 0 && (b->offset < a->offset || a->offset < 0) && !a->stride)
		joined.offset = b->offset;
	if (a->term != b->term || a->factor != b->factor)
		joined.term = (uint32_t)(joined.factor = 0);
	return joined;
}

/* Two addresses of one kind stay one, with an index, inside one array or along a loop. */
static bool stays_address(struct analysis *an, const struct value *a, const struct value *b,
			  bool inductive)
{
	int64_t distance = (int64_t)((uint64_t)b->offset - (uint64_t)a->offset);
	struct view view;

	if (a->kind != b->kind || a->kind < VALUE_ADDRESS || a->kind > VALUE_PERCPU)
		return false;
	if (inductive || !distance)
		return true;
	return distance == (int32_t)distance && variable_view(an, a, &view) &&
	       layout_objects(view, false, is_in_same_array, &distance);
}

/* The offset of an unknown value is what was added to it, which counts if it becomes an index. */
static struct value join_unknown(const struct value *a, const struct value *b, bool inductive)
{
	struct value joined = value_unknown(a->kind == VALUE_UNKNOWN ? a->reason : b->reason);

	if (a->kind <= VALUE_NUMBER && b->kind <= VALUE_NUMBER)
		joined.offset = inductive ? a->offset : min(a->offset, b->offset);
	joined.offset = max(joined.offset, 0);
	return joined;
}

static struct value join_kinds(struct analysis *an, const struct value *a, const struct value *b,
			       bool inductive)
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
	if (stays_address(an, a, b, inductive)) {
		joined.stride = joint_stride(a->offset, a->stride, b->offset, b->stride);
		return joined;
	}
	return join_pointers(an, a, b, inductive);
}

/* A cast holds if each path has it, or has that type for a fact. */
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

static bool adds_nothing(const struct value *value, const struct value *other)
{
	return value->kind == VALUE_NONE ||
	       (value_is_null_like(value) && other->kind > VALUE_NUMBER);
}

struct value value_join(struct analysis *an, const struct value *a, const struct value *b,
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
		joined = join_kinds(an, &left, &right, inductive);
		if (joined.kind > VALUE_NUMBER)
			joined.flags =
				((left.flags | right.flags) &
				 (VALUE_INDEX_FLAGS | VALUE_DOWN | VALUE_IN_ARRAY | VALUE_WEAK |
				  VALUE_ENCLOSED | VALUE_ONE_LINK)) |
				(left.flags & right.flags & (VALUE_ON_CPU | VALUE_UNALIGNED));
		if (a->cast.type || b->cast.type)
			joined.cast = join_casts(&left, &right, inductive);
	}
	joined.origin = 0;
	joined.delta = 0;
	return joined;
}

/* Cells whose origins differ between the paths, but in the same way. */
struct renaming {
	uint32_t mine, theirs;
	int64_t shift;
	int32_t delta; /* of the first such cell */
	uint32_t origin;
};

struct renamer {
	uint32_t block;
	size_t count;
	struct renaming at[MAX_CELLS];
};

/* Copies on both paths are still copies, so they get one new origin, named after the first. */
static void rename_origin(struct renamer *renamer, unsigned int cell, const struct value *mine,
			  const struct value *theirs, struct value *joined)
{
	int64_t shift = (int64_t)theirs->delta - mine->delta;
	struct renaming *renaming = renamer->at;

	if (!mine->origin || !theirs->origin) {
		joined->origin = join_origin(renamer->block, cell);
		joined->delta = 0;
		return;
	}
	while (renaming < renamer->at + renamer->count &&
	       (renaming->mine != mine->origin || renaming->theirs != theirs->origin ||
		renaming->shift != shift))
		renaming++;
	if (renaming == renamer->at + renamer->count)
		renamer->at[renamer->count++] =
			(struct renaming){ mine->origin, theirs->origin, shift, mine->delta,
					   join_origin(renamer->block, cell) };
	joined->origin = renaming->origin;
	joined->delta = (int32_t)((uint32_t)mine->delta - (uint32_t)renaming->delta);
}

/* On the way round a loop, a pointer moves on if it comes back with a constant added. */
static bool is_induction(const struct value *mine, const struct value *theirs)
{
	return mine->origin == theirs->origin || mine->kind == VALUE_NUMBER;
}

void join_state(struct analysis *an, const struct state *other, bool back_edge)
{
	const struct value absent = value_unknown(REASON_SPILL);
	uint32_t own = join_origin(an->block, 0) >> ORIGIN_SHIFT;
	uint64_t live = an->blocks.at[an->block].live;
	struct renamer renamer;

	renamer.block = an->block;
	renamer.count = 0;
	for (unsigned int cell = 0; cell < an->cell_count; cell++) {
		const struct value *theirs = cell < other->count ? &other->cells[cell] : &absent;
		struct value *mine = &an->cells[cell], joined;
		bool same_origin = mine->origin == theirs->origin && mine->delta == theirs->delta &&
				   mine->origin >> ORIGIN_SHIFT != own;

		if (same_origin && value_equal(mine, theirs))
			continue;
		if (cell < an->regs.count && !(live >> cell & 1)) {
			*mine = value_unknown(REASON_NO_LOCATION);
			continue;
		}
		joined = value_join(an, mine, theirs, back_edge && is_induction(mine, theirs));
		if (same_origin) {
			joined.origin = mine->origin;
			joined.delta = mine->delta;
		} else if (cell < an->regs.count || joined.kind != VALUE_UNKNOWN ||
			   (mine->origin && theirs->origin)) {
			rename_origin(&renamer, cell, mine, theirs, &joined);
		}
		*mine = joined;
	}
}
