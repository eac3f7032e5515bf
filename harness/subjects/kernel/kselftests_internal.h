/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the files kselftests*.c share. docs/kselftests.md describes the folders. */
#ifndef HARNESS_SUBJECTS_KERNEL_KSELFTESTS_INTERNAL_H
#define HARNESS_SUBJECTS_KERNEL_KSELFTESTS_INTERNAL_H

#include "harness/subjects/kernel/kselftests.h"

#define SCRIPTS "harness/subjects/kernel/kselftests"

/* One collection's build for one guest. */
struct collection {
	const char *name;
	/* Its objects, the compiler's records of them, and the root of its installed tests. */
	const char *objects, *records, *installed;
	/* What make printed. */
	const char *log;
	/* The programs that the tests of CASE= do not need, or NULL. */
	GPtrArray *unneeded;
};

/* kselftests.c */

bool collection_is_for(const char *collection, const struct arch *arch);
/* What `uname -m` prints in the guest. */
const char *uname_machine(const struct arch *arch);

/* kselftests_records.c: the script kselftests-cc leaves a record of each file that it makes. */

/* Appends text that changes whenever a file that a compiler read for @collection does. */
void records_stamp(const struct collection *collection, GString *out);
/* Removes each of the objects that the records do not show to be up to date. */
void records_prune(const struct collection *collection);
/* Appends what the compiler said when it failed to make the file @name, or a part of that. */
void records_complaint(const struct collection *collection, const char *name, GString *out);

/* kselftests_list.c */

/* Sets @unneeded from the words of CASE=. Returns false if they name no test of @collection. */
bool collection_narrow(struct collection *collection, const char *sources, const char *cases,
		       const GPtrArray *collections);
/* Adds a line for each test of a collection that was just built. */
void collection_list(const struct collection *collection, unsigned int timeout, GString *list);

#endif
