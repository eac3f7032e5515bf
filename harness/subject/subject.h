/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The project under test, as its subject file describes it. docs/subjects.md has the keys. */
#ifndef HARNESS_SUBJECT_SUBJECT_H
#define HARNESS_SUBJECT_SUBJECT_H

#include "harness/subject/driver.h"

#define SUBJECT_FILE "dwarfscope.conf"

/* How one run's tests are built and found. A key that was not given is NULL or an empty list. */
struct recipe {
	/* The NAME of a section [run NAME], whose tests run on the host; NULL for the guests'. */
	const char *name;
	/* The line of that section's heading. */
	unsigned int line;
	const char *build;
	GStrv tests;
	/* These three are paths that may have $VARIABLES. */
	const char *list, *directory, *objects;
	/* Neither the whole gate nor a CI job needs this run on the host. */
	bool optional;
};

enum build_system {
	BUILD_COMMAND,
	BUILD_CMAKE,
	BUILD_MESON,
};

struct subject {
	const char *name;
	/* NULL if the subject file describes everything. */
	const struct driver *driver;
	/* The subject file, and the folder of the sources. */
	const char *file, *root;
	/* The line of each key in [subject]. */
	GHashTable *lines;
	const char *needs;
	GStrv sources, ignore, uses;
	GStrv arches, packages, tools, settings, kernel_config, shares;
	const char *setup, *configure, *before, *beside, *names, *debug, *collection, *append;
	GStrv exclude, carry, structs;
	const char *structs_build;
	struct recipe guest;
	/* struct recipe * */
	GPtrArray *host_runs;
	enum build_system system;
	unsigned int timeout, guests;
	bool in_place, compat, own_toolchain, tolerate, lazy_base, count_unbuilt, go_on,
		kill_mutants;
	/*
	 * A driver sets these two. @builds_kernel says that it builds the kernel, as it does unless
	 * KERNEL= names one. @repeated has its settings for a repro line, each after a space.
	 */
	bool builds_kernel;
	const char *repeated;

	GStrv gated, gated_per_guest, merged_floor, folder_floors, expected;
	const char *floors, *skips, *accuracy_floors;
	/* Whether the subject file names the floors or the skips, whose file must then exist. */
	bool needs_floors, needs_skips;
	/* @gated as a scope of reports/coverage.h. subject_enter() sets it. */
	const char *const *folders;
};

extern const struct subject *subject;

/* file.c. The error for a mistake starts with file:line. The subject's strings are never freed. */
struct subject *subject_read(const char *path, GError **error);
/* "FILE:LINE" of a key, for a message. */
const char *subject_place(const struct subject *of, const char *key);

/* subject.c */

/* Reads the subject that the settings name, and makes its root the working directory. */
void subject_enter(void);
/* Gives a subject that was just read its defaults, for the sources in @root. */
void subject_complete(struct subject *unfinished, const char *root);
/* The recipe of the host's run @name, or NULL. */
const struct recipe *subject_host_run(const struct subject *of, const char *name);
/* The architectures that the subject is for, as const struct arch *. */
GPtrArray *subject_arches(void);
/* Replaces each $NAME in @pattern by its value in @environment, which is NULL for our own. */
const char *expand(const char *pattern, GStrv environment);
/* An entry of a scope is "" for everything, a folder with its slash, or a file. */
static inline bool scope_entry_has(const char *entry, const char *path)
{
	if (!*entry)
		return !g_path_is_absolute(path);
	return g_str_has_suffix(entry, "/") ? g_str_has_prefix(path, entry) :
					      g_str_equal(path, entry);
}

/* The folders and files that @patterns match, as a scope; NULL-terminated. */
GPtrArray *subject_scope(GStrv patterns, const char *arch_folder);
/* A path in the subject's output folder. */
G_GNUC_PRINTF(1, 2) const char *out_path(const char *pattern, ...);

/* The path of the dwarfscope command, which is built and installed beside the harness. */
const char *dwarfscope_command(void);

/* The files of the failures that are expected of @name, an architecture or a host's run. */
GPtrArray *expected_paths(const char *name);

#endif
