/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Parses KTAP a line at a time, so that each result can be shown as it arrives. */
#ifndef HARNESS_RUN_KTAP_H
#define HARNESS_RUN_KTAP_H

enum ktap_kind {
	KTAP_OTHER, /* a version or a plan, or a line of an outer level */
	KTAP_OUTPUT,
	/* Our runner adds these lines for a test's start, its time, and the objects that it ran. */
	KTAP_START,
	KTAP_SECONDS,
	KTAP_REACHED,
	KTAP_PASS,
	KTAP_FAIL,
	KTAP_SKIP,
};

struct ktap_line {
	enum ktap_kind kind;
	const char *name; /* of a result */
	const char *text; /* the output, the seconds, or a result's reason, which may be empty */
};

/*
 * Reads the level that @depth prefixes of "# " enclose. The result points into @line,
 * which is modified.
 */
struct ktap_line ktap_parse(char *line, unsigned int depth);

#endif
