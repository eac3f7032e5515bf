// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows the headers of a diff's files and hunks. */
#include "reports/diff.h"

#include <stdlib.h>
#include <string.h>

static void add_line(GPtrArray *lines, struct changed_line line)
{
	g_ptr_array_add(lines, g_memdup2(&line, sizeof(line)));
}

GPtrArray *diff_read(const char *path, GError **error)
{
	g_autofree char *diff = NULL;
	unsigned int number = 0;
	const char *name = "";
	bool in_hunk = false;
	GPtrArray *lines;
	gsize size;

	if (!g_file_get_contents(path, &diff, &size, error))
		return NULL;
	lines = g_ptr_array_new_with_free_func(g_free);
	for (char *line = diff, *end, *count; line < diff + size; line = end + 1) {
		end = memchr(line, '\n', diff + size - line) ?: diff + size;
		*end = '\0';
		if (g_str_has_prefix(line, "diff ")) {
			in_hunk = false;
		} else if (g_str_has_prefix(line, "@@ ") && strchr(line, '+')) {
			in_hunk = true;
			number = (unsigned int)strtoul(strchr(line, '+') + 1, &count, 10);
			if (g_str_has_prefix(count, ",0 "))
				add_line(lines, (struct changed_line){ name, number, NULL });
		} else if (in_hunk && *line == '+') {
			add_line(lines, (struct changed_line){ name, number++,
							       text("%s", g_strstrip(line + 1)) });
		} else if (!in_hunk && g_str_has_prefix(line, "+++ ")) {
			name = git_path(line + strlen("+++ "));
		}
	}
	return lines;
}
