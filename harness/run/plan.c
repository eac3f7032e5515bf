// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a list of tests and selects from it. */
#include "harness/run/plan.h"

#include <string.h>

#include "harness/support/edited.h"
#include "util/distance.h"

#define SUGGESTIONS 5

static void free_planned(gpointer data)
{
	struct planned *test = data;

	/* The name is the first word of the copy that was cut up. */
	g_free((char *)test->line.name);
	g_free(test);
}

static const char *add_test(GPtrArray *tests, GHashTable *names, char *line)
{
	struct planned *test = g_new0(struct planned, 1);
	char *words = g_strdup(g_strchug(line));
	const char *mistake = test_line_parse(words, &test->line);

	test->line.name = words;
	test->text = g_intern_string(line);
	g_ptr_array_add(tests, test);
	if (!mistake && !g_hash_table_add(names, words))
		return "a second test of this name";
	return mistake;
}

GPtrArray *plan_read(const char *path, GError **error)
{
	g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(free_planned);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) lines = read_lines(path, error);

	for (guint i = 0; lines && lines[i]; i++) {
		const char *cause =
			test_line_is_blank(lines[i]) ? NULL : add_test(tests, names, lines[i]);

		if (cause) {
			fail(error, "%s:%u: %s: %.80s", path, i + 1, cause, lines[i]);
			return NULL;
		}
	}
	return lines ? g_steal_pointer(&tests) : NULL;
}

static gint by_name(gconstpointer left, gconstpointer right)
{
	const struct planned *const *a = left, *const *b = right;

	return strcmp((*a)->line.name, (*b)->line.name);
}

void plan_sort_by_name(GPtrArray *tests)
{
	g_ptr_array_sort(tests, by_name);
}

bool plan_is_ordered(const GPtrArray *tests)
{
	array_for_each(const struct planned, test, tests)
		if (test->line.ordered)
			return true;
	return false;
}

static bool matches_any(GStrv patterns, const char *name)
{
	for (; *patterns; patterns++)
		if (test_name_matches(*patterns, name))
			return true;
	return false;
}

GPtrArray *plan_select(const GPtrArray *all, const char *cases, unsigned int shard,
		       unsigned int shards)
{
	g_auto(GStrv) patterns = edited_words(cases ?: "*");
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	GPtrArray *selected = g_ptr_array_new();
	unsigned int matched = 0;

	g_ptr_array_extend(sorted, (GPtrArray *)all, NULL, NULL);
	if (!plan_is_ordered(all))
		plan_sort_by_name(sorted);
	/* Dealing the sorted tests in turn gives each shard its share of the slow groups. */
	array_for_each(struct planned, test, sorted)
		if (matches_any(patterns, test->line.name) &&
		    (!shards || matched++ % shards == shard - 1))
			g_ptr_array_add(selected, test);
	return selected;
}

static gint by_distance(gconstpointer left, gconstpointer right, gpointer pattern)
{
	size_t a = edit_distance(pattern, *(char *const *)left, true);
	size_t b = edit_distance(pattern, *(char *const *)right, true);

	return (a > b) - (a < b);
}

/* Suggests names with their variants if @pattern has a variant, and otherwise without them. */
const char *plan_advice(const GPtrArray *all, const char *pattern)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GString) advice = g_string_new(NULL);

	array_for_each(const struct planned, test, all) {
		const char *name = test->line.name;
		const char *shown =
			format("%.*s", (int)strcspn(name, strchr(pattern, '@') ? "" : "@"), name);

		if (!g_ptr_array_find(names, shown, NULL))
			g_ptr_array_add(names, (char *)shown);
	}
	g_ptr_array_sort_with_data(names, by_distance, (gpointer)pattern);
	for (guint i = 0; i < MIN(names->len, SUGGESTIONS); i++)
		g_string_append_printf(advice, " %s", (const char *)names->pdata[i]);
	return text("no test matches CASE=%s; the nearest are%s", pattern, advice->str);
}

void plan_find_unmatched(const GPtrArray *all, const char *cases, GPtrArray *unmatched)
{
	g_auto(GStrv) patterns = edited_words(cases ?: "");

	for (char **pattern = patterns; *pattern; pattern++) {
		bool found = strings_have(unmatched, *pattern);

		array_for_each(const struct planned, test, all)
			found = found || test_name_matches(*pattern, test->line.name);
		if (!found)
			g_ptr_array_add(unmatched, (char *)format("%s", *pattern));
	}
}

const char *plan_escape(const char *word)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (const unsigned char *at = (const unsigned char *)word; *at; at++)
		g_string_append_printf(out, *at <= ' ' || *at == '\\' ? "\\x%02x" : "%c", *at);
	return g_intern_string(out->str);
}

void plan_write(const GPtrArray *tests, unsigned int times, const char *path)
{
	g_autoptr(GString) list = g_string_new(NULL);

	while (times--)
		array_for_each(const struct planned, test, tests)
			g_string_append_printf(list, "%s\n", test->text);
	save_file(path, list->str, -1);
}
