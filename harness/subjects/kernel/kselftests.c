// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Builds collections with the tree's own makefiles. */
#include "harness/subjects/kernel/kselftests.h"

#include <string.h>

const char *kselftests_fetch(const char *suite)
{
	return cache_path(format("linux-2-%s", suite));
}

GPtrArray *kselftests_known(const char *tree, const struct arch *arch G_GNUC_UNUSED)
{
	g_autoptr(GPtrArray) entries = list_folder(format("%s/" SELFTESTS, tree));
	GPtrArray *names = g_ptr_array_new();

	array_for_each(const char, entry, entries)
		if (file_exists(format("%s/" SELFTESTS "/%s/Makefile", tree, entry)))
			g_ptr_array_add(names, (char *)g_intern_string(entry));
	return names;
}

void kselftests_fragments(const char *tree, const struct arch *arch G_GNUC_UNUSED,
			  const char *collection, GPtrArray *paths)
{
	g_ptr_array_add(paths, (char *)format("%s/" SELFTESTS "/%s/config", tree, collection));
}

const char *kselftests_build(const struct build *build, const char *tree,
			     const GPtrArray *collections, GString *list)
{
	array_for_each(const char, name, collections) {
		const char *out = format("%s/%s", build->directory, name);
		const char *failure = build_step(build, "build of the tests",
						 format("mkdir -p %s; make -C %s/" SELFTESTS
							"/%s OUTPUT=%s CC=$CC",
							out, tree, name, out),
						 ".");
		g_autoptr(GPtrArray) entries = list_folder(out);

		if (failure)
			return failure;
		array_for_each(const char, entry, entries)
			if (!strchr(entry, '.'))
				g_string_append_printf(list, "%s/%s %s/%s\n", name, entry, out,
						       entry);
	}
	return NULL;
}
