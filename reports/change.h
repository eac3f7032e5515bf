/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The change under test: the commit that it starts from, and which of its lines ran. */
#ifndef REPORTS_CHANGE_H
#define REPORTS_CHANGE_H

#include "reports/coverage.h"

struct base {
	/* The merge base with HEAD, or NULL where there is no base. */
	const char *commit;
	/* "origin/main (the upstream branch)", or why there is none. */
	const char *description;
};

/* base.c: @given is BASE=, and may be empty. */
bool base_find(struct base *base, const char *given, GError **error);

struct missed_line {
	const char *path;
	unsigned int number;
	/* NULL if unknown. */
	const char *function;
	const char *code;
	enum doubt doubt;
	/* For a line that did run: its tests and its branches. */
	GPtrArray *tests;
	struct ratio branches;
};

struct change {
	/* The changed executable lines. */
	struct ratio lines;
	/* struct missed_line *, by path and number. */
	GPtrArray *missed;
	/* Like @missed, for the lines that ran and whose tests are known. */
	GPtrArray *reached;
	/* The changed files that no run built, where that is known. */
	GPtrArray *unbuilt;
	/*
	 * The changed files that are not gated. If the subject gates its sources per guest, this
	 * lists only the C sources that the present runs do not gate.
	 */
	GPtrArray *outside;
};

/*
 * The changed lines of the gated folders, as struct changed_line *; NULL after an error. A driver
 * adds the files that it does not gate to @ungated, which may be NULL.
 */
GPtrArray *change_lines(const char *base, GPtrArray *ungated, GError **error);
/*
 * Compares the working tree with @base. @coverage must hold the sources in @scope and no other, and
 * gains the code that no compiler emitted.
 */
bool change_measure(struct change *change, const char *base, struct coverage *coverage,
		    const GPtrArray *scope, GError **error);
/* Returns "not covered", or a more precise phrase if the line is unbuilt or has no verdict. */
const char *missed_verdict(const struct missed_line *line);

#endif
