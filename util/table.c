// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The hash tables of table.h, with open addressing. libiberty's hashtab calls out and reads the
 * entry for each probe, which took a twelfth of the time of a whole file.
 */
#include "util/table.h"

static struct table_slot *slot_for(const struct table *table, uint64_t key)
{
	size_t at = (size_t)hash_number(0, key) & table->mask;

	while (table->slots[at].entry && table->slots[at].key != key)
		at = (at + 1) & table->mask;
	return &table->slots[at];
}

void *table_find(const struct table *table, uint64_t key)
{
	return table->slots ? slot_for(table, key)->entry : NULL;
}

static bool grow(struct table *table)
{
	struct table larger = { .mask = table->slots ? table->mask * 2 + 1 : 31,
				.count = table->count };

	larger.slots = calloc(larger.mask + 1, sizeof(*larger.slots));
	if (!larger.slots)
		return false;
	for (size_t i = 0; table->slots && i <= table->mask; i++)
		if (table->slots[i].entry)
			*slot_for(&larger, table->slots[i].key) = table->slots[i];
	free(table->slots);
	*table = larger;
	return true;
}

bool table_add(struct table *table, uint64_t *entry)
{
	struct table_slot *slot;

	if ((!table->slots || table->count > table->mask / 2) && !grow(table))
		return false;
	slot = slot_for(table, *entry);
	table->count += !slot->entry;
	*slot = (struct table_slot){ *entry, entry };
	return true;
}

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}
