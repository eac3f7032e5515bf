// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A guest's programs, libraries and headers, unpacked from Debian's packages. */
#include <stdlib.h>

#include "harness/provision/cache.h"
#include "harness/provision/provision.h"

/*
 * kselftest's runner needs GNU timeout, stdbuf and sed. The C++ headers are those of the oldest
 * supported compiler, which the later ones accept too.
 */
#define BASE_PACKAGES "busybox-static coreutils dash gdbserver kmod libc6-dev libstdc++-12-dev sed"

/* Sorted, so that their order in a subject's file does not make another entry. */
static const char *named_packages(const struct sysroot *sysroot)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *joined = NULL;
	g_auto(GStrv) names = NULL;

	g_strv_builder_addv(builder, (const char **)sysroot->arch->libraries);
	g_strv_builder_addv(builder, (const char **)sysroot->packages);
	names = g_strv_builder_end(builder);
	qsort(names, g_strv_length(names), sizeof(*names), compare_strings);
	joined = g_strjoinv(" ", names);
	return g_intern_string(joined);
}

const struct sysroot *sysroot_find(const struct arch *arch, GStrv packages)
{
	struct sysroot *sysroot = g_new0(struct sysroot, 1);
	const char *recipe;

	sysroot->arch = arch;
	sysroot->packages = packages ? g_strdupv(packages) : g_new0(char *, 1);
	for (char **name = sysroot->packages; *name; name++)
		if (!g_ascii_isalnum(**name) ||
		    (*name)[strspn(*name, G_CSET_a_2_z G_CSET_DIGITS "+-.")])
			die("'%s' is not the name of a Debian package", *name);
	recipe = format("%s %s " BASE_PACKAGES ", %s", arch->suite, arch->debian,
			named_packages(sysroot));
	/* Raise the number when the output of scripts/setup-guest changes. */
	sysroot->entry = cache_path(format("sysroot-1-%s-%s", arch->name, cache_key(recipe)));
	sysroot->path = format("%s/sysroot", sysroot->entry);
	return sysroot;
}

void sysroot_fetch(const struct sysroot *sysroot)
{
	const struct arch *arch = sysroot->arch;

	cache_fetch(sysroot->entry, format("the sysroot for %s", arch->name),
		    ARGV("setup-guest", arch->suite, arch->debian, BASE_PACKAGES,
			 named_packages(sysroot)));
}

const char *sysroot_version(const struct sysroot *sysroot)
{
	g_autofree char *packages = read_file(format("%s/packages", sysroot->entry));
	g_auto(GStrv) lines = g_strsplit(packages, "\n", 0);
	const char *libc = "";

	for (char **line = lines; *line; line++)
		if (g_str_has_prefix(*line, "libc6 "))
			libc = format("%s, ", *line);
	return format("%spackages %s", libc, cache_key(packages));
}
