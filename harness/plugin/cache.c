// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/plugin/cache.h"

#include "harness/plugin/plugin.h"

#define NO_LINE UINT64_MAX
/* The clock starts here, since denormal doubles are slow on some processors. */
#define FIRST_NORMAL_DOUBLE BIT_ULL(52)
#define HINTS_PER_LINE 8

void cache_init(struct cache *cache, const struct geometry *geometry)
{
	size_t lines = geometry->size / geometry->line, hints = HINTS_PER_LINE;

	while (hints < lines * HINTS_PER_LINE)
		hints *= 2;
	*cache = (struct cache){
		.clock = FIRST_NORMAL_DOUBLE,
		.hint_mask = hints - 1,
		.set_mask = lines / geometry->ways - 1,
		.hints = allocated(calloc(hints, sizeof(struct way *))),
		.ways = allocated(calloc(lines, sizeof(struct way))),
		.line_bits = (unsigned int)__builtin_ctz(geometry->line),
		.set_size = geometry->ways,
	};
	for (size_t i = 0; i < lines; i++) {
		cache->ways[i].line = NO_LINE;
		touch_way(cache, &cache->ways[i]);
	}
	for (size_t i = 0; i < hints; i++)
		cache->hints[i] = cache->ways;
}

void cache_free(struct cache *cache)
{
	free(cache->hints);
	free(cache->ways);
}
