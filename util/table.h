/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Hash tables from a 64-bit key to a pointer. The table does not own what the pointers lead to.
 * A zeroed table is empty.
 */
#ifndef UTIL_TABLE_H
#define UTIL_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "util/arena.h"

struct table_slot {
	uint64_t key;
	void *entry;
};

struct table {
	struct table_slot *slots;
	size_t mask, count;
	struct arena *arena; /* If it is set, it holds the slots, and the table needs no freeing. */
};

/* @hash is multiplied first, since pairs of small numbers often have the same exclusive or. */
static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
	hash = (hash * UINT64_C(0xd6e8feb86659fd93) ^ number) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* The slot that holds @key, or else the empty one that would. The table must have slots. */
static inline struct table_slot *table_slot_for(const struct table *table, uint64_t key)
{
	size_t at = (size_t)hash_number(0, key) & table->mask;

	while (table->slots[at].entry && table->slots[at].key != key)
		at = (at + 1) & table->mask;
	return &table->slots[at];
}

static inline void *table_find(const struct table *table, uint64_t key)
{
	return table->slots ? table_slot_for(table, key)->entry : NULL;
}

/* Replaces an entry with the same key. False when memory runs out, which also marks the arena. */
bool table_put(struct table *table, uint64_t key, const void *entry);

/* As table_put(), for an entry whose first member is its key. */
must_check static inline bool table_add(struct table *table, const uint64_t *entry)
{
	return table_put(table, *entry, entry);
}

void table_free(struct table *table);

/* FNV-1a. Hashing one text onto the hash of another gives the hash of the two joined. */
#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; *text; text++)
		hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
	return hash;
}

/*
 * Several times faster than hash_text() on long names. Unlike with hash_text(), hashing two texts
 * in turn does not give the hash of the two joined.
 */
uint64_t hash_string(uint64_t hash, const char *text);

#endif
