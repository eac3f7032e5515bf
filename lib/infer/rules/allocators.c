// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The debug info does not say that a function returns fresh memory, so its name must. */
#include "lib/infer/rules/rules.h"

bool allocates(const struct analysis *an, const struct step *step)
{
	const struct stub *stub =
		step->flow == FLOW_CALL && step->target ? stub_at(an->callees, step->target) : NULL;
	const char *name = stub ? stub->name : NULL;

	/* The other two are the mangled names of operator new and new[]. */
	return name && (strcasestr(name, "alloc") || strncmp(name, "_Znw", 4) == 0 ||
			strncmp(name, "_Zna", 4) == 0);
}
