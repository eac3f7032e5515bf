// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists a struct's members, with those of the unnamed types in it, which have no other listing. */
#include "lib/structs/structs.h"
#include "lib/typedb/layout.h"

/* Unnamed members that share a type multiply with each level. */
#define MAX_VISITED_MEMBERS 65536

struct flattening {
	struct dws_structs *structs;
	member_vec *members;
	unsigned int visits;
	bool is_whole;
};

/* One of the nested objects whose members are being listed. */
struct owner {
	const struct type *type;
	const char *prefix; /* the prefix of its members' paths */
	uint64_t offset;
	unsigned int depth;
};

static void add_members(struct flattening *flat, const struct owner *owner);

/* A virtual base is no member, since its place depends on the whole object. */
static bool has_virtual_base(const struct type *type)
{
	for (uint32_t i = 0; i < type->related_count; i++)
		if (type->related[i].offset < 0)
			return true;
	return false;
}

static void add_leaf(struct flattening *flat, const struct owner *owner,
		     const struct member *member)
{
	struct arena *arena = &flat->structs->arena;
	const struct type *element = type_element(member->type);
	const char *type = spell_type(arena, member->type) ?: "";
	struct dws_struct_member leaf = {
		.type = type == member->type->name ? structs_text(flat->structs, type) : type,
		.offset = owner->offset + member->offset,
		.size = member->size,
		.bit_offset = member->bit_offset,
		.bit_size = member->bit_size,
		.knows_size = !element->declared && element->kind != TYPE_VOID,
	};

	if (member->name)
		leaf.path = arena_format(arena, "%s%s", owner->prefix, member->name);
	else if (type_is_aggregate(element))
		leaf.path =
			arena_format(arena, "%s(base %s)", owner->prefix, without_keyword(type));
	else if (owner->type->is_variants)
		leaf.path = arena_format(arena, "%s(tag)", owner->prefix);
	else
		return;
	flat->is_whole &= leaf.knows_size && (member->name || !has_virtual_base(element));
	arena->failed = arena->failed || !vec_push(flat->members, leaf);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void add_member(struct flattening *flat, const struct owner *owner,
		       const struct member *member)
{
	const struct type *element = type_element(member->type);
	struct owner inner = { element, owner->prefix, owner->offset + member->offset,
			       owner->depth + 1 };
	bool is_array = element != member->type;
	bool opens = type_is_aggregate(element) && (element->nameless || owner->type->is_variants);

	if (!opens || is_array)
		add_leaf(flat, owner, member);
	if (!opens)
		return;
	if (member->name)
		inner.prefix = arena_format(&flat->structs->arena, "%s%s%s.", owner->prefix,
					    member->name, is_array ? "[]" : "");
	if (inner.prefix)
		add_members(flat, &inner);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void add_members(struct flattening *flat, const struct owner *owner)
{
	const struct type *type = owner->type;
	uint32_t i = 0;

	for (; i < type->member_count && owner->depth < MAX_PATH_DEPTH &&
	       flat->visits++ < MAX_VISITED_MEMBERS;
	     i++)
		add_member(flat, owner, &type->members[i]);
	flat->is_whole &= i == type->member_count && !type->past_limit && !has_virtual_base(type);
}

bool flatten_members(struct dws_structs *structs, const struct type *type, member_vec *members)
{
	struct flattening flat = { structs, members, .is_whole = true };

	members->count = 0;
	add_members(&flat, &(struct owner){ .type = type, .prefix = "" });
	return flat.is_whole;
}
