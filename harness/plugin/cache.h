/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A set-associative cache with LRU replacement, in which loads and stores both bring a line in.
 *
 * Searching a set, or keeping it in order of use, takes branches that the host cannot predict. So
 * each way has the time of its last use, and a larger table hints at the way that holds a line. A
 * hit is then one comparison and one store.
 */
#ifndef HARNESS_PLUGIN_CACHE_H
#define HARNESS_PLUGIN_CACHE_H

#include "harness/plugin/counts.h"

#pragma GCC visibility push(hidden)

#define CACHE_TICK (MAX_WAYS * sizeof(struct way))

struct way {
	uint64_t line;
	/*
	 * The stamp is compared as a double, whose minimum takes one instruction. Positive doubles
	 * sort as their bits do.
	 */
	union {
		uint64_t used;
		double rank;
	};
};

struct cache {
	uint64_t clock, hint_mask, set_mask, set_size;
	struct way **hints;
	struct way *ways;
	unsigned int line_bits;
};

void cache_init(struct cache *cache, const struct geometry *geometry);
void cache_free(struct cache *cache);

static inline struct way **cache_hint(const struct cache *cache, uint64_t line)
{
	return &cache->hints[line & cache->hint_mask];
}

/*
 * Stamps @way with the time plus its own address. A tick is larger than a set is in bytes, so the
 * smallest stamp of a set also tells which way has it.
 */
static inline void touch_way(struct cache *cache, struct way *way)
{
	cache->clock += CACHE_TICK;
	way->used = cache->clock + (uintptr_t)way;
}

static inline double earlier(double a, double b)
{
	return a < b ? a : b;
}

static inline double earliest_of_four(const struct way *ways)
{
	return earlier(earlier(ways[0].rank, ways[1].rank), earlier(ways[2].rank, ways[3].rank));
}

static inline struct way *oldest_way(struct way *set, size_t size)
{
	struct way oldest = { .rank = set->rank };

	if (__builtin_expect(size == 8, true))
		oldest.rank = earlier(earliest_of_four(set), earliest_of_four(set + 4));
	else
		for (size_t i = 1; i < size; i++)
			oldest.rank = earlier(oldest.rank, set[i].rank);
	return (struct way *)((char *)set + (oldest.used - (uintptr_t)set) % CACHE_TICK);
}

/*
 * Marks @line as used and returns true if @hint points to it. A line is an address without
 * its low bits.
 */
static inline bool cache_try(struct cache *cache, struct way **hint, uint64_t line)
{
	if (__builtin_expect((*hint)->line != line, false))
		return false;
	touch_way(cache, *hint);
	return true;
}

/*
 * Marks @line as used, brings it in if need be, and tells whether it was in the cache.
 *
 * Of the lines that share a hint, the hint points to the one that was used last. Those lines share
 * a set too, so once that one has been evicted, all have been, and the set needs no search.
 */
static inline bool cache_use(struct cache *cache, struct way **hint, uint64_t line)
{
	struct way *set = cache->ways + (line & cache->set_mask) * cache->set_size, *way;

	if (__builtin_expect(!(((*hint)->line ^ line) & cache->hint_mask), false)) {
		for (way = set; way < set + cache->set_size; way++) {
			if (way->line == line) {
				touch_way(cache, *hint = way);
				return true;
			}
		}
	}
	way = *hint = oldest_way(set, cache->set_size);
	way->line = line;
	touch_way(cache, way);
	return false;
}

#pragma GCC visibility pop

#endif
