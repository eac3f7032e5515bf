/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The functions that were inlined at an address, and the source line in each. */
#ifndef LIB_OBJECT_INLINED_H
#define LIB_OBJECT_INLINED_H

#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>

#include "lib/dwarf/inlines.h"
#include "lib/object/lines.h"

/* A zeroed cache is empty. */
struct inlined_cache {
	struct arena arena;
	struct table chains;		/* by address */
	struct table functions, packed; /* trees, by their DIE and by their bytes */
	struct inline_names names;
	struct inline_packer packer;
};

struct inline_chain {
	uint64_t key;
	const struct inline_call *innermost;
	/*
	 * The source line in each inlined function, and then the line in the function that holds
	 * them all. It is NULL until chain_find_lines() is called.
	 */
	const struct source_line *lines;
	size_t count;
	const char *names[]; /* innermost first */
};

void inlined_cache_free(struct inlined_cache *cache);

/*
 * Returns the chain of inlined calls at @pc, which lives as long as the object, or NULL when memory
 * runs out. @known is the packed calls of the function at @pc, or NULL. Without @known, the
 * object's units must have been read.
 */
struct inline_chain *object_chain(struct dws_object *object, uint64_t pc,
				  const struct packed_calls *known);
/*
 * Sets the chain's lines. The object's units must have been read, or its line tables listed.
 * Returns false when memory runs out.
 */
must_check bool chain_find_lines(struct dws_object *object, struct inline_chain *chain);

#endif
