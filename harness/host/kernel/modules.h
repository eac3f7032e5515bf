/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Picks modules from a folder: an installed set or a kernel's build, so with or without depmod. */
#ifndef HARNESS_HOST_KERNEL_MODULES_H
#define HARNESS_HOST_KERNEL_MODULES_H

#include <glib.h>
#include <stdbool.h>

struct modules {
	const char *folder;
	const char *out;
	GHashTable *paths; /* by name: where the module is, as a GPtrArray */
	GHashTable *seen;
	unsigned int copied;
};

void modules_open(struct modules *modules, const char *folder, const char *out);
/* Copies a module after those that it depends on, numbered in that order. False if it is absent. */
bool modules_copy(struct modules *modules, const char *name);
void modules_close(struct modules *modules);

#endif
