// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The rules that merge or drop the candidates of an access by their types and names alone. */
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/written_types.h"
#include "cases/unit/unit.h"
#include "lib/answer/answer.h"
#include "lib/answer/rows.h"

struct access {
	int32_t at;
	uint32_t size;
	const char *other; /* a second type that the address may point into */
	int32_t other_at;
	bool is_apart; /* The second type is that of another path, so it has a place of its own. */
	bool is_float, is_choice, is_downcast;
};

struct rule_row {
	const char *type;
	struct access access;
	const char *answers; /* with their types and offsets if there is a second type */
};

static void put_answers(FILE *out, const struct row *row, bool with_types)
{
	for (size_t i = 0; i < row->answer_count; i++) {
		const struct dws_answer *answer = row->answers[i];

		fputs(i ? " | " : "", out);
		if (with_types)
			fprintf(out, "%s+%" PRIu64 " ", answer->type, answer->offset);
		for (size_t n = 0; n < answer->member_count; n++)
			fprintf(out, "%s%s", n ? "," : "", answer->members[n]);
	}
}

/* Every member that holds the bytes is a candidate before @rule. */
static void check_row(void (*rule)(const struct question *), const struct rule_row *test)
{
	static struct code code = { .language = &usual_language };
	static struct analysis an = { .code = &code };
	const struct access *access = &test->access;
	const struct probe probe = { .size = access->size,
				     .reg_class = access->is_float ? CLASS_FLOAT : CLASS_INTEGER,
				     .also = UINT8_MAX };
	const struct value address = { .kind = access->is_choice ? VALUE_CHOICE : VALUE_POINTER };
	struct resolution resolution = { .rules = access->is_downcast ? RULE(RULE_DOWNCAST) : 0 };
	struct row row = { .size = (uint16_t)access->size };
	struct answer_store store = { 0 };
	struct type_table table;
	char text[256] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	type_table_open(&table, 8, false);
	layout_fit((struct view){ written_type(&table, test->type), access->at, 0 }, false, &probe,
		   &resolution.fits);
	if (access->other)
		layout_fit(
			(struct view){ written_type(&table, access->other), access->other_at, 0 },
			false, &probe, &resolution.fits);
	for (size_t i = 0; access->is_apart && i < resolution.fits.count; i++)
		resolution.fits.at[i].place =
			resolution.fits.at[i].type != resolution.fits.at->type;
	rule(&(struct question){ .an = &an, .address = &address, .resolution = &resolution });
	store_answers(&store, &row, &resolution.fits);
	put_answers(out, &row, access->other);
	fclose(out);
	store_free(&store);
	type_table_close(&table);
	ck_assert_msg(strcmp(text, test->answers) == 0, "%s: expected \"%s\", got \"%s\"",
		      test->type, test->answers, text);
}

#define AB "struct { u32 a; u32 b; }"
#define NIBBLES "struct { u8 a:4; u8 b:4; }"

static const struct rule_row synonym_rows[] = {
	{ "union { u64 __flags; u64 flags; }", { .size = 8 }, "flags" },
	{ "union { u64 flags; u64 _state; }", { .size = 8 }, "flags | _state" },
	{ "union { u64 flags; s64 _flags; }", { .size = 8 }, "flags | _flags" },
	{ "union { void* next_raw; void* next_rcu; void* next; }", { .size = 8 }, "next" },
	{ "union { void* next; void* prev_rcu; }", { .size = 8 }, "next | prev_rcu" },
	{ "union { void* next; void* next_old; }", { .size = 8 }, "next | next_old" },
	{ "union { u64 next; u64 next_rcu; }", { .size = 8 }, "next | next_rcu" },

	/* A group repeats members under a longer path. */
	{ "union { " AB "; " AB " g; }", { .size = 4 }, "a" },
	{ "union { " AB "; " AB " g; }", { .size = 8 }, "a,b" },
	{ "union { " AB " x; " AB " y; }", { .size = 4 }, "x.a | y.a" },
	{ "union { " AB " x; struct { " AB " x; } g; }", { .size = 4 }, "x.a" },
	{ "union { " AB "; struct { u32 c; u32 d; } g; }", { .size = 8 }, "a,b | g.c,g.d" },
	{ "union { " AB "; struct { u32 a; u16 c; u16 d; } g; }",
	  { .size = 8 },
	  "a,b | g.a,g.c,g.d" },
	{ "union { " AB "; struct { u32 a; u32 b @8; } g; }", { .size = 8 }, "a,b | g.a" },
	{ "union { " AB " x; struct { u64 x; } g; }", { .size = 8 }, "x.a,x.b | g.x" },
	{ "union { u32 a; struct { u32 a @2; } g; }", { .at = 2, .size = 2 }, "a | g.a" },

	/* Answers and members with the same text are listed once. */
	{ "union { u32 a; u32 b; u32 c; s32 a; s32 c; u32 d; }", { .size = 4 }, "a | b | c | d" },
	{ "union { u32 a; struct { u32 a; }; u32 b; }", { .size = 4 }, "a | b" },
	{ "struct { union { u32 a; u32 b; u32 c; s32 a; s32 c; }; u32 d; }",
	  { .size = 8 },
	  "a,b,c,d" },

	{ "union { u32 n; u32 pad; u32 _pad1; u32 __filler; }", { .size = 4 }, "n" },
	{ "union { u8 n; u8[4] padding; }", { .size = 1 }, "n" },
	{ "union { u8 n; u8 padding; }", { .size = 1 }, "n | padding" },
	{ "union { u32 n; u32[2] padding; u32[2] _pad; }", { .size = 4 }, "n | padding[]" },
	{ "union { u32 n; struct { u32 pad; } in; }", { .size = 4 }, "n | in.pad" },
	{ "union { u32 pad; u32 _pad1; }", { .size = 4 }, "pad | _pad1" },
	{ "union { u32 a; s32 b; u32 pad; }", { .size = 4 }, "a | b" },
	{ "union s { u32 pad; }",
	  { .size = 4, .other = "union t { u32 n; u32 pad; }", .is_apart = true },
	  "union s+0 pad | union t+0 n" },
};

START_TEST(second_names_and_padding_are_dropped)
{
	check_row(drop_synonyms, &synonym_rows[_i]);
}
END_TEST

static const struct rule_row rcu_rows[] = {
	{ "union { u64 n; struct rcu_head { void* next; } r; }", { .size = 8 }, "n" },
	{ "union { u64 n; struct stack_head { void* next; } r; }", { .size = 8 }, "n | r.next" },
};

START_TEST(an_rcu_head_is_dropped)
{
	check_row(drop_rcu_heads, &rcu_rows[_i]);
}
END_TEST

static const struct rule_row overlay_rows[] = {
	{ "union { " AB "; u64 all; }", { .size = 8 }, "all" },
	{ "union { u64 all; " AB "; }", { .size = 4 }, "a" },
	{ "union { u64 all; " AB "; }", { .size = 8, .is_float = true }, "all" },
	{ "union { u64 all; " AB " in; }", { .size = 4 }, "all | in.a" },
	{ "union { u64 all; struct { " AB " in; }; }", { .size = 4 }, "all | in.a" },
	{ "union { u64 all; struct { f32 a; u32 b; }; }", { .size = 8 }, "all | a,b" },
	{ "union { u64 all; struct { u32 a; f32 b; }; }", { .size = 8 }, "all | a,b" },
	{ "union { u512 all; struct { u8 a; u8 b @63 #63; }; }", { .size = 1 }, "a" },
	{ "union { u512 all; struct { u8 a; u8 b @63 #64; }; }", { .size = 1 }, "all | a" },
	{ "union { u8 all; " NIBBLES "; }", { .size = 1 }, "all | a | b" },
};

START_TEST(of_a_number_and_its_pieces_the_exact_one_stays)
{
	check_row(drop_overlays, &overlay_rows[_i]);
}
END_TEST

#define ABC "struct { u32 a; u32 b; u32 c; }"
#define AZ "struct { u32 a; u32 z; }"
#define MEMBER_UNION(members) "struct { union { " members " }; }"
#define CAST "struct t { u32 a; u32 b; }", .size = 4

static const struct rule_row twin_rows[] = {
	{ MEMBER_UNION("struct { " AB " in; } x; " AZ " y;"), { .size = 4 }, "y.a" },
	{ MEMBER_UNION(ABC " x; struct { " AB " in; } y;"), { .size = 4 }, "x.a" },
	{ MEMBER_UNION(ABC " x; " AB " y;"), { .size = 4 }, "y.a" },
	{ MEMBER_UNION(ABC " x; " AZ " y;"), { .size = 4 }, "x.a" },
	{ MEMBER_UNION(AB " x; " AB " y;"), { .size = 4, .is_choice = true }, "x.a" },
	{ MEMBER_UNION(AB " x; " AZ " y;"), { .at = 4, .size = 4 }, "x.b | y.z" },
	{ MEMBER_UNION(AB "; " AZ " y;"), { .size = 8 }, "a,b | y.a,y.z" },
	{ "struct { " NIBBLES " in; }", { .size = 1 }, "in.a | in.b" },

	/* A union by itself may be allocated as any one of its structs. */
	{ "union { " ABC " x; " AB " y; }", { .size = 4 }, "y.a" },
	{ "union { " AB " x; " AZ " y; }", { .size = 4 }, "x.a" },
	{ "union { " ABC " x; " AZ " y; }", { .size = 4 }, "x.a | y.a" },
	{ "union { " ABC "; " AZ " y; }", { .size = 4 }, "a" },
	{ "union { " ABC " x; u32 a; }", { .size = 4 }, "a" },

	/* A type and its cast are true at once, but those of two paths or two guesses are not. */
	{ "struct s { u32 a; }", { .other = CAST }, "struct s+0 a" },
	{ "struct s { u32 a; }",
	  { .other = CAST, .is_choice = true },
	  "struct s+0 a | struct t+0 a" },
	{ "struct s { u32 a; }",
	  { .other = CAST, .is_downcast = true },
	  "struct s+0 a | struct t+0 a" },
};

START_TEST(twins_become_the_plainest_of_them)
{
	check_row(merge_twins, &twin_rows[_i]);
}
END_TEST

#define C "struct c { u32 a; u32 b; }"
#define NEST "struct n { u32 z; " C " in; }"
#define LIST "struct l { u32[2] v; }"
/* The access is to a word of @one in struct s, or to one of @two in struct t. */
#define TWO_PATHS(one, offset, two, second)                                        \
	"struct s { u64 h; " one " x; }",                                          \
	{                                                                          \
		.at = 8 + (offset), .size = 4, .other = "struct t { " two " y; }", \
		.other_at = (second)                                               \
	}

static const struct rule_row common_rows[] = {
	{ TWO_PATHS(C, 4, C, 4), "struct c+4 b" },
	{ TWO_PATHS(C "[2]", 12, C "[2][2]", 4), "struct c+4 b" },
	{ TWO_PATHS(NEST, 8, NEST, 8), "struct n+8 in.b" },
	{ TWO_PATHS(NEST, 8, C, 4), "struct c+4 b" },
	{ TWO_PATHS(C, 4, C, 0), "struct s+12 x.b | struct t+0 y.a" },
	{ TWO_PATHS(C, 4, AB, 4), "struct s+12 x.b | struct t+4 y.b" },
	{ TWO_PATHS(AB, 4, AB, 4), "struct s+12 x.b | struct t+4 y.b" },
	{ TWO_PATHS(NEST, 8, "u32", 0), "struct s+16 x.in.b | struct t+0 y" },
	{ TWO_PATHS(LIST, 4, LIST, 4), "struct s+12 x.v[] | struct t+4 y.v[]" },
	{ TWO_PATHS("struct w { u64 a; }", 4, "struct w { u64 a; }", 0),
	  "struct s+12 x.a | struct t+0 y.a" },
	{ C, { .size = 4, .other = NEST, .other_at = 4 }, "struct c+0 a" },
	{ "union { " C " x; " C " y; }", { .size = 4 }, "x.a | y.a" },
};

START_TEST(two_types_meet_in_the_struct_that_both_hold)
{
	check_row(meet_in_common_struct, &common_rows[_i]);
}
END_TEST

static const struct rule_row niche_rows[] = {
	{ "struct { enum { u32; " AB " A; } e; }", { .size = 4 }, "e" },
	{ "struct { enum { u32 @4; " AB " A; } e; }", { .at = 4, .size = 4 }, "e" },
	{ "struct { enum { u32; " AB " A; " AZ " B; } e; }", { .size = 4 }, "e | e.A.a | e.B.a" },
	{ "struct { enum { u32; " AB " A; " AZ " B; } e; }",
	  { .at = 4, .size = 4 },
	  "e.A.b | e.B.z" },
};

START_TEST(a_tag_in_the_field_of_one_variant_is_the_tag)
{
	check_row(prefer_tag, &niche_rows[_i]);
}
END_TEST

#define add_rows(tcase, test, rows) tcase_add_loop_test(tcase, test, 0, ARRAY_SIZE(rows))

UNIT_SUITE(tcase)
{
	add_rows(tcase, second_names_and_padding_are_dropped, synonym_rows);
	add_rows(tcase, an_rcu_head_is_dropped, rcu_rows);
	add_rows(tcase, of_a_number_and_its_pieces_the_exact_one_stays, overlay_rows);
	add_rows(tcase, twins_become_the_plainest_of_them, twin_rows);
	add_rows(tcase, two_types_meet_in_the_struct_that_both_hold, common_rows);
	add_rows(tcase, a_tag_in_the_field_of_one_variant_is_the_tag, niche_rows);
}
