// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds what lies beyond the struct that a pointer is known to point at: the rest of a struct that
 * begins with it, or another element of an array.
 */
#include <limits.h>

#include "lib/dwarf/import/relatives.h"
#include "lib/infer/address/request.h"
#include "lib/infer/rules/rules.h"

/* In a larger struct, an access to something else would too often land on a member. */
#define MAX_ELEMENT_WORDS 8
#define MAX_ELEMENTS_AWAY 64
/* A member is distinctive if at most one in this many places of the struct fits the access. */
#define RARITY 4

static const struct relatives *relatives_in(const struct analysis *an, const struct type *type)
{
	return relatives_of(an->domain.home, source_unit_at(an->locals, current_step(an)->pc),
			    type);
}

bool is_rest_of_relative(const struct analysis *an, struct view view, unsigned int flags)
{
	return view_is_past_header(view) && view.stride != view.type->size &&
	       !(flags & VALUE_IN_ARRAY) && uses_rule(&an->domain, RULE_DOWNCAST) &&
	       relatives_in(an, view.type)->count;
}

/* Any byte could lie in a buffer, so only its first one counts. */
static bool is_inside_buffer(const struct fit *fit, struct view view)
{
	int64_t start = 0;

	if (!fit_is_buffer(fit))
		return false;
	for (unsigned int i = 0; i < fit->path.depth; i++)
		start += fit->path.steps[i] ? (int64_t)fit->path.steps[i]->offset : 0;
	return view.offset != start || view.stride > 1;
}

/* Compilers load a struct of bit-fields with the padding after it. */
static bool starts_at_bit_fields(const struct fit *fit)
{
	const struct type *type = fit->leaf;

	for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->member_count; i++) {
		const struct type *inner = type->members[i].type;

		if (type->members[i].offset == fit->leaf_offset && inner->kind == TYPE_STRUCT)
			return inner->member_count && inner->members->bit_size;
	}
	return false;
}

/* Compilers rarely read a part of a number, so such a fit is no evidence for a struct. */
static bool is_convincing(const struct fit *fit, const struct probe *probe, bool bit_fields)
{
	if (fit->quality == FIT_SPAN)
		return bit_fields || starts_at_bit_fields(fit) ||
		       (probe->size > fit->type->word_size && !fit->leaf_repeats);
	return fit->quality == FIT_EXACT ||
	       (fit->quality == FIT_SIZE && (probe->reg_class == CLASS_VECTOR || probe->also));
}

static bool fit_convincingly(struct request *request, struct view view)
{
	struct fits *fits = &request->resolution->fits;
	bool had_bit_fields = fits->bit_fields;
	size_t before = fits->count, kept = before;

	fits->bit_fields = false;
	layout_fit(view, false, request->probe, fits);
	for (size_t i = before; i < fits->count; i++)
		if (is_convincing(&fits->at[i], request->probe, fits->bit_fields) &&
		    !is_inside_buffer(&fits->at[i], view))
			copy_fit(&fits->at[kept++], &fits->at[i]);
	fits->count = kept;
	fits->bit_fields = had_bit_fields || (fits->bit_fields && kept > before);
	return kept > before;
}

/* A lone byte of a buffer is no evidence, since a test of flags in a wider number reads one too. */
static bool has_only_buffers(const struct fits *fits)
{
	for (size_t i = 0; i < fits->count; i++)
		if (!fit_is_buffer(&fits->at[i]))
			return false;
	return true;
}

/* A mask that covers exactly one bit-field is unlikely to be meant for an array's element. */
static void prefer_bit_field(struct fits *fits, const struct probe *probe)
{
	bool matches = false;
	size_t kept = 0;

	for (size_t i = 0; probe->mask && !matches && i < fits->count; i++) {
		const struct member *field = layout_bit_field(&fits->at[i], probe->size);

		matches = field && field->bit_size == count_ones(probe->mask) &&
			  field->bit_size % CHAR_BIT;
	}
	for (size_t i = 0; i < fits->count; i++)
		if (!matches || fits->at[i].mask || fit_member(&fits->at[i]))
			copy_fit(&fits->at[kept++], &fits->at[i]);
	fits->count = kept;
}

static struct view in_own_element(struct view view)
{
	int32_t size = (int32_t)view.type->size;

	return (struct view){ view.type, (view.offset % size + size) % size, 0 };
}

static bool is_small(const struct type *type)
{
	return type->size && type->size <= MAX_ELEMENT_WORDS * type->word_size && !type->extends;
}

/* Whether the access would be to a whole member if the struct were an element of an array. */
static bool may_be_neighbour(const struct request *request, struct view view)
{
	struct fits fits;

	fits_clear(&fits);
	if (is_small(view.type) && (uint64_t)view.offset >= view.type->size)
		layout_fit(in_own_element(view), false, request->probe, &fits);
	return fits.count && fits.at->quality != FIT_PART;
}

/* The structs that begin with a header overlay each other, as the members of a union do. */
static void fit_downcast(struct request *request, struct view view)
{
	const struct relatives *relatives = relatives_in(request->an, view.type);
	struct fits *fits = &request->resolution->fits;

	if (!relatives->are_known || relatives->is_embedded ||
	    (may_be_neighbour(request, view) && !looks_like_header(view.type)))
		return;
	for (size_t i = 0; i < relatives->count; i++) {
		struct view whole = view_moved(view, relatives->at[i].offset, 0);

		whole.type = relatives->at[i].type;
		if (whole.offset >= (int64_t)relatives->at[i].inherited)
			fit_convincingly(request, whole);
	}
	if (fits->past_limit || (!view.stride && has_only_buffers(fits)))
		fits_clear(fits);
	prefer_bit_field(fits, request->probe);
	fits->of_relatives = fits->count && fits->at[0].type != fits->at[fits->count - 1].type;
	fits->in_union |= fits->of_relatives;
	if (fits->count)
		request->resolution->rules |= RULE(RULE_DOWNCAST);
}

static bool holds_pointer(const struct type *type)
{
	for (uint32_t i = 0; i < type->member_count; i++)
		if (type->members[i].type->kind == TYPE_POINTER)
			return true;
	return false;
}

static bool is_tagged_value(const struct type *type)
{
	for (uint32_t i = 0; i < type->member_count; i++)
		if (type->members[i].type->kind == TYPE_UNION &&
		    holds_pointer(type->members[i].type))
			return true;
	return type->kind == TYPE_UNION;
}

static bool is_distinctive(const struct type *type, const struct probe *probe)
{
	unsigned int alike = 0;
	struct fits fits;

	for (uint32_t offset = 0; offset < type->size; offset += probe->size) {
		fits_clear(&fits);
		layout_fit((struct view){ type, (int32_t)offset, 0 }, false, probe, &fits);
		alike += fits.count && fits.at->quality >= FIT_SIZE;
	}
	return (uint64_t)alike * RARITY * probe->size <= type->size;
}

/*
 * Whether @type has no relatives and no link to its own kind. A struct with such a link is kept in
 * a list or a tree, and not in an array.
 */
static bool stands_alone(const struct analysis *an, const struct type *type)
{
	const struct relatives *relatives = relatives_in(an, type);

	return relatives->are_known && !relatives->count && !relatives->is_embedded &&
	       !links_to_own_kind(type);
}

/*
 * Whether a single access shows @view to be in an array. A struct with a pointer in a union is a
 * tagged value, and programs keep those in arrays. Any other struct must not be part of a larger
 * one. A struct without pointers may be a message's header, which a payload follows.
 */
static bool is_element(const struct request *request, const struct value *address, struct view view)
{
	bool distinctive = is_distinctive(view.type, request->probe);

	if (is_tagged_value(view.type))
		return distinctive;
	if ((address->flags & VALUE_ENCLOSED) ||
	    !(view.offset < 0 ? distinctive :
	      view.stride     ? distinctive || view.stride > view.type->size :
				address->is_loaded && step_shows_array(view.type) &&
				    holds_pointer(view.type)))
		return false;
	return stands_alone(request->an, view.type);
}

/*
 * Fits the access to another element of an array of the struct. Once one access lands on a
 * distinctive member, the routine's other accesses to that type count as well.
 */
static void fit_neighbour(struct request *request, const struct value *address, struct view view)
{
	struct fits *fits = &request->resolution->fits;
	const struct type *type = view.type;
	int32_t size = (int32_t)type->size;

	if (!is_small(type) || is_link(type) || view.stride % type->size ||
	    (view.offset >= 0 && view.offset < size) || view.offset / size > MAX_ELEMENTS_AWAY ||
	    view.offset / size < -MAX_ELEMENTS_AWAY ||
	    !fit_convincingly(request, in_own_element(view)))
		return;
	if (fits->at->quality >= FIT_SIZE && step_shows_array(type) && view.offset > 0 &&
	    !(address->flags & VALUE_ENCLOSED) && stands_alone(request->an, type))
		note_element_access(request->an, type, view.offset);
	if (fits->at->quality >= FIT_SIZE && is_element(request, address, view))
		note_elements(request->an, type);
	else if (!has_elements(request->an, type))
		fits_clear(fits);
	if (fits->count)
		request->resolution->rules |= RULE(RULE_NEIGHBOUR);
}

/* Finds the one struct that @address points at. A union's function pointers are ignored. */
static bool find_struct(const struct value *address, struct view *view)
{
	size_t count = 0;

	if (address->kind == VALUE_POINTER) {
		*view = view_of(address);
		return type_is_aggregate(view->type);
	}
	for (size_t i = 0; address->is_loaded && i < address->choices->count; i++) {
		if (address->choices->at[i].type->kind == TYPE_FUNCTION)
			continue;
		*view = view_moved(address->choices->at[i], address->offset, address->stride);
		count++;
	}
	return count == 1 && type_is_aggregate(view->type);
}

static bool has_only_links(const struct type *type)
{
	for (uint32_t i = 0; i < type->member_count; i++)
		if (type->members[i].size != type->word_size)
			return false;
	return is_link(type);
}

void fit_beyond(struct request *request, const struct value *address)
{
	const struct domain *domain = &request->an->domain;
	struct fits *fits = &request->resolution->fits;
	struct view view;

	if (fits->past_limit || !request->probe->size || !find_struct(address, &view))
		return;
	view.type = complete(domain, view.type);
	if (view.type->declared || view.offset == INT32_MIN || has_only_links(view.type))
		return;
	fits_clear(fits);
	if (uses_rule(domain, RULE_NEIGHBOUR))
		fit_neighbour(request, address, view);
	if (!fits->count && view.offset && view.type->kind == TYPE_STRUCT &&
	    !(address->flags & (VALUE_ENCLOSED | VALUE_IN_ARRAY)) &&
	    (view.offset > 0 || view.type->size >= MIN_EMBEDDED_SIZE) &&
	    uses_rule(domain, RULE_DOWNCAST))
		fit_downcast(request, view);
}
