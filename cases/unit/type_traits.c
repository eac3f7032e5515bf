// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What tells two types apart, what the table derives for a type, and how a type is spelled. */
#include <string.h>

#include "cases/unit/support/fresh_table.h"
#include "cases/unit/support/written_types.h"
#include "lib/typedb/vtable.h"

static const struct type *type_of(const char *text)
{
	return written_type(&table, text);
}

static const struct type *derived(enum type_kind kind, const char *sign, const struct type *target)
{
	return made_type(&table, (struct type){ .kind = kind, .name = sign, .target = target },
			 NULL);
}

#define WITH_MEMBER(...)                                       \
	{                                                      \
		.member_count = 1, .members = &(struct member) \
		{                                              \
			.type = &void_type, __VA_ARGS__        \
		}                                              \
	}

START_TEST(each_trait_makes_another_type)
{
	const struct type drafts[] = {
		{ .kind = TYPE_VOID },
		{ .kind = TYPE_INTEGER },
		{ .role = CONTAINER_STORAGE },
		{ .past_limit = true },
		{ .is_variants = true },
		{ .is_plain_c = true },
		{ .is_complex = true },
		{ .bounded = true },
		{ .never_returns = true },
		{ .declared = true },
		{ .declared = true, .source.place = 1 },
		{ .declared = true, .source.unit = 1 },
		{ .declared = true, .source.kind = 1 },
		WITH_MEMBER(.offset = 0),
		WITH_MEMBER(.offset = 1),
		WITH_MEMBER(.bit_size = 1),
		WITH_MEMBER(.bit_size = 128),
		WITH_MEMBER(.bit_size = 1, .bit_offset = 1),
		WITH_MEMBER(.has_case = true),
		WITH_MEMBER(.has_case = true, .variant_case = 1),
	};

	for (size_t i = 0; i < ARRAY_SIZE(drafts); i++)
		for (size_t other = 0; other < i; other++)
			ck_assert_msg(made_type(&table, drafts[i], "t") !=
					      made_type(&table, drafts[other], "t"),
				      "drafts %zu and %zu give one type", other, i);
}
END_TEST

static const struct {
	const char *one, *other;
	bool same;
} likeness_rows[] = {
	{ "struct s { u32 a; }", "struct s { u32 b; }", false },
	{ "struct s { u32 a; }", "struct s { u64 a; }", false },
	{ "struct s { u32 a; }", "struct s { s32 a; }", true },
	{ "struct s { u32 a; }*", "struct s { u32 b; }*", true },
	{ "struct { u32 a; }*", "struct { u32 b; }*", false },
	{ "struct s { u32 a; }[2]", "struct s { u32 b; }[2]", false },
	{ "struct { u32 a; }[2]*", "struct { u32 b; }[2]*", false },
	{ "struct s { }[2]", "struct s { }[3]", false },
};

START_TEST(types_are_alike_by_their_names_and_places)
{
	ck_assert_int_eq(
		type_same(type_of(likeness_rows[_i].one), type_of(likeness_rows[_i].other)),
		likeness_rows[_i].same);
}
END_TEST

static const struct type *array_from(const struct type *element, int64_t first)
{
	struct type draft = { .kind = TYPE_ARRAY, .target = element };

	draft.dimension = (struct dimension){ 3, (uint64_t)first };
	return made_type(&table, draft, NULL);
}

START_TEST(an_array_has_its_size_and_the_bias_of_its_bounds)
{
	const struct type *word = type_of("u32");

	ck_assert_int_eq(array_from(word, -2)->bias, -8);
	ck_assert_int_eq(array_from(array_from(word, 1), 2)->bias, 2 * 12 + 4);
	ck_assert_int_eq(array_from(word, INT32_MAX)->bias, 0);
	ck_assert_uint_eq(made_array(&table, word, MAX_TYPE_SIZE / 4 - 1)->size, MAX_TYPE_SIZE - 4);
	ck_assert_uint_eq(made_array(&table, word, MAX_TYPE_SIZE / 4)->size, 0);
	ck_assert_int_eq(type_of("struct { u32[1] v; }")->extends, true);
	ck_assert_int_eq(type_of("struct { u32[2] v; }")->extends, false);
}
END_TEST

START_TEST(only_an_enum_has_a_tag)
{
	const struct type *variants = type_of("enum { u8 named; struct { u8 a; }; u8 @1; u8 @2; }");

	ck_assert_ptr_eq(variants->tag, &variants->members[2]);
	ck_assert_ptr_null(type_of("union { u8; }")->tag);
}
END_TEST

START_TEST(a_name_loses_its_keyword_and_scopes)
{
	static const char *const names[][2] = {
		{ "enum a::b", "b" },
		{ "union u", "u" },
		{ "class std::map<a::b, c<d::e> >", "map<a::b, c<d::e> >" },
		{ "struct a<b::c>::d", "d" },
		{ "struct f(a::b)", "f(a::b)" },
		{ "struct (anonymous namespace)::a", "a" },
		{ "a:b", "a:b" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		ck_assert_str_eq(without_scopes(names[i][0]), names[i][1]);
}
END_TEST

START_TEST(a_type_is_spelled_as_in_c)
{
	struct arena *arena = &table.shards->arena;
	const struct type *array = type_of("u8[4]");

	ck_assert_str_eq(spell_type(arena, type_of("u8*[4]")), "u8 *[4]");
	ck_assert_str_eq(spell_type(arena, type_of("u8[]*")), "u8 (*)[]");
	ck_assert_str_eq(spell_type(arena, derived(TYPE_POINTER, "&", array)), "u8 (&)[4]");
}
END_TEST

START_TEST(a_name_has_up_to_64_declarators)
{
	const struct type *type = type_of("u8");

	for (int i = 0; i < 64; i++)
		type = derived(TYPE_POINTER, "*", type);
	ck_assert_mem_eq(spell_type(&table.shards->arena, type), "u8 *", 4);
	ck_assert_mem_eq(spell_type(&table.shards->arena, derived(TYPE_POINTER, "*", type)), "... ",
			 4);
}
END_TEST

START_TEST(a_virtual_table_begins_with_that_of_the_primary_base)
{
	const struct related_type entry = { derived(TYPE_FUNCTION, NULL, &void_type), 8 };
	const struct type draft = { .kind = TYPE_STRUCT, .related = &entry, .related_count = 1 };
	const struct type *base = made_type(&table, draft, "base"), *empty = type_of("struct e {}");
	const struct type *child = made_struct(
		&table, "child", 8,
		MEMBERS(MEMBER(NULL, empty, 0), MEMBER(NULL, base, 0), MEMBER(NULL, empty, 0)));

	ck_assert_ptr_eq(vtable_entry(child, 8), entry.type);
	ck_assert_ptr_null(vtable_entry(child, 16));
	/* A search gives up after 64 classes. */
	for (int classes = 2; classes <= 65; classes++) {
		base = made_struct(&table, "child", 8, MEMBERS(MEMBER(NULL, base, 0)));
		ck_assert_ptr_eq(vtable_entry(base, 8), classes <= 64 ? entry.type : NULL);
	}
}
END_TEST

static const char *owner_of_first_word(const char *type)
{
	const struct probe probe = { .size = 8 };
	const struct type *owner;
	struct fits fits;

	fits_clear(&fits);
	layout_fit((struct view){ .type = type_of(type) }, false, &probe, &fits);
	ck_assert_uint_eq(fits.count, 1);
	owner = vtable_owner(fits.at);
	return owner ? owner->name : "none";
}

START_TEST(a_virtual_table_belongs_to_the_most_derived_class)
{
	ck_assert_str_eq(owner_of_first_word("struct c { struct b { void* _vptr; }; }"),
			 "struct c");
	ck_assert_str_eq(owner_of_first_word("struct c { struct b { void* _vptr; }[2][2] v; }"),
			 "struct b");
	ck_assert_str_eq(owner_of_first_word("struct c { void* _next; }"), "none");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_table, close_table);
	tcase_add_test(tcase, each_trait_makes_another_type);
	tcase_add_loop_test(tcase, types_are_alike_by_their_names_and_places, 0,
			    ARRAY_SIZE(likeness_rows));
	tcase_add_test(tcase, an_array_has_its_size_and_the_bias_of_its_bounds);
	tcase_add_test(tcase, only_an_enum_has_a_tag);
	tcase_add_test(tcase, a_name_loses_its_keyword_and_scopes);
	tcase_add_test(tcase, a_type_is_spelled_as_in_c);
	tcase_add_test(tcase, a_name_has_up_to_64_declarators);
	tcase_add_test(tcase, a_virtual_table_begins_with_that_of_the_primary_base);
	tcase_add_test(tcase, a_virtual_table_belongs_to_the_most_derived_class);
}
