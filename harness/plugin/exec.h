/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Emulates the programs that a profiled program executes. QEMU itself would run them natively. */
#ifndef HARNESS_PLUGIN_EXEC_H
#define HARNESS_PLUGIN_EXEC_H

#include "harness/plugin/counting.h"

#pragma GCC visibility push(hidden)

/*
 * @name is QEMU's name for its target. @words is the offset, in the names of @index, of the command
 * line that starts QEMU. An empty word ends that command line.
 */
void exec_init(const char *name, struct counts_index *index, uint32_t words);
/* If the system call is execve(), executes its program under a new QEMU. Otherwise returns. */
void exec_follow(int64_t number, uintptr_t guest_base, const uint64_t arguments[3]);

#pragma GCC visibility pop

#endif
