// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The shared trees of util/, against plain arrays. */
#include "util/tree.h"

#include <string.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/unit.h"

#define KEYS 200
#ifdef __SANITIZE_ADDRESS__
#define EDITS 2000
#else
#define EDITS 400 /* a guest is slow */
#endif

struct item {
	uint64_t key, value;
};

/* A tree, and the value that it should have for each key: 0 for none. */
struct model {
	struct tree tree;
	uint64_t values[KEYS];
};

static bool put(struct tree *tree, uint64_t key, uint64_t value)
{
	return tree_replace(tree, key, key, &(struct item){ key, value }, 1, sizeof(struct item));
}

/* Sets the keys @low and @high, and removes those between. */
static bool replace(struct model *model, size_t low, size_t high, uint64_t value)
{
	const struct item items[] = { { low, value }, { high, value } };

	if (!tree_replace(&model->tree, low, high, items, low == high ? 1 : 2, sizeof(*items)))
		return false;
	memset(model->values + low, 0, (high - low) * sizeof(value));
	model->values[low] = model->values[high] = value;
	return true;
}

static bool agrees(const struct model *model)
{
	const struct item *last = NULL, *next = tree_ceiling(&model->tree, 0);

	for (size_t key = 0; key < KEYS; key++) {
		if (tree_ceiling(&model->tree, key) != next)
			return false;
		if (model->values[key]) {
			if (!next || next->key != key || next->value != model->values[key])
				return false;
			last = next;
			next = tree_next(&model->tree, last);
		}
		if (tree_floor(&model->tree, key) != last)
			return false;
	}
	return !next;
}

START_TEST(an_edit_changes_only_its_own_copy)
{
	struct model models[3] = {};
	unsigned int seed = 1;

	for (uint64_t step = 1; step <= EDITS; step++) {
		struct model *model = &models[step % ARRAY_SIZE(models)];
		size_t low = (size_t)rand_r(&seed) % KEYS;
		size_t more = step % 16 ? 0 : (size_t)rand_r(&seed) % 20;

		if (step % 100 == 0) {
			const struct model *origin = &models[(step + 1) % ARRAY_SIZE(models)];

			tree_free(&model->tree);
			*model = *origin;
			model->tree = tree_copy(&origin->tree);
		}
		ck_assert(replace(model, low, min(low + more, KEYS - 1), step));
		ck_assert(agrees(&models[0]));
		ck_assert(agrees(&models[1]));
		ck_assert(agrees(&models[2]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		tree_free(&models[i].tree);
}
END_TEST

START_TEST(a_failed_edit_changes_nothing)
{
	struct model model = {};
	unsigned long nth = 0;
	bool done;

	for (size_t key = 0; key < KEYS; key++)
		ck_assert(replace(&model, key, key, 1));
	do {
		fail_allocation(++nth);
		done = replace(&model, 3, 150, 2);
		ck_assert_int_ne(allocation_failed(), done);
		ck_assert(agrees(&model));
	} while (!done);
	ck_assert_uint_gt(nth, 8);
	tree_free(&model.tree);
}
END_TEST

/* An edit makes a few nodes for each level, in whichever order the keys came. */
START_TEST(it_stays_shallow)
{
	const uint64_t count = 4096;
	size_t bytes = 0;
	struct tree tree = { .bytes = &bytes };

	for (uint64_t i = 0; i < count; i++) {
		const uint64_t keys[] = { i, count - i, i % 2 ? i : 2 * count - i };
		bool done;

		fail_allocation(64);
		done = put(&tree, keys[_i], 1);
		ck_assert(!allocation_failed());
		ck_assert(done);
	}
	ck_assert_uint_gt(bytes, count * sizeof(struct item));
	tree_free(&tree);
	ck_assert_uint_eq(bytes, 0);
}
END_TEST

START_TEST(copies_count_only_what_they_do_not_share)
{
	size_t bytes = 0, alone;
	struct tree tree = { .bytes = &bytes }, copy;

	for (uint64_t key = 0; key < KEYS; key++)
		ck_assert_int_eq(put(&tree, key, 1), true);
	alone = bytes;
	copy = tree_copy(&tree);
	ck_assert_uint_eq(bytes, alone);
	ck_assert_int_eq(put(&copy, KEYS / 3, 2), true);
	ck_assert_uint_gt(bytes, alone);
	ck_assert_uint_lt(bytes, alone + alone / 5);
	tree_free(&copy);
	ck_assert_uint_eq(bytes, alone);
	tree_free(&tree);
}
END_TEST

START_TEST(the_highest_key_is_the_last)
{
	struct tree tree = {};
	uint64_t sum = 0;

	ck_assert(put(&tree, UINT64_MAX, 1));
	ck_assert(put(&tree, 0, 2));
	tree_for_each(struct item, item, &tree)
		sum = sum * 10 + item->value;
	ck_assert_uint_eq(sum, 21);
	tree_free(&tree);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, an_edit_changes_only_its_own_copy);
	tcase_add_test(tcase, a_failed_edit_changes_nothing);
	tcase_add_loop_test(tcase, it_stays_shallow, 0, 3);
	tcase_add_test(tcase, copies_count_only_what_they_do_not_share);
	tcase_add_test(tcase, the_highest_key_is_the_last);
}
