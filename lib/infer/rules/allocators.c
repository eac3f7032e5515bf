// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Recognises allocators by name, since the debug info does not say which functions they are. */
#include "lib/infer/rules/rules.h"

static const char *name_called(const struct analysis *an, const struct step *step)
{
	const struct stub *stub = stub_called(an, step);

	return stub && stub->name ? stub->name : "";
}

bool allocates(const struct analysis *an, const struct step *step)
{
	const char *name = name_called(an, step);

	/* _Znw and _Zna start the mangled names of operator new and new[]. */
	return strcasestr(name, "alloc") || strncmp(name, "_Znw", 4) == 0 ||
	       strncmp(name, "_Zna", 4) == 0;
}

bool frees(const struct analysis *an, const struct step *step)
{
	return strcasestr(name_called(an, step), "free") || allocates(an, step);
}
