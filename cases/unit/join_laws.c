// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The join of the dataflow's values is a least upper bound, so that no answer depends on the order
 * of a block's predecessors. Seeded values put its laws to the test.
 */
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/made_types.h"
#include "lib/infer/domain/value.h"

#define SEEDS 4
#ifdef __SANITIZE_ADDRESS__
#define ROUNDS 4000
#else
#define ROUNDS 1000 /* a guest is slow */
#endif
#define TEXT_SIZE 256

static struct {
	struct type_table table;
	struct arena arena;
	struct domain domain;
	struct memo memo;
	const struct type *types[9];
	size_t type_count; /* that the values may point to */
	uint64_t random;
} world;

/* The frame holds a variable of each of the first two types. */
#define FRAME_SPACING 64

static bool variable_at(const struct domain *domain, const struct value *address, struct view *view)
{
	int64_t nth = address->offset / FRAME_SPACING;

	(void)domain;
	if (address->kind != VALUE_FRAME || nth > 1)
		return false;
	*view = (struct view){ world.types[nth], (int32_t)(address->offset % FRAME_SPACING),
			       address->stride };
	return true;
}

static void make_world(void)
{
	struct type_table *table = &world.table;
	const struct type *word, *number, *link, *item;

	world.memo = (struct memo){ 0 };
	type_table_open(table, 8, false);
	word = made_integer(table, "long", 8);
	number = made_integer(table, "int", 4);
	link = made_struct(table, "link", 16,
			   MEMBERS(MEMBER("next", word, 0), MEMBER("prev", word, 8)));
	item = made_struct(table, "item", 40,
			   MEMBERS(MEMBER("link", link, 0), MEMBER("key", number, 16),
				   MEMBER("counts", made_array(table, number, 5), 20)));
	world.types[0] = item;
	world.types[1] = made_struct(table, "queue", 24,
				     MEMBERS(MEMBER("length", word, 0), MEMBER("head", link, 8)));
	world.types[2] = made_struct(table, "holder", 48,
				     MEMBERS(MEMBER("id", word, 0), MEMBER("item", item, 8)));
	world.types[3] = made_struct(table, "pair", 8,
				     MEMBERS(MEMBER("x", number, 0), MEMBER("y", number, 4)));
	world.types[4] = link;
	world.types[5] = number;
	world.types[6] = word;
	world.types[7] =
		made_struct(table, "line", 16,
			    MEMBERS(MEMBER("ends", made_array(table, world.types[3], 2), 0)));
	world.types[8] = made_type(
		table,
		(struct type){
			.kind = TYPE_UNION,
			.name = "union ",
			.size = 16,
			.member_count = 2,
			.members = MEMBERS(MEMBER("pairs", made_array(table, world.types[3], 2), 0),
					   MEMBER("link", link, 0)) },
		"either");
	world.domain = (struct domain){ .arena = &world.arena,
					.memo = &world.memo,
					.word_size = 8,
					.variable_at = variable_at };
}

static void end_world(void)
{
	type_table_close(&world.table);
	arena_free(&world.arena);
}

static unsigned int pick(size_t count)
{
	world.random = world.random * 6364136223846793005 + 1442695040888963407;
	return (unsigned int)((world.random >> 33) % count);
}

static struct view any_view(size_t type_count)
{
	const struct type *type = world.types[pick(type_count)];

	return (struct view){ type, type_is_aggregate(type) ? 4 * (int32_t)pick(type->size / 4) : 0,
			      0 };
}

static struct value any_value(void)
{
	static const int64_t numbers[] = { 0, 0, 1, 8, -22, 4095, 4096, 70000 };
	static const unsigned int flags[] = { 0, 0, VALUE_GUESSED, VALUE_ON_CPU, VALUE_IN_ARRAY };
	struct view view = any_view(world.type_count);
	struct value pointer = value_of_view(view, RULE_LOAD);

	switch (pick(12)) {
	case 0:
		return value_unknown(REASON_CALL_RESULT);
	case 1:
		return value_at(VALUE_NONE, 0);
	case 2:
	case 3:
		return value_at(VALUE_NUMBER, numbers[pick(ARRAY_SIZE(numbers))]);
	case 4:
		return value_any_number(1U << pick(4));
	case 5:
	case 6:
		view = any_view(2);
		return value_at(VALUE_FRAME,
				(view.type == world.types[1] ? FRAME_SPACING : 0) + view.offset);
	default:
		pointer.flags = flags[pick(ARRAY_SIZE(flags))];
		return pointer;
	}
}

static struct value join(struct value a, struct value b)
{
	return value_join(&world.domain, &a, &b, false);
}

/* Any one of the offsets that a stride allows stands for them all. */
static int64_t least_offset(int64_t offset, uint32_t stride)
{
	return stride ? (offset % stride + stride) % stride : offset;
}

static int by_text(const void *left, const void *right)
{
	return strcmp(left, right);
}

static void spell_view(struct view view, char text[TEXT_SIZE / MAX_CHOICES])
{
	snprintf(text, TEXT_SIZE / MAX_CHOICES, " %s+%" PRId64 "*%" PRIu32, view.type->name,
		 least_offset(view.offset, view.stride), view.stride);
}

/* Values that mean the same get the same text, which also says what went wrong. */
static const char *meaning(struct value value)
{
	char views[MAX_CHOICES][TEXT_SIZE / MAX_CHOICES] = { "" };

	if (value.kind == VALUE_UNKNOWN || value.kind == VALUE_NONE)
		return value.kind == VALUE_NONE ? "none" : "unknown";
	if (value.kind == VALUE_POINTER)
		spell_view(view_of(&value), views[0]);
	for (size_t i = 0; value.kind == VALUE_CHOICE && i < value.choices->count; i++)
		spell_view(value.choices->at[i], views[i]);
	qsort(views, MAX_CHOICES, sizeof(*views), by_text);
	return arena_format(&world.arena, "(kind %u flags %#x +%" PRId64 "*%" PRIu32 "%s%s%s%s)",
			    value.kind, value.flags, least_offset(value.offset, value.stride),
			    value.stride, views[0], views[1], views[2], views[3]);
}

static void assert_law(const char *law, struct value left, struct value right,
		       const struct value of[3])
{
	if (strcmp(meaning(left), meaning(right)) != 0)
		ck_abort_msg("not %s: %s and %s, of %s@%" PRId64 ", %s@%" PRId64 " and %s@%" PRId64,
			     law, meaning(left), meaning(right), meaning(of[0]), of[0].offset,
			     meaning(of[1]), of[1].offset, meaning(of[2]), of[2].offset);
}

static void check_laws(const struct value of[3])
{
	struct value a = of[0], b = of[1], c = of[2], ab = join(a, b), abc = join(ab, c);

	assert_law("idempotent", join(ab, ab), ab, of);
	assert_law("commutative", ab, join(b, a), of);
	assert_law("commutative", abc, join(c, ab), of);
	assert_law("associative", abc, join(a, join(b, c)), of);
	/* A value is at most another if it adds nothing to that. So a is at most ab. */
	assert_law("an upper bound", join(a, ab), ab, of);
	assert_law("monotone", join(join(a, c), abc), abc, of);
	assert_law("led by none", join(value_at(VALUE_NONE, 0), abc), abc, of);
	assert_law("ended by unknown", join(abc, value_unknown(REASON_INTEGER)),
		   value_unknown(REASON_SPILL), of);
}

/* The hint that joins a union with a member goes by the first such path, so it gets no union. */
START_TEST(joins_obey_the_laws_of_a_lattice)
{
	bool with_union = _i % 2;

	world.type_count = ARRAY_SIZE(world.types) - !with_union;
	world.domain.rules_off = with_union ? RULE(RULE_UNION_JOIN) : 0;
	world.random = (uint64_t)_i;
	for (unsigned int round = 0; round < ROUNDS; round++) {
		struct value of[3];

		for (size_t i = 0; i < ARRAY_SIZE(of); i++)
			of[i] = any_value();
		check_laws(of);
		arena_reset(&world.arena);
	}
}
END_TEST

/*
 * Past MAX_CHOICES, and along a loop, the join widens: it gives up more than it must. It still
 * comes to rest, or the solver would not.
 */
START_TEST(widening_comes_to_rest)
{
	world.random = (uint64_t)_i;
	for (unsigned int round = 0; round < ROUNDS / 8; round++) {
		struct value paths[8], state = value_at(VALUE_NONE, 0);
		bool changed = true, inductive = pick(2);

		for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
			paths[i] = value_of_view(any_view(ARRAY_SIZE(world.types)), RULE_LOAD);
		for (unsigned int sweeps = 0; changed; sweeps++) {
			struct value before = state;

			if (sweeps == 8)
				ck_abort_msg("%s still changes", meaning(state));
			for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
				state = value_join(&world.domain, &state, &paths[i], inductive);
			changed = !value_equal(&before, &state);
		}
		arena_reset(&world.arena);
	}
}
END_TEST

/* The kernel's bpf_prog has two arrays in a union, and either may be the one in use. */
START_TEST(two_places_in_a_union_do_not_meet_in_its_first_member)
{
	struct value first = value_of_view((struct view){ world.types[8], 0, 0 }, RULE_LOAD);
	struct value second = value_of_view((struct view){ world.types[8], 8, 0 }, RULE_LOAD);
	struct value pair = value_of_view((struct view){ world.types[3], 0, 0 }, RULE_LOAD);

	ck_assert_int_eq(join(first, second).kind, VALUE_CHOICE);
	ck_assert_str_eq(meaning(join(join(first, second), pair)), meaning(pair));
	ck_assert_str_eq(meaning(join(pair, first)), meaning(pair));
	ck_assert_uint_ne(join(pair, first).rules & RULE(RULE_UNION_JOIN), 0);
}
END_TEST

START_TEST(a_proof_overrides_a_hint_and_no_proof)
{
	struct view item = { .type = world.types[0] }, pair = { .type = world.types[3] };
	struct value hinted = value_unknown(REASON_CALL_RESULT), proved = hinted;

	value_learn(&world.domain, &hinted, item, RULE_LATER_USE);
	value_learn(&world.domain, &proved, item, RULE_RESULT);
	ck_assert_ptr_eq(hinted.type, item.type);
	value_learn(&world.domain, &hinted, pair, RULE_VARIABLE);
	value_learn(&world.domain, &proved, pair, RULE_VARIABLE);
	ck_assert_ptr_eq(hinted.type, pair.type);
	ck_assert_ptr_eq(proved.type, item.type);
}
END_TEST

static const char *ask(struct view a, struct view b)
{
	bool contains = view_contains(&world.domain, a, b);

	return arena_format(
		&world.arena, "%d %s", contains,
		meaning(join(value_of_view(a, RULE_LOAD), value_of_view(b, RULE_LOAD))));
}

START_TEST(what_is_remembered_changes_no_outcome)
{
	static struct memo empty;

	world.random = (uint64_t)_i;
	for (unsigned int round = 0; round < ROUNDS; round++) {
		struct view a = any_view(ARRAY_SIZE(world.types)),
			    b = any_view(ARRAY_SIZE(world.types));
		const char *remembered, *fresh;

		a.stride = pick(3);
		world.domain.memo = &world.memo;
		remembered = ask(a, b);
		memset(&empty, 0, sizeof(empty));
		world.domain.memo = &empty;
		fresh = ask(a, b);
		if (strcmp(remembered, fresh) != 0)
			ck_abort_msg("%s is remembered for %s", remembered, fresh);
		arena_reset(&world.arena);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, make_world, end_world);
	tcase_add_loop_test(tcase, joins_obey_the_laws_of_a_lattice, 0, SEEDS);
	tcase_add_test(tcase, two_places_in_a_union_do_not_meet_in_its_first_member);
	tcase_add_test(tcase, a_proof_overrides_a_hint_and_no_proof);
	tcase_add_loop_test(tcase, what_is_remembered_changes_no_outcome, 0, 1);
	tcase_add_loop_test(tcase, widening_comes_to_rest, 0, SEEDS);
}
