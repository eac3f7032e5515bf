// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the tokens of a C or C++ file that a small fault can replace, by their text alone. */
#include <string.h>

#include "harness/mutate/mutate.h"

#define EXCLUDED "MUTATE_EXCL_LINE"

/* The end of an operand, and so the start of an operator that has two. */
#define AFTER_OPERAND "[\\w)\\]]\\s*\\K"

/*
 * An operator that may also be a bracket or part of a declarator counts only between spaces. A
 * number counts only as a whole decimal one.
 */
static const char tokens[] =
	"(?<![<>=!])(?:[<>=!]=)(?![=>])|&&|\\|\\||\\+\\+|--|[-+|]=|(?<=\\s)(?:<<|>>|[<>&|*/])(?=\\s|$)|" //
	"(?<!\\de)(?<![-+])[-+](?![-+=>])(?=\\s)|" AFTER_OPERAND
	"(?<![\\s\\d]\\de)[-+](?![-+=>\\s])|!(?!=)|"
	"\\b(?:true|false|break|continue)\\b|\\b(?:min|max|MIN|MAX)(?=\\()|(?<![\\w.])(?:0|[1-9]\\d{0,8})(?![\\w.'])";
/* C has no templates. */
static const char tight_comparisons[] = "[\\w)\\]]\\K[<>](?![<>=])";

static const char *const replacements[][2] = {
	{ "<", "<=" },
	{ "<=", "<" },
	{ ">", ">=" },
	{ ">=", ">" },
	{ "==", "!=" },
	{ "!=", "==" },
	{ "&&", "||" },
	{ "||", "&&" },
	{ "+", "-" },
	{ "-", "+" },
	{ "*", "/" },
	{ "/", "*" },
	{ "+=", "-=" },
	{ "-=", "+=" },
	{ "|=", "&=" },
	{ "++", "--" },
	{ "--", "++" },
	{ "&", "|" },
	{ "|", "&" },
	{ "<<", ">>" },
	{ ">>", "<<" },
	{ "!", "" },
	{ "true", "false" },
	{ "false", "true" },
	{ "min", "max" },
	{ "max", "min" },
	{ "MIN", "MAX" },
	{ "MAX", "MIN" },
	{ "break", "continue" },
	{ "continue", "break" },
};

static const char *replacement_of(const char *token)
{
	for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
		if (g_str_equal(token, replacements[i][0]))
			return replacements[i][1];
	return g_str_equal(token, "1") ? "0" : format("%lu", strtoul(token, NULL, 10) + 1);
}

/* @code is the line without its comments and literals, whose other bytes are in their places. */
static void find_in_line(const GRegex *regex, const char *code, const struct mutant *line,
			 GPtrArray *mutants)
{
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		struct mutant *mutant = g_memdup2(line, sizeof(*line));
		int start, end;

		g_match_info_fetch_pos(match, 0, &start, &end);
		mutant->column = (unsigned int)start + 1;
		mutant->from = format("%.*s", end - start, code + start);
		mutant->to = replacement_of(mutant->from);
		g_ptr_array_add(mutants, mutant);
	}
}

void faults_find(const char *path, GPtrArray *mutants)
{
	static GRegex *in_cxx, *in_c;
	g_autoptr(outline_t) outline = outline_read(path);
	g_auto(GStrv) written = read_lines(path, NULL);
	guint count = outline && written ? MIN(g_strv_length(written), outline->count + 1) : 0;

	in_cxx = in_cxx ?: g_regex_new(tokens, G_REGEX_RAW, 0, NULL);
	in_c = in_c  ?:
		       g_regex_new(format("%s|%s", tokens, tight_comparisons), G_REGEX_RAW, 0,
				   NULL);
	for (unsigned int number = 1; number <= count; number++)
		if (!strstr(written[number - 1], EXCLUDED))
			find_in_line(
				g_str_has_suffix(path, ".c") ? in_c : in_cxx, outline->code[number],
				&(struct mutant){ path, number,
						  .code = g_intern_string(written[number - 1]) },
				mutants);
}

char *fault_plant(const struct mutant *mutant, const char *root, gsize *size)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *contents = NULL;
	GString *planted;
	gsize at = 0;

	g_file_get_contents(format("%s/%s", root, mutant->path), &contents, size, &error);
	die_on(error);
	for (unsigned int line = 1; line < mutant->line && at < *size; at++)
		line += contents[at] == '\n';
	at += mutant->column - 1;
	if (at > *size || !g_str_has_prefix(contents + at, mutant->from))
		die("%s was edited while its faults were planted", mutant->path);
	planted = g_string_new_len(contents, (gssize)*size);
	g_string_insert(g_string_erase(planted, (gssize)at, (gssize)strlen(mutant->from)),
			(gssize)at, mutant->to);
	*size = planted->len;
	return g_string_free(planted, false);
}
