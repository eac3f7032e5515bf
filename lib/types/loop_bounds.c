// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Holds a fit against the end of its loop. A loop that copies a struct in blocks starts like one
 * that is unrolled over the array at that offset, but runs on past it.
 */
#include "lib/types/resolve.h"

/* The cell that the block's last comparison holds against @cell, if it is set by now. */
static uint8_t end_cell(const struct analysis *an, uint8_t cell)
{
	const struct block *block = &an->blocks.at[an->block];
	const struct op *check = block->loop_head ? last_comparison(an, block) : NULL;
	uint8_t end;

	if (!check || check->sum.index != CELL_NONE || check->sum.disp ||
	    (check->src != cell && check->sum.base != cell))
		return CELL_NONE;
	end = check->src == cell ? check->sum.base : check->src;
	for (uint32_t n = an->step; n < block->first_step + block->step_count; n++)
		if (end >= an->regs.count || (an->steps.at[n].written >> end & 1))
			return CELL_NONE;
	return end;
}

static bool overruns(const struct analysis *an, const struct op *op, const struct fit *fit)
{
	struct value base = read_cell(an, op->sum.base);
	struct value end = read_cell(an, end_cell(an, op->sum.base));

	return base.stride > op->size && base.kind > VALUE_NUMBER && base.kind <= VALUE_POINTER &&
	       value_is_exact(&end, base.kind) &&
	       (base.kind != VALUE_POINTER || base.type == end.type) && end.offset > base.offset &&
	       (uint64_t)end.offset - (uint64_t)base.offset >= fit->array_left + base.stride;
}

void check_loop_bound(const struct analysis *an, const struct op *op, const struct value *address,
		      struct resolution *resolution)
{
	const struct fit *fit = resolution->fits.at;

	if (!resolution->fits.count || !address->stride || (address->flags & VALUE_FREE) ||
	    op->sum.base >= an->regs.count || !fit->array_left || fit->whole_steps ||
	    layout_extends(fit->type) || !overruns(an, op, fit))
		return;
	fits_clear(&resolution->fits);
	resolution->status = DWS_STATUS_UNKNOWN;
	resolution->reason = REASON_INDEX;
}
