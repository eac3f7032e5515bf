// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a class's virtual functions and virtual bases by their places in its table. */
#include "lib/dwarf/import/vtable.h"

#include <dwarf.h>
#include <string.h>

/* Of the classes that one search looks at. */
#define MAX_CLASSES 64

static bool is_primary_base(const struct member *member)
{
	return member && !member->name && !member->offset && member->type->kind == TYPE_STRUCT;
}

const struct dws_type *vtable_owner(const struct fit *fit)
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

/* The first constant of an attribute's expression. */
static bool constant_in(Dwarf_Die *die, unsigned int name, uint64_t *number)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(die, name, &attr) || dwarf_getlocation(&attr, &ops, &count))
		return false;
	for (size_t i = 0; i < count; i++) {
		bool literal = ops[i].atom >= DW_OP_lit0 && ops[i].atom <= DW_OP_lit31;

		*number = literal ? ops[i].atom - (uint64_t)DW_OP_lit0 : ops[i].number;
		if (literal || (ops[i].atom >= DW_OP_const1u && ops[i].atom <= DW_OP_consts))
			return true;
	}
	return false;
}

/* A destructor has two entries, and clang gives it the number of neither. */
static const struct dws_type *entry_of(struct debug *debug, Dwarf_Die *die, int64_t offset)
{
	uint64_t number;

	if (!dwarf_hasattr(die, DW_AT_virtuality))
		return NULL;
	if (dwarf_tag(die) == DW_TAG_inheritance)
		return offset < 0 && constant_in(die, DW_AT_data_member_location, &number) &&
				       number == -(uint64_t)offset ?
			       type_of(debug, die) :
			       NULL;
	if (offset < 0 || !constant_in(die, DW_AT_vtable_elem_location, &number) ||
	    number * debug->image->arch->word_size != (uint64_t)offset ||
	    *(dwarf_diename(die) ?: "~") == '~')
		return NULL;
	return type_at(debug, die);
}

/* A class's table begins with that of its primary base. */
static const struct dws_type *search(const struct dws_type *owner, int64_t offset,
				     unsigned int *classes)
{
	const struct dws_type *found = NULL;
	const struct member *members;
	size_t count;

	if (++*classes > MAX_CLASSES)
		return NULL;
	die_for_each_child(die, &type_cache(owner)->die) {
		found = entry_of(owner->debug, &die, offset);
		if (found)
			return found;
	}
	members = type_members(owner, &count);
	for (size_t i = 0; i < count && !found; i++)
		if (is_primary_base(&members[i]))
			found = search(members[i].type, offset, classes);
	return found;
}

const struct dws_type *vtable_entry(const struct dws_type *owner, int64_t offset)
{
	unsigned int classes = 0;

	return search(owner, offset, &classes);
}
