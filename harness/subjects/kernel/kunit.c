// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A kernel runs its built-in suites as it boots, and an older one has no way to run them
 * later. So each suite has a guest of its own, which also keeps its splats and hangs from
 * affecting other suites.
 */
#include "harness/subjects/kernel/kunit.h"

#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/run/record.h"
#include "harness/subjects/kernel/kconfig.h"
#include "harness/subjects/kernel/needs.h"
#include "harness/subjects/kernel/snapshot.h"

#define SUITE_NAME \
	"\\bstruct\\s+kunit_suite\\s+\\w+[\\w\\s]*=\\s*\\{[^{}]*?\\.name\\s*=\\s*\"([^\"]+)\""
/* KUnit's own limit for a case. */
#define SUITE_SECONDS 300

static void read_suites(GPtrArray *suites, const char *tree, const char *path)
{
	g_autoptr(GRegex) regex = g_regex_new(SUITE_NAME, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *contents = NULL;

	if (!g_file_get_contents(format("%s/%s", tree, path), &contents, NULL, NULL))
		return;
	for (g_regex_match(regex, contents, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);
		struct suite suite = { .name = text("%s", name), .path = path };

		g_ptr_array_add(suites, g_memdup2(&suite, sizeof(suite)));
	}
}

const GPtrArray *kunit_suites(void)
{
	static GPtrArray *suites;
	g_auto(GStrv) paths = NULL;

	if (suites)
		return suites;
	suites = g_ptr_array_new();
	paths = g_strsplit(snapshot_find("struct kunit_suite", "*.c"), "\n", 0);
	for (char **path = paths; *path; path++)
		read_suites(suites, ".", g_intern_string(*path));
	return suites;
}

static const char *replace_others(const char *name, const char *kept, char substitute)
{
	g_autofree char *copy = g_strdup(name);

	return g_intern_string(g_strcanon(copy, kept, substitute));
}

const char *kunit_test_name(const struct suite *suite)
{
	return format(KUNIT_GROUP "/%s", replace_others(suite->name, TEST_NAME_CHARACTERS, '_'));
}

static bool is_in_tree(const struct suite *suite, const char *tree)
{
	g_autoptr(GPtrArray) there = g_ptr_array_new_with_free_func(g_free);

	read_suites(there, tree, suite->path);
	array_for_each(const struct suite, other, there)
		if (other->name == suite->name)
			return true;
	return false;
}

/* The kernel's filter ends a suite's name at a dot, and its command line an argument at a space. */
static const char *filter_for(const struct suite *suite)
{
	const char *name =
		replace_others(suite->name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_", '?');

	return suite->cases ? format("%s.%s", name, suite->cases) : name;
}

void kunit_list(const struct build *build, const char *tree, const struct config *config,
		const GPtrArray *suites, GString *list, GPtrArray *absent)
{
	g_autofree char *script = read_file(data_path("harness/subjects/kernel/kunit-results"));
	g_autoptr(GPtrArray) listed = g_ptr_array_new();

	update_file(format("%s/kunit-results", build->folder), script);
	array_for_each(const struct suite, suite, suites) {
		const char *name = kunit_test_name(suite);

		if (strings_have(listed, name))
			continue;
		if (!is_in_tree(suite, tree) ||
		    (config && !kconfig_holds(config, needs_of_file(suite->path)))) {
			g_ptr_array_add(absent, (char *)suite->name);
			continue;
		}
		g_ptr_array_add(listed, (char *)name);
		g_string_append_printf(list,
				       "%s timeout=%u append=kunit.enable=1\\x20log_buf_len=4M\\x20"
				       "kunit.filter_glob=%s sh ../kunit-results\n",
				       name, SUITE_SECONDS, filter_for(suite));
	}
}
