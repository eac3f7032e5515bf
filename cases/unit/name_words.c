// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which names mark a tag or a header, and which refer to a member. */
#include "cases/unit/support/made_types.h"
#include "lib/infer/rules/rules.h"

static const struct {
	const char *name, *member;
	enum kinship kinship;
} kin[] = {
	{ "get_key", "key", KIN_ALL },
	{ "get_key", "keys", KIN_ALL },
	{ "get_bu", "bus", KIN_NONE }, /* Three letters are too few for a plural. */
	{ "get_id", "id", KIN_SOME },  /* Two letters are too few for all of a name. */
	{ "arrival", "arrival_time", KIN_SOME },
	/* A word of three letters may end a compound, after three more. */
	{ "dst_of", "refdst", KIN_ALL },
	{ "dst_of", "xydst", KIN_NONE },
	{ "st_of", "refdst", KIN_NONE },
	/* A prefix has up to three letters, and a word of three or more follows it. */
	{ "deadline", "pkt_deadline", KIN_ALL },
	{ "deadline", "pack_deadline", KIN_SOME },
	{ "get_len", "sk_len", KIN_ALL },
	{ "sk_id", "sk_id", KIN_ALL },
};

START_TEST(names_have_the_words_of_members)
{
	ck_assert_int_eq(kinship_of(kin[_i].name, kin[_i].member), kin[_i].kinship);
}
END_TEST

static const struct {
	const char *name, *type;
	unsigned int size;
	bool is_tag;
} tags[] = {
	{ "tag", "int", 4, true },
	{ "node_op", "int", 4, true },
	{ "tt", "char", 1, true },
	{ "top", "int", 4, false },
	{ NULL, "int", 4, false },
	{ "flags", "int", 4, true },
	{ "flags", "long", 8, false },
	{ "shade", "enum colour", 4, true },
	{ "shade", "enumerated_t", 4, false },
};

START_TEST(tags_are_known_by_name_or_type)
{
	const struct type type = { .kind = TYPE_INTEGER, .name = tags[_i].type };
	const struct member member = { .name = tags[_i].name,
				       .type = &type,
				       .size = tags[_i].size };

	ck_assert_int_eq(looks_like_tag(&member), tags[_i].is_tag);
}
END_TEST

START_TEST(headers_have_a_tag_or_start_with_a_header)
{
	const struct type *word, *tagged, *first, *second;
	struct type_table table;

	type_table_open(&table, 8, false);
	word = made_integer(&table, "long", 8);
	tagged =
		made_struct(&table, "a", 16, MEMBERS(MEMBER("x", word, 0), MEMBER("tag", word, 8)));
	first = made_struct(&table, "b", 24,
			    MEMBERS(MEMBER("a", tagged, 0), MEMBER("x", word, 16)));
	second =
		made_struct(&table, "c", 24, MEMBERS(MEMBER("x", word, 0), MEMBER("a", tagged, 8)));
	ck_assert(looks_like_header(tagged));
	ck_assert(looks_like_header(first));
	ck_assert(!looks_like_header(second));
	type_table_close(&table);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, names_have_the_words_of_members, 0, ARRAY_SIZE(kin));
	tcase_add_loop_test(tcase, tags_are_known_by_name_or_type, 0, ARRAY_SIZE(tags));
	tcase_add_test(tcase, headers_have_a_tag_or_start_with_a_header);
}
