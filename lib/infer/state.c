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
	bool back_edge;
	size_t count;
	struct renaming at[MAX_CELLS];
};

/*
 * Cells that are copies of each other on both paths remain copies. They share one new origin, which
 * is named after the first of them.
 */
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

/* Whether a value that comes round a loop is the same one with a constant added, or a number. */
static bool is_induction(const struct value *mine, const struct value *theirs)
{
	return mine->origin == theirs->origin || mine->kind == VALUE_NUMBER;
}

/* Whether one path knows only a member of an object, and the other knows the struct around it. */
static bool is_enclosed_by(const struct domain *domain, const struct value *part,
			   const struct value *whole)
{
	return value_is_exact(part, VALUE_POINTER) && (part->flags & VALUE_ENCLOSED) &&
	       part->offset - part->delta < 0 && type_is_aggregate(part->type) &&
	       whole->kind == VALUE_POINTER && view_contains(domain, view_of(whole), view_of(part));
}

static void join_cell(struct analysis *an, struct renamer *renamer, unsigned int cell,
		      const struct value *theirs, bool same_origin)
{
	struct value *mine = &an->cells[cell];
	struct value joined = value_join(&an->domain, mine, theirs,
					 renamer->back_edge && is_induction(mine, theirs));

	if (same_origin && joined.kind == VALUE_CHOICE && uses_rule(&an->domain, RULE_WIDER_USE)) {
		if (is_enclosed_by(&an->domain, mine, theirs))
			joined = *theirs;
		else if (is_enclosed_by(&an->domain, theirs, mine))
			joined = *mine;
		joined.rules |= joined.kind == VALUE_CHOICE ? 0 : RULE(RULE_WIDER_USE);
	}
	if (same_origin) {
		joined.origin = mine->origin;
		joined.delta = mine->delta;
	} else if (cell < an->regs->count || joined.kind != VALUE_UNKNOWN ||
		   (mine->origin && theirs->origin)) {
		rename_origin(renamer, cell, mine, theirs, &joined);
	}
	if (mine->flags & VALUE_FROM_UNION)
		note_join(an, mine, &joined);
	if (theirs->flags & VALUE_FROM_UNION)
		note_join(an, theirs, &joined);
	*mine = joined;
}

void join_state(struct analysis *an, const struct state *other, bool back_edge)
{
	static const struct value absent = { .kind = VALUE_UNKNOWN, .reason = REASON_SPILL };
	static const struct value forgotten = { .kind = VALUE_UNKNOWN,
						.reason = REASON_NO_LOCATION };
	const uint32_t own = join_origin(an->block, 0) >> ORIGIN_SHIFT;
	const uint32_t count = an->cell_count, their_count = other->count;
	const struct value *their_cells = other->cells;
	uint64_t dead = ~an->live[an->block] & low_bits(an->regs->count);
	struct renamer renamer;

	renamer.block = an->block;
	renamer.back_edge = back_edge;
	renamer.count = 0;
	for (unsigned int cell = 0; cell < count; cell++, dead >>= 1) {
		const struct value *theirs = cell < their_count ? &their_cells[cell] : &absent;
		struct value *mine = &an->cells[cell];
		bool same_origin = mine->origin == theirs->origin && mine->delta == theirs->delta &&
				   mine->origin >> ORIGIN_SHIFT != own;

		if (same_origin && value_equal(mine, theirs))
			continue;
		if (dead & 1)
			*mine = forgotten;
		else
			join_cell(an, &renamer, cell, theirs, same_origin);
	}
}
