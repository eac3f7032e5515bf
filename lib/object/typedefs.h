/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The typedefs that a user may mean by a name, and those that a struct goes by. */
#ifndef LIB_OBJECT_TYPEDEFS_H
#define LIB_OBJECT_TYPEDEFS_H

#include "lib/dwarf/debug.h"
#include "lib/object/name_search.h"

typedef void typedef_fn(void *context, struct name_match match, const struct type *type);

/*
 * Visits the typedefs outside any class or function that match @names. Returns false when
 * memory runs out.
 */
must_check bool find_typedefs(struct debug *debug, struct name_search *names, typedef_fn *visit,
			      void *context);

/* @tag is an aggregate's name without its keyword and scopes. */
static inline uint64_t tag_key(const char *tag)
{
	return hash_string(HASH_START, tag);
}

/*
 * Like find_typedefs(), but visits once each typedef of an aggregate whose tag_key() is in @tags.
 * Only the name of each match is set, and it is allocated in @arena.
 */
must_check bool list_typedefs(struct debug *debug, const struct table *tags, struct arena *arena,
			      typedef_fn *visit, void *context);

#endif
