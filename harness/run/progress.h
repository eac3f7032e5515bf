/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What the user sees while runs go on, each in a process of its own. A terminal gets one line for
 * each run, drawn again as it moves on, and everything that the runs print appears above those
 * lines.
 */
#ifndef HARNESS_RUN_PROGRESS_H
#define HARNESS_RUN_PROGRESS_H

#include "harness/support/system.h"

/* A run's progress lies in memory that the processes share. */
struct progress {
	char name[48], stage[48];
	unsigned int done, total, failed;
};

/* Call this before any run starts. */
struct progress *progress_add(const char *name, bool may_draw);
/* Whether the lines are drawn. Otherwise each stage and each group of tests prints a line. */
bool progress_is_drawn(void);

/* Sets the stage that the run's line shows. The run's own process calls it. */
void progress_stage(struct progress *progress, const char *stage);
/* Prints lines under the run's name, as plain text. */
G_GNUC_PRINTF(2, 3) void progress_say(const struct progress *progress, const char *pattern, ...);

/*
 * The first process calls these three. They print a line of a run's output, redraw the progress
 * lines, and draw those for the last time.
 */
void progress_relay(const char *line);
void progress_draw(void);
void progress_end(void);

#endif
