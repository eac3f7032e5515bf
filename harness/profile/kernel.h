/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Where a guest's kernel and its modules lay, and which build that was. */
#ifndef HARNESS_PROFILE_KERNEL_H
#define HARNESS_PROFILE_KERNEL_H

#include "harness/profile/perf_data.h"

struct running_kernel {
	const char *release;
	struct binary core;
	/* struct mapping, with the core's first. It is empty if the guest did not tell. */
	GArray *mappings;
};

/* Reads what init's describe_kernel left in @folder, and keeps its symbols, and @vmlinux if any. */
void running_kernel_read(struct running_kernel *running, const char *folder, const char *vmlinux);
bool running_kernel_holds(const struct running_kernel *running, uint64_t address);

#endif
