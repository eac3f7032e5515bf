// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Ties each changed file to tests: by MAINTAINERS, by its folder and by its name. */
#include <string.h>

#include "harness/run/record.h"
#include "harness/subjects/kernel/choice.h"
#include "harness/subjects/kernel/kselftests.h"
#include "harness/subjects/kernel/kunit.h"
#include "harness/subjects/kernel/maintainers.h"
#include "harness/subjects/kernel/patch.h"

/*
 * A section with more suites than this is too broad to be a subsystem, so its suites
 * are not chosen.
 */
#define MAX_NEIGHBOURS 12
/* The files behind what our own cases test: the registers and the stacks in perf's samples. */
#define SAMPLING "^kernel/events/|perf_(regs|callchain|event)[^/]*$|^arch/x86/events/core\\.c$"

struct tying {
	struct choice *choice;
	GPtrArray *reasons;
	const GPtrArray *known, *sections;
	/* The changed file, and whether a collection is tied to it yet. */
	const char *path;
	bool has_collection;
};

static void tie_collection(struct tying *tying, const char *name, const char *how)
{
	if (!strings_have(tying->known, name))
		return;
	tying->has_collection = true;
	if (strings_have(tying->choice->collections, name))
		return;
	g_ptr_array_add(tying->choice->collections, (char *)name);
	g_ptr_array_add(tying->reasons, (char *)text("%s, for %s (%s)", name, tying->path, how));
}

static void tie_suites(struct tying *tying, const GPtrArray *suites, const char *how)
{
	array_for_each(struct suite, suite, suites) {
		if (g_ptr_array_find(tying->choice->suites, suite, NULL))
			continue;
		g_ptr_array_add(tying->choice->suites, suite);
		g_ptr_array_add(
			tying->reasons,
			(char *)text("%s, for %s (%s)", kunit_test_name(suite), tying->path, how));
	}
}

/* The innermost collection that holds a path below the selftests, or NULL. */
static const char *collection_of(const struct tying *tying, const char *path)
{
	const char *name;

	if (!g_str_has_prefix(path, SELFTESTS "/"))
		return NULL;
	name = format("%s", path + strlen(SELFTESTS "/"));
	while (!g_str_equal(name, ".") && !strings_have(tying->known, name))
		name = folder_of(name);
	return g_str_equal(name, ".") ? NULL : name;
}

/* The collections "core" and "lib" do not test every folder or file that has their name. */
static void tie_namesake(struct tying *tying, const char *name, const char *how)
{
	if (!tying->has_collection && !g_strv_contains(ARGV("core", "lib"), name))
		tie_collection(tying, name, how);
}

/*
 * For example, kernel/seccomp.c gets the collection seccomp, net/unix/af_unix.c gets net/af_unix,
 * and fs/proc/ gets proc.
 */
static void tie_by_name(struct tying *tying)
{
	const char *folder = folder_of(tying->path), *stem = stem_of(tying->path);
	const char *top = format("%.*s", (int)strcspn(folder, "/"), folder);

	tie_namesake(tying, format("%s/%s", top, stem), "by its name");
	if (folder == top || g_str_equal(top, "include"))
		tie_namesake(tying, stem, "by its name");
	for (; !g_str_equal(folder, "."); folder = folder_of(folder)) {
		tie_namesake(tying, folder, "by its folder");
		tie_namesake(tying,
			     format("%s/%s", g_str_equal(top, "fs") ? "filesystems" : top,
				    stem_of(folder)),
			     "by its folder");
		if (!g_str_equal(top, "drivers"))
			tie_namesake(tying, stem_of(folder), "by its folder");
	}
}

/* What a test's file is named after: test_sort.c, sort_kunit.c and sort-test.c are all for sort. */
static const char *bare_name(const char *path)
{
	g_autoptr(GRegex) noise =
		g_regex_new("^(test|kunit)[-_]|([-_](tests?|kunit))+$", G_REGEX_RAW, 0, NULL);
	g_autofree char *bare = g_regex_replace_literal(noise, stem_of(path), -1, 0, "", 0, NULL);

	return g_intern_string(g_strdelimit(bare, "-", '_'));
}

/* The folder whose code a suite is beside. */
static const char *home_of(const struct suite *suite)
{
	const char *folder = folder_of(suite->path);

	return g_strv_contains(ARGV("test", "tests"), stem_of(folder)) ? folder_of(folder) : folder;
}

static bool is_named_after(const struct suite *suite, const char *path)
{
	return bare_name(suite->path) == bare_name(path) &&
	       (g_str_has_prefix(path, "include/") || g_str_equal(home_of(suite), "lib") ||
		g_str_has_prefix(path, format("%s/", home_of(suite))));
}

/* Tells whether a suite is in the file, or is named after it. */
static bool tie_own_suites(struct tying *tying)
{
	g_autoptr(GPtrArray) own = g_ptr_array_new(), beside = g_ptr_array_new();

	array_for_each(struct suite, suite, kunit_suites()) {
		if (suite->path == tying->path || is_named_after(suite, tying->path))
			g_ptr_array_add(own, suite);
		else if (home_of(suite) == folder_of(tying->path) && strchr(home_of(suite), '/'))
			g_ptr_array_add(beside, suite);
	}
	tie_suites(tying, own, "by its name");
	if (!own->len)
		tie_suites(tying, beside, "by its folder");
	return own->len;
}

static void tie_named_collections(struct tying *tying, const struct section *section)
{
	array_for_each(const char, pattern, section->files)
		tie_collection(tying, collection_of(tying, pattern) ?: "",
			       text("MAINTAINERS: %s", section->title));
}

/*
 * Tells whether no other section names @path more closely. The section for all of mm/ covers
 * KASAN's suite too, but that suite belongs to KASAN's own section.
 */
static bool is_closest(const struct tying *tying, const struct section *section, const char *path)
{
	size_t claim = section_claim(section, path);

	array_for_each(const struct section, other, tying->sections)
		if (!claim || section_claim(other, path) > claim)
			return false;
	return true;
}

static void tie_named_suites(struct tying *tying, const struct section *section)
{
	g_autoptr(GPtrArray) suites = g_ptr_array_new();

	array_for_each(struct suite, suite, kunit_suites())
		if (is_closest(tying, section, suite->path))
			g_ptr_array_add(suites, suite);
	if (suites->len <= MAX_NEIGHBOURS)
		tie_suites(tying, suites, text("MAINTAINERS: %s", section->title));
}

/*
 * Ties a file to the collections of the sections that list its neighbours. In kernel/time/, for
 * example, only some files are in the section that has the collection timers.
 */
static void tie_by_neighbours(struct tying *tying)
{
	const char *folder = folder_of(tying->path);

	if (!strchr(folder, '/') || g_str_has_prefix(folder, "include/"))
		return;
	array_for_each(const struct section, section, tying->sections) {
		unsigned int beside = 0;

		array_for_each(const char, pattern, section->files)
			beside += folder_of(pattern) == folder;
		if (beside > 1)
			tie_named_collections(tying, section);
	}
}

static void tie_file(struct tying *tying)
{
	bool has_own_suite;

	if (g_str_has_prefix(tying->path, "tools/")) {
		tie_collection(tying, collection_of(tying, tying->path) ?: "",
			       "it is a part of it");
		return;
	}
	has_own_suite = tie_own_suites(tying);
	tie_by_name(tying);
	if (regex_matches(SAMPLING, tying->path))
		tie_collection(tying, OWN_COLLECTION, "it shapes perf's samples");
	array_for_each(const struct section, section, tying->sections) {
		if (!section_claim(section, tying->path))
			continue;
		tie_named_collections(tying, section);
		if (!has_own_suite)
			tie_named_suites(tying, section);
	}
	if (!tying->has_collection && !has_own_suite)
		tie_by_neighbours(tying);
}

void ties_find(struct choice *choice, GPtrArray *reasons)
{
	g_autoptr(GPtrArray) known = kselftests_known(".", NULL), sections = maintainers_read();

	array_for_each(const char, path, patch.paths)
		if (!g_str_has_prefix(path, "Documentation/") && !g_str_equal(path, "MAINTAINERS"))
			tie_file(&(struct tying){ choice, reasons, known, sections, path, false });
}
