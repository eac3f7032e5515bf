/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The faults that `mutate` planted and what became of each: mutants.json among the results. */
#ifndef REPORTS_MUTANTS_H
#define REPORTS_MUTANTS_H

#include "harness/support/support.h"

#define MUTANTS_FILE "mutants.json"

enum fate {
	FATE_KILLED,
	FATE_SURVIVED,
	/* No test runs the mutant's line, so it survives without being built. */
	FATE_UNCOVERED,
	/* The mutant does not build, and counts as neither killed nor survived. */
	FATE_UNBUILT,
	FATE_COUNT,
};

struct mutant {
	const char *path;
	/* Both count from 1, and the column in bytes. */
	unsigned int line, column;
	/* The token that is there, what takes its place, and the whole line as it is written. */
	const char *from, *to, *code;
	enum fate fate;
	/* The test that killed the mutant, such as "unit/regs@gcc on arm64", or NULL. */
	const char *killer;
	/* How many tests run its line, or may do so. */
	unsigned int tests;
	double seconds;
};

struct mutation {
	/* The commit since which the lines have changed, or NULL for a sample of all lines. */
	const char *base;
	/* The names of the runs, as one text. */
	const char *runs;
	unsigned int seed;
	/* MUTANTS=, CASE= or MUTATE= left out some of the change's faults or tests. */
	bool is_partial;
	/* struct mutant *; NULL if there are no results for these sources. */
	GPtrArray *mutants;
};

/* @hashes identifies the sources. Results that were written for other sources are not read. */
void mutation_write(const struct mutation *mutation, const char *hashes);
bool mutation_read(struct mutation *mutation, const char *hashes, GError **error);

static inline bool mutant_survived(const struct mutant *mutant)
{
	return mutant->fate == FATE_SURVIVED || mutant->fate == FATE_UNCOVERED;
}

unsigned int mutation_survivors(const struct mutation *mutation);
/* "`<` became `<=`" */
const char *mutant_fault(const struct mutant *mutant);
/* "not noticed by 3 tests" */
const char *mutant_fate(const struct mutant *mutant);
/* "lib/a.c:12:9: `<` became `<=`, not noticed by 3 tests: if (a < b)" */
const char *mutant_text(const struct mutant *mutant);
/* "3 of 4 killed, 75.0%, in the changed lines" */
const char *mutation_summary(const struct mutation *mutation);

/* Reads the results, and adds a check if there are any, or if the subject wants some. */
void check_mutants(GPtrArray *checks, struct mutation *mutation, const char *base);

#endif
