// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells from an instruction's rule where its return address is. */
#include "lib/unwind/return_place.h"

#include "lib/unwind/cache.h"

/* Sets *@site to NULL unless its rule is RULE_PLAIN or RULE_INFERRED. */
static int plain_site_at(struct dws_maps *maps, uint64_t pc, struct site **site)
{
	const struct window *window = maps_window(maps, pc);
	int result;

	*site = NULL;
	if (!window)
		return 0;
	if (!unwind_cache_of(maps->files))
		return -ENOMEM;
	result = cache_site(maps->files, window->file, window_offset(window, pc), true, site);
	if (result || ((*site)->rule.kind != RULE_PLAIN && (*site)->rule.kind != RULE_INFERRED))
		*site = NULL;
	return result == -ENOMEM ? result : 0;
}

int unwind_return_place(struct dws_maps *maps, uint64_t pc, enum return_place *place)
{
	struct site *site;
	int result = plain_site_at(maps, pc, &site);

	*place = RETURN_OTHER;
	if (site && (site->rule.cfa_offset || site->rule.cfa_reg != site->rules->abi.sp))
		*place = site->rule.return_reg == REG_NONE ? RETURN_IN_FRAME :
							     RETURN_IN_LINK_WITH_FRAME;
	return result;
}

/* With a link register, the CFA may stay based on SP in a function that has a frame record. */
int unwind_lacks_frame(struct dws_maps *maps, uint64_t pc, bool *lacks_frame)
{
	struct site *site;
	int result = plain_site_at(maps, pc, &site);

	*lacks_frame = site && site->rule.cfa_reg != site->rules->abi.fp &&
		       (site->rules->abi.link == REG_NONE || site->rule.return_reg != REG_NONE);
	return result;
}
