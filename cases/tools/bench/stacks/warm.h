/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a frame costs once all files are open and all caches filled: ours, and bare libdwfl's. */
#ifndef CASES_TOOLS_BENCH_STACKS_WARM_H
#define CASES_TOOLS_BENCH_STACKS_WARM_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct frame_cost {
	uint64_t frames;
	double nanoseconds; /* of CPU time, for each */
};

struct warm_result {
	uint64_t samples;
	uint64_t
		differing; /* samples for which our two routes give other frames, or another stop */
	struct frame_cost rules, libdwfl;
};

/* Measures the recording's first process, which must have this machine's byte order. */
bool measure_warm(const char *recording, unsigned int rounds, struct warm_result *result,
		  GError **error);

#endif
