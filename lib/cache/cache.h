/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The cache of analyses is a private folder with one entry for each file, which holds its digests.
 * Nothing here fails. An entry that cannot be read counts as missing, and one that cannot be
 * written is left out.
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
	uint64_t name;	  /* names the entry, so a changed file replaces its old entry */
	uint64_t content; /* a hash of everything that the answers depend on */
};

/* Returns false if this library has no build id, which is needed to tell its versions apart. */
bool cache_key_of(const struct image *image, struct cache_key *key);
/* Returns a hash, never 0, of the listed peers and of the debug info of the consulted ones. */
uint64_t cache_key_of_peers(const struct peers *peers);

#endif
