// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `dwarfscope types` as users run it: the JSON contract, operands, options and exit statuses. */
#include <elf.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/fixtures/shop.h"
#include "cases/unit/support/command.h"
#include "cases/unit/support/json_lines.h"
#include "cases/unit/support/objects.h"

#define PLAIN SHOP("plain")
#define AS_JSON "types --format json "

static json_object *field(json_object *row, const char *key)
{
	json_object *value;

	ck_assert_msg(json_object_object_get_ex(row, key, &value), "no \"%s\" in %s", key,
		      json_object_to_json_string(row));
	return value;
}

static const char *text(json_object *row, const char *key)
{
	return json_object_get_string(field(row, key));
}

static uint64_t pc_of(json_object *row)
{
	return strtoull(text(row, "pc"), NULL, 16);
}

/* The last row of the output that is about the program's data. */
static json_object *data_row(char *output)
{
	json_object *rows cleanup_json = parse_lines(output);

	for (size_t i = json_object_array_length(rows); i-- > 0;) {
		json_object *row = json_object_array_get_idx(rows, i);

		if (strcmp(text(row, "status"), "frame") != 0)
			return json_object_get(row);
	}
	ck_abort_msg("no row");
	return NULL;
}

/* Each field of the JSON object that @format gives, with ' for ", has that value in @row. */
static printf_like(2, 3) void assert_fields(json_object *row, const char *format, ...)
{
	json_object *expected cleanup_json = NULL;
	char wanted[512];
	va_list values;

	va_start(values, format);
	vsnprintf(wanted, sizeof(wanted), format, values);
	va_end(values);
	expected = json_tokener_parse(wanted);
	ck_assert_ptr_nonnull(expected);
	json_object_object_foreach(expected, key, value) ck_assert_msg(
		json_object_equal(field(row, key), value), "%s: expected %s in %s", key,
		json_object_to_json_string(value), json_object_to_json_string(row));
}

START_TEST(typed_rows)
{
	json_object *member cleanup_json = data_row(run_dwarfscope(0, AS_JSON PLAIN " set_key"));
	json_object *global cleanup_json =
		data_row(run_dwarfscope(0, AS_JSON PLAIN " read_window"));
	json_object *scalar cleanup_json =
		data_row(run_dwarfscope(0, AS_JSON PLAIN " read_scalar"));
	json_object *span cleanup_json = data_row(run_dwarfscope(0, AS_JSON PLAIN " copy_item"));

	assert_fields(member,
		      "{'symbol': 'set_key', 'access': 'store', 'size': 4, 'status': 'typed',"
		      " 'type': 'struct shop', 'offset': %zu, 'member': 'in.items[].key',"
		      " 'storage': 'pointer', 'candidates': null, 'reason': null}",
		      offsetof(struct shop, in.items));
	assert_fields(
		global,
		"{'access': 'load', 'type': 'shelf_t', 'offset': %zu, 'member': 'items[].key',"
		" 'storage': 'global', 'variable': 'window'}",
		offsetof(shelf_t, items[2]));
	assert_fields(scalar, "{'type': 'int', 'offset': 0, 'member': null, 'variable': 'number'}");
	assert_fields(span, "{'size': 8, 'type': 'struct item', 'member': 'key',"
			    " 'members': ['key', 'weight']}");
	ck_assert(!strncmp(text(member, "pc"), "0x", 2));
	ck_assert(!json_object_object_get_ex(member, "section", NULL));
	ck_assert(!json_object_object_get_ex(member, "line", NULL));
	ck_assert(!json_object_object_get_ex(member, "explain", NULL));
}
END_TEST

START_TEST(untyped_rows)
{
	json_object *either cleanup_json = data_row(run_dwarfscope(0, AS_JSON PLAIN " read_price"));
	json_object *lost cleanup_json =
		data_row(run_dwarfscope(0, AS_JSON PLAIN " read_anywhere"));
	json_object *candidates = field(either, "candidates");

	assert_fields(either,
		      "{'status': 'ambiguous', 'type': null, 'offset': null, 'member': null}");
	ck_assert_uint_eq(json_object_array_length(candidates), 2);
	assert_fields(json_object_array_get_idx(candidates, 1),
		      "{'type': 'struct shop', 'offset': %zu, 'member': 'price.code'}",
		      offsetof(struct shop, price));
	assert_fields(lost, "{'status': 'unknown', 'type': null, 'candidates': null}");
	ck_assert_ptr_nonnull(text(lost, "reason"));
}
END_TEST

START_TEST(options_add_fields)
{
	json_object *row cleanup_json = data_row(
		run_dwarfscope(0, "types --lines " PLAIN " --explain set_key --format=json"));

	ck_assert_str_eq(basename(text(row, "file")), "shop.c");
	assert_fields(row, "{'line': 17}");
	ck_assert_ptr_nonnull(strstr(text(row, "explain"), "shop"));
}
END_TEST

START_TEST(text_names_the_same_things)
{
	static const char *const words[] = {
		"set_key+0x", "store",	     "struct shop", "in.items[].key", "shop.c:17",
		"window",     "price.cents", "price.code",  "ambiguous",      "unknown",
	};
	char *output cleanup_free = run_dwarfscope(0, "types --lines --explain " PLAIN);

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		ck_assert_msg(strstr(output, words[i]), "no \"%s\" in the text", words[i]);
}
END_TEST

static int count_rows(json_object *rows, const char *key, const char *value)
{
	int count = 0;

	for (size_t i = 0; i < json_object_array_length(rows); i++)
		count += !strcmp(text(json_object_array_get_idx(rows, i), key) ?: "", value);
	return count;
}

START_TEST(stats_count_the_rows_that_they_replace)
{
	static const char *const statuses[] = { "typed", "ambiguous", "frame", "constant",
						"unknown" };
	json_object *rows cleanup_json = parse_lines(run_dwarfscope(0, AS_JSON PLAIN));
	json_object *lines cleanup_json = parse_lines(run_dwarfscope(0, AS_JSON PLAIN " --stats"));
	json_object *stats = json_object_array_get_idx(lines, 0);
	char *table cleanup_free = run_dwarfscope(0, "types --stats " PLAIN);
	int explained = 0;

	ck_assert_uint_eq(json_object_array_length(lines), 1);
	assert_fields(stats, "{'accesses': %zu}", json_object_array_length(rows));
	for (size_t i = 0; i < ARRAY_SIZE(statuses); i++) {
		assert_fields(stats, "{'%s': %d}", statuses[i],
			      count_rows(rows, "status", statuses[i]));
		ck_assert_ptr_nonnull(strstr(table, statuses[i]));
	}
	json_object_object_foreach(field(stats, "reasons"), reason, count)
	{
		ck_assert_int_eq(json_object_get_int(count), count_rows(rows, "reason", reason));
		ck_assert_ptr_nonnull(strstr(table, reason));
		explained += json_object_get_int(count);
	}
	assert_fields(stats, "{'unknown': %d}", explained);
}
END_TEST

static void assert_same_output(char *expected, char *actual)
{
	ck_assert_str_ne(expected, "");
	ck_assert_msg(!strcmp(expected, actual), "expected %.500s, got %.500s", expected, actual);
	free(expected);
	free(actual);
}

START_TEST(an_instruction_has_many_spellings)
{
	json_object *row cleanup_json = data_row(run_dwarfscope(0, AS_JSON PLAIN " next_count"));
	uint64_t pc = pc_of(row), offset = pc - symbol_value(PLAIN, "next_count");
	char *expected cleanup_free = run_dwarfscope(0, AS_JSON PLAIN " %#" PRIx64, pc);
	json_object *rows cleanup_json = parse_lines(strdup(expected));
	char spellings[6][64];

	ck_assert_uint_eq(json_object_array_length(rows), 1);
	ck_assert(json_object_equal(json_object_array_get_idx(rows, 0), row));
	snprintf(spellings[0], sizeof(*spellings), "%" PRIx64, pc);
	snprintf(spellings[1], sizeof(*spellings), "0X%016" PRIX64, pc);
	snprintf(spellings[2], sizeof(*spellings), "'%" PRIx64 "\r'", pc);
	snprintf(spellings[3], sizeof(*spellings), "next_count+%" PRIx64, offset);
	snprintf(spellings[4], sizeof(*spellings), "next_count+0x%" PRIx64, offset);
	snprintf(spellings[5], sizeof(*spellings), "%" PRIx64 " %#" PRIx64, pc, pc);
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		assert_same_output(strdup(expected),
				   run_dwarfscope(0, AS_JSON PLAIN " %s", spellings[i]));
}
END_TEST

START_TEST(operands_come_out_once_and_in_address_order)
{
	json_object *rows cleanup_json = parse_lines(run_dwarfscope(0, AS_JSON PLAIN " helper"));

	assert_same_output(run_dwarfscope(0, AS_JSON PLAIN " set_key audit"),
			   run_dwarfscope(0, AS_JSON PLAIN " audit set_key set_key+0 audit"));
	ck_assert_int_eq(count_rows(rows, "member", "street"), 1);
	ck_assert_int_eq(count_rows(rows, "member", "tail[]"), 1);
}
END_TEST

START_TEST(a_relocatable_file_has_sections)
{
	const char *path = SHOP("relocatable");
	json_object *row cleanup_json = data_row(run_dwarfscope(0, AS_JSON "%s set_key", path));
	json_object *by_address cleanup_json =
		data_row(run_dwarfscope(0, AS_JSON "%s %s", path, text(row, "pc")));
	json_object *by_section cleanup_json =
		data_row(run_dwarfscope(0, AS_JSON "%s .text+%s", path, text(row, "pc")));

	assert_fields(row, "{'section': '.text', 'member': 'in.items[].key'}");
	ck_assert_uint_lt(pc_of(row) - symbol_value(path, "set_key"), 32);
	ck_assert(json_object_equal(row, by_address));
	ck_assert(json_object_equal(row, by_section));
}
END_TEST

START_TEST(the_form_and_place_of_a_file_do_not_show)
{
	struct copy copy cleanup_copy = copy_of(SHOP("zlib"));

	assert_same_output(run_dwarfscope(0, AS_JSON PLAIN " --lines"),
			   run_dwarfscope(0, AS_JSON "'%s' --lines", save_copy(&copy, copy.size)));
	assert_same_output(
		run_dwarfscope(0, AS_JSON PLAIN),
		run_dwarfscope(0, AS_JSON SHOP("stripped") " --debug-path " SHOP("debug")));
}
END_TEST

START_TEST(jobs_do_not_change_the_output)
{
	assert_same_output(run_dwarfscope(0, AS_JSON FIXTURE("many_units") " --explain -j1"),
			   run_dwarfscope(0, AS_JSON FIXTURE("many_units") " --explain --jobs 7"));
}
END_TEST

START_TEST(names_from_the_binary_stay_text)
{
	struct copy copy cleanup_copy = copy_of(PLAIN);
	json_object *row cleanup_json = NULL;
	char *shown cleanup_free = NULL;
	char *name;

	while ((name = memmem(copy.bytes, copy.size, "window", sizeof("window"))))
		memcpy(name, "\"\\\n\033\xffw", sizeof("window"));
	save_copy(&copy, copy.size);
	row = data_row(run_dwarfscope(0, AS_JSON "'%s' %#" PRIx64, copy.path,
				      symbol_value(PLAIN, "read_window")));
	ck_assert_str_eq(text(row, "variable"), "\"\\\n\033\ufffdw");
	shown = run_dwarfscope(0, "types --explain '%s'", copy.path);
	ck_assert_ptr_null(strchr(shown, '\033'));
}
END_TEST

static void assert_fails(int status, const char *arguments, const char *cause)
{
	char *output cleanup_free = run_dwarfscope(status, "types %s 2>/dev/null", arguments);
	char *message cleanup_free = run_dwarfscope(status, "types %s 2>&1", arguments);

	ck_assert_str_eq(output, "");
	ck_assert_msg(strstr(message, cause), "%s: expected \"%s\" in: %s", arguments, cause,
		      message);
	if (status == EXIT_FAILURE)
		ck_assert_ptr_eq(strchr(message, '\n'), message + strlen(message) - 1);
}

static const struct {
	int status;
	const char *arguments, *cause;
} failures[] = {
	{ 1, SHOP("absent"), SHOP("absent") ": No such file" },
	{ 1, SHOP("stripped"), SHOP("stripped") ": no debug info" },
	{ 1, "tests", "tests: not an ELF file" },
	{ 1, PLAIN " set_key nowhere", "nowhere" },
	{ 1, PLAIN " window", "no function is called window" },
	{ 1, PLAIN " ''", "no function" },
	{ 1, PLAIN " 0x0", "not in its code" },
	{ 1, PLAIN " ffffffffffffffff", "ffffffffffffffff" },
	{ 1, PLAIN " set_key+0x1000", "past the end" },
	{ 1, PLAIN " nowhere+4", "nowhere+4" },
	{ 1, PLAIN " next_count+1", "inside an instruction" },
	{ 2, "", "no ELF file" },
	{ 2, PLAIN " --format xml", "xml" },
	{ 2, PLAIN " --format", "--format" },
	{ 2, PLAIN " --frobnicate", "--frobnicate" },
	{ 2, PLAIN " -j0", "-j" },
	{ 2, PLAIN " -j many", "many" },
};

START_TEST(a_failure_names_its_cause)
{
	assert_fails(failures[_i].status, failures[_i].arguments, failures[_i].cause);
}
END_TEST

static void assert_copy_fails(struct copy *copy, size_t size, const char *cause)
{
	char quoted[sizeof(copy->path) + 2];

	snprintf(quoted, sizeof(quoted), "'%s'", save_copy(copy, size));
	assert_fails(EXIT_FAILURE, quoted, copy->path);
	assert_fails(EXIT_FAILURE, quoted, cause);
}

START_TEST(an_unusable_file_is_named)
{
	struct copy copy cleanup_copy = copy_of(PLAIN);

	assert_copy_fails(&copy, copy.size / 2, "truncated");
	set_machine(&copy, EM_VAX);
	assert_copy_fails(&copy, copy.size, "machine");
	set_machine(&copy, EM_MIPS);
	assert_copy_fails(&copy, copy.size, "mips");
}
END_TEST

START_TEST(lost_output_is_a_failure)
{
	char *message cleanup_free = run_dwarfscope(1, "types " PLAIN " 2>&1 >/dev/full");

	ck_assert_ptr_nonnull(strstr(message, "No space left"));
}
END_TEST

START_TEST(help_is_no_failure)
{
	char *help cleanup_free = run_dwarfscope(0, "types --help");

	ck_assert_ptr_nonnull(strstr(help, "--explain"));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, typed_rows);
	tcase_add_test(tcase, untyped_rows);
	tcase_add_test(tcase, options_add_fields);
	tcase_add_test(tcase, text_names_the_same_things);
	tcase_add_test(tcase, stats_count_the_rows_that_they_replace);
	tcase_add_test(tcase, an_instruction_has_many_spellings);
	tcase_add_test(tcase, operands_come_out_once_and_in_address_order);
	tcase_add_test(tcase, a_relocatable_file_has_sections);
	tcase_add_test(tcase, the_form_and_place_of_a_file_do_not_show);
	tcase_add_test(tcase, jobs_do_not_change_the_output);
	tcase_add_test(tcase, names_from_the_binary_stay_text);
	tcase_add_loop_test(tcase, a_failure_names_its_cause, 0, ARRAY_SIZE(failures));
	tcase_add_test(tcase, an_unusable_file_is_named);
	tcase_add_test(tcase, lost_output_is_a_failure);
	tcase_add_test(tcase, help_is_no_failure);
}
