/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One build of a subject, for a guest or for a run on the host. */
#ifndef HARNESS_SUBJECT_BUILD_H
#define HARNESS_SUBJECT_BUILD_H

#include "harness/provision/provision.h"
#include "harness/subject/subject.h"

struct build {
	const struct subject *subject;
	const struct recipe *recipe;
	/* The architecture's, or that of the host's run. */
	const char *name;
	/* NULL on the host. */
	const struct arch *arch;
	const struct sysroot *sysroot, *compat_sysroot;
	/* Where the sources are read, and where the commands run. The two are the same in place. */
	const char *sources, *tree;
	/* For a driver: the commit to build, or NULL for the working tree; and the kernel that the
	 * tests are for, which it builds if that is_built. */
	const char *commit;
	struct kernel *kernel;
	/* The tests are the working tree's, whatever the commit. */
	bool has_todays_tests;
	/* Our own folder for this build, with its log. */
	const char *folder;
	/* The subject's variables, for its commands and for expand(). */
	GStrv environment;

	/* build_make() sets these: the tests' folder, that of the .gcno files, and the list of
	 * tests. */
	const char *directory, *objects, *list;
};

/*
 * Describes the build of the sources in @sources, below the folder @home. It is for the tests that
 * @cases selects, which may be NULL. Nothing is fetched or written.
 */
struct build *build_new(const struct subject *of, const char *name, const char *sources,
			const char *home, const char *cases);
/* For a subject with a driver: the build of @commit in the place of @own. */
struct build *build_at(const struct build *own, const char *commit, const char *cases);
/* Fetches the sysroots, and names a tool that is missing. */
void build_provide(const struct build *build);
/* Copies, builds and lists. Returns NULL, or what went wrong with the end of the log. */
const char *build_make(struct build *build);
/* Copies, and runs @command with the guest's compilers in place of the subject's own build. */
const char *build_by(struct build *build, const char *command);
/* Runs another of the subject's commands in the same way, with its output in the log @step. */
const char *build_step(const struct build *build, const char *step, const char *command,
		       const char *results);

/* list.c: writes the list of a subject that names none. Returns NULL, or what is wrong. */
const char *list_tests(const struct build *build, const char *path);
/* programs.c: returns NULL, or why the guest could not start one of the listed tests. */
const char *check_programs(const struct build *build);
/* Whether it is an ELF file for the build's architecture, and has debug info. */
bool is_compiled_for_guest(const struct build *build, const char *path);

#endif
