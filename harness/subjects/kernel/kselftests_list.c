// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns what a collection's makefiles installed, and what they could not, into a list of tests. */
#include <stdlib.h>
#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/run/plan.h"
#include "harness/subjects/kernel/kselftests_internal.h"
#include "harness/support/edited.h"

/* How rsync and install say that a file which they were to install is not there. */
#define NOT_INSTALLED "(?:link_stat \"|^install: cannot stat ')([^\"']+)"
/*
 * make is told to ignore a recipe's errors, so it stops only at a makefile that it cannot follow.
 */
#define MAKE_STOPPED "\\*\\*\\* .*Stop\\.$"
#define COMPLAINT "(?i)\\berror\\b|\\*\\*\\* |not found|no such file"
#define MAX_COMPLAINTS 40
/* The limit in seconds where a collection says timeout=0, since a broken kernel may hang a test. */
#define LONGEST 1800

/*
 * The tests whose results depend on how long things take, and their guests' icount=. A slow clock
 * shortens those that spin for seconds. A fast one serves those that sleep while a thread gets
 * ready.
 */
static const struct {
	const char *names;
	unsigned int icount;
} timed[] = {
	{ "^timers/|^seccomp/seccomp_benchmark$", 6 },
	{ "^futex/|^seccomp/seccomp_bpf$", 1 },
};

struct lister {
	const struct collection *collection;
	unsigned int timeout;
	GString *list;
	/* The lines that make printed. */
	GStrv log;
	/* The tests' names, and the names without a folder of the files that did not build. */
	GHashTable *names, *unbuilt;
};

static bool has_name(const GPtrArray *names, const char *name)
{
	return names && strings_have(names, name);
}

/* What follows "@folder/" in @path, or NULL. */
static const char *below(const char *folder, const char *path)
{
	size_t length = strlen(folder);

	return !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : NULL;
}

/* Whether a word of CASE= is a plain name in another of the @collections, and cannot be in @own. */
static bool is_anothers(const char *word, const char *own, const GPtrArray *collections)
{
	if (strpbrk(word, "*?[\\") || g_str_equal(word, own) || below(word, own))
		return false;
	array_for_each(const char, other, collections)
		if ((g_str_equal(word, other) || below(other, word)) &&
		    (!below(own, word) || below(own, other)))
			return true;
	return false;
}

/*
 * Lists the programs that the @chosen tests do not need. A test may start another program of its
 * folder, so any program that its source mentions counts as needed.
 */
static GPtrArray *find_unneeded(const char *sources, const GPtrArray *chosen)
{
	g_autoptr(GPtrArray) files = list_folder(sources);
	g_autoptr(GString) texts = g_string_new(NULL);
	GPtrArray *unneeded = g_ptr_array_new();

	array_for_each(const char, program, chosen) {
		g_autofree char *source = read_file(format("%s/%s.c", sources, program));

		g_string_append_printf(texts, "%s\n%s", program, source);
	}
	array_for_each(const char, file, files) {
		const char *program = format("%.*s", (int)strlen(file) - 2, file);

		if (g_str_has_suffix(file, ".c") && !strstr(texts->str, program))
			g_ptr_array_add(unneeded, (char *)program);
	}
	return unneeded;
}

bool collection_narrow(struct collection *collection, const char *sources, const char *cases,
		       const GPtrArray *collections)
{
	g_auto(GStrv) words = edited_words(cases);
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	for (char **word = words; *word; word++) {
		const char *program = below(collection->name, *word);

		if (is_anothers(*word, collection->name, collections))
			continue;
		if (!program || strchr(program, '/') ||
		    !file_exists(format("%s/%s.c", sources, program)))
			return true;
		g_ptr_array_add(chosen, (char *)g_intern_string(program));
	}
	if (!chosen->len)
		return !*words;
	collection->unneeded = find_unneeded(sources, chosen);
	return true;
}

static void list_unbuilt(const struct collection *collection, const char *name,
			 const char *complaint, GString *list)
{
	g_autofree char *file = g_strdelimit(g_strdup(name), "/", '+');
	const char *path = format("%s/unbuilt/%s", collection->installed, file);

	save_file(path, complaint, -1);
	g_string_append_printf(list, "%s reason=%s sh -c %s %s\n", name,
			       plan_escape("it did not build"), plan_escape("cat \"$0\"; exit 1"),
			       plan_escape(path));
}

/* Returns the name of the test @path in the collection, or NULL if there is one already. */
static const char *new_name(struct lister *lister, const char *path)
{
	g_autofree char *name = g_strconcat(lister->collection->name, *path ? "/" : "", path, NULL);
	const char *safe = g_intern_string(g_strcanon(name, TEST_NAME_CHARACTERS, '_'));

	return g_hash_table_add(lister->names, (char *)safe) ? safe : NULL;
}

static void append_complaints(const struct lister *lister, const char *about, GString *out)
{
	unsigned int count = 0;

	for (char **line = lister->log; *line && count < MAX_COMPLAINTS; line++) {
		if (!strstr(*line, about) || !regex_matches(COMPLAINT, *line) ||
		    regex_matches(NOT_INSTALLED "|^rsync error", *line) || strstr(out->str, *line))
			continue;
		g_string_append_printf(out, "%s%s\n",
				       regex_matches(MAKE_STOPPED, *line) ? "error: " : "", *line);
		count++;
	}
}

/* @path is empty for the collection as a whole. */
static void add_unbuilt(struct lister *lister, const char *path)
{
	const char *file = g_intern_string(strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
	const char *name = new_name(lister, path);
	g_autoptr(GString) complaint = g_string_new(NULL);

	if (!name)
		return;
	g_hash_table_add(lister->unbuilt, (char *)file);
	records_complaint(lister->collection, file, complaint);
	if (!complaint->len)
		append_complaints(lister, format("%.*s", (int)strcspn(file, "."), file), complaint);
	if (!complaint->len)
		append_complaints(lister, "", complaint);
	g_string_append_printf(complaint, "All that make printed is in %s\n",
			       lister->collection->log);
	list_unbuilt(lister->collection, name, complaint->str, lister->list);
}

/* Of several timeout= lines the last one counts, as it does for the tree's runner. */
static unsigned int time_limit(const struct lister *lister, const char *folder)
{
	g_auto(GStrv) lines =
		read_lines(format("%s/%s/settings", lister->collection->installed, folder), NULL);
	unsigned long seconds = lister->timeout;

	for (char **line = lines; line && *line; line++)
		if (g_str_has_prefix(*line, "timeout="))
			seconds = strtoul(*line + strlen("timeout="), NULL, 10) ?: LONGEST;
	return MIN(seconds, TEST_MAX_TIMEOUT);
}

static unsigned int icount_for(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(timed); i++)
		if (regex_matches(timed[i].names, name))
			return timed[i].icount;
	return 0;
}

/* @line is FOLDER:PROGRAM. The folder is the collection's, one in it, or the one that it is in. */
static void add_test(struct lister *lister, char *line)
{
	const struct collection *collection = lister->collection;
	const char *folder = strsep(&line, ":"), *program = line, *inner, *path, *name;

	if (!program || strpbrk(folder, " \t") || !*program || strpbrk(program, " \t") ||
	    has_name(collection->unneeded, program))
		return;
	inner = below(collection->name, folder);
	path = inner ? format("%s/%s", inner, program) : program;
	if (!file_exists(format("%s/%s/%s", collection->installed, folder, program))) {
		add_unbuilt(lister, path);
		return;
	}
	name = new_name(lister, path);
	if (!name)
		return;
	g_string_append_printf(lister->list, "%s timeout=%u", name, time_limit(lister, folder));
	if (icount_for(name))
		g_string_append_printf(lister->list, " icount=%u env=KSFT_TIMED=1",
				       icount_for(name));
	g_string_append_printf(lister->list, " skip=4 dir=%s ./kselftests-run %s %s\n",
			       plan_escape(collection->installed), plan_escape(folder),
			       plan_escape(program));
}

/* A script may pass although a program that it starts is missing, so those count as tests too. */
static void add_unbuilt_helpers(struct lister *lister)
{
	g_autoptr(GRegex) regex = g_regex_new(NOT_INSTALLED, G_REGEX_RAW, 0, NULL);
	const struct collection *collection = lister->collection;

	for (char **line = lister->log; *line; line++) {
		g_autoptr(GMatchInfo) match = NULL;
		g_autofree char *path = NULL, *file = NULL;

		if (!g_regex_match(regex, *line, 0, &match))
			continue;
		path = g_match_info_fetch(match, 1);
		file = g_path_get_basename(path);
		if (!g_hash_table_contains(lister->unbuilt, file) &&
		    !has_name(collection->unneeded, file) && !strchr(file, '*'))
			add_unbuilt(
				lister,
				below(format("%s/kselftest/%s", collection->objects, collection->name), path) ?:
					file);
	}
}

void collection_list(const struct collection *collection, unsigned int timeout, GString *list)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) unbuilt = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) tests =
		read_lines(format("%s/kselftest-list.txt", collection->installed), NULL);
	g_auto(GStrv) log = read_lines(collection->log, NULL);
	struct lister lister = { collection, timeout, list, log, names, unbuilt };
	bool stopped = !tests;

	if (!log)
		die("%s has gone", collection->log);
	for (char **line = tests; line && *line; line++)
		add_test(&lister, *line);
	add_unbuilt_helpers(&lister);
	for (char **line = log; *line; line++)
		stopped |= regex_matches(MAKE_STOPPED, *line) ||
			   (!g_hash_table_size(names) && g_str_has_suffix(*line, "(ignored)"));
	if (stopped)
		add_unbuilt(&lister, "Makefile");
}
