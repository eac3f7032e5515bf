/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Configures and builds the kernel of one guest, from the private copy of the sources. */
#ifndef HARNESS_SUBJECTS_KERNEL_KBUILD_H
#define HARNESS_SUBJECTS_KERNEL_KBUILD_H

#include "harness/subject/build.h"

/* The folder that kbuild gets as O=. */
const char *kbuild_folder(const struct build *build);
/* Runs the kernel's make with @words, which the shell reads, as the build's step @step. */
const char *kbuild_make(const struct build *build, const char *step, const char *words);

/* The options that a configuration should have. */
struct wishes {
	/*
	 * Lines of a fragment. @lines come from the collections. @demands come from CONFIG=,
	 * and must hold.
	 */
	GPtrArray *lines, *demands;
	/* Expressions, as in needs.h. */
	GPtrArray *needs;
};

/* Like kbuild_make(), the next two functions return NULL, or what went wrong. */

/* configure.c: writes .config, unless it is up to date. */
const char *kbuild_configure(const struct build *build, const struct wishes *wishes);
/* Builds the image and the modules, with gcov in the objects of the patch if @measured. */
const char *kbuild_kernel(const struct build *build, bool measured);

/* objects.c */

/* For a changed header, or a source that others include, gcov goes into this many objects. */
#define MAX_INCLUDERS 32

struct objects {
	/* The gated files that the last build compiled into the kernel or a module. */
	GPtrArray *built;
	/* The objects to compile with gcov, relative to the kernel's folder. */
	GPtrArray *measured;
	/* The files that are used by more than MAX_INCLUDERS objects. */
	GPtrArray *sampled;
};

void objects_find(struct objects *objects, const struct build *build);
void objects_clear(struct objects *objects);
/* Removes the modules that an earlier configuration left. */
void objects_prune(const struct build *build);

#endif
