/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The saved states of booted guests, in the cache. A state is a folder with the guest's `memory`,
 * its `devices` in QEMU's migration format, and the `console` of its boot.
 */
#ifndef HARNESS_VM_STATE_H
#define HARNESS_VM_STATE_H

#include "harness/provision/provision.h"

struct state {
	const char *folder, *memory, *devices, *console;
	int lock;
};

/*
 * Opens the state of the guest that the QEMU command @argv boots. Until state_close(), nobody else
 * changes it. If it is absent or damaged, this returns false, and the folder is empty and ours
 * alone.
 */
bool state_open(struct state *state, const struct kernel *kernel, const GPtrArray *argv);
/* Declares the files complete, and removes the states that have been unused for longest. */
void state_seal(const struct state *state);
/* Makes the next guest save the state anew. */
void state_discard(const struct state *state);
void state_close(struct state *state);

#endif
