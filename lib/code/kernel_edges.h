/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The code that a kernel reaches only at run time: static keys, fix-ups and alternatives. */
#ifndef LIB_CODE_KERNEL_EDGES_H
#define LIB_CODE_KERNEL_EDGES_H

#include "lib/elf/image.h"

struct kernel_edge {
	uint64_t from, to;
};

/* Code with an access, which an alternative copies to @site. No two overlap. */
struct replacement {
	uint64_t start, end, site;
};

typedef VEC(struct replacement) replacement_vec;

struct kernel_edges {
	replacement_vec replacements, sites; /* one list, sorted by @start and by @site */
	VEC(struct kernel_edge) list;	     /* by @from; empty for a user program */
};

/* @edges must be zeroed. False when memory runs out. */
must_check bool kernel_edges_read(struct kernel_edges *edges, const struct image *image);
void kernel_edges_free(struct kernel_edges *edges);

#endif
