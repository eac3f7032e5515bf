// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a subject file. */
#include <stddef.h>
#include <string.h>

#include "harness/subject/subject.h"
#include "harness/support/edited.h"
#include "harness/support/versions.h"
#include "util/distance.h"

#define VERSION "1"
#define MAX_NUMBER 86400

enum kind {
	TEXT,
	COMMAND,
	WORDS,
	NUMBER,
	YES_OR_NO,
};

#define KEY(name, kind, member) { name, kind, offsetof(struct subject, member), false }
#define RUN_KEY(name, kind, member) { name, kind, offsetof(struct recipe, member), true }

static const struct key {
	const char *name;
	enum kind kind;
	size_t offset;
	bool of_recipe;
} keys[] = {
	KEY("name", TEXT, name),
	KEY("arches", WORDS, arches),
	KEY("packages", WORDS, packages),
	KEY("tools", WORDS, tools),
	KEY("configure", COMMAND, configure),
	RUN_KEY("build", COMMAND, build),
	RUN_KEY("tests", WORDS, tests),
	KEY("exclude", WORDS, exclude),
	KEY("timeout", NUMBER, timeout),
	KEY("guests", NUMBER, guests),
	KEY("go_on", YES_OR_NO, go_on),
	KEY("append", COMMAND, append),
	KEY("before", COMMAND, before),
	KEY("gated", WORDS, gated),
	KEY("tolerate", YES_OR_NO, tolerate),
	KEY("kill_mutants", YES_OR_NO, kill_mutants),
	KEY("floors", TEXT, floors),
	KEY("expected", WORDS, expected),
	KEY("skips", TEXT, skips),
	KEY("root", TEXT, root),
	KEY("needs", TEXT, needs),
	KEY("sources", WORDS, sources),
	KEY("ignore", WORDS, ignore),
	KEY("uses", WORDS, uses),
	KEY("settings", WORDS, settings),
	KEY("setup", COMMAND, setup),
	KEY("kernel_config", WORDS, kernel_config),
	KEY("shares", WORDS, shares),
	KEY("in_place", YES_OR_NO, in_place),
	KEY("compat", YES_OR_NO, compat),
	KEY("own_toolchain", YES_OR_NO, own_toolchain),
	RUN_KEY("list", TEXT, list),
	RUN_KEY("directory", TEXT, directory),
	RUN_KEY("objects", TEXT, objects),
	RUN_KEY("optional", YES_OR_NO, optional),
	KEY("collection", TEXT, collection),
	KEY("beside", COMMAND, beside),
	KEY("names", COMMAND, names),
	KEY("debug", TEXT, debug),
	KEY("carry", WORDS, carry),
	KEY("lazy_base", YES_OR_NO, lazy_base),
	KEY("structs", WORDS, structs),
	KEY("structs_build", COMMAND, structs_build),
	KEY("gated_per_guest", WORDS, gated_per_guest),
	KEY("merged_floor", WORDS, merged_floor),
	KEY("folder_floors", WORDS, folder_floors),
	KEY("count_unbuilt", YES_OR_NO, count_unbuilt),
	KEY("accuracy_floors", TEXT, accuracy_floors),
};

struct reader {
	struct subject *subject;
	/* The recipe of the section that is being read, or NULL before the first section. */
	struct recipe *recipe;
	/* The keys that this section has had. */
	GHashTable *seen;
	bool has_version;
	unsigned int line;
};

static char *member_of(const struct reader *reader, const struct key *key)
{
	return (key->of_recipe ? (char *)reader->recipe : (char *)reader->subject) + key->offset;
}

static void empty_lists(struct reader *reader)
{
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (keys[i].kind == WORDS && (keys[i].of_recipe || !reader->recipe->name))
			*(GStrv *)member_of(reader, &keys[i]) = edited_words("");
}

/* Each of the next functions returns what is wrong, or NULL. */
static const char *start_section(struct reader *reader, char *line)
{
	g_auto(GStrv) words = edited_words(g_strdelimit(line, "[]", ' '));
	guint count = g_strv_length(words);

	if (!reader->recipe && (count != 1 || !g_str_equal(words[0], "subject")))
		return "expected [subject] first";
	if (reader->recipe && (count != 2 || !g_str_equal(words[0], "run")))
		return "after [subject], a section is [run NAME]";
	if (reader->recipe && !regex_matches("^[a-z][a-z0-9_]*$", words[1]))
		return "a run's name has lower-case letters, digits and _";
	if (reader->recipe && subject_host_run(reader->subject, words[1]))
		return text("a second [run %s]", words[1]);
	if (reader->recipe) {
		reader->recipe = g_new0(struct recipe, 1);
		reader->recipe->name = format("%s", words[1]);
		reader->recipe->line = reader->line;
		g_ptr_array_add(reader->subject->host_runs, reader->recipe);
	} else {
		reader->recipe = &reader->subject->guest;
	}
	g_hash_table_remove_all(reader->seen);
	empty_lists(reader);
	return NULL;
}

/* Cuts a comment off a pattern or a name. Unlike a command, those cannot contain " #". */
static char *without_comment(char *value)
{
	for (char *at = value; (at = strchr(at, '#')); at++)
		if (at == value || g_ascii_isspace(at[-1]))
			*at = '\0';
	return g_strchomp(value);
}

static const char *check_words(const struct key *key, GStrv words)
{
	bool are_packages = g_strv_contains(ARGV("packages", "tools"), key->name);

	for (; *words; words++) {
		if (are_packages && !regex_matches("^[a-z0-9][-a-z0-9+.]+$", *words))
			return text(
				"'%s' is not the name of a Debian package; separate names by spaces",
				*words);
		if (g_strv_contains(ARGV("gated", "tests", "sources"), key->name) &&
		    (**words == '/' || g_str_has_prefix(*words, "../")))
			return text("'%s' lies outside the project; give a path from its root",
				    *words);
	}
	return NULL;
}

static const char *store(struct reader *reader, const struct key *key, char *value)
{
	char *member = member_of(reader, key);
	guint64 number;

	switch (key->kind) {
	case TEXT:
		*(const char **)member = *without_comment(value) ? format("%s", value) : NULL;
		return NULL;
	case COMMAND:
		*(const char **)member = format("%s", value);
		return NULL;
	case WORDS:
		g_strfreev(*(GStrv *)member);
		if (!g_shell_parse_argv(value, NULL, (GStrv *)member, NULL))
			return text("'%s' has no words, or a quote that is not closed", key->name);
		return check_words(key, *(GStrv *)member);
	case NUMBER:
		if (!g_ascii_string_to_unsigned(without_comment(value), 10, 1, MAX_NUMBER, &number,
						NULL))
			return text("'%s' is a number from 1 to %d", key->name, MAX_NUMBER);
		*(unsigned int *)member = (unsigned int)number;
		return NULL;
	case YES_OR_NO:
		*(bool *)member = g_str_equal(without_comment(value), "yes");
		return *(bool *)member || g_str_equal(value, "no") ?
			       NULL :
			       text("'%s' is yes or no", key->name);
	}
	return NULL;
}

static const char *read_key(struct reader *reader, char *line)
{
	const char *name = g_strstrip(strsep(&line, "="));
	const struct key *nearest = keys;

	if (!reader->recipe)
		return "expected [subject] first";
	if (!line)
		return "expected 'key = value'; a line that goes on ends with a backslash";
	if (!g_hash_table_add(reader->seen, (char *)format("%s", name)))
		return text("'%s' is given twice", name);
	g_strstrip(line);
	if (g_str_equal(name, "version") && !reader->recipe->name) {
		reader->has_version = true;
		return g_str_equal(without_comment(line), VERSION) ?
			       NULL :
			       text(OTHER_VERSION, line, VERSION);
	}
	for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
		if (edit_distance(name, key->name, false) <
		    edit_distance(name, nearest->name, false))
			nearest = key;
	if (!g_str_equal(name, nearest->name))
		return text("unknown key '%s'; the nearest is '%s'", name,
			    edit_distance(name, "version", false) < 3 ? "version" : nearest->name);
	if (reader->recipe->name && !nearest->of_recipe)
		return text("'%s' belongs in [subject]", name);
	if (!reader->recipe->name)
		g_hash_table_insert(reader->subject->lines, (char *)nearest->name,
				    GUINT_TO_POINTER(reader->line));
	/* An empty value counts as if the key were absent. */
	return *line ? store(reader, nearest, line) : NULL;
}

static const char *read_all(struct reader *reader, GStrv lines)
{
	unsigned int section_line = 1;

	for (unsigned int next = 0; lines[next];) {
		g_autoptr(GString) line = g_string_new(g_strchug(lines[next++]));
		const char *mistake;

		reader->line = next;
		if (!*line->str || strchr("#;", *line->str))
			continue;
		while (g_str_has_suffix(line->str, "\\") && lines[next])
			g_string_append(g_string_truncate(line, line->len - 1),
					g_strchug(lines[next++]));
		if (!reader->recipe)
			section_line = reader->line;
		mistake = *line->str == '[' ? start_section(reader, without_comment(line->str)) :
					      read_key(reader, line->str);
		if (mistake)
			return mistake;
	}
	reader->line = section_line;
	if (!reader->recipe)
		return "expected [subject], and then 'version = " VERSION "'";
	return reader->has_version ? NULL : "[subject] lacks 'version = " VERSION "'";
}

struct subject *subject_read(const char *path, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) lines = edited_lines(path, error);
	struct reader reader = { .seen = seen };
	const char *mistake;

	if (!lines)
		return NULL;
	reader.subject = g_new0(struct subject, 1);
	reader.subject->file = path;
	reader.subject->host_runs = g_ptr_array_new();
	reader.subject->lines = g_hash_table_new(g_str_hash, g_str_equal);
	mistake = read_all(&reader, lines);
	if (!mistake)
		return reader.subject;
	fail(error, "%s:%u: %s", path, reader.line, mistake);
	g_free(reader.subject);
	return NULL;
}

const char *subject_place(const struct subject *of, const char *key)
{
	return text("%s:%u", of->file, GPOINTER_TO_UINT(g_hash_table_lookup(of->lines, key)) ?: 1);
}
