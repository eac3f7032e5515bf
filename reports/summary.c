// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The verdict as plain text and as Markdown. */
#include <string.h>

#include "reports/formats.h"

/* GitHub takes 65,536 characters in a comment. */
#define MAX_MARKDOWN_ITEMS 40
#define MAX_MARKDOWN_POINTS 5
/* This leaves room for a failed assertion. The last line of a log may be of any length. */
#define MAX_REASON_CHARACTERS 500

static const char *const outcome_words[OUTCOME_COUNT] = { "ok", "FAIL", "-" };

static const char *short_summary(const struct test *test)
{
	const char *summary = test_summary(test);

	if (g_utf8_strlen(summary, -1) <= MAX_REASON_CHARACTERS)
		return summary;
	return text("%.*s...",
		    (int)(g_utf8_offset_to_pointer(summary, MAX_REASON_CHARACTERS) - summary),
		    summary);
}

static void put_plain_failures(GString *out, const struct gate *gate)
{
	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL)
				g_string_append_printf(out, "failed: %s on %s: %s\n    %s\n",
						       test->name, run->name, short_summary(test),
						       test->repro);
}

static GPtrArray *failed_titles(const struct gate *gate)
{
	GPtrArray *titles = g_ptr_array_new();

	array_for_each(const struct check, check, gate->checks)
		if (check->outcome == OUTCOME_FAIL)
			g_ptr_array_add(titles, (char *)check->title);
	return titles;
}

/* Details start their line, as a compiler's messages do, so that an editor can jump to them. */
void put_plain(GString *out, const struct gate *gate, bool list_failures)
{
	g_autoptr(GPtrArray) failed = failed_titles(gate);

	if (list_failures)
		put_plain_failures(out, gate);
	g_string_append_printf(out, "%s\n", gate->scope_text);
	array_for_each(const struct check, check, gate->checks) {
		g_string_append_printf(out, "  %-4s  %-16s  %s\n", outcome_words[check->outcome],
				       check->title, check->summary);
		array_for_each(const char, detail, check->details)
			g_string_append_printf(out, "%s\n", detail);
	}
	if (gate->passed)
		g_string_append(out, "The gate passed.\n");
	else
		g_string_append_printf(out, "The gate FAILED on %s.\n", text_list(failed));
}

/* Escapes @plain for a Markdown paragraph or table cell. */
static const char *escaped(const char *plain)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (; *plain; plain++) {
		if (strchr("\\`*_[]<>|&#~!$", *plain))
			g_string_append_c(out, '\\');
		g_string_append_c(out, *plain == '\n' ? ' ' : *plain);
	}
	return text("%s", out->str);
}

/* A span of code, which wraps. Its delimiter is a run of backticks that the text does not hold. */
static const char *code_span(const char *plain)
{
	g_autoptr(GString) ticks = g_string_new("`");
	g_autofree char *line = g_strdelimit(g_strdup(plain), "\n", ' ');
	const char *pad = !*line || strchr(line, '`') ? " " : "";

	while (strstr(line, ticks->str))
		g_string_append_c(ticks, '`');
	return text("%s%s%s%s%s", ticks->str, pad, line, pad, ticks->str);
}

static void put_overflow(GString *out, unsigned int count)
{
	if (count > MAX_MARKDOWN_ITEMS)
		g_string_append_printf(out, "\nThe dashboard has %u more.\n",
				       count - MAX_MARKDOWN_ITEMS);
}

static void put_markdown_failures(GString *out, const struct gate *gate)
{
	unsigned int count = 0;

	if (gate->counts[OUTCOME_FAIL])
		g_string_append(out, "\n### failed tests\n\n");
	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL && count++ < MAX_MARKDOWN_ITEMS)
				g_string_append_printf(out, "- %s on %s: %s\n  - %s\n",
						       code_span(test->name), escaped(run->name),
						       code_span(short_summary(test)),
						       code_span(test->repro));
	put_overflow(out, count);
}

/* An indented block of code: unlike a fence, nothing in the text can end it. */
static void put_block(GString *out, const char *heading, const GPtrArray *items)
{
	if (!items->len)
		return;
	g_string_append_printf(out, "\n### %s\n\n", escaped(heading));
	for (unsigned int i = 0; i < MIN(items->len, MAX_MARKDOWN_ITEMS); i++) {
		g_auto(GStrv) lines = g_strsplit(items->pdata[i], "\n", 0);

		for (char **line = lines; *line; line++)
			g_string_append_printf(out, "    %s\n", *line);
	}
	put_overflow(out, items->len);
}

static void add_points(GString *item, const char *label, const GPtrArray *points)
{
	for (unsigned int i = 0; i < MIN(points->len, MAX_MARKDOWN_POINTS); i++)
		g_string_append_printf(item, "\n    %s%.200s", label,
				       (const char *)points->pdata[i]);
	if (points->len > MAX_MARKDOWN_POINTS)
		g_string_append_printf(item, "\n    %sand %u more", label,
				       points->len - MAX_MARKDOWN_POINTS);
}

/* The tests that are still failing are not the patch's doing, and get no list of points here. */
static void put_comparison(GString *out, const struct run *run)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new();

	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		array_for_each(const struct compared_test, test, run->comparison.tests[effect]) {
			const char *list = comparison_list_name(effect, test);
			g_autoptr(GString) item = g_string_new(NULL);

			if (!list)
				continue;
			if (effect != EFFECT_UNCHANGED)
				add_points(item, "", test->points);
			add_points(item, "still failing: ", test->still_failing);
			g_ptr_array_add(items,
					(char *)text("%s: %s%s", list, test->name, item->str));
		}
	put_block(out, text("%s, against the base", run->name), items);
}

void put_markdown(GString *out, const struct gate *gate)
{
	static const char *const marks[OUTCOME_COUNT] = { "✅", "❌", "➖" };

	g_string_append_printf(out, "## %s: the gate %s at %s\n\n%s\n\n", escaped(subject->name),
			       gate->passed ? "passed" : "FAILED",
			       commit_label(gate->commit, gate->uncommitted),
			       escaped(gate->scope_text));
	g_string_append(out, "| | check | result |\n| --- | --- | --- |\n");
	array_for_each(const struct check, check, gate->checks)
		g_string_append_printf(out, "| %s | %s | %s |\n", marks[check->outcome],
				       escaped(check->title), escaped(check->summary));
	put_markdown_failures(out, gate);
	array_for_each(const struct check, check, gate->checks)
		put_block(out, check->title, check->details);
	array_for_each(const struct run, run, gate->runs)
		put_comparison(out, run);
}
