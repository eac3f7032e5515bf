/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The user's tree as git's tree objects, and the one private copy in which they are built. */
#ifndef HARNESS_SUBJECTS_KERNEL_SNAPSHOT_H
#define HARNESS_SUBJECTS_KERNEL_SNAPSHOT_H

#include "harness/support/system.h"

/* Records the working tree, with its new files and without what was built in it. Returns its id. */
const char *snapshot_take(void);
/* The id of the kernel's tree in a commit. */
const char *snapshot_of_commit(const char *commit);
/* Returns the id of a tree that is like @tree, but has the contents of the file @other at @path. */
const char *snapshot_with_file(const char *tree, const char *path, const char *other);

/* Runs a git command that only reads, and that sees the snapshots too. */
const char *snapshot_git(const char *const *words);

/*
 * Returns the paths, one a line, of the working tree's files that match @pathspec and hold @words.
 */
const char *snapshot_find(const char *words, const char *pathspec);

const char *snapshot_copy_path(void);
/*
 * Makes the copy hold @tree, by replacing only the files that differ. All architectures share the
 * copy, so this locks it. Closing the returned descriptor releases the lock.
 */
int snapshot_check_out(const char *tree);

#endif
