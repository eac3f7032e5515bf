// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Judges by the path alone: debug info does not mark system headers, and the file may be gone. */
#include "lib/object/own_code.h"

#include <fnmatch.h>

/*
 * These match anywhere in a path, since it may lie below a sysroot, and clang's paths reach
 * include/c++ through "..".
 */
static const char *const system_folders[] = {
	"/usr/include/", "/usr/local/include/", "/include/c++/",   "/libstdc++-v3/include/",
	"/lib/gcc/",	 "/lib64/gcc/",		"/lib/gcc-cross/", "/lib/clang/",
	"/lib64/clang/", "/rustlib/src/",
};

static const char *const system_patterns[] = {
	"/usr/*-linux-*/include/*", "/nix/store/*/include/*", "/rustc/*",
	"/usr/src/rustc-*",	    "/rust/deps/*",	      "library/*/src/*.rs",
};

static const char *const package_patterns[] = {
	"*/registry/src/*-*/*-*/*.rs", "*/git/checkouts/*.rs", "/usr/share/cargo/registry/*",
	"*/vcpkg_installed/*",	       "*/.conan*/include/*",
};

static bool matches_any(const char *path, const char *const *patterns, size_t count)
{
	while (count--)
		if (!fnmatch(*patterns++, path, 0))
			return true;
	return false;
}

enum source_owner owner_of_path(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(system_folders); i++)
		if (strstr(path, system_folders[i]))
			return OWNER_SYSTEM;
	if (matches_any(path, system_patterns, ARRAY_SIZE(system_patterns)))
		return OWNER_SYSTEM;
	if (matches_any(path, package_patterns, ARRAY_SIZE(package_patterns)))
		return OWNER_PACKAGE;
	if (strstr(path, "/include/") || strncmp(path, "include/", strlen("include/")) == 0)
		return OWNER_INCLUDE;
	return OWNER_USER;
}

/*
 * A program's include/ folder is its own code. The kernel's holds library code, such as lists,
 * locks and atomics.
 */
static enum source_owner owner_of_line(const struct source_line *line, bool in_kernel)
{
	if (line->file->owner == OWNER_INCLUDE)
		return in_kernel ? OWNER_SYSTEM : OWNER_USER;
	return line->file->owner;
}

/* If all lines are in system files, the outermost wins: it is at least in the sampled function. */
const struct source_line *own_line(const struct inline_chain *chain, bool in_kernel)
{
	const struct source_line *best = chain->lines;

	for (const struct source_line *line = best + 1; line <= chain->lines + chain->count; line++)
		if (line->file && (!best->file || owner_of_line(best, in_kernel) == OWNER_SYSTEM ||
				   owner_of_line(line, in_kernel) < owner_of_line(best, in_kernel)))
			best = line;
	return best;
}
