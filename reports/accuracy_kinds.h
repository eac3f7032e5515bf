/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The kinds of program that the oracle judges, each of which has its own floors. */
#ifndef REPORTS_ACCURACY_KINDS_H
#define REPORTS_ACCURACY_KINDS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct accuracy_kind {
	const char *name;
	/* Where the gate requires this kind: "all" architectures, a named one, or NULL. */
	const char *gated_on;
	/* A floor lies this many instructions lower, since the paths taken differ between hosts. */
	unsigned int leeway;
	bool is_real_heap;
};

/* The @nth kind, or NULL. */
static inline const struct accuracy_kind *accuracy_kind_at(size_t nth)
{
	static const struct accuracy_kind kinds[] = {
		{ "cases", "all", 0, false },	   { "generated", "all", 0, false },
		{ "python", "all", 20, false },	   { "sqlite", "x86_64", 10, true },
		{ "jq", "x86_64", 10, true },	   { "lua", "x86_64", 10, true },
		{ "leveldb", "x86_64", 10, true }, { "containers", "x86_64", 0, false },
		{ "rust", "x86_64", 0, false },	   { "kernel", NULL, 50, false },
	};

	return nth < sizeof(kinds) / sizeof(*kinds) ? &kinds[nth] : NULL;
}

static inline const struct accuracy_kind *accuracy_kind(const char *name)
{
	const struct accuracy_kind *kind;

	for (size_t nth = 0; (kind = accuracy_kind_at(nth)) && strcmp(kind->name, name) != 0;)
		nth++;
	return kind;
}

#endif
