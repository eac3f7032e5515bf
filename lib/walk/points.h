/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Answers single instructions, such as those that samples landed on, on several threads. */
#ifndef LIB_WALK_POINTS_H
#define LIB_WALK_POINTS_H

#include <dwarfscope/types.h>

#include "lib/code/preceding.h"

struct point {
	uint64_t pc;
	bool shift; /* its rows are to be those of the preceding access, unless that is in doubt */

	int status; /* 0, -EILSEQ, -ERANGE or -ENOMEM, as of dws_types_range() */
	enum preceding preceding;
	const struct row *rows;
	size_t row_count;
};

/* Fails as dws_types_range() does for a file that cannot be analysed. */
int points_start(struct dws_object *object, struct dws_error *error);
/*
 * Threads with distinct numbers below MAX_THREADS may call it at once; the object's own thread is
 * number 0. Each remembers its last function. The types of the answers last as long as the object.
 */
void point_answer(struct dws_object *object, unsigned int thread, struct point *point);
/* On the object's own thread, before any other walk. Returns what @visit stopped with, or 0. */
int point_visit(struct dws_object *object, const struct point *point, dws_access_fn *visit,
		void *context);

#endif
