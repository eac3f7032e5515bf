/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which file a program's code comes from, under qemu-user. The callers must not run in parallel. */
#ifndef HARNESS_PLUGIN_MAPPINGS_H
#define HARNESS_PLUGIN_MAPPINGS_H

#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

/* The number of the region that holds the program's @address, which is our @host. */
uint32_t mappings_find(uint64_t address, uintptr_t host);
/* Call it when the program may have replaced what it had at these addresses. */
void mappings_forget(uint64_t start, uint64_t size);

#pragma GCC visibility pop

#endif
