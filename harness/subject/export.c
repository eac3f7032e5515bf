// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes a commit's sources into a folder, through an index of our own. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "harness/subject/sources.h"

/* Prints the paths in the index that the pathspecs match, and has git write those files. */
#define CHECK_OUT \
	"out=$1 && shift && git ls-files -z -- \"$@\" | git --work-tree=\"$out\" checkout-index -z --stdin"

static GStrv check_out_command(const char *folder)
{
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	g_strv_builder_add_many(argv, "env", "-C", folder, "bash", "-o", "pipefail", "-c",
				CHECK_OUT, "bash", folder, NULL);
	for (GStrv pattern = subject->sources; *pattern; pattern++) {
		/* With a wildcard, a pathspec no longer stands for what is below its folder. */
		g_strv_builder_add(argv, *pattern);
		g_strv_builder_add(argv, format("%s/*", *pattern));
	}
	return g_strv_builder_end(argv);
}

/* A submodule's files come from its own repository, at the commit that @tree records. */
static bool export_tree(const char *repository, const char *tree, const char *folder, bool whole,
			GError **error)
{
	const char *git_dir = git("-C", repository, "rev-parse", "--absolute-git-dir") ?: ".git";
	const char *index = format("%s.index", folder);
	g_auto(GStrv) environment = g_get_environ(), argv = check_out_command(folder),
		      entries = NULL;
	bool done;

	environment = g_environ_setenv(environment, "GIT_INDEX_FILE", index, true);
	environment = g_environ_setenv(environment, "GIT_DIR", git_dir, true);
	environment = g_environ_setenv(environment, "GIT_WORK_TREE", folder, true);
	make_folder(folder);
	done = command_run(ARGV("git", "-c", "core.splitIndex=false", "-c",
				"core.sparseCheckout=false", "read-tree", tree),
			   environment, error) &&
	       command_run(whole ? ARGV("git", "-C", folder, "checkout-index", "--all") :
				   (const char *const *)argv,
			   environment, error);
	if (done && file_exists(format("%s/.gitmodules", folder)))
		entries = g_strsplit(
			command_run(ARGV("git", "-C", folder, "ls-files", "--stage"), environment, NULL) ?:
				"",
			"\n", 0);
	remove_tree(index);
	for (char **entry = entries; done && entry && *entry; entry++) {
		g_auto(GStrv) fields = g_strsplit_set(*entry, " \t", 4);
		const char *path = g_str_has_prefix(*entry, "160000 ") ? git_path(fields[3]) : NULL;

		if (path && file_exists(format("%s/%s/.git", repository, path)))
			done = export_tree(format("%s/%s", repository, path), fields[1],
					   format("%s/%s", folder, path), true, error);
	}
	return done;
}

const char *sources_export(const char *commit, const char *copies, GError **error)
{
	const char *folder = format("%s/%s", absolute_path(copies), commit);
	const char *part = format("%s.part", folder), *prefix, *tree;

	if (file_exists(folder))
		return folder;
	/* The subject may be a folder of a larger repository, and one that the commit lacks. */
	prefix = git("rev-parse", "--show-prefix") ?: "";
	tree = git("rev-parse", "--verify", format("%s:%s", commit, prefix)) ?: "--empty";
	remove_tree(copies);
	if (!export_tree(".", tree, part, false, error))
		return NULL;
	if (rename(part, folder))
		die("%s: %s", folder, g_strerror(errno));
	return folder;
}
