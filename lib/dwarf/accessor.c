// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the prototype of an inlined function, once for all of its copies. */
#include "lib/dwarf/accessor.h"

#include <dwarf.h>

static const struct accessor shows_nothing;

/* The result may be only a declaration. */
static const struct type *pointed_at(struct home *home, const struct entry *entity)
{
	const struct type *type = type_of(home, entity);

	return type->kind == TYPE_POINTER ? type->target : NULL;
}

static void read_parameters(struct home *home, const struct entry *function,
			    struct accessor *accessor)
{
	struct cursor cursor = cursor_below(function);
	bool takes_void = false, takes_aggregate = false;

	cursor_for_each_child(child, &cursor, function) {
		const struct type *target;

		if (child.tag != DW_TAG_formal_parameter)
			break;
		target = pointed_at(home, &child);
		if (!target)
			continue;
		takes_void |= target->kind == TYPE_VOID;
		takes_aggregate |= type_is_aggregate(target);
		if (accessor->object_count < MAX_ACCESSOR_OBJECTS)
			accessor->objects[accessor->object_count++] = target;
	}
	accessor->takes_memory = takes_void && !takes_aggregate;
}

/* The kernel's container_of() is a statement expression, and so a block, with a void pointer. */
static bool finds_container(struct home *home, const struct entry *function)
{
	struct cursor cursor = cursor_below(function);

	cursor_for_each_child(block, &cursor, function) {
		if (block.tag != DW_TAG_lexical_block)
			continue;
		cursor_for_each_child(child, &cursor, &block)
			if (child.tag == DW_TAG_variable && pointed_at(home, &child) == &void_type)
				return true;
	}
	return false;
}

static const struct accessor *read_accessor(struct home *home, const struct entry *call)
{
	struct accessor accessor = { 0 };
	const struct type *result;
	struct entry function;

	if (!entry_follow(call, AT_abstract_origin, &function))
		return &shows_nothing;
	read_parameters(home, &function, &accessor);
	result = pointed_at(home, &function);
	if (result && type_is_aggregate(result)) {
		accessor.result = result;
		accessor.finds_container = finds_container(home, &function);
	}
	if (!accessor.result && !accessor.takes_memory)
		return &shows_nothing;
	return arena_copy(&home->debug->home_arena, &accessor, sizeof(accessor)) ?: &shows_nothing;
}

const struct accessor *accessor_of(struct home *home, const struct entry *call)
{
	uint64_t key = (uintptr_t)entry_target(call, AT_abstract_origin);
	const struct accessor *accessor = table_find(&home->accessors, key);

	if (!accessor) {
		accessor = read_accessor(home, call);
		table_put(&home->accessors, key, accessor);
	}
	return accessor == &shows_nothing ? NULL : accessor;
}
