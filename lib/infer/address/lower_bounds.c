// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * An array of Fortran, Ada or Pascal is indexed from where its element 0 would be. For m(i, j) that
 * is a column and an element before m, and so often in another array. This file adds a fit for each
 * array whose lower bounds explain an address.
 */
#include "lib/infer/address/request.h"

#include "lib/typedb/descent.h"
#include "lib/dwarf/globals.h"

/* How many elements an index may be off its variable, as in a(i + 1). */
#define MAX_SLACK 1
/* The search tries this many symbols, starting at the address. */
#define MAX_GLOBALS 64

struct bounds_search {
	struct analysis *an;
	const struct value *address;
	const struct probe *probe;
	struct resolution *resolution;
	unsigned int visits;
	bool store;
};

static bool has_fit(const struct fits *fits, const struct fit *fit)
{
	for (const struct fit *other = fits->at; other < fits->at + fits->count; other++)
		if (same_path(other, fit))
			return true;
	return false;
}

static void add_reading(struct bounds_search *search, int64_t shift)
{
	struct value address = value_plus(&search->an->domain, *search->address, shift);
	struct resolution *resolution = search->resolution, found;
	struct fits *fits = &resolution->fits;

	address.flags &= ~VALUE_FREE;
	address.cast.type = NULL;
	resolve(search->an, &address, search->probe, search->store, &found);
	if (found.fits.count == 1 && found.fits.at->quality == FIT_PART)
		return;
	if (found.fits.count)
		resolution->variable = !fits->count || resolution->variable == found.variable ?
					       found.variable :
					       NULL;
	for (size_t i = 0; i < found.fits.count && fits->count < MAX_FITS; i++)
		if (!has_fit(fits, &found.fits.at[i]))
			fits->at[fits->count++] = found.fits.at[i];
}

/* The address, moved by @shift, is @offset bytes from the start of an object of @type. */
static void search_type(struct bounds_search *search, const struct type *type, int64_t offset,
			int64_t shift, unsigned int depth)
{
	const struct member *members = type->members;

	if (++search->visits > MAX_VISITS || depth > MAX_PATH_DEPTH)
		return;
	if (type->kind == TYPE_ARRAY && type->target->size) {
		int64_t row = (int64_t)type->target->size, stride = search->address->stride;
		int64_t from_start = offset + type->bias, into = (from_start % row + row) % row;
		int64_t element = (int64_t)type_element(type)->size;

		if (from_start < -MAX_SLACK * (row + element) ||
		    from_start >= (MAX_SLACK + 1) * row)
			return;
		shift += into - offset;
		if (into < (MAX_SLACK + 1) * max(stride, element) ||
		    row - into <= MAX_SLACK * element)
			add_reading(search, shift);
		if (type_is_aggregate(type_element(type))) {
			search_type(search, type_element(type), into % element, shift, depth + 1);
			search_type(search, type_element(type), into % element - element, shift,
				    depth + 1);
		}
	} else if (type_is_aggregate(type)) {
		for (size_t i = 0; i < type->member_count; i++)
			search_type(search, members[i].type, offset - (int64_t)members[i].offset,
				    shift, depth + 1);
	}
}

static void search_object(struct bounds_search *search, const struct type *type, uint64_t start)
{
	int64_t offset = (int64_t)((uint64_t)search->address->offset - start);

	search_type(search, complete(&search->an->domain, type), view_offset(offset), 0, 0);
}

/* The search steps by variable where it can, since a common block is one symbol for several. */
static void search_globals(struct bounds_search *search)
{
	struct analysis *an = search->an;
	const symbol_vec *symbols = &an->image->symbols;
	uint64_t at = image_address(an->image, (uint64_t)search->address->offset);
	struct global global;

	for (unsigned int i = 0; i < MAX_GLOBALS; i++) {
		size_t next = vec_count_up_to(symbols, address, at);

		if (global_at(an->domain.home, at, &global)) {
			search_object(search, global.type, global.address);
			at = global.extent.end;
		} else if (next < symbols->count) {
			at = symbols->at[next].address;
		}
	}
}

static void search_frame(struct bounds_search *search)
{
	const struct analysis *an = search->an;

	vec_for_each(entry, &an->frame.variables) {
		const struct binding *binding = entry->binding;

		if (entry->base == CELL_NONE && binding->place.kind == PLACE_MEMORY)
			search_object(search, an->locals->variables.at[binding->variable].type,
				      (uint64_t)entry->start - binding->place.piece_offset);
	}
}

void fit_lower_bounds(const struct request *request, const struct value *address)
{
	struct resolution *resolution = request->resolution;
	struct bounds_search search = { request->an, address, request->probe,
					resolution,  0,	      request->store };
	size_t before = resolution->fits.count;

	if (!address->stride || !(address->flags & VALUE_FREE))
		return;
	if (address->kind == VALUE_POINTER)
		search_object(&search, address->type, 0);
	else if (address->kind == VALUE_ADDRESS)
		search_globals(&search);
	else if (address->kind == VALUE_FRAME)
		search_frame(&search);
	if (resolution->fits.count > before)
		resolution->rules |= RULE(RULE_LOWER_BOUNDS);
	resolution->fits.past_limit |= search.visits > MAX_VISITS;
}
