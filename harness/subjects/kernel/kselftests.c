// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a tree's collections, the machines that they are for, and the options that they need. */
#include "harness/subjects/kernel/kselftests.h"

#include <string.h>

#include "harness/provision/cache.h"
#include "harness/subjects/kernel/kselftests_internal.h"
#include "harness/support/edited.h"

/* A collection with one of these words in its path is only for that folder of arch/. */
static const struct {
	const char *word, *folder;
} homes[] = {
	{ "amd-pstate", "x86" },  { "arm64", "arm64" },	     { "ia64", "ia64" },
	{ "intel", "x86" },	  { "intel_pstate", "x86" }, { "mips", "mips" },
	{ "powerpc", "powerpc" }, { "riscv", "riscv" },	     { "s390x", "s390" },
	{ "sgx", "x86" },	  { "sparc64", "sparc" },    { "tdx", "x86" },
	{ "x86", "x86" },
};

/* kselftest.h prints these directives before a name, although TAP has them after it. */
#define DIRECTIVE "^# (XFAIL|XPASS|error) +"
/*
 * Matches what varies between runs: addresses, long numbers, numbers with a unit, numbers after a
 * word such as "pid" or in brackets, and changes such as "3 -> 4".
 */
#define VARYING                                                                                   \
	"\\b0x[0-9a-f]{8,}\\b|\\b(?=[a-f]*\\d)[0-9a-f]{12,}\\b|\\b\\d{7,}\\b|"                    \
	"(?<![\\w.])\\d+\\.\\d+(?![\\d.])(?= ?(%|[mun]?s\\b|sec|ppm|[KMG]i?B))|"                  \
	"(?<![\\w.])\\d+(?= ?(%|[mun]s(ecs?)?\\b|cycles|ticks|ppm))|"                             \
	"(?i:\\b(pid|tid|tgid|process|child|count|cycles|faults|extra pages)[\\s:=]+)\\K\\d+\\b|" \
	"(?<![\\w\\]])\\[\\K\\d+(?=\\])|\\b\\d+ -> \\d+\\b"

const char *kselftests_fetch(const char *suite)
{
	/* Raise the number, here and in cases/arches.mk, when the script's output changes. */
	const char *entry = cache_path(format("linux-3-%s", suite));

	cache_fetch(entry, format("the selftests of Debian %s", suite),
		    ARGV("setup-kernel-tree", suite));
	return entry;
}

bool collection_is_for(const char *collection, const struct arch *arch)
{
	g_auto(GStrv) words = g_strsplit(collection, "/", 0);

	for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
		if (g_strv_contains((const char *const *)words, homes[i].word))
			return g_str_equal(homes[i].folder, arch->folder);
	return true;
}

const char *uname_machine(const struct arch *arch)
{
	const char *cpu = format("%.*s", (int)strcspn(arch->triplet, "-"), arch->triplet);

	if (g_str_has_prefix(cpu, "powerpc"))
		return format("ppc%s", cpu + strlen("powerpc"));
	return g_str_equal(cpu, "arm") ? "armv7l" : cpu;
}

static bool has_line(const char *path, const char *pattern)
{
	g_autofree char *contents = NULL;

	return g_file_get_contents(path, &contents, NULL, NULL) &&
	       g_regex_match_simple(pattern, contents, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* The top makefile leaves out some collections, and others only pass make on to their folders. */
static bool is_collection(const char *selftests, const char *name)
{
	g_autofree char *word = g_regex_escape_string(name, -1);

	return has_line(format("%s/%s/Makefile", selftests, name), "^\\s*include .*\\blib\\.mk") ||
	       has_line(format("%s/Makefile", selftests), format("^TARGETS\\w* *\\+?= *%s$", word));
}

GPtrArray *kselftests_known(const char *tree, const struct arch *arch)
{
	const char *selftests = format("%s/" SELFTESTS, tree);
	g_autoptr(GPtrArray) makefiles = g_ptr_array_new();
	GPtrArray *names = g_ptr_array_new();

	find_files(selftests, "Makefile", makefiles);
	array_for_each(const char, path, makefiles) {
		g_autofree char *name = g_path_get_dirname(path + strlen(selftests) + 1);

		if (!g_str_equal(name, ".") && !g_str_equal(name, OWN_COLLECTION) &&
		    (!arch || collection_is_for(name, arch)) && is_collection(selftests, name))
			g_ptr_array_add(names, (char *)g_intern_string(name));
	}
	g_ptr_array_add(names, (char *)OWN_COLLECTION);
	return names;
}

void kselftests_fragments(const char *tree, const struct arch *arch, const char *collection,
			  GPtrArray *paths)
{
	const char *const *suffixes = ARGV("", ".common", format(".%s", uname_machine(arch)));

	if (g_str_equal(collection, OWN_COLLECTION)) {
		g_ptr_array_add(paths, (char *)data_path("vmconfigs/dwarfscope.config"));
		return;
	}
	for (; collection_is_for(collection, arch) && *suffixes; suffixes++) {
		const char *path =
			format("%s/" SELFTESTS "/%s/config%s", tree, collection, *suffixes);

		if (file_exists(path))
			g_ptr_array_add(paths, (char *)path);
	}
}

const char *kselftests_steady_name(const char *name)
{
	static GRegex *directive, *varying;
	g_autofree char *bare = NULL, *steady = NULL;
	g_auto(GStrv) words = NULL;

	directive = directive ?: g_regex_new(DIRECTIVE, G_REGEX_RAW, 0, NULL);
	varying = varying ?: g_regex_new(VARYING, G_REGEX_RAW, 0, NULL);
	bare = g_regex_replace_literal(directive, name, -1, 0, "", 0, NULL);
	steady = g_regex_replace_literal(varying, bare, -1, 0, "N", 0, NULL);
	/* Runs of spaces become one, since the padding of a number varies with its width. */
	words = edited_words(steady);
	g_free(steady);
	steady = g_strjoinv(" ", words);
	return text("%s", steady);
}
