/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The cache of analyses: a private folder with one entry for each file, which holds its digests.
 * Nothing here fails. An entry that cannot be read is as none, and one that cannot be written is
 * left out.
 */
#ifndef LIB_CACHE_CACHE_H
#define LIB_CACHE_CACHE_H

#include "lib/digest/digest.h"

#define CACHE_MAX_BYTES (256 << 20)
#define CACHE_MAX_ENTRIES 1024
#define CACHE_MAX_ENTRY_BYTES (CACHE_MAX_BYTES / 4)

/* Fills @digests, which have no points yet, and returns whether their file has an entry. */
bool cache_load(const char *folder, struct digests *digests);
/*
 * Empties @digests if their answers rest on peers that have changed. Call it once between
 * cache_load() and the first use, when the peers are known.
 */
void cache_confirm(struct digests *digests);
/* Replaces the entry if @digests have changed, and returns whether it did. */
bool cache_save(const char *folder, struct digests *digests);
/* Removes the entries that were used longest ago, until the folder is within its bounds. */
void cache_trim(const char *folder);

/* key.c */
struct cache_key {
	uint64_t name;	  /* of the entry: a new state of the file takes the place of the old */
	uint64_t content; /* of all that the answers depend on */
};

/* False if our own code has no build id, which tells it from other versions. */
bool cache_key_of(const struct image *image, struct cache_key *key);
/* Of the files that are listed, and of the debug info of those that were consulted. It is not 0. */
uint64_t cache_key_of_peers(const struct peers *peers);

#endif
