// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which members an access touches, and which objects and arrays lie around a byte of a type. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "arch/insn.h"
#include "cases/unit/support/fresh_table.h"
#include "cases/unit/support/written_types.h"
#include "lib/typedb/fits.h"

static char text[4096];

static printf_like(1, 2) void put(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text + strlen(text), sizeof(text) - strlen(text), format, arguments);
	va_end(arguments);
}

static void put_member(const struct path *path, void *context)
{
	char name[MAX_PATH_TEXT];

	(void)context;
	path_text(path, name);
	put(" %s", name);
}

struct access {
	int32_t at;
	uint32_t size, stride;
	uint64_t mask;
	bool repeats, keeps_spans;
};

static void find_fits(const char *type, struct access access, struct fits *fits)
{
	struct probe probe = { .mask = access.mask,
			       .size = access.size,
			       .reg_class = CLASS_INTEGER,
			       .also = access.keeps_spans << FIT_SPAN };

	layout_fit((struct view){ written_type(&table, type), access.at, access.stride },
		   access.repeats, &probe, fits);
}

/* Each fit is its offset, its members and its quality. What is known of all fits comes last. */
static const char *fits_text(const struct fits *fits, uint32_t size)
{
	static const char *const qualities[] = { "span", "part", "size", "exact" };

	*text = '\0';
	for (const struct fit *fit = fits->at; fit < fits->at + fits->count; fit++) {
		const struct member *field = layout_bit_field(fit, size);

		put("%s+%" PRIu64, *text ? " | " : "", fit->offset);
		layout_members(fit, size, put_member, NULL);
		put(" %s%s%s", field ? "field" : qualities[fit->quality],
		    fit->leaf_repeats ? " repeats" : "", fit->in_bare_array ? " bare" : "");
		if (fit->mask)
			put(" %#" PRIx64, fit->mask);
	}
	put("%s%s%s%s%s", fits->in_union ? " (union)" : "", fits->by_shape ? " (shape)" : "",
	    fits->by_class ? " (class)" : "", fits->bit_fields ? " (bits)" : "",
	    fits->past_limit ? "(limit)" : "");
	return text;
}

#define PAIR "struct { u32 a; u32 b; }"
#define HALVES "struct { u16 c; u16 d; u32 e; }"
#define QUAD "struct { u16 a; u16 b; u16 c; u16 d; }"
#define FIELDS "struct { u8 a:3; u8 b:5; u8 c; u8 d:1; u8 e:7; }"
#define TWO_SPANS "union { " PAIR " x; " HALVES " y; }"
#define ENUM "struct { enum { u16 @2; " HALVES " A; struct { u64 w; } B; } v; }"
#define FAR (NEAR_OFFSET + 4 * 8 + 4)

static const struct {
	const char *type;
	struct access access;
	const char *fits;
} fit_rows[] = {
	/* A span starts and ends at the edges of scalars, and stays inside the object. */
	{ HALVES, { .at = 2, .size = 6 }, "+2 d e span" },
	{ HALVES, { .size = 6 }, "" },
	{ PAIR, { .at = 4, .size = 8 }, "" },
	{ PAIR, { .at = 8, .size = 4 }, "" },
	{ "struct { u32 a; u32 b @8; }", { .at = 4, .size = 4 }, "" },
	{ "struct { u16 h; " HALVES " in; u32 t; }",
	  { .at = 4, .size = 10 },
	  "+4 in.d in.e t span" },
	{ "struct { u32 a; union { u32 x; f32 y; } u; }", { .size = 8 }, "+0 a u span" },
	{ "struct { u32 a; union { u32 x; f32 y; }; }", { .size = 8 }, "+0 a x y span" },

	/* An array has its members once, in the order in which the access meets them. */
	{ "struct { u32 n; u32[4] v; }", { .at = 12, .size = 4, .stride = 4 }, "+4 v[] exact" },
	{ "struct { u8[8] v; }", { .size = 4 }, "+0 v[] span repeats" },
	{ "struct { u128[2] v; }", { .at = 8, .size = 16 }, "+8 v[] span repeats" },
	{ QUAD "[4]", { .at = 6, .size = 4 }, "+6 d a span repeats bare" },
	{ QUAD "[4]", { .at = 4, .size = 16 }, "+4 c d a b span repeats bare" },
	{ QUAD "[4]", { .size = 16 }, "+0 a b c d span repeats bare" },
	{ "struct { u32 h; " QUAD "[2] v; }", { .size = 8 }, "+0 h v[].a v[].b span" },
	{ "struct { " QUAD "[2] v; u32 t; }", { .at = 12, .size = 8 }, "+12 v[].c v[].d t span" },
	{ "struct { struct { u8 a; u8 b; }[4] v; }",
	  { .at = 1, .size = 2 },
	  "+1 v[].b v[].a span repeats" },
	{ "union { u32 a; s32 b; }[4]",
	  { .at = 8, .size = 4 },
	  "+0 a exact bare | +0 b exact bare (union)" },

	/* Only the last array may be longer than it is declared. */
	{ "struct { u32 n; u16[] v; }", { .at = 8, .size = 2 }, "+8 v[] exact" },
	{ "struct { u32 n; u16[1] v; }", { .at = 8, .size = 2 }, "+8 v[] exact" },
	{ "struct { u32 n; u16[] v; }", { .size = 8 }, "+0 n v[] span" },
	{ "struct { u32 n; u16[] v; u32 t; }", { .size = 8 }, "+0 n t span" },
	{ "struct { u16 n; u32[] v; }", { .size = 4 }, "" },
	{ "struct { u32 n; u16 m; u8 t @7; }", { .at = 6, .size = 2 }, "+6 t span" },

	/* An offset wraps around to another element, unless it is far from the object. */
	{ PAIR, { .at = FAR - 4, .size = 4, .stride = 8, .repeats = true }, "+0 a exact" },
	{ PAIR, { .at = 4 - FAR, .size = 4, .stride = 8, .repeats = true }, "+0 a exact" },
	{ PAIR, { .at = FAR, .size = 4, .stride = 8, .repeats = true }, "" },
	{ PAIR, { .at = -FAR, .size = 4, .stride = 8, .repeats = true }, "" },
	{ "u32[4]", { .at = 16, .size = 4 }, "" },
	{ "u32[4]", { .at = -4, .size = 4 }, "" },

	/* Each bit-field is a fit, unless there is a mask or the access has whole members too. */
	{ FIELDS, { .size = 1 }, "+0 a field 0x7 | +0 b field 0xf8 (bits)" },
	{ FIELDS, { .size = 2 }, "+0 a b c span (bits)" },
	{ FIELDS, { .size = 2, .mask = 0xc }, "+0 a b span 0xc (bits)" },
	{ FIELDS, { .size = 2, .mask = 0x8000 }, "+0 c span 0x8000 (bits)" },
	{ FIELDS, { .at = 1, .size = 2, .mask = 0x100 }, "+1 d field 0x100 (bits)" },
	{ FIELDS, { .size = 1, .stride = 2 }, " (bits)" },
	{ "struct { u64 a:60; u64 b:4; }",
	  { .size = 8 },
	  "+0 a field 0xfffffffffffffff | +0 b field 0xf000000000000000 (bits)" },
	{ "union { u8 a:4; u32 b:12; }", { .at = 1, .size = 1 }, "+1 b field 0xf (union) (bits)" },
	{ "struct { u16 h; struct { u8 x; u8 y:4; u8 z:4; } in; }",
	  { .size = 4, .mask = 0x10000000 },
	  "+0 in.z field 0x10000000" },
	{ "struct { struct { u8 x; u8 y; }[1] v; struct { u8 p; u8 q; } in; }",
	  { .size = 4, .mask = 0x1000001 },
	  "+0 v[].x v[].y in.q span 0x1000001" },
	{ "struct { " FIELDS "[2] v; }", { .size = 1, .mask = 1 }, "+0 v[].a field 0x1 (bits)" },

	/* A union keeps its best fits, and its buffers. */
	{ "union { u32 n; f32 f; }", { .size = 4 }, "+0 n exact (union) (shape) (class)" },
	{ "union { u32 n; u64 w; }", { .size = 4 }, "+0 n exact (union) (shape)" },
	{ "union { u32 n; u16[4] v; }", { .size = 4 }, "+0 n exact (union) (shape)" },
	{ "union { u32 n; u8[8] pad; }", { .size = 4 }, "+0 n exact (union) (shape)" },
	{ "union { u32 n; u8[8] v; }", { .size = 4 }, "+0 n exact | +0 v[] span repeats (union)" },

	/* A copy that only spans the members of a named union is one of the union. */
	{ "struct { " TWO_SPANS " u; }", { .size = 8 }, "+0 u span (union)" },
	{ "struct { struct { " TWO_SPANS " u; }; }", { .size = 8 }, "+0 u span (union)" },
	{ "struct { " TWO_SPANS " u; }",
	  { .size = 8, .keeps_spans = true },
	  "+0 u.x.a u.x.b span | +0 u.y.c u.y.d u.y.e span (union)" },
	{ "struct { " TWO_SPANS "; }",
	  { .size = 8 },
	  "+0 x.a x.b span | +0 y.c y.d y.e span (union)" },
	{ TWO_SPANS "[2]",
	  { .size = 8 },
	  "+0 x.a x.b span bare | +0 y.c y.d y.e span bare (union)" },
	{ "struct { union { " PAIR " x; u32 n; } u; }",
	  { .size = 8 },
	  "+0 u.x.a u.x.b span (union)" },
	{ "struct { union { " PAIR " x; u64 n; } u; }",
	  { .size = 8 },
	  "+0 u.n exact (union) (shape)" },
	{ "struct { union { struct { u8 a:4; }; struct { u8 b:2; }; } u; }",
	  { .size = 1 },
	  "+0 u.a field 0xf | +0 u.b field 0x3 (union) (bits)" },

	/* An access to a Rust enum is to all of it if it overruns the tag or is not aligned. */
	{ ENUM, { .size = 2 }, "+0 v.A.c exact | +0 v.B.w part (union)" },
	{ ENUM, { .at = 2, .size = 2 }, "+2 v.A.d exact | +2 v.B.w part | +2 v exact (union)" },
	{ ENUM, { .at = 4, .size = 4 }, "+4 v.A.e exact | +4 v.B.w part (union)" },
	{ ENUM, { .size = 4 }, "+0 v span (union)" },
	{ ENUM, { .at = 5, .size = 2 }, "+5 v span (union)" },

	{ "union { u32 m #65; }", { .size = 4 }, " (union)(limit)" },
};

START_TEST(an_access_fits_its_members)
{
	struct fits fits;

	fits_clear(&fits);
	find_fits(fit_rows[_i].type, fit_rows[_i].access, &fits);
	ck_assert_str_eq(fits_text(&fits, fit_rows[_i].access.size), fit_rows[_i].fits);
}
END_TEST

START_TEST(a_list_of_fits_can_be_cut_and_compared)
{
	struct fits fits;

	fits_clear(&fits);
	find_fits("struct { struct { union { u8 a; u8 b; u8 c; u8 d; }[2] v; } in; }",
		  (struct access){ .size = 1 }, &fits);
	ck_assert_uint_eq(fork_depth(&fits), 3);
	ck_assert_ptr_eq(object_at(fits.at, 3), fit_owner(fits.at));
	ck_assert_int_eq(same_path(&fits.at[0], &fits.at[0]), true);
	ck_assert_int_eq(same_path(&fits.at[0], &fits.at[1]), false);
	for (size_t i = 0; i < fits.count; i++)
		fits.at[i].place = (uint8_t)i;
	ck_assert_uint_eq(next_place(&fits), 4);
	drop_fits(&fits, 1, 3);
	ck_assert_str_eq(fits_text(&fits, 1), "+0 in.v[].a exact | +0 in.v[].d exact (union)");
	fits.count = 1;
	fits.at[1].place = 1;
	ck_assert_uint_eq(next_place(&fits), 1);
	fits_clear(&fits);
	ck_assert_uint_eq(next_place(&fits), 0);
	find_fits("union { u8 a; u8 b; }", (struct access){ .size = 1 }, &fits);
	ck_assert_uint_eq(fork_depth(&fits), 0);
}
END_TEST

START_TEST(a_long_path_is_cut_short)
{
	char name[MAX_PATH_TEXT + 8] = "";
	const struct member outer = { .name = name }, inner = { .name = "inner" };
	const struct path path = { 4, { &outer, &inner, NULL, &inner } };

	for (size_t length = MAX_PATH_TEXT - 20; length < sizeof(name); length++) {
		memset(name, 'x', length);
		path_text(&path, text);
		ck_assert_uint_lt(strlen(text), MAX_PATH_TEXT);
		ck_assert_uint_ge(strlen(text), min(length, MAX_PATH_TEXT - 2));
	}
}
END_TEST

static bool put_object(struct view object, void *context)
{
	(void)context;
	put("%s%s+%" PRId32, *text ? ", " : "", spell_type(&table.shards->arena, object.type),
	    object.offset);
	return false;
}

static const char *objects_at(const char *type, int32_t offset, bool unions)
{
	struct view view = { written_type(&table, type), offset, 0 };

	*text = '\0';
	ck_assert_int_eq(layout_objects(view, unions, put_object, NULL), false);
	return text;
}

START_TEST(the_objects_around_a_byte_come_outermost_first)
{
	const char *type = "struct s { u8 a; union u { u16 b:12; u8 c; u16[2] d; u32 e; } in; }";

	ck_assert_str_eq(objects_at(type, 2, false), "struct s+2, union u+1");
	ck_assert_str_eq(objects_at(type, 2, true),
			 "struct s+2, union u+1, u16[2]+1, u16+1, u32+1");
	ck_assert_str_eq(objects_at(type, 5, true), "");
	ck_assert_str_eq(objects_at("u32", 9, true), "u32+1");
}
END_TEST

static void put_array(int64_t start, uint64_t size, void *context)
{
	(void)context;
	put("%s%" PRId64 "+%" PRIu64, *text ? " " : "", start, size);
}

/* The arrays are listed as start+size. */
static const char *arrays_of_words(const struct type *type, int32_t offset)
{
	*text = '\0';
	layout_arrays((struct view){ type, offset, 4 }, put_array, NULL);
	return text;
}

START_TEST(arrays_are_found_in_the_nearest_element)
{
	const struct type *type = written_type(
		&table,
		"struct { u32[5] a; struct { u32 n; u32[2] b; }[3] v; u16[2] c; u32[] d; }");
	static const int32_t offsets[][2] = { { -40, 24 }, { 0, 24 },  { 31, 24 }, { 32, 36 },
					      { 43, 36 },  { 44, 48 }, { 56, 48 }, { 400, 48 } };
	char expected[32];

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		snprintf(expected, sizeof(expected), "0+20 %" PRId32 "+8 60+0", offsets[i][1]);
		ck_assert_str_eq(arrays_of_words(type, offsets[i][0]), expected);
	}
	ck_assert_str_eq(arrays_of_words(written_type(&table, "u32[1000000000]"), 0), "");
}
END_TEST

/* The innermost object is @depth steps down, through structs and arrays in turn. */
static const struct type *nested(const char *innermost, unsigned int depth)
{
	const struct type *type = written_type(&table, innermost);

	while (depth--)
		type = depth % 2 ?
			       made_array(&table, type, 1) :
			       made_struct(&table, "s", type->size, MEMBERS(MEMBER("m", type, 0)));
	return type;
}

START_TEST(no_search_goes_deeper_than_a_path)
{
	const struct type *leaf = written_type(&table, "u64");

	ck_assert_int_eq(layout_starts_with(nested("u64", MAX_PATH_DEPTH), leaf), true);
	ck_assert_int_eq(layout_starts_with(nested("u64", MAX_PATH_DEPTH + 1), leaf), false);
	ck_assert_str_eq(arrays_of_words(nested("u32[2]", MAX_PATH_DEPTH), 0), "0+8");
	ck_assert_str_eq(arrays_of_words(nested("u32[2]", MAX_PATH_DEPTH + 1), 0), "");
}
END_TEST

/* The union has @count members, and only its last holds two bytes. */
static const char *fits_in_wide_union(uint32_t count)
{
	struct member *members cleanup_free = calloc(count, sizeof(*members));
	struct type draft = {
		.kind = TYPE_UNION, .size = 2, .members = members, .member_count = count
	};
	const struct type *byte = written_type(&table, "u8");
	struct fits fits;

	for (uint32_t i = 0; i < count; i++)
		members[i].type = byte;
	members[count - 1] = (struct member)MEMBER("last", written_type(&table, "u16"), 0);
	fits_clear(&fits);
	layout_fit((struct view){ .type = made_type(&table, draft, "u") }, false,
		   &(struct probe){ .size = 2 }, &fits);
	return fits_text(&fits, 2);
}

START_TEST(a_search_looks_at_up_to_16384_members)
{
	ck_assert_str_eq(fits_in_wide_union(16384), "+0 last exact (union)");
	ck_assert_str_eq(fits_in_wide_union(16385), " (union)(limit)");
}
END_TEST

static const struct {
	const char *type, *header;
	bool starts;
} header_rows[] = {
	{ "struct s { union { u8 n; " PAIR " in; }; u32 c; }", PAIR, true },
	{ "struct s { u32 a; u32 b; u32 c; }", PAIR, true },
	{ "struct s { u32 a; u32 b; }", PAIR, true },
	{ "struct s { u32 z; u32 b; }", PAIR, false },
	{ "struct s { u32 a; f32 b; }", PAIR, false },
	{ "struct s { u32 a; u32 b @8; }", PAIR, false },
	{ "struct s { u32 a; }", PAIR, false },
	{ PAIR, "struct h { u32 a; }", false },
	{ "union u { u32 a; u32 b @4; }", PAIR, false },
	{ PAIR, "union u { u32 a; u32 b @4; }", false },
};

START_TEST(a_type_starts_with_a_header_that_it_holds_or_repeats)
{
	ck_assert_int_eq(layout_starts_with(written_type(&table, header_rows[_i].type),
					    written_type(&table, header_rows[_i].header)),
			 header_rows[_i].starts);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_table, close_table);
	tcase_add_loop_test(tcase, an_access_fits_its_members, 0, ARRAY_SIZE(fit_rows));
	tcase_add_test(tcase, a_list_of_fits_can_be_cut_and_compared);
	tcase_add_test(tcase, a_long_path_is_cut_short);
	tcase_add_test(tcase, the_objects_around_a_byte_come_outermost_first);
	tcase_add_test(tcase, arrays_are_found_in_the_nearest_element);
	tcase_add_test(tcase, no_search_goes_deeper_than_a_path);
	tcase_add_test(tcase, a_search_looks_at_up_to_16384_members);
	tcase_add_loop_test(tcase, a_type_starts_with_a_header_that_it_holds_or_repeats, 0,
			    ARRAY_SIZE(header_rows));
}
