/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A driver stands in for the keys of a built-in subject that is too large to copy, to hash or to
 * measure whole. It keeps the sources itself, builds any commit in one folder, and measures only
 * the files that the change touches.
 */
#ifndef HARNESS_SUBJECT_DRIVER_H
#define HARNESS_SUBJECT_DRIVER_H

#include "harness/support/system.h"

struct build;
struct kernel;
struct run;
struct subject;
struct vm;

struct driver {
	/* The name of the driver's folder in harness/subjects/. */
	const char *name;
	/* Whether the settings or the working directory call for this subject. */
	bool (*is_meant)(void);
	/* Returns the root of the sources, or NULL if there are none. It may choose O=. */
	const char *(*find_root)(void);
	/* Completes the subject, whose root is the working directory by now. */
	void (*enter)(struct subject *subject);
	/* Downloads what the tests need to run on @kernel. */
	void (*fetch)(const struct kernel *kernel);

	/* As sources_hash(), for the sources as enter() found them or, if @afresh, as they are. */
	const char *(*hash)(bool afresh);
	/* As sources_identity(), for a commit or NULL. Returns NULL if that cannot be tested. */
	const char *(*identify)(const char *commit);
	/* Writes the change to @path as a diff, and adds the files that are not gated. */
	void (*diff)(const char *path, GPtrArray *ungated);

	/* Makes this process build the working tree with the file @other in place of @path. */
	void (*replace_file)(const char *path, const char *other);
	/* As build_make(). */
	const char *(*make)(struct build *build);
	/* Adds the paths of the ELF files that have the structs of a finished build. */
	void (*list_programs)(const struct build *build, GPtrArray *paths);
	/*
	 * For a run that wants coverage, prepare() is called before the run takes a core, and
	 * equip() is then called for each guest.
	 */
	void (*prepare)(const struct run *run);
	void (*equip)(struct vm *vm);
	/* Writes the run's coverage from what its guests left in the folders @workers. */
	void (*collect)(struct run *run, const GPtrArray *workers);
	/*
	 * Returns a failed test's log with its splats decoded. May set a @note to add
	 * to its reason.
	 */
	const char *(*decode)(const struct run *run, const char *log, const char **note);
	/* Returns a subtest's name without what differs from run to run, such as a pid. */
	const char *(*steady)(const char *name);
	/* Whether the change leaves the sources of the test @name as they are. */
	bool (*leaves_test)(const char *name);
	/* The kernel's ELF file with debug info, or NULL. */
	const char *(*vmlinux)(const struct kernel *kernel, bool may_fetch);
	/* As run_debugger(). */
	int (*debug)(struct run *run);
};

/* Each driver of harness/subjects/, up to a NULL. */
extern const struct driver *const drivers[];

#endif
