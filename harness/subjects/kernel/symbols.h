/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A kernel's debug info, and what it is used for when a test fails. */
#ifndef HARNESS_SUBJECTS_KERNEL_SYMBOLS_H
#define HARNESS_SUBJECTS_KERNEL_SYMBOLS_H

#include "harness/run/run.h"

/* Returns @kernel's vmlinux with debug info, or NULL. Debian's is fetched if @may_fetch is set. */
const char *vmlinux_find(const struct kernel *kernel, bool may_fetch);

/* The hooks `decode` and `debug` of a driver. */
const char *symbols_decode(const struct run *run, const char *log, const char **note);
int symbols_debug(struct run *run);

#endif
