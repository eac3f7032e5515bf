// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The verdict as plain text and as Markdown. */
#include <string.h>

#include "reports/formats.h"

/* GitHub takes 65,536 characters in a comment. */
#define MAX_MARKDOWN_ITEMS 40

static const char *const outcome_words[OUTCOME_COUNT] = { "ok", "FAIL", "-" };

static const char *failure_text(const struct run *run, const struct test *test)
{
	return text("%s on %s: %.200s\n    %s", test->name, run->name, test_summary(test),
		    test->repro);
}

static GPtrArray *list_failed_tests(const struct gate *gate)
{
	GPtrArray *failures = g_ptr_array_new();

	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL)
				g_ptr_array_add(failures, (char *)failure_text(run, test));
	return failures;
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
	g_autoptr(GPtrArray) failures = list_failures ? list_failed_tests(gate) : g_ptr_array_new();
	g_autoptr(GPtrArray) failed = failed_titles(gate);

	array_for_each(const char, failure, failures)
		g_string_append_printf(out, "failed: %s\n", failure);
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

/* Text for a paragraph or a table's cell. */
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
	if (items->len > MAX_MARKDOWN_ITEMS)
		g_string_append_printf(out, "\nThe dashboard has %u more.\n",
				       items->len - MAX_MARKDOWN_ITEMS);
}

void put_markdown(GString *out, const struct gate *gate)
{
	static const char *const marks[OUTCOME_COUNT] = { "✅", "❌", "➖" };
	g_autoptr(GPtrArray) failures = list_failed_tests(gate);

	g_string_append_printf(out, "## dwarfscope: the gate %s at %s\n\n%s\n\n",
			       gate->passed ? "passed" : "FAILED",
			       commit_label(gate->commit, gate->uncommitted), gate->scope_text);
	g_string_append(out, "| | check | result |\n| --- | --- | --- |\n");
	array_for_each(const struct check, check, gate->checks)
		g_string_append_printf(out, "| %s | %s | %s |\n", marks[check->outcome],
				       escaped(check->title), escaped(check->summary));
	put_block(out, "failed tests", failures);
	array_for_each(const struct check, check, gate->checks)
		put_block(out, check->title, check->details);
}
