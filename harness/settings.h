/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The NAME=VALUE words of the command line. docs/harness.md says what each one means. */
#ifndef HARNESS_SETTINGS_H
#define HARNESS_SETTINGS_H

#include "harness/support/system.h"

struct settings {
	/* Each of these is NULL unless it was given. */
	const char *arch, *bad, *base, *cases, *command, *good, *history, *kernel, *kernel_config;
	const char *ksrc, *modules, *record, *subject, *append, *share;
	const char *mutate;
	/* MUTANTS=, or 0; and SEED=. */
	unsigned int mutants, seed;
	const char *history_branch, *history_remote, *accel;
	/*
	 * The folder of O=. Once the subject is known, this is the subject's own folder in there.
	 */
	const char *out;
	/* Whether a driver chose that folder, for this subject alone. */
	bool out_is_chosen;
	/* The folder that the user called us in. */
	const char *start;
	/* SHARD=k/n; both are 0 for a whole run. */
	unsigned int shard, shards;
	unsigned int cpus, megabytes, guests, repeat, jobs;
	double scale, boot_limit, patience;
	bool verbose, gdb, fail_fast, profile, history_append;
	/* How the user calls us, for the commands that we suggest: "make" or our own name. */
	const char *program;
	/* The settings that a repro line must repeat, each after a space. */
	const char *repeated;
};

extern struct settings settings;

/* Takes one NAME=VALUE. */
void settings_add(const char *word);
/* Fills the struct, from those words and from the environment. */
void settings_parse(void);
/* The value that was given for any name, also one that only a subject knows; or NULL. */
const char *setting(const char *name);
/*
 * Refuses a setting that is neither the harness's nor among the subject's @own. Exports the
 * subject's settings, and removes the harness's from the environment, since tests and builds may
 * run make or the harness again.
 */
void settings_settle(GStrv own);

/* Makes a path that the user gave absolute, starting from the folder that they called us in. */
const char *from_start(const char *path);

/* @word as a shell needs it, with quotes only if it needs any. */
const char *shell_word(const char *word);

#endif
