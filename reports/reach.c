// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads and writes what a tracefile has no place for: the files that were built but have no
 * executable line, the lines without a verdict, and the tests that reached each line.
 */
#include "reports/coverage.h"

#define REACH_VERSION 1

static json_object *describe_line(const struct line *line, unsigned int number)
{
	json_object *item = json_object_new_object(), *tests = json_object_new_array();

	json_object_object_add(item, "line", json_object_new_int64(number));
	if (line->doubt == DOUBT_NO_VERDICT)
		json_object_object_add(item, "no_verdict", json_object_new_boolean(true));
	for (guint i = 0; line->tests && i < line->tests->len; i++)
		json_object_array_add(tests, json_object_new_string(line->tests->pdata[i]));
	json_object_object_add(item, "tests", tests);
	return item;
}

bool reach_write(const struct coverage *coverage, const char *path, GError **error)
{
	g_autoptr(json_object) root = json_object_new_object();
	json_object *files = json_object_new_array();

	json_object_object_add(root, "version", json_object_new_int(REACH_VERSION));
	json_object_object_add(root, "files", files);
	array_for_each(const struct source, source, coverage->sources) {
		json_object *file = json_object_new_object(), *lines = json_object_new_array();

		json_object_array_add(files, file);
		json_object_object_add(file, "path", json_object_new_string(source->path));
		json_object_object_add(file, "lines", lines);
		for (unsigned int number = 1; number < source->lines->len; number++) {
			const struct line *line = source_line(source, number);

			if (line->tests || line->doubt == DOUBT_NO_VERDICT)
				json_object_array_add(lines, describe_line(line, number));
		}
	}
	return write_file(
		path, json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE), error);
}

static void read_line(struct source *source, json_object *item)
{
	g_autoptr(GPtrArray) tests = json_items(item, "tests");
	int64_t number = json_number(item, "line");

	if (number < 1 || number > MAX_LINE)
		return;
	if (json_object_get_boolean(json_member(item, "no_verdict", json_type_boolean)))
		source_add_doubt(source, number, DOUBT_NO_VERDICT);
	array_for_each(json_object, test, tests)
		source_add_test(source, number, text("%s", json_object_get_string(test)));
}

bool reach_read(struct coverage *coverage, const char *path, GError **error)
{
	g_autoptr(json_object) root = json_read(path, REACH_VERSION, error);
	g_autoptr(GPtrArray) files = json_items(root, "files");

	array_for_each(json_object, file, files) {
		struct source *source = coverage_source(coverage, json_text(file, "path") ?: "");
		g_autoptr(GPtrArray) lines = json_items(file, "lines");

		array_for_each(json_object, item, lines)
			read_line(source, item);
	}
	return root;
}
