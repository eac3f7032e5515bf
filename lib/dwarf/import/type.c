// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows typedefs and qualifiers to a type, and imports each type's DIE once. */
#include <dwarf.h>

#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/import/scope.h"

/* The deepest recursion in importing a type. Each level takes up to 3 KiB of the stack. */
#define MAX_IMPORT_DEPTH 128

/* Stands in the table of imported DIEs for an aggregate whose members are being read. */
static const struct type unfinished;

const struct type *import_add(struct import import, const struct type *draft,
			      const struct qualified_name *name)
{
	const struct type *type = type_table_add(&import.debug->index->types, draft, name);

	import.debug->arena.failed |= !type;
	return type ?: &void_type;
}

static const char *keyword_of(const struct entry *entry)
{
	switch (entry->tag) {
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

struct qualified_name import_name(const struct entry *entry, const struct entry *alias,
				  struct type *draft, uint64_t *key)
{
	if (!alias) {
		draft->name = keyword_of(entry);
		return name_of_type(entry, entry_name(entry), key);
	}
	draft->name = "";
	*key = 0;
	return qualify(scope_name_around(alias), entry_name(alias) ?: "");
}

static uint64_t size_of(const struct entry *entry)
{
	uint64_t size = entry_number(entry, AT_byte_size, 0);

	return size < MAX_TYPE_SIZE ? size : 0;
}

static const struct type *import_target(struct import import, const struct entry *pointer)
{
	import.by_reference = true;
	return import_type_of(import, pointer);
}

static const struct type *import_scalar(struct import import, const struct entry *entry,
					const struct entry *alias)
{
	struct type draft = { .kind = TYPE_INTEGER, .size = size_of(entry) };
	uint64_t encoding = entry_number(entry, AT_encoding, DW_ATE_signed), key;
	unsigned int word = import.debug->image->arch->word_size;
	struct qualified_name name = import_name(entry, alias, &draft, &key);

	draft.is_complex = entry->tag == DW_TAG_base_type && encoding == DW_ATE_complex_float;
	if (draft.is_complex || (entry->tag == DW_TAG_base_type && encoding == DW_ATE_float))
		draft.kind = TYPE_FLOAT;
	if (entry->tag == DW_TAG_ptr_to_member_type)
		draft.size = import_target(import, entry)->kind == TYPE_FUNCTION ? 2 * word : word;
	return import_add(import, &draft, &name);
}

static const struct type *import_pointer(struct import import, const struct entry *entry,
					 const char *sign)
{
	struct type draft = { .kind = TYPE_POINTER,
			      .size = size_of(entry) ?: import.debug->image->arch->word_size,
			      .name = sign,
			      .target = import_target(import, entry) };

	return import_add(import, &draft, NULL);
}

static const struct type *make_type(struct import import, const struct entry *entry,
				    const struct entry *alias)
{
	switch (entry->tag) {
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_subrange_type:
	case DW_TAG_set_type:
	case DW_TAG_ptr_to_member_type:
		return import_scalar(import, entry, alias);
	case DW_TAG_pointer_type:
		return import_pointer(import, entry, "*");
	case DW_TAG_reference_type:
		return import_pointer(import, entry, "&");
	case DW_TAG_rvalue_reference_type:
		return import_pointer(import, entry, "&&");
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		return import_function(import, entry);
	case DW_TAG_array_type:
	case DW_TAG_string_type:
		return import_array(import, entry, alias);
	case DW_TAG_union_type:
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		return import_aggregate(import, entry, alias);
	default:
		return &void_type;
	}
}

/*
 * If @entry only stands for another type, as a typedef does, returns the attribute that leads to
 * that type. Otherwise returns AT_OTHER.
 */
static enum attribute way_on(const struct entry *entry)
{
	switch (entry->tag) {
	case DW_TAG_typedef:
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
	case DW_TAG_packed_type:
		return AT_type;
	case DW_TAG_subrange_type:
		/* Ada and Pascal store a range in as few bytes as it needs. */
		return entry_has(entry, AT_byte_size) ? AT_OTHER : AT_type;
	default:
		return entry_has(entry, AT_signature) ? AT_signature : AT_OTHER;
	}
}

/*
 * Returns the table of the types already read in @unit. If @unit is not the home unit, the rest of
 * this import goes on without a home.
 */
static struct table *enter_unit(struct import *import, struct unit_reader *unit)
{
	if (import->home && import->home->unit != unit)
		import->home = NULL;
	return import->home ? &import->home->types : &unit->types;
}

static uint64_t key_of(struct import import, const uint8_t *die)
{
	return (uint64_t)(uintptr_t)die << 4 | import.prototypes << 2 | import.is_pointee << 1 |
	       import.by_reference;
}

static const struct type *past_limit(struct import import, const struct entry *entry,
				     const struct entry *alias)
{
	struct type draft = { .kind = entry->tag == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT,
			      .size = size_of(entry),
			      .past_limit = true };
	struct qualified_name name;
	uint64_t key;

	if (!is_aggregate(entry))
		return &void_type;
	name = import_name(entry, alias, &draft, &key);
	return import_add(import, &draft, &name);
}

/* @entry is no typedef or qualifier. */
static const struct type *import_once(struct import import, const struct entry *entry,
				      const struct entry *alias)
{
	struct table *known = enter_unit(&import, entry->die.unit);
	uint64_t key = key_of(import, alias ? alias->die.at + 1 : entry->die.at);
	const struct type *type = table_find(known, key);

	if (type == &unfinished || (!type && import.debug->type_depth == MAX_IMPORT_DEPTH))
		return past_limit(import, entry, alias);
	if (type)
		return type;
	if (is_aggregate(entry) && !table_put(known, key, &unfinished))
		return &void_type;
	import.debug->type_depth++;
	type = make_type(import, entry, alias);
	import.debug->type_depth--;
	/* Without this record, a type that holds another one twice would double the work. */
	return table_put(known, key, type) ? type : &void_type;
}

const struct type *import_type(struct import import, const struct entry *entry)
{
	struct die typedef_die = { 0 };
	struct entry next, alias;
	enum attribute way;

	for (unsigned int hops = 0; (way = way_on(entry)); entry = &next) {
		enter_unit(&import, entry->die.unit);
		if (entry->tag == DW_TAG_typedef)
			typedef_die = entry->die;
		if (++hops == MAX_TYPE_DEPTH || !entry_follow_inherited(entry, way, &next))
			return &void_type;
	}
	if (import.debug->arena.failed || import.debug->home_arena.failed)
		return &void_type;
	if (!typedef_die.at || entry_with(entry, AT_name, &alias) ||
	    !entry_read(typedef_die, &alias))
		return import_once(import, entry, NULL);
	return import_once(import, entry, &alias);
}

/* Most references lead to a DIE that was imported before, and that need not be read again. */
const struct type *import_type_of(struct import import, const struct entry *entity)
{
	const struct type *type;
	struct table *known;
	struct entry entry;
	uint64_t key;

	entity = entry_with(entity, AT_type, &entry);
	if (!entity)
		return &void_type;
	known = enter_unit(&import, entity->die.unit);
	key = key_of(import, entry_target(entity, AT_type));
	type = table_find(known, key);
	if (type && type != &unfinished)
		return type;
	if (!entry_follow(entity, AT_type, &entry))
		return &void_type;
	type = import_type(import, &entry);
	if (!type->past_limit && (way_on(&entry) || entry.die.unit != entity->die.unit))
		table_put(known, key, type);
	return type;
}
