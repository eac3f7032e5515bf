/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a case says about the memory accesses of one source line: docs/cases.md has the grammar. */
#ifndef CASES_TOOLS_RUNNERS_EXPECTATION_H
#define CASES_TOOLS_RUNNERS_EXPECTATION_H

#include <stdbool.h>
#include <stddef.h>

#define EXPECTATION_LENGTH 256
#define MAX_READINGS 4

enum claim {
	CLAIM_TYPED,
	CLAIM_MAYBE, /* need not be typed, but if it is, then thus */
	CLAIM_AMBIGUOUS,
	CLAIM_FRAME,
	CLAIM_CONSTANT,
	CLAIM_UNKNOWN,
	CLAIM_UNTYPED,
	CLAIM_NONE,
};

struct reading {
	const char *type;
	const char *members; /* comma-separated; "*" for any; NULL for a scalar */
};

/* Its strings point into @words, so it cannot be copied. NULL means that any value will do. */
struct expectation {
	enum claim claim;
	const char *access;
	struct reading readings[MAX_READINGS];
	size_t reading_count;
	const char *offset;
	const char *size;
	const char *storage;
	const char *variable, *from;
	bool sampled; /* the access faults when the program runs */
	char words[EXPECTATION_LENGTH];
};

/* Returns NULL, or what is wrong with @text. */
const char *expectation_parse(const char *text, struct expectation *expectation);

/* Whether @actual is the type @expected, also in gcc's spelling. */
bool same_type(const char *expected, const char *actual);

#endif
