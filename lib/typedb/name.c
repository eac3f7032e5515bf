// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells a type as C does. */
#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

#include "lib/dwarf/import/template.h"
#include "lib/typedb/type.h"

static const char *keyword(Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_class_type:
		return "class ";
	case DW_TAG_union_type:
	case DW_TAG_variant_part:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

static const char *simple_name(const struct dws_type *type)
{
	Dwarf_Die *die = &type_cache(type)->die;
	const char *tag;

	if (type->name || type->typedef_name)
		return type->name ?: type->typedef_name;
	tag = dwarf_diename(die);
	return arena_format(&type->debug->arena, "%s%s%s%s", keyword(die),
			    tag ? scope_prefix(type->debug, die) : "", tag ?: "<anonymous>",
			    tag ? template_arguments(type->debug, die, tag) : "");
}

static const char *pointer_sign(const struct dws_type *type)
{
	int tag = dwarf_tag(&type_cache(type)->die);

	return tag == DW_TAG_rvalue_reference_type ? "&&" :
	       tag == DW_TAG_reference_type	   ? "&" :
						     "*";
}

/* Wraps @inner, the declarator so far, in what @type adds to it. */
static const char *declarator(const struct dws_type *type, const char *inner)
{
	struct arena *arena = &type->debug->arena;

	if (type->kind == TYPE_POINTER)
		return arena_format(arena, "%s%s", pointer_sign(type), inner);
	if (*inner == '*' || *inner == '&')
		inner = arena_format(arena, "(%s)", inner) ?: "";
	if (type->kind == TYPE_FUNCTION)
		return arena_format(arena, "%s()", inner);
	if (!type->size || !type->target->size)
		return arena_format(arena, "%s[]", inner);
	return arena_format(arena, "%s[%" PRIu64 "]", inner, type->size / type->target->size);
}

static bool is_derived(const struct dws_type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ||
	       type->kind == TYPE_FUNCTION;
}

static const char *spell(const struct dws_type *type)
{
	struct arena *arena = &type->debug->arena;
	const char *inner = "", *base;

	for (unsigned int depth = 0; inner && is_derived(type) && depth < MAX_TYPE_DEPTH; depth++) {
		inner = declarator(type, inner);
		type = type_target(type);
	}
	base = is_derived(type) ? "..." : simple_name(type);
	if (!base || !inner)
		return NULL;
	return *inner ? arena_format(arena, "%s%s%s", base, *inner == '[' ? "" : " ", inner) : base;
}

const char *type_name(const struct dws_type *type)
{
	if (!type->name)
		type_cache(type)->name = spell(type);
	return type->name;
}

static uint64_t hash_tag(struct debug *debug, Dwarf_Die *die)
{
	const char *tag = dwarf_diename(die) ?: "";
	uint64_t hash = hash_text(HASH_START, scope_prefix(debug, die));

	return hash_text(hash_text(hash, tag), template_arguments(debug, die, tag));
}

uint64_t type_name_hash(const struct dws_type *type)
{
	if (!type->name_hash)
		type_cache(type)->name_hash = type->typedef_name ?
						      hash_text(HASH_START, type->typedef_name) :
						      hash_tag(type->debug, &type_cache(type)->die);
	return type->name_hash;
}
