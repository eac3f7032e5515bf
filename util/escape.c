// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Escaping for JSON and terminals. json-c passes invalid UTF-8 through, which JSON forbids. */
#include "util/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the well-formed multi-byte sequence at @text, or 0. */
static size_t sequence_length(const uint8_t *text, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;

	if (*text < 0xc0 || *text > 0xf4)
		return 0;
	*code = *text & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	if (*code < smallest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code < 0xe000))
		return 0;
	return length;
}

static bool is_plain(uint8_t byte, bool json)
{
	return byte >= 0x20 && byte < 0x7f && !(json && (byte == '"' || byte == '\\'));
}

/* These end a line, or turn the text around them back to front. */
static bool moves_text(uint32_t code)
{
	return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* Writes the one character at @text, which is not plain, and returns its length. */
static size_t put_special(FILE *out, const uint8_t *text, bool json)
{
	uint32_t code = *text;
	size_t length = code < 0x80 ? 1 : sequence_length(text, &code);

	if (!length) {
		fputs_unlocked(REPLACEMENT, out);
		return 1;
	}
	if (code == '"' || code == '\\')
		fprintf(out, "\\%c", *text);
	else if (code < 0xa0 || moves_text(code))
		fprintf(out, json || code > 0xff ? "\\u%04x" : "\\x%02x", code);
	else
		fwrite_unlocked(text, 1, length, out);
	return length;
}

static void put_escaped(FILE *out, const uint8_t *text, bool json)
{
	while (*text) {
		size_t plain = 0;

		while (is_plain(text[plain], json))
			plain++;
		fwrite_unlocked(text, 1, plain, out);
		text += plain;
		if (*text)
			text += put_special(out, text, json);
	}
}

size_t plain_length(const char *text)
{
	/* Printable ASCII less the quote and the backslash. One test for each byte is the quickest.
	 */
	static const bool plain[256] = { [' ' ... '!'] = true,
					 ['#' ... '['] = true,
					 [']' ... '~'] = true };
	size_t length = 0;

	while (plain[(uint8_t)text[length]])
		length++;
	return length;
}

void put_json(FILE *out, const char *text)
{
	if (!text) {
		fputs_unlocked("null", out);
		return;
	}
	putc_unlocked('"', out);
	put_escaped(out, (const uint8_t *)text, true);
	putc_unlocked('"', out);
}

void put_text(FILE *out, const char *text)
{
	put_escaped(out, (const uint8_t *)text, false);
}

void put_html(FILE *out, const char *text)
{
	for (const uint8_t *at = (const uint8_t *)text; *at;) {
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at++);
		else if (is_plain(*at, false))
			putc_unlocked(*at++, out);
		else
			at += put_special(out, at, false);
	}
}
