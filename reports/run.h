/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The results of one run (an architecture, "host" or "tools"), put together from its shards. */
#ifndef REPORTS_RUN_H
#define REPORTS_RUN_H

#include "harness/run/record.h"
#include "reports/comparison.h"
#include "reports/coverage.h"
#include "reports/layouts.h"

/* One folder of results: a whole run, or one shard. */
struct part {
	const char *folder;
	/* "arm64" or "arm64/shard-1-of-2". */
	const char *name;
	/* The shard's number counts from 1. A whole run is shard 1 of 1. */
	unsigned int index;
	unsigned int count;
	/* run.json, or NULL if it could not be read. */
	const struct record *record;
};

struct test {
	/* group/case@variant, where the group and the variant are optional. */
	const char *name;
	enum outcome outcome;
	/* These three may be empty. */
	const char *reason;
	const char *log;
	const char *repro;
	double seconds;
	/* struct subtest * */
	GPtrArray *subtests;
	/* How often REPEAT= ran it, and how often it failed; both 0 without. */
	unsigned int attempts, failures;
	const struct part *part;
	/* The test's position in the run, whose tests are sorted by name. */
	unsigned int number;
};

struct run {
	const char *name;
	/* The `folder` of its architecture, or NULL on the host. */
	const char *arch_folder;
	/* The run's results must include coverage. */
	bool measured;
	/* struct part *, without the stale parts. */
	GPtrArray *parts;
	/* struct test *, sorted by name. */
	GPtrArray *tests;
	unsigned int counts[OUTCOME_COUNT];
	/* Why the results are refused or incomplete: missing, stale, partial, unreadable. */
	GPtrArray *faults;
	/* What went wrong while it ran, such as a panic or a hang. */
	GPtrArray *errors;
	/* NULL unless every part is there and has its coverage. */
	struct coverage *coverage;
	/* score.json, or NULL. */
	json_object *score;
	struct comparison comparison;
	struct layouts layouts;
};

/*
 * Loads a run and never fails: whatever is wrong goes into its @faults. @sources has the hashes
 * that the results must match.
 */
struct run *run_load(const char *results, const char *name, const char *arch_folder,
		     GHashTable *sources);

/* A run on another kernel is called ARCH+LABEL. It has no floor or scorecard of its own. */
bool run_has_other_kernel(const struct run *run);

/* The run's name without the label of its kernel, as `make list-tests` has it. */
const char *run_listed_name(const struct run *run);

/* "arm64-3", unique among all runs, for anchors and file names. */
const char *test_id(const struct run *run, const struct test *test);
/* The reason, on one line, or else the last line of the log. */
const char *test_summary(const struct test *test);

#endif
