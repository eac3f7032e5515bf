// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Descends from a type to the members at an offset. */
#include "lib/object/layout.h"

#include <stdio.h>
#include <string.h>

#define UNBOUNDED (UINT64_MAX / 2)
/* Unions nested in unions multiply the ways down. */
#define MAX_VISITS 4096

/* A place in an object, on the way down. */
struct cursor {
	const struct dws_type *type;
	uint64_t offset;
	uint64_t stride; /* 0 once arrays have accounted for it */
	uint64_t reach;	 /* gcd of the element sizes of the arrays so far */
	uint64_t folded; /* bytes of the offset that belong to a variable index */
	uint64_t array_left;
	unsigned int depth;
	bool open; /* nothing that we know of follows the object */
};

/* Before C99, a flexible array was declared with one element. */
bool layout_extends(const struct dws_type *type)
{
	const struct member *members;
	size_t count;

	if (type->kind == TYPE_ARRAY)
		return type->target->size && type->size <= type->target->size;
	if (!type_is_aggregate(type) || type->extends_known)
		return type->extends;
	type_cache(type)->extends_known = true; /* which ends a cycle */
	members = type_members(type, &count);
	for (size_t i = count; i > 0 && members[i - 1].offset == members[count - 1].offset; i--)
		type_cache(type)->extends |= layout_extends(members[i - 1].type);
	return type->extends;
}

/* The first member that can hold the byte at @offset. The last may be flexible. */
static size_t first_candidate(const struct dws_type *type, uint64_t offset)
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

/* How many bytes the @nth member of the object at @at can take. */
static uint64_t member_extent(const struct cursor *at, const struct member *member)
{
	const struct member *last = &at->type->members[at->type->member_count - 1];

	return at->open && member->offset == last->offset && layout_extends(member->type) ?
		       UNBOUNDED :
		       member->size;
}

static struct cursor enter_member(const struct cursor *at, const struct member *member)
{
	struct cursor inner = *at;

	inner.type = member->type;
	inner.offset -= member->offset;
	inner.open = member_extent(at, member) == UNBOUNDED;
	inner.depth++;
	return inner;
}

static struct cursor enter_element(const struct cursor *at, const struct dws_type *element)
{
	struct cursor inner = *at;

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

static bool holds(const struct cursor *at, const struct member *member, uint64_t size)
{
	return at->offset >= member->offset &&
	       at->offset - member->offset + size <= max(member->size, member_extent(at, member));
}

/*
 * The cursor for a view. A pointer may point into an array of its type, which then counts as the
 * first array on the way down; but only a stride of whole objects shows an offset to wrap.
 */
static bool start(struct view view, bool repeats, struct cursor *at)
{
	const struct dws_type *type = view.type;
	int64_t size = (int64_t)type->size, offset = view.offset;

	*at = (struct cursor){ .type = type, .stride = view.stride, .open = true };
	if (repeats && size && type->kind != TYPE_ARRAY && !layout_extends(type)) {
		at->reach = type->size;
		if (!type_is_aggregate(type) || (view.stride && view.stride % size == 0)) {
			offset = (offset % size + size) % size;
			at->stride = 0;
			at->open = false;
		}
	}
	at->offset = (uint64_t)offset;
	return offset >= 0 && (offset < size || layout_extends(type));
}

struct walk {
	layout_object_fn *visit;
	void *context;
	unsigned int visits;
	bool unions;
};

static bool walk_objects(struct walk *walk, const struct cursor *at)
{
	struct view view = { at->type, (int32_t)at->offset, (uint32_t)at->stride };
	const struct member *members;
	struct cursor inner;
	size_t count;

	if (at->depth >= MAX_PATH_DEPTH || ++walk->visits > MAX_VISITS)
		return false;
	if (walk->visit(view, walk->context))
		return true;
	if (at->type->kind == TYPE_ARRAY && at->type->target->size) {
		inner = enter_element(at, at->type->target);
		return walk_objects(walk, &inner);
	}
	if (at->type->kind != TYPE_STRUCT && (at->type->kind != TYPE_UNION || !walk->unions))
		return false;
	members = type_members(at->type, &count);
	for (size_t i = first_candidate(at->type, at->offset);
	     i < count && members[i].offset <= at->offset; i++) {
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
	struct walk walk = { visit, context, 0, unions };
	struct cursor at;

	return start(view, true, &at) && walk_objects(&walk, &at);
}

struct search {
	const struct probe *probe;
	struct fits *fits;
	uint64_t stride;
	size_t first; /* of the fits that this search adds */
	unsigned int visits;
	bool in_variants;
	struct fit fit; /* as far as the path goes */
};

static bool descend(struct search *search, const struct cursor *at);

static bool add_fit(struct search *search, const struct cursor *at, enum fit_quality quality,
		    uint64_t mask)
{
	struct fits *fits = search->fits;
	struct fit *fit;

	if (at->stride)
		return false;
	if (fits->count == MAX_FITS)
		return true;
	fit = &fits->at[fits->count++];
	*fit = search->fit;
	fit->offset -= at->folded;
	fit->first_element = !at->folded;
	fit->array_left = at->array_left;
	fit->whole_steps = at->reach == search->stride;
	fit->leaf = at->type;
	fit->leaf_offset = at->offset;
	fit->leaf_repeats = at->offset + search->probe->size > at->type->size && !at->open;
	fit->quality = quality;
	fit->mask = mask;
	return true;
}

static bool fit_scalar(struct search *search, const struct cursor *at)
{
	const struct probe *probe = search->probe;
	bool is_float = at->type->kind == TYPE_FLOAT;

	if (at->offset + probe->size > at->type->size)
		return false;
	if (probe->size < at->type->size)
		return add_fit(search, at, FIT_PART, 0);
	return add_fit(search, at,
		       probe->reg_class == (is_float ? CLASS_FLOAT : CLASS_INTEGER) ? FIT_EXACT :
										      FIT_SIZE,
		       0);
}

static bool is_split_scalar(struct view object, void *context)
{
	const struct dws_type *type = object.type;

	(void)context;
	/* A word of a wider scalar, such as a long long on a 32-bit machine, moves by itself. */
	return type->kind != TYPE_ARRAY && !type_is_aggregate(type) &&
	       object.offset % type->debug->image->arch->word_size;
}

static bool splits_scalar(const struct cursor *at, uint64_t offset)
{
	struct walk walk = { .visit = is_split_scalar };
	struct cursor edge = { .type = at->type, .offset = offset, .open = at->open };

	if (!at->open && at->type->size)
		edge.offset %= at->type->size;
	return walk_objects(&walk, &edge);
}

static bool fit_span(struct search *search, const struct cursor *at)
{
	return !splits_scalar(at, at->offset) &&
	       !splits_scalar(at, at->offset + search->probe->size) &&
	       add_fit(search, at, FIT_SPAN, 0);
}

/* @at is in one element of an array, which the access may overrun. */
static bool fit_element(struct search *search, const struct cursor *at)
{
	return at->offset + search->probe->size <= at->type->size ? descend(search, at) :
								    fit_span(search, at);
}

static bool follow(struct search *search, const struct cursor *inner, const struct member *member)
{
	struct path *path = &search->fit.path;
	bool found;

	if (path->depth == MAX_PATH_DEPTH || ++search->visits > MAX_VISITS)
		return false;
	path->steps[path->depth++] = member;
	found = member ? descend(search, inner) : fit_element(search, inner);
	path->depth--;
	return found;
}

/* The bits that @member has in the value of an access of @size bytes at @offset of its struct. */
static uint64_t member_bits(const struct member *member, int64_t offset, uint32_t size,
			    bool big_endian)
{
	int64_t first = ((int64_t)member->offset - offset) * 8 + member->bit_offset;
	int64_t end = first + (int64_t)(member->bit_size ?: member->size * 8), width = size * 8;

	first = min(max(first, 0), width);
	end = min(max(end, 0), width);
	return big_endian ? low_bits(width - first) & ~low_bits(width - end) :
			    low_bits(end) & ~low_bits(first);
}

/* Without a mask, each bit-field of a unit is a reading; with whole members too, it is a copy. */
static bool fit_bit_fields(struct search *search, const struct cursor *at)
{
	const struct probe *probe = search->probe;
	const struct member *members = at->type->members;
	uint64_t fields = 0, others = 0, bits[64];
	size_t count = 0;

	for (size_t i = 0; i < at->type->member_count && count < ARRAY_SIZE(bits); i++) {
		uint64_t own = member_bits(&members[i], (int64_t)at->offset, probe->size,
					   at->type->debug->image->big_endian);

		*(members[i].bit_size ? &fields : &others) |= own;
		if (own && members[i].bit_size)
			bits[count++] = own;
	}
	search->fits->bit_fields |= fields != 0;
	if (probe->mask & (at->type->kind == TYPE_UNION ? fields : fields | others))
		return add_fit(search, at, FIT_SPAN, probe->mask);
	if (others || !fields)
		return false;
	for (size_t i = 0; i < count; i++)
		add_fit(search, at, FIT_SPAN, bits[i]);
	return !at->stride;
}

static bool has_only_spans(const struct search *search, size_t first)
{
	const struct fits *fits = search->fits;
	const struct path *path = &search->fit.path;

	if (fits->count < first + 2 || !path->depth || !path->steps[path->depth - 1] ||
	    !path->steps[path->depth - 1]->name)
		return false;
	for (size_t i = first; i < fits->count; i++)
		if (fits->at[i].quality != FIT_SPAN)
			return false;
	return !fits->bit_fields && !search->probe->every_fit;
}

static bool fit_aggregate(struct search *search, const struct cursor *at)
{
	uint64_t size = search->probe->size;
	bool found = false, held = false, touched = false;
	size_t before = search->fits->count;
	const struct member *members;
	size_t count;

	search->fits->in_union |= at->type->kind == TYPE_UNION;
	search->in_variants |= at->type->is_variants;
	members = type_members(at->type, &count);
	for (size_t i = first_candidate(at->type, at->offset);
	     i < count && members[i].offset < at->offset + size; i++) {
		const struct member *member = &members[i];
		struct cursor inner;

		touched |=
			member->offset + max(member->size, member_extent(at, member)) > at->offset;
		if (member->bit_size || !holds(at, member, size))
			continue;
		inner = enter_member(at, member);
		found |= follow(search, &inner, member);
		held = true;
	}
	if (!touched || (held && at->type->kind == TYPE_STRUCT))
		return found;
	if (size <= sizeof(uint64_t) && search->probe->reg_class == CLASS_INTEGER)
		found |= fit_bit_fields(search, at);
	/* A copy that fits several members of a union, and none exactly, is one of the union. */
	if (found && !at->stride && at->type->kind == TYPE_UNION && has_only_spans(search, before))
		search->fits->count = before;
	else if (found)
		return true;
	if ((at->offset + size > at->type->size && !(at->open && layout_extends(at->type))) &&
	    !found)
		return false;
	return found ? add_fit(search, at, FIT_SPAN, 0) : fit_span(search, at);
}

static bool descend(struct search *search, const struct cursor *at)
{
	struct cursor inner;

	if (type_is_aggregate(at->type))
		return fit_aggregate(search, at);
	if (at->type->kind != TYPE_ARRAY)
		return fit_scalar(search, at);
	if (!at->type->target->size)
		return false;
	inner = enter_element(at, at->type->target);
	return follow(search, &inner, NULL);
}

/* A bare array gives its element's type, so its indexes leave the path and the offset. */
static void leave_bare_array(struct fit *fit)
{
	struct path *path = &fit->path;
	unsigned int indexes = 0;

	while (indexes < path->depth && !path->steps[indexes])
		indexes++;
	path->depth -= indexes;
	memmove(path->steps, path->steps + indexes, path->depth * sizeof(*path->steps));
	fit->type = type_element(fit->type);
	fit->offset %= fit->type->size ?: 1;
}

/* Bytes that are called padding only give a union its size. */
static bool is_buffer(const struct fit *fit)
{
	const struct member *array =
		fit->path.depth > 1 ? fit->path.steps[fit->path.depth - 2] : NULL;

	return fit->leaf_repeats && type_is_raw(fit->leaf) &&
	       !(array && array->name && strstr(array->name, "pad"));
}

/* A buffer of bytes in a union fits any access as well as the best of its other members. */
static void keep_best(struct fits *fits, size_t first)
{
	enum fit_quality best = FIT_SPAN;
	size_t kept = first;

	if (fits->count < first + 2)
		return;
	for (size_t i = first; i < fits->count; i++)
		best = max(best, fits->at[i].quality);
	for (const struct fit *fit = &fits->at[first]; fit < &fits->at[fits->count]; fit++)
		if (fit->quality == best || is_buffer(fit))
			fits->at[kept++] = *fit;
	fits->count = kept;
}

void layout_fit(struct view view, bool repeats, const struct probe *probe, struct fits *fits)
{
	struct search search;
	struct cursor at;

	if (!probe->size || !start(view, repeats, &at))
		return;
	search.probe = probe;
	search.fits = fits;
	search.in_variants = false;
	search.stride = view.stride;
	search.first = fits->count;
	search.visits = search.fit.path.depth = 0;
	search.fit.type = view.type;
	search.fit.offset = at.offset;
	if (at.open)
		descend(&search, &at);
	else
		fit_element(&search, &at);
	/* rustc moves a variant's fields in whatever pieces it likes. */
	if (!probe->every_fit && !search.in_variants)
		keep_best(fits, search.first);
	for (size_t i = search.first; view.type->kind == TYPE_ARRAY && i < fits->count; i++)
		leave_bare_array(&fits->at[i]);
}

struct listing {
	layout_member_fn *visit;
	void *context;
	struct path path;
	const struct fit *fit;
	uint32_t size;
};

static void list_object(struct listing *listing, const struct dws_type *type, uint64_t from,
			uint64_t to);

/* Each member once, however many elements [@from, @to) covers. */
static void list_elements(struct listing *listing, const struct dws_type *element, uint64_t from,
			  uint64_t to)
{
	uint64_t size = element->size ?: 1, first = from % size, end = first + (to - from);

	list_object(listing, element, first, min(end, size));
	if (end > size && first && type_is_aggregate(type_element(element)))
		list_object(listing, element, 0, min(end - size, first));
}

static void list_step(struct listing *listing, const struct member *member,
		      const struct dws_type *type, uint64_t from, uint64_t to)
{
	struct path *path = &listing->path;

	if (path->depth == MAX_PATH_DEPTH)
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
static void list_object(struct listing *listing, const struct dws_type *type, uint64_t from,
			uint64_t to)
{
	const struct fit *fit = listing->fit;
	bool masked = fit->mask && type == fit->leaf;
	const struct member *members;
	size_t count;

	if (type->kind == TYPE_ARRAY) {
		list_step(listing, NULL, type->target, from, to);
		return;
	}
	if (!type_is_aggregate(type)) {
		listing->visit(&listing->path, listing->context);
		return;
	}
	members = type_members(type, &count);
	for (const struct member *member = members; member < members + count; member++) {
		bool flexible = member == members + count - 1 && layout_extends(member->type);
		uint64_t end = flexible ? to : min(to, member->offset + member->size);
		uint64_t first = max(from, member->offset);

		if (first >= end ||
		    (masked && !(fit->mask & member_bits(member, (int64_t)from, listing->size,
							 type->debug->image->big_endian))))
			continue;
		list_step(listing, member, member->type, first - member->offset,
			  end - member->offset);
	}
}

void layout_members(const struct fit *fit, uint32_t size, layout_member_fn *visit, void *context)
{
	struct listing listing = { visit, context, fit->path, fit, size };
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
