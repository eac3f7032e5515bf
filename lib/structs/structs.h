/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The private definition of struct dws_structs. A set outlives the files that it was read from. */
#ifndef LIB_STRUCTS_STRUCTS_H
#define LIB_STRUCTS_STRUCTS_H

#include <dwarfscope/structs.h>

#include "lib/typedb/name.h"
#include "util/bytes.h"
#include "util/vec.h"

/* Structs of one name are told apart by their places. Nearly all have one, and a few are enough. */
#define MAX_PLACES 8

typedef VEC(struct dws_struct_member) member_vec;

/* One definition of a struct. */
struct shape {
	uint64_t line; /* the line of its definition, which tells most equal namesakes apart */
	struct dws_struct whole;
	size_t member_count;
	const struct dws_struct_member *members; /* in the order of their offsets */
	uint64_t name_hash;			 /* without the keyword */
	uint64_t form;				 /* a hash of its size and its members' layout */
	/*
	 * A place is a hash of the name of a unit that defines the struct, and of the function
	 * around the definition, if any.
	 */
	unsigned int place_count;
	uint64_t places[MAX_PLACES];
};

/* A typedef of a struct that has a tag. */
struct alias {
	const char *name;
	uint64_t name_hash; /* the struct's */
};

struct dws_structs {
	struct arena arena; /* Its failed flag covers the lists and tables too. */
	VEC(struct shape *) shapes;
	VEC(struct alias) aliases;
	struct table by_content;
	struct table by_dies;  /* the same shapes, by a hash that needs no import */
	struct table typedefs; /* all typedefs seen so far, of any type */
};

/* set.c */

static inline uint64_t hash_of_name(const char *name)
{
	return hash_string(HASH_START, without_keyword(name));
}

/* These set the arena's failed flag when memory runs out. structs_text() then returns "". */
const char *structs_text(struct dws_structs *structs, const char *text);
/*
 * Finds or adds the shape of @draft and @members, whose texts must already belong to the set.
 * Returns NULL when memory runs out.
 */
struct shape *structs_add_shape(struct dws_structs *structs, const struct shape *draft,
				member_vec *members);
void shape_add_place(struct shape *shape, uint64_t place);

/* flatten.c: lists the members of @type, and tells whether they account for all of its bytes. */
bool flatten_members(struct dws_structs *structs, const struct type *type, member_vec *members);

/* collect.c */
void collect_structs(struct dws_structs *structs, struct dws_object *object);

/* saved.c: returns 1 if the file is no saved set, and else 0 or an error. */
int load_structs(struct dws_structs *structs, const char *path, struct dws_error *error);

/* pair.c */

/* One of the two is NULL for a struct that has no counterpart. */
struct pair {
	const struct shape *before, *after;
	const char *unit; /* as in struct dws_struct_change */
};

typedef VEC(struct pair) pair_vec;

must_check bool pair_structs(const struct dws_structs *before, const struct dws_structs *after,
			     pair_vec *pairs);

#endif
