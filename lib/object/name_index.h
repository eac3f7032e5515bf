/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Narrows a search by name to the few symbols of an image's code that it may fit. */
#ifndef LIB_OBJECT_NAME_INDEX_H
#define LIB_OBJECT_NAME_INDEX_H

#include "lib/elf/image.h"
#include "lib/object/name_search.h"

/*
 * A plain symbol fits only a name with its stem: what precedes the suffix of a clone, or
 * parameters. Those symbols are in a hash table. A mangled or scoped symbol may fit by any of its
 * parts, so each search looks at all of those. A zeroed index is filled by its first search.
 */
struct name_index {
	uint32_t *first;    /* of each chain: a symbol's position plus 1, or 0 for none */
	uint32_t *next;	    /* the same, for each symbol */
	size_t mask;	    /* chain @mask + 1 has the mangled and the scoped symbols */
	unsigned int scans; /* for an exact name, before it was filled */
};

/*
 * Adds to @search, in address order, the symbols in the code that fit it; with @exact, only those
 * that are spelled as its name is. The key of each is @first_key plus its position.
 */
void name_index_offer(struct name_index *index, const struct image *image,
		      struct name_search *search, bool exact, uint64_t first_key);
void name_index_free(struct name_index *index);

#endif
