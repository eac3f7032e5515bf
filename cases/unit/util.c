// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The byte readers, arrays, escaping and edit distance of util/. */
#include <stdio.h>
#include <string.h>

#include "cases/unit/unit.h"
#include "util/arena.h"
#include "util/bytes.h"
#include "util/distance.h"
#include "util/escape.h"
#include "util/parallel.h"
#include "util/sort.h"
#include "util/table.h"

START_TEST(reads_either_byte_order)
{
	uint8_t data[4];

	bytes_store(data, sizeof(data), true, 0x01020304);
	ck_assert_uint_eq(data[0], 1);
	ck_assert_uint_eq(bytes_load(data, sizeof(data), false), 0x04030201);
}
END_TEST

START_TEST(reader_stops_at_the_end)
{
	static const uint8_t data[] = { 0xe5, 0x8e, 0x26, 0x7f, 0x80 };
	struct reader reader = { .at = data, .left = sizeof(data) };

	ck_assert_uint_eq(read_uleb128(&reader), 624485);
	ck_assert_int_eq(read_sleb128(&reader), -1);
	ck_assert(!reader.overrun);
	read_uleb128(&reader);
	ck_assert(reader.overrun);
}
END_TEST

START_TEST(arena_reuses_its_memory_and_clears_it)
{
	struct arena arena = { 0 };
	char *first = arena_copy(&arena, "text", 5), *large;

	ck_assert_uint_eq((uintptr_t)arena_alloc(&arena, 0, 1) % sizeof(uint64_t), 0);
	arena_reset(&arena);
	ck_assert_ptr_eq(arena_alloc(&arena, 1, 5), first);
	ck_assert_str_eq(first, "");
	arena_reset(&arena);
	large = arena_alloc(&arena, 1000, 100);
	ck_assert_ptr_nonnull(large);
	ck_assert_int_eq(large[99999], 0);
	ck_assert_uint_eq(arena.used, 100000);
	ck_assert(!arena.failed);
	ck_assert_ptr_null(arena_alloc(&arena, SIZE_MAX / 2, 4));
	ck_assert(arena.failed);
	arena_free(&arena);
}
END_TEST

static void count_run(void *context, unsigned int thread, size_t task)
{
	_Atomic unsigned int *runs = context;

	runs[task] += thread < 3;
}

START_TEST(each_task_runs_once)
{
	_Atomic unsigned int runs[50] = { 0 };

	run_in_parallel(3, ARRAY_SIZE(runs), count_run, runs);
	for (size_t i = 0; i < ARRAY_SIZE(runs); i++)
		ck_assert_uint_eq(runs[i], 1);
	ck_assert_uint_ge(thread_count(0), 1);
	ck_assert_uint_eq(thread_count(1000), MAX_THREADS);
}
END_TEST

struct sorted {
	uint64_t tie, key;
};

static int by_key_and_tie(const void *left, const void *right)
{
	const struct sorted *a = left, *b = right;

	return compare(a->key, b->key) ?: compare(a->tie, b->tie);
}

/* Keys that are all alike, that often tie, that lie in clusters, and that take all bits. */
START_TEST(sorting_by_key_agrees_with_qsort)
{
	static const uint64_t masks[] = { 0, 0x1f, 0x80000100000003ff, UINT64_MAX };
	static struct sorted items[600], expected[ARRAY_SIZE(items)];
	VEC(struct sorted) list = { .at = items };
	uint64_t random = 1;

	for (; list.count <= ARRAY_SIZE(items); list.count = list.count * 3 + 1) {
		vec_for_each(item, &list) {
			random = random * 6364136223846793005 + 1442695040888963407;
			*item = (struct sorted){ random, (random ^ random >> 32) & masks[_i] };
		}
		memcpy(expected, items, sizeof(items));
		qsort(expected, list.count, sizeof(*expected), by_key_and_tie);
		vec_sort_by(&list, key, by_key_and_tie);
		ck_assert_int_eq(memcmp(items, expected, sizeof(items)), 0);
	}
}
END_TEST

START_TEST(array_grows_and_refuses_too_much)
{
	VEC(uint64_t) numbers = { 0 };

	for (uint64_t i = 0; i < 100; i++)
		ck_assert(vec_push(&numbers, i * i));
	ck_assert(!vec_reserve(&numbers, SIZE_MAX / 2));
	ck_assert_uint_eq(numbers.count, 100);
	ck_assert_uint_eq(numbers.at[99], 9801);
	vec_free(&numbers);
}
END_TEST

static const struct {
	void (*put)(FILE *out, const char *text);
	const char *text, *escaped;
} escapes[] = {
	{ put_text, "\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80",
	  "\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80" },
	{ put_text, "a\"b\\c", "a\"b\\c" },
	{ put_text, "vector<int>", "vector<int>" },
	{ put_text, "\x1b[2J", "\\x1b[2J" },
	{ put_text, "a\xffz", "a\xef\xbf\xbdz" },
	{ put_html, "a<b c=\"&'\">\xff", "a&#60;b c=&#34;&#38;&#39;&#34;&#62;\xef\xbf\xbd" },
};

START_TEST(text_stays_text)
{
	char written[64] = "";
	FILE *out = fmemopen(written, sizeof(written), "w");

	escapes[_i].put(out, escapes[_i].text);
	fclose(out);
	ck_assert_str_eq(written, escapes[_i].escaped);
}
END_TEST

/* Plain text is copied by words, so each byte is tried at each place of each size of text. */
START_TEST(each_byte_is_escaped_wherever_it_is)
{
	static const char plain[] = "abcdefghijklmnopqrst";
	const int size = _i;

	for (int byte = 1; byte <= UINT8_MAX; byte++) {
		char spelling[8] = { (char)byte };

		if (byte >= 0x80)
			strcpy(spelling, "\xef\xbf\xbd");
		else if (byte < ' ' || byte == 0x7f)
			sprintf(spelling, "\\u%04x", byte);
		else if (byte == '"' || byte == '\\')
			sprintf(spelling, "\\%c", byte);
		for (int at = 0; at < size; at++) {
			char text[32] = "", expected[32], written[32 * ESCAPE_GROWTH] = "";
			const char *rest = memcpy(text, plain, size);

			text[at] = (char)byte;
			snprintf(expected, sizeof(expected), "%.*s%s%s", at, text, spelling,
				 text + at + 1);
			written[escape_piece(written, &rest, size, ESCAPE_JSON)] = '\0';
			ck_assert_str_eq(written, expected);
			ck_assert_int_eq(rest - text, size);
		}
	}
}
END_TEST

START_TEST(distance_counts_edits)
{
	ck_assert_uint_eq(edit_distance("kitten", "sitting", false), 3);
	ck_assert_uint_eq(edit_distance("", "main", false), 4);
	ck_assert_uint_eq(edit_distance("stak", "types/stack@gcc", true), 1);
}
END_TEST

#ifdef __SANITIZE_ADDRESS__
/* A PIE would pass here and crash at one start in four where vm.mmap_rnd_bits is 32. */
START_TEST(the_sanitized_program_is_no_pie)
{
	ck_assert_uint_le((uintptr_t)&escapes, UINT32_MAX);
}
END_TEST
#endif

/* A struct's size and its line are such a pair, and tell two definitions of one tag apart. */
START_TEST(pairs_of_small_numbers_have_distinct_hashes)
{
	struct table seen = { 0 };
	bool stored = true;

	for (uint64_t pair = 0; pair < 4096; pair++)
		stored &= table_put(&seen, hash_number(pair / 64, pair % 64), &seen);
	ck_assert_int_eq(stored, true);
	ck_assert_uint_eq(seen.count, 4096);
	table_free(&seen);
}
END_TEST

UNIT_SUITE(tcase)
{
#ifdef __SANITIZE_ADDRESS__
	tcase_add_test(tcase, the_sanitized_program_is_no_pie);
#endif
	tcase_add_test(tcase, distance_counts_edits);
	tcase_add_test(tcase, reads_either_byte_order);
	tcase_add_test(tcase, reader_stops_at_the_end);
	tcase_add_loop_test(tcase, sorting_by_key_agrees_with_qsort, 0, 4);
	tcase_add_test(tcase, arena_reuses_its_memory_and_clears_it);
	tcase_add_test(tcase, pairs_of_small_numbers_have_distinct_hashes);
	tcase_add_test(tcase, each_task_runs_once);
	tcase_add_test(tcase, array_grows_and_refuses_too_much);
	tcase_add_loop_test(tcase, text_stays_text, 0, ARRAY_SIZE(escapes));
	tcase_add_loop_test(tcase, each_byte_is_escaped_wherever_it_is, 1, 20);
}
