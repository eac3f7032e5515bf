// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Two pointers with names such as begin and end bound an array, as those of a std::vector do. */
#include "lib/infer/rules/rules.h"

/* A larger struct is not searched for the bounds of an array. */
#define MAX_BOUNDS_MEMBERS 4

static bool are_bounds(const struct member *first, const struct member *second)
{
	return first->type->kind == TYPE_POINTER && second->type->kind == TYPE_POINTER &&
	       type_same(first->type->target, second->type->target) &&
	       member_name_has(first, "begin", "start") && member_name_has(second, "end", "finish");
}

bool load_array_bound(const struct analysis *an, const struct value *address, const struct fit *fit,
		      struct value *loaded)
{
	const struct member *member = fit_member(fit);
	const struct type *owner = fit_owner(fit);

	(void)address;
	if (!member || owner->member_count > MAX_BOUNDS_MEMBERS ||
	    !type_is_aggregate(fit->leaf->target))
		return false;
	if (!(member > owner->members && are_bounds(member - 1, member)) &&
	    !(member + 1 < owner->members + owner->member_count && are_bounds(member, member + 1)))
		return false;
	loaded->stride = (uint32_t)complete(&an->domain, loaded->type)->size;
	loaded->flags = VALUE_IN_ARRAY;
	return true;
}
