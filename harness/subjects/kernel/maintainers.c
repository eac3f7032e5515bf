// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the sections of MAINTAINERS, and matches their patterns as that file describes them. */
#include "harness/subjects/kernel/maintainers.h"

#include <fnmatch.h>
#include <string.h>

static struct section *add_section(GPtrArray *sections, const char *title)
{
	struct section *section = g_new(struct section, 1);

	*section = (struct section){ text("%s", title), g_ptr_array_new(), g_ptr_array_new(),
				     g_ptr_array_new() };
	g_ptr_array_add(sections, section);
	return section;
}

GPtrArray *maintainers_read(void)
{
	g_auto(GStrv) lines = read_lines("MAINTAINERS", NULL);
	GPtrArray *sections = g_ptr_array_new();
	struct section *section = add_section(sections, "");

	for (char **line = lines; line && *line; line++) {
		char kind = **line;

		if (!g_ascii_isupper(kind) || (*line)[1] != ':') {
			if (g_ascii_isgraph(kind))
				section = add_section(sections, *line);
		} else if (strchr("FXN", kind)) {
			g_ptr_array_add(kind == 'F' ? section->files :
					kind == 'X' ? section->excluded :
						      section->names,
					(char *)g_intern_string(g_strchug(*line + strlen("F:"))));
		}
	}
	return sections;
}

/* A pattern takes in all that is below a folder, unless it ends in a wildcard. */
static bool pattern_has(const char *pattern, const char *path)
{
	size_t length = strlen(pattern);
	g_autofree char *bare = g_strndup(pattern, length - g_str_has_suffix(pattern, "/"));

	return !fnmatch(bare, path,
			FNM_PATHNAME | (g_str_has_suffix(pattern, "*") ? 0 : FNM_LEADING_DIR));
}

size_t section_claim(const struct section *section, const char *path)
{
	size_t longest = 0;

	array_for_each(const char, pattern, section->excluded)
		if (pattern_has(pattern, path))
			return 0;
	/* The last section, THE REST, has the whole tree by patterns that start with a star. */
	array_for_each(const char, pattern, section->files)
		if (*pattern != '*' && pattern_has(pattern, path))
			longest = MAX(longest, strlen(pattern));
	array_for_each(const char, pattern, section->names)
		if (regex_matches(pattern, path))
			longest = MAX(longest, strlen(pattern));
	return longest;
}
