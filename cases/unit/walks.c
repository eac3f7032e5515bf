// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The contract of dws_types_range() and dws_types_all(). The answers are tested in cases/types. */
#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/fixtures/shop.h"
#include "cases/unit/support/objects.h"

#define AT(member) offsetof(struct shop, member)

static printf_like(2, 3) void assert_rows(const char *function, const char *format, ...)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	char *rows cleanup_free = function_rows(object, function);
	char expected[256];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(expected, sizeof(expected), format, arguments);
	va_end(arguments);
	ck_assert_str_eq(rows, expected);
}

START_TEST(each_status_has_its_answers)
{
	assert_rows("next_count",
		    "load %zu typed pointer struct shop+%zu next\n"
		    "load 4 typed pointer struct shop+%zu in.count\n",
		    sizeof(void *), AT(next), AT(in.count));
	assert_rows("set_key", "store 4 typed pointer struct shop+%zu in.items[].key\n",
		    AT(in.items));
	assert_rows("read_window", "load 4 typed global window shelf_t+%zu items[].key\n",
		    offsetof(shelf_t, items[2]));
	assert_rows("read_scalar", "load 4 typed pointer int+0\n");
	assert_rows("read_price",
		    "load 4 ambiguous struct shop+%zu price.cents struct shop+%zu price.code\n",
		    AT(price), AT(price));
	assert_rows("read_anywhere", "load 4 unknown\n");
}
END_TEST

struct tally {
	struct dws_object *object;
	size_t count, explained, stop_at;
	uint64_t last_pc;
};

static void assert_consistent(const struct dws_access *access)
{
	ck_assert_int_eq(access->status == DWS_STATUS_UNKNOWN, access->reason != NULL);
	ck_assert_int_eq(access->status == DWS_STATUS_TYPED, access->answer_count == 1);
	ck_assert_int_eq(access->status == DWS_STATUS_AMBIGUOUS, access->answer_count > 1);
}

static int count_access(const struct dws_access *access, void *context)
{
	struct tally *tally = context;

	assert_consistent(access);
	ck_assert_uint_ge(access->pc, tally->last_pc);
	/* A visitor may use the look-ups. */
	if (access->symbol && !strcmp(access->symbol, "audit"))
		ck_assert_uint_eq(function_named(tally->object, "audit").address,
				  access->pc - access->symbol_offset);
	tally->last_pc = access->pc;
	tally->explained += access->explanation && *access->explanation;
	return ++tally->count == tally->stop_at ? 42 : 0;
}

START_TEST(a_whole_file_comes_in_address_order)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_types_options options = { .size = sizeof(options), .explain = true };
	struct tally plain = { .object = object }, explained = plain;

	ck_assert_int_eq(dws_types_all(object, NULL, count_access, &plain, NULL), 0);
	ck_assert_int_eq(dws_types_all(object, &options, count_access, &explained, NULL), 0);
	ck_assert_uint_gt(plain.count, 10);
	ck_assert_uint_eq(plain.explained, 0);
	ck_assert_uint_eq(explained.explained, plain.count);
}
END_TEST

START_TEST(a_visitor_can_end_a_walk)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_types_options options = { .size = sizeof(options), .jobs = _i };
	struct tally all = { .object = object, .stop_at = 3 }, range = { object, 0, 0, 1, 0 };
	uint64_t start = function_named(object, "next_count").address;

	ck_assert_int_eq(dws_types_all(object, &options, count_access, &all, NULL), 42);
	ck_assert_uint_eq(all.count, 3);
	ck_assert_int_eq(
		dws_types_range(object, start, UINT64_MAX, &options, count_access, &range, NULL),
		42);
	ck_assert_uint_eq(range.count, 1);
}
END_TEST

static int write_with_place(const struct dws_access *access, void *context)
{
	fprintf(context, "%" PRIx64 " %s ", access->pc, access->explanation);
	return write_access(access, context);
}

static char *whole_file(unsigned int jobs)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_types_options options = { .size = sizeof(options),
					     .jobs = jobs,
					     .explain = true };
	char *rows = NULL;
	size_t size;
	FILE *out = open_memstream(&rows, &size);

	ck_assert_ptr_nonnull(out);
	ck_assert_int_eq(dws_types_all(object, &options, write_with_place, out, NULL), 0);
	fclose(out);
	return rows;
}

START_TEST(threads_do_not_change_the_result)
{
	char *one cleanup_free = whole_file(1);
	char *many cleanup_free = whole_file(5);

	ck_assert_ptr_nonnull(strstr(one, "in.count"));
	ck_assert(!strcmp(one, many));
}
END_TEST

static int walk(struct dws_object *object, uint64_t start, uint64_t end, struct tally *tally)
{
	struct dws_error error = {};
	int result;

	*tally = (struct tally){ .object = object };
	result = dws_types_range(object, start, end, NULL, count_access, tally, &error);
	ck_assert_int_eq(error.code, result);
	ck_assert_int_eq(*error.message != '\0', result != 0);
	return result;
}

START_TEST(a_range_holds_the_instructions_that_start_in_it)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_symbol function = function_named(object, "next_count");
	struct tally whole, part;

	ck_assert_int_eq(walk(object, function.address, function.address + function.length, &whole),
			 0);
	ck_assert_int_eq(walk(object, function.address, whole.last_pc, &part), 0);
	ck_assert_uint_eq(part.count, whole.count - 1);
	ck_assert_int_eq(walk(object, whole.last_pc, whole.last_pc + 1, &part), 0);
	ck_assert_uint_eq(part.count, 1);
#ifdef __arm__
	/* That is the same address with the Thumb bit. */
	ck_assert_int_eq(walk(object, whole.last_pc + 1, whole.last_pc + 2, &part), 0);
	ck_assert_uint_eq(part.count, 1);
#else
	ck_assert_int_eq(walk(object, whole.last_pc + 1, whole.last_pc + 2, &part), -EILSEQ);
#endif
	ck_assert_int_eq(walk(object, function.address, UINT64_MAX, &part), 0);
	ck_assert_uint_gt(part.count, whole.count);
}
END_TEST

START_TEST(a_range_must_start_in_code)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	uint64_t data = symbol_value(SHOP("plain"), "window");
	struct tally tally;

	ck_assert_int_eq(walk(object, data, data + 1, &tally), -ERANGE);
	ck_assert_int_eq(walk(object, 0, 1, &tally), -ERANGE);
	ck_assert_int_eq(walk(object, UINT64_MAX - 1, UINT64_MAX, &tally), -ERANGE);
}
END_TEST

static int check_section(const struct dws_access *access, void *context)
{
	const char *expected = context;

	ck_assert_pstr_eq(access->section, expected);
	return 1;
}

START_TEST(only_relocatable_files_name_sections)
{
	struct dws_object *object cleanup_object =
		open_fixture(_i ? SHOP("relocatable") : SHOP("plain"), NULL);
	uint64_t start = function_named(object, "next_count").address;
	char text[] = ".text";

	ck_assert_int_eq(dws_types_range(object, start, UINT64_MAX, NULL, check_section,
					 _i ? text : NULL, NULL),
			 1);
}
END_TEST

/* The look-ups still work there. */
START_TEST(a_machine_without_a_decoder_is_refused)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));
	struct dws_object *object cleanup_object = NULL;
	struct dws_error error = {};
	struct tally tally = {};
	uint64_t start;

	set_machine(&copy, EM_MIPS);
	object = open_fixture(save_copy(&copy, copy.size), NULL);
	start = function_named(object, "audit").address;
	ck_assert_int_eq(dws_types_all(object, NULL, count_access, &tally, &error), -ENOTSUP);
	ck_assert_ptr_nonnull(strstr(error.message, "mips"));
	ck_assert_int_eq(walk(object, start, start + 1, &tally), -ENOTSUP);
}
END_TEST

START_TEST(unknown_options_are_refused)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct {
		struct dws_types_options known;
		size_t newer;
	} options = { { .size = sizeof(options) }, 1 };
	struct tally tally = { .object = object };

	ck_assert_int_eq(dws_types_all(object, &options.known, count_access, &tally, NULL),
			 -EINVAL);
	ck_assert_uint_eq(tally.count, 0);
}
END_TEST

START_TEST(enumerations_have_the_commands_words)
{
	ck_assert_str_eq(dws_access_kind_name(DWS_ACCESS_UPDATE), "update");
	ck_assert_str_eq(dws_status_name(DWS_STATUS_FRAME), "frame");
	ck_assert_str_eq(dws_status_name(DWS_STATUS_CONSTANT), "constant");
	ck_assert_str_eq(dws_storage_name(DWS_STORAGE_STACK), "stack");
	ck_assert_str_eq(dws_storage_name(DWS_STORAGE_TLS), "tls");
	ck_assert_str_eq(dws_storage_name(DWS_STORAGE_PERCPU), "percpu");
	ck_assert_ptr_null(dws_storage_name(DWS_STORAGE_NONE));
	ck_assert_ptr_null(dws_storage_name(DWS_STORAGE_PERCPU + 1));
	ck_assert_ptr_null(dws_status_name(DWS_STATUS_UNKNOWN + 1));
	ck_assert_ptr_null(dws_access_kind_name(DWS_ACCESS_UPDATE + 1));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, each_status_has_its_answers);
	tcase_add_test(tcase, a_whole_file_comes_in_address_order);
	tcase_add_loop_test(tcase, a_visitor_can_end_a_walk, 1, 3);
	tcase_add_test(tcase, threads_do_not_change_the_result);
	tcase_add_test(tcase, a_range_holds_the_instructions_that_start_in_it);
	tcase_add_test(tcase, a_range_must_start_in_code);
	tcase_add_loop_test(tcase, only_relocatable_files_name_sections, 0, 2);
	tcase_add_test(tcase, a_machine_without_a_decoder_is_refused);
	tcase_add_test(tcase, unknown_options_are_refused);
	tcase_add_test(tcase, enumerations_have_the_commands_words);
}
