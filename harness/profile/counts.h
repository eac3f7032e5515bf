/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Prepares the file in which the plugin counts, and reads it back. */
#ifndef HARNESS_PROFILE_COUNTS_H
#define HARNESS_PROFILE_COUNTS_H

#include "harness/plugin/counts.h"
#include "harness/provision/provision.h"
#include "harness/support/macros.h"

struct counts {
	int file;
	struct counts_index *index;
	/* The plugin's option that names the file. */
	const char *option;
};

/* What one thread did at an instruction that accessed memory. */
struct count {
	struct site site;
	struct counter counter;
};

struct thread_counts {
	struct sheet_header header;
	/* struct count, by region and address */
	GArray *counts;
};

/* Makes the file in memory. The simulated cache is that of D1=, or else the usual one of @arch. */
struct counts *counts_new(const struct arch *arch);
void counts_free(struct counts *counts);
/* Returns where the name starts in the index. Names that are added in turn follow each other. */
uint32_t counts_add_name(struct counts *counts, const char *name);
/* Why the plugin could not count everything, or NULL. */
const char *counts_failure(const struct counts *counts);
/* Returns an array of struct thread_counts *, sorted by process, phase and thread. */
GPtrArray *counts_read(const struct counts *counts);

#endif
