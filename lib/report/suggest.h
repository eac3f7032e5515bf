/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Turns the samples in a type into demands on the order of its members, and those into advice. */
#ifndef LIB_REPORT_SUGGEST_H
#define LIB_REPORT_SUGGEST_H

#include <dwarfscope/tuning.h>

#include "lib/reorder/order.h"
#include "lib/report/report.h"

#define NO_EVENT SIZE_MAX
/* If a smaller share of a type's accesses miss, the type is taken to fit in the cache. */
#define MIN_MISS_RATE 0.005

/* The state while one suggestion is being made. */
struct adviser {
	struct dws_report *report;
	const struct sampled_type *type;
	struct arena arena; /* for all that the result does not keep */
	struct definitions definitions;
	struct demands demands;
	struct arrangement old, best;
	size_t kept; /* how many items the caller wants to stay at the start */

	const struct dws_sums *counts; /* of the type */
	size_t accesses, misses;       /* the events of an exact profile, or NO_EVENT */
	struct item_use {
		double share; /* of the type's cost */
		double weight, stores;
		bool has_writers; /* Several CPUs use the same bytes, and some write them. */
	} *item_uses;
	bool inner_sharing; /* There is false sharing inside one member. */

	struct dws_suggestion result;
	VEC(const char *) remarks;
};

/* Returns the offset after the last byte of @item, or UINT64_MAX for a flexible array. */
static inline uint64_t item_end(const struct definition *definition, const struct item *item)
{
	if (item->member.type->extends && item + 1 == definition->items + definition->count)
		return UINT64_MAX;
	return (item_first_bit(item) + item_bits(item) + 7) / 8;
}

/* suggest_visits.c: fills the visits and @item_uses. */
void gather_visits(struct adviser *adviser);
/* Returns the weight of the type's samples of @event, relative to those of the other events. */
double cost_of_event(const struct adviser *adviser, size_t event);
/* The bytes of the object of @link that the access of @target uses. */
struct range used_bytes(const struct target *target, const struct link *link);
/* The first item that holds the byte at @offset, or the number of items. */
size_t item_at(const struct definition *definition, uint64_t offset);

/* suggest_addresses.c: fills the starts that were seen, and what must be kept apart. */
void gather_addresses(struct adviser *adviser);

/* suggest_advice.c */
/* Why the members of the type cannot be ordered; NULL if they can. @definition may be NULL. */
const char *obstacle(const struct sampled_type *type, const struct definition *definition);
/* The share of the type's accesses that miss the first cache; 1 if the recording does not tell. */
double miss_rate(const struct adviser *adviser, size_t event);
/* Sets the advice and its summary, from the two arrangements. */
void decide(struct adviser *adviser);
/* @header_twin is the struct that starts with the same members, or NULL. */
void add_remarks(struct adviser *adviser, const char *header_twin);

#endif
