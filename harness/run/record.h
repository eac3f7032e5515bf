/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The record of a run, run.json. docs/harness.md has its fields. */
#ifndef HARNESS_RUN_RECORD_H
#define HARNESS_RUN_RECORD_H

#include "harness/support/system.h"

#define RECORD_FILE "run.json"
#define REASON_NOT_RUN "did not run"

enum outcome {
	OUTCOME_PASS,
	OUTCOME_FAIL,
	OUTCOME_SKIP,
	/* It failed as expected. In run.json this is a pass whose reason starts with XFAIL. */
	OUTCOME_EXPECTED,
	OUTCOME_COUNT,
};

/* An innermost result of a test's own TAP. Its name includes the names of the outer levels. */
struct subtest {
	const char *name;
	enum outcome outcome;
};

struct result {
	const char *name;
	enum outcome outcome;
	/* These three may be empty. */
	const char *reason, *log, *repro;
	double seconds;
	/* With REPEAT=, how often it ran and how often it failed. */
	unsigned int attempts, failures;
	/* struct subtest * */
	GPtrArray *subtests;
	/*
	 * How the test failed apart from its subtests, or NULL. The words do not vary between runs.
	 * An expected failure has a cause too.
	 */
	const char *cause;
};

struct record {
	const char *name;
	/* Both are 0 for a whole run. */
	unsigned int shard, shards;
	/* Each of these may be NULL. */
	const char *cases, *commit, *started, *accel;
	double seconds;
	/* The version of each part that the results depend on, such as the kernel and gcc. */
	json_object *versions;
	bool ok;
	/* Strings: what went wrong beside the tests, and the words of CASE= that select nothing. */
	GPtrArray *errors, *unmatched;
	/* struct result *, by name. */
	GPtrArray *results;
};

struct record *record_new(const char *name);
struct record *record_read(const char *path, GError **error);
/* Sorts the results and sets @ok first. */
void record_write(struct record *record, const char *path);
const struct result *record_find(const struct record *record, const char *name);
/* Adds to @counts. */
void record_count(const struct record *record, unsigned int counts[OUTCOME_COUNT]);

/* A failed subtest of a test that failed as expected counts as expected too. */
static inline enum outcome subtest_outcome(enum outcome of_test, const struct subtest *subtest)
{
	return subtest->outcome == OUTCOME_FAIL && of_test == OUTCOME_EXPECTED ? of_test :
										 subtest->outcome;
}

/* The points at which a test failed, as expected or not: its failed subtests, and its cause. */
GPtrArray *result_points(const struct result *result);
/* Tells whether @point is one of those points. @result may be NULL, and then has none. */
bool result_fails_at(const struct result *result, const char *point);
bool strings_have(const GPtrArray *strings, const char *wanted);
/* "1 passed, 0 failed, 0 skipped", and the expected failures if there are any. */
const char *counts_text(const unsigned int counts[OUTCOME_COUNT]);

#endif
