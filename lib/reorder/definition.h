/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A struct of C or C++ as its source declares it. The table of types forgets typedefs, qualifiers
 * and alignment, which a new order of the members must keep, so this goes back to the DIEs. A step
 * that runs out of memory does less and marks the arena.
 */
#ifndef LIB_REORDER_DEFINITION_H
#define LIB_REORDER_DEFINITION_H

#include "lib/dwarf/import/home.h"

/* How deeply structs may hold structs, or declarators other declarators. */
#define MAX_NESTING 32

enum item_kind {
	ITEM_DATA,
	ITEM_BASE,
	ITEM_VTABLE, /* the pointer to the virtual table */
};

/* One member or base class. */
struct item {
	struct die die;
	enum item_kind kind;
	struct member member;	 /* Its size is that of its type, even for a bit-field. */
	uint64_t type_alignment; /* with what the attributes of its type ask for */
	uint64_t alignment;	 /* with its own attributes too */
	bool packed;		 /* by its own attribute, or by that of the struct */
	bool starts_unit;	 /* It is a bit-field that follows one of no bits. */
	bool guessed;		 /* The debug info only declares its type. */
};

struct definition {
	struct die die;
	struct die alias; /* the typedef that names it, if it has no tag */
	struct item *items;
	size_t count;
	uint64_t size, alignment;
	uint64_t member_alignment; /* the highest alignment of any member */
	/*
	 * Where the first data member may start. The two differ after a base class with padding at
	 * its end, which is used unless the base is plain old data. The debug info does not say.
	 */
	uint64_t first_free[2];
	uint64_t data_end;
	bool is_union;
	bool packed;
	bool explained; /* The rules of the ABI put each member where it is. */
};

/* The definitions of one file. */
struct definitions {
	struct home *home;
	struct arena *arena;
	struct table read; /* by DIE, in the arena */
	unsigned int depth;
};

static inline uint64_t round_up(uint64_t number, uint64_t step)
{
	return (number + step - 1) / step * step;
}

/* Returns the highest power of two that divides @number, up to @limit, which is a power of two. */
static inline uint64_t alignment_within(uint64_t number, uint64_t limit)
{
	return (number | limit) & -(number | limit);
}

static inline uint64_t item_first_bit(const struct item *item)
{
	return item->member.offset * 8 + item->member.bit_offset;
}

static inline uint64_t item_bits(const struct item *item)
{
	return item->member.bit_size ?: item->member.size * 8;
}

/* The first bit of a member that follows @used bits, by the System V ABIs. */
static inline uint64_t item_place(const struct item *item, uint64_t used)
{
	uint64_t unit = item->alignment * 8;

	if (item->member.bit_size && !item->starts_unit &&
	    (item->packed || used % unit + item->member.bit_size <= item->member.size * 8))
		return used;
	return round_up(used, unit);
}

/* Reads an attribute that cursors do not decode, through libdw. Returns 0 if it is absent. */
static inline uint64_t rare_number(const struct entry *entry, unsigned int attribute)
{
	Dwarf_Die die = entry_libdw(entry);

	return die_number(&die, attribute, 0);
}

static inline bool has_rare(const struct entry *entry, unsigned int attribute)
{
	Dwarf_Die die = entry_libdw(entry);

	return dwarf_hasattr(&die, attribute);
}

/* definition.c. @entry is an aggregate with a size. NULL if it nests too deeply. */
struct definition *definition_at(struct definitions *all, const struct entry *entry);

/* find.c */
/* The definition of @type in the home unit of @all, or NULL. */
const struct definition *find_definition(struct definitions *all, const struct type *type);
/*
 * How many of the first members another struct of the unit starts with too, as with a header that
 * a macro declares. Sets *@other to the name of that struct.
 */
size_t shared_header(const struct definition *definition, const char **other);

/* The members in some order. */
struct arrangement {
	size_t *order;	     /* the indexes of the items */
	uint64_t *first_bit; /* by item */
	bool *starts_line;   /* by item: it needs an attribute that aligns it to a cache line */
	uint64_t size, alignment;
};

#endif
