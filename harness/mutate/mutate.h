/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The steps of the goal `mutate`. docs/mutation.md describes it. */
#ifndef HARNESS_MUTATE_MUTATE_H
#define HARNESS_MUTATE_MUTATE_H

#include "harness/goals.h"
#include "reports/coverage.h"
#include "reports/mutants.h"
#include "reports/outline.h"

/* faults.c */

/* Adds a struct mutant for each fault that can be planted in the file. */
void faults_find(const char *path, GPtrArray *mutants);
/* The whole text of @mutant's file in the folder @root, with the fault in it. */
char *fault_plant(const struct mutant *mutant, const char *root, gsize *size);

/* survey.c */

/* A test that passes without a fault. */
struct witness {
	const char *name;
	double seconds;
	/* The folder with the counters of the objects that it ran. */
	const char *counters;
	/* The paths of the mutants that it has killed. */
	GPtrArray *kills;
};

/* One run on the sources as they are, which tells what each of its tests covers. */
struct survey {
	/* What each later run starts from. Its results and its build are in the private folder. */
	struct run run;
	/* struct witness * */
	GPtrArray *witnesses;
	bool is_ordered;
	/* How long the build and the tests took. */
	double seconds;
	/* The .gcno files, by their paths from the build's objects; NULL for a run without
	 * coverage. */
	GPtrArray *notes;
	/* The files that were asked about, each line with its tests; and the paths of those files.
	 */
	struct coverage *coverage;
	GHashTable *asked;
};

/* Builds @sources and runs the tests. It ends the program if that fails. */
struct survey *survey_take(const struct target *target, const char *sources,
			   const GPtrArray *faults);
/* Whether it knows which lines its tests run. */
bool survey_is_measured(const struct survey *survey);

/* cover.c */

/* Keeps the notes of the survey's build, which a mutant's build would replace. */
void cover_keep_notes(struct survey *survey);
/* The names of the .gcda files that bear on @faults, or "" if those may be any. */
const char *cover_counters_for(const struct survey *survey, const GPtrArray *faults);
/* Takes the counters that @test left below @folder, by the whole paths of their objects. */
void cover_keep_counters(const struct survey *survey, const struct planned *test,
			 const char *folder, struct witness *witness);
/*
 * The witnesses that run @mutant's line, which are all of them in a run without coverage. NULL if
 * the build has no code on that line.
 */
GPtrArray *cover_of(struct survey *survey, const struct mutant *mutant);

/* trial.c */

/* The part of a run after its build. It calls @amend on each planned test, and prints nothing. */
void trial_execute(struct run *run, void (*amend)(struct planned *test, void *context),
		   void *context);
/* Adds an option to a planned test, after those that it has. */
void trial_add_option(struct planned *test, const char *option);
/* Gives @mutant its fate, by the runs of @surveys. False if none of them has code on its line. */
bool trial_hold(struct mutant *mutant, const GPtrArray *surveys, const char *sources);

#endif
