// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the prototype of an inlined function, once for all of its copies. */
#include "lib/dwarf/accessor.h"

#include <dwarf.h>

static const struct dws_type *pointed_at(struct debug *debug, Dwarf_Die *entity)
{
	const struct dws_type *type = type_of(debug, entity);

	return type->kind == TYPE_POINTER ? type_target(type) : NULL;
}

static void read_parameters(struct debug *debug, Dwarf_Die *function, struct accessor *accessor)
{
	bool takes_void = false, takes_aggregate = false;

	die_for_each_child(die, function) {
		const struct dws_type *target;

		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			break;
		target = pointed_at(debug, &die);
		if (!target)
			continue;
		takes_void |= target->kind == TYPE_VOID;
		takes_aggregate |= type_is_aggregate(target);
		if (accessor->object_count < MAX_ACCESSOR_OBJECTS)
			accessor->objects[accessor->object_count++] = target;
	}
	accessor->takes_memory = takes_void && !takes_aggregate;
}

static bool has_void_pointer(struct debug *debug, Dwarf_Die *block)
{
	die_for_each_child(die, block) {
		const struct dws_type *target =
			dwarf_tag(&die) == DW_TAG_variable ? pointed_at(debug, &die) : NULL;

		if (target && target->kind == TYPE_VOID)
			return true;
	}
	return false;
}

/* The kernel's macro is a statement expression, and so a block. */
static bool finds_container(struct debug *debug, Dwarf_Die *function)
{
	die_for_each_child(die, function)
		if (dwarf_tag(&die) == DW_TAG_lexical_block && has_void_pointer(debug, &die))
			return true;
	return false;
}

static void describe(struct debug *debug, Dwarf_Die *function, struct accessor *accessor)
{
	const struct dws_type *result = pointed_at(debug, function);

	read_parameters(debug, function, accessor);
	if (!result || !type_is_aggregate(result))
		return;
	accessor->result = result;
	accessor->finds_container = finds_container(debug, function);
}

static struct accessor *read_accessor(struct debug *debug, Dwarf_Die *call, uint64_t key)
{
	struct accessor *accessor;
	Dwarf_Die function;

	if (!die_reference(call, DW_AT_abstract_origin, &function))
		return NULL;
	key = key ?: (uintptr_t)function.addr;
	accessor = table_find(&debug->accessors, key);
	if (accessor)
		return accessor;
	accessor = debug_add(debug, &debug->accessors, key, sizeof(*accessor));
	if (accessor)
		describe(debug, &function, accessor);
	return accessor;
}

const struct accessor *accessor_of(struct debug *debug, Dwarf_Die *call, uint64_t key)
{
	const struct accessor *accessor = key ? table_find(&debug->accessors, key) : NULL;

	accessor = accessor ?: read_accessor(debug, call, key);
	return accessor && (accessor->result || accessor->takes_memory) ? accessor : NULL;
}
