/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Keeps the programs that a profiled program executes under QEMU, which would run them natively. */
#ifndef HARNESS_PLUGIN_EXEC_H
#define HARNESS_PLUGIN_EXEC_H

#include "harness/plugin/counting.h"

#pragma GCC visibility push(hidden)

/* @name is QEMU's for its target. The @words that start it lie in the index, up to an empty one. */
void exec_init(const char *name, struct counts_index *index, uint32_t words);
/* If the system call is execve(), executes QEMU with its program. Otherwise it returns. */
void exec_follow(int64_t number, uintptr_t guest_base, const uint64_t arguments[3]);

#pragma GCC visibility pop

#endif
