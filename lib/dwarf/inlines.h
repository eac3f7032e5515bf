/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The inlined calls of a function, packed into bytes that refer to no DIE. A kernel has a million
 * calls, and a report asks for few of them. So the cache stores these bytes, and they are unpacked
 * only on demand.
 */
#ifndef LIB_DWARF_INLINES_H
#define LIB_DWARF_INLINES_H

#include <pthread.h>

#include "lib/dwarf/cursor.h"
#include "util/append.h"

struct inline_name {
	const char *raw;      /* mangled, or else with its scopes */
	const char *readable; /* NULL until it is asked for */
};

/* The names of the inlined functions of a file, by number. A zeroed struct is empty. */
struct inline_names {
	pthread_mutex_t lock; /* for the threads that pack */
	VEC(struct inline_name) all;
	struct table numbers; /* each name's number plus 1, by the hash of its raw form */
	/* How many names are in @numbers. Those from the cache are added on demand. */
	size_t indexed;
	struct arena arena;
};

/* What one thread needs to pack the functions of a file. A zeroed struct is ready for use. */
struct inline_packer {
	struct table origins; /* by abstract origin: the number of its name, plus 1 */
	struct arena scratch;
	byte_vec bytes;
};

struct packed_calls {
	const uint8_t *at; /* NULL if they have not been read */
	size_t size;
};

struct inline_call {
	const struct inline_call *outer; /* NULL if it stands in the function itself */
	uint32_t depth;			 /* from 1 */
	uint32_t name;
	uint32_t file, line; /* of the call, in the line table of the unit */
};

struct inline_piece {
	struct range range;
	const struct inline_call *call;
};

struct inline_tree {
	const struct inline_piece *at;
	size_t count;
};

void inline_names_free(struct inline_names *names);
void inline_packer_free(struct inline_packer *packer);

/* The number of the name of a function or an inlined call, plus 1; 0 when memory runs out. */
size_t inline_name_number(struct inline_packer *packer, struct inline_names *names,
			  const struct entry *entry);
/* The demangled name of @number, which lasts as long as @names. NULL when memory runs out. */
const char *inline_name_text(struct inline_names *names, size_t number);

/* The result lies in @arena, and is NULL when memory runs out. @function need not exist. */
struct packed_calls inlines_pack(struct inline_packer *packer, struct inline_names *names,
				 struct debug *debug, struct die_ref function, struct arena *arena);
/* @packed is not trusted: the tree ends at the first invalid call. NULL when memory runs out. */
const struct inline_tree *inlines_unpack(struct packed_calls packed,
					 const struct inline_names *names, struct arena *arena);
/* NULL if the code at @pc is the function's own. */
const struct inline_call *innermost_call(const struct inline_tree *tree, uint64_t pc);

#endif
