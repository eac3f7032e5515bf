/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Writes untrusted bytes so that they stay text. Whatever is not valid UTF-8 comes out as U+FFFD.
 * The caller owns the stream: these functions do not lock it.
 */
#ifndef UTIL_ESCAPE_H
#define UTIL_ESCAPE_H

#include <stdio.h>

/* How many bytes at the start of @text are themselves both in JSON and on a terminal. */
size_t plain_length(const char *text);

/* A quoted JSON string, or null for NULL. */
void put_json(FILE *out, const char *text);

/* For a terminal: control characters, which could start an escape sequence, become \xNN or
 * \uNNNN. */
void put_text(FILE *out, const char *text);

/* As put_text(), for the content of an HTML element or a quoted attribute. */
void put_html(FILE *out, const char *text);

#endif
