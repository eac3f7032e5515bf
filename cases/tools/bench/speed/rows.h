/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The rows of `make bench-speed`: what is run, beside what, and the target. */
#ifndef CASES_TOOLS_BENCH_SPEED_ROWS_H
#define CASES_TOOLS_BENCH_SPEED_ROWS_H

#include <stdbool.h>

enum figure {
	FIGURE_NONE,
	FIGURE_CPU,
	FIGURE_WALL,
	FIGURE_MEMORY,
	FIGURE_CALL, /* the microseconds that the command itself prints */
	FIGURE_COUNT
};

/* Commands are lines for sh, in which {NAME} stands for the file of that name. */
struct job {
	const char *command;
	const char *expected; /* a regular expression that the output must hold */
	const char *after;    /* an untimed command that fills the cache first; or NULL */
	bool must_fill_cache;
};

/* Our figure must not exceed @limit, or if that is 0, the peer's figure times @factor. */
struct target {
	enum figure figure;
	double factor, limit;
};

struct row {
	const char *name;
	const char *peer_name; /* NULL for the older commit */
	struct job peer, ours;
	struct target targets[2];
};

/* The last row has no name. */
extern const struct row rows[];

#endif
