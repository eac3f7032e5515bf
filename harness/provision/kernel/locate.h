/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds the files of the kernel that a word of KERNEL= names. */
#ifndef HARNESS_PROVISION_KERNEL_LOCATE_H
#define HARNESS_PROVISION_KERNEL_LOCATE_H

#include "harness/provision/provision.h"

struct kernel_files {
	/* The entry in the cache, for one of Debian's kernels; or NULL. */
	const char *entry;
	const char *image;
	/* The configuration beside the image, and the modules' folder; NULL if unknown. */
	const char *config, *modules;
};

/* A Debian kernel must have been fetched. */
struct kernel_files kernel_locate(const struct kernel *kernel);

#endif
