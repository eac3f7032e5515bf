// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Joins the states of two paths cell by cell, and keeps track of which values are copies. */
#include "lib/infer/analysis.h"

/* Cells whose origins differ between the paths, but in the same way. */
struct renaming {
	uint32_t mine, theirs;
	int64_t shift;
	int32_t delta; /* of the first such cell */
	uint32_t origin;
};

struct renamer {
	uint32_t block;
	size_t count;
	struct renaming at[MAX_CELLS];
};

/* Copies on both paths are still copies, so they get one new origin, named after the first. */
static void rename_origin(struct renamer *renamer, unsigned int cell, const struct value *mine,
			  const struct value *theirs, struct value *joined)
{
	int64_t shift = (int64_t)theirs->delta - mine->delta;
	struct renaming *renaming = renamer->at;

	if (!mine->origin || !theirs->origin) {
		joined->origin = join_origin(renamer->block, cell);
		joined->delta = 0;
		return;
	}
	while (renaming < renamer->at + renamer->count &&
	       (renaming->mine != mine->origin || renaming->theirs != theirs->origin ||
		renaming->shift != shift))
		renaming++;
	if (renaming == renamer->at + renamer->count)
		renamer->at[renamer->count++] =
			(struct renaming){ mine->origin, theirs->origin, shift, mine->delta,
					   join_origin(renamer->block, cell) };
	joined->origin = renaming->origin;
	joined->delta = (int32_t)((uint32_t)mine->delta - (uint32_t)renaming->delta);
}

/* On the way round a loop, a pointer moves on if it comes back with a constant added. */
static bool is_induction(const struct value *mine, const struct value *theirs)
{
	return mine->origin == theirs->origin || mine->kind == VALUE_NUMBER;
}

void join_state(struct analysis *an, const struct state *other, bool back_edge)
{
	const struct value absent = value_unknown(REASON_SPILL);
	uint32_t own = join_origin(an->block, 0) >> ORIGIN_SHIFT;
	uint64_t live = an->live[an->block];
	struct renamer renamer;

	renamer.block = an->block;
	renamer.count = 0;
	for (unsigned int cell = 0; cell < an->cell_count; cell++) {
		const struct value *theirs = cell < other->count ? &other->cells[cell] : &absent;
		struct value *mine = &an->cells[cell], joined;
		bool same_origin = mine->origin == theirs->origin && mine->delta == theirs->delta &&
				   mine->origin >> ORIGIN_SHIFT != own;

		if (same_origin && value_equal(mine, theirs))
			continue;
		if (cell < an->regs->count && !(live >> cell & 1)) {
			*mine = value_unknown(REASON_NO_LOCATION);
			continue;
		}
		joined = value_join(&an->domain, mine, theirs,
				    back_edge && is_induction(mine, theirs));
		if (same_origin) {
			joined.origin = mine->origin;
			joined.delta = mine->delta;
		} else if (cell < an->regs->count || joined.kind != VALUE_UNKNOWN ||
			   (mine->origin && theirs->origin)) {
			rename_origin(&renamer, cell, mine, theirs, &joined);
		}
		*mine = joined;
	}
}
