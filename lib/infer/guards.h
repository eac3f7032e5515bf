/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the comparison before a branch shows on each side of the branch. */
#ifndef LIB_INFER_GUARDS_H
#define LIB_INFER_GUARDS_H

#include "lib/infer/analysis.h"

/*
 * Returns the state on the edge from @pred to the current block. That is @pred's own state, unless
 * a loop ends there. Then it is @scratch, which must have room for MAX_CELLS values.
 */
const struct state *state_on_edge(const struct analysis *an, const struct block *pred,
				  struct state *scratch);

/* Whether the current block runs only once some number is known to be below @count. */
bool index_is_checked(const struct analysis *an, uint64_t count);

/*
 * Whether the current block is in the later part of a loop that branches on whether its counter has
 * reached @count.
 */
bool loop_divides_at(struct analysis *an, uint64_t count);

#endif
