/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The structs of a C unit that begin with another one, or that hold a large one. A compiler
 * describes each type that the unit casts to, so one of these is what a pointer to that header is
 * cast to.
 */
#ifndef LIB_DWARF_IMPORT_RELATIVES_H
#define LIB_DWARF_IMPORT_RELATIVES_H

#include "lib/dwarf/import/home.h"

#define MAX_RELATIVES 128

/* A smaller header stands in too many structs for any of them to be likely. */
#define MIN_EMBEDDED_SIZE 128

struct relative {
	const struct type *type;
	uint32_t offset;    /* of the header; not 0 only if that has MIN_EMBEDDED_SIZE */
	uint64_t inherited; /* the bytes at its start that a smaller relative has too */
};

struct relatives {
	const struct relative *at;
	size_t count;
	bool are_known;	  /* The unit defines the header, and has no more than the limit. */
	bool is_embedded; /* A struct that is not listed holds the header after its start. */
};

/* Searches @unit only once. The result lasts as long as @unit. */
const struct relatives *relatives_of(struct home *home, struct unit_reader *unit,
				     const struct type *header);

/* The struct of @unit that repeats just the two links of @entry, of which @link is the first. */
const struct type *queue_head_of(struct home *home, struct unit_reader *unit,
				 const struct type *entry, const char *link);

#endif
