/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Writes JSON Lines to the output. A @key is a literal that needs no escapes, or NULL for an
 * element of an array. Each value ends in a comma, which the bracket that closes its object or
 * array replaces, so no caller needs to know which value is the first. Do not call out_flush()
 * inside a line.
 */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "cli/output.h"

/* Writes @key and then @opening, the literal with which its value starts. */
out_inline void json_key(const char *key, const char *opening)
{
	size_t length = key ? strlen(key) : 0, size = strlen(opening);
	char *at = out_claim((key ? length + 3 : 0) + size);

	if (key) {
		*at++ = '"';
		at = mempcpy(at, key, length);
		at = mempcpy(at, "\":", 2);
	}
	mempcpy(at, opening, size);
}

out_inline void json_close(const char *closing)
{
	output.used -= output.bytes[output.used - 1] == ',';
	out_word(closing);
}

out_inline void json_line(void)
{
	out_char('{');
}

out_inline void json_end_line(void)
{
	json_close("}\n");
	out_end_record();
}

out_inline void json_object(const char *key)
{
	json_key(key, "{");
}

out_inline void json_end_object(void)
{
	json_close("},");
}

out_inline void json_array(const char *key)
{
	json_key(key, "[");
}

out_inline void json_end_array(void)
{
	json_close("],");
}

out_inline void json_null(const char *key)
{
	json_key(key, "null,");
}

out_inline void json_flag(const char *key, bool flag)
{
	if (flag)
		json_key(key, "true,");
	else
		json_key(key, "false,");
}

/* A @text of NULL is null. */
out_inline void json_string(const char *key, const char *text)
{
	if (!text) {
		json_null(key);
		return;
	}
	json_key(key, "\"");
	out_escaped(text, ESCAPE_JSON);
	out_word("\",");
}

/* Like json_string(), for a short @word that needs no escapes. */
out_inline void json_word(const char *key, const char *word)
{
	if (!word) {
		json_null(key);
		return;
	}
	json_key(key, "\"");
	out_word(word);
	out_word("\",");
}

out_inline void json_strings(const char *key, const char *const *texts, size_t count)
{
	json_array(key);
	for (size_t i = 0; i < count; i++)
		json_string(NULL, texts[i]);
	json_end_array();
}

out_inline void json_number(const char *key, uint64_t number)
{
	json_key(key, "");
	out_decimal(number);
	out_char(',');
}

out_inline void json_number_or_null(const char *key, uint64_t number, bool known)
{
	if (known)
		json_number(key, number);
	else
		json_null(key);
}

out_inline void json_signed_or_null(const char *key, int64_t number, bool known)
{
	if (!known) {
		json_null(key);
		return;
	}
	json_key(key, "");
	out_signed(number);
	out_char(',');
}

out_inline void json_fraction(const char *key, double number, int decimals)
{
	json_key(key, "");
	out_format("%.*f,", decimals, number);
}

/* Many readers round a number to 53 bits, so an address and a time are strings. */
out_inline void json_address(const char *key, uint64_t address)
{
	json_key(key, "\"0x");
	out_hex(address);
	out_word("\",");
}

out_inline void json_time(const char *key, uint64_t nanoseconds)
{
	json_key(key, "\"");
	out_decimal(nanoseconds);
	out_word("\",");
}

#endif
