// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the struct around a list's link or another part. A compiler folds the subtraction of
 * container_of() into the accesses and leaves the variable without a place, but keeps its type.
 */
#include "lib/infer/address/request.h"

/* A routine with more of these could mean nearly anything. */
#define MAX_POINTEES 64
#define MAX_HOLDING_DEPTH 4

struct pointees {
	size_t count; /* 0 if there are too many */
	const struct type *at[MAX_POINTEES];
};

static bool add_pointee(struct pointees *pointees, const struct type *type)
{
	if (!type || type->kind != TYPE_STRUCT)
		return true;
	for (size_t i = 0; i < pointees->count; i++)
		if (type_same(pointees->at[i], type))
			return true;
	if (pointees->count == MAX_POINTEES)
		return false;
	pointees->at[pointees->count++] = type;
	return true;
}

/* The structs that the routine's variables point to, whether or not they have a place. */
static const struct pointees *pointees_of(struct analysis *an)
{
	const struct locals *locals = an->locals;
	struct pointees *pointees;
	bool fit = true;

	if (an->pointees || !(pointees = arena_new(&an->budget->arena, struct pointees, 1)))
		return an->pointees;
	for (size_t i = 0; fit && i < locals->variables.count; i++)
		fit = add_pointee(pointees, locals->variables.at[i].declaration->pointee);
	for (size_t i = 0; fit && i < locals->unplaced.count; i++)
		fit = add_pointee(pointees,
				  unplaced_pointee(an->domain.home, locals->unplaced.at[i]));
	if (!fit)
		pointees->count = 0;
	return an->pointees = pointees;
}

struct holder_search {
	struct request *request;
	struct view part;
	const struct type *holder;
	unsigned int places; /* in any holder, at which the access is to a member */
};

static void search_in(struct holder_search *search, const struct type *type, uint64_t start,
		      unsigned int depth)
{
	if (!spend(search->request->an->budget, type->member_count))
		return;
	for (const struct member *member = type->members;
	     member < type->members + type->member_count && search->places < 2; member++) {
		struct view view = view_moved(search->part, (int64_t)(start + member->offset), 0);

		if (member->size < search->part.type->size || !type_is_aggregate(member->type))
			continue;
		view.type = search->holder;
		if (type_same(member->type, search->part.type))
			search->places +=
				view.offset >= 0 && fit_convincingly(search->request, view);
		else if (depth < MAX_HOLDING_DEPTH)
			search_in(search, member->type, start + member->offset, depth + 1);
	}
}

void fit_holder(struct request *request, struct view part)
{
	const struct pointees *pointees = pointees_of(request->an);
	struct holder_search search = { .request = request, .part = part };

	for (size_t i = 0; pointees && i < pointees->count; i++) {
		search.holder = complete(&request->an->domain, pointees->at[i]);
		search_in(&search, search.holder, 0, 0);
	}
	if (search.places == 1)
		request->resolution->rules |= RULE(RULE_HOLDER);
	else
		fits_clear(&request->resolution->fits);
}
