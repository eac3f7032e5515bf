/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The steps down from a type to a member or an element, for the files behind layout.h. */
#ifndef LIB_TYPEDB_DESCENT_H
#define LIB_TYPEDB_DESCENT_H

#include "lib/typedb/layout.h"
#include "util/vec.h"

#define UNBOUNDED (UINT64_MAX / 2)
/* The members that one search may look at. Unions nested in unions multiply the ways down. */
#define MAX_VISITS 16384

/* A place in an object, on the way down. */
struct descent {
	const struct type *type;
	uint64_t offset;
	uint64_t stride; /* 0 once an array on the way down explains the stride */
	uint64_t reach;	 /* gcd of the element sizes of the arrays so far */
	uint64_t folded; /* bytes of the offset that belong to a variable index */
	uint64_t array_left;
	unsigned int depth;
	bool open; /* nothing that we know of follows the object */
};

/* The first member that can hold the byte at @offset. The last may be flexible. */
static inline size_t first_candidate(const struct type *type, uint64_t offset)
{
	const struct {
		const struct member *at;
		size_t count;
	} members = { type->members, type->member_count };
	size_t first = vec_count_up_to(&members, offset, offset);

	while (first && (members.at[first - 1].reach > offset ||
			 members.at[first - 1].offset == members.at[members.count - 1].offset))
		first--;
	return first;
}

/* How many bytes @member of the object at @at can take. A flexible array may be UNBOUNDED. */
static inline uint64_t member_extent(const struct descent *at, const struct member *member)
{
	const struct member *last = &at->type->members[at->type->member_count - 1];

	return at->open && member->offset == last->offset && member->type->extends ? UNBOUNDED :
										     member->size;
}

static inline struct descent enter_member(const struct descent *at, const struct member *member)
{
	struct descent inner = *at;

	inner.type = member->type;
	inner.offset -= member->offset;
	inner.open = member_extent(at, member) == UNBOUNDED;
	inner.depth++;
	return inner;
}

static inline struct descent enter_element(const struct descent *at, const struct type *element)
{
	struct descent inner = *at;

	inner.type = element;
	inner.offset %= element->size;
	inner.open = false;
	inner.depth++;
	if (at->stride) {
		inner.reach = gcd(at->reach, element->size);
		if (at->stride % inner.reach == 0) {
			inner.stride = 0;
			inner.array_left = at->type->size - min(at->offset, at->type->size);
			inner.folded += at->offset - inner.offset;
		}
	}
	return inner;
}

static inline bool holds(const struct descent *at, const struct member *member, uint64_t size)
{
	return at->offset >= member->offset &&
	       at->offset - member->offset + size <= max(member->size, member_extent(at, member));
}

/*
 * Sets @at to the start of a descent into @view. With @repeats, the pointer may point into an array
 * of its type, which then counts as the first array on the way down. An offset into an aggregate
 * wraps around to the next element only if the stride is a whole number of elements.
 */
static inline bool descent_start(struct view view, bool repeats, struct descent *at)
{
	const struct type *type = view.type;
	int64_t size = (int64_t)type->size, offset = view.offset;

	*at = (struct descent){ .type = type, .stride = view.stride, .open = true };
	if (view.stride && type_is_aggregate(type) && offset_is_far(type, offset))
		return false;
	if (repeats && size && type->kind != TYPE_ARRAY && !type->extends) {
		at->reach = type->size;
		if (!type_is_aggregate(type) || (view.stride && view.stride % size == 0)) {
			offset = (offset % size + size) % size;
			at->stride = 0;
			at->open = false;
		}
	}
	at->offset = (uint64_t)offset;
	return offset >= 0 && (offset < size || type->extends);
}

/* The bits that @member has in the value of an access of @size bytes at @offset of its struct. */
static inline uint64_t member_bits(const struct member *member, int64_t offset, uint32_t size,
				   bool big_endian)
{
	int64_t first = ((int64_t)member->offset - offset) * 8 + member->bit_offset;
	int64_t end = first + (int64_t)(member->bit_size ?: member->size * 8), width = size * 8;

	first = min(max(first, 0), width);
	end = min(max(end, 0), width);
	return big_endian ? low_bits(width - first) & ~low_bits(width - end) :
			    low_bits(end) & ~low_bits(first);
}

/* Whether @offset in the object at @at lies inside a scalar. Adds its work to *@visits. */
bool splits_scalar(const struct descent *at, uint64_t offset, unsigned int *visits);

#endif
