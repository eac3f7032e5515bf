/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One build of a subject, for a guest or for a run on the host. */
#ifndef HARNESS_SUBJECT_BUILD_H
#define HARNESS_SUBJECT_BUILD_H

#include "harness/provision/provision.h"
#include "harness/subject/subject.h"

struct build {
	const struct subject *subject;
	const struct recipe *recipe;
	/* The name of the architecture, or of the host's run. */
	const char *name;
	/* NULL on the host. */
	const struct arch *arch;
	const struct sysroot *sysroot, *compat_sysroot;
	/*
	 * Where the sources are read, and where the commands run. They are the same for a
	 * build in place.
	 */
	const char *sources, *tree;
	/*
	 * These two are for a driver. @commit is what to build, or NULL for the working tree.
	 * @kernel is what the tests run on, and the driver builds it if its is_built is set.
	 */
	const char *commit;
	struct kernel *kernel;
	/* The tests come from the working tree, whichever commit is built. */
	bool has_todays_tests;
	/* Our own folder for this build, with its log. */
	const char *folder;
	/* The subject's variables, for its commands and for expand(). */
	GStrv environment;

	/*
	 * build_make() sets these: the folder in which the tests run, the folder of the .gcno
	 * files, and the path of the list of tests.
	 */
	const char *directory, *objects, *list;
};

/*
 * Describes the build of the sources in @sources, below the folder @home. It is for the tests that
 * @cases selects, which may be NULL. Nothing is fetched or written.
 */
struct build *build_new(const struct subject *of, const char *name, const char *sources,
			const char *home, const char *cases);
/* Describes the build of @commit in the same folder as @own. The subject must have a driver. */
struct build *build_at(const struct build *own, const char *commit, const char *cases);
/* Fetches the sysroots, and names a tool that is missing. */
void build_provide(const struct build *build);
/*
 * Copies the sources, builds them and lists the tests. Returns NULL, or a message that says what
 * went wrong and quotes the log.
 */
const char *build_make(struct build *build);
/*
 * Copies the sources, and runs @command with the guest's compilers in place of the subject's build.
 */
const char *build_by(struct build *build, const char *command);
/* Runs another of the subject's commands in the same way, with its output in the log @step. */
const char *build_step(const struct build *build, const char *step, const char *command,
		       const char *results);

/* list.c: writes the list of a subject that names none. Returns NULL, or what is wrong. */
const char *list_tests(const struct build *build, const char *path);
/* programs.c: returns NULL, or why the guest could not start one of the listed tests. */
const char *check_programs(const struct build *build);
/* Tells whether @path is an ELF file for the build's architecture, and has debug info. */
bool is_compiled_for_guest(const struct build *build, const char *path);

#endif
