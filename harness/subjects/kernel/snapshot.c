// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * git tells by its index which of 80,000 files have changed, in a fraction of a second. It gets
 * indexes and a store of objects in the output folder, so the user's repository is only read.
 */
#include "harness/subjects/kernel/snapshot.h"

#include <unistd.h>

#include "harness/provision/cache.h"
#include "harness/settings.h"
#include "harness/subject/subject.h"

/*
 * Debian's .gitignore ignores the whole top level, and that of 6.1 also a folder of selftests. A
 * pattern on the command line overrides both.
 */
static const char add_files[] =
	"git add --update && git ls-files -z --others --exclude-standard -x '!/*/' -x '!tags/' "
	"-x '!/[KM]*' -- \"$@\" | git update-index --add -z --stdin && git write-tree --missing-ok";

static struct store {
	const char *folder;
	/* The user's repository if the tree is its root, and else ours. */
	const char *git_dir;
	/* These are NULL where the user's repository has none for the tree. */
	const char *users_index, *users_objects, *prefix;
} store;

static const char *store_path(const char *name)
{
	return format("%s/%s", store.folder, name);
}

static const char *users_path(const char *name)
{
	return git("rev-parse", "--path-format=absolute", "--git-path", name);
}

static void open_store(void)
{
	g_autoptr(GError) error = NULL;

	if (store.folder)
		return;
	require_program("git", "git");
	store.git_dir = store.folder = absolute_path(out_path("snapshots"));
	store.prefix = git("rev-parse", "--show-prefix");
	store.users_objects = users_path("objects");
	if (store.prefix && !*store.prefix) {
		store.git_dir = git("rev-parse", "--absolute-git-dir");
		store.users_index = users_path("index");
	}
	if (!file_exists(store_path("objects")))
		command_run(ARGV("env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "git", "init",
				 "--quiet", "--bare", store.folder),
			    NULL, &error);
	die_on(error);
}

/*
 * git updates the time of an existing object that it would write, so a command that writes must not
 * see the user's objects.
 */
static GStrv environment_for(const char *index, const char *work_tree, bool writes)
{
	static const char *const overrides[][2] = {
		{ "core.splitIndex", "false" },	    { "core.fsmonitor", "false" },
		{ "core.hooksPath", "/dev/null" },  { "core.quotePath", "false" },
		{ "core.untrackedCache", "false" }, { "core.autocrlf", "input" },
		{ "core.safecrlf", "false" },	    { "core.sparseCheckout", "false" },
	};
	GStrv env = g_get_environ();

	env = g_environ_setenv(env, "GIT_DIR", store.git_dir, true);
	env = g_environ_setenv(env, "GIT_WORK_TREE", work_tree, true);
	env = g_environ_setenv(env, "GIT_INDEX_FILE", store_path(index), true);
	env = g_environ_setenv(env, "GIT_OBJECT_DIRECTORY", store_path("objects"), true);
	if (!writes && store.users_objects)
		env = g_environ_setenv(env, "GIT_ALTERNATE_OBJECT_DIRECTORIES",
				       format("\"%s\"", g_strescape(store.users_objects, NULL)),
				       true);
	return git_configure(env, overrides, G_N_ELEMENTS(overrides));
}

static const char *must_run(const char *const *start, const char *const *words, GStrv env)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) argv = NULL;
	const char *output;

	g_strv_builder_addv(builder, (const char **)start);
	g_strv_builder_addv(builder, (const char **)words);
	argv = g_strv_builder_end(builder);
	output = command_run((const char *const *)argv, env, &error);
	die_on(error);
	return output;
}

/* The user's index says which files are tracked. Its time tells git which entries to distrust. */
static void follow_users_index(GStrv env)
{
	const char *path = store_path("index.stamp");
	const char *stamp = store.users_index ? file_stamp(store.users_index) : "";
	g_autofree char *known = NULL;

	if (!*stamp || (g_file_get_contents(path, &known, NULL, NULL) && g_str_equal(known, stamp)))
		return;
	must_run(ARGV("cp", "--preserve=timestamps"), ARGV(store.users_index, store_path("index")),
		 NULL);
	command_run(ARGV("git", "update-index", "-q", "--unmerged", "--refresh"), env, NULL);
	save_file(path, stamp, -1);
}

const char *snapshot_take(void)
{
	g_auto(GStrv) env = NULL;
	const char *tree;
	int lock;

	open_store();
	env = environment_for("index", subject->root, true);
	lock = lock_file(store_path("index.turn"));
	remove_tree(store_path("index.lock"));
	follow_users_index(env);
	tree = must_run(ARGV("bash", "-o", "pipefail", "-c", add_files, "bash"),
			(const char *const *)subject->sources, env);
	close(lock);
	return tree;
}

const char *snapshot_with_file(const char *tree, const char *path, const char *other)
{
	g_auto(GStrv) reading = environment_for("other-index", subject->root, false),
		      writing = environment_for("other-index", subject->root, true);
	const char *blob;

	remove_tree(store_path("other-index.lock"));
	must_run(ARGV("git", "read-tree"), ARGV(tree), reading);
	blob = must_run(ARGV("git", "hash-object", "-w", "--no-filters"), ARGV(other), writing);
	must_run(ARGV("git", "update-index", "--cacheinfo"), ARGV("100644", blob, path), writing);
	return must_run(ARGV("git", "write-tree"), ARGV("--missing-ok"), writing);
}

const char *snapshot_git(const char *const *words)
{
	g_auto(GStrv) env = NULL;

	open_store();
	env = environment_for("index", subject->root, false);
	return must_run(ARGV("git"), words, env);
}

const char *snapshot_find(const char *words, const char *pathspec)
{
	g_auto(GStrv) env = environment_for("index", subject->root, false);

	return command_run(ARGV("git", "grep", "--files-with-matches", "--no-color", "--fixed-strings", words, "--", pathspec), env, NULL) ?:
		       "";
}

const char *snapshot_of_commit(const char *commit)
{
	open_store();
	return snapshot_git(
		ARGV("rev-parse", "--verify", format("%s:%s", commit, store.prefix ?: "")));
}

const char *snapshot_copy_path(void)
{
	return absolute_path(out_path("source"));
}

int snapshot_check_out(const char *tree)
{
	int lock = lock_file(out_path("source.lock"));
	g_auto(GStrv) env = NULL;

	open_store();
	env = environment_for("copy-index", snapshot_copy_path(), false);
	make_folder(snapshot_copy_path());
	remove_tree(store_path("copy-index.lock"));
	must_run(ARGV("git", "-C", snapshot_copy_path(), "-c", "checkout.workers=0"),
		 ARGV("read-tree", "--reset", "-u", tree), env);
	return lock;
}
