// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The model of cost: a visit to an object pays once for each cache line that it touches. A line is
 * as likely to be touched as the likeliest bytes in it.
 */
#include "lib/reorder/order.h"

/* Lines that are this many apart are taken for one, which is rare enough in a struct. */
#define LINE_BITS 256

const struct starts on_a_line = { { { 0, 1 } }, 1 };

/* The alignment to assume for objects, which may be array elements or separate allocations. */
static uint64_t assumed_alignment(const struct demands *demands,
				  const struct arrangement *arrangement)
{
	uint64_t usual = alignment_within(arrangement->size, demands->granule);

	return min(max(usual, arrangement->alignment), demands->line);
}

/* The elements of an array start elsewhere once their size changes. */
struct starts starts_of(const struct demands *demands, const struct arrangement *arrangement)
{
	const struct definition *old = demands->definition;
	uint32_t step = (uint32_t)assumed_alignment(demands, arrangement);
	struct starts starts = { .count = min(demands->line / step, MAX_STARTS) };

	if (demands->seen.count && arrangement->alignment == old->alignment &&
	    arrangement->size % demands->line == old->size % demands->line)
		return demands->seen;
	for (uint32_t i = 0; i < starts.count; i++) {
		starts.at[i].offset = i * (demands->line / (uint32_t)starts.count);
		starts.at[i].share = 1.0 / (double)starts.count;
	}
	return starts;
}

static double lines_of_visit(const struct visit *visit, const uint64_t *first_bit, uint32_t start,
			     unsigned int line_shift)
{
	uint64_t seen[LINE_BITS / 64] = { 0 };
	double lines = 0;

	for (const struct touch *touch = visit->touches; touch < visit->touches + visit->count;
	     touch++) {
		uint64_t first = start + first_bit[touch->item] / 8 + touch->offset;
		uint64_t last = (first + touch->size - 1) >> line_shift;

		for (uint64_t line = first >> line_shift; line <= last; line++) {
			uint64_t *word = &seen[line % LINE_BITS / 64];

			lines += *word & BIT_ULL(line % 64) ? 0 : touch->chance;
			*word |= BIT_ULL(line % 64);
		}
	}
	return lines;
}

struct lines_touched lines_touched(const struct demands *demands,
				   const struct arrangement *arrangement,
				   const struct starts *starts)
{
	unsigned int shift = (unsigned int)__builtin_ctz(demands->line);
	struct lines_touched lines = { 0 };

	for (size_t i = 0; i < starts->count; i++) {
		uint32_t start = starts->at[i].offset;
		double share = starts->at[i].share;

		vec_for_each(visit, &demands->visits)
			lines.by_visit +=
				share * visit->weight *
				lines_of_visit(visit, arrangement->first_bit, start, shift);
		lines.by_all +=
			share * lines_of_visit(&demands->all, arrangement->first_bit, start, shift);
	}
	return lines;
}

/* What one piece of code has brought into the cache serves the next only some of the time. */
double lines_ratio(struct lines_touched after, struct lines_touched before)
{
	return (2 * after.by_visit / before.by_visit + after.by_all / before.by_all) / 3;
}

bool may_share_line(const struct demands *demands, const struct arrangement *arrangement,
		    const struct apart *pair)
{
	const uint64_t *first_bit = arrangement->first_bit;
	bool swapped = first_bit[pair->items[0]] > first_bit[pair->items[1]];
	size_t low = pair->items[swapped], high = pair->items[!swapped];
	uint64_t last =
		(first_bit[low] + max(item_bits(&demands->definition->items[low]), 1) - 1) / 8;

	return first_bit[high] / 8 <
	       last - last % min(arrangement->alignment, demands->line) + demands->line;
}
