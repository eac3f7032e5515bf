// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Text that is safe to print, and errors and markup made of it. */
#include <inttypes.h>
#include <string.h>

#include "harness/support/support.h"

#define TAB_WIDTH 8

static bool is_printable(gunichar character)
{
	if (character == '\n' || character == '\t')
		return true;
	return !g_unichar_iscntrl(character) && character != 0xfffe && character != 0xffff;
}

const char *vtext(const char *format, va_list args)
{
	g_autofree char *raw = g_strdup_vprintf(format, args);
	g_autofree char *valid = g_utf8_make_valid(raw, -1);
	g_autoptr(GString) clean = g_string_new(NULL);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (character != '\r')
			g_string_append_unichar(clean,
						is_printable(character) ? character : 0xfffd);
	}
	return g_intern_string(clean->str);
}

const char *text(const char *format, ...)
{
	const char *result;
	va_list args;

	va_start(args, format);
	result = vtext(format, args);
	va_end(args);
	return result;
}

const char *text_list(const GPtrArray *words)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (unsigned int i = 0; i < words->len; i++) {
		if (i)
			g_string_append(list, i + 1 < words->len ? ", " : " and ");
		g_string_append(list, words->pdata[i]);
	}
	return text("%s", list->str);
}

const char *text_count(uint64_t count, const char *noun)
{
	return text("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

bool fail(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, vtext(format, args));
	va_end(args);
	return false;
}

void markup(GString *out, const char *format, ...)
{
	g_autofree char *escaped = NULL;
	va_list args;

	va_start(args, format);
	escaped = g_markup_vprintf_escaped(format, args);
	va_end(args);
	g_string_append(out, escaped);
}

int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool regex_matches(const char *pattern, const char *string)
{
	return g_regex_match_simple(pattern, string, G_REGEX_RAW, 0);
}

size_t indentation(const char *line)
{
	size_t column = 0;

	for (; *line == ' ' || *line == '\t'; line++)
		column += *line == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
	return column;
}
