// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* gcc records no checksum of a source, so this goes by times, and by where the DWARF points. */
#include "harness/subjects/kernel/source_match.h"

#include <sys/stat.h>

static bool is_newer(const struct stat *a, const struct stat *b)
{
	if (a->st_mtim.tv_sec != b->st_mtim.tv_sec)
		return a->st_mtim.tv_sec > b->st_mtim.tv_sec;
	return a->st_mtim.tv_nsec > b->st_mtim.tv_nsec;
}

static bool is_word(char letter)
{
	return g_ascii_isalnum(letter) || letter == '_';
}

/*
 * Whether a token can begin at @column of @line. Without a column, any line that is not
 * blank will do.
 */
static bool has_token_at(const char *line, unsigned int column)
{
	if (!column)
		return line[strspn(line, " \t\r\f")];
	return column <= strlen(line) && !g_ascii_isspace(line[column - 1]) &&
	       (column == 1 || !is_word(line[column - 1]) || !is_word(line[column - 2]));
}

/* A function that a macro defines is declared where the macro is used, whatever its name. */
static bool may_define(const char *line, const struct defined_function *function)
{
	const char *word = line + function->column - 1;
	size_t length = 0;

	if (!has_token_at(line, function->column))
		return false;
	if (!function->column)
		return true;
	while (is_word(word[length]))
		length++;
	return length;
}

static const char *misplaced(const struct source_lines *source, const char *contents)
{
	g_auto(GStrv) lines = g_strsplit(contents, "\n", -1);
	guint count = g_strv_length(lines);

	for (guint i = 0; i < source->functions->len; i++) {
		const struct defined_function *function =
			&g_array_index(source->functions, struct defined_function, i);

		if (function->line > count || !may_define(lines[function->line - 1], function))
			return text("it defines %s() on line %u, and the file does not",
				    function->name, function->line);
	}
	for (guint i = 0; i < source->rows->len; i++) {
		const struct line_row *row = &g_array_index(source->rows, struct line_row, i);

		if (row->line > count || !has_token_at(lines[row->line - 1], row->column))
			return text("it has code for line %u, column %u, where the file has none",
				    row->line, MAX(row->column, 1));
	}
	return NULL;
}

const char *source_mismatch(const struct source_lines *source, const char *vmlinux)
{
	g_autofree char *contents = NULL, *original = NULL;
	struct stat ours, built, kernel;

	if (stat(source->path, &ours) || !g_file_get_contents(source->path, &contents, NULL, NULL))
		return source->rows->len ? "it has code from the file, which cannot be read" : NULL;
	if (!source->built_path || stat(source->built_path, &built) || stat(vmlinux, &kernel))
		return misplaced(source, contents);
	if (ours.st_dev == built.st_dev && ours.st_ino == built.st_ino) {
		if (is_newer(&ours, &kernel))
			return "the file has changed since it was linked";
	} else if (!is_newer(&built, &kernel) &&
		   g_file_get_contents(source->built_path, &original, NULL, NULL) &&
		   strcmp(contents, original) != 0) {
		return text("it was built from %s, which differs", source->built_path);
	}
	return misplaced(source, contents);
}
