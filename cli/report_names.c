// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Shortens a C++ or Rust name to fit a column. Each step drops what says least, and the first
 * result that fits is taken. All steps work in place, as none makes a name longer.
 */
#include <ctype.h>
#include <string.h>

#include "cli/report.h"

#define DOTS "..."
#define MAX_SHORTENED 8192 /* bytes */

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

size_t text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += !continues_character(*text);
	return width;
}

static bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* Puts @text, which is no longer, in place of the bytes from @from to @to. */
static void replace(char *from, const char *to, const char *text)
{
	memmove(mempcpy(from, text, strlen(text)), to, strlen(to) + 1);
}

/*
 * Returns the end of the token at @at, which is a word, an operator's name, an arrow, or one byte.
 * Only a one-byte token can be a bracket.
 */
static char *after_token(char *at)
{
	char *end = at;

	while (is_word_byte(*end))
		end++;
	if (end - at == strlen("operator") && starts_with(at, "operator"))
		return end + strspn(end, "<=>-");
	return end > at ? end : at + 1 + starts_with(at, "->");
}

static int nesting(char byte)
{
	return (byte == '<' || byte == '(') - (byte == '>' || byte == ')');
}

/* The bracket that closes the one around @at; or the end of the text. */
static char *closing_bracket(char *at)
{
	for (int depth = 0; *at && (depth += nesting(*at)) >= 0;)
		at = after_token(at);
	return at;
}

static void replace_all(char *name, const char *old, const char *new)
{
	for (char *at = name; (at = strstr(at, old));)
		replace(at, at + strlen(old), new);
}

/*
 * Drops each template argument that begins with @start and is the last of its list, as a default
 * argument is. That may leave another default argument last.
 */
static bool drop_last_argument(char *name, const char *start)
{
	bool dropped = false;

	for (char *at = name; (at = strstr(at, start)); at++) {
		char *end = at + strlen(start);

		if (end[-1] == '<') {
			end = closing_bracket(end);
			end += *end != '\0';
		}
		end += *end == ' ';
		if (*end == '>') {
			replace(at, end, "");
			dropped = true;
		}
	}
	return dropped;
}

static void drop_defaults(char *name)
{
	static const char *const defaults[] = {
		", std::allocator<",	  ", std::char_traits<",
		", std::default_delete<", ", std::equal_to<",
		", std::hash<",		  ", std::less<",
		", alloc::alloc::Global", ", std::hash::random::RandomState",
	};

	replace_all(name, "(anonymous namespace)::", "");
	replace_all(name, "std::__cxx11::", "std::");
	replace_all(name, "std::__1::", "std::");
	for (bool dropped = true; dropped;) {
		dropped = false;
		for (size_t i = 0; i < ARRAY_SIZE(defaults); i++)
			dropped |= drop_last_argument(name, defaults[i]);
	}
	replace_all(name, "> >", ">>");
	replace_all(name, "> >", ">>");
	replace_all(name, "std::basic_string<char>", "std::string");
}

/* Whether the word at @at is followed by "::", and is the first part of its qualified name. */
static bool is_first_scope(const char *name, char *at)
{
	return is_word_byte(*at) && (at == name || at[-1] != ':') &&
	       starts_with(after_token(at), "::");
}

static void drop_scope(char *scope)
{
	replace(scope, after_token(scope) + strlen("::"), "");
}

static void drop_inner_scopes(char *name)
{
	int depth = 0;

	for (char *at = name; *at; at = after_token(at)) {
		while (depth > 0 && is_first_scope(name, at))
			drop_scope(at);
		if (!*at)
			return;
		depth += nesting(*at);
	}
}

static const char *after_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "class ", "union ", "enum " };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (starts_with(name, keywords[i]))
			return name + strlen(keywords[i]);
	return name;
}

/* Drops the outermost scope, if it can. A function keeps its own class or module. */
static bool drop_outer_scope(char *name)
{
	for (char *at = name; *at && !nesting(*at); at = after_token(at)) {
		if (!is_first_scope(name, at))
			continue;
		if (after_keyword(name) == name && !strstr(after_token(at) + strlen("::"), "::"))
			return false;
		drop_scope(at);
		return true;
	}
	return false;
}

static int deepest_level(char *name)
{
	int depth = 0, most = 0;

	for (char *at = name; *at; at = after_token(at)) {
		depth += nesting(*at);
		most = max(most, depth);
	}
	return most;
}

/* Puts dots in the brackets of one level, where that is shorter. */
static void drop_arguments(char *name, int level)
{
	int depth = 0;

	for (char *at = name; *at; at = after_token(at)) {
		depth += nesting(*at);
		if (nesting(*at) > 0 && depth == level &&
		    closing_bracket(at + 1) > at + 1 + strlen(DOTS))
			replace(at + 1, closing_bracket(at + 1), DOTS);
	}
}

/* Returns the position that lies @width characters before @end. */
static const char *back_from(const char *end, size_t width)
{
	while (width)
		width -= !continues_character(*--end);
	return end;
}

static const char *without_middle(const char *name, size_t width, char cell[CELL_SIZE])
{
	size_t kept = width - strlen(DOTS);
	const char *end = name + strlen(name), *tail = back_from(end, kept - kept / 2);

	snprintf(cell, CELL_SIZE, "%.*s" DOTS "%s",
		 (int)(back_from(end, text_width(name) - kept / 2) - name), name, tail);
	return cell;
}

const char *short_name(const char *name, size_t width, char cell[CELL_SIZE])
{
	char copy[MAX_SHORTENED];

	if (text_width(name) <= width)
		return name;
	/* The steps take quadratic time. */
	if (strlen(name) >= sizeof(copy))
		return without_middle(name, width, cell);
	memcpy(copy, name, strlen(name) + 1);
	drop_defaults(copy);
	if (text_width(copy) > width)
		drop_inner_scopes(copy);
	while (text_width(copy) > width && drop_outer_scope(copy))
		continue;
	for (int level = deepest_level(copy); level && text_width(copy) > width; level--)
		drop_arguments(copy, level);
	if (text_width(copy) > width)
		return without_middle(copy, width, cell);
	snprintf(cell, CELL_SIZE, "%.*s", CELL_SIZE - 1, copy);
	return cell;
}

/* A name that only lacks scopes is left to the library, which prefers a type called just that. */
bool is_short_for(const char *typed, const char *type)
{
	static const size_t widths[] = { MAX_COLUMN_WIDTH, MAX_LAST_WIDTH };
	char cell[CELL_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(widths) && strpbrk(typed, "<(."); i++)
		if (short_name(type, widths[i], cell) == cell &&
		    strcmp(after_keyword(cell), after_keyword(typed)) == 0)
			return true;
	return false;
}
