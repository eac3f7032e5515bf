// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists the members that a fit covers, and spells their paths. */
#include <string.h>

#include "lib/typedb/descent.h"

struct listing {
	layout_member_fn *visit;
	void *context;
	struct path path;
	const struct fit *fit;
	uint32_t size;
	unsigned int visits;
	unsigned int arrays; /* that the path has entered, and in which the mask has no place */
	int64_t start;	     /* of the access, in the object that is being listed */
};

static void list_object(struct listing *listing, const struct type *type, uint64_t from,
			uint64_t to);

/* Each member once, however many elements [@from, @to) covers. */
static void list_elements(struct listing *listing, const struct type *element, uint64_t from,
			  uint64_t to)
{
	uint64_t size = element->size ?: 1, first = from % size, end = first + (to - from);

	listing->visits++;
	listing->arrays++;
	list_object(listing, element, first, min(end, size));
	if (end > size && first && type_is_aggregate(type_element(element)))
		list_object(listing, element, 0, min(end - size, first));
	listing->arrays--;
}

static void list_step(struct listing *listing, const struct member *member, const struct type *type,
		      uint64_t from, uint64_t to)
{
	struct path *path = &listing->path;

	if (path->depth == MAX_PATH_DEPTH || listing->visits > MAX_VISITS)
		return;
	path->steps[path->depth++] = member;
	if (!member)
		list_elements(listing, type, from, to);
	else if (type->kind == TYPE_UNION && member->name)
		listing->visit(path, listing->context);
	else
		list_object(listing, type, from, to);
	path->depth--;
}

/* A named union that a copy passes over is one member. An anonymous one has only its members. */
static void list_object(struct listing *listing, const struct type *type, uint64_t from,
			uint64_t to)
{
	const struct fit *fit = listing->fit;
	bool masked = fit->mask && (type == fit->leaf || !listing->arrays);
	const int64_t start = type == fit->leaf ? (int64_t)from : listing->start;
	const struct member *members = type->members;
	size_t count = type->member_count;

	if (type->kind == TYPE_ARRAY) {
		list_step(listing, NULL, type->target, from, to);
		return;
	}
	if (!type_is_aggregate(type)) {
		listing->visit(&listing->path, listing->context);
		return;
	}
	/* So is a Rust enum, whichever variant it holds. */
	if (type->tag) {
		listing->visit(&listing->path, listing->context);
		return;
	}
	for (const struct member *member = members + first_candidate(type, from);
	     member < members + count && member->offset < to && ++listing->visits <= MAX_VISITS;
	     member++) {
		bool flexible = member == members + count - 1 && member->type->extends;
		uint64_t end = flexible ? to : min(to, member->offset + member->size);
		uint64_t first = max(from, member->offset);

		if (first >= end ||
		    (masked &&
		     !(fit->mask & member_bits(member, start, listing->size, type->big_endian))))
			continue;
		listing->start = start - (int64_t)member->offset;
		list_step(listing, member, member->type, first - member->offset,
			  end - member->offset);
	}
}

void layout_members(const struct fit *fit, uint32_t size, layout_member_fn *visit, void *context)
{
	struct listing listing = { visit, context, fit->path, fit, size, 0, 0, 0 };
	uint64_t from = fit->leaf_offset;

	if (fit->leaf_repeats)
		list_elements(&listing, fit->leaf, from, from + size);
	else if (fit->leaf->kind == TYPE_UNION && !fit->mask)
		visit(&fit->path, context);
	else
		list_object(&listing, fit->leaf, from, from + size);
}

void path_text(const struct path *path, char text[MAX_PATH_TEXT])
{
	char *end = text;

	for (unsigned int i = 0; i < path->depth; i++) {
		const char *name = path->steps[i] ? path->steps[i]->name : "[]";
		size_t room = (size_t)(text + MAX_PATH_TEXT - 1 - end);

		if (!name || room < 2)
			continue;
		if (path->steps[i] && end > text)
			*end++ = '.';
		end = mempcpy(end, name, strnlen(name, room - 1));
	}
	*end = '\0';
}

struct lone_member {
	const struct member *member;
	unsigned int count;
};

static void count_member(const struct path *path, void *context)
{
	struct lone_member *lone = context;

	lone->member = path->depth ? path->steps[path->depth - 1] : NULL;
	lone->count++;
}

const struct member *layout_bit_field(const struct fit *fit, uint32_t size)
{
	struct lone_member lone = { 0 };

	if (fit->mask)
		layout_members(fit, size, count_member, &lone);
	return lone.count == 1 && lone.member && lone.member->bit_size ? lone.member : NULL;
}
