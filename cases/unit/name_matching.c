// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How well a typed name fits a symbol or a type, and which of several matches a search keeps. */
#include <inttypes.h>
#include <stdlib.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_bytes.h"
#include "cases/unit/support/recorded.h"
#include "lib/elf/image.h"
#include "lib/object/name_index.h"
#include "lib/object/name_search.h"

#define FUNCTIONS (SEARCH_FUNCTIONS | SEARCH_PARTS)
#define TYPES SEARCH_PARTS

static const struct {
	const char *text, *words, *needle;
	size_t length; /* 0 for all of the text */
} spellings[] = {
	{ "a`az{A@AZ[]0/09:_$\xe9", "a ` az { A @ AZ [ ] 0 / 09 : _$\xe9", "az", 0 },
	{ "a bcd", "a bc", "bc", 4 },
	{ "a [abi:xy]", "a [abi:x", "a", 8 },
	{ "const int", "const int", "int", 0 },
	{ "f(const int, const long *)", "f ( int const , long const * )", "f", 0 },
	{ "<const volatile A<int> &>", "< A < int > const volatile & >", "", 0 },
	{ "(const int)", "( int const )", "", 0 },
	{ "long long unsigned int", "unsigned long long", "long", 0 },
	{ "a::f<int>", "a :: f < int >", "f", 0 },
	{ "a::std", "a :: std", "a", 0 },
	{ "a::operator new", "a :: operator new", "a", 0 },
	{ "f.isra", "f . isra", "f", 0 },
	{ "a::\xe9x", "a :: \xe9x", "", 0 },
	{ "xyz\xe9", "xyz\xe9", "", 0 },
};

START_TEST(a_name_is_split_into_words)
{
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		const char *text = spellings[i].text, *joined = "";
		word_vec words = {};
		struct word needle;

		ck_assert(words_read(&words, text, spellings[i].length ?: strlen(text), true));
		vec_for_each(word, &words)
			joined = text_of("%s %.*s", joined, (int)word->length, word->at);
		needle = words_needle(&words);
		ck_assert_str_eq(joined + 1, spellings[i].words);
		ck_assert_uint_eq(needle.length, strlen(spellings[i].needle));
		ck_assert_mem_eq(needle.at, spellings[i].needle, needle.length);
		vec_free(&words);
	}
}
END_TEST

static const struct {
	const char *typed, *candidate;
	unsigned int fit;
	bool is_type;
} fits[] = {
	{ "f", "f", .fit = 0 },
	{ "f", "fg", .fit = NO_FIT },
	{ "f", "a::fg", .fit = NO_FIT },
	{ "f", "a::f", .fit = OMITS_PART },
	{ "f", "f.cold", .fit = NO_FIT },
	{ "f.cold", "f.cold", .fit = 0 },
	{ "struct f", "f", .fit = NO_FIT },
	{ "_Z1fi", "a::_Z1fi", .fit = NO_FIT },
	{ "a::f", "_ZN1a1fEi", .fit = 0 },
	{ "a :: f", "a::f.isra.0", .fit = OMITS_CLONE },
	{ "f", "f<int>.isra.0", .fit = OMITS_PART | OMITS_CLONE },
	/* A return type is passed over, but no space inside the name ends one. */
	{ "*f(int)", "_Z1fi", .fit = 0 },
	{ "char *f(int)", "_Z1fi", .fit = 0 },
	{ "A<int, long> f(int)", "_Z1fi", .fit = 0 },
	{ "decltype(a + b) f(int)", "_Z1fi", .fit = 0 },
	{ "a> f(int)", "_Z1fi", .fit = 0 },
	{ "A:: f(int)", "_ZN1A1fEi", .fit = 0 },
	{ "A<int, long>::f(int)", "_ZN1AIilE1fEi", .fit = 0 },
	{ "A<B<int>, long>::f(int)", "_ZN1AI1BIiElE1fEi", .fit = 0 },
	{ "(anonymous namespace)::f(int)", "_ZN12_GLOBAL__N_11fEi", .fit = 0 },
	{ "void *A::operator new(unsigned long)", "_ZN1AnwEm", .fit = 0 },
	{ "A::operator int()", "_ZN1AcviEv", .fit = 0 },
	{ "non-virtual thunk to A::f()", "_ZThn8_N1A1fEv", .fit = 0 },
	{ "non-virtual thunk to A::f()", "_ZN1A1fEv", .fit = NO_FIT },
	{ "transaction clone for f(int)", "_Z1fi", .fit = NO_FIT },
	{ "b", "thunk to a::b", .fit = NO_FIT },
	/* Parameters. */
	{ "f(int)", "f", .fit = OMITS_QUALIFIER },
	{ "f(int)", "a::f", .fit = OMITS_PART | OMITS_QUALIFIER },
	{ "A::f(int)", "_ZNK1A1fEi", .fit = OMITS_QUALIFIER },
	{ "A::f(int)", "_ZN1A1fEi.isra.0", .fit = OMITS_CLONE },
	{ "A::f(long)", "_ZN1A1fEi", .fit = OTHER_PARAMETERS },
	{ "f(int) const::x", "_ZZNK1A1fEiE1x", .fit = OMITS_PART },
	{ "fn(int)", "fn(int)", 0, true },
	{ "fn(int)", "fn", NO_FIT, true },
	/* Template arguments. */
	{ "string", "basic_string<char>", OMITS_PART, true },
	{ "string", "basic_string<int>", NO_FIT, true },
	{ "string", "other_string<char>", NO_FIT, true },
	{ "f<b>", "f<a::b>", OMITS_PART, true },
	{ "f<b>", "f<a, b>", NO_FIT, true },
	{ "f<a>", "f<a, b>", OMITS_PART, true },
	{ "f<>", "f<a>", NO_FIT, true },
	{ "f<a> g", "f<a> b::g", NO_FIT, true },
};

START_TEST(a_fit_says_what_was_left_out)
{
	for (size_t i = 0; i < ARRAY_SIZE(fits); i++) {
		struct name_search search cleanup(name_search_free);
		struct name_match match;
		bool found;

		name_search_start(&search, fits[i].typed, fits[i].is_type ? TYPES : FUNCTIONS);
		found = fits[i].is_type ? name_search_type(&search, fits[i].candidate, &match) :
					  name_search_symbol(&search, fits[i].candidate, &match);
		ck_assert_msg(found ? match.fit == fits[i].fit && match.fit != NO_FIT :
				      fits[i].fit == NO_FIT,
			      "%s and %s: found %d, fit %u", fits[i].typed, fits[i].candidate,
			      found, match.fit);
	}
}
END_TEST

/* Ss stands for std::string, so such a symbol may fit a word that it does not spell. St is std. */
START_TEST(only_an_abbreviation_can_hide_a_word)
{
	static const char *const symbols[] = { "_ZNSsD1Ev",    "_ZNKSs1fEv", "_ZNSt1a1fEv",
					       "_ZNKSt1a1fEv", "_ZN1a1fEv",  "_ZTSSs" };
	struct name_search search cleanup(name_search_free);

	name_search_start(&search, "basic_string", FUNCTIONS);
	for (size_t i = 0; i < ARRAY_SIZE(symbols); i++)
		ck_assert_msg(name_search_may_fit(&search, symbols[i]) == (i < 2), "%s",
			      symbols[i]);
}
END_TEST

static const char *outcome_of(struct name_search *search)
{
	struct dws_error error;
	const char *text = name_search_finish(search, &error) ? text_of("%s", error.message) : "is";

	vec_for_each(match, &search->matches)
		text = text_of("%s %" PRIu64, text, match->key);
	name_search_free(search);
	return text;
}

/* The key of a candidate is its position, modulo 2. */
static const char *choose(const char *typed, unsigned int flags, const char *const *candidates)
{
	struct name_search search;
	struct name_match match;

	name_search_start(&search, typed, flags);
	for (size_t i = 0; candidates[i]; i++)
		if (flags == TYPES ? name_search_type(&search, candidates[i], &match) :
				     name_search_symbol(&search, candidates[i], &match))
			name_search_add(&search, match, i % 2);
	return outcome_of(&search);
}

#define assert_choice(expected, typed, flags, ...) \
	ck_assert_str_eq(choose(typed, flags, (const char *[]){ __VA_ARGS__, NULL }), expected)

START_TEST(the_best_matches_are_kept)
{
	const char *first = text_of("a%0341d::f", 0), *fitting = text_of("b%0344d::f", 0);

	assert_choice("no function is called f", "f", FUNCTIONS, "g");
	assert_choice("no type is called f", "f", TYPES, "g");
	assert_choice("is 0 1", "f", FUNCTIONS, "f.isra.0", "f.part.1");
	assert_choice("is 1", "f", FUNCTIONS, "f.isra.0", "f");
	assert_choice("is 0 0", "f", TYPES, "a::f", "g", "b::f");
	assert_choice("'f' is ambiguous; it fits 'a::f', 'b::f'", "f", TYPES, "b::f", "a::f");
	assert_choice("'f(int)' is ambiguous; it fits 'a::f(int)', 'b::f(int) const'", "f(int)",
		      FUNCTIONS, "_ZN1a1fEi", "_ZNK1b1fEi");
	/* The list ends where the message is full. */
	assert_choice(text_of("'f' is ambiguous; it fits '%s', '%s' and 2 more", first, fitting),
		      "f", TYPES, first, fitting, "c::f", "d::f");
	assert_choice(text_of("'f' is ambiguous; it fits '%s' and 1 more", first), "f", TYPES,
		      first, text_of("b%s", fitting));
}
END_TEST

static struct section sections[] = {
	{ .name = ".rodata", .address = 0x10, .size = 0x10 },
	{ .name = ".text", .address = 0x20, .size = 0x10, .code = true },
	{ .name = ".data", .address = 0x30, .size = 0x10 },
};

static struct symbol symbols[] = {
	{ 0x08, .name = "f" },	      { 0x1f, .name = "f" },
	{ 0x20, .name = "f" },	      { 0x21, .name = "fg" },
	{ 0x22, .name = "f.isra.0" }, { 0x23, .name = "_ZN1a1hEi" },
	{ 0x24, .name = "fgh" },      { 0x25, .name = "main.T::run" },
	{ 0x26, .name = "eight_ch" }, { 0x27, .name = "sixteen_letters_.part.0" },
	{ 0x28, .name = "b<int>" },   { 0x29, .name = "g.isra.0" },
	{ 0x2f, .name = "f" },	      { 0x30, .name = "f" },
};

static const struct image image = { .sections = VEC_OF(sections), .symbols = VEC_OF(symbols) };

static const char *look_up(const struct image *in, struct name_index *index, const char *typed,
			   bool exact)
{
	struct name_search search;

	name_search_start(&search, typed, FUNCTIONS);
	name_index_offer(index, in, &search, exact, 100);
	return outcome_of(&search);
}

START_TEST(an_index_offers_each_code_symbol_once)
{
	static const char *const rows[][2] = {
		{ "f", "is 102 112" }, { "int f(int)", "is 102 112" },
		{ "::fg", "is 103" },  { "h", "is 105" },
		{ "run", "is 107" },   { "eight_ch(int)", "is 108" },
		{ "b", "is 110" },     { "sixteen_letters_", "is 109" },
		{ "g", "is 111" },     { "f.isra.0", "is 104" },
	};
	struct name_index index cleanup(name_index_free) = {};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		ck_assert_str_eq(look_up(&image, &index, rows[i][0], false), rows[i][1]);
}
END_TEST

/* The first few such searches scan the symbols, and later ones fill the index. */
START_TEST(an_exact_search_always_gives_the_same)
{
	static const char *const rows[][2] = {
		{ "f", "is 102 112" },
		{ "fg", "is 103" },
		{ "_ZN1a1hEi", "is 105" },
		{ "g", "no function is called g" },
		{ "b", "no function is called b" },
		{ "sixteen_letters_", "no function is called sixteen_letters_" },
	};
	struct image from_code = image;
	struct name_index index = {};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		for (int times = 0; times < 6; times++)
			ck_assert_str_eq(look_up(&image, &index, rows[i][0], true), rows[i][1]);
		name_index_free(&index);
	}
	from_code.symbols = (symbol_vec){ symbols + 2, 2, 2 };
	ck_assert_str_eq(look_up(&from_code, &index, "f", true), "is 100");
	name_index_free(&index);
}
END_TEST

START_TEST(a_search_without_memory_fails_as_a_whole)
{
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct name_search search cleanup(name_search_free);
		struct name_index index cleanup(name_index_free) = {};
		int result;

		fail_allocation(nth);
		name_search_start(&search, "h(int)", FUNCTIONS);
		name_index_offer(&index, &image, &search, false, 0);
		result = name_search_finish(&search, NULL);
		failed = allocation_failed();
		ck_assert_int_eq(result, failed ? -ENOMEM : 0);
		ck_assert_uint_eq(search.matches.count, !failed);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_name_is_split_into_words);
	tcase_add_test(tcase, a_fit_says_what_was_left_out);
	tcase_add_test(tcase, only_an_abbreviation_can_hide_a_word);
	tcase_add_test(tcase, the_best_matches_are_kept);
	tcase_add_test(tcase, an_index_offers_each_code_symbol_once);
	tcase_add_test(tcase, an_exact_search_always_gives_the_same);
	tcase_add_test(tcase, a_search_without_memory_fails_as_a_whole);
}
