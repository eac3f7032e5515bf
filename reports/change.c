// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds which changed lines did not run. git gets a private index that holds the base, which makes
 * the whole change one unstaged diff, and shows a file that was moved without `git mv` as moved.
 */
#include "reports/change.h"

#include <string.h>

#include "harness/run/record.h"
#include "harness/subject/sources.h"
#include "reports/diff.h"

#define ALTERNATES "GIT_ALTERNATE_OBJECT_DIRECTORIES"

static char **private_environment(const char *scratch)
{
	static const char *const settings[][2] = {
		{ "diff.renames", "true" },    { "diff.renameLimit", "0" },
		{ "diff.relative", "false" },  { "diff.interHunkContext", "0" },
		{ "core.quotePath", "false" }, { "core.splitIndex", "false" },
	};
	char **environment = g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE",
					      text("%s/index", scratch), true);
	const char *objects = git("rev-parse", "--path-format=absolute", "--git-path", "objects");

	/* Adding a name writes the empty blob, which must stay out of the user's repository. */
	if (objects) {
		environment = g_environ_setenv(environment, "GIT_OBJECT_DIRECTORY", scratch, true);
		environment = g_environ_setenv(environment, ALTERNATES, objects, true);
	}
	return git_configure(environment, settings, G_N_ELEMENTS(settings));
}

/* A submodule's lines are another repository's change, and git refuses to add its files. */
static bool in_submodule(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
		if (file_exists(format("%.*s/.git", (int)(slash - path), path)))
			return true;
	return false;
}

/* New sources enter the index by name only. */
static bool fill_index(const char *base, char **environment, const char *scratch, GError **error)
{
	g_autoptr(GPtrArray) paths = sources_in_scope(subject->folders);
	const char *list = text("%s/paths", scratch);
	/* git would touch the repository's copy of the empty blob, if it could see one. */
	g_auto(GStrv) apart = g_environ_unsetenv(g_strdupv(environment), ALTERNATES);
	g_autoptr(GString) names = g_string_new(NULL);

	array_for_each(const char, path, paths)
		if (!in_submodule(path))
			g_string_append_len(names, path, (gssize)strlen(path) + 1);
	save_file(list, names->str, (gssize)names->len);
	return command_run(ARGV("git", "read-tree", base), environment, error) &&
	       command_run(ARGV("git", "--literal-pathspecs", "add", "--intent-to-add", "--force",
				"--pathspec-file-nul", "--pathspec-from-file", list),
			   apart, error);
}

/* With --text, neither a stray NUL nor an attribute can hide a file's lines. */
static bool write_diff(const char *path, char **environment, GError **error)
{
	g_autoptr(GPtrArray) argv = scope_new(
		ARGV("git", "--literal-pathspecs", "diff", "--relative", "--text", "--unified=0",
		     "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix",
		     "--ignore-submodules", "--diff-filter=d", format("--output=%s", path), "--"));

	for (const char *const *entry = subject->folders; *entry; entry++)
		g_ptr_array_add(argv, (char *)(**entry ? *entry : "."));
	g_ptr_array_add(argv, NULL);
	return command_run((const char *const *)argv->pdata, environment, error);
}

GPtrArray *change_lines(const char *base, GPtrArray *ungated, GError **error)
{
	g_autofree char *scratch = g_dir_make_tmp("dwarfscope-XXXXXX", error);
	g_autoptr(GPtrArray) unwanted = g_ptr_array_new();
	g_auto(GStrv) environment = NULL;
	GPtrArray *lines = NULL;
	const char *path;

	if (!scratch)
		return NULL;
	environment = private_environment(scratch);
	path = format("%s/diff", scratch);
	if (subject->driver)
		subject->driver->diff(path, ungated ?: unwanted);
	if (subject->driver ||
	    (fill_index(base, environment, scratch, error) && write_diff(path, environment, error)))
		lines = diff_read(path, error);
	remove_tree(scratch);
	return lines;
}

static void add_line(struct change *change, const struct source *source,
		     const struct changed_line *changed)
{
	const struct line *line = source_line(source, changed->number);
	struct missed_line missed = {
		.path = changed->path,
		.number = MAX(changed->number, 1),
		.code = changed->code ?: "(the lines after this one are removed)",
		.doubt = changed->code ? line->doubt : DOUBT_UNBUILT,
	};
	/* A removal counts only in an unbuilt file: no run has compiled what is left of it. */
	bool counts =
		changed->code ? line->executable : strings_have(change->unbuilt, changed->path);

	change->lines.found += counts;
	change->lines.hit += counts && line->hits;
	if (!counts)
		return;
	missed.function = source_function_at(source, changed->number);
	missed.tests = line->tests ? g_ptr_array_ref(line->tests) : NULL;
	missed.branches = line_branches(line);
	if (!line->hits || line->tests)
		g_ptr_array_add(line->hits ? change->reached : change->missed,
				g_memdup2(&missed, sizeof(missed)));
}

static bool read_diff(struct change *change, const char *base, const struct coverage *coverage,
		      const GPtrArray *scope, GError **error)
{
	g_autoptr(GPtrArray) lines = change_lines(base, change->outside, error);

	if (!lines)
		return false;
	array_for_each(const struct changed_line, line, lines) {
		if (*subject->gated_per_guest && is_c_source(line->path) &&
		    !scope_has(scope, line->path) && !strings_have(change->outside, line->path))
			g_ptr_array_add(change->outside, (char *)line->path);
		add_line(change, coverage_find(coverage, line->path), line);
	}
	return true;
}

/* The lines of a submodule belong to its own repository's gate, but its edits must be named. */
static const char *edited_submodules(void)
{
	if (!file_exists(".gitmodules"))
		return "";
	return git("submodule", "--quiet", "foreach", "[ -z \"$(git --no-optional-locks status --porcelain)\" ] || echo \"$displaypath\"") ?:
		       "";
}

/*
 * Any other file may have changed too, such as one of the kernel's own beside perf. These two
 * commands write nothing, and the tree's own index saves them from reading each file.
 */
static bool list_ungated(struct change *change, const char *base, const GPtrArray *scope,
			 GError **error)
{
	const char *staged = command_run(ARGV("git", "-c", "core.quotePath=false", "diff-index",
					      "--cached", "--relative", "--name-only", base),
					 NULL, error);
	const char *unstaged =
		staged ? command_run(ARGV("git", "-c", "core.quotePath=false", "ls-files",
					  "--modified", "--others", "--exclude-standard"),
				     NULL, error) :
			 NULL;
	g_auto(GStrv) paths =
		unstaged ? g_strsplit(text("%s\n%s\n%s", staged, unstaged, edited_submodules()),
				      "\n", 0) :
			   NULL;
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **path = paths; path && *path; path++) {
		if (**path && !(is_c_source(*path) && scope_has(scope, *path)) &&
		    g_hash_table_add(listed, *path))
			g_ptr_array_add(change->outside, (char *)text("%s", *path));
	}
	g_ptr_array_sort(change->outside, compare_strings);
	return paths;
}

static int compare_missed(const void *a, const void *b)
{
	const struct missed_line *left = *(const struct missed_line *const *)a;
	const struct missed_line *right = *(const struct missed_line *const *)b;

	return strcmp(left->path, right->path);
}

bool change_measure(struct change *change, const char *base, struct coverage *coverage,
		    const GPtrArray *scope, GError **error)
{
	*change = (struct change){
		.missed = g_ptr_array_new(),
		.reached = g_ptr_array_new(),
		.outside = g_ptr_array_new(),
		.unbuilt = g_ptr_array_new(),
	};
	if (subject->driver)
		coverage_add_left_out(coverage, scope, change->unbuilt);
	else if (!subject->count_unbuilt)
		coverage_add_unbuilt(coverage, scope);
	if (!read_diff(change, base, coverage, scope, error))
		return false;
	g_ptr_array_sort(change->missed, compare_missed);
	return subject->driver || *subject->gated_per_guest ||
	       list_ungated(change, base, scope, error);
}

const char *missed_verdict(const struct missed_line *line)
{
	if (line->doubt == DOUBT_NO_VERDICT)
		return "no verdict";
	return line->doubt == DOUBT_UNBUILT && subject->driver ? "not covered (not built)" :
								 "not covered";
}
