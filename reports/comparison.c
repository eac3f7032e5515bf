// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Stores, loads and sums up the comparison of a run with that of its base. */
#include "reports/comparison.h"

#include <string.h>

#define COMPARISON_VERSION 1

const char *const effect_names[EFFECT_COUNT] = { "broke", "fixed", "unchanged" };

void comparison_init(struct comparison *comparison)
{
	comparison->base = NULL;
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		comparison->tests[effect] = g_ptr_array_new();
}

void comparison_add(struct comparison *comparison, enum effect effect, const char *name,
		    GPtrArray *points)
{
	struct compared_test test = { name, points };

	g_ptr_array_add(comparison->tests[effect], g_memdup2(&test, sizeof(test)));
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(const struct compared_test *const *)a)->name,
		      (*(const struct compared_test *const *)b)->name);
}

static void read_tests(struct comparison *comparison, enum effect effect, json_object *file)
{
	g_autoptr(GPtrArray) tests = json_items(file, effect_names[effect]);

	array_for_each(json_object, test, tests) {
		g_autoptr(GPtrArray) items = json_items(test, "points");
		GPtrArray *points = g_ptr_array_new();

		array_for_each(json_object, item, items)
			g_ptr_array_add(points, (char *)text("%s", json_object_get_string(item)));
		comparison_add(comparison, effect, json_text(test, "name") ?: "(no name)", points);
	}
	g_ptr_array_sort(comparison->tests[effect], compare_names);
}

bool comparison_read(struct comparison *comparison, const char *folder, GError **error)
{
	const char *path = text("%s/" COMPARISON_FILE, folder);
	g_autoptr(json_object) file = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	file = json_read(path, COMPARISON_VERSION, error);
	if (!file)
		return false;
	comparison->base = json_text(file, "base") ?: "";
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		read_tests(comparison, effect, file);
	return true;
}

static json_object *tests_to_json(const GPtrArray *tests)
{
	json_object *array = json_object_new_array();

	array_for_each(const struct compared_test, test, tests) {
		json_object *item = json_object_new_object(), *points = json_object_new_array();

		array_for_each(const char, point, test->points)
			json_object_array_add(points, json_object_new_string(point));
		json_object_object_add(item, "name", json_object_new_string(test->name));
		json_object_object_add(item, "points", points);
		json_object_array_add(array, item);
	}
	return array;
}

bool comparison_write(const struct comparison *comparison, const char *folder, GError **error)
{
	g_autoptr(json_object) file = json_object_new_object();

	json_object_object_add(file, "version", json_object_new_int(COMPARISON_VERSION));
	json_object_object_add(file, "base", json_object_new_string(comparison->base));
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		json_object_object_add(file, effect_names[effect],
				       tests_to_json(comparison->tests[effect]));
	return write_file(text("%s/" COMPARISON_FILE, folder),
			  json_object_to_json_string_ext(file, JSON_C_TO_STRING_NOSLASHESCAPE),
			  error);
}

const char *comparison_summary(const struct comparison *comparison)
{
	return text("fixed %u, broke %u and left %u unchanged",
		    comparison->tests[EFFECT_FIXED]->len, comparison->tests[EFFECT_BROKE]->len,
		    comparison->tests[EFFECT_UNCHANGED]->len);
}

const char *comparison_unchanged(const struct comparison *comparison)
{
	g_autoptr(GString) line = g_string_new(NULL);
	const char *previous = "";
	unsigned int variants = 0;
	size_t start = 0;

	array_for_each(const struct compared_test, test, comparison->tests[EFFECT_UNCHANGED]) {
		const char *name = text("%.*s", (int)strcspn(test->name, "@"), test->name);

		if (!g_str_equal(name, previous)) {
			start = line->len;
			variants = 0;
		}
		g_string_append_printf(g_string_truncate(line, start), "%s%s (%u)",
				       start ? " " : "", name, ++variants);
		previous = name;
	}
	return text("%s", line->str);
}
