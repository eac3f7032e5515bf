/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes untrusted bytes so that they stay text. Whatever is not valid UTF-8 becomes U+FFFD. */
#ifndef UTIL_ESCAPE_H
#define UTIL_ESCAPE_H

#include <stdio.h>

enum escaping {
	/* For a terminal. Control characters, which could command it, become \xNN or \uNNNN. */
	ESCAPE_TEXT,
	/* For the inside of a JSON string. */
	ESCAPE_JSON,
	/* As ESCAPE_TEXT, for the content of an HTML element or a quoted attribute. */
	ESCAPE_HTML,
};

/* One byte of text becomes at most this many. */
#define ESCAPE_GROWTH 6

/*
 * Escapes the characters that start in the first @count bytes of the string *@text, which has at
 * least as many, and advances *@text past them. @to must have room for ESCAPE_GROWTH times @count
 * bytes. Returns how many it wrote; it adds no NUL.
 */
size_t escape_piece(char *to, const char **text, size_t count, enum escaping escaping);

/* These two escape onto a stream, which they do not lock. */
void put_text(FILE *out, const char *text);
void put_html(FILE *out, const char *text);

#endif
