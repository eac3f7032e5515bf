/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds, builds and lists the kselftest collections of TARGETS=, and the options that they need. */
#ifndef HARNESS_SUBJECTS_KERNEL_KSELFTESTS_H
#define HARNESS_SUBJECTS_KERNEL_KSELFTESTS_H

#include "harness/subject/build.h"

#define SELFTESTS "tools/testing/selftests"
/* The collection of our own cases, which no tree has. */
#define OWN_COLLECTION "dwarfscope"

/* Fetches the part of Debian's source that has the tests of a release, and returns its root. */
const char *kselftests_fetch(const char *suite);

/* Lists the collections in @tree, and OWN_COLLECTION. With an @arch, lists only those for it. */
GPtrArray *kselftests_known(const char *tree, const struct arch *arch);

/* Adds the paths of the files of options that a collection asks for. */
void kselftests_fragments(const char *tree, const struct arch *arch, const char *collection,
			  GPtrArray *paths);

/*
 * Builds the collections of @tree into build->directory, and adds a line for each test to @list.
 * A test that does not build is listed as one that fails. Returns NULL, or what went wrong.
 */
const char *kselftests_build(const struct build *build, const char *tree,
			     const GPtrArray *collections, GString *list);

/* Returns the name of a subtest with an N for each pid, address and measurement. */
const char *kselftests_steady_name(const char *name);

#endif
