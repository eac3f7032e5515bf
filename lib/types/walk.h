/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the walks of one range and of a whole file share. */
#ifndef LIB_TYPES_WALK_H
#define LIB_TYPES_WALK_H

#include "lib/object/object.h"
#include "lib/types/analysis.h"

struct types_cache {
	struct kernel_edges kernel_edges;
	struct analysis analysis;
	struct rows rows; /* of the routine that was analysed last */
	bool valid;
};

struct walk {
	struct dws_object *object;
	struct dws_types_options options;
	dws_access_fn *visit;
	void *context;
	struct dws_error *error;
	const struct symbol *symbol; /* of the last row */
	char *demangled;
};

/* Checks the options and the machine, and makes the object's cache. */
int walk_start(struct walk *walk, const struct dws_types_options *options);
/* Gives the caller the rows in @range among @count that are in address order. */
int walk_rows(struct walk *walk, const struct row *rows, size_t count, struct range range);
int walk_out_of_memory(const struct walk *walk);
/* Returns @result. */
int walk_end(struct walk *walk, int result);

#endif
