// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The hash tables of table.h. */
#include "util/table.h"

#include <libiberty/hashtab.h>

static hashval_t hash_key(const void *entry)
{
	return (hashval_t)hash_number(0, *(const uint64_t *)entry);
}

static int same_key(const void *a, const void *b)
{
	return *(const uint64_t *)a == *(const uint64_t *)b;
}

/* hashtab counts its searches without a lock, so threads cannot share a table even to read it. */
void *table_find(const struct table *table, uint64_t key)
{
	return table->slots ? htab_find_with_hash(table->slots, &key, hash_key(&key)) : NULL;
}

bool table_add(struct table *table, uint64_t *entry)
{
	void **slot;

	if (!table->slots)
		table->slots = htab_create_alloc(256, hash_key, same_key, NULL, calloc, free);
	if (!table->slots)
		return false;
	slot = htab_find_slot_with_hash(table->slots, entry, hash_key(entry), INSERT);
	if (slot)
		*slot = entry;
	return slot != NULL;
}

void table_free(struct table *table)
{
	if (table->slots)
		htab_delete(table->slots);
	table->slots = NULL;
}
