/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds the files that a guest's pages of code came from, by their contents. */
#ifndef HARNESS_PROFILE_PAGES_H
#define HARNESS_PROFILE_PAGES_H

#include "harness/profile/counts.h"

/* A file's segment of code, at the addresses where the guest had it. */
struct placement {
	const char *path;
	uint64_t start, end, offset;
	/* How many pages the segment matches, and the index of its folder in the list. */
	unsigned int pages, folder;
};

struct page {
	const struct region *region;
	/* NULL if no file has the page. */
	struct placement *placement;
};

/*
 * Sets the placements of @pages, which are struct page *, from the programs and libraries below
 * @folders. A file in an earlier folder is preferred. Returns a table that owns the placements.
 */
GHashTable *pages_place(const GPtrArray *pages, const GPtrArray *folders, const struct arch *arch);

#endif
