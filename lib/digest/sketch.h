/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A sketch of a routine is its instructions and its graph, which tell loads from stores and which
 * access precedes an instruction. It needs no debug info, so symbols tell the routine's parts.
 */
#ifndef LIB_DIGEST_SKETCH_H
#define LIB_DIGEST_SKETCH_H

#include "lib/answer/rows.h"
#include "lib/elf/image.h"

struct analyst;

/* The code of the symbols NAME and NAME.cold. With namesakes, a part is in several pairs. */
struct cold_pair {
	uint64_t key; /* the start of the part by which its list is sorted */
	struct range hot, cold;
};

typedef VEC(struct cold_pair) cold_pair_vec;

/* A zeroed struct is empty. */
struct cold_parts {
	cold_pair_vec by_hot, by_cold;
	bool found;
};

/* Finds the cold parts of @image, once. Returns false when memory runs out. */
must_check bool cold_parts_find(struct cold_parts *parts, const struct image *image);
void cold_parts_free(struct cold_parts *parts);
/* The function that @part was split from; or @part itself. */
struct range hot_part_of(const struct cold_parts *parts, const struct image *image,
			 struct range part);

/* As analyse(), for the routine that starts with @hot. The rows have no answers. */
must_check bool sketch(struct analyst *analyst, const struct cold_parts *cold_parts,
		       struct range hot, row_vec *rows);
/*
 * Call it after analyse(). It gives the analyst's code the graph that a sketch has, so that a
 * sample is shifted alike in all reports. False when memory runs out.
 */
must_check bool reduce_to_sketch(struct analyst *analyst);

#endif
