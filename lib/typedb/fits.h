/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Questions about a fit, and changes to a list of fits. */
#ifndef LIB_TYPEDB_FITS_H
#define LIB_TYPEDB_FITS_H

#include <stddef.h>
#include <string.h>

#include "lib/typedb/layout.h"

/* Most of a fit is the unused end of its path, which this leaves out. */
static inline void copy_fit(struct fit *to, const struct fit *from)
{
	if (to != from)
		memcpy(to, from,
		       offsetof(struct fit, path.steps) +
			       from->path.depth * sizeof(*to->path.steps));
}

/* The last step of the path; NULL for a scalar by itself, and for an array's element. */
static inline const struct member *fit_member(const struct fit *fit)
{
	return fit->path.depth ? fit->path.steps[fit->path.depth - 1] : NULL;
}

/* The struct or union that has the last member on the path. An element of an array is its own. */
static inline const struct type *fit_owner(const struct fit *fit)
{
	for (unsigned int depth = fit->path.depth; depth > 1; depth--)
		if (fit->path.steps[depth - 2])
			return type_element(fit->path.steps[depth - 2]->type);
	return fit->type;
}

/* The object that the first @depth steps of the path lead to. */
static inline const struct type *object_at(const struct fit *fit, unsigned int depth)
{
	const struct type *type = fit->type;

	for (unsigned int i = 0; i < depth; i++)
		type = fit->path.steps[i] ? fit->path.steps[i]->type : type->target;
	return type;
}

/* Whether it is a byte that is no member by itself, such as an element of an array of bytes. */
static inline bool fit_is_buffer(const struct fit *fit)
{
	return !fit_member(fit) && type_is_raw(fit->leaf);
}

static inline bool same_path(const struct fit *a, const struct fit *b)
{
	return a->type == b->type && a->path.depth == b->path.depth &&
	       memcmp(a->path.steps, b->path.steps, a->path.depth * sizeof(*a->path.steps)) == 0;
}

/* Whether it is a pointer to another of its own struct. */
static inline bool fit_is_link(const struct fit *fit)
{
	return fit->leaf->kind == TYPE_POINTER && type_same(fit->leaf->target, fit_owner(fit));
}

/* How many steps all the paths have in common. */
static inline unsigned int fork_depth(const struct fits *fits)
{
	for (unsigned int depth = 0;; depth++)
		for (const struct fit *fit = fits->at; fit < fits->at + fits->count; fit++)
			if (fit->type != fits->at->type || depth == fit->path.depth ||
			    fit->path.steps[depth] != fits->at->path.steps[depth])
				return depth;
}

static inline void drop_fits(struct fits *fits, size_t first, size_t end)
{
	memmove(fits->at + first, fits->at + end, (fits->count - end) * sizeof(*fits->at));
	fits->count -= end - first;
}

/* A place that none of the fits has. */
static inline uint8_t next_place(const struct fits *fits)
{
	uint64_t taken = 0;

	for (size_t i = 0; i < fits->count; i++)
		taken |= BIT_ULL(fits->at[i].place);
	return ~taken ? (uint8_t)__builtin_ctzll(~taken) : 0;
}

#endif
