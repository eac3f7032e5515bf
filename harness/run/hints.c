// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Orders the tests by what the last run showed, so that a broken edit fails soon. Each line of the
 * file is a test's name, 1 if it failed, its seconds, and the names of the objects that it ran.
 */
#include <string.h>

#include "harness/run/plan.h"
#include "harness/subject/sources.h"

#define FIRST_LINE "version 1"
/* What a test is taken to need until it has run. */
#define UNKNOWN_SECONDS 0.25

/* A map from each test's name to the rest of its line. */
static GHashTable *read_hints(const char *path)
{
	GHashTable *hints = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) lines = read_lines(path, NULL);

	for (guint i = 1; lines && g_strcmp0(lines[0], FIRST_LINE) == 0 && lines[i]; i++) {
		char *rest = lines[i];
		const char *name = strsep(&rest, " ");

		if (rest)
			g_hash_table_insert(hints, (char *)format("%s", name),
					    (char *)format("%s", rest));
	}
	return hints;
}

/* Returns " NAME " for each changed file, in the form that a test's list of objects uses. */
static GPtrArray *changed_objects(const char *path, const char *hashes)
{
	g_autofree char *old = NULL;
	bool known = g_file_get_contents(format("%s.sha256", path), &old, NULL, NULL);
	g_autoptr(GHashTable) then = sources_parse(known ? old : hashes),
			      now = sources_parse(hashes);
	g_autoptr(GPtrArray) paths = sources_differing(then, now);
	GPtrArray *objects = g_ptr_array_new();

	array_for_each(const char, changed, paths) {
		g_autofree char *name = g_path_get_basename(changed);

		g_strdelimit(name, "-", ' ');
		g_ptr_array_add(objects, (char *)format(" %.*s ", (int)strcspn(name, "."), name));
	}
	return objects;
}

enum rank {
	FAILED_LAST,
	/* The test is new, runs a changed file, or is named after one. */
	SUSPECT,
	OTHER,
};

struct ranked {
	struct planned *test;
	enum rank rank;
};

static enum rank rank_of(const struct planned *test, const GPtrArray *changed)
{
	g_autofree char *words = g_strdelimit(g_strdup_printf(" %s ", test->line.name), "/@.", ' ');

	if (test->failed_last)
		return FAILED_LAST;
	array_for_each(const char, object, changed)
		if (strstr(test->reached, object) || strstr(words, object))
			return SUSPECT;
	return test->known ? OTHER : SUSPECT;
}

/* Suspects run quickest first. The others run slowest first, so that the guests end together. */
static gint by_rank(gconstpointer left, gconstpointer right)
{
	const struct ranked *a = left, *b = right;
	int slower = (a->test->usual_seconds > b->test->usual_seconds) -
		     (a->test->usual_seconds < b->test->usual_seconds);

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return a->rank == OTHER ? -slower : slower;
}

void hints_apply(GPtrArray *tests, const char *path, const char *hashes)
{
	g_autoptr(GArray) order = g_array_new(false, false, sizeof(struct ranked));
	g_autoptr(GPtrArray) changed = changed_objects(path, hashes);
	g_autoptr(GHashTable) hints = read_hints(path);

	array_for_each(struct planned, test, tests) {
		const char *hint = g_hash_table_lookup(hints, test->line.name);
		char *objects = "";
		struct ranked ranked = { .test = test };

		test->known = hint && *hint;
		test->failed_last = test->known && *hint == '1';
		test->usual_seconds =
			test->known ? g_ascii_strtod(hint + 1, &objects) : UNKNOWN_SECONDS;
		test->reached = format("%s ", objects);
		ranked.rank = rank_of(test, changed);
		g_array_append_val(order, ranked);
	}
	g_array_sort(order, by_rank);
	for (guint i = 0; i < order->len; i++)
		tests->pdata[i] = g_array_index(order, struct ranked, i).test;
}

void hints_save(const GPtrArray *tests, const char *path, const char *hashes)
{
	g_autoptr(GHashTable) hints = read_hints(path);
	g_autoptr(GString) out = g_string_new(FIRST_LINE "\n");
	GHashTableIter each;
	gpointer name, hint;

	array_for_each(const struct planned, test, tests)
		if (test->result.attempts)
			g_hash_table_insert(
				hints, (char *)test->line.name,
				(char *)format("%d %.3f%s", test->result.outcome == OUTCOME_FAIL,
					       test->result.seconds, test->reached ?: ""));
	g_hash_table_iter_init(&each, hints);
	while (g_hash_table_iter_next(&each, &name, &hint))
		g_string_append_printf(out, "%s %s\n", (const char *)name, (const char *)hint);
	save_file(path, out->str, -1);
	if (hashes)
		save_file(format("%s.sha256", path), hashes, -1);
}
