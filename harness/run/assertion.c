// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the line of a log that gives the expected and actual values, in common frameworks' words.
 */
#include <string.h>

#include "harness/guest/tap.h"
#include "harness/run/findings.h"

#define MAX_LENGTH 300
/* Some frameworks put the values on this many lines after the first. */
#define MORE_LINES 8

/*
 * The lines of this pattern match, in order: libcheck, assert() and GLib; KUnit and the sanitizers;
 * GoogleTest, cmocka and Python; and kselftest.
 */
#define ASSERTION                                                                \
	"Assertion .* failed|assertion failed|:[FE]:[^:]+:\\w+:\\d+: |"          \
	"(ASSERTION|EXPECTATION) FAILED|ERROR: \\w+Sanitizer|: runtime error: |" \
	": Failure$|^\\[ +ERROR +\\] --- |^AssertionError\\b|"                   \
	":\\d+:(\\w+:)? ?[Ee]xpected\\b|^\\S+:\\d+: failed: "
/* A test may also print these about an error that it provokes, so ASSERTION is tried first. */
#define PROSE                                                                         \
	"^\\w*Error: |(?i:\\b(expected|wanted)\\b.*\\b(got|but|found|actual|was)\\b|" \
	"\\bgot\\b.*\\b(expected|wanted)\\b)"
/* The values end at a plan, a summary, or GoogleTest's next line of progress. */
#define ENDS_VALUES "^(1\\.\\.\\d|Looks like |Totals: |\\[ +[A-Z]+ +\\] )|: Failure$"
/* The shells' words for a program that the kernel refused. busybox's shell reads it as a script. */
#define FOREIGN "Exec format error|/\\S*: line 1: (syntax error|\\S*ELF)"
#define GOES_ON "(FAILED at \\S+|: Failure|:)$"
/* A test that uses no framework is likely to print one of these words when it fails. */
#define COMPLAINT "(?i)\\b(fail|error|mismatch|wrong|unexpected|cannot|bad\\b)"

static char *bare(char *line)
{
	return g_strchomp(line + strspn(line, " \t#"));
}

static bool is_result(const char *line)
{
	struct tap_result result;

	return tap_parse_result(line, &result);
}

static void append_following(GString *out, char **lines)
{
	for (guint i = 0; i < MORE_LINES && lines[i] && !is_result(lines[i]); i++) {
		const char *line = bare(lines[i]);

		if (regex_matches(ENDS_VALUES, line))
			break;
		if (line[strspn(line, "-.")])
			g_string_append_printf(out, " %s", line);
	}
}

/* Appends the first line from @lines up to @end that matches. */
static bool append_match(GString *out, char **lines, char **end, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

	for (; lines < end && *lines; lines++) {
		if (is_result(*lines) || g_str_has_prefix(*lines, "kernel: ") ||
		    g_str_has_prefix(*lines, "| ") || !g_regex_match(regex, bare(*lines), 0, NULL))
			continue;
		g_string_append_printf(out, "%s%s", out->len ? ": " : "", bare(*lines));
		if (regex_matches(GOES_ON, *lines))
			append_following(out, lines + 1);
		return true;
	}
	return false;
}

static bool append_assertion(GString *out, char **lines, char **end)
{
	return append_match(out, lines, end, ASSERTION) || append_match(out, lines, end, PROSE);
}

/* kselftest prints its diagnostics before the result, and most of TAP after it. */
static void describe_subtest(GString *out, char **lines, const char *point)
{
	char **start = lines, **end;
	struct tap_result result;

	for (; *lines; lines++) {
		if (!tap_parse_result(*lines, &result))
			continue;
		if (result.outcome == TAP_FAIL &&
		    strstr(point, text("%.*s", result.name_length, result.name)))
			break;
		start = lines + 1;
	}
	if (!*lines)
		return;
	g_string_append(out, bare(*lines));
	for (end = lines + 1; *end && !is_result(*end);)
		end++;
	if (append_assertion(out, start, lines) || append_assertion(out, lines + 1, end))
		return;
	if (lines[1] && strchr(" #", *lines[1]) && *lines[1])
		append_following(g_string_append_c(out, ':'), lines + 1);
}

const char *assertion_find(const char *log, const char *point)
{
	g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
	g_autoptr(GString) out = g_string_new(NULL);
	char **end = lines + g_strv_length(lines);

	if (append_match(out, lines, end, FOREIGN))
		g_string_prepend(out,
				 "a program may be for another machine, and not built with $CC: ");
	else if (point)
		describe_subtest(out, lines, point);
	if (!out->len && !append_assertion(out, lines, end))
		append_match(out, lines, end, COMPLAINT);
	for (; !out->len && end > lines; end--)
		append_match(out, end - 1, end, "\\S");
	if (g_str_has_suffix(out->str, ":"))
		g_string_truncate(out, out->len - 1);
	return out->len ? text("%.*s%s", MAX_LENGTH, out->str, out->len > MAX_LENGTH ? "..." : "") :
			  NULL;
}
