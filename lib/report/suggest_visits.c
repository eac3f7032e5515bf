// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds which members are used together: those that one stretch of code touches. Its samples give
 * the stretch its weight, and each member its chance to be touched on a visit.
 */
#include <string.h>

#include "lib/report/suggest.h"

/* Accesses to the type that are more than this many bytes of code apart start a new stretch. */
#define MAX_GAP 256
/* An access that is this near to a sampled one is likely to run with it. */
#define NEARBY 128
#define NEARBY_CHANCE 0.5
/*
 * A nearby access counts only if it has this share of the sampled one's weight, or is in the
 * same cache line.
 */
#define NEARBY_MIN_WEIGHT 0.01

/* An element of a long array counts as this far away, as no order gives it a neighbour. */
#define FAR_LINES 128

#define MAX_VISITS 48
#define MAX_TOUCHES 128
#define MIN_CHANCE 0.002
/* In an exact profile, the accesses have this weight, where the misses have up to 1. */
#define COST_OF_ACCESSES 0.1

/* A tally in the type. */
struct hit {
	const struct sampled_code *code;
	size_t serial;
	uint64_t offset, size;
	double cost;	  /* its share of the type's cost */
	double frequency; /* its share of the accesses if those were counted, else of its event */
};

/* Some bytes that are accessed. */
struct spot {
	uint64_t key;
	uint64_t offset, size;
	double sampled, implied;
};

struct spots {
	struct table table;
	VEC(struct spot *) all;
};

typedef VEC(struct hit) hit_vec;
typedef VEC(struct touch) touch_vec;

size_t item_at(const struct definition *definition, uint64_t offset)
{
	size_t i = 0;

	while (i < definition->count && (offset < definition->items[i].member.offset ||
					 offset >= item_end(definition, &definition->items[i])))
		i++;
	return i;
}

/* The unit that is loaded for a bit-field may cover its neighbours, which are not used. */
struct range used_bytes(const struct target *target, const struct link *link)
{
	const struct member *member =
		link->index < LINK_END ? &link->type->type->members[link->index] : NULL;

	if (member && member->bit_size && target->size <= member->type->size)
		return (struct range){ member->offset, member->offset + member->size };
	return (struct range){ link->offset, link->offset + (target->size ?: 1) };
}

/* A handful of misses says little about which code matters. */
double cost_of_event(const struct adviser *adviser, size_t event)
{
	if (event == adviser->misses)
		return min(miss_rate(adviser, event) / MIN_MISS_RATE, 1);
	return event == adviser->accesses ? COST_OF_ACCESSES : 1;
}

/* Events have units of their own, so only their shares can be added. */
static void add_hit(struct adviser *adviser, hit_vec *hits, const struct tally *tally,
		    const struct link *link)
{
	const struct definition *definition = adviser->demands.definition;
	struct range used = used_bytes(tally->target, link);
	size_t item = item_at(definition, used.start);
	struct hit hit = { tally->code, hits->count, used.start, .size = used.end - used.start };
	double whole = (double)(adviser->counts->at[tally->event].weight ?: 1), share;
	struct dws_counts counts = { 0 };

	if (item == definition->count)
		return;
	counts_add(adviser->report, &counts, tally);
	share = (double)counts.weight / whole;
	hit.cost = share * cost_of_event(adviser, tally->event);
	hit.frequency =
		adviser->accesses == NO_EVENT || tally->event == adviser->accesses ? share : 0;
	adviser->item_uses[item].share += hit.cost;
	adviser->item_uses[item].weight += share;
	adviser->item_uses[item].stores += (double)counts.stores / whole;
	adviser->arena.failed |= !vec_push(hits, hit);
}

static int by_code(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return strcmp(a->code->object ?: "", b->code->object ?: "") ?:
		       compare(a->code->pc, b->code->pc) ?:
							   compare(a->serial, b->serial);
}

static bool continues(const struct sampled_code *last, const struct sampled_code *next)
{
	return last->file == next->file && next->pc - last->pc <= MAX_GAP &&
	       last->pc - last->symbol_offset == next->pc - next->symbol_offset;
}

/* Finds or adds a spot. Returns @spare when memory runs out. */
static struct spot *spot_of(struct adviser *adviser, struct spots *spots, uint64_t offset,
			    uint64_t size, struct spot *spare)
{
	struct spot *spot;

	*spare = (struct spot){ hash_number(offset, size), offset, .size = size };
	spot = table_find(&spots->table, spare->key);
	if (spot)
		return spot;
	spot = arena_copy(&adviser->arena, spare, sizeof(*spare));
	if (spot && table_add(&spots->table, &spot->key) && vec_push(&spots->all, spot))
		return spot;
	adviser->arena.failed = true;
	return spare;
}

/*
 * Only the first access to a cache line misses, and a timer or a count of misses sees only that
 * one. The others would miss too if their members were moved away, so the accesses around a sample
 * count as well.
 */
static void imply_nearby(struct adviser *adviser, struct spots *spots, const struct hit *hit)
{
	const struct sampled_code *code = hit->code;
	struct range around = { code->pc - min(code->pc, NEARBY), code->pc + NEARBY };
	struct access_list accesses = accesses_in(code->digest, around);
	uint32_t line = adviser->demands.line;
	struct spot spare, *spot;
	double weight = spot_of(adviser, spots, hit->offset, hit->size, &spare)->sampled;

	vec_for_each(access, &accesses) {
		const struct target *target =
			target_of_verdict(adviser->report, code->file, access->verdict);
		const struct link *link = target ? target_link(target, adviser->type) : NULL;
		struct range used;

		if (!link)
			continue;
		used = used_bytes(target, link);
		spot = spot_of(adviser, spots, used.start, used.end - used.start, &spare);
		if (used.start / line == hit->offset / line ||
		    spot->sampled >= weight * NEARBY_MIN_WEIGHT)
			spot->implied = max(spot->implied, weight * NEARBY_CHANCE);
	}
}

/* A variable index counts as 0, so an access to the first element may be to any. */
static void spread_over_array(const struct item *item, uint32_t line, struct touch *touch)
{
	const struct type *type = item->member.type;

	if (type->kind != TYPE_ARRAY || type->extends || touch->offset >= type->target->size)
		return;
	if (type->size > line) {
		touch->offset += (uint64_t)FAR_LINES * line;
		return;
	}
	touch->offset = 0;
	touch->size = type->size;
}

/* A wide access touches several members, which need not stay together. */
static void add_touches(struct adviser *adviser, touch_vec *touches, const struct spot *spot,
			double chance)
{
	const struct definition *definition = adviser->demands.definition;

	for (size_t i = 0; i < definition->count; i++) {
		const struct item *item = &definition->items[i];
		uint64_t first = max(spot->offset, item->member.offset);
		uint64_t end = min(spot->offset + spot->size, item_end(definition, item));
		struct touch touch = { i, first - item->member.offset, end - first, chance };

		if (first >= end)
			continue;
		spread_over_array(item, adviser->demands.line, &touch);
		adviser->arena.failed |= !vec_push(touches, touch);
	}
}

static double weight_of(const struct spot *spot)
{
	return max(spot->sampled, spot->implied);
}

static int heaviest_spot_first(const void *left, const void *right)
{
	const struct spot *a = *(void *const *)left, *b = *(void *const *)right;

	return compare(weight_of(b), weight_of(a))   ?:
		       compare(a->offset, b->offset) ?:
						       compare(a->size, b->size);
}

/* Makes a visit of the @spots, and frees them. Adds them to @all, unless that is NULL. */
static struct visit finish_visit(struct adviser *adviser, struct spots *spots, double weight,
				 struct spots *all)
{
	struct visit visit = { .weight = weight };
	touch_vec touches = {};
	struct spot spare;

	vec_sort(&spots->all, heaviest_spot_first);
	vec_for_each(entry, &spots->all) {
		const struct spot *spot = *entry;
		double chance = weight_of(spot) / (weight_of(spots->all.at[0]) ?: 1);

		if (chance < MIN_CHANCE || touches.count >= MAX_TOUCHES)
			break;
		add_touches(adviser, &touches, spot, chance);
		if (all)
			spot_of(adviser, all, spot->offset, spot->size, &spare)->sampled +=
				weight * chance;
	}
	visit.touches =
		arena_copy(&adviser->arena, touches.at, touches.count * sizeof(*touches.at));
	visit.count = visit.touches ? touches.count : 0;
	vec_free(&touches);
	vec_free(&spots->all);
	table_free(&spots->table);
	return visit;
}

static void add_visit(struct adviser *adviser, const struct hit *first, const struct hit *end,
		      struct spots *all)
{
	struct spots spots = {};
	struct visit visit;
	struct spot spare;
	double cost = 0, of_code = 0;

	for (const struct hit *hit = first; hit < end; hit++) {
		struct spot *spot = spot_of(adviser, &spots, hit->offset, hit->size, &spare);

		/* A visit that loads a member and then stores it has still touched it only once. */
		of_code = hit->frequency + (hit > first && hit[-1].code == hit->code ? of_code : 0);
		spot->sampled = adviser->accesses == NO_EVENT ? spot->sampled + hit->frequency :
								max(spot->sampled, of_code);
		cost += hit->cost;
	}
	for (const struct hit *hit = first; adviser->accesses == NO_EVENT && hit < end; hit++)
		if (hit->code->digest)
			imply_nearby(adviser, &spots, hit);
	visit = finish_visit(adviser, &spots, cost, all);
	if (visit.count && cost > 0)
		adviser->arena.failed |= !vec_push(&adviser->demands.visits, visit);
}

static int heaviest_visit_first(const void *left, const void *right)
{
	const struct visit *a = left, *b = right;

	return compare(b->weight, a->weight)			   ?:
		       compare(a->touches->item, b->touches->item) ?:
								     compare(a->count, b->count);
}

static void normalise(struct adviser *adviser)
{
	struct demands *demands = &adviser->demands;
	double visits = 0, items = 0;

	vec_sort(&demands->visits, heaviest_visit_first);
	demands->visits.count = min(demands->visits.count, MAX_VISITS);
	vec_for_each(visit, &demands->visits)
		visits += visit->weight;
	vec_for_each(visit, &demands->visits)
		visit->weight /= visits;
	for (size_t i = 0; i < demands->definition->count; i++)
		items += adviser->item_uses[i].share;
	for (size_t i = 0; items > 0 && i < demands->definition->count; i++)
		adviser->item_uses[i].share /= items;
}

void gather_visits(struct adviser *adviser)
{
	struct spots all = {};
	hit_vec hits = {};

	vec_for_each(tally, &adviser->report->tallies) {
		const struct link *link = target_link((*tally)->target, adviser->type);

		if (link)
			add_hit(adviser, &hits, *tally, link);
	}
	vec_sort(&hits, by_code);
	for (size_t first = 0, end = 1; first < hits.count; end++) {
		if (end < hits.count && continues(hits.at[end - 1].code, hits.at[end].code))
			continue;
		add_visit(adviser, &hits.at[first], &hits.at[end], &all);
		first = end;
	}
	adviser->demands.all = finish_visit(adviser, &all, 1, NULL);
	normalise(adviser);
	vec_free(&hits);
}
