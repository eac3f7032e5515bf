// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compares the snapshot of the working tree with the base. */
#include "harness/subjects/kernel/patch.h"

#include <string.h>
#include <unistd.h>

#include "harness/settings.h"
#include "harness/subjects/kernel/snapshot.h"
#include "reports/change.h"
#include "reports/diff.h"
#include "reports/outline.h"

struct patch patch;

const char *folder_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_intern_string(folder);
}

const char *stem_of(const char *path)
{
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

	return format("%.*s", (int)((strrchr(name, '.') ?: strchr(name, '\0')) - name), name);
}

static void add_path(const char *path)
{
	bool is_for_kernel = !regex_matches("^(Documentation/|MAINTAINERS$|tools/testing/)", path);
	bool is_gated =
		regex_matches("^(?!Documentation/|scripts/|tools/|usr/).*\\.[chS]$", path) &&
		!regex_matches("\\.lds\\.[hS]$|/asm-offsets[^/]*$|^kernel/bounds\\.c$", path) &&
		g_file_test(path, G_FILE_TEST_IS_REGULAR);

	patch.changes_kernel |= is_for_kernel;
	g_ptr_array_add(patch.paths, (char *)path);
	g_ptr_array_add(is_gated ? patch.gated : patch.ungated, (char *)path);
}

/* With --text, neither a stray NUL nor an attribute can hide a file's lines. */
void patch_write_diff(const char *path)
{
	snapshot_git(ARGV("diff-tree", "-r", "--patch", "--find-renames", "--text", "--unified=0",
			  "--no-prefix", "--diff-filter=d", format("--output=%s", path), patch.base,
			  patch.tree, "--", "*.[chS]"));
}

bool patch_changes_macro(const char *path)
{
	g_autoptr(outline_t) outline = outline_read(path);

	array_for_each(const struct changed_line, line, patch.lines) {
		unsigned int first = line->number;

		if (!outline || line->path != path || !line->code || first > outline->count)
			continue;
		while (g_str_has_suffix(outline->text[first - 1], "\\"))
			first--;
		if (regex_matches("^\\s*#\\s*define\\s+\\w+\\(", outline->text[first]))
			return true;
	}
	return false;
}

static void compare(void)
{
	const char *diff = absolute_path(out_path("patch-%d.diff", getpid()));
	g_auto(GStrv) paths = g_strsplit(
		snapshot_git(ARGV("diff-tree", "-r", "--name-only", patch.base, patch.tree)), "\n",
		0);
	g_autoptr(GError) error = NULL;

	for (char **path = paths; *path; path++)
		add_path(g_intern_string(*path));
	patch_write_diff(diff);
	g_ptr_array_unref(patch.lines);
	patch.lines = diff_read(diff, &error);
	remove_tree(diff);
	die_on(error);
}

void patch_find(bool has_tree)
{
	g_autoptr(GError) error = NULL;
	struct base base;

	patch = (struct patch){
		.paths = g_ptr_array_new(),
		.gated = g_ptr_array_new_null_terminated(1, NULL, true),
		.ungated = g_ptr_array_new(),
		.lines = g_ptr_array_new(),
	};
	if (!has_tree)
		return;
	/* The tree may be unpacked in another project's repository, whose upstream is no base. */
	if (!settings.base && !*(git("ls-files", "Makefile") ?: ""))
		settings.base = "none";
	if (!base_find(&base, settings.base ?: "", &error) && settings.base)
		die("%s", error->message);
	patch.tree = snapshot_take();
	if (error || !base.commit)
		return;
	patch.base = snapshot_of_commit(base.commit);
	compare();
}
