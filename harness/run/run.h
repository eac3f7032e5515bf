/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One run: a build's tests on one kernel, or on the host. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "harness/run/plan.h"
#include "harness/run/progress.h"
#include "harness/subject/build.h"
#include "harness/vm/vm.h"

struct run {
	/* The caller sets these. */
	const char *name;
	const struct build *build;
	/* NULL on the host. */
	const struct kernel *kernel;
	struct progress *progress;
	/* The folder for the run's result files. */
	const char *results;
	const char *cases;
	unsigned int shard, shards, repeat;
	/* The most guests that the run may use at a time. */
	unsigned int guests;
	/* struct expectation *, or NULL. */
	GPtrArray *expected;
	/* The base's results, whose failures are tolerated in place of @expected, or NULL. */
	const struct record *tolerated;
	/* The hashes of the sources if the run is to use and save hints, or else NULL. */
	const char *hashes;
	bool wants_coverage;
	/* The driver's hooks of these names, or NULL. */
	const char *(*decode)(const struct run *run, const char *log, const char **note);
	const char *(*steady)(const char *name);
	/* A quiet run shows no results, and ignores FAIL_FAST=1. */
	bool quiet;
	/* A mutant's run stops at the first failure, even if it is quiet, and needs no counters. */
	bool is_trial;
	/* The run shows what each test printed. */
	bool detailed;

	struct record *record;
	/* struct planned *: all that the build lists, and those selected, in order. */
	GPtrArray *listed, *tests;
	GHashTable *by_name;
	/* Scratch space, shared with the guests. */
	const char *work;
	/* With PROFILE=1, what the run's guests have counted. */
	struct counts *counts;
	double start;
	bool stopped;
};

/* run.c */

void run_begin(struct run *run);
/* Adds the version of each part that the run's results depend on. */
void run_add_versions(const struct run *run, json_object *versions);
/* Reads the build's list and selects from it. False if there is nothing to run. */
bool run_plan(struct run *run);
/* Fails the tests that have no result, and writes run.json. */
void run_end(struct run *run);
const char *run_path(const struct run *run, const char *name);

/* judge.c */

G_GNUC_PRINTF(2, 3) void run_error(struct run *run, const char *pattern, ...);
/* Puts a test in the record, where it has failed until it has a result. */
void run_expect(struct run *run, struct planned *test, const char *repro);

/* What the runner said of one attempt at a test. */
struct attempt {
	enum outcome outcome;
	const char *reason, *log;
	double seconds;
};

/* With the last attempt, the test gets its result, and that is shown. */
void run_add_attempt(struct run *run, struct planned *test, const struct attempt *attempt);
/* Gives a test its result from the attempts so far, if any. */
void run_settle(struct run *run, struct planned *test);

/* execute.c: runs the planned tests, and collects their coverage. */
void run_execute(struct run *run);
/* Makes @build, and takes the run from its beginning to its end with it. Tells whether it built. */
bool run_build_and_test(struct run *run, struct build *build);

/* machine.c */

/* Refuses a SHARE= that names no folder. */
void run_check_shares(void);
/* The machine for a run; @writable lets the guest change the sources. */
struct machine *run_machine(const struct run *run, bool writable);
/* The start of a job, up to where it can run @tests by `$DWS_RUNNER $DWS_TESTS`. */
GString *run_job(const struct run *run, const GPtrArray *tests);
/* Adapts @machine and @job for a test that has a guest of its own. */
void run_alone(const struct run *run, const struct planned *test, struct machine *machine,
	       GString *job);
GStrv run_host_environment(const struct run *run);

/* counters.c: turns what the tests left in the folders @workers into coverage.info. */
void run_collect_coverage(struct run *run, const GPtrArray *workers);

/* kselftest.c */

/* The command that runs the tests, which must be sorted, through the kselftest runner of KSRC=. */
const char *kselftest_command(const struct run *run, const GPtrArray *tests);
/* Writes the results of @tests as that runner would have printed them. */
void kselftest_write(const struct run *run, const GPtrArray *tests, const char *path);

/* debug.c and shell.c: each returns an exit status. */
int run_debugger(struct run *run);
int run_shell(struct run *run);
/* Starts the command line of a gdb that asks no questions. */
GStrvBuilder *gdb_command(void);
/* Runs that command, and meanwhile shows what the test prints in the guest. Ctrl-C goes to gdb. */
int run_gdb(const struct run *run, GStrvBuilder *command, char **env);

#endif
