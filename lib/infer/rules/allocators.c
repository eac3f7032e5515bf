// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The debug info does not say that a function returns fresh memory, so its name must. */
#include "lib/infer/rules/rules.h"

static const char *name_called(const struct analysis *an, const struct step *step)
{
	const struct stub *stub = step->target && an->callees->of_step[step - an->code->steps.at] ?
					  stub_at(an->callees, step->target) :
					  NULL;

	return stub && stub->name ? stub->name : "";
}

bool allocates(const struct analysis *an, const struct step *step)
{
	const char *name = name_called(an, step);

	/* The other two are the mangled names of operator new and new[]. */
	return strcasestr(name, "alloc") || strncmp(name, "_Znw", 4) == 0 ||
	       strncmp(name, "_Zna", 4) == 0;
}

bool frees(const struct analysis *an, const struct step *step)
{
	return strcasestr(name_called(an, step), "free") || allocates(an, step);
}
