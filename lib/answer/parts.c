// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Replaces the known struct in an answer by one of its parts. That is the user's element in a
 * container's node, or the one part that is sure to exist where a pointer may lead into an object
 * of another type.
 */
#include "lib/answer/answer.h"
#include "lib/dwarf/import/relatives.h"
#include "lib/typedb/name.h"

#define COMMON_SUFFIX "_common"
/* is_whole() looks at this many accesses on each side of the one in question. */
#define NEARBY_ACCESSES 256

/* An access that shows a pointer to lead to the whole object, and not just to one part. */
struct whole_access {
	uint32_t origin; /* of the pointer */
	uint32_t step;
	const struct type *type;
};

/* The kernel passes any socket as a struct sock, though some have only its struct sock_common. */
static bool is_common_part(const struct type *whole, const struct member *member)
{
	size_t length;

	if (member->offset || member->type->kind != TYPE_STRUCT || !member->name)
		return false;
	length = strlen(whole->name);
	return strncmp(member->type->name, whole->name, length) == 0 &&
	       strcmp(member->type->name + length, COMMON_SUFFIX) == 0;
}

/* Whether the value was loaded from somewhere other than the stack, or comes from a join. */
static bool may_be_from_link(const struct analysis *an, uint32_t origin)
{
	if (origin & ORIGIN_JOIN)
		return origin_block(origin) != 0;
	return load_of_origin(an, origin);
}

/*
 * If a header is cast to a struct and the access is to that struct's first member, only that member
 * is sure to exist.
 */
static bool is_base_of_cast(const struct question *question, const struct fit *fit)
{
	const struct member *member = fit->path.depth > 1 ? fit->path.steps[0] : NULL;
	const struct value *address = question->address;

	return member && address->cast.type && address->cast.offset == address->offset &&
	       (question->resolution->rules & RULE(RULE_CAST)) && !member->offset && member->name &&
	       member->type->kind == TYPE_STRUCT && !member->type->nameless &&
	       !type_same(fit->type, address->type) &&
	       fit->offset >= complete(&question->an->domain, address->type)->size;
}

/*
 * A loop over a circular list, such as list_for_each_entry(), also applies container_of() to the
 * list's head, which is in no entry.
 */
static bool may_be_head(const struct question *question, const struct member *member)
{
	const struct type *link = member->type;
	struct value base = read_cell(question->an, question->op->sum.base);

	if (link->kind != TYPE_STRUCT || link->member_count != 2 || !member->name ||
	    link->members[1].type->kind != TYPE_POINTER ||
	    !type_same(link->members[1].type->target, link) || !is_link(link))
		return false;
	if (base.origin & ORIGIN_JOIN)
		return may_be_from_link(question->an, base.origin);
	return member->offset && base.offset - base.delta == (int64_t)member->offset;
}

/*
 * A queue's head may consist of just the links that its entries begin with, as the kernel's struct
 * sk_buff_head does. If the access is to such a link, through a pointer that may have come from
 * another link, returns the struct that holds just the links. Otherwise returns NULL.
 */
static const struct type *links_of_queue(const struct question *question)
{
	const struct fit *fit = question->resolution->fits.at;
	const struct type *owner = fit_owner(fit);
	struct analysis *an = question->an;

	if (question->resolution->fits.count != 1 || fit->offset > word_size(an) ||
	    fit->quality != FIT_EXACT || fit->leaf->kind != TYPE_POINTER ||
	    !type_same(fit->leaf->target, fit->type) || owner->member_count < 2 ||
	    owner->members[1].type != owner->members->type ||
	    !member_name_has(owner->members, "next", "prev") ||
	    !may_be_from_link(an, question->address->origin))
		return NULL;
	return queue_head_of(an->domain.home, source_unit_at(an->locals, current_step(an)->pc),
			     fit->type, owner->members->name);
}

/* Whether an access to the rest of the object precedes the current step, or must follow it. */
static bool is_whole(const struct question *question, uint32_t origin)
{
	struct analysis *an = question->an;
	const struct whole_access *wholes = question->notes->wholes;
	uint32_t own = access_number(current_step(an), question->op);
	uint32_t end = min(own + NEARBY_ACCESSES, an->code->access_count);
	const uint32_t *dominators = wholes ? dominators_of(an) : NULL;
	struct step_list later = { 0 };

	for (uint32_t i = own - min(own, NEARBY_ACCESSES); dominators && i < end; i++) {
		if (wholes[i].origin != origin ||
		    wholes[i].type->size < question->resolution->fits.at->type->size)
			continue;
		if (dominates(dominators, an->code->steps.at[wholes[i].step].block, an->block))
			return true;
		add_step(&later, wholes[i].step);
	}
	return later.count && use_must_follow(an, &later, an->step);
}

static void note_whole(const struct question *question, uint32_t origin)
{
	struct routine_notes *notes = question->notes;
	struct analysis *an = question->an;

	if (!notes->wholes)
		notes->wholes =
			arena_new(&an->budget->arena, struct whole_access, an->code->access_count);
	if (notes->wholes)
		notes->wholes[access_number(current_step(an), question->op)] =
			(struct whole_access){ origin, an->step,
					       question->resolution->fits.at->type };
}

static void drop_first_steps(struct fit *fit, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		fit->offset -= fit->path.steps[i]->offset;
	fit->type = fit->path.steps[count - 1]->type;
	fit->path.depth -= count;
	memmove(fit->path.steps, fit->path.steps + count,
		fit->path.depth * sizeof(*fit->path.steps));
}

static bool is_users_struct(const struct type *type)
{
	const char *name =
		type_is_aggregate(type) && !type->nameless ? without_keyword(type->name) : "_";

	return *name != '_' && strncmp(name, "std::", 5) != 0;
}

void narrow_to_element(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;

	for (struct fit *fit = fits->at; fit < fits->at + fits->count; fit++) {
		unsigned int depth = 0;

		if (fit->type->role != CONTAINER_NODE ||
		    !uses_rule(&question->an->domain, RULE_CONTAINER))
			continue;
		while (depth < fit->path.depth && fit->path.steps[depth] &&
		       !is_users_struct(fit->path.steps[depth]->type))
			depth++;
		if (depth < fit->path.depth && fit->path.steps[depth]) {
			drop_first_steps(fit, depth + 1);
			question->resolution->rules |= RULE(RULE_CONTAINER);
		}
	}
}

static bool may_stand_for_part(const struct question *question, const struct fit *fit)
{
	const struct member *member = fit->path.steps[0];

	return fit->path.depth > 1 &&
	       (is_common_part(fit->type, member) || is_base_of_cast(question, fit) ||
		may_be_head(question, member));
}

static void name_part(const struct question *question, struct fit *fit, const struct type *links)
{
	if (links) {
		fit->type = links;
		fit->path.depth = 1;
		fit->path.steps[0] = &links->members[fit->offset != 0];
		return;
	}
	do
		drop_first_steps(fit, 1);
	while (is_base_of_cast(question, fit));
}

void narrow_to_part(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	struct analysis *an = question->an;
	const struct member *member =
		fits->count && fits->at->path.depth ? fits->at->path.steps[0] : NULL;
	uint32_t origin = question->address->origin;
	const struct type *links;

	if (!member || question->address->kind != VALUE_POINTER || !origin ||
	    !uses_rule(&an->domain, RULE_PART))
		return;
	links = links_of_queue(question);
	if (!links && !may_stand_for_part(question, fits->at)) {
		note_whole(question, origin);
		return;
	}
	for (size_t i = 1; i < fits->count; i++)
		if (!fits->at[i].path.depth || fits->at[i].path.steps[0] != member)
			return;
	if (is_whole(question, origin) || !is_second_round(an))
		return;
	for (struct fit *fit = fits->at; fit < fits->at + fits->count; fit++)
		name_part(question, fit, links);
	question->resolution->rules |= RULE(RULE_PART);
}
