// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Computes the value of a loaded word from the members that it may be. */
#include "lib/infer/rules/rules.h"

/* The first of these rules that applies to a loaded pointer refines it. */
static const struct {
	enum rule rule;
	member_rule_fn *apply;
} member_rules[] = {
	{ RULE_CONTAINER, load_node_link },
	{ RULE_CONTAINER, load_elements },
	{ RULE_ARRAY_BOUNDS, load_array_bound },
	{ RULE_BACK_LINK, load_back_link },
};

static struct value load_pointer(const struct analysis *an, const struct value *address,
				 const struct fit *fit)
{
	struct value pointer = value_of_type(&an->domain, fit->leaf, RULE_LOAD);

	pointer.is_loaded = pointer.kind == VALUE_POINTER;
	for (size_t i = 0; pointer.is_loaded && i < ARRAY_SIZE(member_rules); i++) {
		if (uses_rule(&an->domain, member_rules[i].rule) &&
		    member_rules[i].apply(an, address, fit, &pointer)) {
			pointer.rules |= RULE(member_rules[i].rule);
			break;
		}
	}
	return pointer;
}

static bool has_one_place(const struct fits *fits)
{
	for (size_t i = 1; i < fits->count; i++)
		if (fits->at[i].place != fits->at->place)
			return false;
	return true;
}

/*
 * If the pointers lead to more types than a choice can hold, a join would fall back to their first
 * members, and so name no struct.
 */
static bool has_too_many_pointees(const struct fits *fits)
{
	const struct type *seen[MAX_CHOICES + 1];
	size_t count = 0;

	for (const struct fit *fit = fits->at; fit < fits->at + fits->count && count <= MAX_CHOICES;
	     fit++) {
		size_t i = 0;

		if (fit->leaf->kind != TYPE_POINTER || fit->leaf->target->kind == TYPE_VOID)
			continue;
		seen[count] = fit->leaf->target;
		while (!type_same(seen[i], seen[count]))
			i++;
		count += i == count;
	}
	return count > MAX_CHOICES;
}

/*
 * Of a union's members, only a pointer to a type is dereferenced, unless the program casts an
 * integer or a void pointer.
 */
static struct value value_of_union(const struct analysis *an, const struct value *address,
				   const struct fits *fits)
{
	struct value value = value_at(VALUE_NONE, 0);
	bool may_be_number = fits->by_class, may_be_void = false;

	for (const struct fit *fit = fits->at; fit < fits->at + fits->count; fit++) {
		struct value member;

		if (fit->quality < FIT_SIZE || fit->leaf->kind != TYPE_POINTER) {
			may_be_number = true;
		} else if (fit->leaf->target->kind == TYPE_VOID) {
			may_be_void = true;
		} else {
			member = load_pointer(an, address, fit);
			value = value.kind == VALUE_NONE ?
					member :
					value_join(&an->domain, &value, &member, false);
		}
	}
	if (has_too_many_pointees(fits))
		value = value_unknown(REASON_PATHS_DISAGREE);
	else if (value.kind == VALUE_NONE ||
		 ((may_be_number || may_be_void) && !uses_rule(&an->domain, RULE_UNION_POINTER)))
		value = value_unknown(may_be_void ? REASON_VOID_POINTER : REASON_INTEGER);
	value.flags |= VALUE_FROM_UNION;
	if (value.kind == VALUE_UNKNOWN)
		return value;
	value.is_loaded = true;
	if (may_be_number || may_be_void) {
		value.flags |= VALUE_MAY_BE_NUMBER | VALUE_GUESSED;
		value.rules |= RULE(RULE_UNION_POINTER);
	}
	return value;
}

struct value value_of_members(const struct analysis *an, const struct value *address,
			      const struct fits *fits)
{
	struct value value = value_at(VALUE_NONE, 0);
	bool one_place = has_one_place(fits);

	/*
	 * The structs after a header are less certain than a union's members, so a load from them
	 * gives no typed pointer.
	 */
	if (fits->of_relatives) {
		value = value_unknown(REASON_PATHS_DISAGREE);
		value.flags = VALUE_FROM_UNION;
		return value;
	}
	if (one_place && (fits->count > 1 || fits->by_class) && fits->in_union)
		return value_of_union(an, address, fits);
	for (const struct fit *fit = fits->at; fit < fits->at + fits->count; fit++) {
		struct value member;

		/* A copy may take a float or a small aggregate through an integer register. */
		if (fit->quality < FIT_SIZE || fit->leaf->kind != TYPE_POINTER) {
			member = value_unknown(REASON_INTEGER);
			member.flags = fit->leaf->kind == TYPE_INTEGER ? 0 : VALUE_FROM_UNION;
			return member;
		}
		member = load_pointer(an, address, fit);
		value = value.kind == VALUE_NONE ? member :
						   value_join(&an->domain, &value, &member, false);
	}
	value.is_loaded = one_place;
	return value;
}

struct value word_of_aggregate(const struct analysis *an, const struct type *type, uint32_t offset)
{
	const struct value nowhere = value_unknown(REASON_NO_LOCATION);
	struct probe probe = { .size = word_size(an), .reg_class = CLASS_INTEGER };
	struct fits fits;

	fits_clear(&fits);
	layout_fit((struct view){ type, view_offset(offset), 0 }, false, &probe, &fits);
	return fits.count && fits.at->quality == FIT_EXACT ? value_of_members(an, &nowhere, &fits) :
							     nowhere;
}
