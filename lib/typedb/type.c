// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a type from its DIE. */
#include "lib/typedb/type.h"

#include <dwarf.h>

#include "lib/dwarf/import/array.h"

/* Its lazy fields are all filled, so no thread ever writes to it. */
const struct dws_type void_type = {
	.kind = TYPE_VOID,
	.target = &void_type,
	.name = "void",
	.name_hash = 1,
	.layout_hash = 1,
	.members_read = true,
};

const struct dws_type *type_of(struct debug *debug, Dwarf_Die *entity)
{
	Dwarf_Die die;

	return die_reference(entity, DW_AT_type, &die) ? type_at(debug, &die) : &void_type;
}

static enum type_kind base_kind(Dwarf_Die *die)
{
	uint64_t encoding = die_number(die, DW_AT_encoding, DW_ATE_signed);

	return encoding == DW_ATE_float || encoding == DW_ATE_complex_float ? TYPE_FLOAT :
									      TYPE_INTEGER;
}

static void describe(struct dws_type *type, int tag)
{
	unsigned int word = type->debug->image->arch->word_size;
	uint64_t size = die_number(&type->die, DW_AT_byte_size, 0);

	type->size = size < MAX_TYPE_SIZE ? size : 0;
	switch (tag) {
	case DW_TAG_base_type:
		type->kind = base_kind(&type->die);
		break;
	case DW_TAG_enumeration_type:
	case DW_TAG_subrange_type:
	case DW_TAG_set_type:
		type->kind = TYPE_INTEGER;
		break;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		type->kind = TYPE_POINTER;
		type->size = type->size ?: word;
		break;
	case DW_TAG_ptr_to_member_type:
		type->kind = TYPE_INTEGER;
		type->size =
			type_of(type->debug, &type->die)->kind == TYPE_FUNCTION ? 2 * word : word;
		break;
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		type->kind = TYPE_FUNCTION;
		break;
	case DW_TAG_array_type:
	case DW_TAG_string_type:
		read_array(type);
		break;
	case DW_TAG_variant_part:
	case DW_TAG_union_type:
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		type->kind = tag == DW_TAG_union_type || tag == DW_TAG_variant_part ? TYPE_UNION :
										      TYPE_STRUCT;
		type->is_variants = tag == DW_TAG_variant_part;
		type->declared = dwarf_hasattr(&type->die, DW_AT_declaration);
		break;
	}
}

static const struct dws_type *name_untagged(struct debug *debug, Dwarf_Die *typedef_die,
					    const struct dws_type *type)
{
	struct dws_type *named;

	if ((!type_is_aggregate(type) && type->kind != TYPE_INTEGER) || type->typedef_name ||
	    dwarf_diename(&type_cache(type)->die))
		return type;
	named = arena_copy(&debug->arena, type, sizeof(*type));
	if (!named)
		return type;
	named->typedef_name = arena_format(&debug->arena, "%s%s", scope_prefix(debug, typedef_die),
					   dwarf_diename(typedef_die) ?: "");
	named->name = NULL;
	named->name_hash = named->layout_hash = 0;
	return named;
}

static const struct dws_type *make_type(struct debug *debug, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	struct dws_type *type;
	Dwarf_Attribute attr;
	Dwarf_Die unit_type;

	switch (tag) {
	case DW_TAG_typedef:
		return name_untagged(debug, die, type_of(debug, die));
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
	case DW_TAG_packed_type:
		return type_of(debug, die);
	case DW_TAG_subrange_type:
		/* Ada and Pascal store a range in as few bytes as it needs. */
		if (!dwarf_hasattr(die, DW_AT_byte_size))
			return type_of(debug, die);
		break;
	}
	if (dwarf_formref_die(dwarf_attr(die, DW_AT_signature, &attr), &unit_type))
		return type_at(debug, &unit_type);
	type = arena_new(&debug->arena, struct dws_type, 1);
	if (!type)
		return &void_type;
	type->debug = debug;
	type->die = *die;
	describe(type, tag);
	return type->kind == TYPE_VOID ? &void_type : type;
}

struct known_type {
	uint64_t key;
	const struct dws_type *type;
};

const struct dws_type *type_at(struct debug *debug, Dwarf_Die *die)
{
	struct known_type *known = table_find(&debug->types, (uintptr_t)die->addr);

	if (known)
		return known->type;
	if (debug->type_depth == MAX_TYPE_DEPTH)
		return &void_type;
	known = debug_add(debug, &debug->types, (uintptr_t)die->addr, sizeof(*known));
	if (!known)
		return &void_type;
	known->type = &void_type; /* what a cycle finds */
	debug->type_depth++;
	known->type = make_type(debug, die);
	debug->type_depth--;
	return known->type;
}

const struct dws_type *type_target(const struct dws_type *type)
{
	if (!type->target)
		type_cache(type)->target = type_of(type->debug, &type_cache(type)->die);
	return type->target;
}
