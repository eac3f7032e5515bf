// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The page of one source, with the counts beside each line. A large project has millions of such
 * rows, so they leave out the end tags that HTML does not need, and most use no printf().
 */
#include <string.h>

#include "reports/dashboard/view.h"

#define TESTS_SHOWN 8
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* A mark that overrides the direction of text could show code in another order than it runs. */
static bool is_shown(gunichar character)
{
	return g_unichar_validate(character) && !g_unichar_iscntrl(character) &&
	       !(character >= 0x202a && character <= 0x202e) &&
	       !(character >= 0x2066 && character <= 0x2069);
}

/* Appends the character at @at, which is not ASCII text, and returns its length in bytes. */
static size_t put_unusual(GString *out, const char *at, const char *end)
{
	gunichar character = g_utf8_get_char_validated(at, end - at);

	if (is_shown(character))
		g_string_append_unichar(out, character);
	else if (*at != '\r' || at[1] != '\n')
		g_string_append(out, REPLACEMENT_CHARACTER);
	return g_unichar_validate(character) ? g_unichar_to_utf8(character, NULL) : 1;
}

/* @at has a NUL after its @size bytes, and maybe among them. */
static char *escape(const char *at, size_t size)
{
	GString *out = g_string_sized_new(size + size / 8);

	for (const char *end = at + size; at < end;) {
		if (*at == '<' || *at == '&')
			g_string_append(out, *at++ == '<' ? "&lt;" : "&amp;");
		else if (g_ascii_isprint(*at) || *at == '\t' || *at == '\n')
			g_string_append_c(out, *at++);
		else
			at += put_unusual(out, at, end);
	}
	return g_string_free(out, false);
}

void listing_init(struct listing *listing, const struct gate *gate, const char *path)
{
	const GPtrArray *missed = gate->change.missed;
	g_autofree char *contents = NULL;
	size_t size;

	*listing = (struct listing){ .path = path, .lines = g_ptr_array_new() };
	if (g_file_get_contents(path, &contents, &size, NULL))
		listing->html = escape(contents, size);
	for (char *rest = listing->html; rest && *rest;)
		g_ptr_array_add(listing->lines, strsep(&rest, "\n"));
	for (unsigned int i = 0; missed && i < missed->len; i++) {
		if (!g_str_equal(((const struct missed_line *)missed->pdata[i])->path, path))
			continue;
		if (!listing->end_missed)
			listing->first_missed = i;
		listing->end_missed = i + 1;
	}
}

void listing_clear(struct listing *listing)
{
	g_ptr_array_unref(listing->lines);
	g_free(listing->html);
}

static void put_number(GString *out, const char *before, uint64_t number)
{
	char digits[sizeof("18446744073709551615")], *at = digits + sizeof(digits) - 1;

	*at = '\0';
	do
		*--at = (char)('0' + number % 10);
	while (number /= 10);
	g_string_append(out, before);
	g_string_append(out, at);
}

/* A count keeps to five characters: 12345, then 123k, 12M and so on. */
static void put_hits(GString *out, uint64_t hits)
{
	const char *unit = " kMGTPE";

	for (; hits >= (*unit == ' ' ? 100000 : 10000); hits /= 1000)
		unit++;
	put_number(out, "", hits);
	if (*unit != ' ')
		g_string_append_c(out, *unit);
}

static bool is_missed(const struct line *line)
{
	return line->executable && !line->hits;
}

/* The first line of the next stretch of missed lines after @number, or 0. */
static unsigned int next_stretch(const struct source *source, unsigned int number)
{
	bool in_stretch = is_missed(source_line(source, number));

	while (source && ++number < source->lines->len) {
		const struct line *line = source_line(source, number);

		if (is_missed(line) && !in_stretch)
			return number;
		in_stretch &= !line->hits;
	}
	return 0;
}

const char *tests_text(const GPtrArray *tests)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new();

	for (guint i = 0; i < MIN(tests->len, TESTS_SHOWN); i++)
		g_ptr_array_add(shown, tests->pdata[i]);
	if (tests->len > TESTS_SHOWN)
		g_ptr_array_add(shown, (char *)text("%u more", tests->len - TESTS_SHOWN));
	return text_list(shown);
}

static void put_counts(GString *out, unsigned int number, const struct line *line, bool changed)
{
	struct ratio branches = line_branches(line);

	put_number(out, "<tr id=\"L", number);
	if (changed)
		g_string_append(out, "\" class=\"miss changed");
	else if (is_missed(line))
		g_string_append(out, "\" class=\"miss");
	else if (line->executable)
		g_string_append(out, branches.hit < branches.found ? "\" class=\"part" :
								     "\" class=\"hit");
	put_number(out, "\"><th>", number);
	if (line->tests)
		markup(out, "<td title=\"%s\">", tests_text(line->tests));
	else
		g_string_append(out, "<td>");
	if (line->doubt == DOUBT_NO_VERDICT)
		g_string_append(out, "<abbr title=\"no verdict\">?</abbr>");
	else if (changed || is_missed(line))
		g_string_append(out, "✗ 0");
	else if (line->executable)
		put_hits(out, line->hits);
	g_string_append(out, "<td>");
	if (branches.found) {
		put_number(out, "", branches.hit);
		put_number(out, "/", branches.found);
	}
}

/* The number of the change's missed line at @index, or 0 if that is not one of this file. */
static unsigned int missed_number(const struct gate *gate, const struct listing *listing,
				  unsigned int index)
{
	if (index >= listing->end_missed)
		return 0;
	return ((const struct missed_line *)gate->change.missed->pdata[index])->number;
}

static void put_rows(GString *out, const struct gate *gate, const struct source *source,
		     const struct listing *listing)
{
	unsigned int missed = listing->first_missed, stretch = next_stretch(source, 0);

	for (unsigned int number = 1;
	     number <= listing->lines->len || (source && number < source->lines->len) ||
	     number <= missed_number(gate, listing, missed);
	     number++) {
		bool changed = number == missed_number(gate, listing, missed);

		put_counts(out, number, source_line(source, number), changed);
		g_string_append(out, "<td>");
		if (number <= listing->lines->len)
			g_string_append(out, listing->lines->pdata[number - 1]);
		if (changed)
			markup(out,
			       "<a href=\"%s../../index.html#missed-%u\">back to the change</a>",
			       path_to_view(listing->path), ++missed);
		if (number == stretch) {
			stretch = next_stretch(source, number);
			if (stretch)
				markup(out, "<a href=\"#L%u\">next missed</a>", stretch);
		}
		g_string_append(out, "</tr>\n");
	}
}

void put_listing(GString *out, const struct gate *gate, const struct measure *measure,
		 const struct source *source, const struct listing *listing)
{
	unsigned int first = next_stretch(source, 0);

	put_view_start(out, measure, listing->path, text("%s", listing->path),
		       source ? source_folder(source) : NULL);
	markup(out, "<div class=\"card\">\n");
	if (source) {
		put_totals_head(out, "run");
		markup(out, "<tr><th>%s</th>", measure->name);
		put_totals(out, source_totals(source), NULL);
		markup(out, "</table>\n");
	} else {
		markup(out, "<p>No run compiled this file.</p>\n");
	}
	if (!listing->html)
		markup(out,
		       "<p class=\"bad\">The tree has no such file, so its text is missing.</p>\n");
	markup(out, "</div>\n<p class=\"legend\"><span class=\"pill pass\">ran</span> "
		    "<span class=\"pill skip\">a branch was not taken</span> "
		    "<span class=\"pill fail\">✗ missed</span> ");
	if (first)
		markup(out, "<a href=\"#L%u\">first missed line</a>", first);
	markup(out,
	       "</p>\n<div class=\"card\"><table class=\"listing\">\n<thead><tr><th>line<th>ran"
	       "<th><abbr title=\"branches taken\">br.</abbr><th>source</tr></thead>\n");
	put_rows(out, gate, source, listing);
	markup(out, "</table></div>\n");
	put_view_end(out);
}
