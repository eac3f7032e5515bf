/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the TAP or KTAP that a test prints, since its exit status may not tell of a failure. */
#ifndef HARNESS_GUEST_TAP_H
#define HARNESS_GUEST_TAP_H

#include <stdbool.h>

#define TAP_TEXT_SIZE 256

/* The counts are of the outermost level. A failure counts at any level. */
struct tap {
	bool has_plan;
	unsigned long planned, results, skipped;
	char failure[TAP_TEXT_SIZE];
	/* Why the output is incomplete: it bailed out, or did not keep to its plan. */
	char cut_short[TAP_TEXT_SIZE];
	char skip_reason[TAP_TEXT_SIZE];
	/*
	 * The reason given by the last result or plan, if that was a skip. A kselftest gives up by
	 * printing such a line.
	 */
	char last_skip[TAP_TEXT_SIZE];
};

/* A line `ok` or `not ok`, at any level. */
struct tap_result {
	/* The width of the line's indentation, with any `#` in it. */
	unsigned int depth;
	enum {
		TAP_PASS,
		TAP_FAIL,
		TAP_SKIP
	} outcome;
	/* The result's description, or else its number. The string has no NUL at its end. */
	const char *name;
	int name_length;
	/* What follows a SKIP. */
	const char *reason;
};

/* Returns false if @line is not a result. A failure that is marked TODO counts as a skip. */
bool tap_parse_result(const char *line, struct tap_result *result);

void tap_read(struct tap *tap, const char *line);

/* Call this at the end of the output. */
void tap_end(struct tap *tap);

/*
 * Returns the reason, perhaps empty, if the test skipped everything, or else NULL. Call it at the
 * end of the output.
 */
const char *tap_skip(const struct tap *tap);

#endif
