/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A kernel's configuration, or a fragment of one. */
#ifndef HARNESS_HOST_KERNEL_CONFIG_H
#define HARNESS_HOST_KERNEL_CONFIG_H

#include <glib.h>

struct config {
	char *origin;
	char *release;	    /* as its heading has it; or NULL */
	GPtrArray *options; /* those that are on, in order, with their CONFIG_ */
	GHashTable *values; /* of each, "y" or "m" */
};

struct config *config_read(const char *path);
/* Without the part that a comment "# Optional" starts. */
struct config *config_read_required(const char *path);
/* The copy that CONFIG_IKCONFIG puts into an image that is not compressed; or NULL. */
struct config *config_embedded(GBytes *image, const char *path);
void config_free(struct config *config);

/* 'y', 'm' or 'n'. */
char config_value(const struct config *config, const char *option);

#endif
