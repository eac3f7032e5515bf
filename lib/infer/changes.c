// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Notes the stores and calls that may change an object, and so void what was known of it. */
#include "lib/infer/analysis.h"

/* If more changes than this lie between two steps, every object counts as changed. */
#define MAX_CHANGES_BETWEEN 512

/* The first round answers the blocks in their order, so these numbers rise as it goes. */
static uint64_t moment_of(const struct analysis *an, uint32_t step)
{
	return (uint64_t)an->code->blocks.at[an->code->steps.at[step].block].order << 32 | step;
}

void note_change(struct analysis *an, const struct value *pointer, bool is_call)
{
	if (pointer->origin && pointer->kind == VALUE_POINTER && is_collecting(an))
		push_or_fail(an->budget, &an->changes,
			     (struct change){ moment_of(an, an->step), pointer->origin,
					      is_call ? ANY_PLACE : pointer->delta });
}

bool may_have_changed(const struct analysis *an, uint32_t origin, int32_t place, uint32_t since)
{
	size_t first = vec_count_up_to(&an->changes, moment, moment_of(an, since));
	size_t end = vec_count_up_to(&an->changes, moment, moment_of(an, an->step) - 1);

	if (end > first + MAX_CHANGES_BETWEEN)
		return true;
	for (size_t i = first; i < end; i++)
		if (an->changes.at[i].origin == origin &&
		    (an->changes.at[i].place == ANY_PLACE || an->changes.at[i].place == place))
			return true;
	return false;
}
