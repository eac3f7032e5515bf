// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A radix sort in place, from the highest bits in which the keys differ. qsort() settles ties. */
#include "util/sort.h"

#include <string.h>

#define MIN_DEALT 8
#define MAX_DIGIT_BITS 8

struct deck {
	char *items;
	size_t size, key_offset;
	sort_order_fn *order;
};

static char *item(const struct deck *deck, size_t nth)
{
	return deck->items + nth * deck->size;
}

static uint64_t key_of(const struct deck *deck, size_t nth)
{
	uint64_t key;

	memcpy(&key, item(deck, nth) + deck->key_offset, sizeof(key));
	return key;
}

/* An item holds a uint64_t, so its size is a multiple of sizeof(long). */
static void swap(const struct deck *deck, size_t one, size_t other)
{
	char *a = item(deck, one), *b = item(deck, other), *end = a + deck->size;

	for (long word; a < end; a += sizeof(word), b += sizeof(word)) {
		memcpy(&word, a, sizeof(word));
		memcpy(a, b, sizeof(word));
		memcpy(b, &word, sizeof(word));
	}
}

static bool follows(const struct deck *deck, size_t one, size_t other)
{
	uint64_t a = key_of(deck, one), b = key_of(deck, other);

	return a == b ? deck->order(item(deck, one), item(deck, other)) > 0 : a > b;
}

static void insert_each(const struct deck *deck, size_t first, size_t end)
{
	for (size_t i = first + 1; i < end; i++)
		for (size_t at = i; at > first && follows(deck, at - 1, at); at--)
			swap(deck, at - 1, at);
}

static unsigned int bit_length(uint64_t number)
{
	return number ? 64 - (unsigned int)__builtin_clzll(number) : 0;
}

/* Orders the items by their pile, (key - @low) >> @shift, and sets where each pile @ends. */
static void deal(const struct deck *deck, size_t first, size_t end, uint64_t low,
		 unsigned int shift, size_t piles, size_t ends[])
{
	size_t next[1 << MAX_DIGIT_BITS];

	memset(ends, 0, piles * sizeof(*ends));
	for (size_t i = first; i < end; i++)
		ends[(key_of(deck, i) - low) >> shift]++;
	for (size_t pile = 0; pile < piles; pile++) {
		next[pile] = pile ? ends[pile - 1] : first;
		ends[pile] += next[pile];
	}
	for (size_t pile = 0; pile < piles; pile++) {
		while (next[pile] < ends[pile]) {
			size_t at = next[pile], home = next[(key_of(deck, at) - low) >> shift]++;

			if (home != at)
				swap(deck, at, home);
		}
	}
}

static void sort_range(const struct deck *deck, size_t first, size_t end)
{
	unsigned int bits = min(bit_length(end - first), MAX_DIGIT_BITS);
	size_t ends[1 << MAX_DIGIT_BITS], piles = (size_t)1 << bits;
	uint64_t low = UINT64_MAX, high = 0;

	if (end - first < MIN_DEALT) {
		insert_each(deck, first, end);
		return;
	}
	for (size_t i = first; i < end; i++) {
		low = min(low, key_of(deck, i));
		high = max(high, key_of(deck, i));
	}
	if (low == high) {
		qsort(item(deck, first), end - first, deck->size, deck->order);
		return;
	}
	deal(deck, first, end, low, max(bit_length(high - low), bits) - bits, piles, ends);
	for (size_t pile = 0; pile < piles; first = ends[pile++])
		if (ends[pile] - first > 1)
			sort_range(deck, first, ends[pile]);
}

void sort_by_key(void *items, size_t count, size_t size, size_t key_offset, sort_order_fn *order)
{
	sort_range(&(struct deck){ items, size, key_offset, order }, 0, count);
}
