/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The jumps that a kernel makes only at run time: static keys, fix-ups and alternatives. */
#ifndef LIB_TYPES_KERNEL_EDGES_H
#define LIB_TYPES_KERNEL_EDGES_H

#include "lib/object/image.h"

struct kernel_edge {
	uint64_t from, to;
};

struct kernel_edges {
	VEC(struct kernel_edge) list; /* by @from; empty for a user program */
};

must_check bool kernel_edges_read(struct kernel_edges *edges, const struct image *image);

#endif
