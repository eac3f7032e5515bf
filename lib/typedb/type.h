/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A type as the table holds it. It never changes, and it does not depend on the format that it was
 * read from. Typedefs and qualifiers are gone, except for the typedef that names an untagged type.
 *
 * A type includes all that it holds by value. A pointer to a tagged struct leads only to a
 * declaration. So types form no cycles, and a struct is the same type in each unit that defines it,
 * whether or not that unit defines the structs that it points to.
 */
#ifndef LIB_TYPEDB_TYPE_H
#define LIB_TYPEDB_TYPE_H

#include "util/table.h"

/* How many typedefs, qualifiers or scopes may stand in a row. */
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

/* The part that an aggregate plays in a standard library's container, as told by its name. */
enum container_role {
	CONTAINER_NONE,
	CONTAINER_STORAGE, /* bytes that hold one element */
	CONTAINER_LINK,	   /* the base class of all nodes, with the pointers between them */
	/* A link that often points to the container's head instead of a node. */
	CONTAINER_HEAD_LINK,
	CONTAINER_NODE,
	CONTAINER_OWNER,    /* It holds links, and its target is their node. */
	CONTAINER_ITERATOR, /* an owner of one word, which is copied as a pointer is */
	CONTAINER_VECTOR,   /* Its pointer to bytes leads to an array of its target. */
	CONTAINER_TABLE,    /* Its pointer to bytes leads to the end of such an array. */
};

struct member {
	const char *name; /* NULL for an anonymous member and a base class */
	const struct type *type;
	uint64_t offset;    /* of its first byte */
	uint64_t size;	    /* the bytes that it touches */
	uint64_t reach;	    /* the highest end of the members up to this one */
	uint8_t bit_offset; /* in the first byte, in the order of DW_AT_data_bit_offset */
	uint8_t bit_size;   /* 0 unless it is a bit-field */
	bool has_case;	    /* It is the variant of a Rust enum whose tag is @variant_case. */
	uint32_t variant_case;
};

/* A type that another one refers to: a function's parameter, or an entry of a virtual table. */
struct related_type {
	const struct type *type;
	int64_t offset; /* of the entry, from where the object's table pointer points */
};

/* Where the reader of the debug info can find the definition. The table only stores this. */
struct type_source {
	uint64_t place;
	uint32_t unit;
	uint8_t kind;
};

struct dimension {
	uint64_t count; /* 0 if it is not constant */
	uint64_t first; /* the lower bound, which may be negative */
};

struct type {
	uint64_t size; /* 0 for a declaration, and for an array without a bound */
	enum type_kind kind;
	bool declared;	  /* The table has only its name. */
	bool past_limit;  /* It holds itself or nests too deeply, so it has no members. */
	bool is_variants; /* It is the union of a Rust enum's variants. */
	bool is_plain_c;  /* It is an aggregate of C, so it has no destructor. */
	bool is_complex;  /* It is a float with an imaginary part. */
	bool bounded;	  /* It is an array of one element that cannot be a flexible one. */
	bool never_returns;
	uint8_t role; /* enum container_role */

	/* The table derives these. */
	bool extends;  /* An object can be longer than its size, through a flexible array. */
	bool nameless; /* It has neither a tag nor a typedef. */
	bool big_endian;
	uint8_t word_size;

	uint32_t member_count, related_count;
	const struct member *members; /* in the order of their offsets */
	/*
	 * What a pointer points to, an array's element, a function's result, or the type that a
	 * container's @role describes.
	 */
	const struct type *target;
	const struct related_type *related;
	/* As C spells it, such as "struct page". A pointer has just its sign, such as "&&". */
	const char *name;
	union {
		struct dimension dimension; /* of an array */
		struct type_source source;  /* of a declaration */
		/* For a function, the type in C's result register, or NULL if that is unknown. */
		const struct type *returned;
	};

	/* The table derives these too. */
	/* The tag of a Rust enum's variants, if it is one of their members. */
	const struct member *tag;
	int64_t bias; /* of an array: the bytes from where all indexes would be 0 to its start */
	uint64_t id;  /* a hash of all that the type holds, and its key in the table */
	uint64_t name_hash; /* without the keyword */
	uint64_t likeness;  /* a hash of its name, and of its members' names and places */
};

extern const struct type void_type;

static inline bool type_is_aggregate(const struct type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* The element of an array of any dimension; any other type is itself. */
static inline const struct type *type_element(const struct type *type)
{
	while (type->kind == TYPE_ARRAY)
		type = type->target;
	return type;
}

static inline bool type_is_link(const struct type *type)
{
	return type->role == CONTAINER_LINK || type->role == CONTAINER_HEAD_LINK;
}

/* void and the character types, which can point at anything. */
static inline bool type_is_raw(const struct type *type)
{
	return type->kind == TYPE_VOID || (type->kind == TYPE_INTEGER && type->size == 1);
}

/*
 * Whether a program would take @a and @b for one type. They may be different entries of the table:
 * one may be a declaration, or their pointers may lead to definitions in different units.
 */
static inline bool type_same(const struct type *a, const struct type *b)
{
	return a->likeness == b->likeness ||
	       ((a->declared || b->declared) && a->kind == b->kind && a->name_hash == b->name_hash);
}

/* The number that users know a type by. It is the same in every unit and file. */
static inline uint64_t type_public_id(const struct type *type)
{
	return type_is_aggregate(type) ? type->likeness : hash_number(type->name_hash, type->size);
}

#endif
