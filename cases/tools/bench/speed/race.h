/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Measures the two jobs of a row side by side. */
#ifndef CASES_TOOLS_BENCH_SPEED_RACE_H
#define CASES_TOOLS_BENCH_SPEED_RACE_H

#include <glib.h>

#include "cases/tools/bench/speed/rows.h"

struct track {
	GStrv files; /* "NAME=PATH" */
	int rounds;
	gboolean verbose;
};

/* The least of each figure over all rounds. */
struct result {
	double peer[FIGURE_COUNT], ours[FIGURE_COUNT];
	bool has_peer; /* false if the peer is perf, and no perf was given */
};

/* Prints the path of each file that @row uses, except those of commands in the PATH. */
void print_needs(const struct track *track, const struct row *row);

bool race(const struct track *track, const struct row *row, struct result *result, GError **error);

#endif
