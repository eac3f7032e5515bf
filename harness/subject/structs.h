/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What a run keeps of its build's structs, and their comparison with the base. The files of one
 * build share a @stem, and outlive the build, since the next one may be made in the same folder.
 */
#ifndef HARNESS_SUBJECT_STRUCTS_H
#define HARNESS_SUBJECT_STRUCTS_H

#include "harness/run/run.h"

/* Keeps the structs of @build. A failure is shown as a warning of @run. */
void structs_keep(const struct run *run, const struct build *build, const char *stem);
/* Keeps the structs of the run's own build, and the members that its profile touched. */
void structs_keep_run(const struct run *run, const char *stem);
/* Tells whether the structs of @stem are still kept, and marks them as recently used. */
bool structs_are_kept(const char *stem);

/* Returns false if the sources in @tree evidently have the same structs as the working tree. */
bool structs_may_differ(const struct subject *then, const char *tree);

struct kept_structs {
	/* The base's commit, or NULL. */
	const char *base;
	/*
	 * The stems of the base's structs, of the base's profile of the same tests, and of this
	 * run. The first two may be NULL.
	 */
	const char *old, *old_profile, *new;
};

/* Writes the run's layouts.json, unless there is nothing to say. */
void structs_compare(const struct run *run, const struct kept_structs *kept);

#endif
