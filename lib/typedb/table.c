// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a type by its content, or stores it with all that follows from that content. */
#include "lib/typedb/table.h"

#include <string.h>

#include "util/sort.h"

const struct type void_type = {
	.kind = TYPE_VOID,
	.target = &void_type,
	.name = "void",
	.id = 1,
	.name_hash = 1,
	.likeness = 1,
};

void type_table_open(struct type_table *table, uint8_t word_size, bool big_endian)
{
	table->word_size = word_size;
	table->big_endian = big_endian;
	for (size_t i = 0; i < ARRAY_SIZE(table->shards); i++)
		table->shards[i] = (struct type_shard){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

void type_table_close(struct type_table *table)
{
	for (size_t i = 0; i < ARRAY_SIZE(table->shards); i++) {
		table_free(&table->shards[i].types);
		arena_free(&table->shards[i].arena);
	}
}

static uint64_t traits_of(const struct type *type)
{
	return (uint64_t)type->role << 16 | type->kind << 8 | type->declared << 6 |
	       type->past_limit << 5 | type->is_variants << 4 | type->is_plain_c << 3 |
	       type->is_complex << 2 | type->bounded << 1 | type->never_returns;
}

static uint64_t hash_place(uint64_t hash, const struct member *member)
{
	hash = hash_string(hash, member->name ?: "");
	return hash_number(hash, member->offset << 11 | member->bit_size << 3 | member->bit_offset);
}

static uint64_t id_of(const struct type *draft, const struct qualified_name *name)
{
	uint64_t id = hash_number(name ? name->hash : HASH_START, traits_of(draft));

	id = hash_text(id, draft->name ?: "");
	id = hash_number(id, draft->target ? draft->target->id : 0);
	if (draft->kind == TYPE_ARRAY)
		return hash_number(hash_number(id, draft->dimension.count), draft->dimension.first);
	if (draft->declared)
		return hash_number(hash_number(id, draft->source.place),
				   (uint64_t)draft->source.unit << 8 | draft->source.kind);
	id = hash_number(id, draft->size);
	if (draft->kind == TYPE_FUNCTION && draft->returned)
		id = hash_number(id, draft->returned->id);
	for (uint32_t i = 0; i < draft->member_count; i++)
		id = hash_number(hash_place(id, &draft->members[i]),
				 draft->members[i].type->id + draft->members[i].has_case +
					 draft->members[i].variant_case);
	for (uint32_t i = 0; i < draft->related_count; i++)
		id = hash_number(hash_number(id, (uint64_t)draft->related[i].offset),
				 draft->related[i].type->id);
	return id;
}

/* Until the members are sorted, @reach holds each member's index in the order of declaration. */
static int by_offset(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare(a->offset, b->offset) ?: compare(a->reach, b->reach);
}

static void copy_members(struct arena *arena, struct type *type)
{
	struct {
		struct member *at;
		size_t count;
	} members = { arena_copy(arena, type->members, type->member_count * sizeof(*members.at)),
		      type->member_count };
	uint64_t reach = 0;

	type->members = members.at;
	if (!members.at)
		return;
	vec_for_each(member, &members) {
		if (member->name)
			member->name = arena_copy(arena, member->name, strlen(member->name) + 1);
		member->size = member->bit_size ? (member->bit_offset + member->bit_size + 7U) / 8 :
						  member->type->size;
		member->reach = (uint64_t)(member - members.at);
	}
	vec_sort_by(&members, offset, by_offset);
	vec_for_each(member, &members)
		member->reach = reach = max(reach, member->offset + member->size);
}

/* Rust's tag is the only member that stands in the variant part itself, and it has no name. */
static bool is_tag(const struct type *owner, const struct member *member)
{
	return owner->is_variants && !member->name && member->type->kind == TYPE_INTEGER;
}

static void derive_from_members(struct type *type)
{
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type->members[i];

		type->likeness = hash_place(type->likeness, member);
		if (member->offset == type->members[type->member_count - 1].offset)
			type->extends |= member->type->extends;
		if (!type->tag && is_tag(type, member))
			type->tag = member;
	}
}

/* Before C99, a flexible array was declared with one element. */
static void derive_from_element(struct type *array)
{
	const struct type *element = array->target;
	uint64_t count = array->dimension.count;
	uint64_t bias = array->dimension.first * element->size + (uint64_t)element->bias;

	array->size =
		element->size && count < MAX_TYPE_SIZE / element->size ? count * element->size : 0;
	array->bias = (int64_t)bias == (int32_t)bias ? (int64_t)bias : 0;
	array->extends = element->size && array->size <= element->size && !array->bounded;
	array->name_hash = hash_number(array->name_hash, count);
}

/* A pointer to a named struct is the same whether it leads to a declaration or a definition. */
static uint64_t likeness_of_target(const struct type *type)
{
	const struct type *target = type->target;

	return type->kind == TYPE_POINTER && type_is_aggregate(target) && !target->nameless ?
		       hash_number(target->name_hash, target->kind) :
		       target->likeness;
}

static void derive(struct type *type, const struct qualified_name *name)
{
	type->nameless = name && !name->text;
	type->extends = false;
	type->tag = NULL;
	type->name_hash = name ? name->hash :
				 hash_text(hash_number(type->target->name_hash, type->kind),
					   type->name ?: "");
	if (type->kind == TYPE_ARRAY)
		derive_from_element(type);
	/* A pointer and a reference are alike. */
	type->likeness = hash_number(name ? name->hash : likeness_of_target(type), type->kind);
	if (type->declared)
		return;
	type->likeness = hash_number(type->likeness,
				     type->kind == TYPE_ARRAY ? type->dimension.count : type->size);
	derive_from_members(type);
}

static const struct type *store(const struct type_table *table, struct type_shard *shard,
				const struct type *draft, const struct qualified_name *name,
				uint64_t id)
{
	struct arena *arena = &shard->arena;
	struct type *type;

	arena->failed = false;
	type = arena_copy(arena, draft, sizeof(*draft));
	if (!type)
		return NULL;
	type->id = id;
	type->word_size = table->word_size;
	type->big_endian = table->big_endian;
	if (name)
		type->name = spell_name(arena, draft->name ?: "", name);
	if (type->member_count)
		copy_members(arena, type);
	if (type->related_count)
		type->related = arena_copy(arena, type->related,
					   type->related_count * sizeof(*type->related));
	if (arena->failed)
		return NULL;
	derive(type, name);
	return table_put(&shard->types, id, type) ? type : NULL;
}

const struct type *type_table_add(struct type_table *table, const struct type *draft,
				  const struct qualified_name *name)
{
	uint64_t id = id_of(draft, name);
	struct type_shard *shard = &table->shards[id >> (64 - TYPE_SHARD_BITS)];
	const struct type *type;

	pthread_mutex_lock(&shard->lock);
	type = table_find(&shard->types, id) ?: store(table, shard, draft, name, id);
	pthread_mutex_unlock(&shard->lock);
	return type;
}
