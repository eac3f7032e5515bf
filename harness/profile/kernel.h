/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads where a guest's kernel and its modules were loaded, and which build the kernel was. */
#ifndef HARNESS_PROFILE_KERNEL_H
#define HARNESS_PROFILE_KERNEL_H

#include "harness/profile/perf_data.h"

struct running_kernel {
	const char *release;
	struct binary core;
	/* An array of struct mapping, with the core kernel first. It is empty without kallsyms. */
	GArray *mappings;
};

/*
 * Reads what init's describe_kernel left in @folder. Copies the kernel's symbols to perf's cache,
 * and @vmlinux too unless that is NULL.
 */
void running_kernel_read(struct running_kernel *running, const char *folder, const char *vmlinux);
bool running_kernel_holds(const struct running_kernel *running, uint64_t address);

#endif
