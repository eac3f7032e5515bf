// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The model of cost and the search for an order, on made-up structs. */
#include <inttypes.h>

#include "cases/unit/support/recorded.h"
#include "lib/reorder/order.h"

/* A row names only what matters to it. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define LINE 64
#define MAX_ITEMS 8

/*
 * A member is a letter and a size, and is aligned as its size allows, up to 8. Signs may follow:
 * '[' is an array of bytes, ':' a bit-field of an int with that many bits, '+' a struct that ends
 * with a flexible array, '^' a base, '~' a base whose last 7 bytes may be free, '?' an anonymous
 * member, and '!' one that is aligned to a line.
 */
struct problem {
	const char *members;
	const char *visits; /* each is a weight and the members whose first word it touches */
	const char *best;   /* each member and its offset, after a '|' if it needs an attribute */
	const char *apart;  /* two members; or NULL */
	size_t header;
	bool own_lines;
};

struct made {
	struct arena arena;
	char letters[MAX_ITEMS + 1];
	struct item items[MAX_ITEMS];
	struct definition definition;
	struct demands demands;
};

static void free_made(struct made *made)
{
	vec_free(&made->demands.visits);
	vec_free(&made->demands.apart);
	arena_free(&made->arena);
}

static struct item item_of(uint64_t size, const char *signs)
{
	static const struct type scalar = { .kind = TYPE_INTEGER }, array = { .kind = TYPE_ARRAY },
				 open = { .kind = TYPE_STRUCT, .extends = true };
	struct item item = { .kind = strpbrk(signs, "^~") ? ITEM_BASE : ITEM_DATA };

	item.member.name = strchr(signs, '?') ? NULL : "member";
	item.member.type = *signs == '[' ? &array : *signs == '+' ? &open : &scalar;
	item.member.size = *signs == ':' ? sizeof(int32_t) : size;
	item.member.bit_size = *signs == ':' ? (uint8_t)size : 0;
	item.alignment = strchr(signs, '!') ?
				 LINE :
				 alignment_within(item.member.size, *signs == '[' ? 1 : 8);
	return item;
}

static void define(struct made *made, const char *text)
{
	struct definition *definition = &made->definition;
	uint64_t used = 0;

	*made = (struct made){ .definition = { .items = made->items },
			       .demands = { definition, LINE, 16, .seen = on_a_line } };
	for (; *text; text += *text == ' ') {
		struct item *item = &made->items[definition->count];
		char *signs;
		uint64_t size = strtoul(text + 1, &signs, 10);

		made->letters[definition->count++] = *text;
		text = strchrnul(signs, ' ');
		*item = item_of(size, text_of("%.*s", (int)(text - signs), signs));
		used = item_place(item, used);
		item->member.offset = used / 8;
		item->member.bit_offset = used % 8;
		used += item_bits(item);
		definition->alignment = max(definition->alignment, item->alignment);
		if (item->kind == ITEM_BASE) {
			definition->first_free[0] = used / 8 - (*signs == '~' ? 7 : 0);
			definition->first_free[1] = used / 8;
		}
	}
	definition->size = round_up(round_up(used, 8) / 8, definition->alignment);
}

static size_t index_of(const struct made *made, char letter)
{
	return (size_t)(strchr(made->letters, letter) - made->letters);
}

static void add_touch(struct made *made, struct visit *visit, size_t index, double chance)
{
	const struct member *member = &made->items[index].member;

	visit->touches = visit->touches ?: arena_new(&made->arena, struct touch, MAX_ITEMS);
	visit->touches[visit->count++] =
		(struct touch){ index, 0, member->bit_size ? 1 : min(member->size, 8), chance };
}

static int likeliest_first(const void *left, const void *right)
{
	return compare(((const struct touch *)right)->chance, ((const struct touch *)left)->chance);
}

static void add_visits(struct made *made, const char *text)
{
	struct demands *demands = &made->demands;
	double total = 0, heat[MAX_ITEMS] = {};

	for (; *text; text += *text == ' ') {
		struct visit visit = { *text++ - '0' };

		for (; *text && *text != ' '; text++) {
			add_touch(made, &visit, index_of(made, *text), 1);
			heat[index_of(made, *text)] += visit.weight;
		}
		total += visit.weight;
		ck_assert(vec_push(&demands->visits, visit));
	}
	vec_for_each(visit, &demands->visits)
		visit->weight /= total;
	for (size_t i = 0; i < MAX_ITEMS; i++)
		if (heat[i] > 0)
			add_touch(made, &demands->all, i, heat[i] / total);
	qsort(demands->all.touches, demands->all.count, sizeof(struct touch), likeliest_first);
}

/* Of all orders of a row's members, only the expected one has the lowest cost. */
static const struct problem problems[] = {
	/* An order that is as good as any stays, and otherwise few neighbours are parted. */
	{ "a8 b8 c112[", "1ab", "a0 b8 c16 /128" },
	{ "a8 b120[ c8 d8 e120[", "1ac", "a0 c8 d16 e24 b144 /264" },
	/* The hottest members come into the first line, and holes are filled. */
	{ "a64[ b8", "1b", "b0 a8 /72" },
	{ "a1 b8 c1 d8", "1b", "a0 c1 d8 b16 /24", .header = 1 },
	{ "a63[ b1", "1b", "a0 b63 /64" },
	/* A header, a base and a flexible array keep their places, and nothing crosses a marker. */
	{ "h8 a120[ b8", "1b", "h0 b8 a16 /136", .header = 1 },
	{ "s16^ a120[ b8", "1b", "s0 b16 a24 /144" },
	{ "s16^ t8^ a120[ b1 c7[", "1sb", "s0 t16 b24 c25 a32 /152" },
	{ "s16~ a8 b120[ c1 d7[", "1c", "s0 a16 c24 d25 b32 /152" },
	{ "a120[ b8 m0[ c120[ d8", "1bd", "b0 a8 m128 c128 d248 /256" },
	{ "a120[ f8+", "1f", "a0 f120 /128" },
	{ "a120[ f8+ b8[", "1f", "f0 b8 a16 /136" },
	/* No member comes first if it is unclear whether that puts it into a base's padding. */
	{ "s16~ a120 c1 d7[", "1c", "s0 a16 c136 d137 /144" },
	/* The type grows only to keep CPUs apart. */
	{ "h1 a119[ b8", "1hb", "h0 a1 b120 /128", .header = 1 },
	{ "h1 a119[ b8", "1hb", "h0 b8 a16 /192", .header = 1, .own_lines = true },
	/* A run of bit-fields moves as a whole, and never joins another. */
	{ "a124[ x3: y9:", "1y", "x0 y0 a2 /128" },
	{ "x3: y3: a123[ z3:", "1xz", "x0 y0 a1 z124 /128" },
	/* Rivals are parted by cold members, or else by an attribute that may let the type grow. */
	{ "a8 b8 c56[", "3a 1b", "a0 |b64 c72 /128", "ab" },
	{ "a8 b8", "3a 1b", "a0 |b64 /128", "ab" },
	{ "a8 b8", "3a 1b", "a0 |b64 /128", "ab", .header = 1 },
	{ "a8 b8", "3a 1b", "a0 b8 /64", "ab", .header = 2 },
	{ "a8 b8?", "3a 1b", "b0 |a64 /128", "ab" },
	{ "a8? b8?", "3a 1b", "a0 b8 /16", "ab" },
	{ "a8? b8?!", "3a 1b", "a0 b64 /128", "ab" },
	{ "s8^ a8", "1a", "s0 |a64 /128", "sa" },
	{ "a64[ b8", "3a 1b", "a0 b64 /128", "ab" },
	{ "a8 b8 c8", "1a", "a0 b8 c16 /64", .own_lines = true },
	/* Moving one member at a time from the present order does not lead to these. */
	{ "a48 b16 c48 d24 e1 f30[", "1efb 2f 9dc", "d0 e24 f25 c56 a104 b152 /168" },
	{ "a30[ b8 c48 d24 e4 f16", "9eca 1fc 1cfa", "a0 e32 f40 c56 d104 b128 /136" },
	{ "a8 b30[ c48 d24 e48 f8", "2a 9fad 1efd", "a0 f8 d16 e40 b88 c120 /168" },
	{ "a56 b56 c16 d40 e48 f4", "1ba 2eac 9fc", "c0 f16 a24 b80 d136 e176 /224" },
	{ "a4 b30[ c24 d8 e48 f16", "9da 2dc 1f", "a0 f8 c24 d48 e56 b104 /136" },
};

START_TEST(finds_the_best_order)
{
	const struct problem *problem = &problems[_i];
	struct made made cleanup(free_made);
	struct arrangement best;
	const char *text = "";

	define(&made, problem->members);
	add_visits(&made, problem->visits);
	made.demands.header = problem->header;
	made.demands.own_lines = problem->own_lines;
	if (problem->apart)
		ck_assert(vec_push(&made.demands.apart,
				   (struct apart){ { index_of(&made, problem->apart[0]),
						     index_of(&made, problem->apart[1]) } }));
	ck_assert(arrange_best(&made.arena, &made.demands, &best));
	for (const size_t *at = best.order; at < best.order + made.definition.count; at++)
		text = text_of("%s%s%c%" PRIu64 " ", text, best.starts_line[*at] ? "|" : "",
			       made.letters[*at], best.first_bit[*at] / 8);
	ck_assert_str_eq(text_of("%s/%" PRIu64, text, best.size), problem->best);
}
END_TEST

static const struct {
	const char *members;
	bool may_share;
} neighbours[] = {
	/* An object that is aligned to a line has its lines in fixed places. */
	{ "x8! y55[ z1", true },
	{ "x64! y0[ z1", false },
	{ "x65! y62[ z1", true },
	{ "x0! y63[ z1", true },
	/* Any other may start a line at each multiple of its alignment. */
	{ "x8 y55[ z1", true },
	{ "x8 y56[ z1", false },
	{ "x80 y55[ z1", true },
	{ "x80 y56[ z1", false },
};

START_TEST(tells_whether_two_members_can_share_a_line)
{
	struct made made cleanup(free_made);
	struct arrangement as_is;

	define(&made, neighbours[_i].members);
	ck_assert(arrange_as_is(&made.arena, &made.definition, &as_is));
	ck_assert_int_eq(may_share_line(&made.demands, &as_is, &(struct apart){ { 0, 2 } }),
			 neighbours[_i].may_share);
	ck_assert_int_eq(may_share_line(&made.demands, &as_is, &(struct apart){ { 2, 0 } }),
			 neighbours[_i].may_share);
}
END_TEST

START_TEST(each_line_of_a_long_struct_counts_once)
{
	struct made made cleanup(free_made);
	struct arrangement as_is;
	struct lines_touched lines;

	define(&made, "a8 b8192[");
	add_visits(&made, "1ab");
	made.demands.visits.at->touches[1].size = 8192;
	ck_assert(arrange_as_is(&made.arena, &made.definition, &as_is));
	lines = lines_touched(&made.demands, &as_is, &on_a_line);
	ck_assert_double_eq(lines.by_visit, 129);
	ck_assert_double_eq(lines.by_all, 1);
	/* A visit has twice the weight of all the code. */
	ck_assert_double_eq(lines_ratio(lines, (struct lines_touched){ 129, 0.25 }), 2);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, finds_the_best_order, 0, ARRAY_SIZE(problems));
	tcase_add_loop_test(tcase, tells_whether_two_members_can_share_a_line, 0,
			    ARRAY_SIZE(neighbours));
	tcase_add_test(tcase, each_line_of_a_long_struct_counts_once);
}
