// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks the objects that hold one byte of a type. */
#include <string.h>

#include "lib/typedb/descent.h"

struct object_walk {
	layout_object_fn *visit;
	void *context;
	unsigned int visits;
	bool unions;
};

static bool walk_objects(struct object_walk *walk, const struct descent *at)
{
	struct view view = { at->type, (int32_t)at->offset, (uint32_t)at->stride };
	const struct member *members = at->type->members;
	size_t count = at->type->member_count;
	struct descent inner;

	if (at->depth > MAX_PATH_DEPTH || at->type->past_limit) {
		walk->visits = MAX_VISITS + 1;
		return false;
	}
	if (walk->visit(view, walk->context))
		return true;
	if (at->type->kind == TYPE_ARRAY && at->type->target->size) {
		inner = enter_element(at, at->type->target);
		return walk_objects(walk, &inner);
	}
	if (at->type->kind != TYPE_STRUCT && (at->type->kind != TYPE_UNION || !walk->unions))
		return false;
	for (size_t i = first_candidate(at->type, at->offset);
	     i < count && members[i].offset <= at->offset && ++walk->visits <= MAX_VISITS; i++) {
		if (members[i].bit_size || !holds(at, &members[i], 1))
			continue;
		inner = enter_member(at, &members[i]);
		if (walk_objects(walk, &inner))
			return true;
	}
	return false;
}

bool layout_objects(struct view view, bool unions, layout_object_fn *visit, void *context)
{
	struct object_walk walk = { visit, context, 0, unions };
	struct descent at;

	return descent_start(view, true, &at) && walk_objects(&walk, &at);
}

static bool is_or_repeats(struct view object, void *context)
{
	const struct type *type = object.type, *header = *(const struct type **)context;

	if (type_same(type, header))
		return true;
	if (type->kind != TYPE_STRUCT || header->kind != TYPE_STRUCT || header->member_count < 2 ||
	    type->member_count < header->member_count)
		return false;
	for (uint32_t i = 0; i < header->member_count; i++) {
		const struct member *own = &type->members[i], *other = &header->members[i];

		if (own->offset != other->offset || !type_same(own->type, other->type) ||
		    strcmp(own->name ?: "", other->name ?: "") != 0)
			return false;
	}
	return true;
}

bool layout_starts_with(const struct type *type, const struct type *header)
{
	return layout_objects((struct view){ .type = type }, true, is_or_repeats, &header);
}

/* The search for arrays stops after this many members, and misses any later arrays. */
#define MAX_ARRAY_VISITS 1024

struct array_walk {
	struct view view;
	layout_array_fn *visit;
	void *context;
	unsigned int visits;
};

static void walk_arrays(struct array_walk *walk, const struct type *type, uint64_t start,
			unsigned int depth)
{
	uint64_t offset = (uint64_t)max(walk->view.offset, 0);
	const struct member *members = type->members;

	if (depth > MAX_PATH_DEPTH || start > INT32_MAX || type->size > INT32_MAX)
		return;
	if (type->kind == TYPE_ARRAY && type->target->size) {
		uint64_t size = type->target->size, into = offset - min(offset, start);

		if (size == walk->view.stride)
			walk->visit((int64_t)start, type->size, walk->context);
		if (type->size)
			into = min(into, type->size - 1);
		walk_arrays(walk, type->target, start + into - into % size, depth + 1);
	}
	for (size_t i = 0; i < type->member_count && ++walk->visits <= MAX_ARRAY_VISITS; i++)
		walk_arrays(walk, members[i].type, start + members[i].offset, depth + 1);
}

void layout_arrays(struct view view, layout_array_fn *visit, void *context)
{
	walk_arrays(&(struct array_walk){ view, visit, context, 0 }, view.type, 0, 0);
}

static bool is_split_scalar(struct view object, void *context)
{
	const struct type *type = object.type;

	(void)context;
	/* Code moves a wide scalar word by word, such as a long long on a 32-bit machine. */
	return type->kind != TYPE_ARRAY && !type_is_aggregate(type) &&
	       object.offset % type->word_size;
}

bool splits_scalar(const struct descent *at, uint64_t offset, unsigned int *visits)
{
	struct object_walk walk = { .visit = is_split_scalar, .visits = *visits };
	struct descent edge = { .type = at->type, .offset = offset, .open = at->open };
	bool splits;

	if (!at->open && at->type->size)
		edge.offset %= at->type->size;
	splits = walk_objects(&walk, &edge);
	*visits = walk.visits;
	return splits;
}
