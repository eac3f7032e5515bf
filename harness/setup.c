// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The goals that install, fetch or describe what a run needs: setup, fetch and describe. */
#include <string.h>

#include "harness/goals.h"
#include "harness/settings.h"
#include "harness/support/edited.h"

static bool has_guests(const char *goals)
{
	g_auto(GStrv) words = edited_words(goals);

	for (char **word = words; *word; word++)
		if (!g_strv_contains(ARGV("gate", "dashboard", "floors", "expected-failures",
					  "ci-report", "ci-matrix"),
				     *word))
			return true;
	return false;
}

static bool fetch_target(void *item)
{
	const struct target *target = item;
	const struct build *build =
		build_new(subject, target->name, subject->root, settings.out, NULL);

	if (build->sysroot)
		sysroot_fetch(build->sysroot);
	if (build->compat_sysroot)
		sysroot_fetch(build->compat_sysroot);
	array_for_each(const struct kernel, kernel, target->kernels)
		kernel_fetch(kernel);
	if (subject->driver)
		subject->driver->fetch(target->kernels->pdata[0]);
	return true;
}

int goal_fetch(void)
{
	g_autoptr(GPtrArray) targets = targets_chosen();

	return in_processes(targets, fetch_target) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void add_all(GPtrArray *names, const char *const *more)
{
	for (; *more; more++)
		g_ptr_array_add(names, (char *)*more);
}

static void add_for_guests(GPtrArray *names, const GPtrArray *targets)
{
	add_all(names, ARGV("gcc", "libc6-dev", "make", "pkgconf"));
	add_all(names, (const char *const *)subject->tools);
	if (subject->system != BUILD_COMMAND)
		add_all(names, subject->system == BUILD_CMAKE ? ARGV("cmake") :
								ARGV("meson", "ninja-build"));
	if (settings.gdb)
		add_all(names, ARGV("gdb-multiarch"));
	array_for_each(const struct target, target, targets) {
		if (target->arch)
			packages_for_guest(target->arch, names);
		if (target->arch && target->arch->compat && subject->compat)
			packages_for_guest(target->arch->compat, names);
	}
}

static bool run_own_setup(const char *goals, const GPtrArray *targets)
{
	g_autoptr(GString) names = g_string_new(NULL);
	g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "DWS_GOALS", goals, true);
	struct child shell;

	array_for_each(const struct target, target, targets)
		g_string_append_printf(names, "%s%s", names->len ? " " : "", target->name);
	environment = g_environ_setenv(environment, "DWS_RUNS", names->str, true);
	environment = g_environ_setenv(environment, "DWS_OUT", settings.out, true);
	child_start(&shell, ARGV("sh", "-ec", subject->setup), NULL, environment, NULL);
	return child_wait(&shell);
}

int goal_setup(const char *goals)
{
	g_autoptr(GPtrArray) targets = has_guests(goals) ? targets_chosen() : g_ptr_array_new();
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	add_all(names, ARGV("git"));
	if (targets->len)
		add_for_guests(names, targets);
	packages_install(names);
	if (!in_processes(targets, fetch_target))
		return EXIT_FAILURE;
	return !targets->len || !subject->setup || run_own_setup(goals, targets) ? EXIT_SUCCESS :
										   EXIT_FAILURE;
}

int goal_describe(void)
{
	g_autoptr(GString) out = g_string_new(NULL);

	g_string_printf(out, "CACHE := %s\nHOST_MACHINE := %s\nALL_ARCHES :=", cache_path(""),
			host_machine());
	array_for_each(const struct arch, arch, arches_all())
		g_string_append_printf(out, " %s", arch->name);
	g_string_append_c(out, '\n');
	array_for_each(const struct arch, arch, arches_all()) {
		g_autoptr(GPtrArray) names = g_ptr_array_new();

		toolchain_describe(sysroot_find(arch, subject->packages),
				   g_getenv("CLANG") ?: "clang-19", out);
		packages_for_guest(arch, names);
		g_string_append_printf(out, "%s.packages :=", arch->name);
		array_for_each(const char, name, names)
			g_string_append_printf(out, " %s", name);
		g_string_append_c(out, '\n');
	}
	return fputs(out->str, stdout) < 0;
}
