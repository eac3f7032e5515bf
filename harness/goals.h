/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The goals of dwarfscope-harness. Each returns an exit status. */
#ifndef HARNESS_GOALS_H
#define HARNESS_GOALS_H

#include "harness/run/run.h"
#include "harness/verdict.h"

/* targets.c */

/* One build that ARCH= names, and the kernels of KERNEL= that its tests run on. */
struct target {
	const char *name;
	/* NULL for a run on the host. */
	const struct arch *arch;
	/* struct kernel *; empty for a run on the host. */
	GPtrArray *kernels;
};

/* struct target *, with the host's runs first. */
GPtrArray *targets_chosen(void);
/* For a goal that takes one ARCH and one KERNEL. */
const struct target *target_chosen(void);
/* Fetches and checks all that a target needs, and describes its build for the tests of CASE=. */
struct build *target_provide(const struct target *target);
/* Returns a target's runs, as struct run *, filled in from the settings. */
GPtrArray *target_runs(const struct target *target, const struct build *build, bool may_draw);
/* The names of all runs that ARCH= and KERNEL= name, where ARCH= may also have ARCH+LABEL. */
GPtrArray *run_names_chosen(void);
/*
 * Returns the names of the runs whose results the gate must find, or none without ARCH=. ARCH=all
 * includes those of the host's runs that have results.
 */
GPtrArray *gated_runs(void);

/* results.c */

/* Makes the output folder, and refuses one that holds sources. */
void output_prepare(void);
/* Clears the folder for a new run's results, and returns it. */
const char *results_prepare(const char *run, const char *hashes);
/* The run.json of the last run of that name, or NULL. */
const char *results_last_record(const char *run);

/* processes.c */

/*
 * Calls @work for each of @items in a process of its own, and shows what they print. Tells whether
 * all returned true. With FAIL_FAST=1, the first that returns false ends the others.
 */
bool in_processes(const GPtrArray *items, bool (*work)(void *item));

/* at_base.c */

/* Finds the base, and ends the program if BASE= names none that can be used. */
void base_settle(void);
/* Returns the base's results for the tests that @run has planned, or NULL if it has none. */
const struct record *base_results(const struct run *run, const struct target *target);
/* Compares a finished run with the base, and keeps its results in case they become the base's. */
void base_compare(const struct run *run, const struct target *target);

enum gating {
	GATE_NOTHING,
	/* Gates everything but the changed lines, which another machine's run may cover. */
	GATE_RUNS,
	GATE_ALL,
};

int goal_check(enum gating gating);
int goal_expected_failures(void);
/* Ends the program unless CASE= was given. */
void require_case(void);
int goal_repro(void);
int goal_shell(void);
int goal_bisect(void);

/*
 * mutate/goal.c. Unless @is_last is set, a later goal gives the verdict and writes the dashboard.
 */
int goal_mutate(bool is_last);

/* setup.c: @goals are the other goals on the command line. */
int goal_setup(const char *goals);
int goal_fetch(void);
int goal_describe(void);

/* ci.c */
int goal_ci_matrix(void);
int goal_ci_guest(void);
int goal_ci_report(void);

#endif
