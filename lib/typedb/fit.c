// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Fits an access to the members of a type. */
#include <string.h>

#include "arch/insn.h"
#include "lib/typedb/descent.h"
#include "lib/typedb/fits.h"

struct fit_search {
	const struct probe *probe;
	struct fits *fits;
	uint64_t stride;
	size_t first; /* of the fits that this search adds */
	unsigned int visits;
	bool in_variants;
	struct fit fit; /* the fit so far */
};

static bool descend(struct fit_search *search, const struct descent *at);

static bool add_fit(struct fit_search *search, const struct descent *at, enum fit_quality quality,
		    uint64_t mask)
{
	struct fits *fits = search->fits;
	struct fit *fit;

	if (at->stride)
		return false;
	if (fits->count == MAX_FITS) {
		search->visits = MAX_VISITS + 1;
		return false;
	}
	fit = &fits->at[fits->count++];
	copy_fit(fit, &search->fit);
	fit->offset -= at->folded;
	fit->first_element = !at->folded;
	fit->in_bare_array = false;
	fit->array_left = at->array_left;
	fit->whole_steps = at->reach == search->stride;
	fit->leaf = at->type;
	fit->leaf_offset = at->offset;
	fit->leaf_repeats = at->offset + search->probe->size > at->type->size && !at->open;
	fit->quality = quality;
	fit->mask = mask;
	return true;
}

static bool fit_scalar(struct fit_search *search, const struct descent *at)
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

static bool fit_span(struct fit_search *search, const struct descent *at)
{
	return !splits_scalar(at, at->offset, &search->visits) &&
	       !splits_scalar(at, at->offset + search->probe->size, &search->visits) &&
	       add_fit(search, at, FIT_SPAN, 0);
}

/* @at is in one element of an array, which the access may overrun. */
static bool fit_element(struct fit_search *search, const struct descent *at)
{
	return at->offset + search->probe->size <= at->type->size ? descend(search, at) :
								    fit_span(search, at);
}

static bool follow(struct fit_search *search, const struct descent *inner,
		   const struct member *member)
{
	struct path *path = &search->fit.path;
	bool found;

	if (path->depth == MAX_PATH_DEPTH) {
		search->visits = MAX_VISITS + 1;
		return false;
	}
	path->steps[path->depth++] = member;
	found = member ? descend(search, inner) : fit_element(search, inner);
	path->depth--;
	return found;
}

/*
 * If the probe has a mask, the fit is the bits that it selects. Otherwise each bit-field that the
 * access covers is a fit of its own. If it also covers whole members, it is a copy, and this
 * function adds nothing.
 */
static bool fit_bit_fields(struct fit_search *search, const struct descent *at)
{
	const struct probe *probe = search->probe;
	const struct member *members = at->type->members;
	uint64_t fields = 0, others = 0, bits[64];
	size_t count = 0;

	for (size_t i = first_candidate(at->type, at->offset);
	     i < at->type->member_count && members[i].offset < at->offset + probe->size &&
	     count < ARRAY_SIZE(bits);
	     i++) {
		uint64_t own = member_bits(&members[i], (int64_t)at->offset, probe->size,
					   at->type->big_endian);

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

static bool has_only_spans(const struct fit_search *search, size_t first)
{
	const struct fits *fits = search->fits;
	const struct path *path = &search->fit.path;

	if (fits->count < first + 2 || !path->depth || !path->steps[path->depth - 1] ||
	    !path->steps[path->depth - 1]->name)
		return false;
	for (size_t i = first; i < fits->count; i++)
		if (fits->at[i].quality != FIT_SPAN)
			return false;
	return !fits->bit_fields && !(search->probe->also >> FIT_SPAN & 1);
}

/*
 * Whether an access belongs to a Rust enum as a whole. rustc loads the tag together with the bytes
 * after it, whichever variant they belong to. It also copies the bytes after the tag in pieces that
 * cut through the fields of most variants.
 */
static bool is_of_whole_enum(const struct descent *at, uint64_t size)
{
	const struct member *tag = at->type->tag;

	if (!tag || holds(at, tag, size))
		return false;
	return (at->offset < tag->offset + tag->size && at->offset + size > tag->offset) ||
	       at->offset % min(size, at->type->word_size);
}

static bool fit_aggregate(struct fit_search *search, const struct descent *at)
{
	uint64_t size = search->probe->size;
	bool found = false, held = false, touched = false;
	size_t before = search->fits->count;
	const struct member *members = at->type->members;
	size_t count = at->type->member_count;

	if (at->type->past_limit)
		search->visits = MAX_VISITS + 1;
	search->fits->in_union |= at->type->kind == TYPE_UNION;
	search->in_variants |= at->type->is_variants;
	if (is_of_whole_enum(at, size))
		return add_fit(search, at, FIT_SPAN, 0);
	for (size_t i = first_candidate(at->type, at->offset);
	     i < count && members[i].offset < at->offset + size; i++) {
		const struct member *member = &members[i];
		struct descent inner;

		if (++search->visits > MAX_VISITS)
			return false;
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
	if (!found)
		return (at->offset + size <= at->type->size || (at->open && at->type->extends)) &&
		       fit_span(search, at);
	/* A copy that spans several members of a union, and fits none exactly, fits the union. */
	if (!at->stride && at->type->kind == TYPE_UNION && has_only_spans(search, before)) {
		search->fits->count = before;
		return add_fit(search, at, FIT_SPAN, 0);
	}
	return true;
}

static bool descend(struct fit_search *search, const struct descent *at)
{
	struct descent inner;

	if (type_is_aggregate(at->type))
		return fit_aggregate(search, at);
	if (at->type->kind != TYPE_ARRAY)
		return fit_scalar(search, at);
	if (!at->type->target->size)
		return false;
	inner = enter_element(at, at->type->target);
	return follow(search, &inner, NULL);
}

/*
 * For an array that is not in a struct, the answer names the element's type. So the array's indexes
 * are removed from the path and the offset.
 */
static void leave_bare_array(struct fit *fit)
{
	struct path *path = &fit->path;
	unsigned int indexes = 0;

	while (indexes < path->depth && !path->steps[indexes])
		indexes++;
	path->depth -= indexes;
	memmove(path->steps, path->steps + indexes, path->depth * sizeof(*path->steps));
	fit->type = type_element(fit->type);
	fit->in_bare_array = true;
	fit->offset %= fit->type->size ?: 1;
}

/*
 * Whether the fit is in an array of bytes. One with "pad" in its name does not count, as it only
 * gives a union its size.
 */
static bool is_buffer(const struct fit *fit)
{
	const struct member *array =
		fit->path.depth > 1 ? fit->path.steps[fit->path.depth - 2] : NULL;

	return fit->leaf_repeats && type_is_raw(fit->leaf) &&
	       !(array && array->name && strstr(array->name, "pad"));
}

/*
 * Keeps the fits of the best quality, and those of the qualities in @also. It also keeps a buffer
 * of bytes, which in a union suits any access as well as the best other member does.
 */
static void keep_best(struct fits *fits, size_t first, unsigned int also)
{
	enum fit_quality best = FIT_SPAN;
	size_t kept = first;

	if (fits->count < first + 2)
		return;
	for (size_t i = first; i < fits->count; i++)
		best = max(best, fits->at[i].quality);
	for (const struct fit *fit = &fits->at[first]; fit < &fits->at[fits->count]; fit++)
		if (fit->quality == best || (also >> fit->quality & 1) || is_buffer(fit))
			copy_fit(&fits->at[kept++], fit);
		else
			fits->by_class |= fit->quality == FIT_SIZE;
	fits->by_shape |= kept < fits->count;
	fits->count = kept;
}

void layout_fit(struct view view, bool repeats, const struct probe *probe, struct fits *fits)
{
	struct fit_search search;
	struct descent at;

	if (!probe->size || !descent_start(view, repeats, &at))
		return;
	search.probe = probe;
	search.fits = fits;
	search.in_variants = false;
	search.stride = view.stride;
	search.first = fits->count;
	search.visits = search.fit.path.depth = 0;
	search.fit.type = view.type;
	search.fit.offset = at.offset;
	search.fit.place = 0;
	if (at.open)
		descend(&search, &at);
	else
		fit_element(&search, &at);
	/* The search was cut short and may have missed the true fit, so drop all that it found. */
	if (search.visits > MAX_VISITS) {
		fits->count = search.first;
		fits->past_limit = true;
	}
	/* rustc moves a variant's fields in pieces of any size, so no fit is better. */
	if (!search.in_variants)
		keep_best(fits, search.first, probe->also);
	for (size_t i = search.first; view.type->kind == TYPE_ARRAY && i < fits->count; i++)
		leave_bare_array(&fits->at[i]);
}
