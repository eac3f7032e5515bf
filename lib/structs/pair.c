// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds each struct's counterpart, the struct of the same name in the other build. If there are
 * several, it is the one that the same unit defines, or else an unpaired one that has all or most
 * of the same members.
 */
#include "lib/structs/structs.h"
#include "util/sort.h"

/*
 * Comparing two structs costs a pass over their members. If one name has more pairs than this, only
 * identical layouts count as alike.
 */
#define MAX_WEIGHED_PAIRS 4096
#define EQUAL_FORMS UINT32_MAX

struct candidate {
	uint64_t name_hash;
	const struct shape *shape;
	size_t number; /* Those of the old build come first. */
	bool is_new, is_paired;
};

struct pairing {
	pair_vec *pairs;
	/* The structs of one name: the old ones up to @middle, and then the new ones. */
	struct candidate *first, *middle, *end;
	bool weighs, failed;
};

static bool share_a_place(const struct shape *a, const struct shape *b)
{
	for (unsigned int i = 0; i < a->place_count; i++)
		for (unsigned int k = 0; k < b->place_count; k++)
			if (a->places[i] == b->places[k])
				return true;
	return false;
}

/* How many names of members the two have in common, or EQUAL_FORMS. */
static uint32_t likeness(struct pairing *pairing, const struct shape *a, const struct shape *b)
{
	struct table paths = { 0 };
	uint32_t common = 0;

	if (a->form == b->form)
		return EQUAL_FORMS;
	if (!pairing->weighs)
		return 0;
	for (size_t i = 0; i < a->member_count; i++)
		pairing->failed |=
			!table_put(&paths, hash_string(HASH_START, a->members[i].path), a);
	for (size_t i = 0; i < b->member_count; i++)
		common += table_find(&paths, hash_string(HASH_START, b->members[i].path)) != NULL;
	table_free(&paths);
	return common;
}

/* @other is NULL if @own has no counterpart. */
static void add_pair(struct pairing *pairing, struct candidate *own, struct candidate *other)
{
	const struct shape *counterpart = other ? other->shape : NULL;
	struct pair pair = { .before = own->is_new ? counterpart : own->shape,
			     .after = own->is_new ? own->shape : counterpart };

	/*
	 * A counterpart that is already paired is defined in other units too, and may carry the
	 * name of one of those.
	 */
	if (pairing->middle - pairing->first > 1 || pairing->end - pairing->middle > 1)
		pair.unit = (other && !other->is_paired ? pair.after : own->shape)->whole.unit;
	own->is_paired = true;
	if (other)
		other->is_paired = true;
	pairing->failed |= !vec_push(pairing->pairs, pair);
}

/* The rounds of the search, from the best evidence to the worst. */
enum round {
	EQUAL_IN_PLACE,
	SPARE_IN_PLACE,
	/* Units that shared a definition now differ in it, or the other way round. */
	ANY_IN_PLACE,
	EQUAL_ELSEWHERE,
	ALIKE_ELSEWHERE,
	ROUND_COUNT,
};

/* How well @other suits @own in this round; 0 if not at all. */
static uint64_t rate(struct pairing *pairing, enum round round, const struct shape *own,
		     const struct candidate *other)
{
	uint64_t common;

	if (round == EQUAL_IN_PLACE || round == EQUAL_ELSEWHERE)
		return own->form == other->shape->form &&
		       (round == EQUAL_ELSEWHERE || share_a_place(own, other->shape));
	if ((other->is_paired && round != ANY_IN_PLACE) ||
	    (round != ALIKE_ELSEWHERE && !share_a_place(own, other->shape)))
		return 0;
	common = likeness(pairing, own, other->shape);
	if (round != ALIKE_ELSEWHERE)
		return common + 1;
	return 2 * common > max(own->member_count, other->shape->member_count) ? common : 0;
}

static void find_counterpart(struct pairing *pairing, enum round round, struct candidate *own)
{
	struct candidate *end = own->is_new ? pairing->middle : pairing->end, *best = NULL;
	uint64_t best_rating = 0;

	for (struct candidate *other = own->is_new ? pairing->first : pairing->middle; other < end;
	     other++) {
		uint64_t rating = rate(pairing, round, own->shape, other);

		if (rating > best_rating || (best && rating == best_rating && best->is_paired)) {
			best = other;
			best_rating = rating;
		}
	}
	if (best)
		add_pair(pairing, own, best);
}

static void pair_namesakes(struct pairing *pairing)
{
	uint64_t olds = (uint64_t)(pairing->middle - pairing->first);
	uint64_t news = (uint64_t)(pairing->end - pairing->middle);

	if (olds == 1 && news == 1) {
		add_pair(pairing, pairing->first, pairing->middle);
		return;
	}
	pairing->weighs = olds * news <= MAX_WEIGHED_PAIRS;
	for (enum round round = 0; round < ROUND_COUNT; round++)
		for (struct candidate *own = pairing->first; own < pairing->end; own++)
			if (!own->is_paired)
				find_counterpart(pairing, round, own);
	for (struct candidate *own = pairing->first; own < pairing->end; own++)
		if (!own->is_paired)
			add_pair(pairing, own, NULL);
}

static int by_name(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return compare(a->name_hash, b->name_hash) ?: compare(a->number, b->number);
}

bool pair_structs(const struct dws_structs *before, const struct dws_structs *after,
		  pair_vec *pairs)
{
	struct pairing pairing = { .pairs = pairs };
	size_t olds = before->shapes.count, total = olds + after->shapes.count;
	VEC(struct candidate) all = { 0 };

	if (!total || !vec_reserve(&all, total))
		return !total;
	for (; all.count < total; all.count++) {
		bool is_new = all.count >= olds;
		const struct shape *shape =
			is_new ? after->shapes.at[all.count - olds] : before->shapes.at[all.count];

		all.at[all.count] = (struct candidate){ shape->name_hash, shape, all.count, is_new,
							.is_paired = false };
	}
	vec_sort_by(&all, name_hash, by_name);
	for (pairing.end = all.at; pairing.end < all.at + total;) {
		pairing.first = pairing.middle = pairing.end;
		while (pairing.end < all.at + total &&
		       pairing.end->name_hash == pairing.first->name_hash)
			pairing.middle += !pairing.end++->is_new;
		pair_namesakes(&pairing);
	}
	vec_free(&all);
	return !pairing.failed;
}
