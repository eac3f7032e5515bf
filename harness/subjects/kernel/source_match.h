/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Whether a source file is the one from which a vmlinux was built. */
#ifndef HARNESS_SUBJECTS_KERNEL_SOURCE_MATCH_H
#define HARNESS_SUBJECTS_KERNEL_SOURCE_MATCH_H

#include "harness/subjects/kernel/line_table.h"

/* Returns the evidence that @vmlinux was not built from the present @source->path, or NULL. */
const char *source_mismatch(const struct source_lines *source, const char *vmlinux);

#endif
