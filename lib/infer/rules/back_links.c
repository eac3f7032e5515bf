// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A `T **prev` beside a `T *` is the way back in a list, as in a TAILQ or an hlist. It points at
 * one link and into no array, so an access beside that link goes through a cast.
 */
#include "lib/infer/rules/rules.h"

static bool points_at_neighbour(const struct member *member, const struct member *neighbour)
{
	return neighbour->type->kind == TYPE_POINTER &&
	       type_same(member->type->target, neighbour->type);
}

bool load_back_link(const struct analysis *an, const struct value *address, const struct fit *fit,
		    struct value *loaded)
{
	const struct type *link = fit->leaf->target, *owner = fit_owner(fit);
	const struct member *member = fit_member(fit);

	(void)an;
	(void)address;
	if (!member || link->kind != TYPE_POINTER || !type_is_aggregate(link->target) ||
	    (!member_name_has(member, "prev", "back") && !member_name_has(member, "last", "tail")))
		return false;
	if (!(member > owner->members && points_at_neighbour(member, member - 1)) &&
	    !(member + 1 < owner->members + owner->member_count &&
	      points_at_neighbour(member, member + 1)))
		return false;
	loaded->flags = VALUE_ONE_LINK;
	return true;
}
