// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a file's functions and statements by patterns. */
#include "reports/outline.h"

#include <string.h>

#define COMMENT "/\\*.*?\\*/|//[^\\n]*+"
#define LITERAL "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
#define DIRECTIVE "(?m:^)[ \\t]*+#(?:[^\\\\\\n/]++|/\\*.*?\\*/|/|\\\\\\r?.)*+"

/* At file scope: a name, its parameters, and a body that no declarator or semicolon follows. */
#define DEFINITION                                                                 \
	"\\b(\\w++)\\s*+(\\((?:[^()]++|(?2))*+\\))\\s*+(\\{(?:[^{}]++|(?3))*+\\})" \
	"(?![^\\n{]*;)"

/* A label, a word that only opens a block, or a declaration that gives no value at run time. */
#define INERT                                                                                 \
	"^\\s*(\\w+\\s*:|case\\b.*:|\\}?\\s*else|do|fallthrough\\s*;)\\s*\\{?\\s*$|^\\s*\\.|" \
	"^\\s*(static|extern|typedef)\\b|"                                                    \
	"^\\s*(?!(return|goto|else)\\b)\\w+[\\s*]+[\\w\\s*,\\[\\]]+[;,{]\\s*$"

static GRegex *compile(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

static gboolean blank_match(const GMatchInfo *match, GString *out, void *unused G_GNUC_UNUSED)
{
	g_autofree char *found = g_match_info_fetch(match, 0);

	for (const char *at = found; *at; at++)
		g_string_append_c(out, *at == '\n' ? '\n' : ' ');
	return false;
}

static char *blank(const char *contents, const char *pattern)
{
	g_autoptr(GRegex) regex = compile(pattern);

	return g_regex_replace_eval(regex, contents, -1, 0, 0, blank_match, NULL, NULL);
}

static unsigned int count_newlines(const char *start, const char *end)
{
	unsigned int count = 0;

	for (; start < end; start++)
		count += *start == '\n';
	return count;
}

/* @code starts with an empty line 0. */
static void find_functions(GPtrArray *functions, const char *code)
{
	g_autoptr(GRegex) definition = compile(DEFINITION);
	g_autoptr(GMatchInfo) match = NULL;
	int counted = 0, start, body, end;
	struct span span = { 0 };

	g_regex_match(definition, code, 0, &match);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);

		g_match_info_fetch_pos(match, 0, &start, NULL);
		g_match_info_fetch_pos(match, 3, &body, &end);
		span.name = text("%s", name);
		span.first += count_newlines(code + counted, code + start);
		span.body = span.first + count_newlines(code + start, code + body);
		span.last = span.body + count_newlines(code + body, code + end);
		counted = start;
		g_ptr_array_add(functions, g_memdup2(&span, sizeof(span)));
	}
}

struct outline *outline_read(const char *path)
{
	g_autofree char *contents = NULL, *numbered = NULL, *plain = NULL, *code = NULL;
	struct outline *outline;
	gsize size;

	if (!g_file_get_contents(path, &contents, &size, NULL))
		return NULL;
	/* A compiler takes a NUL for white space. */
	for (char *at = contents; (at = memchr(at, '\0', contents + size - at));)
		*at = ' ';
	numbered = g_strconcat("\n", contents, NULL);
	plain = blank(numbered, "(?:" LITERAL ")(*SKIP)(*FAIL)|" COMMENT);
	code = blank(numbered, COMMENT "|" LITERAL "|" DIRECTIVE);
	if (!plain || !code)
		return NULL;
	outline = g_new(struct outline, 1);
	*outline = (struct outline){
		.count = count_newlines(numbered, numbered + size + 1),
		.text = g_strsplit(plain, "\n", 0),
		.code = g_strsplit(code, "\n", 0),
		.functions = g_ptr_array_new_with_free_func(g_free),
	};
	if (!g_str_has_suffix(path, ".S"))
		find_functions(outline->functions, code);
	return outline;
}

void outline_free(struct outline *outline)
{
	g_strfreev(outline->text);
	g_strfreev(outline->code);
	g_ptr_array_unref(outline->functions);
	g_free(outline);
}

const struct span *outline_function_at(const struct outline *outline, unsigned int number)
{
	array_for_each(const struct span, span, outline->functions)
		if (span->first <= number && number <= span->last)
			return span;
	return NULL;
}

bool outline_has_word(const char *line)
{
	return strpbrk(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
}

bool outline_matches(const struct outline *outline, unsigned int number, const char *pattern)
{
	return g_regex_match_simple(pattern, outline->code[number], G_REGEX_RAW, 0);
}

/* Whether a statement may start after this line, if its parentheses are closed. */
static bool ends_statement(const char *line)
{
	static GRegex *ending;

	ending = ending ?: compile("([;{}:)]|\\belse|\\bdo)\\s*$");
	return g_regex_match(ending, line, 0, NULL);
}

static int opened_by(const char *line)
{
	int depth = 0;

	for (; *line; line++)
		depth += (*line == '(') - (*line == ')');
	return depth;
}

static bool is_blank(const char *line)
{
	return !line[strspn(line, " \t\r")];
}

unsigned int outline_statement_end(const struct outline *outline, unsigned int number)
{
	const struct span *function = outline_function_at(outline, number);
	unsigned int previous = 0, last = number;
	static GRegex *inert;
	int depth = 0;

	inert = inert ?: compile(INERT);
	if (!function || number <= function->body || !outline_has_word(outline->code[number]) ||
	    g_regex_match(inert, outline->code[number], 0, NULL))
		return 0;
	for (unsigned int i = function->first; i < number; i++) {
		depth += opened_by(outline->code[i]);
		previous = is_blank(outline->code[i]) ? previous : i;
	}
	if (depth > 0 || !ends_statement(outline->code[previous]))
		return 0;
	depth = opened_by(outline->code[last]);
	while (last < function->last && (depth > 0 || !ends_statement(outline->code[last])))
		depth += opened_by(outline->code[++last]);
	return last;
}

unsigned int outline_controller(const struct outline *outline, unsigned int number)
{
	const struct span *function = outline_function_at(outline, number);
	size_t own = indentation(outline->code[number]);

	/* A label stands at the margin, and controls nothing. */
	while (function && --number > function->body)
		if (outline_has_word(outline->code[number]) &&
		    indentation(outline->code[number]) > 1 &&
		    indentation(outline->code[number]) < own)
			return number;
	return 0;
}
