/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The code, functions and statements of a C file, found from its text without a compiler. */
#ifndef REPORTS_OUTLINE_H
#define REPORTS_OUTLINE_H

#include "harness/support/support.h"

/* A function's definition, by the lines of its name and of its two braces. */
struct span {
	const char *name;
	unsigned int first, body, last;
};

struct outline {
	/* The number of lines. The two arrays are indexed by a line's number, from 1. */
	unsigned int count;
	/*
	 * @text has the lines without comments. @code also lacks literals and preprocessor lines.
	 */
	GStrv text, code;
	/* struct span * */
	GPtrArray *functions;
};

/* NULL if the file cannot be read. */
struct outline *outline_read(const char *path);
void outline_free(struct outline *outline);
typedef struct outline outline_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outline_t, outline_free)

/* The function that has the line, or NULL. */
const struct span *outline_function_at(const struct outline *outline, unsigned int number);
bool outline_has_word(const char *line);
/* Whether the code of a line matches a regular expression. */
bool outline_matches(const struct outline *outline, unsigned int number, const char *pattern);
/* If a statement that does something starts on this line of a function, its last line; else 0. */
unsigned int outline_statement_end(const struct outline *outline, unsigned int number);
/* The nearest line above that is indented less, as the `if` of a block is; or 0. */
unsigned int outline_controller(const struct outline *outline, unsigned int number);

#endif
