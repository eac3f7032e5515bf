/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The rules that turn what the probes saw into verdicts on the lines of one file. */
#ifndef HARNESS_SUBJECTS_KERNEL_TRACED_FILE_H
#define HARNESS_SUBJECTS_KERNEL_TRACED_FILE_H

#include "harness/subjects/kernel/line_table.h"
#include "harness/subjects/kernel/trace.h"

struct traced_file {
	const struct source_lines *source;
	/* The caller fills this in: the index of the probe of each of the source's rows. */
	guint *probes;
	/* struct traced_line */
	GArray *lines;
	/* One for each of @lines. */
	struct flow *flows;
};

struct traced_file *traced_file_new(const struct source_lines *source);
/* Adds a segment, of which @flags has a byte for each probe. */
void traced_file_judge(struct traced_file *file, const uint8_t *flags, struct segment segment);

#endif
