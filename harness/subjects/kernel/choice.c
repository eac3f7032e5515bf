// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads TARGETS= and KUNIT=, and falls back on the patch and then on CASE=. */
#include "harness/subjects/kernel/choice.h"

#include <fnmatch.h>
#include <string.h>

#include "harness/goals.h"
#include "harness/settings.h"
#include "harness/subjects/kernel/kselftests.h"
#include "harness/subjects/kernel/kunit.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/support/edited.h"
#include "util/distance.h"

static struct choice choice;

const char *choice_tree(const struct kernel *kernel)
{
	if (patch.tree)
		return subject->root;
	return kselftests_fetch(kernel->is_own ? kernel->arch->suite : debian_kernel(kernel).suite);
}

/* Debian's releases differ in their collections, so each architecture may add some. */
static GPtrArray *known_collections(bool for_arch)
{
	g_autoptr(GPtrArray) targets = targets_chosen();
	GPtrArray *known = g_ptr_array_new();

	array_for_each(const struct target, target, targets) {
		g_autoptr(GPtrArray) own = kselftests_known(choice_tree(target->kernels->pdata[0]),
							    for_arch ? target->arch : NULL);

		array_for_each(const char, name, own)
			g_ptr_array_add(known, (char *)g_intern_string(name));
	}
	return known;
}

static const char *nearest(const char *word, const GPtrArray *names)
{
	const char *best = NULL;

	array_for_each(const char, name, names)
		if (!best || edit_distance(word, name, true) < edit_distance(word, best, true))
			best = name;
	return best ?: "none";
}

static GStrv words_of(const char *value)
{
	g_autofree char *copy = g_strdup(value ?: "");

	return edited_words(g_strdelimit(copy, ",", ' '));
}

static void add_collection(const char *name)
{
	if (!strings_have(choice.collections, name))
		g_ptr_array_add(choice.collections, (char *)name);
}

static void name_collections(const GPtrArray *known)
{
	g_auto(GStrv) words = words_of(setting("TARGETS"));

	for (char **word = words; *word; word++) {
		const char *name =
			format("%.*s", (int)strlen(*word) - g_str_has_suffix(*word, "/"), *word);

		if (!strings_have(known, name))
			die("TARGETS=%s: " SELFTESTS " has no such collection; the nearest is %s",
			    name, nearest(name, known));
		add_collection(name);
	}
}

/* As in the kernel's own filter, what follows a dot is a glob for the suite's cases. */
static void name_suites(const char *glob)
{
	const char *dot = strchr(glob, '.'),
		   *before_dot = format("%.*s", (int)strcspn(glob, "."), glob);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	bool found = false;

	if (!patch.tree)
		die("KUNIT= needs a kernel tree, as Debian's kernels have no KUnit: run this in one, "
		    "or name it with KSRC=");
	array_for_each(const struct suite, suite, kunit_suites()) {
		struct suite chosen = *suite;
		bool is_whole =
			!fnmatch(glob, suite->name, 0) ||
			!fnmatch(format(KUNIT_GROUP "/%s", glob), kunit_test_name(suite), 0);

		g_ptr_array_add(names, (char *)suite->name);
		if (!is_whole && (!dot || fnmatch(before_dot, suite->name, 0)))
			continue;
		chosen.cases = is_whole ? NULL : format("%s", dot + 1);
		g_ptr_array_add(choice.suites, g_memdup2(&chosen, sizeof(chosen)));
		found = true;
	}
	if (!found)
		die("KUNIT=%s: the tree has no such suite; the nearest is %s", glob,
		    nearest(glob, names));
}

static bool has_suite_for(const char *pattern)
{
	array_for_each(const struct suite, suite, choice.suites)
		if (test_name_matches(pattern, kunit_test_name(suite)))
			return true;
	return false;
}

/* A test's name tells its collection or its suite, so a repro line needs no more. */
static void choose_for_case(const char *pattern, const GPtrArray *known)
{
	const char *group = format("%s", pattern);

	if (g_str_has_prefix(pattern, KUNIT_GROUP "/") && !has_suite_for(pattern))
		name_suites(pattern + strlen(KUNIT_GROUP "/"));
	while (strchr(group, '/') && !strings_have(known, group))
		group = folder_of(group);
	if (strings_have(known, group))
		add_collection(group);
}

static void choose_by_patch(void)
{
	g_autoptr(GPtrArray) reasons = g_ptr_array_new();

	ties_find(&choice, reasons);
	/* Only a kernel that we build is sure to have a suite. */
	if (!subject->builds_kernel)
		g_ptr_array_set_size(choice.suites, 0);
	array_for_each(const char, reason, reasons)
		if (subject->builds_kernel || !g_str_has_prefix(reason, KUNIT_GROUP "/"))
			printf("The patch chose %s\n", reason);
}

const struct choice *choice_get(void)
{
	g_auto(GStrv) globs = words_of(setting("KUNIT")),
		      cases = edited_words(settings.cases ?: "");
	bool is_named = setting("TARGETS") || setting("KUNIT");
	g_autoptr(GPtrArray) known = NULL;

	if (choice.collections)
		return &choice;
	choice = (struct choice){ g_ptr_array_new(), g_ptr_array_new() };
	known = known_collections(false);
	name_collections(known);
	for (char **glob = globs; *glob; glob++)
		name_suites(*glob);
	if (!is_named && patch.paths->len)
		choose_by_patch();
	for (char **pattern = cases; !is_named && *pattern; pattern++)
		choose_for_case(*pattern, known);
	return &choice;
}

bool choice_has_collection(void)
{
	g_autoptr(GPtrArray) known = known_collections(true);

	array_for_each(const char, name, choice_get()->collections)
		if (strings_have(known, name))
			return true;
	return false;
}

void choice_require(void)
{
	const char *cause = "neither MAINTAINERS nor the folders tie a test to the changed files";

	if (choice_has_collection() || choice.suites->len || !g_strcmp0(settings.cases, "boot"))
		return;
	if (choice.collections->len)
		cause = format("%s cannot run on the architectures of ARCH=",
			       text_list(choice.collections));
	else if (!patch.paths->len)
		cause = patch.base ? "nothing has changed since the base" :
				     "there is no BASE= to find a patch by";
	die("nothing to run: %s. Name tests, as in TARGETS='timers futex' or KUNIT='list*'", cause);
}
