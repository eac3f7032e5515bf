/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Starts an emulated guest from the saved state of an earlier boot, which takes a tenth of the
 * time.
 */
#ifndef HARNESS_VM_RESUME_H
#define HARNESS_VM_RESUME_H

#include "harness/vm/vm.h"

enum resumption {
	RESUMED,
	/* The boot that was to be saved overran its limit, and its QEMU is still running. */
	BOOT_OVERRAN,
	/* Nothing is running. An ordinary boot will work, or will tell what is wrong. */
	CANNOT_RESUME,
};

/* Saves the state first if the cache lacks it. @exports has a struct export for each share. */
enum resumption vm_resume(struct vm *vm, const GArray *exports);

#endif
