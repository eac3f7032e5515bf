/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The tests that a run is to execute, and their order. */
#ifndef HARNESS_RUN_PLAN_H
#define HARNESS_RUN_PLAN_H

#include "harness/guest/testlist.h"
#include "harness/run/record.h"

struct planned {
	/* The test's line as the list has it, and its parsed form. */
	const char *text;
	struct test_line line;
	/* What the last run showed: its seconds, whether it failed, and the objects that it ran. */
	double usual_seconds;
	bool failed_last, known;
	const char *reached;
	/* The test has its final result, even if some attempts are missing. */
	bool done;
	struct result result;
};

/* Every test of a list, in its order. NULL with an error if the list has a mistake. */
GPtrArray *plan_read(const char *path, GError **error);

/* Returns the tests of @all that the shard and @cases select. @cases may be NULL. */
GPtrArray *plan_select(const GPtrArray *all, const char *cases, unsigned int shard,
		       unsigned int shards);

/* Adds the words of @cases that match no test to @unmatched. */
void plan_find_unmatched(const GPtrArray *all, const char *cases, GPtrArray *unmatched);
/* Returns a message that suggests the nearest names for a @pattern that matches no test. */
const char *plan_advice(const GPtrArray *all, const char *pattern);

void plan_sort_by_name(GPtrArray *tests);
/* Whether a test depends on those before it. */
bool plan_is_ordered(const GPtrArray *tests);
/* Returns @word as a list of tests spells it, with \xNN for each byte that would end a word. */
const char *plan_escape(const char *word);
/* Writes @tests as a list for the runner, @times over. */
void plan_write(const GPtrArray *tests, unsigned int times, const char *path);

/* hints.c. The file at @path is only a cache: losing it changes nothing but the order. */

/* Puts the tests first that are likeliest to fail, given the hashes of today's sources. */
void hints_apply(GPtrArray *tests, const char *path, const char *hashes);
/* Keeps what the tests that ran have shown. @hashes is NULL unless all tests ran. */
void hints_save(const GPtrArray *tests, const char *path, const char *hashes);

#endif
