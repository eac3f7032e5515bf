// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The hash tables of table.h, with open addressing. libiberty's hashtab calls a function and reads
 * the entry for each probe, which took a twelfth of the time to analyse a whole file.
 */
#include "util/table.h"

#include "util/bytes.h"

static bool grow(struct table *table)
{
	struct table larger = { .mask = table->slots ? table->mask * 2 + 1 : 31,
				.count = table->count,
				.arena = table->arena };

	larger.slots = table->arena ? arena_new(table->arena, struct table_slot, larger.mask + 1) :
				      calloc(larger.mask + 1, sizeof(*larger.slots));
	if (!larger.slots)
		return false;
	for (size_t i = 0; table->slots && i <= table->mask; i++)
		if (table->slots[i].entry)
			*table_slot_for(&larger, table->slots[i].key) = table->slots[i];
	if (!table->arena)
		free(table->slots);
	*table = larger;
	return true;
}

bool table_put(struct table *table, uint64_t key, const void *entry)
{
	struct table_slot *slot;

	if ((!table->slots || table->count > table->mask / 2) && !grow(table))
		return false;
	slot = table_slot_for(table, key);
	table->count += !slot->entry;
	*slot = (struct table_slot){ key, (void *)entry };
	return true;
}

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}

/* With one round, a change in a word's last byte could be undone by a change in the next word. */
static uint64_t hash_word(uint64_t hash, uint64_t word)
{
	return hash_number(hash_number(hash, word), 0);
}

uint64_t hash_string(uint64_t hash, const char *text)
{
	const uint8_t *bytes = (const uint8_t *)text;
	size_t length = strlen(text);

	hash = hash_number(hash, length);
	if (length < 4)
		return hash_word(hash, bytes_load(bytes, (unsigned int)length, false));
	if (length < 8)
		return hash_word(hash, bytes_load(bytes, 4, false) << 32 |
					       bytes_load(bytes + length - 4, 4, false));
	for (size_t at = 0; at + 8 < length; at += 8)
		hash = hash_word(hash, bytes_load(bytes + at, 8, false));
	return hash_word(hash, bytes_load(bytes + length - 8, 8, false));
}
