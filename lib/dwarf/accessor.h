/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What the prototype of an inlined function shows. The debug info has no casts, but programs wrap
 * theirs in small functions, whose types it keeps.
 */
#ifndef LIB_DWARF_ACCESSOR_H
#define LIB_DWARF_ACCESSOR_H

#include "lib/typedb/type.h"

#define MAX_ACCESSOR_OBJECTS 4

struct accessor {
	uint64_t key;
	const struct dws_type *result; /* the aggregate that it returns a pointer to, or NULL */
	const struct dws_type *objects[MAX_ACCESSOR_OBJECTS]; /* that its parameters point to */
	unsigned int object_count;
	bool finds_container; /* it has the void pointer of a container_of() */
	bool takes_memory;    /* it has a void pointer, and no pointer to an aggregate */
};

/* For an inlined call, or NULL if it shows nothing. @key stands for its origin, unless it is 0. */
const struct accessor *accessor_of(struct debug *debug, Dwarf_Die *call, uint64_t key);

#endif
