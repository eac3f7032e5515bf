// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads the file of accuracy floors. GKeyFile alone names no line, merges a repeated group, takes
 * -1 for a huge count, and keeps a stray space as part of the toolchain.
 */
#include "reports/accuracy_floors.h"
#include "harness/support/edited.h"
#include "harness/support/versions.h"
#include "reports/accuracy_kinds.h"

#define VERSION "1"
#define FIRST_GROUP "floors"

static const char *const first_keys[] = { "version", NULL };
static const char *const floor_keys[] = { "exact", "wrong", "toolchain", NULL };

struct reader {
	GString *tidy;
	GHashTable *seen; /* each "GROUP", and each "GROUP]KEY" */
	const char *group;
	const char *const *keys;
	unsigned int line, group_line;
};

/* Each of these returns what is wrong, or NULL. */
static const char *end_group(struct reader *reader)
{
	for (const char *const *key = reader->keys; key && *key; key++) {
		if (!g_hash_table_contains(reader->seen, text("%s]%s", reader->group, *key))) {
			reader->line = reader->group_line;
			return text("[%s] lacks '%s'", reader->group, *key);
		}
	}
	return NULL;
}

static const char *start_group(struct reader *reader, char *line)
{
	g_auto(GStrv) words = edited_words(g_strdelimit(line, "[]", ' '));
	g_autofree char *name = g_strjoinv(" ", words);

	if (!reader->group && !g_str_equal(name, FIRST_GROUP))
		return "expected [" FIRST_GROUP "] first";
	if (reader->group &&
	    !(regex_matches("^\\w+ \\w+( [1-9][0-9]*)?$", name) && accuracy_kind(words[1])))
		return "expected [ARCH cases], [ARCH generated] or another kind of program";
	reader->keys = reader->group ? floor_keys : first_keys;
	reader->group = text("%s", name);
	reader->group_line = reader->line;
	g_string_append_printf(reader->tidy, "[%s]\n", name);
	return g_hash_table_add(reader->seen, (char *)reader->group) ? NULL :
								       text("a second [%s]", name);
}

static const char *check_value(const char *key, const char *value)
{
	if (g_str_equal(key, "version"))
		return g_str_equal(value, VERSION) ? NULL : text(OTHER_VERSION, value, VERSION);
	if (g_str_equal(key, "toolchain"))
		return regex_matches("^[^#\\\\]+$", value) && g_utf8_validate(value, -1, NULL) ?
			       NULL :
			       "expected the toolchain as `make floors` writes it, with no comment";
	return regex_matches("^[0-9]{1,9}$", value) ? NULL : "expected a count of instructions";
}

static const char *add_key(struct reader *reader, char *line)
{
	char *key = strsep(&line, "=");

	if (!reader->group)
		return "expected [" FIRST_GROUP "] first";
	if (!line)
		return "expected [GROUP] or KEY=VALUE";
	if (!g_strv_contains(reader->keys, g_strstrip(key)))
		return text("[%s] has no key '%s'", reader->group, key);
	if (!g_hash_table_add(reader->seen, (char *)text("%s]%s", reader->group, key)))
		return text("a second '%s' in [%s]", key, reader->group);
	g_string_append_printf(reader->tidy, "%s=%s\n", key, g_strstrip(line));
	return check_value(key, line);
}

static const char *read_line(struct reader *reader, char *line)
{
	if (*line == '[' && g_str_has_suffix(line, "]"))
		return end_group(reader) ?: start_group(reader, line);
	if (*line && *line != '#')
		return add_key(reader, line);
	g_string_append_printf(reader->tidy, "%s\n", line);
	return NULL;
}

static const char *read_all(struct reader *reader, char **lines)
{
	for (; *lines; lines++, reader->line++) {
		const char *mistake = read_line(reader, g_strchug(*lines));

		if (mistake)
			return mistake;
	}
	return reader->group ? end_group(reader) : "expected [" FIRST_GROUP "]";
}

GKeyFile *accuracy_floors_read(const char *path, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) tidy = g_string_new(NULL);
	g_autoptr(GKeyFile) floors = g_key_file_new();
	g_auto(GStrv) lines = edited_lines(path, error);
	struct reader reader = { .tidy = tidy, .seen = seen, .line = 1 };
	const char *mistake = lines ? read_all(&reader, lines) : NULL;

	if (mistake)
		fail(error, "%s:%u: %s", path, reader.line, mistake);
	else if (lines && g_key_file_load_from_data(floors, tidy->str, tidy->len,
						    G_KEY_FILE_KEEP_COMMENTS, error))
		return g_steal_pointer(&floors);
	return NULL;
}
