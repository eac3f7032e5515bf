// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells from an instruction's rule where its return address is. */
#include "lib/unwind/return_place.h"

#include "lib/unwind/cache.h"

int unwind_return_place(struct dws_maps *maps, uint64_t pc, enum return_place *place)
{
	const struct window *window = maps_window(maps, pc);
	const struct rule *rule;
	struct site *site;
	int result;

	*place = RETURN_OTHER;
	if (!window)
		return 0;
	if (!unwind_cache_of(maps->files))
		return -ENOMEM;
	result = cache_site(maps->files, window->file, window_offset(window, pc), true, &site);
	if (result)
		return result == -ENOMEM ? result : 0;
	rule = &site->rule;
	if ((rule->kind == RULE_PLAIN || rule->kind == RULE_INFERRED) &&
	    (rule->cfa_offset || rule->cfa_reg != site->rules->abi.sp))
		*place = rule->return_reg == REG_NONE ? RETURN_IN_FRAME : RETURN_IN_LINK_WITH_FRAME;
	return 0;
}
