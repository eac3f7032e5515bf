/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a run of perf's tests came to, point by point. */
#ifndef HARNESS_SUBJECT_OUTCOMES_RECORD_H
#define HARNESS_SUBJECT_OUTCOMES_RECORD_H

#include "harness/subject/points.h"
#include "reports/support.h"

/* How far a test came, from best to worst. Only one that perf answered has points to compare. */
enum progress {
	PROGRESS_ANSWERED,
	PROGRESS_SKIPPED,
	/* Its one point is PERF_RUNS. */
	PROGRESS_CRASHED,
	/* It failed without a point to blame, as by a timeout. */
	PROGRESS_ABORTED,
};

struct result {
	const char *name;
	const char *reason;
	enum progress progress;
	/* The points that failed, as expected or not. */
	GPtrArray *failed;
};

struct record {
	const char *arch;
	/* struct result *, in the order of their names. */
	GPtrArray *results;
};

/* Fails also for a run that broke, whose results mean nothing. */
bool record_read(struct record *record, const char *folder, GError **error);
const struct result *record_add_skipped(struct record *record, const char *name);
const struct result *record_find(const struct record *record, const char *name);
bool result_fails(const struct result *result, const char *point);

#endif
