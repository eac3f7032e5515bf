// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Imports a struct, class or union, with its base classes, its variants and its virtual table. */
#include <dwarf.h>

#include "lib/dwarf/import/containers.h"
#include "lib/dwarf/location.h"

#define MAX_OFFSET BIT_ULL(48)
#define MAX_FIELD_BITS 128

bool member_offset(const struct entry *entry, uint64_t *offset)
{
	struct reader expression;

	*offset = 0;
	if (!entry_has(entry, AT_data_member_location) ||
	    entry_constant(entry, AT_data_member_location, offset))
		return *offset < MAX_OFFSET;
	if (!read_expression(entry, AT_data_member_location, &expression) ||
	    read_uint(&expression, 1) != DW_OP_plus_uconst)
		return false;
	*offset = read_uleb128(&expression);
	return !expression.left && !expression.overrun && *offset < MAX_OFFSET;
}

/* DW_AT_bit_offset counts from the most significant bit of the unit, and may be negative. */
static uint64_t first_bit(const struct entry *entry, const struct member *member, uint64_t bits)
{
	uint64_t unit_bits = entry_number(entry, AT_byte_size, member->type->size) * 8;
	uint64_t from_top = entry_number(entry, AT_bit_offset, 0);

	if (!entry_has(entry, AT_bit_offset))
		return entry_number(entry, AT_data_bit_offset, member->offset * 8);
	return member->offset * 8 +
	       (entry->die.unit->bytes.big_endian ? from_top : unit_bits - from_top - bits);
}

bool import_member(struct import import, const struct entry *entry, struct member *member)
{
	uint64_t bits = entry_number(entry, AT_bit_size, 0);

	*member = (struct member){ 0 };
	if (entry_has(entry, AT_declaration) || !member_offset(entry, &member->offset))
		return false;
	member->name = entry_name(entry);
	__builtin_prefetch(member->name);
	member->type = import_complete(import, import_type_of(import, entry));
	if (bits && bits <= MAX_FIELD_BITS) {
		uint64_t first = first_bit(entry, member, bits) % (MAX_OFFSET * 8);

		member->offset = first / 8;
		member->bit_offset = first % 8;
		member->bit_size = (uint8_t)bits;
	}
	return true;
}

static void add_member(struct import import, const struct entry *entry, const struct entry *parent)
{
	uint64_t variant_case = entry_number(parent, AT_discr_value, UINT64_MAX);
	struct member member;

	if (!import_member(import, entry, &member))
		return;
	member.has_case = variant_case <= INT32_MAX;
	member.variant_case = member.has_case ? (uint32_t)variant_case : 0;
	import.debug->arena.failed |= !vec_push(&import.debug->members, member);
}

/*
 * A virtual function's entry lies at or after the address in the vtable pointer, and a virtual
 * base's offset lies before it. Destructors are skipped: each has two entries, and clang gives the
 * index of neither.
 */
static void add_virtual(struct import import, const struct entry *entry)
{
	bool is_base = entry->tag == DW_TAG_inheritance;
	struct related_type related;
	struct reader expression;
	uint64_t number;

	if (!read_expression(entry, is_base ? AT_data_member_location : AT_vtable_elem_location,
			     &expression) ||
	    !first_constant(entry->die.unit, expression, &number) || number >= MAX_OFFSET ||
	    (is_base ? !number : *(entry_name(entry) ?: "~") == '~'))
		return;
	import.by_reference = true;
	related.type = is_base ? import_type_of(import, entry) : import_type(import, entry);
	related.offset = (int64_t)number * (is_base ? -1 : import.debug->image->arch->word_size);
	import.debug->arena.failed |= !vec_push(&import.debug->related, related);
}

static const struct type *import_members(struct import import, struct cursor *cursor,
					 const struct entry *entry, struct type *draft,
					 const struct qualified_name *name);

/* The variants of a Rust enum overlay the whole of it, as an anonymous union. */
static void add_variants(struct import import, struct cursor *cursor, const struct entry *part,
			 uint64_t size)
{
	struct type draft = { .kind = TYPE_UNION, .size = size, .is_variants = true };
	struct qualified_name name;
	struct member member = { 0 };
	uint64_t key;

	if (part->depth > MAX_TYPE_DEPTH)
		return;
	name = import_name(part, NULL, &draft, &key);
	member.type = import_members(import, cursor, part, &draft, &name);
	import.debug->arena.failed |= !vec_push(&import.debug->members, member);
}

static void add_children(struct import import, struct cursor *cursor, const struct entry *parent,
			 uint64_t size)
{
	cursor_for_each_child(child, cursor, parent) {
		if (entry_has(&child, AT_virtuality))
			add_virtual(import, &child);
		if (child.tag == DW_TAG_member || child.tag == DW_TAG_inheritance)
			add_member(import, &child, parent);
		else if (child.tag == DW_TAG_variant && parent->tag != DW_TAG_variant)
			add_children(import, cursor, &child, size);
		else if (child.tag == DW_TAG_variant_part)
			add_variants(import, cursor, &child, size);
	}
}

/* The members collect on the thread's stacks, above those of the outer types still being read. */
static const struct type *import_members(struct import import, struct cursor *cursor,
					 const struct entry *entry, struct type *draft,
					 const struct qualified_name *name)
{
	struct debug *debug = import.debug;
	size_t first_member = debug->members.count, first_related = debug->related.count;

	add_children(import, cursor, entry, draft->size);
	draft->member_count = (uint32_t)(debug->members.count - first_member);
	draft->members = draft->member_count ? &debug->members.at[first_member] : NULL;
	draft->related_count = (uint32_t)(debug->related.count - first_related);
	draft->related = draft->related_count ? &debug->related.at[first_related] : NULL;
	debug->members.count = first_member;
	debug->related.count = first_related;
	return import_add(import, draft, name);
}

static struct type_source place_of(struct die die)
{
	const struct unit_reader *unit = die.unit;
	bool in_alt = dwarf_cu_getdwarf(unit->die.cu) == unit->debug->alt;

	return (struct type_source){ unit->offset + (uint64_t)(die.at - unit->bytes.at), unit->host,
				     unit->apart ? SOURCE_TYPES :
				     in_alt	 ? SOURCE_ALT :
						   SOURCE_INFO };
}

/*
 * A declaration refers to its definition by name only if that is in the home unit, and no other
 * definition there has the name. Otherwise it refers to the DIE's offset.
 */
static struct type_source source_of(struct import import, const struct entry *entry,
				    const struct entry *alias, uint64_t key)
{
	if (entry_has(entry, AT_declaration))
		return (struct type_source){ key, NO_UNIT,
					     import.home ? SOURCE_AT_HOME : SOURCE_IN_CATALOG };
	if (import.home && home_definition(import.home, key) == entry->die.at)
		return (struct type_source){ key, NO_UNIT, SOURCE_AT_HOME };
	return place_of(alias ? alias->die : entry->die);
}

/* Makes the element the only member of its storage. It has no name, as a base class has none. */
static bool hold_element(struct import import, struct type *storage, struct member *element)
{
	element->type = import_complete(import, storage->target);
	storage->target = NULL;
	if (element->type->size != storage->size)
		return false;
	storage->members = element;
	storage->member_count = 1;
	return true;
}

const struct type *import_aggregate(struct import import, const struct entry *entry,
				    const struct entry *alias)
{
	const struct language *language = entry->die.unit->language;
	struct type draft = { .kind = entry->tag == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT };
	struct cursor cursor = cursor_below(entry);
	struct member element = { 0 };
	uint64_t key, size = entry_number(entry, AT_byte_size, 0);
	struct qualified_name name = import_name(entry, alias, &draft, &key);
	/*
	 * In C and C++ a struct without a tag cannot refer to itself. It is read whole, so that the
	 * units share what points to it. A chain of such structs ends at the second one.
	 */
	bool declares = (name.text && (!alias || import.is_pointee)) || !language->c_arguments;

	draft.role = container_role(entry, alias ? NULL : entry_name(entry));
	if (entry_has(entry, AT_declaration) || (import.by_reference && declares)) {
		draft.declared = true;
		draft.source = source_of(import, entry, alias, key);
		return import_add(import, &draft, &name);
	}
	draft.size = size < MAX_TYPE_SIZE ? size : 0;
	draft.is_plain_c = language->is_plain_c;
	import = (struct import){ .debug = import.debug,
				  .home = import.home,
				  .is_pointee = import.is_pointee || import.by_reference };
	draft.target = import_content(import, entry, draft.role);
	if (draft.role == CONTAINER_STORAGE && draft.target &&
	    hold_element(import, &draft, &element))
		return import_add(import, &draft, &name);
	return import_members(import, &cursor, entry, &draft, &name);
}
