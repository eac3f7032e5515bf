/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Types, read from their DIEs on first use. Typedefs and qualifiers are gone, but for the typedef
 * that names an untagged type. Each unit has its own copy of a type, so compare with type_same().
 * Everything but @kind and @size is filled lazily: use the functions.
 */
#ifndef LIB_TYPEDB_TYPE_H
#define LIB_TYPEDB_TYPE_H

#include <dwarf.h>

#include "lib/dwarf/debug.h"

/* Of typedefs, qualifiers and arrays in a row. What lies deeper, or closes a cycle, is void. */
#define MAX_TYPE_DEPTH 128
/* Far above any real type, and low enough for sums of sizes and offsets not to overflow. */
#define MAX_TYPE_SIZE BIT_ULL(48)

enum type_kind {
	TYPE_VOID, /* also what we cannot read */
	TYPE_INTEGER,
	TYPE_FLOAT,
	TYPE_POINTER, /* references too */
	TYPE_FUNCTION,
	TYPE_ARRAY,
	TYPE_STRUCT,
	TYPE_UNION, /* also the variants of a Rust enum */
};

struct member {
	const char *name; /* NULL for an anonymous member and a base class */
	const struct dws_type *type;
	uint64_t offset;    /* of its first byte */
	uint64_t size;	    /* the bytes that it touches */
	uint64_t reach;	    /* the highest end of the members up to this one */
	uint8_t bit_offset; /* in the first byte, in the order of DW_AT_data_bit_offset */
	uint8_t bit_size;   /* 0 unless it is a bit-field */
};

struct dws_type {
	enum type_kind kind;
	uint64_t size; /* 0 for an array without a bound */
	int64_t bias;  /* of an array: the bytes from where all indexes would be 0 to its start */
	bool is_variants; /* of a Rust enum */
	bool bounded;	  /* an array of one element that cannot be a flexible one */
	bool declared;	  /* only: type_complete() looks for the definition */

	struct debug *debug;
	Dwarf_Die die;
	const char *typedef_name;
	const struct dws_type *target;
	const struct dws_type *definition;
	const struct member *members;
	size_t member_count;
	const struct member *tag; /* of variants that hold their own, once the members are read */
	const char *name;
	uint64_t name_hash, layout_hash;
	bool members_read;
	bool extends, extends_known;
};

extern const struct dws_type void_type;

/* Neither gives NULL: void stands for a missing type. */
const struct dws_type *type_of(struct debug *debug, Dwarf_Die *entity); /* its DW_AT_type */
const struct dws_type *type_at(struct debug *debug, Dwarf_Die *die);

/* What a pointer points to, an array's element, or a function's result. */
const struct dws_type *type_target(const struct dws_type *type);
/* In the order of their offsets. */
const struct member *type_members(const struct dws_type *type, size_t *count);
/* The definition of a declared type, if the file has just one. Otherwise @type itself. */
const struct dws_type *type_complete(const struct dws_type *type);
bool type_same(const struct dws_type *a, const struct dws_type *b);
/* A hash of the name and the layout, which holds across units and files. */
uint64_t type_id(const struct dws_type *type);

static inline bool type_is_aggregate(const struct dws_type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* The element of an array of any dimension; any other type is itself. */
static inline const struct dws_type *type_element(const struct dws_type *type)
{
	while (type->kind == TYPE_ARRAY)
		type = type->target;
	return type;
}

/* void and the character types, which can point at anything. */
static inline bool type_is_raw(const struct dws_type *type)
{
	return type->kind == TYPE_VOID || (type->kind == TYPE_INTEGER && type->size == 1);
}

/* Without a tag or a typedef. */
static inline bool type_is_nameless(const struct dws_type *type)
{
	Dwarf_Die die = type->die;

	return !type->typedef_name && !dwarf_hasattr(&die, DW_AT_name);
}

/* The lazy fields change under a const pointer. Only the thread that owns the type sees it. */
static inline struct dws_type *type_cache(const struct dws_type *type)
{
	return (struct dws_type *)type;
}

/* type_name.c. NULL when memory runs out. */
const char *type_name(const struct dws_type *type);
/* Of an aggregate's qualified tag or typedef name. */
uint64_t type_name_hash(const struct dws_type *type);

#define ANONYMOUS_NAMESPACE "(anonymous namespace)"

/* scope.c: "outer::inner::" for a type in a namespace or class, else "". */
const char *scope_prefix(struct debug *debug, Dwarf_Die *die);
/* The name that the index lists a struct under. Instances of one template may share it. */
uint64_t definition_key(struct debug *debug, Dwarf_Die *die);
bool unit_has_scopes(Dwarf_Die *unit);
const char *namespace_name(Dwarf_Die *die);
/* NULL if it has no tag. A reference to a type unit has the tag only there. */
const char *aggregate_name(Dwarf_Die *die);

#endif
