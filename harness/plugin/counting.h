/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Counts each instruction's accesses, and its misses in a model of a cache, in the file of
 * counts.h. The calls that a translation makes must not run in parallel.
 */
#ifndef HARNESS_PLUGIN_COUNTING_H
#define HARNESS_PLUGIN_COUNTING_H

#include "harness/plugin/counts.h"
#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

/* Opens the file that the harness has prepared, or says why it cannot and returns NULL. */
struct counts_index *counting_open(const char *name);

/* False once the harness has gone, which a daemon may outlive. */
bool counting_is_open(void);

/* Each returns the entry's place in the index. A region without a file has an empty @name. */
uint32_t counting_add_name(const char *name);
uint32_t counting_find_region(const struct region *region, const char *name);

/*
 * Has the accesses of @block counted. @region_of tells the region that an instruction lies in.
 * @is_alone promises that no other thread will run the block, and that there will be no pause.
 */
void counting_watch(struct qemu_block *block, bool is_alone,
		    uint32_t (*region_of)(const struct qemu_insn *insn));

/* Each thread takes a new sheet at its next block. */
void counting_next_phase(void);
/* During a pause, accesses still go through the cache. */
void counting_pause(bool pauses);
/* Call it in a thread that ends. */
void counting_end_thread(void);

/* The command name of this process's later sheets. */
void counting_set_comm(const char *name);

#pragma GCC visibility pop

#endif
