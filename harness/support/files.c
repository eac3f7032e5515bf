// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads and writes whole files, and lists folders. */
#include <errno.h>
#include <string.h>

#include "harness/support/support.h"

bool write_bytes(const char *path, const char *data, gssize size, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (g_mkdir_with_parents(folder, 0777))
		return fail(error, "%s: %s", folder, g_strerror(errno));
	/* Without ONLY_EXISTING, GLib would wait for the disk after each new file too. */
	return g_file_set_contents_full(
		path, data, size,
		G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

bool write_file(const char *path, const char *contents, GError **error)
{
	return write_bytes(path, contents, -1, error);
}

char **read_lines(const char *path, GError **error)
{
	g_autofree char *contents = NULL;
	GPtrArray *lines;

	if (!g_file_get_contents(path, &contents, NULL, error))
		return NULL;
	lines = g_ptr_array_new();
	for (char *rest = contents; rest && *rest;)
		g_ptr_array_add(lines, g_strdup(g_strchomp(strsep(&rest, "\n"))));
	g_ptr_array_add(lines, NULL);
	return (char **)g_ptr_array_free(lines, false);
}

GPtrArray *list_folder(const char *folder)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (name[0] != '.')
			g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, compare_strings);
	return names;
}

void find_files(const char *folder, const char *suffix, GPtrArray *paths)
{
	g_autoptr(GPtrArray) names = list_folder(folder);

	array_for_each(const char, name, names) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
			if (g_str_has_suffix(name, suffix))
				g_ptr_array_add(paths, (char *)g_intern_string(path));
		} else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
			find_files(path, suffix, paths);
		}
	}
}
