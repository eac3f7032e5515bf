// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a class's virtual functions and virtual bases by their places in its table. */
#include "lib/typedb/vtable.h"

#include <string.h>

/* One search looks at no more classes than this. */
#define MAX_CLASSES 64

static bool is_primary_base(const struct member *member)
{
	return member && !member->name && !member->offset && member->type->kind == TYPE_STRUCT;
}

const struct type *vtable_owner(const struct fit *fit)
{
	const struct path *path = &fit->path;
	unsigned int depth = path->depth;
	const struct member *last = depth ? path->steps[--depth] : NULL;

	/* gcc calls it _vptr.name, and clang _vptr$name. */
	if (!last || !last->name || last->name[0] != '_' || strncmp(last->name, "_vptr", 5) != 0)
		return NULL;
	while (depth && is_primary_base(path->steps[depth - 1]))
		depth--;
	while (depth && !path->steps[depth - 1])
		depth--;
	return type_element(depth ? path->steps[depth - 1]->type : fit->type);
}

/* A class's table begins with that of its primary base. */
static const struct type *search(const struct type *owner, int64_t offset, unsigned int *classes)
{
	const struct type *found = NULL;

	if (++*classes > MAX_CLASSES)
		return NULL;
	for (uint32_t i = 0; i < owner->related_count; i++)
		if (owner->related[i].offset == offset)
			return owner->related[i].type;
	for (uint32_t i = 0; i < owner->member_count && !found; i++)
		if (is_primary_base(&owner->members[i]))
			found = search(owner->members[i].type, offset, classes);
	return found;
}

const struct type *vtable_entry(const struct type *owner, int64_t offset)
{
	unsigned int classes = 0;

	return search(owner, offset, &classes);
}
