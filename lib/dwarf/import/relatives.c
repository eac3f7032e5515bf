// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a header's relatives in the index of a unit's structs, and imports no other struct. */
#include "lib/dwarf/import/relatives.h"

#include "lib/dwarf/import/struct_index.h"
#include "lib/typedb/layout.h"

struct family {
	struct home *home;
	const struct type *header;
	struct relatives found;
	struct relative list[MAX_RELATIVES];
	unsigned int candidates;
	bool too_many;
};

/* A struct that has a tag and a typedef comes twice. */
static void add_relative(struct family *family, const struct type *type, uint64_t offset)
{
	for (size_t i = 0; i < family->found.count; i++)
		if (family->list[i].type == type && family->list[i].offset == offset)
			return;
	family->too_many |= family->found.count == MAX_RELATIVES || offset > INT32_MAX;
	if (!family->too_many)
		family->list[family->found.count++] =
			(struct relative){ .type = type, .offset = (uint32_t)offset };
}

/* NULL once too many have been read. */
static const struct type *read_candidate(struct family *family, const struct listed_struct *listed)
{
	struct entry entry;

	family->too_many |= ++family->candidates > MAX_CANDIDATES;
	return !family->too_many && entry_read(listed->die, &entry) ?
		       type_at(family->home, &entry) :
		       NULL;
}

static void add_holders(struct family *family, const struct listed_struct *holder)
{
	for (; holder && holder != &no_holder && !family->found.is_embedded;
	     holder = holder->next) {
		const struct type *type = family->header->size >= MIN_EMBEDDED_SIZE ?
						  read_candidate(family, holder) :
						  NULL;

		if (type && !type->nameless)
			add_relative(family, type, holder->offset);
		else
			family->found.is_embedded = true;
	}
}

/* A table of several objects begins with the first one's header too. */
static bool is_table(const struct type *type, const struct type *header)
{
	for (; type->size > header->size && type->member_count; type = type->members->type)
		if (type->kind == TYPE_STRUCT && type->member_count > 1 &&
		    layout_starts_with(type->members[1].type, header))
			return true;
	return false;
}

static void find_family(struct family *family, const struct struct_index *index)
{
	const struct type *header = family->header;
	const struct listed_struct *listed = structs_opening_with(index, header->members->name);

	for (; listed && !family->too_many; listed = listed->next) {
		const struct type *type =
			listed->size >= header->size ? read_candidate(family, listed) : NULL;

		if (type && type_same(type, header)) {
			family->found.are_known = true;
			add_holders(family, table_find(&index->holders, (uintptr_t)listed->die.at));
		} else if (type && layout_starts_with(type, header) && !is_table(type, header)) {
			add_relative(family, type, 0);
		}
	}
	family->found.are_known &= !family->too_many && !index->is_partial;
}

/* Whether @head has nothing but the two links that @entry begins with. */
static bool is_head_of(const struct type *head, const struct type *entry)
{
	return head->kind == TYPE_STRUCT && head->member_count == 2 && !head->nameless &&
	       head->members->type->kind == TYPE_POINTER &&
	       type_same(head->members->type->target, entry) && !type_same(head, entry) &&
	       layout_starts_with(entry, head);
}

/* The links alone could be any pair of pointers, so a queue's own struct must begin with them. */
const struct type *queue_head_of(struct home *home, struct unit_reader *unit,
				 const struct type *entry, const char *link)
{
	struct family family = { .home = home };
	const struct relatives *queues;

	for (const struct listed_struct *listed = structs_opening_with(struct_index_of(unit), link);
	     listed && !family.too_many; listed = listed->next) {
		const struct type *type = listed->size == UINT64_C(2) * entry->word_size ?
						  read_candidate(&family, listed) :
						  NULL;

		if (!type || !is_head_of(type, entry))
			continue;
		queues = relatives_of(home, unit, type);
		for (size_t i = 0; i < queues->count; i++)
			if (!layout_starts_with(queues->at[i].type, entry))
				return type;
	}
	return NULL;
}

static void find_inherited(struct relative *list, size_t count)
{
	for (struct relative *own = list; own < list + count; own++) {
		for (const struct relative *other = list; !own->offset && other < list + count;
		     other++) {
			const struct type *base = other->type;

			if (!other->offset && base->size < own->type->size && base->member_count &&
			    layout_starts_with(own->type, base))
				own->inherited = max(own->inherited,
						     base->members[base->member_count - 1].reach);
		}
	}
}

const struct relatives *relatives_of(struct home *home, struct unit_reader *unit,
				     const struct type *header)
{
	static const struct relatives unknown;
	struct struct_index *index = header->member_count ? struct_index_of(unit) : NULL;
	/* Only the home's own unit reads its types in a way of its own. */
	uint64_t key = header->id + (unit == home->unit);
	const struct relatives *known = index ? table_find(&index->relatives, key) : &unknown;
	struct arena *arena = &home->debug->arena;
	struct family family;

	if (known)
		return known;
	family = (struct family){ .home = home, .header = header };
	find_family(&family, index);
	find_inherited(family.list, family.found.count);
	family.found.at = arena_copy(arena, family.list, family.found.count * sizeof(*family.list));
	known = arena_copy(arena, &family.found, sizeof(family.found));
	return known && !arena->failed && table_put(&index->relatives, key, known) ? known :
										     &unknown;
}
