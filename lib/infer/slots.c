// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the stack slots that the state follows, and forgets those that may have changed. */
#include "lib/infer/analysis.h"

static bool covers(const struct frame_range *ranges, size_t count, int64_t offset)
{
	for (size_t i = 0; i < count; i++)
		if (offset >= ranges[i].start && offset < ranges[i].end)
			return true;
	return false;
}

static uint32_t slot_number(const struct analysis *an, int64_t offset)
{
	uint32_t cell = an->regs->count;

	while (cell < an->cell_count && an->frame.slots[cell].offset != offset)
		cell++;
	return cell;
}

struct value *slot_at(struct analysis *an, int64_t offset, bool create)
{
	uint32_t cell = slot_number(an, offset);

	if (cell < an->cell_count)
		return &an->cells[cell];
	if (!create || cell == MAX_CELLS)
		return NULL;
	an->cell_count++;
	an->frame.slots[cell] = (struct slot){
		.offset = offset,
		.escaped = covers(an->frame.escapes.at, an->frame.escapes.count, offset),
	};
	an->cells[cell] = value_unknown(REASON_SPILL);
	return &an->cells[cell];
}

void forget_slots(struct analysis *an, int64_t offset, uint64_t size)
{
	for (uint32_t cell = an->regs->count; cell < an->cell_count; cell++)
		if (an->frame.slots[cell].offset < offset + (int64_t)size &&
		    an->frame.slots[cell].offset + word_size(an) > offset)
			an->cells[cell] = value_unknown(REASON_SPILL);
}

void forget_escaped_slots(struct analysis *an)
{
	for (uint32_t cell = an->regs->count; an->frame.escapes.count && cell < an->cell_count;
	     cell++)
		if (an->frame.slots[cell].escaped)
			an->cells[cell] = value_unknown(REASON_SPILL);
}

/* Real functions stay far below this. Past it, the last range grows to cover new ones. */
#define MAX_ESCAPES 256

void note_escape(struct analysis *an, const struct value *value)
{
	struct frame_range range = { value->offset, value->offset + word_size(an) };
	struct occupant occupants[MAX_OCCUPANTS];

	if (value->kind != VALUE_FRAME ||
	    covers(an->frame.escapes.at, an->frame.escapes.count, value->offset))
		return;
	if (occupants_of(an, value->offset, false, occupants))
		range = occupants->extent;
	if (an->frame.escapes.count == MAX_ESCAPES) {
		const struct frame_range *last = &an->frame.escapes.at[--an->frame.escapes.count];

		range = (struct frame_range){ min(range.start, last->start),
					      max(range.end, last->end) };
	}
	if (!push_or_fail(an->budget, &an->frame.escapes, range))
		return;
	for (uint32_t cell = an->regs->count; cell < an->cell_count; cell++)
		an->frame.slots[cell].escaped |= covers(&range, 1, an->frame.slots[cell].offset);
}

static bool holds_callers_value(const struct analysis *an, uint8_t cell)
{
	const struct value *value = &an->cells[cell];

	return (an->regs->preserved >> cell & 1) && value->origin == join_origin(0, cell) &&
	       !value->delta;
}

bool is_register_save(struct analysis *an, const struct op *op, int64_t offset)
{
	if (covers(an->frame.saves.at, an->frame.saves.count, offset))
		return op->size == word_size(an);
	return op->kind == OP_STORE && op->src < an->regs->count && op->size == word_size(an) &&
	       holds_callers_value(an, op->src) && an->frame.saves.count < MAX_REGISTER_CELLS * 2 &&
	       push_or_fail(an->budget, &an->frame.saves,
			    (struct frame_range){ offset, offset + op->size });
}

bool is_write_only(const struct analysis *an, int64_t offset)
{
	uint32_t cell = slot_number(an, offset);

	return cell < an->cell_count && !an->frame.slots[cell].loaded &&
	       !an->frame.slots[cell].escaped;
}
