// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells the arguments of a template from their DIEs, without reading any type. */
#include "lib/dwarf/import/template.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/dwarf/language.h"
#include "lib/typedb/type.h"

/* Arguments that repeat each other double the length of a name at each level. */
#define MAX_STEPS 1024

struct speller {
	struct debug *debug; /* NULL if only @hash is wanted */
	VEC(char) text;
	uint64_t hash;
	unsigned int steps;
	bool in_doubt; /* the text leaves something out */
};

static void put(struct speller *speller, const char *text)
{
	speller->hash = hash_text(speller->hash, text);
	for (; speller->debug && *text; text++)
		speller->debug->arena.failed |= !vec_push(&speller->text, *text);
}

static void put_number(struct speller *speller, Dwarf_Die *die, unsigned int attribute)
{
	char text[sizeof("-9223372036854775808")];

	speller->in_doubt |= die_number(die, attribute, 0) != die_number(die, attribute, 1);
	snprintf(text, sizeof(text), "%" PRId64, (int64_t)die_number(die, attribute, 0));
	put(speller, text);
}

static bool is_parameter(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
	       tag == DW_TAG_GNU_template_template_param ||
	       tag == DW_TAG_GNU_template_parameter_pack;
}

/* clang puts the parameters before all other children. A type unit has them for its references. */
static bool lacks_arguments(const struct speller *speller, Dwarf_Die *die, const char *name,
			    Dwarf_Die *instance)
{
	Dwarf_Attribute attr;
	Dwarf_Die first;

	if (strchr(name, '<'))
		return false;
	if (!dwarf_formref_die(dwarf_attr(die, DW_AT_signature, &attr), instance))
		*instance = *die;
	return !dwarf_child(instance, &first) && is_parameter(&first) &&
	       language_of(speller->debug, instance)->templates;
}

static void put_type_of(struct speller *speller, Dwarf_Die *entity, unsigned int attribute);

static void put_list(struct speller *speller, Dwarf_Die *parent, const char **separator)
{
	die_for_each_child(die, parent) {
		Dwarf_Attribute attr;
		int tag = dwarf_tag(&die);

		if ((!is_parameter(&die) && tag != DW_TAG_formal_parameter) ||
		    ++speller->steps > MAX_STEPS)
			return;
		if (tag == DW_TAG_GNU_template_parameter_pack) {
			put_list(speller, &die, separator);
			continue;
		}
		put(speller, *separator);
		*separator = ", ";
		if (tag == DW_TAG_template_value_parameter)
			put_number(speller, &die, DW_AT_const_value);
		else if (tag == DW_TAG_GNU_template_template_param)
			put(speller,
			    dwarf_formstring(dwarf_attr(&die, DW_AT_GNU_template_name, &attr)) ?:
												 "");
		else
			put_type_of(speller, &die, DW_AT_type);
	}
}

static void put_enclosed(struct speller *speller, Dwarf_Die *parent, const char *open,
			 const char *close)
{
	const char *separator = "";

	put(speller, open);
	put_list(speller, parent, &separator);
	put(speller, close);
}

static void put_named(struct speller *speller, Dwarf_Die *type)
{
	const char *name = aggregate_name(type);
	Dwarf_Die instance;

	speller->in_doubt |= !name;
	if (speller->debug)
		put(speller, scope_prefix(speller->debug, type));
	put(speller, name ?: "<anonymous>");
	if (name && lacks_arguments(speller, type, name, &instance))
		put_enclosed(speller, &instance, "<", ">");
}

/* What a derived type adds after the type that it is made from; NULL for any other type. */
static const char *suffix_of(int tag)
{
	switch (tag) {
	case DW_TAG_pointer_type:
		return " *";
	case DW_TAG_reference_type:
		return " &";
	case DW_TAG_rvalue_reference_type:
		return " &&";
	case DW_TAG_const_type:
		return " const";
	case DW_TAG_volatile_type:
		return " volatile";
	case DW_TAG_restrict_type:
		return " restrict";
	case DW_TAG_ptr_to_member_type:
	case DW_TAG_subroutine_type:
		return " ";
	case DW_TAG_array_type:
	case DW_TAG_typedef:
		return "";
	default:
		return NULL;
	}
}

static void put_bounds(struct speller *speller, Dwarf_Die *array)
{
	die_for_each_child(subrange, array) {
		if (++speller->steps > MAX_STEPS)
			return;
		put(speller, "[");
		if (dwarf_hasattr(&subrange, DW_AT_count))
			put_number(speller, &subrange, DW_AT_count);
		put(speller, "]");
	}
}

static void put_type_of(struct speller *speller, Dwarf_Die *entity, unsigned int attribute)
{
	Dwarf_Die type;
	int tag;

	if (++speller->steps > MAX_STEPS)
		return;
	if (!die_reference(entity, attribute, &type)) {
		put(speller, "void");
		return;
	}
	tag = dwarf_tag(&type);
	if (!suffix_of(tag)) {
		put_named(speller, &type);
		return;
	}
	put_type_of(speller, &type, DW_AT_type);
	put(speller, suffix_of(tag));
	if (tag == DW_TAG_array_type) {
		put_bounds(speller, &type);
	} else if (tag == DW_TAG_subroutine_type) {
		put_enclosed(speller, &type, "(", ")");
	} else if (tag == DW_TAG_ptr_to_member_type) {
		put_type_of(speller, &type, DW_AT_containing_type);
		put(speller, "::*");
	}
}

/* An instance that cannot be spelt in full gets its DIE's offset, so that it equals no other. */
const char *template_arguments(struct debug *debug, Dwarf_Die *die, const char *name)
{
	struct speller speller = { .debug = debug };
	const char *text;
	Dwarf_Die instance;

	if (!lacks_arguments(&speller, die, name, &instance))
		return "";
	put_enclosed(&speller, &instance, "<", ">");
	text = arena_format(&debug->arena, "%.*s", (int)speller.text.count, speller.text.at ?: "");
	vec_free(&speller.text);
	if (text && (speller.in_doubt || speller.steps > MAX_STEPS))
		text = arena_format(&debug->arena, "%s@%#" PRIx64, text,
				    dwarf_dieoffset(&instance));
	return text ?: "";
}

uint64_t hash_instance(uint64_t hash, Dwarf_Die *die, const char *name)
{
	struct speller speller = { .hash = hash_text(hash, name) };
	Dwarf_Die instance;

	if (lacks_arguments(&speller, die, name, &instance))
		put_enclosed(&speller, &instance, "<", ">");
	return speller.hash;
}
