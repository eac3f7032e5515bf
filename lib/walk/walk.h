/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the walks of a range, of single instructions and of a whole file share. */
#ifndef LIB_WALK_WALK_H
#define LIB_WALK_WALK_H

#include "lib/answer/analyst.h"
#include "lib/object/object.h"
#include "util/parallel.h"

/* What one thread keeps between walks. */
struct worker {
	struct debug debug; /* Thread 0 uses the object's instead. */
	struct analyst analyst;
};

/* The routines that dws_types_range() has analysed. A zeroed struct is empty. */
struct kept_routines {
	struct answer_options options;
	struct table routines, names;
	struct arena arena;
	row_vec rows;
};

struct types_cache {
	struct kernel_edges kernel_edges;
	struct kept_routines kept;
	struct worker *workers[MAX_THREADS];
};

/*
 * Returns the worker of @thread, or NULL when memory runs out. Threads with distinct numbers may
 * call this at the same time.
 */
struct worker *worker_of(struct dws_object *object, unsigned int thread);
/* range.c */
void kept_routines_free(struct kept_routines *kept);

struct access_walk {
	struct dws_object *object;
	unsigned int jobs;
	struct answer_options options;
	dws_access_fn *visit;
	void *context;
	struct dws_error *error;
	struct kept_routines *kept;  /* where to cache the names of symbols; or NULL */
	const struct symbol *symbol; /* of the last row */
	const char *name;
	char *demangled;
};

/* Checks the options and the machine, and makes the object's cache. */
int walk_start(struct access_walk *walk, const struct dws_types_options *options);
/* Visits each of the @count @rows that lies in @range. @rows are in address order. */
int walk_rows(struct access_walk *walk, const struct row *rows, size_t count, struct range range);
int walk_out_of_memory(const struct access_walk *walk);
/* Frees the walk's memory, warns of missing debug info, and returns @result. */
int walk_end(struct access_walk *walk, int result);

#endif
