/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What the prototype of an inlined function shows. The debug info does not record casts, but
 * programs often wrap a cast in a small function, and the debug info has that function's types.
 */
#ifndef LIB_DWARF_ACCESSOR_H
#define LIB_DWARF_ACCESSOR_H

#include "lib/dwarf/import/home.h"

#define MAX_ACCESSOR_OBJECTS 4

/* The types in it may be only declarations. */
struct accessor {
	const struct type *result; /* the aggregate that it returns a pointer to, or NULL */
	/* The types that its pointer parameters point to. */
	const struct type *objects[MAX_ACCESSOR_OBJECTS];
	unsigned int object_count;
	bool finds_container; /* it has the void pointer of a container_of() */
	bool takes_memory;    /* it has a void pointer, and no pointer to an aggregate */
};

/* Describes the function of the inlined @call. NULL if its prototype shows nothing of use. */
const struct accessor *accessor_of(struct home *home, const struct entry *call);

#endif
