/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The functions that were inlined at an address, and the source line in each. */
#ifndef LIB_OBJECT_INLINED_H
#define LIB_OBJECT_INLINED_H

#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>

#include "lib/dwarf/inlines.h"
#include "lib/object/lines.h"

/* A zeroed one is empty. */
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
	/* One for each name, and then one in the function itself; NULL until they are asked for. */
	const struct source_line *lines;
	size_t count;
	const char *names[]; /* innermost first */
};

void inlined_cache_free(struct inlined_cache *cache);

/*
 * The chain lives as long as the object, and is NULL when memory runs out. The object needs its
 * units, unless @known has the calls of the function at @pc. @known may be NULL.
 */
struct inline_chain *object_chain(struct dws_object *object, uint64_t pc,
				  const struct packed_calls *known);
/* Sets the chain's lines. The object needs its units, or its lines listed. False as above. */
must_check bool chain_find_lines(struct dws_object *object, struct inline_chain *chain);

#endif
