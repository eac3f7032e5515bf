// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The Debian packages of the host. */
#include <stdlib.h>

#include "harness/provision/internal.h"

/*
 * Debian has no cross packages for the host's architecture, but the plain packages install the
 * tools under its triplet too.
 */
const char *package_suffix(const struct arch *arch)
{
	g_autofree char *triplet = g_strdup(arch->triplet);

	return arch == arch_find(host_machine()) ? "" :
						   format("-%s", g_strdelimit(triplet, "_", '-'));
}

static void add_name(GPtrArray *names, const char *name)
{
	if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
		g_ptr_array_add(names, (char *)name);
}

void packages_for_fetching(GPtrArray *names)
{
	for (const char *const *name = ARGV("mmdebstrap", "debian-archive-keyring", "fakeroot");
	     *name; name++)
		add_name(names, *name);
}

void packages_for_guest(const struct arch *arch, GPtrArray *names)
{
	static const char *const common[] = { "kmod", "xz-utils", "pkgconf" };
	static const char *const tools[] = { "gcc", "g++", "binutils" };

	packages_for_fetching(names);
	for (size_t i = 0; i < G_N_ELEMENTS(common); i++)
		add_name(names, common[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
		add_name(names, format("%s%s", tools[i], package_suffix(arch)));
		if (arch->compat)
			add_name(names, format("%s%s", tools[i], package_suffix(arch->compat)));
	}
	add_name(names, arch->qemu_package);
}

void packages_install(const GPtrArray *names)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();

	if (!names->len)
		return;
	g_ptr_array_add(argv, (char *)data_path("scripts/setup-packages"));
	g_ptr_array_extend(argv, (GPtrArray *)names, NULL, NULL);
	g_ptr_array_add(argv, NULL);
	/* The script's last line is the one to paste, so nothing may follow it. */
	if (!run_program((const char *const *)argv->pdata))
		exit(EXIT_FAILURE);
}
