// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A radix sort of the keys, from their highest bits that differ. qsort() only settles the ties. */
#include "util/sort.h"

#include <string.h>

#define MIN_DEALT 16
#define MAX_DIGIT_BITS 8

struct card {
	uint64_t key;
	size_t item;
};

static void insert_each(struct card *cards, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct card card = cards[i];
		size_t at = i;

		for (; at && cards[at - 1].key > card.key; at--)
			cards[at] = cards[at - 1];
		cards[at] = card;
	}
}

static unsigned int bit_length(uint64_t number)
{
	return number ? 64 - (unsigned int)__builtin_clzll(number) : 0;
}

/* Deals the cards into piles, and those again, until each is small. The piles are in order. */
static void deal(struct card *cards, struct card *spare, size_t count)
{
	unsigned int bits = min(bit_length(count), MAX_DIGIT_BITS), shift;
	size_t next[(1 << MAX_DIGIT_BITS) + 1], piles = (size_t)1 << bits;
	uint64_t low = UINT64_MAX, high = 0;

	for (size_t i = 0; i < count; i++) {
		low = min(low, cards[i].key);
		high = max(high, cards[i].key);
	}
	if (low == high)
		return;
	shift = max(bit_length(high - low), bits) - bits;
	memset(next, 0, (piles + 1) * sizeof(*next));
	for (size_t i = 0; i < count; i++)
		next[((cards[i].key - low) >> shift) + 1]++;
	for (size_t pile = 1; pile < piles; pile++)
		next[pile] += next[pile - 1];
	for (size_t i = 0; i < count; i++)
		spare[next[(cards[i].key - low) >> shift]++] = cards[i];
	memcpy(cards, spare, count * sizeof(*cards));
	for (size_t pile = 0, start = 0; pile < piles; start = next[pile++])
		if (next[pile] - start >= MIN_DEALT)
			deal(cards + start, spare, next[pile] - start);
}

static void settle_ties(char *items, const struct card *cards, size_t count, size_t size,
			sort_order_fn *order)
{
	for (size_t first = 0, end; first < count; first = end) {
		bool settled = true;

		for (end = first + 1; end < count && cards[end].key == cards[first].key; end++)
			settled =
				settled && order(items + (end - 1) * size, items + end * size) <= 0;
		if (!settled)
			qsort(items + first * size, end - first, size, order);
	}
}

void sort_by_key(void *items, size_t count, size_t size, size_t key_offset, sort_order_fn *order)
{
	size_t spare_size = max(size, sizeof(struct card));
	cleanup_free struct card *cards = NULL;
	char *spare;

	if (count < 2)
		return;
	cards = reallocarray(NULL, count, sizeof(*cards) + spare_size);
	if (!cards) {
		qsort(items, count, size, order);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		memcpy(&cards[i].key, (char *)items + i * size + key_offset, sizeof(uint64_t));
		cards[i].item = i;
	}
	if (count >= MIN_DEALT)
		deal(cards, cards + count, count);
	insert_each(cards, count);
	spare = memcpy(cards + count, items, count * size);
	for (size_t i = 0; i < count; i++)
		memcpy((char *)items + i * size, spare + cards[i].item * size, size);
	settle_ties(items, cards, count, size, order);
}
