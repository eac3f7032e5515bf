/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The verdict on a set of runs, and everything that it rests on. */
#ifndef REPORTS_GATE_H
#define REPORTS_GATE_H

#include "reports/change.h"
#include "reports/check.h"
#include "reports/floors.h"
#include "reports/mutants.h"

/* In tenths of a percent. */
#define CHANGED_LINES_FLOOR 900

struct gate_options {
	/*
	 * The names of the runs that must have results. If it is empty, all that have them count.
	 */
	const GPtrArray *runs;
	/* The changed lines are left to a gate that has the results of all runs. */
	bool defers_change;
};

/* The coverage of one run, or of all merged. */
struct measure {
	const char *name;
	/* NULL where the data is missing. */
	struct coverage *coverage;
	/* What @totals count. */
	GPtrArray *scope;
	struct totals totals;
	/* Every run that belongs in this measure has its coverage data. */
	bool complete;
	const struct floor *floor;
};

struct gate {
	/* struct run * */
	GPtrArray *runs;
	/* The folders whose changed lines are gated, and a sentence that says why these. */
	GPtrArray *scope;
	const char *scope_text;
	/* struct measure *, with @merged first unless only one run has coverage. */
	GPtrArray *measures;
	const struct measure *merged;
	/* struct measure *: those of @measures that need a floor, then the folders that have one.
	 */
	GPtrArray *floored;
	struct floors floors;
	struct base base;
	/* @change.missed is NULL unless the changed lines were measured. */
	struct change change;
	struct mutation mutation;
	unsigned int counts[OUTCOME_COUNT];
	/* struct check * */
	GPtrArray *checks;
	/* The results are complete and fresh, no test failed, and the floors could be read. */
	bool sound;
	bool passed;
	/* NULL outside a git checkout. */
	const char *commit;
	const char *subject;
	bool uncommitted;
};

/* Fails only on wrong options. Everything else is a failed check, so that reports get written. */
bool gate_judge(struct gate *gate, const struct gate_options *options, GError **error);

/* "1a2b3c4d5e", with "+" after it for uncommitted edits. */
const char *commit_label(const char *commit, bool uncommitted);

#endif
