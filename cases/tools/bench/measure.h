/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Runs a resolver on a file: what it costs, and how many of the file's operands it types. */
#ifndef CASES_TOOLS_BENCH_MEASURE_H
#define CASES_TOOLS_BENCH_MEASURE_H

#include "cases/tools/bench/operands.h"
#include "cases/tools/bench/timed.h"

struct share {
	size_t typed, total;
};

struct measurement {
	struct share all, non_stack;
	struct cost cost;
};

/* Runs dwarfscope on the whole file, and counts its answers for @operands. */
bool measure_dwarfscope(const char *dwarfscope, const char *path, GArray *operands,
			struct measurement *result, GError **error);

/* The status of timeout(1), which comes as a G_SPAWN_EXIT_ERROR. */
#define EXIT_TIMED_OUT 124

/* Asks @perf about just @operands, and stops it after @limit seconds unless that is 0. */
bool measure_perf(const char *askperf, const char *perf, const char *path, int limit,
		  GArray *operands, struct measurement *result, GError **error);

#endif
