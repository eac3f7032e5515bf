/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds the file behind a program's code under qemu-user. Callers must not run in parallel. */
#ifndef HARNESS_PLUGIN_MAPPINGS_H
#define HARNESS_PLUGIN_MAPPINGS_H

#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

/*
 * Returns the number of the region that holds the program's @address, whose host address is @host.
 */
uint32_t mappings_find(uint64_t address, uintptr_t host);
/* Forgets the mappings in a range, which the program may have unmapped or replaced. */
void mappings_forget(uint64_t start, uint64_t size);

#pragma GCC visibility pop

#endif
