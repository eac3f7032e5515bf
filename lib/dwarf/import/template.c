// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells the arguments of a template from their DIEs, without reading any type. */
#include "lib/dwarf/import/template.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"

/* Arguments that repeat each other double the length of a name at each level. */
#define MAX_STEPS 1024

struct speller {
	struct arena *arena; /* It is marked when memory runs out. */
	VEC(char) text;
	unsigned int steps;
	bool with_scopes;
	bool in_doubt; /* the text leaves something out */
};

static void put(struct speller *speller, const char *text)
{
	for (; *text; text++)
		speller->arena->failed |= !vec_push(&speller->text, *text);
}

static void put_number(struct speller *speller, const struct entry *entry, enum attribute attribute)
{
	char text[sizeof("-9223372036854775808")];
	uint64_t number = 0;

	speller->in_doubt |= !entry_constant(entry, attribute, &number);
	snprintf(text, sizeof(text), "%" PRId64, (int64_t)number);
	put(speller, text);
}

static bool is_parameter(const struct entry *entry)
{
	return entry->tag == DW_TAG_template_type_parameter ||
	       entry->tag == DW_TAG_template_value_parameter ||
	       entry->tag == DW_TAG_GNU_template_template_param ||
	       entry->tag == DW_TAG_GNU_template_parameter_pack;
}

/* If @entry refers to a type unit, the template parameters are there. */
static const struct entry *instance_of(const struct entry *entry, struct entry *room)
{
	return entry_follow(entry, AT_signature, room) ? room : entry;
}

/* clang puts the parameters before all other children. */
bool lacks_template_arguments(const struct entry *entry, const char *name)
{
	struct entry room, first;
	struct cursor cursor;

	if (!entry->die.unit->language->templates || strchr(name, '<'))
		return false;
	entry = instance_of(entry, &room);
	cursor = cursor_below(entry);
	return cursor_next_child(&cursor, entry, &first) && is_parameter(&first);
}

static void put_type_of(struct speller *speller, const struct entry *entity,
			enum attribute attribute);

static const char *template_name(const struct entry *parameter)
{
	Dwarf_Die die = entry_libdw(parameter);
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr(&die, DW_AT_GNU_template_name, &attr)) ?: "";
}

static void put_list(struct speller *speller, const struct entry *parent, const char **separator)
{
	struct cursor cursor = cursor_below(parent);

	cursor_for_each_child(child, &cursor, parent) {
		if ((!is_parameter(&child) && child.tag != DW_TAG_formal_parameter) ||
		    ++speller->steps > MAX_STEPS)
			return;
		if (child.tag == DW_TAG_GNU_template_parameter_pack) {
			put_list(speller, &child, separator);
			continue;
		}
		put(speller, *separator);
		*separator = ", ";
		if (child.tag == DW_TAG_template_value_parameter)
			put_number(speller, &child, AT_const_value);
		else if (child.tag == DW_TAG_GNU_template_template_param)
			put(speller, template_name(&child));
		else
			put_type_of(speller, &child, AT_type);
	}
}

static void put_enclosed(struct speller *speller, const struct entry *parent, const char *open,
			 const char *close)
{
	const char *separator = "";

	put(speller, open);
	put_list(speller, parent, &separator);
	put(speller, close);
}

static void put_instance(struct speller *speller, const struct entry *type, const char *name)
{
	struct entry room;

	put(speller, name);
	if (lacks_template_arguments(type, name))
		put_enclosed(speller, instance_of(type, &room), "<", ">");
}

static void put_scope(struct speller *speller, const struct qualified_name *scope)
{
	if (!scope)
		return;
	put_scope(speller, scope->scope);
	put(speller, scope->text);
	put(speller, "::");
}

static void put_named(struct speller *speller, const struct entry *type)
{
	const char *name = aggregate_name(type);

	speller->in_doubt |= !name;
	if (speller->with_scopes)
		put_scope(speller, scope_name_around(type));
	put_instance(speller, type, name ?: "<anonymous>");
}

/* What a derived type adds after the type that it is made from; NULL for any other type. */
static const char *suffix_of(unsigned int tag)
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

static void put_bounds(struct speller *speller, const struct entry *array)
{
	struct cursor cursor = cursor_below(array);

	cursor_for_each_child(subrange, &cursor, array) {
		if (++speller->steps > MAX_STEPS)
			return;
		put(speller, "[");
		if (entry_has(&subrange, AT_count))
			put_number(speller, &subrange, AT_count);
		put(speller, "]");
	}
}

static void put_type_of(struct speller *speller, const struct entry *entity,
			enum attribute attribute)
{
	struct entry type;

	if (++speller->steps > MAX_STEPS)
		return;
	if (!entry_follow_inherited(entity, attribute, &type)) {
		put(speller, "void");
		return;
	}
	if (!suffix_of(type.tag)) {
		put_named(speller, &type);
		return;
	}
	put_type_of(speller, &type, AT_type);
	put(speller, suffix_of(type.tag));
	if (type.tag == DW_TAG_array_type) {
		put_bounds(speller, &type);
	} else if (type.tag == DW_TAG_subroutine_type) {
		put_enclosed(speller, &type, "(", ")");
	} else if (type.tag == DW_TAG_ptr_to_member_type) {
		put_type_of(speller, &type, AT_containing_type);
		put(speller, "::*");
	}
}

/* False when memory runs out. */
static bool spell(struct speller *speller, const struct entry *entry, const char *name)
{
	speller->arena = &entry->die.unit->debug->arena;
	put_instance(speller, entry, name);
	speller->arena->failed |= !vec_push(&speller->text, '\0');
	return !speller->arena->failed;
}

/* An instance that cannot be spelt in full gets its DIE's offset, so that it equals no other. */
const char *spell_instance(const struct entry *entry, const char *name)
{
	struct speller speller = { .with_scopes = true };
	const char *text = NULL;
	struct entry room;
	Dwarf_Die die = entry_libdw(instance_of(entry, &room));

	if (spell(&speller, entry, name))
		text = speller.in_doubt || speller.steps > MAX_STEPS ?
			       arena_format(speller.arena, "%s@%#" PRIx64, speller.text.at,
					    dwarf_dieoffset(&die)) :
			       arena_copy(speller.arena, speller.text.at, speller.text.count);
	vec_free(&speller.text);
	return text ?: name;
}

uint64_t hash_instance(uint64_t hash, const struct entry *entry, const char *name)
{
	struct speller speller = { 0 };

	if (lacks_template_arguments(entry, name) && spell(&speller, entry, name))
		name = speller.text.at;
	hash = hash_string(hash, name);
	vec_free(&speller.text);
	return hash;
}
