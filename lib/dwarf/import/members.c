// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the members of a struct, class or union, with its base classes and variants. */
#include <dwarf.h>

#include "lib/typedb/type.h"
#include "util/sort.h"

#define MAX_OFFSET BIT_ULL(48)

typedef VEC(struct member) member_vec;

/* False for a virtual base, whose place is known only at run time. */
static bool read_offset(Dwarf_Die *die, uint64_t *offset)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	*offset = 0;
	if (!dwarf_attr(die, DW_AT_data_member_location, &attr) || !dwarf_formudata(&attr, offset))
		return *offset < MAX_OFFSET;
	if (dwarf_getlocation(&attr, &ops, &count) || count != 1 || ops->atom != DW_OP_plus_uconst)
		return false;
	*offset = ops->number;
	return *offset < MAX_OFFSET;
}

/* DW_AT_bit_offset counts from the most significant bit of the unit, and may be negative. */
static uint64_t first_bit(const struct dws_type *owner, Dwarf_Die *die, const struct member *member,
			  uint64_t bits)
{
	uint64_t unit_bits = die_number(die, DW_AT_byte_size, member->type->size) * 8;
	uint64_t from_top = die_number(die, DW_AT_bit_offset, 0);

	if (!dwarf_hasattr(die, DW_AT_bit_offset))
		return die_number(die, DW_AT_data_bit_offset, member->offset * 8);
	return member->offset * 8 +
	       (owner->debug->image->big_endian ? from_top : unit_bits - from_top - bits);
}

static bool read_member(const struct dws_type *owner, Dwarf_Die *die, struct member *member)
{
	uint64_t bits = die_number(die, DW_AT_bit_size, 0);

	if (dwarf_hasattr(die, DW_AT_declaration) || !read_offset(die, &member->offset))
		return false;
	member->name = dwarf_diename(die);
	member->type = type_complete(type_of(owner->debug, die));
	member->size = member->type->size;
	if (bits && bits <= 128) {
		uint64_t first = first_bit(owner, die, member, bits) % (MAX_OFFSET * 8);

		member->offset = first / 8;
		member->bit_offset = first % 8;
		member->bit_size = (uint8_t)bits;
		member->size = (member->bit_offset + bits + 7) / 8;
	}
	return true;
}

/* The variants of a Rust enum overlay the whole of it, as an anonymous union. */
static struct member variants_of(const struct dws_type *owner, Dwarf_Die *part)
{
	const struct dws_type *variants = type_at(owner->debug, part);

	if (variants->kind == TYPE_UNION)
		type_cache(variants)->size = owner->size;
	return (struct member){ .type = variants, .size = variants->size };
}

/* Until they are sorted, @reach is a member's place among the declarations. */
static int by_offset(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare(a->offset, b->offset) ?: compare(a->reach, b->reach);
}

static bool collect(const struct dws_type *owner, Dwarf_Die *parent, member_vec *members)
{
	die_for_each_child(die, parent) {
		struct member member = { 0 };

		switch (dwarf_tag(&die)) {
		case DW_TAG_variant:
			if (parent->addr == owner->die.addr && !collect(owner, &die, members))
				return false;
			continue;
		case DW_TAG_variant_part:
			member = variants_of(owner, &die);
			break;
		case DW_TAG_member:
		case DW_TAG_inheritance:
			if (read_member(owner, &die, &member))
				break;
			continue;
		default:
			continue;
		}
		member.reach = members->count;
		if (!vec_push(members, member))
			return false;
	}
	return true;
}

/* Rust's tag is the only member that stands in the variant part itself, and it has no name. */
static const struct member *find_tag(const struct dws_type *variants)
{
	for (size_t i = 0; i < variants->member_count; i++)
		if (!variants->members[i].name && variants->members[i].type->kind == TYPE_INTEGER)
			return &variants->members[i];
	return NULL;
}

const struct member *type_members(const struct dws_type *type, size_t *count)
{
	if (!type->members_read) {
		struct dws_type *cache = type_cache(type);
		struct arena *arena = &type->debug->arena;
		member_vec members = { 0 };
		uint64_t reach = 0;

		cache->members_read = true;
		arena->failed |= !collect(type, &cache->die, &members);
		vec_sort_by(&members, offset, by_offset);
		vec_for_each(member, &members)
			member->reach = reach = max(reach, member->offset + member->size);
		cache->members = arena_copy(arena, members.at, members.count * sizeof(*members.at));
		cache->member_count = type->members ? members.count : 0;
		cache->tag = type->is_variants ? find_tag(type) : NULL;
		vec_free(&members);
	}
	*count = type->member_count;
	return type->members;
}
