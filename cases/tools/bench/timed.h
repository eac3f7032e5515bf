/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Runs one command for a benchmark, and tells what it cost. */
#ifndef CASES_TOOLS_BENCH_TIMED_H
#define CASES_TOOLS_BENCH_TIMED_H

#include <glib.h>
#include <stdbool.h>

struct cost {
	double wall_seconds, cpu_seconds;
	double peak_megabytes;
};

/* The path of a temporary folder, which stands for XDG_CACHE_HOME. Freeing it removes it. */
typedef char CacheHome;

CacheHome *cache_home_new(GError **error);
void cache_home_free(CacheHome *home);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheHome, cache_home_free)

/* Opens a nameless file on disk, since a kernel's rows would not fit a small machine's memory. */
int scratch_file(GError **error);

/*
 * Runs @command with the cache @home, or with an empty one if that is NULL. @input may be -1.
 * Returns the command's output, to be read from its start. If the command fails or prints nothing,
 * the result is NULL, and @error has its standard error, which is otherwise dropped.
 */
GIOChannel *run_timed(const char *const *command, int input, const CacheHome *home,
		      struct cost *cost, GError **error);

#endif
