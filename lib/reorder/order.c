// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Searches for the best order. It starts from the present one and from two that put the hot members
 * first, and moves one block of members at a time while that lowers the cost. It does a bounded
 * amount of work, and the same input gives the same order.
 */
#include "lib/reorder/order.h"

#include <float.h>
#include <string.h>

#include "lib/reorder/spell.h"

/* The limit on touches examined from each starting order. It takes about 50 ms. */
#define MAX_WORK 20000000

/* These are the other terms of the cost, where touching as many lines as before costs 1. */
#define COST_ON_A_LINE 0.25 /* for the lines touched if the objects are aligned one day */
#define COST_OF_SIZE 0.25
#define COST_OF_GROWTH 10
#define COST_OF_CUT 0.001   /* for each pair of parted neighbours, to favour small changes */
#define COST_OF_SWAP 0.0001 /* for each block that follows one that was declared later */
#define COST_OF_DEPTH 0.05  /* if the hot members are not in the first line */
#define MIN_STEP 1e-6
#define MAX_COLDNESS 9

/* Members that stay together: a run of bit-fields, or the members of one declaration. */
struct block {
	size_t first, count;
	size_t section; /* Blocks change places only within their section. */
	uint64_t alignment;
	double heat;  /* its highest chance in all the code */
	size_t visit; /* the heaviest visit that is likely to touch it */
};

struct search {
	const struct demands *demands;
	const struct item *items;
	struct block *blocks;
	size_t count;
	struct arrangement trial;
	bool *placed; /* by item */
	struct lines_touched before, before_on_a_line;
	size_t work, work_of_trial;
};

static bool new_arrangement(struct arena *arena, size_t count, struct arrangement *arrangement)
{
	arrangement->order = arena_new(arena, size_t, count + 1);
	arrangement->first_bit = arena_new(arena, uint64_t, count + 1);
	arrangement->starts_line = arena_new(arena, bool, count + 1);
	return !arena->failed;
}

bool arrange_as_is(struct arena *arena, const struct definition *definition,
		   struct arrangement *arrangement)
{
	if (!new_arrangement(arena, definition->count, arrangement))
		return false;
	for (size_t i = 0; i < definition->count; i++) {
		arrangement->order[i] = i;
		arrangement->first_bit[i] = item_first_bit(&definition->items[i]);
	}
	arrangement->size = definition->size;
	arrangement->alignment = definition->alignment;
	return true;
}

/* Code takes the address of an array of no elements to find the members on one side of it. */
static bool is_fixed(const struct demands *demands, size_t index)
{
	const struct item *item = &demands->definition->items[index];
	const struct type *type = item->member.type;

	return index < demands->header || item->kind != ITEM_DATA ||
	       (type->kind == TYPE_ARRAY && !item->member.size) ||
	       (type->extends && index + 1 == demands->definition->count);
}

static bool is_glued(const struct item *item)
{
	return (item[-1].member.bit_size && item->member.bit_size) ||
	       share_declaration(item - 1, item);
}

static double chance_in(const struct visit *visit, const struct block *block)
{
	for (size_t i = 0; i < visit->count; i++)
		if (visit->touches[i].item - block->first < block->count)
			return visit->touches[i].chance;
	return 0;
}

static void rate_block(const struct demands *demands, struct block *block)
{
	double most = 0;

	block->heat = chance_in(&demands->all, block);
	block->visit = demands->visits.count;
	vec_for_each(visit, &demands->visits) {
		double weight = visit->weight * chance_in(visit, block);

		if (weight > most) {
			most = weight;
			block->visit = (size_t)(visit - demands->visits.at);
		}
	}
}

static void make_blocks(struct search *search)
{
	const struct demands *demands = search->demands;
	bool was_fixed = false;
	size_t section = 0;

	for (size_t i = 0; i < demands->definition->count;) {
		struct block *block = &search->blocks[search->count++];
		bool fixed = false;

		block->first = i;
		do {
			fixed |= is_fixed(demands, i);
			block->alignment = max(block->alignment, search->items[i].alignment);
		} while (++i < demands->definition->count && is_glued(&search->items[i]));
		block->count = i - block->first;
		block->section = section += fixed || was_fixed;
		was_fixed = fixed;
		rate_block(demands, block);
	}
}

/* Whether an item of @block has a rival that has been placed, and that reaches into this line. */
static bool meets_rival(const struct search *search, const struct block *block, uint64_t bit)
{
	uint64_t line_start = bit - bit % (search->demands->line * UINT64_C(8));

	vec_for_each(pair, &search->demands->apart) {
		for (int side = 0; side < 2; side++) {
			size_t other = pair->items[!side];

			if (pair->items[side] - block->first < block->count &&
			    search->placed[other] &&
			    search->trial.first_bit[other] + item_bits(&search->items[other]) >
				    line_start)
				return true;
		}
	}
	return false;
}

/* Places @block after @used bits, and returns how many are used then. */
static uint64_t place_block(struct search *search, const struct block *block, uint64_t used)
{
	struct arrangement *trial = &search->trial;
	const struct item *first = &search->items[block->first];

	trial->starts_line[block->first] = block->first >= search->demands->header &&
					   meets_rival(search, block, item_place(first, used));
	if (trial->starts_line[block->first])
		used = round_up(used, search->demands->line * UINT64_C(8));
	for (size_t i = block->first; i < block->first + block->count; i++) {
		trial->first_bit[i] = item_place(&search->items[i], used);
		used = trial->first_bit[i] + item_bits(&search->items[i]);
		search->placed[i] = true;
	}
	return used;
}

/*
 * Lays out @order in search->trial. Returns false if we cannot tell where a compiler would put the
 * members, or if an anonymous member would need an attribute. Also refuses to join two runs of
 * bit-fields, which threads could then no longer write at the same time.
 */
static bool place(struct search *search, const struct block *order)
{
	const struct demands *demands = search->demands;
	const struct definition *definition = demands->definition;
	struct arrangement *trial = &search->trial;
	uint64_t used = definition->first_free[1] * 8;
	const struct item *last = NULL;
	size_t count = 0;

	memset(search->placed, 0, definition->count);
	for (const struct block *block = order; block < order + search->count; block++) {
		const struct item *first = &search->items[block->first];

		for (size_t i = 0; i < block->count; i++)
			trial->order[count++] = block->first + i;
		if (first->kind != ITEM_DATA) {
			search->placed[block->first] = true;
			continue;
		}
		if (last ? last->member.bit_size && first->member.bit_size :
			   item_place(first, definition->first_free[0] * 8) !=
				    item_place(first, used))
			return false;
		used = place_block(search, block, used);
		if (trial->starts_line[block->first] && !first->member.name &&
		    first->alignment < demands->line)
			return false;
		last = first + block->count - 1;
	}
	trial->alignment = max(definition->alignment,
			       demands->own_lines || demands->apart.count ? demands->line : 1);
	trial->size = round_up((used + 7) / 8, trial->alignment);
	return true;
}

/* This decides between orders that are equally fast. */
static double cost_of_disorder(const struct search *search, const struct block *order)
{
	double cost = 0, heat = MIN_STEP, depth = 0;
	size_t next = 0;

	for (const struct block *block = order; block < order + search->count; block++) {
		uint64_t line = search->trial.first_bit[block->first] / 8 / search->demands->line;

		cost += (block->first != next) * COST_OF_CUT + (block->first < next) * COST_OF_SWAP;
		next = block->first + block->count;
		heat += block->heat;
		depth += line ? block->heat : 0;
	}
	return cost + COST_OF_DEPTH * depth / heat;
}

static double cost_of(struct search *search, const struct block *order)
{
	const struct demands *demands = search->demands;
	const struct arrangement *trial = &search->trial;
	uint64_t room;
	struct starts starts;
	double cost;

	search->work += search->work_of_trial;
	if (!place(search, order))
		return DBL_MAX;
	starts = starts_of(demands, trial);
	cost = lines_ratio(lines_touched(demands, trial, &starts), search->before) +
	       COST_ON_A_LINE * lines_ratio(lines_touched(demands, trial, &on_a_line),
					    search->before_on_a_line);
	room = max(demands->definition->size, 1);
	cost += COST_OF_SIZE * (double)trial->size / (double)room;
	if (trial->size > room && !demands->own_lines && !demands->apart.count)
		cost += COST_OF_GROWTH;
	return cost + cost_of_disorder(search, order);
}

static void move_block(struct block *order, size_t from, size_t to)
{
	struct block moved = order[from];

	if (from < to)
		memmove(order + from, order + from + 1, (to - from) * sizeof(*order));
	else
		memmove(order + to + 1, order + to, (from - to) * sizeof(*order));
	order[to] = moved;
}

/* Moves the block at @from to its best position. Returns false if it is already there. */
static bool settle(struct search *search, struct block *order, size_t from, double *cost)
{
	size_t best = from;

	for (size_t to = 0; to < search->count; to++) {
		double tried;

		if (to == from || order[to].section != order[from].section)
			continue;
		move_block(order, from, to);
		tried = cost_of(search, order);
		move_block(order, to, from);
		if (tried < *cost - MIN_STEP) {
			*cost = tried;
			best = to;
		}
	}
	move_block(order, from, best);
	return best != from;
}

static double improve(struct search *search, struct block *order)
{
	double cost = cost_of(search, order);
	size_t settled = 0;

	search->work = 0;
	for (size_t i = 0; settled < search->count && search->work < MAX_WORK; i++)
		settled = settle(search, order, i % search->count, &cost) ? 0 : settled + 1;
	return cost;
}

static int as_declared(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	return compare(a->first, b->first);
}

/* How often the heat must be multiplied by four to be near 1. */
static int coldness(const struct block *block)
{
	int steps = 0;

	while (steps < MAX_COLDNESS && block->heat * (4 << 2 * steps) < 1)
		steps++;
	return steps;
}

/* Among blocks that are about equally hot, those of one visit come together. */
static int by_heat(const struct block *a, const struct block *b)
{
	return compare(a->section, b->section)		 ?:
		       compare(coldness(a), coldness(b)) ?:
							   compare(a->visit, b->visit);
}

static int hot_first(const void *left, const void *right)
{
	return by_heat(left, right) ?: as_declared(left, right);
}

static int hot_first_without_holes(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	return by_heat(a, b) ?: compare(b->alignment, a->alignment) ?: as_declared(a, b);
}

static bool start_search(struct arena *arena, const struct demands *demands, struct search *search)
{
	size_t count = demands->definition->count, touches = demands->all.count;
	struct starts starts;

	*search = (struct search){ demands, demands->definition->items,
				   arena_new(arena, struct block, count + 1),
				   .placed = arena_new(arena, bool, count + 1) };
	if (!arrange_as_is(arena, demands->definition, &search->trial))
		return false;
	make_blocks(search);
	starts = starts_of(demands, &search->trial);
	search->before = lines_touched(demands, &search->trial, &starts);
	search->before_on_a_line = lines_touched(demands, &search->trial, &on_a_line);
	vec_for_each(visit, &demands->visits)
		touches += visit->count;
	search->work_of_trial = touches * (starts.count + 1) + count * (4 + demands->apart.count);
	return true;
}

bool arrange_best(struct arena *arena, const struct demands *demands, struct arrangement *best)
{
	static int (*const seeds[])(const void *, const void *) = { as_declared, hot_first,
								    hot_first_without_holes };
	struct block *winner = NULL;
	double lowest = DBL_MAX;
	struct search search;

	if (!start_search(arena, demands, &search))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(seeds); i++) {
		struct block *order =
			arena_copy(arena, search.blocks, search.count * sizeof(*order));
		double cost;

		if (!order)
			return false;
		qsort(order, search.count, sizeof(*order), seeds[i]);
		cost = improve(&search, order);
		if (!winner || cost < lowest - MIN_STEP) {
			lowest = cost;
			winner = order;
		}
	}
	memset(search.trial.starts_line, 0, demands->definition->count);
	if (!place(&search, winner))
		return arrange_as_is(arena, demands->definition, best);
	*best = search.trial;
	return true;
}
