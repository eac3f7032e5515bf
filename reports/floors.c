// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads, raises and writes the file of coverage floors. */
#include "reports/floors.h"

#include <string.h>

#include "harness/support/edited.h"

#define VERSION "1"
/* Room, in tenths of a percent, for a change that only deletes well-tested code. */
#define MARGIN 5

const char *floor_text(unsigned int permille)
{
	return text("%u.%u%%", permille / 10, permille % 10);
}

const char *folder_floor_name(const char *folder)
{
	return text("%s%s", folder, g_str_has_suffix(folder, "/") ? "" : "/");
}

static bool parse_percent(const char *word, unsigned int *permille)
{
	if (!g_regex_match_simple("^(100(\\.0)?|[0-9]{1,2}(\\.[0-9])?)%?$", word, G_REGEX_RAW, 0))
		return false;
	*permille = (unsigned int)(g_ascii_strtod(word, NULL) * 10 +
				   0.5); // NOLINT(bugprone-incorrect-roundings): not negative
	return true;
}

static char **split_words(const char *line)
{
	g_autofree char *code = g_strndup(line, strcspn(line, "#"));

	return edited_words(code);
}

/* Returns what is wrong with the row, or NULL. */
static const char *parse_row(struct floors *floors, char **words, unsigned int position)
{
	struct floor floor = { .name = text("%s", words[0]), .position = position };

	if (g_strv_length(words) != 3)
		return "expected a name, a floor for lines and a floor for branches";
	if (!parse_percent(words[1], &floor.lines) || !parse_percent(words[2], &floor.branches))
		return "a floor is a percentage from 0 to 100, with at most one decimal";
	if (floors_find(floors, floor.name))
		return text("a second floor for %s", floor.name);
	g_ptr_array_add(floors->rows, g_memdup2(&floor, sizeof(floor)));
	return NULL;
}

void floors_start(struct floors *floors, const char *path)
{
	*floors = (struct floors){ path, g_ptr_array_new(), g_ptr_array_new() };
	g_ptr_array_add(floors->text, "version " VERSION);
	g_ptr_array_add(floors->text, "# run       lines  branches");
}

bool floors_read(struct floors *floors, const char *path, GError **error)
{
	g_auto(GStrv) rows = edited_versioned_lines(path, VERSION, error);
	g_auto(GStrv) lines = rows ? edited_lines(path, error) : NULL;

	*floors = (struct floors){ path, g_ptr_array_new(), g_ptr_array_new() };
	for (unsigned int i = 0; lines && lines[i] && rows[i]; i++) {
		g_auto(GStrv) words = split_words(rows[i]);
		const char *mistake = words[0] ? parse_row(floors, words, i) : NULL;

		g_ptr_array_add(floors->text, (char *)g_intern_string(lines[i]));
		if (mistake)
			return fail(error, "%s:%u: %s", path, i + 1, mistake);
	}
	return lines;
}

const struct floor *floors_find(const struct floors *floors, const char *name)
{
	array_for_each(const struct floor, floor, floors->rows)
		if (strcmp(floor->name, name) == 0)
			return floor;
	return NULL;
}

static unsigned int raised(unsigned int floor, struct ratio reached)
{
	return MAX(floor + MARGIN, ratio_permille(reached)) - MARGIN;
}

const char *floors_raise(struct floors *floors, const char *name, struct totals reached)
{
	const struct floor *known = floors_find(floors, name);
	struct floor old = known ? *known : (struct floor){ .position = floors->text->len };
	unsigned int lines = raised(old.lines, reached.lines);
	unsigned int branches = raised(old.branches, reached.branches);
	const char *comment;

	if (known && lines == old.lines && branches == old.branches)
		return text("%s: stays at %s of lines and %s of branches", name, floor_text(lines),
			    floor_text(branches));
	if (!known)
		g_ptr_array_add(floors->text, "");
	comment = strchr(floors->text->pdata[old.position], '#');
	floors->text->pdata[old.position] =
		(char *)text("%-10s %6s %9s%s%s", name, floor_text(lines), floor_text(branches),
			     comment ? " " : "", comment ?: "");
	return text("%s: lines %s -> %s, branches %s -> %s", name, floor_text(old.lines),
		    floor_text(lines), floor_text(old.branches), floor_text(branches));
}

bool floors_write(const struct floors *floors, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	array_for_each(const char, line, floors->text)
		g_string_append_printf(out, "%s\n", line);
	return write_file(floors->path, out->str, error);
}
