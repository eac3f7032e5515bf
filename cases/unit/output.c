// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The command's writer of text and JSON: what it spells, and when it writes. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases/unit/unit.h"
#include "cli/json.h"

static FILE *real_stdout;
static char captured[8 * OUT_CAPACITY];

static void write_to(int fd)
{
	ck_assert_int_eq(dup2(fd, fileno(stdout)), fileno(stdout));
	close(fd);
}

static void capture(void)
{
	real_stdout = stdout;
	stdout = fdopen(memfd_create("capture", MFD_CLOEXEC), "w");
	ck_assert_ptr_nonnull(stdout);
	memset(&output, 0, sizeof(output));
}

static void release(void)
{
	fclose(stdout);
	stdout = real_stdout;
}

static size_t written_size(void)
{
	return (size_t)lseek(fileno(stdout), 0, SEEK_CUR);
}

static const char *all_written(void)
{
	ck_assert_int_eq(out_flush(), 0);
	ck_assert_int_eq(pread(fileno(stdout), captured, sizeof(captured) - 1, 0), written_size());
	captured[written_size()] = '\0';
	return captured;
}

START_TEST(numbers_are_as_printf_has_them)
{
	char expected[16384], *end = expected;

	for (uint64_t power = 1, last = 0; last < power; last = power, power *= _i ? 16 : 10) {
		for (uint64_t number = power - 1; number <= power; number++) {
			end += sprintf(end,
				       "%" PRIu64 "%09" PRIu64 "%" PRIx64 "%16" PRIx64 "%" PRId64,
				       number, number, number, number, (int64_t)~number);
			out_decimal(number);
			out_padded_decimal(number, 9, '0');
			out_hex(number);
			out_padded_hex(number, 16);
			out_signed((int64_t)~number);
		}
	}
	ck_assert_str_eq(all_written(), expected);
}
END_TEST

START_TEST(json_has_commas_only_between_values)
{
	json_line();
	json_string("text", "a,\"\\\x01\xc3\xa9,");
	json_string("none", NULL);
	json_word("word", "load");
	json_word("no", NULL);
	json_strings("empty", NULL, 0);
	json_array("list");
	json_object(NULL);
	json_end_object();
	json_strings(NULL, (const char *[]){ "", "," }, 2);
	json_flag(NULL, true);
	json_flag(NULL, false);
	json_number_or_null(NULL, UINT64_MAX, true);
	json_number_or_null(NULL, 1, false);
	json_signed_or_null(NULL, INT64_MIN, true);
	json_signed_or_null(NULL, -1, false);
	json_end_array();
	json_fraction("share", 2.0 / 3, 2);
	json_address("pc", UINT64_MAX);
	json_time("time", 12);
	json_end_line();
	ck_assert_str_eq(all_written(),
			 "{\"text\":\"a,\\\"\\\\\\u0001\xc3\xa9,\",\"none\":null,"
			 "\"word\":\"load\",\"no\":null,\"empty\":[],"
			 "\"list\":[{},[\"\",\",\"],true,false,18446744073709551615,null,"
			 "-9223372036854775808,null],"
			 "\"share\":0.67,\"pc\":\"0xffffffffffffffff\",\"time\":\"12\"}\n");
}
END_TEST

START_TEST(a_line_may_meet_the_end_of_the_buffer_anywhere)
{
	size_t before = OUT_CAPACITY - (size_t)_i;

	out_spaces(before);
	json_line();
	json_array("a");
	json_number(NULL, 10);
	json_end_array();
	json_string("b", "c");
	json_end_line();
	ck_assert_str_eq(all_written() + before, "{\"a\":[10],\"b\":\"c\"}\n");
}
END_TEST

static const struct {
	const char *character, *escaped;
} repeats[] = {
	{ "a", "a" },
	{ "\x01", "\\u0001" },
	{ "\xe2\x82\xac", "\xe2\x82\xac" },
};

/* A long text is taken in pieces, and no piece may end inside a character. */
START_TEST(a_name_may_be_longer_than_the_buffer)
{
	static char name[sizeof(captured)], expected[sizeof(captured)];
	char *name_end = name, *expected_end = expected;

	for (size_t i = 0; i <= OUT_CAPACITY; i++) {
		name_end = stpcpy(name_end, repeats[_i].character);
		expected_end = stpcpy(expected_end, repeats[_i].escaped);
	}
	expected_end = stpcpy(expected_end, name);
	out_escaped(name, ESCAPE_JSON);
	out_bytes(name, strlen(name));
	ck_assert_int_eq(strcmp(all_written(), expected), 0);
	ck_assert_uint_eq(written_size(), expected_end - expected);
}
END_TEST

START_TEST(the_first_record_is_written_at_once_and_batches_then_double)
{
	size_t batch = 4, seen = 0;

	for (size_t size = 4; batch < OUT_CAPACITY / 2; size += 4) {
		out_word("row\n");
		out_end_record();
		if (size == seen + batch) {
			seen = size;
			batch *= 2;
		}
		ck_assert_uint_eq(written_size(), seen);
	}
}
END_TEST

START_TEST(full_batches_end_at_a_block_and_lose_nothing)
{
	static char expected[sizeof(captured)];
	char *end = expected;

	for (unsigned int row = 0; out_position() < 4 * OUT_CAPACITY; row++) {
		end += sprintf(end, "%u\n", row);
		out_format("%u\n", row);
		out_end_record();
		ck_assert_uint_lt(output.used, OUT_CAPACITY / 2);
	}
	ck_assert_uint_eq(written_size() % 65536, 0);
	ck_assert_ptr_null(out_since(written_size() - 1));
	ck_assert_mem_eq(out_since(written_size()), expected + written_size(), output.used);
	ck_assert_int_eq(strcmp(all_written(), expected), 0);
}
END_TEST

START_TEST(a_terminal_gets_each_record_at_once)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY);

	ck_assert_int_eq(unlockpt(master), 0);
	write_to(open(ptsname(master), O_WRONLY | O_NOCTTY));
	for (int i = 0; i < 4; i++) {
		char byte = 0;

		out_char('x');
		out_end_record();
		ck_assert_uint_eq(output.used, 0);
		ck_assert_int_eq(read(master, &byte, 1), 1);
		ck_assert_int_eq(byte, 'x');
	}
	close(master);
}
END_TEST

START_TEST(nothing_is_written_after_a_failure)
{
	int file = dup(fileno(stdout));

	write_to(open("/dev/full", O_WRONLY));
	out_word("lost\n");
	ck_assert_int_eq(out_failed(), false);
	out_end_record();
	ck_assert_int_eq(out_failed(), true);
	write_to(file);
	out_word("later\n");
	ck_assert_int_eq(out_flush(), ENOSPC);
	ck_assert_uint_eq(written_size(), 0);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, capture, release);
	tcase_add_loop_test(tcase, numbers_are_as_printf_has_them, 0, 2);
	tcase_add_test(tcase, json_has_commas_only_between_values);
	tcase_add_loop_test(tcase, a_line_may_meet_the_end_of_the_buffer_anywhere, 0, 20);
	tcase_add_loop_test(tcase, a_name_may_be_longer_than_the_buffer, 0, ARRAY_SIZE(repeats));
	tcase_add_test(tcase, the_first_record_is_written_at_once_and_batches_then_double);
	tcase_add_test(tcase, full_batches_end_at_a_block_and_lose_nothing);
	tcase_add_test(tcase, a_terminal_gets_each_record_at_once);
	tcase_add_test(tcase, nothing_is_written_after_a_failure);
}
