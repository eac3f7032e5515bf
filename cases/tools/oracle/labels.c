/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads a file of labels, and finds the one for a statement. */
#include "cases/tools/oracle/labels.h"

#include <string.h>

static void label_clear(void *memory)
{
	struct label *label = memory;

	g_free(label->place);
	g_free(label->text);
	g_free(label->type);
}

static enum form form_named(const char *word)
{
	if (!strcmp(word, "[]"))
		return FORM_ARRAY;
	if (!strcmp(word, "alone"))
		return FORM_ALONE;
	if (!strcmp(word, "cut"))
		return FORM_CUT;
	return strcmp(word, "last") ? FORM_OPEN : FORM_LAST;
}

static bool add_label(GArray *labels, const GRegex *grammar, const char *line)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *form = NULL, *spare = NULL;
	struct label label = { 0 };

	if (!g_regex_match(grammar, line, 0, &match))
		return false;
	label.place = g_match_info_fetch(match, 1);
	label.text = g_match_info_fetch(match, 2);
	label.type = g_match_info_fetch(match, 3);
	form = g_match_info_fetch(match, 4);
	spare = g_match_info_fetch(match, 5);
	label.shape.form = form_named(g_strchug(form));
	label.shape.spare = g_ascii_strtoull(spare, NULL, 10);
	g_array_append_val(labels, label);
	return true;
}

GArray *labels_read(const char *path, GError **error)
{
	g_autoptr(GRegex) grammar = g_regex_new(
		"^(\\S+)\\s*(.*?)\\s+= (.+?)(\\[\\]| alone| cut| last|)(?: spare |)(\\b\\d+|)$", 0,
		0, NULL);
	g_autoptr(GArray) labels = g_array_new(false, false, sizeof(struct label));
	g_autofree char *contents = NULL;
	unsigned int number = 1;

	g_array_set_clear_func(labels, label_clear);
	if (!g_file_get_contents(path, &contents, NULL, error))
		return NULL;
	for (char *rest = contents, *line; (line = strsep(&rest, "\n")); number++) {
		if (*line && *line != '#' && !add_label(labels, grammar, line)) {
			g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
				    "%s:%u: expected PLACE [TEXT] = TYPE", path, number);
			return NULL;
		}
	}
	return g_steal_pointer(&labels);
}

const struct label *labels_find(const GArray *labels, const char *function, const char *file,
				const char *statement)
{
	for (unsigned int i = 0; i < labels->len; i++) {
		const struct label *label = &g_array_index(labels, struct label, i);

		if (g_pattern_match_simple(label->place,
					   strchr(label->place, '/') ? file : function) &&
		    strstr(statement, label->text))
			return label;
	}
	return NULL;
}
