// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Escaping for JSON and terminals. json-c passes invalid UTF-8 through, which JSON forbids. */
#include "util/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "util/macros.h"

#define REPLACEMENT "\xef\xbf\xbd"
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
/* How many bytes are escaped at a time for a stream. */
#define PIECE 128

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

/* These Unicode characters end a line, or change the direction of the text around them. */
static bool moves_text(uint32_t code)
{
	return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static char *spell_code(char *to, char letter, uint32_t code, unsigned int digits)
{
	*to++ = '\\';
	*to++ = letter;
	while (digits--)
		*to++ = "0123456789abcdef"[code >> 4 * digits & 15];
	return to;
}

static char *spell_printable(char *to, char byte, enum escaping escaping)
{
	if (escaping == ESCAPE_HTML && strchr("<>&\"'", byte))
		return mempcpy(to, (char[]){ '&', '#', '0' + byte / 10, '0' + byte % 10, ';' }, 5);
	if (escaping == ESCAPE_JSON && (byte == '"' || byte == '\\'))
		*to++ = '\\';
	*to++ = byte;
	return to;
}

/* Writes the one character at *@text, advances *@text past it, and returns the new end of @to. */
static char *spell_character(char *to, const char **text, enum escaping escaping)
{
	const char *first = *text;
	uint32_t code = (uint8_t)*first;
	size_t length = code < 0x80 ? 1 : sequence_length((const uint8_t *)first, &code);

	*text += length ?: 1;
	if (!length)
		return mempcpy(to, REPLACEMENT, strlen(REPLACEMENT));
	if (code >= ' ' && code <= '~')
		return spell_printable(to, *first, escaping);
	if (code >= 0xa0 && !moves_text(code))
		return mempcpy(to, first, length);
	if (escaping == ESCAPE_JSON || code > 0xff)
		return spell_code(to, 'u', code, 4);
	return spell_code(to, 'x', code, 2);
}

/* Whether all bytes of @word are printable ASCII other than the quote and the backslash. */
static bool is_plain(uint64_t word)
{
	/* Each term sets the top bit of some byte if it finds what it looks for. */
	uint64_t control = word - EACH_BYTE(' '), high = word | (word + EACH_BYTE(1));
	uint64_t quote = (word ^ EACH_BYTE('"')) - EACH_BYTE(1);
	uint64_t backslash = (word ^ EACH_BYTE('\\')) - EACH_BYTE(1);

	return !((control | high | quote | backslash) & EACH_BYTE(0x80));
}

/* Copies @size bytes, at most a word, and tells whether they are plain. */
static inline bool copy_word(char *to, const char *text, size_t size)
{
	uint64_t word = EACH_BYTE('a');

	memcpy(&word, text, size);
	memcpy(to, &word, size);
	return is_plain(word);
}

/*
 * Nearly all names are plain, so this copies a word at a time, and tells whether the copy can
 * stand. The last word overlaps the one before it, so that no byte behind the text is read.
 */
static bool copy_plain(char *to, const char *text, size_t count)
{
	if (count >= 8) {
		for (size_t at = 0; at < count - 8; at += 8)
			if (!copy_word(to + at, text + at, 8))
				return false;
		return copy_word(to + count - 8, text + count - 8, 8);
	}
	if (count >= 4)
		return copy_word(to, text, 4) && copy_word(to + count - 4, text + count - 4, 4);
	for (size_t at = 0; at < count; at++)
		if (!copy_word(to + at, text + at, 1))
			return false;
	return true;
}

/* It is not inlined, so that escape_piece() saves no registers for a plain name. */
__attribute__((noinline)) static size_t spell_all(char *to, const char **text, size_t count,
						  enum escaping escaping)
{
	char *at = to;

	for (const char *end = *text + count; *text < end;)
		at = spell_character(at, text, escaping);
	return (size_t)(at - to);
}

size_t escape_piece(char *to, const char **text, size_t count, enum escaping escaping)
{
	if (escaping == ESCAPE_HTML || !copy_plain(to, *text, count))
		return spell_all(to, text, count, escaping);
	*text += count;
	return count;
}

static void put_escaped(FILE *out, const char *text, enum escaping escaping)
{
	char piece[PIECE * ESCAPE_GROWTH];

	while (*text)
		fwrite_unlocked(piece, 1,
				escape_piece(piece, &text, strnlen(text, PIECE), escaping), out);
}

void put_text(FILE *out, const char *text)
{
	put_escaped(out, text, ESCAPE_TEXT);
}

void put_html(FILE *out, const char *text)
{
	put_escaped(out, text, ESCAPE_HTML);
}
