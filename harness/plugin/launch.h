/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Turns a call of execve() into one of qemu-user. The harness does that for the command, and the
 * plugin for each program that the command starts.
 */
#ifndef HARNESS_PLUGIN_LAUNCH_H
#define HARNESS_PLUGIN_LAUNCH_H

#include <limits.h>

#include "util/arena.h"

#pragma GCC visibility push(hidden)

struct launch {
	/* The caller sets these. For a script, launch_resolve() changes the first two. */
	const char *path;
	const char *const *argv, *const *environment;
	/* launch_resolve() sets these, from the ELF header. */
	unsigned int machine, bits;
	struct arena arena;
};

/* Finds the ELF file that the kernel would run, and its real path. Returns 0 or an errno. */
int launch_resolve(struct launch *launch);
/* Executes the command line @qemu with the program appended. Returns only if that fails. */
void launch_execute(struct launch *launch, const char *const *qemu);

#pragma GCC visibility pop

#endif
