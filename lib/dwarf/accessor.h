/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What the prototype of an inlined function shows. The debug info has no casts, but programs wrap
 * theirs in small functions, whose types it keeps.
 */
#ifndef LIB_DWARF_ACCESSOR_H
#define LIB_DWARF_ACCESSOR_H

#include "lib/dwarf/import/home.h"

#define MAX_ACCESSOR_OBJECTS 4

/* Its types may be only declarations. */
struct accessor {
	const struct type *result; /* the aggregate that it returns a pointer to, or NULL */
	const struct type *objects[MAX_ACCESSOR_OBJECTS]; /* that its parameters point to */
	unsigned int object_count;
	bool finds_container; /* it has the void pointer of a container_of() */
	bool takes_memory;    /* it has a void pointer, and no pointer to an aggregate */
};

/* For an inlined call, or NULL if it shows nothing. */
const struct accessor *accessor_of(struct home *home, const struct entry *call);

#endif
