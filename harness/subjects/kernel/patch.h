/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The change under test: the working tree, and how it differs from the base. */
#ifndef HARNESS_SUBJECTS_KERNEL_PATCH_H
#define HARNESS_SUBJECTS_KERNEL_PATCH_H

#include "harness/support/system.h"

struct patch {
	/* The snapshot of the working tree; NULL where there is no kernel tree. */
	const char *tree;
	/* The base's tree, or NULL. */
	const char *base;
	/* Every path that differs, also those that are gone. */
	GPtrArray *paths;
	/*
	 * @gated has the kernel's own sources among @paths that still exist, and @ungated
	 * has the rest.
	 */
	GPtrArray *gated, *ungated;
	/* struct changed_line * */
	GPtrArray *lines;
	/* Whether anything differs that may go into the kernel. */
	bool changes_kernel;
};

extern struct patch patch;

/* Fills in `patch`. A default base that cannot be used is left for the gate to report. */
void patch_find(bool has_tree);
void patch_write_diff(const char *path);
/* Tells whether a function-like macro has changed. Its code is counted at the lines that use it. */
bool patch_changes_macro(const char *path);

/* The folder of @path, which is "." at the top, and its last name without the suffix. */
const char *folder_of(const char *path);
const char *stem_of(const char *path);

#endif
