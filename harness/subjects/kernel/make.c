// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gathers what the configuration needs, and takes a build through its steps. */
#include "harness/subjects/kernel/make.h"

#include <string.h>
#include <unistd.h>

#include "harness/run/record.h"
#include "harness/settings.h"
#include "harness/subjects/kernel/choice.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/kselftests.h"
#include "harness/subjects/kernel/kunit.h"
#include "harness/subjects/kernel/needs.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"
#include "harness/support/edited.h"
#include "reports/diff.h"

#define OPTION_LINE "^(CONFIG_\\w+=.+|# CONFIG_\\w+ is not set)$"
/*
 * This test catches splats during the boot. No other test is charged with them, and one that the
 * kernel prints only once would go unnoticed.
 */
#define BOOT_TEST "boot aside: append=printk.time=0 true\n"

static void add_fragment(GPtrArray *to, const char *path, bool is_strict)
{
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) lines = edited_lines(path, &error);

	if (is_strict)
		die_on(error);
	for (unsigned int i = 0; lines && lines[i]; i++) {
		const char *line = g_strchug(lines[i]);

		if (regex_matches(OPTION_LINE, line))
			g_ptr_array_add(to, (char *)g_intern_string(line));
		else if (is_strict && *line && *line != '#')
			die("%s:%u: expected CONFIG_NAME=VALUE, without spaces", path, i + 1);
	}
}

/* A word of CONFIG= is a fragment, or one option with its value. */
static GPtrArray *read_demands(void)
{
	GPtrArray *demands = g_ptr_array_new();
	g_auto(GStrv) words = NULL;

	if (!setting("CONFIG"))
		return demands;
	if (!subject->builds_kernel)
		die("CONFIG= is for a kernel that is built here, from a tree and without KERNEL=");
	if (file_exists(from_start(setting("CONFIG"))))
		words = g_strdupv((char **)ARGV(setting("CONFIG")));
	else if (!g_shell_parse_argv(setting("CONFIG"), NULL, &words, NULL))
		die("CONFIG=%s: a quote is not closed", setting("CONFIG"));
	for (char **word = words; *word; word++) {
		if (!regex_matches("^\\w+=.", *word))
			add_fragment(demands, from_start(*word), true);
		else
			g_ptr_array_add(demands, (char *)format(g_str_has_prefix(*word, "CONFIG_") ?
									"%s" :
									"CONFIG_%s",
								*word));
	}
	return demands;
}

static void add_need(GPtrArray *needs, const char *need)
{
	if (!g_str_equal(need, "y") && !strings_have(needs, need))
		g_ptr_array_add(needs, (char *)need);
}

static GPtrArray *find_needs(void)
{
	GPtrArray *needs = g_ptr_array_new();

	array_for_each(const char, path, patch.gated) {
		g_autoptr(outline_t) outline = outline_read(path);

		add_need(needs, needs_of_file(path));
		array_for_each(const struct changed_line, line, patch.lines)
			if (outline && line->path == path)
				add_need(needs, needs_of_line(outline, line->number));
	}
	array_for_each(const struct suite, suite, choice_get()->suites)
		add_need(needs, needs_of_file(suite->path));
	return needs;
}

/*
 * The base is configured with the patch's options too, so that the two kernels differ
 * in nothing else.
 */
static struct wishes wishes_for(const struct arch *arch)
{
	g_autoptr(GPtrArray) fragments = g_ptr_array_new();
	static GPtrArray *demands, *needs;
	struct wishes wishes;

	demands = demands ?: read_demands();
	needs = needs ?: subject->builds_kernel ? find_needs() : g_ptr_array_new();
	wishes = (struct wishes){ g_ptr_array_new(), demands, needs };
	array_for_each(const char, collection, choice_get()->collections)
		if (subject->builds_kernel)
			kselftests_fragments(subject->root, arch, collection, fragments);
	array_for_each(const char, path, fragments)
		add_fragment(wishes.lines, path, false);
	return wishes;
}

const char *make_recipe(void)
{
	g_autoptr(GString) recipe = g_string_new(NULL);

	array_for_each(const struct arch, arch, arches_all()) {
		struct wishes wishes = wishes_for(arch);

		g_ptr_array_extend(wishes.lines, wishes.demands, NULL, NULL);
		g_ptr_array_extend(wishes.lines, wishes.needs, NULL, NULL);
		g_string_append(recipe, text_list(wishes.lines));
		g_ptr_array_unref(wishes.lines);
	}
	g_string_append(recipe, text_list(choice_get()->collections));
	array_for_each(const struct suite, suite, choice_get()->suites)
		g_string_append_printf(recipe, " %s.%s", suite->name, suite->cases ?: "*");
	return g_intern_string(recipe->str);
}

static const char *make_kernel(const struct build *build)
{
	struct wishes wishes = wishes_for(build->arch);
	const char *failure =
		kbuild_configure(build, &wishes) ?: kbuild_kernel(build, !build->commit);

	g_ptr_array_unref(wishes.lines);
	if (!failure && settings.gdb)
		failure = kbuild_make(build, "build of gdb's scripts", "scripts_gdb");
	if (failure)
		return failure;
	build->kernel->word = kbuild_folder(build);
	kernel_prepare(build->kernel, &(struct kernel_needs){ 0 },
		       absolute_path(out_path("kernels/%s", build->name)));
	return NULL;
}

static void list_suites(const struct build *build, const char *tree, GString *list)
{
	struct config *config = build->kernel->is_built ?
					config_read(format("%s/.config", kbuild_folder(build))) :
					NULL;
	g_autoptr(GPtrArray) absent = g_ptr_array_new();

	kunit_list(build, tree, config, choice_get()->suites, list, absent);
	if (absent->len && !build->commit)
		printf("%s: no configuration builds the KUnit suites %s\n", build->name,
		       text_list(absent));
	config_free(config);
}

static const char *make_tests(struct build *build, const char *tree)
{
	g_autoptr(GPtrArray) collections = g_ptr_array_new(),
			     known = kselftests_known(tree, build->arch);
	g_autoptr(GString) list = g_string_new(NULL);
	g_auto(GStrv) plain = build->environment;
	const char *failure = NULL;

	build->environment = toolchain_environment(
		build->sysroot, format("%s/toolchain", build->folder), plain, false);
	array_for_each(char, name, choice_get()->collections)
		if (strings_have(known, name))
			g_ptr_array_add(collections, name);
	if (collections->len)
		failure = kselftests_build(build, tree, collections, list);
	list_suites(build, tree, list);
	if (!failure && !list->len && !build->commit && !choice_has_collection() &&
	    choice_get()->suites->len)
		failure = text("zero tests: the kernel for %s has none of the chosen suites",
			       build->name);
	if (build->kernel->is_own)
		g_string_append(list, BOOT_TEST);
	save_file(build->list, list->str, -1);
	return failure;
}

const char *make_all(struct build *build)
{
	const char *failure = NULL;
	int lock;

	build->directory = format("%s/collection", build->folder);
	build->list = format("%s/tests", build->folder);
	make_folder(build->directory);
	if (!patch.tree)
		return make_tests(build, choice_tree(build->kernel));
	lock = snapshot_check_out(build->commit ? snapshot_of_commit(build->commit) : patch.tree);
	if (build->kernel->is_built)
		failure = make_kernel(build);
	if (!failure && build->has_todays_tests) {
		close(lock);
		lock = snapshot_check_out(patch.tree);
	}
	failure = failure ?: make_tests(build, snapshot_copy_path());
	close(lock);
	return failure;
}
