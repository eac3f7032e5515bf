// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the kernel tree, and implements the driver's hooks for it. */
#include "harness/subjects/kernel/driver.h"

#include <string.h>

#include "harness/goals.h"
#include "harness/provision/cache.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/subjects/kernel/choice.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/kselftests.h"
#include "harness/subjects/kernel/kunit.h"
#include "harness/subjects/kernel/make.h"
#include "harness/subjects/kernel/measure.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"
#include "harness/subjects/kernel/symbols.h"
#include "harness/support/edited.h"

/* The characters that kbuild and kselftest's makefiles accept in a path. */
#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.+@"

static bool has_tree;

static bool is_kernel_tree(const char *folder)
{
	for (const char *const *name = ARGV("Kbuild", "Kconfig", "Makefile", "kernel", "arch");
	     *name; name++)
		if (!file_exists(format("%s/%s", folder, *name)))
			return false;
	return true;
}

/* TARGETS= or KUNIT= selects this subject, unless the project has a setting of that name itself. */
static bool is_meant(void)
{
	const struct subject *own = subject_read(SUBJECT_FILE, NULL);

	for (const char *const *name = ARGV("TARGETS", "KUNIT"); *name; name++)
		if (setting(*name) &&
		    !(own && g_strv_contains((const char *const *)own->settings, *name)))
			return true;
	return !file_exists(SUBJECT_FILE) && is_kernel_tree(settings.ksrc ?: ".");
}

static const char *find_root(void)
{
	const char *root = real_path(settings.ksrc ?: ".");
	g_autofree char *name = g_path_get_basename(root);

	has_tree = is_kernel_tree(root);
	if (settings.ksrc && !has_tree)
		die("KSRC=%s: expected a whole kernel tree, with its Kbuild and Kconfig", root);
	if (has_tree && !setting("O")) {
		settings.out = cache_path(format(
			"tree-1-%s-%s", g_strcanon(name, PLAIN_CHARACTERS, '_'), cache_key(root)));
		settings.out_is_chosen = true;
	}
	return has_tree ? root : NULL;
}

/* Without ARCH=, a patch to an architecture's code runs on its guests. */
static void choose_arches(void)
{
	g_autoptr(GString) names = g_string_new(NULL);

	array_for_each(const struct arch, arch, arches_all())
		array_for_each(const char, path, patch.gated)
			if (g_str_has_prefix(path, format("arch/%s/", arch->folder)) &&
			    !strstr(names->str, format(" %s ", arch->name)))
				g_string_append_printf(names, " %s ", arch->name);
	if (names->len && !settings.arch && !settings.kernel)
		settings.arch = g_intern_string(g_strstrip(names->str));
}

/*
 * Lists the files of expected failures. Those that come with the harness are for Debian's kernels.
 * A tree's own are kept with its builds.
 */
static GStrv expected_files(const struct subject *kernel)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	if (!kernel->builds_kernel)
		g_strv_builder_add(paths,
				   "$DWS_DATA/harness/subjects/kernel/expected/$DWS_RUN.txt");
	if (has_tree)
		g_strv_builder_add(paths, absolute_path(out_path("expected/$DWS_RUN.txt")));
	return g_strv_builder_end(paths);
}

static void check_plain(const char *out)
{
	if (out[strspn(out, PLAIN_CHARACTERS "/")])
		die("the kernel's makefiles cannot build in '%s': name a plainer folder with O=",
		    out);
}

/* kbuild records the files of each object by their real paths. */
static void settle_output(void)
{
	check_plain(absolute_path(settings.out));
	output_prepare();
	settings.out = real_path(settings.out);
	check_plain(settings.out);
}

static void enter(struct subject *kernel)
{
	const char *vmlinux = setting("VMLINUX");

	settle_output();
	if (!has_tree && settings.base && !g_str_equal(settings.base, "none"))
		die("BASE=%s needs a kernel tree: run this in one, or name it with KSRC=",
		    settings.base);
	if (vmlinux && !g_str_equal(vmlinux, "debian")) {
		settings_add(format("VMLINUX=%s", from_start(vmlinux)));
		if (!file_exists(setting("VMLINUX")))
			die("VMLINUX=%s: there is no such file", vmlinux);
	}
	settings.base = has_tree ? settings.base : "none";
	patch_find(has_tree);
	choose_arches();
	kernel->folders = (const char *const *)patch.gated->pdata;
	kernel->builds_kernel = has_tree && !settings.kernel;
	kernel->repeated =
		has_tree && settings.base ? format(" BASE=%s", shell_word(settings.base)) : NULL;
	g_strfreev(kernel->expected);
	kernel->expected = expected_files(kernel);
}

static void fetch(const struct kernel *kernel)
{
	choice_tree(kernel);
}

static const char *hash(bool afresh)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256,
							     !has_tree ? "" :
							     afresh    ? snapshot_take() :
									 patch.tree,
							     -1);

	return format("%s  the tree\n", sum);
}

static bool runs_users_kernel(void)
{
	g_autoptr(GPtrArray) targets = targets_chosen();

	array_for_each(const struct target, target, targets)
		array_for_each(const struct kernel, kernel, target->kernels)
			if (kernel->is_own && !kernel->is_built)
				return true;
	return false;
}

static const char *identify(const char *commit)
{
	static const char *recipe;

	choice_require();
	recipe = recipe ?: format("%s\n%s", make_recipe(), sources_hash_used(subject));
	/* The base would run on the patched kernel too, and excuse whatever the patch broke. */
	if (commit && patch.changes_kernel && runs_users_kernel()) {
		puts("KERNEL= has no counterpart at BASE, so no failure is excused by the base.");
		return NULL;
	}
	return format("%s\n%s", commit ? snapshot_of_commit(commit) : patch.tree ?: "", recipe);
}

static void diff(const char *path, GPtrArray *ungated)
{
	patch_write_diff(path);
	g_ptr_array_extend(ungated, patch.ungated, NULL, NULL);
	array_for_each(const char, file, patch.gated)
		if (patch_changes_macro(file))
			g_ptr_array_add(ungated, (char *)text("the macros in %s", file));
}

static bool leaves_test(const char *name)
{
	if (g_str_has_prefix(name, KUNIT_GROUP "/")) {
		array_for_each(const struct suite, suite, kunit_suites())
			if (strings_have(patch.paths, suite->path) &&
			    g_str_equal(kunit_test_name(suite), name))
				return false;
		return true;
	}
	array_for_each(const char, path, patch.paths)
		if (g_str_has_prefix(path, "tools/"))
			return false;
	return true;
}

static void replace_file(const char *path, const char *other)
{
	patch.tree = snapshot_with_file(patch.tree, path, other);
}

static void list_programs(const struct build *build, GPtrArray *paths)
{
	if (!build->kernel->is_built)
		return;
	g_ptr_array_add(paths, (char *)format("%s/vmlinux", kbuild_folder(build)));
	find_files(kbuild_folder(build), ".ko", paths);
}

const struct driver kernel_driver = {
	.name = "kernel",
	.is_meant = is_meant,
	.find_root = find_root,
	.enter = enter,
	.fetch = fetch,
	.hash = hash,
	.identify = identify,
	.diff = diff,
	.replace_file = replace_file,
	.make = make_all,
	.list_programs = list_programs,
	.prepare = measure_prepare,
	.equip = measure_equip,
	.collect = measure_collect,
	.decode = symbols_decode,
	.steady = kselftests_steady_name,
	.leaves_test = leaves_test,
	.vmlinux = vmlinux_find,
	.debug = symbols_debug,
};
