/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What a run keeps of its build's structs, and their comparison with the base. The files of one
 * build share a @stem, and outlive the build, since the next one may be made in the same folder.
 */
#ifndef HARNESS_SUBJECT_STRUCTS_H
#define HARNESS_SUBJECT_STRUCTS_H

#include "harness/run/run.h"

/* Keeps the structs of @build. A failure is a warning of @run's. */
void structs_keep(const struct run *run, const struct build *build, const char *stem);
/* The same for the run's own build, with the members that its profile touched. */
void structs_keep_run(const struct run *run, const char *stem);
/* Whether they are still there. It marks them as used. */
bool structs_are_kept(const char *stem);

/* False if the text of the sources in @tree shows that their structs are the working tree's. */
bool structs_may_differ(const struct subject *then, const char *tree);

struct kept_structs {
	/* The base's commit, or NULL. */
	const char *base;
	/* Stems, of which the first two may be NULL. The second is of a run of the same tests. */
	const char *old, *old_profile, *new;
};

/* Writes the run's layouts.json, unless there is nothing to say. */
void structs_compare(const struct run *run, const struct kept_structs *kept);

#endif
