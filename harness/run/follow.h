/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Follows one runner's KTAP while it is written, and hands each result to the run. */
#ifndef HARNESS_RUN_FOLLOW_H
#define HARNESS_RUN_FOLLOW_H

#include "harness/run/run.h"

struct follower {
	struct run *run;
	/* How many prefixes of "# " enclose the runner's lines. */
	unsigned int depth;
	struct tail ktap;
	/* The test that has started and has no result yet, or NULL; and what it has printed. */
	struct planned *running;
	GString *log;
	double seconds;
	/* When the last test started or ended. */
	double last_news;
	unsigned int started;
};

void follow_begin(struct follower *follower, struct run *run, const char *path, unsigned int depth);
void follow_update(struct follower *follower);

/* The runner enforces each test's time limit. This tells whether the runner itself has hung. */
bool follow_is_overdue(const struct follower *follower);

/* With a @reason, fails the test that was running. The kernel's @splat, if any, joins its log. */
void follow_end(struct follower *follower, const char *reason, const char *splat);

#endif
