// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads the members of a struct, and works out their alignment. The debug info has an `aligned`
 * attribute but not `packed`, so that is inferred from where the members are.
 */
#include "lib/reorder/definition.h"

#include <dwarf.h>

#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/import/scope.h"

#define MAX_ALIGNMENT BIT_ULL(28)
#define MAX_SCALAR_ALIGNMENT 16

static const struct arch *arch_of(const struct definitions *all)
{
	return all->home->debug->image->arch;
}

/* 0 if the DIE asks for none. */
static uint64_t stated_alignment(const struct entry *entry)
{
	uint64_t stated = rare_number(entry, DW_AT_alignment);

	return stated ? alignment_within(stated, MAX_ALIGNMENT) : 0;
}

static uint64_t scalar_alignment(const struct definitions *all, const struct type *type)
{
	const struct arch_code *code = arch_of(all)->code;
	uint64_t size = type->is_complex ? type->size / 2 : type->size;
	uint64_t special = size == 8 ? code->alignment_of_8 :
			   size > 8  ? code->alignment_of_wider :
				       0;

	return special ?: alignment_within(size ?: 1, MAX_SCALAR_ALIGNMENT);
}

/* Compilers align an atomic object to its size only if one instruction can load it. */
static bool is_lock_free(const struct definitions *all, uint64_t size)
{
	return size <= 2 * (uint64_t)arch_of(all)->word_size && count_ones((uint32_t)size) == 1;
}

/* A compiler of C++ defines a class only in the units that need it most. */
static const struct definition *defined_anywhere(struct definitions *all, const struct entry *entry)
{
	struct debug *debug = all->home->debug;
	const struct named_entry *found, *end;
	const struct type *type;
	struct entry defining;
	uint64_t key;

	if (!entry_has(entry, AT_declaration))
		return definition_at(all, entry);
	type = type_complete(all->home, type_at(all->home, entry));
	name_of_type(entry, entry_name(entry), &key);
	for (found = entries_named(&catalog(debug)->definitions, key, &end); found != end; found++)
		if (entry_read_ref(debug, found->die, &defining) &&
		    type_at(all->home, &defining)->likeness == type->likeness)
			return definition_at(all, &defining);
	return NULL;
}

/*
 * Returns the alignment of the type of @member, or 0 if that is unknown. Sets *@inner if the type
 * is an aggregate or an array of them.
 */
static uint64_t alignment_of(struct definitions *all, const struct entry *member,
			     const struct definition **inner)
{
	struct entry type;
	bool found = entry_follow(member, AT_type, &type);

	for (unsigned int hops = 0; found && hops < MAX_TYPE_DEPTH; hops++) {
		if (is_aggregate(&type) && !entry_has(&type, AT_signature)) {
			*inner = defined_anywhere(all, &type);
			return *inner ? (*inner)->alignment : 0;
		}
		if (stated_alignment(&type))
			return stated_alignment(&type);
		if (has_rare(&type, DW_AT_GNU_vector))
			return alignment_within(type_at(all->home, &type)->size,
						arch_of(all)->code->max_vector_alignment ?:
							MAX_ALIGNMENT);
		switch (type.tag) {
		case DW_TAG_base_type:
		case DW_TAG_enumeration_type:
			return scalar_alignment(all, type_at(all->home, &type));
		case DW_TAG_atomic_type:
			if (is_lock_free(all, type_at(all->home, &type)->size))
				return type_at(all->home, &type)->size;
			break;
		case DW_TAG_pointer_type:
		case DW_TAG_reference_type:
		case DW_TAG_rvalue_reference_type:
		case DW_TAG_ptr_to_member_type:
			return arch_of(all)->word_size;
		}
		found = entry_follow(&type, entry_has(&type, AT_signature) ? AT_signature : AT_type,
				     &type);
	}
	return 0;
}

/* @data is how many bytes of a base class or a vtable pointer are surely in use. */
static void add_to_prefix(struct definition *definition, const struct item *item, uint64_t data)
{
	uint64_t *free = definition->first_free;

	if (!data)
		return;
	free[0] = max(free[0], item->member.offset + data);
	free[1] = max(free[1], item->member.offset + item->member.size);
}

/* False for a virtual base. */
static bool read_item(struct definitions *all, struct definition *definition,
		      const struct entry *entry, struct item *item)
{
	const struct definition *inner = NULL;

	*item = (struct item){ entry->die,
			       .kind = entry->tag == DW_TAG_inheritance ? ITEM_BASE :
				       has_rare(entry, DW_AT_artificial) && entry_name(entry) ?
									  ITEM_VTABLE :
									  ITEM_DATA };
	if (!import_member((struct import){ all->home->debug, .home = all->home }, entry,
			   &item->member))
		return false;
	item->member.size = item->member.type->size;
	item->type_alignment = alignment_of(all, entry, &inner);
	item->guessed = !item->type_alignment;
	if (item->kind != ITEM_DATA && !item->guessed)
		add_to_prefix(definition, item, inner ? inner->data_end : item->member.size);
	return true;
}

/*
 * A member whose type is only declared is taken to reach to the next member, and to be aligned like
 * a pointer if its size and offset allow.
 */
static void guess_items(const struct definitions *all, struct definition *definition)
{
	for (struct item *item = definition->items; item < definition->items + definition->count;
	     item++) {
		uint64_t end = definition->size;

		if (!item->guessed)
			continue;
		if (!definition->is_union && item + 1 < definition->items + definition->count)
			end = item[1].member.offset;
		item->member.size = item->member.size ?: end - min(end, item->member.offset);
		item->type_alignment = alignment_within(item->member.size | item->member.offset,
							arch_of(all)->word_size);
		if (item->kind != ITEM_DATA)
			add_to_prefix(definition, item,
				      item->member.size -
					      min(item->member.size, item->type_alignment - 1));
	}
}

/* Each value is the highest alignment that a member gets from its type, as with `#pragma pack`. */
enum packing {
	PACKING_NONE = MAX_ALIGNMENT,
	PACKING_ALL = 1,
	PACKING_2 = 2,
	PACKING_4 = 4,
	PACKING_SOME = 0, /* Single members are packed. */
};

/* The debug info lacks `unsigned :0`, but it shows as room that the next bit-field has not used. */
static bool follows_empty_field(const struct definition *definition, const struct item *item)
{
	const struct item *last = item - 1;
	uint64_t unit = item->type_alignment * 8, used;

	if (item == definition->items || !last->member.bit_size || !item->member.bit_size)
		return false;
	used = item_first_bit(last) + last->member.bit_size;
	return used % unit && used % unit + item->member.bit_size <= item->member.size * 8 &&
	       item_first_bit(item) == round_up(used, unit);
}

static void assume_packing(struct definition *definition, enum packing packing, uint64_t stated)
{
	definition->packed = packing == PACKING_ALL;
	definition->member_alignment = 1;
	for (struct item *item = definition->items; item < definition->items + definition->count;
	     item++) {
		uint64_t usual = item->type_alignment, own = 0;
		struct entry entry;

		if (packing != PACKING_SOME && item->kind == ITEM_DATA)
			usual = min(usual, packing);
		else if (packing == PACKING_SOME)
			usual = alignment_within(
				definition->size |
					(item->member.bit_size ? 0 : item->member.offset),
				usual);
		if (entry_read(item->die, &entry))
			own = stated_alignment(&entry);
		item->alignment = max(usual, own);
		item->packed = definition->packed || item->alignment < item->type_alignment;
		item->starts_unit = !item->packed && follows_empty_field(definition, item);
		definition->member_alignment = max(definition->member_alignment, item->alignment);
	}
	definition->alignment = max(definition->member_alignment, stated);
}

/* Compilers disagree on a bit-field with an `aligned` attribute, so we cannot write one out. */
static bool is_odd_bit_field(const struct item *item)
{
	return item->member.bit_size &&
	       item->alignment != (item->packed ? 1 : item->type_alignment);
}

/* Whether the data members are where they would be if the first could start at @start. */
static bool explains(const struct definition *definition, uint64_t start)
{
	uint64_t used = start * 8;

	for (const struct item *item = definition->items;
	     item < definition->items + definition->count; item++) {
		uint64_t first = definition->is_union ? 0 : item_place(item, used);

		if (item->kind != ITEM_DATA)
			continue;
		if (first != item_first_bit(item) || is_odd_bit_field(item))
			return false;
		used = max(used, first + item_bits(item));
	}
	/* In C++ an empty class has one byte. */
	return definition->size == round_up((used + 7) / 8, definition->alignment) ||
	       (!used && definition->size == definition->alignment);
}

static bool infer_packing(struct definition *definition, uint64_t stated)
{
	static const enum packing packings[] = { PACKING_NONE, PACKING_ALL, PACKING_4, PACKING_2,
						 PACKING_SOME };
	uint64_t *free = definition->first_free;

	for (size_t i = 0; i < ARRAY_SIZE(packings); i++) {
		bool early, late;

		assume_packing(definition, packings[i], stated);
		early = explains(definition, free[0]);
		late = explains(definition, free[1]);
		if (early != late)
			free[0] = free[1] = free[late];
		if (early || late)
			return true;
	}
	return false;
}

static bool is_item(const struct entry *child)
{
	return (child->tag == DW_TAG_member || child->tag == DW_TAG_inheritance) &&
	       !entry_has(child, AT_declaration);
}

/* False if some part has no fixed place. */
static bool read_items(struct definitions *all, const struct entry *entry,
		       struct definition *definition)
{
	struct cursor cursor = cursor_below(entry);
	VEC(struct item) items = {};
	bool complete = true;

	cursor_for_each_child(child, &cursor, entry) {
		struct item item;

		if (!is_item(&child))
			continue;
		if (read_item(all, definition, &child, &item))
			all->arena->failed |= !vec_push(&items, item);
		else
			complete = false;
	}
	definition->items = arena_copy(all->arena, items.at, items.count * sizeof(*items.at));
	definition->count = definition->items ? items.count : 0;
	vec_free(&items);
	return complete;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
struct definition *definition_at(struct definitions *all, const struct entry *entry)
{
	struct definition *definition = table_find(&all->read, (uintptr_t)entry->die.at);
	bool complete;

	if (definition || all->depth == MAX_NESTING)
		return definition;
	definition = debug_add(&all->read, (uintptr_t)entry->die.at, sizeof(*definition));
	if (!definition)
		return NULL;
	definition->die = entry->die;
	definition->size = entry_number(entry, AT_byte_size, 0) % MAX_TYPE_SIZE;
	definition->is_union = entry->tag == DW_TAG_union_type;
	all->depth++;
	complete = read_items(all, entry, definition);
	all->depth--;
	guess_items(all, definition);
	definition->explained = infer_packing(definition, stated_alignment(entry)) && complete;
	definition->data_end = definition->first_free[0];
	for (size_t i = 0; i < definition->count; i++) {
		const struct item *item = &definition->items[i];

		if (item->kind == ITEM_DATA)
			definition->data_end =
				max(definition->data_end,
				    (item_first_bit(item) + item_bits(item) + 7) / 8);
	}
	return definition;
}
