// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Holds a fit against the end of its loop. A loop that copies a struct in blocks starts like one
 * that is unrolled over the array at that offset, but runs on past it.
 */
#include "lib/types/resolve.h"

static bool is_written_from(const struct analysis *an, uint32_t step, uint8_t cell)
{
	const struct block *block = &an->blocks.at[an->block];

	for (; cell < an->regs.count && step < block->first_step + block->step_count; step++)
		if (an->steps.at[step].written >> cell & 1)
			return true;
	return false;
}

/* How often the pointer in @moving steps on until it meets that in @end; 0 if that does not show.
 */
static uint64_t rounds_until(const struct analysis *an, uint8_t moving, uint8_t end)
{
	struct value from = read_cell(an, moving), to = read_cell(an, end);

	if (from.kind <= VALUE_NUMBER || from.kind > VALUE_POINTER || !from.stride ||
	    !value_is_exact(&to, from.kind) ||
	    (from.kind == VALUE_POINTER && from.type != to.type) || to.offset <= from.offset ||
	    is_written_from(an, an->step, end))
		return 0;
	return ((uint64_t)to.offset - (uint64_t)from.offset) / from.stride;
}

/* Of a loop that is just the current block. */
static uint64_t rounds_of_loop(const struct analysis *an)
{
	const struct block *block = &an->blocks.at[an->block];
	const struct step *last = &an->steps.at[block->first_step + block->step_count - 1];
	const struct op *check;

	if (last->target != an->steps.at[block->first_step].pc ||
	    last->condition != COND_NOT_EQUAL || !(check = last_comparison(an, block)) ||
	    check->sum.index != CELL_NONE)
		return 0;
	return rounds_until(an, check->src, check->sum.base) ?:
		       rounds_until(an, check->sum.base, check->src);
}

static bool overruns(const struct analysis *an, const struct op *op, const struct value *address,
		     const struct fit *fit)
{
	return address->stride > op->size &&
	       rounds_of_loop(an) > (fit->array_left + address->stride - 1) / address->stride &&
	       is_written_from(an, an->blocks.at[an->block].first_step, op->sum.base);
}

void check_loop_bound(const struct analysis *an, const struct op *op, const struct value *address,
		      struct resolution *resolution)
{
	const struct fit *fit = resolution->fits.at;

	if (!resolution->fits.count || !address->stride || (address->flags & VALUE_FREE) ||
	    !fit->array_left || fit->whole_steps || layout_extends(fit->type) ||
	    !overruns(an, op, address, fit))
		return;
	fits_clear(&resolution->fits);
	resolution->status = DWS_STATUS_UNKNOWN;
	resolution->reason = REASON_INDEX;
}
