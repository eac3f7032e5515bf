/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The functions that were inlined at an address. */
#ifndef LIB_OBJECT_INLINED_H
#define LIB_OBJECT_INLINED_H

#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>

#include "util/arena.h"
#include "util/table.h"

/* A zeroed one is empty. */
struct inlined_cache {
	struct arena arena;
	struct table addresses;
	struct table functions;
	struct table names;
};

void inlined_cache_free(struct inlined_cache *cache);

/* Innermost first. The list lives as long as the object. Fails with -ENOMEM. */
must_check int object_inlined(struct dws_object *object, uint64_t pc, const char *const **list,
			      size_t *count);

#endif
