/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the walks of one range and of a whole file share. */
#ifndef LIB_WALK_WALK_H
#define LIB_WALK_WALK_H

#include "lib/object/object.h"
#include "lib/infer/analysis.h"
#include "util/parallel.h"

/* What one thread needs to analyse routine after routine. */
struct analyst {
	struct analysis analysis;
	struct rows rows;
	bool valid; /* the rows are those of the last routine */
};

/* A thread other than the object's own. */
struct helper_thread {
	struct debug debug;
	struct analyst analyst;
};

struct types_cache {
	struct kernel_edges kernel_edges;
	struct analyst own;
	struct helper_thread *helpers[MAX_THREADS]; /* those that have answered points */
};

/* Closing is due after a failure too, and harmless for one that is still zeroed. */
must_check bool helper_open(struct helper_thread *helper, struct dws_object *object);
void helper_close(struct helper_thread *helper);
/* Makes the analyst's rows those of the @routine at @pc. Fails with -ERANGE, -EILSEQ or -ENOMEM. */
int analyse_at(struct analyst *analyst, uint64_t pc, bool explain, struct routine *routine);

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
