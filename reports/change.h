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
	/* The same for the lines that ran, where their tests are known. */
	GPtrArray *reached;
	/* The changed files that no run built, where that is known. */
	GPtrArray *unbuilt;
	/* The changed files that are not gated. Where the guests divide the sources, only such
	 * sources. */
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
/* "not covered", or what is known in place of that. */
const char *missed_verdict(const struct missed_line *line);

#endif
