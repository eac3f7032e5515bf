/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Counts each instruction's accesses, and its misses in a model of a cache, in the file that
 * counts.h describes. The functions that are called while QEMU translates a block must not
 * run in parallel.
 */
#ifndef HARNESS_PLUGIN_COUNTING_H
#define HARNESS_PLUGIN_COUNTING_H

#include "harness/plugin/counts.h"
#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

/* Opens the file that the harness has prepared, or says why it cannot and returns NULL. */
struct counts_index *counting_open(const char *name);

/*
 * Tells whether the file of counts is still there. A daemon may outlive the harness and its file.
 */
bool counting_is_open(void);

/* Each returns the entry's place in the index. A region without a file has an empty @name. */
uint32_t counting_add_name(const char *name);
uint32_t counting_find_region(const struct region *region, const char *name);

/*
 * Registers the callbacks that count the accesses of @block. @region_of returns the region that an
 * instruction lies in. @is_alone promises that no other thread will run the block, and that there
 * will be no pause.
 */
void counting_watch(struct qemu_block *block, bool is_alone,
		    uint32_t (*region_of)(const struct qemu_insn *insn));

/* Starts a new phase, in which each thread takes a new sheet at its next block. */
void counting_next_phase(void);
/* During a pause, accesses still go through the cache. */
void counting_pause(bool pauses);
/* Releases the sheet and the cache of the calling thread, which is about to end. */
void counting_end_thread(void);

/* Sets the command name for the sheets that this process takes from now on. */
void counting_set_comm(const char *name);

#pragma GCC visibility pop

#endif
