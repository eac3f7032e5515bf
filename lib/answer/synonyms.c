// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Merges the fits of an access that name the same thing, and drops those that name padding. */
#include <string.h>

#include "lib/answer/answer.h"

/*
 * Moves *@depth up to the next named member of @path and returns its name, or "[]" for an index.
 * Returns NULL at the top.
 */
static const char *name_above(const struct path *path, unsigned int *depth)
{
	while (*depth) {
		const struct member *step = path->steps[--*depth];

		if (!step || step->name)
			return step ? step->name : "[]";
	}
	return NULL;
}

static bool same_leaf(const struct fit *a, const struct fit *b)
{
	return a->mask == b->mask && a->leaf_offset == b->leaf_offset &&
	       (a->quality == FIT_SPAN ? b->quality == FIT_SPAN && a->leaf->size == b->leaf->size :
					 type_same(a->leaf, b->leaf));
}

/*
 * Programs give a member a second name, such as __flags or next_rcu, to bypass a const or the
 * checks of RCU.
 */
static bool is_second_name(const char *name, const char *other, bool is_pointer)
{
	size_t length = strlen(name);

	if (*other == '_' && strcmp(name, other + strspn(other, "_")) == 0)
		return true;
	return is_pointer && strncmp(name, other, length) == 0 &&
	       (strcmp(other + length, "_rcu") == 0 || strcmp(other + length, "_raw") == 0);
}

/* The two structs that struct_group() makes have the same members. */
static bool is_same_group(const struct fit *a, const struct fit *b)
{
	return a->quality == FIT_SPAN && type_is_aggregate(a->leaf) && type_is_aggregate(b->leaf) &&
	       a->leaf->member_count && a->leaf->member_count == b->leaf->member_count &&
	       strcmp(a->leaf->members->name ?: "", b->leaf->members->name ?: "") == 0;
}

/*
 * Whether @b is @a's member under a longer name: in a group, as from the kernel's struct_group(),
 * or under a second name.
 */
static bool is_alias(const struct fit *a, const struct fit *b)
{
	unsigned int a_depth = a->path.depth, b_depth = b->path.depth, same = 0;
	bool hidden = false;
	const char *name;

	if (a->place != b->place || !same_leaf(a, b))
		return false;
	for (; (name = name_above(&a->path, &a_depth)); same++) {
		const char *other = name_above(&b->path, &b_depth) ?: "";

		if (*name == *other && strcmp(name, other) == 0)
			continue;
		if (!is_second_name(name, other, a->leaf->kind == TYPE_POINTER))
			return false;
		hidden = true;
	}
	return (same || is_same_group(a, b)) && (hidden || name_above(&b->path, &b_depth));
}

/*
 * By convention, padding has "pad" or "filler" in its name, and is either an array of bytes or
 * starts with an underscore. In a union, the name "pad" is enough.
 */
static bool is_padding(const struct fit *fit)
{
	const struct path *path = &fit->path;
	unsigned int depth = path->depth;
	const char *name = name_above(path, &depth);
	bool bytes = name && strcmp(name, "[]") == 0 && type_is_raw(fit->leaf);

	if (name && strcmp(name, "[]") == 0)
		name = name_above(path, &depth);
	return name &&
	       ((strcmp(name, "pad") == 0 && fit_owner(fit)->kind == TYPE_UNION) ||
		((bytes || *name == '_') && (strstr(name, "pad") || strstr(name, "filler"))));
}

/* An object shares its bytes with an RCU head only once it is dead, and then only RCU uses them. */
static bool is_rcu_head(const struct fit *fit)
{
	const char *owner = fit->path.depth > 1 ? fit_owner(fit)->name : NULL;

	return owner && (strcmp(owner, "struct callback_head") == 0 ||
			 strcmp(owner, "struct rcu_head") == 0);
}

void drop_marked(struct fits *fits, const bool marked[MAX_FITS])
{
	uint64_t places_left = 0;
	size_t kept = 0;

	for (size_t i = 0; i < fits->count; i++)
		if (!marked[i])
			places_left |= BIT_ULL(fits->at[i].place);
	for (size_t i = 0; i < fits->count; i++)
		if (!marked[i] || !(places_left >> fits->at[i].place & 1))
			copy_fit(&fits->at[kept++], &fits->at[i]);
	fits->count = kept;
}

void drop_synonyms(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	bool marked[MAX_FITS];

	for (size_t i = 0; i < fits->count; i++) {
		marked[i] = fits->in_union && is_padding(&fits->at[i]);
		for (size_t other = 0; other < fits->count && !marked[i]; other++)
			marked[i] = other != i && fits->at[other].type == fits->at[i].type &&
				    is_alias(&fits->at[other], &fits->at[i]);
	}
	drop_marked(fits, marked);
}

void drop_rcu_heads(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	bool marked[MAX_FITS];

	for (size_t i = 0; i < fits->count; i++)
		marked[i] = fits->in_union && is_rcu_head(&fits->at[i]);
	drop_marked(fits, marked);
}

#define MAX_PIECES_SEEN 64

/* Whether @type has only integers, and no array. *@seen counts the members so far. */
static bool is_all_integers(const struct type *type, unsigned int *seen)
{
	for (uint32_t i = 0; type_is_aggregate(type) && i < type->member_count; i++)
		if (++*seen > MAX_PIECES_SEEN || !is_all_integers(type->members[i].type, seen))
			return false;
	return type->kind == TYPE_INTEGER || type_is_aggregate(type);
}

/*
 * Whether @type is a union of one number and its pieces, such as
 * `union { u32 all; struct { u16 lo, hi; }; }`. The struct must be the only one and have no name.
 * Otherwise it is a variant in its own right.
 */
static bool is_overlay(const struct type *type)
{
	const struct member *number, *pieces;
	unsigned int seen = 0;

	if (type->kind != TYPE_UNION || type->member_count != 2)
		return false;
	number = &type->members[!type->members->name];
	pieces = &type->members[number == type->members];
	return number->type->kind == TYPE_INTEGER && !pieces->name &&
	       pieces->type->member_count > 1 &&
	       pieces->type->members[pieces->type->member_count - 1].reach == number->size &&
	       is_all_integers(pieces->type, &seen);
}

void drop_overlays(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	bool marked[MAX_FITS];

	if (fits->of_relatives || fits->bit_fields ||
	    !is_overlay(object_at(fits->at, fork_depth(fits))))
		return;
	for (size_t i = 0; i < fits->count; i++)
		marked[i] = fits->at[i].quality < FIT_SIZE;
	drop_marked(fits, marked);
}

static bool are_twins(const struct fit *a, const struct fit *b)
{
	unsigned int a_depth = a->path.depth, b_depth = b->path.depth;
	const char *name, *other;

	if (a->place != b->place || !same_leaf(a, b))
		return false;
	do {
		name = name_above(&a->path, &a_depth);
		other = name_above(&b->path, &b_depth);
		if (!name || !other || strcmp(name, other) != 0)
			return false;
	} while (*name == '[');
	return true;
}

/*
 * Whether @fit has the shorter path, or is in a smaller struct that @other's struct begins with.
 * Such a common start is a true answer whichever struct is in use.
 */
static bool is_plainer(const struct fit *fit, const struct fit *other)
{
	if (fit->path.depth != other->path.depth)
		return fit->path.depth < other->path.depth;
	return fit_owner(fit)->size < fit_owner(other)->size &&
	       layout_starts_with(fit_owner(other), fit_owner(fit));
}

/*
 * A union that is not a member may be allocated as just one of its structs. So @fit is true of all
 * only if each struct of another size begins with @fit's struct.
 */
static bool is_true_of_all(const struct fit *fit, const struct fits *fits)
{
	const struct member *variant = fit->path.steps[0];

	if (fit->type->kind != TYPE_UNION || !variant->name || variant->type->kind != TYPE_STRUCT)
		return true;
	for (const struct fit *other = fits->at; other < fits->at + fits->count; other++)
		if (other->type == fit->type &&
		    other->path.steps[0]->type->size != variant->type->size &&
		    !layout_starts_with(other->path.steps[0]->type, variant->type))
			return false;
	return true;
}

/*
 * Members of two types are merged only if both types are true at once, as a type and its cast are.
 * Rust is left out, since it cannot read one variant's field through another's.
 */
void merge_twins(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	const struct fit *shortest = fits->at;

	for (const struct fit *fit = fits->at + 1; fit < fits->at + fits->count; fit++) {
		if (!question->an->code->language->c_arguments || !are_twins(fits->at, fit) ||
		    (fit->type != shortest->type &&
		     (question->address->kind == VALUE_CHOICE ||
		      (question->resolution->rules & RULE(RULE_DOWNCAST)))))
			return;
		if (is_plainer(fit, shortest))
			shortest = fit;
	}
	if (!is_true_of_all(shortest, fits))
		return;
	copy_fit(fits->at, shortest);
	fits->count = 1;
}

/* Returns the aggregate that the last @steps of the path start from, or NULL for an array. */
static const struct type *owner_of(const struct fit *fit, unsigned int steps)
{
	const struct path *path = &fit->path;
	unsigned int depth = path->depth - steps;
	const struct type *type;

	if (steps > path->depth || (steps && !path->steps[depth]))
		return NULL;
	while (depth && !path->steps[depth - 1])
		depth--;
	type = type_element(depth ? path->steps[depth - 1]->type : fit->type);
	return type_is_aggregate(type) ? type : NULL;
}

static bool share_owner(const struct fit *a, const struct fit *b, unsigned int steps)
{
	const struct type *owner = owner_of(a, steps), *other = owner_of(b, steps);

	if (!owner || !other || !same_leaf(a, b) || !type_same(owner, other))
		return false;
	for (unsigned int i = 1; i <= steps; i++) {
		const struct member *mine = a->path.steps[a->path.depth - i];
		const struct member *theirs = b->path.steps[b->path.depth - i];

		if (!mine != !theirs ||
		    (mine && (mine->offset != theirs->offset ||
			      strcmp(mine->name ?: "", theirs->name ?: "") != 0)))
			return false;
	}
	return true;
}

/* Cuts the path down to its last @steps. Fails if those have an index, which hides the offset. */
static bool rebase(struct fit *fit, unsigned int steps)
{
	struct path *path = &fit->path;
	uint64_t offset = fit->leaf_offset;

	for (unsigned int i = path->depth - steps; i < path->depth; i++) {
		if (!path->steps[i])
			return false;
		offset += path->steps[i]->offset;
	}
	fit->type = owner_of(fit, steps);
	fit->offset = offset;
	memmove(path->steps, path->steps + path->depth - steps, steps * sizeof(*path->steps));
	path->depth = steps;
	return true;
}

void meet_in_common_struct(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	struct fit *a = &fits->at[0], *b = &fits->at[1];

	if (fits->count != 2 || type_same(a->type, b->type))
		return;
	for (unsigned int steps = a->path.depth; steps; steps--) {
		if (share_owner(a, b, steps) && !owner_of(a, steps)->nameless && rebase(a, steps)) {
			fits->count = 1;
			return;
		}
	}
}
