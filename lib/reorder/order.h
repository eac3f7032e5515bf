/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The search for the order of a struct's members in which its code touches the fewest lines. */
#ifndef LIB_REORDER_ORDER_H
#define LIB_REORDER_ORDER_H

#include "lib/reorder/definition.h"

#define MAX_STARTS 16

/* Some bytes of a member. */
struct touch {
	size_t item;
	uint64_t offset, size; /* The size is not 0. */
	double chance;	       /* the chance that a visit touches these bytes */
};

/* What some code touches on one visit to an object. */
struct visit {
	double weight;
	struct touch *touches; /* the likeliest first */
	size_t count;
};

/* Where in a cache line objects start. The shares add up to 1. */
struct starts {
	struct {
		uint32_t offset;
		double share;
	} at[MAX_STARTS];
	size_t count;
};

/* Two members that must not share a line. */
struct apart {
	size_t items[2];
	bool contended; /* They were seen to share one. */
};

struct demands {
	const struct definition *definition;
	uint32_t line;		  /* the size of a cache line */
	uint32_t granule;	  /* what an allocator aligns to */
	size_t header;		  /* how many items stay at the start */
	VEC(struct visit) visits; /* Their weights add up to 1. */
	struct visit all;	  /* as if one visit did the work of all the code */
	struct starts seen;	  /* none if the recording does not tell */
	VEC(struct apart) apart;
	bool own_lines; /* An object must share no line with its neighbours. */
};

/* How many cache lines of an object are touched, on average. */
struct lines_touched {
	double by_visit, by_all;
};

/* lines.c */
extern const struct starts on_a_line;

struct starts starts_of(const struct demands *demands, const struct arrangement *arrangement);
struct lines_touched lines_touched(const struct demands *demands,
				   const struct arrangement *arrangement,
				   const struct starts *starts);
/* Returns the weighted mean of the ratios of @after's two figures to those of @before. */
double lines_ratio(struct lines_touched after, struct lines_touched before);
/* Whether the members can lie in one line of some object. */
bool may_share_line(const struct demands *demands, const struct arrangement *arrangement,
		    const struct apart *pair);

/* order.c. Both fail only when memory runs out. */
must_check bool arrange_as_is(struct arena *arena, const struct definition *definition,
			      struct arrangement *arrangement);
must_check bool arrange_best(struct arena *arena, const struct demands *demands,
			     struct arrangement *best);

#endif
