/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Narrows a search by name to the few symbols of an image's code that it may fit. */
#ifndef LIB_OBJECT_NAME_INDEX_H
#define LIB_OBJECT_NAME_INDEX_H

#include "lib/elf/image.h"
#include "lib/object/name_search.h"

/*
 * The stem of a name is the text before a clone's suffix or the parameters. A plain symbol can
 * match only a name with the same stem, so such symbols are in a hash table. A mangled or scoped
 * symbol may match by any of its parts, so every search looks at all of those. A zeroed index is
 * filled by its first search.
 */
struct name_index {
	uint32_t *first;    /* the head of each chain: a symbol's position plus 1, or 0 */
	uint32_t *next;	    /* each symbol's successor in its chain, in the same form */
	size_t mask;	    /* chain @mask + 1 has the mangled and the scoped symbols */
	unsigned int scans; /* linear scans for an exact name while the index was empty */
};

/*
 * Adds the matching code symbols to @search, in address order. With @exact, adds only those that
 * are spelled exactly as the name. Each key is @first_key plus the symbol's position.
 */
void name_index_offer(struct name_index *index, const struct image *image,
		      struct name_search *search, bool exact, uint64_t first_key);
void name_index_free(struct name_index *index);

#endif
