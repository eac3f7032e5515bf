// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Whether two types, perhaps from two units, are one; and the definition of a declared type. */
#include <dwarf.h>
#include <string.h>

#include "lib/typedb/type.h"

/* From the members' own DIEs, so that comparing two structs reads no other type. */
static uint64_t layout_hash(const struct dws_type *type)
{
	uint64_t hash = type->size;

	if (type->layout_hash)
		return type->layout_hash;
	die_for_each_child(die, &type_cache(type)->die) {
		if (dwarf_tag(&die) != DW_TAG_member || dwarf_hasattr(&die, DW_AT_declaration))
			continue;
		hash = hash_text(hash, dwarf_diename(&die) ?: "");
		/* DWARF 4 and 5 place a bit-field differently. */
		hash = hash_number(hash, die_number(&die, DW_AT_bit_size, 0) ?:
						 die_number(&die, DW_AT_data_member_location, 0));
	}
	type_cache(type)->layout_hash = hash | 1;
	return type->layout_hash;
}

static bool same_within(const struct dws_type *a, const struct dws_type *b, unsigned int depth)
{
	if (a == b)
		return true;
	if (a->kind != b->kind || depth > MAX_TYPE_DEPTH)
		return false;
	if (a->declared || b->declared)
		return type_name_hash(a) == type_name_hash(b);
	if (a->size != b->size)
		return false;
	if (type_is_aggregate(a))
		return type_name_hash(a) == type_name_hash(b) && layout_hash(a) == layout_hash(b);
	if (a->kind == TYPE_INTEGER || a->kind == TYPE_FLOAT)
		return type_name_hash(a) == type_name_hash(b);
	return same_within(type_target(a), type_target(b), depth + 1);
}

bool type_same(const struct dws_type *a, const struct dws_type *b)
{
	if (a->layout_hash && b->layout_hash)
		return a->layout_hash == b->layout_hash && a->name_hash == b->name_hash &&
		       a->kind == b->kind;
	return same_within(a, b, 0);
}

uint64_t type_id(const struct dws_type *type)
{
	if (type_is_aggregate(type))
		return hash_number(type_name_hash(type), layout_hash(type));
	return hash_number(hash_text(HASH_START, type_name(type) ?: ""), type->size);
}

/* A name from an anonymous namespace means another type in each unit. */
static bool may_define(const struct dws_type *type, const struct dws_type *declared)
{
	return type->kind == declared->kind && !type->declared &&
	       type_name_hash(type) == type_name_hash(declared) &&
	       (type->die.cu == declared->die.cu ||
		!strstr(type_name(declared) ?: "", ANONYMOUS_NAMESPACE));
}

/* A name with several layouts in the file has no definition that we can trust. */
static const struct dws_type *find_definition(const struct dws_type *declared)
{
	const struct dws_type *found = declared;
	const struct named_entry *entry, *end;

	entry = entries_named(&catalog(declared->debug)->definitions,
			      definition_key(declared->debug, &type_cache(declared)->die), &end);
	for (; entry != end; entry++) {
		const struct dws_type *type;
		Dwarf_Die die;

		if (!debug_die(declared->debug, entry->die, &die))
			continue;
		type = type_at(declared->debug, &die);
		if (!may_define(type, declared))
			continue;
		if (found == declared)
			found = type;
		else if (!type_same(found, type))
			return declared;
	}
	return found;
}

const struct dws_type *type_complete(const struct dws_type *type)
{
	if (!type->declared)
		return type;
	if (!type->definition)
		type_cache(type)->definition = find_definition(type);
	return type->definition;
}
