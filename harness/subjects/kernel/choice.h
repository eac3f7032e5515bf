/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The tests of a run: those that the settings name, or else those that the patch calls for. */
#ifndef HARNESS_SUBJECTS_KERNEL_CHOICE_H
#define HARNESS_SUBJECTS_KERNEL_CHOICE_H

#include "harness/provision/provision.h"

struct choice {
	/* The names of kselftest collections, and struct suite *. */
	GPtrArray *collections, *suites;
};

/*
 * Returns the choice. The first call makes it, prints what the patch chose, and refuses
 * an unknown name.
 */
const struct choice *choice_get(void);
/* Ends the program if nothing is chosen. */
void choice_require(void);
/* Whether any chosen collection is for an architecture of ARCH=. */
bool choice_has_collection(void);
/* The tree that has the collections for a @kernel: the user's, or Debian's source. */
const char *choice_tree(const struct kernel *kernel);

/*
 * ties.c: adds the tests that are tied to the changed files, and a sentence to @reasons for each.
 */
void ties_find(struct choice *choice, GPtrArray *reasons);

#endif
