/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The coverage of the changed files in one run. */
#ifndef HARNESS_SUBJECTS_KERNEL_MEASURE_H
#define HARNESS_SUBJECTS_KERNEL_MEASURE_H

#include "harness/run/run.h"
#include "harness/subjects/kernel/trace.h"
#include "reports/coverage.h"
#include "reports/outline.h"

/* The hooks `prepare`, `equip` and `collect` of a driver. */
void measure_prepare(const struct run *run);
void measure_equip(struct vm *vm);
void measure_collect(struct run *run, const GPtrArray *workers);

/* This stands in for a test's name on a line that ran during the boot. */
#define BOOT_NAME "the boot"

/* The names of what a guest ran, in order: the boot, and then its tests. */
GPtrArray *measure_segments(const char *worker);

/* gcov.c */

/* Adds the lines that the instrumented @objects have, all without a hit. */
bool gcov_add_blank(struct coverage *sum, const struct run *run, const GPtrArray *objects,
		    GError **error);
/*
 * Adds what a guest counted, and which test reached each line. Returns false if it
 * left no counters.
 */
bool gcov_add_guest(struct coverage *sum, const struct run *run, const char *worker,
		    GError **error);
/*
 * gcc has no counter for a `break` that is the whole body of an `if`, so this judges it by the
 * branches of the condition.
 */
void gcov_judge_breaks(struct source *source);

/* traced.c: @lines is from trace_lines(), and @segments has measure_segments() for each guest. */
void traced_add(struct coverage *coverage, const char *path, const GArray *lines,
		const GPtrArray *segments);

#endif
