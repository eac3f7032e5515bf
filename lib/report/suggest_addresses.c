// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What data addresses, and the attributes of the source, demand of a new order. */
#include "lib/report/suggest.h"

/* Fewer addresses than this may all be at one start by chance. */
#define MIN_ADDRESSES 8
/* A start that is rarer than this is left out. */
#define MIN_START_SHARE 0.005
/* A member with fewer stores than this share of its samples is only being initialised. */
#define MIN_STORES (1.0 / 16)
#define MAX_APART 1024

/* An exact profile tells the low bits that all the addresses of an instruction share. */
static void add_exact_starts(const struct adviser *adviser, const struct tally *tally,
			     double *counts)
{
	const struct link *link = target_link(tally->target, adviser->type);
	const struct sampled_code *code = tally->code;
	uint32_t line = adviser->demands.line;
	uint64_t step = alignment_within(code->address_ones & code->address_zeros, line);

	if (!link || link < first_exact_link(tally->target) ||
	    !adviser->report->events.at[tally->event].exact)
		return;
	for (uint64_t start = (code->address_ones - link->offset) % step; start < line;
	     start += step)
		counts[start] += (double)tally->period * (double)step / line /
				 (double)(adviser->counts->at[tally->event].weight ?: 1) *
				 cost_of_event(adviser, tally->event);
}

/* How often objects start at each byte of a line, in any unit. */
static const double *count_starts(struct adviser *adviser)
{
	const struct sampled_type *type = adviser->type;
	double *counts = arena_new(&adviser->arena, double, adviser->demands.line);
	uint64_t samples = 0;

	if (!counts)
		return NULL;
	vec_for_each(count, &type->starts)
		samples += *count;
	if (samples >= MIN_ADDRESSES && type->starts.count == adviser->demands.line)
		vec_for_each(count, &type->starts)
			counts[count - type->starts.at] = (double)*count;
	vec_for_each(tally, &adviser->report->tallies)
		add_exact_starts(adviser, *tally, counts);
	return counts;
}

/* A start that the type's alignment forbids comes from a wrong type or a part of a wide access. */
static void find_starts(struct adviser *adviser)
{
	struct demands *demands = &adviser->demands;
	struct starts *seen = &demands->seen;
	const double *counts = count_starts(adviser);
	uint32_t step = (uint32_t)min(demands->definition->alignment, demands->line);
	uint32_t bucket = max(demands->line / MAX_STARTS, 1);
	double all = 0, kept = 0;

	for (uint32_t offset = 0; counts && offset < demands->line; offset += step)
		all += counts[offset];
	for (uint32_t offset = 0; counts && offset < demands->line; offset += step) {
		if (counts[offset] <= all * MIN_START_SHARE)
			continue;
		if (!seen->count || seen->at[seen->count - 1].offset / bucket != offset / bucket)
			seen->at[seen->count++].offset = offset;
		seen->at[seen->count - 1].share += counts[offset];
		kept += counts[offset];
	}
	for (size_t i = 0; i < seen->count; i++)
		seen->at[i].share /= kept;
}

static bool is_written(const struct adviser *adviser, size_t item)
{
	return adviser->item_uses[item].stores > MIN_STORES * adviser->item_uses[item].weight;
}

static void keep_apart(struct adviser *adviser, size_t a, size_t b, bool contended)
{
	struct demands *demands = &adviser->demands;
	struct apart pair = { { min(a, b), max(a, b) }, contended };

	vec_for_each(known, &demands->apart) {
		if (known->items[0] == pair.items[0] && known->items[1] == pair.items[1]) {
			known->contended |= contended;
			return;
		}
	}
	if (demands->apart.count < MAX_APART)
		adviser->arena.failed |= !vec_push(&demands->apart, pair);
}

/* One of the two accesses in a rivalry. */
struct party {
	const struct link *link; /* NULL if it is outside the type */
	size_t item;
	uint64_t slack; /* how far it may be from its offset, as an index is not known */
};

static struct party party_of(const struct adviser *adviser, const struct target *target)
{
	const struct definition *definition = adviser->demands.definition;
	struct party party = { .link = target_link(target, adviser->type) };

	party.item = party.link ? item_at(definition, used_bytes(target, party.link).start) :
				  definition->count;
	if (party.item == definition->count)
		party.link = NULL;
	else if (party.link < first_exact_link(target))
		party.slack = item_end(definition, &definition->items[party.item]) -
			      party.link->offset - 1;
	return party;
}

static bool in_one_object(const struct rivalry *rivalry, struct party written, struct party other)
{
	uint64_t excess;

	if (!written.link || !other.link)
		return false;
	excess = (uint64_t)rivalry->distance - (other.link->offset - written.link->offset);
	return (int64_t)excess < 0 ? -excess <= written.slack : excess <= other.slack;
}

static void take_rivalry(struct adviser *adviser, const struct rivalry *rivalry)
{
	struct party written = party_of(adviser, rivalry->written);
	struct party other = party_of(adviser, rivalry->other);
	const struct item_use *uses = adviser->item_uses;
	bool contended = rivalry->written->contended && rivalry->other->contended;

	if (!rivalry->distance || (written.link && !is_written(adviser, written.item)))
		return;
	if (!in_one_object(rivalry, written, other)) {
		adviser->demands.own_lines |= contended && written.link && other.link;
	} else if (written.item == other.item) {
		adviser->inner_sharing |= contended;
	} else if (!uses[written.item].has_writers || !uses[other.item].has_writers) {
		/*
		 * Two members that both have several writers are like a lock and its data, which
		 * are best kept in one line.
		 */
		keep_apart(adviser, written.item, other.item, contended);
	}
}

/* Whoever aligned a member to a cache line meant to part it from those before it. */
static void keep_stated_lines(struct adviser *adviser)
{
	const struct definition *definition = adviser->demands.definition;
	const struct item_use *uses = adviser->item_uses;

	for (size_t low = 0; low < definition->count; low++) {
		bool parted = false;

		for (size_t high = low + 1; uses[low].weight && high < definition->count; high++) {
			parted |= definition->items[high].alignment >= adviser->demands.line;
			if (parted && uses[high].weight &&
			    (is_written(adviser, low) || is_written(adviser, high)))
				keep_apart(adviser, low, high, false);
		}
	}
}

void gather_addresses(struct adviser *adviser)
{
	const struct rivalry *first = adviser->report->rivalries;

	find_starts(adviser);
	for (const struct rivalry *rivalry = first; rivalry; rivalry = rivalry->next) {
		struct party written = party_of(adviser, rivalry->written);

		if (written.link && !rivalry->distance && rivalry->other->stores)
			adviser->item_uses[written.item].has_writers = true;
	}
	for (const struct rivalry *rivalry = first; rivalry; rivalry = rivalry->next)
		take_rivalry(adviser, rivalry);
	keep_stated_lines(adviser);
}
