/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Line coverage of a kernel as it is, from the QEMU plugin and the line table of its vmlinux.
 * docs/kernel-coverage.md has the rules. Results last as long as the process.
 */
#ifndef HARNESS_SUBJECTS_KERNEL_TRACE_H
#define HARNESS_SUBJECTS_KERNEL_TRACE_H

#include "harness/support/system.h"

struct trace;

/* Of several verdicts on a line, the greatest holds. */
enum line_verdict {
	LINE_UNCOVERED,
	LINE_NO_VERDICT,
	LINE_COVERED,
};

/* What a guest ran between two calls of marker_send(). */
struct segment {
	/* Guests count from 0, in the order of the calls of trace_read(). */
	unsigned int guest;
	/* 0 is the boot. The last segment is what followed the last marker. */
	unsigned int index;
};

struct traced_line {
	unsigned int number;
	/* Over all the guests that have been read. */
	enum line_verdict verdict;
	/* NULL if unknown, as in assembly. */
	const char *function;
	/* The struct segment of each segment that covered the line, in order. */
	GArray *segments;
};

/*
 * Plans to trace the source files @paths, which are relative to the kernel's root, our working
 * directory. The plan is a file in @folder.
 */
struct trace *trace_plan(const char *vmlinux, const GPtrArray *paths, const char *folder,
			 GError **error);

/* The value of -plugin for an emulated guest that boots afresh. Its output goes below @work. */
const char *trace_option(const struct trace *trace, const char *work);

/*
 * Adds the output of the guest of @work, once its QEMU has ended in whatever way. It fails if the
 * guest sent a marker from a kernel that is not our vmlinux.
 */
bool trace_read(struct trace *trace, const char *work, GError **error);

/*
 * The lines of the planned file @path that have code in vmlinux, as struct traced_line, by number.
 * It is empty if the file has none. An executable line can be absent, as most `break`s are.
 */
const GArray *trace_lines(const struct trace *trace, const char *path);

/*
 * Returns why vmlinux was evidently not built from the planned file @path as it is now, or NULL.
 * The text can follow "VMLINUX was not built from PATH: ".
 */
const char *trace_mismatch(const struct trace *trace, const char *path);

#endif
