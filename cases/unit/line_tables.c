// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Line tables of each version of DWARF, whole and damaged, and the paths of their files. */
#include <stdlib.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_bytes.h"
#include "cases/unit/support/recorded.h"
#include "lib/dwarf/index.h"
#include "lib/object/lines.h"

/* The line base is 0, the line range 4, and the first special opcode 13. */
#define OPCODES "00 04 0d 00 01 01 01 01 00 00 00 01 00 00 01 "
#define V2(names, program) "4[ 2:2 4[ 01 01 " OPCODES names " ] " program " ]"
#define V4(names, program) "4[ 2:4 4[ 01 01 01 " OPCODES names " ] " program " ]"
#define V5(names, program) "4[ 2:5 08 00 4[ 01 01 01 " OPCODES names " ] " program " ]"
#define SET_ADDRESS(address) "00 09 02 8:" #address " "
#define END "00 01 01 "
/* Line 1 has 0x104 bytes, and then line 5 has four. */
#define ROWS(address) SET_ADDRESS(address) "01 09 2:104 03 04 01 02 04 "

static struct section code[] = { { .name = "", .address = 0x1000, .size = 0x1000, .code = true } };
static struct image image = { .sections = VEC_OF(code) };

/* Returns -1 if no row has @pc. */
static int line_at(const struct line_table *table, uint64_t pc)
{
	uint32_t file = 0, line = 0;

	return line_table_row(table, pc, &file, &line) ? (int)line : -1;
}

START_TEST(only_a_sound_table_has_rows)
{
	static const struct {
		const char *bytes;
		bool sound;
	} rows[] = {
		{ V2("", ROWS(1000) END), true },
		{ V4("", ROWS(1000) END), true },
		{ V5("", END ROWS(1000) END), true },
		{ "4:ffffffff 8[ 2:4 8[ 01 01 01 " OPCODES "] " ROWS(1000) END "]", true },
		{ V4("", ROWS(0) END ROWS(1000) END ROWS(1f00) END), true },
		{ V4("", ROWS(1000)), false },
		{ V4("", SET_ADDRESS(f00) "01 " ROWS(1000) END), false },
		{ "4[ 2:1 4[ 01 01 " OPCODES "] " ROWS(1000) END "]", false },
		{ "4[ 2:6 08 00 4[ 01 01 01 " OPCODES "] " ROWS(1000) END "]", false },
		{ "4[ 2:2 4[ 01 01 00 00 0d z:c ] " ROWS(1000) END "]", false },
		{ "4[ 2:2 4[ 01 01 00 04 0d z:b ] " ROWS(1000) END "]", false },
	};
	static const uint64_t pcs[] = { 0xfff, 0x1000, 0x1103, 0x1104, 0x1107, 0x1108, 0x1f00 };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct line_table table cleanup(line_table_free) = {};
		const char *lines = text_of("%zu:", i);

		ck_assert(line_table_read(&table, &image, made_bytes(rows[i].bytes)));
		for (size_t n = 0; n < ARRAY_SIZE(pcs); n++)
			lines = text_of("%s %d", lines, line_at(&table, pcs[n]));
		ck_assert_str_eq(lines, text_of("%zu: -1 %s -1 -1", i,
						rows[i].sound ? "1 1 5 5" : "-1 -1 -1 -1"));
	}
}
END_TEST

/* Special opcode 0e adds a line, and 12 adds a line and a byte. */
START_TEST(the_last_row_at_an_address_applies)
{
	struct line_table table cleanup(line_table_free) = {}, starved = {};
	const char *rows = "";
	struct reader bytes;
	bool done;

	for (int i = 0; i < 100; i++)
		rows = text_of("%s 12 0e 0e", rows);
	bytes = made_bytes(text_of(V4("", SET_ADDRESS(1000) "%s 02 01 " END), rows));
	ck_assert(line_table_read(&table, &image, bytes));
	for (int i = 1; i <= 100; i++)
		ck_assert_int_eq(line_at(&table, 0x1000 + i), 1 + 3 * i);
	fail_allocation(1);
	done = line_table_read(&starved, &image, bytes);
	ck_assert(allocation_failed());
	ck_assert(!done);
}
END_TEST

#define OLD_LISTS "'/usr 'src 00 'a.c 00 00 00 'b.c 01 00 00 'c.c 02 00 00 'd.c 03 00 00 00"
#define FOLDERS "01 01 08 02 '/top 'src "

static const struct {
	const char *folder, *bytes;
	const char *paths; /* of the files 0 to 5; a + marks a checksum */
} lists[] = {
	{ "/cu", V4(OLD_LISTS, ""), " - /cu/a.c /usr/b.c /cu/src/c.c /cu/d.c -" },
	{ "cu", V2(OLD_LISTS, ""), " - cu/a.c /usr/b.c src/c.c d.c -" },
	{ "/cu", V5(FOLDERS "02 01 08 02 0b 03 'a.c 00 'b.c 01 'c.c 02", ""),
	  " /top/a.c /cu/src/b.c /cu/c.c - - -" },
	/* A block, and then a field of two bytes. */
	{ NULL, V5(FOLDERS "03 03 09 02 05 01 08 01 1[ 07 07 ] 2:1 'a.c", ""),
	  " src/a.c - - - - -" },
	{ NULL, V5(FOLDERS "02 01 08 02 09 01 'a.c 1[ 07 ]", ""), " /top/a.c - - - - -" },
	{ NULL, V5(FOLDERS "02 01 08 05 1e 02 '/a.c z:10 '/b.c z:f 01", ""),
	  " /a.c /b.c+ - - - -" },
	/* Forms whose size is not known. */
	{ NULL, V5(FOLDERS "02 01 08 03 0c 01 '/a.c 00", ""), " - - - - - -" },
	{ NULL, V5(FOLDERS "02 01 08 03 29 01 '/a.c z:100", ""), " - - - - - -" },
};

START_TEST(a_path_is_joined_from_the_lists)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		struct line_unit made = { .folder = lists[i].folder, .is_read = true };
		struct lines lines cleanup(lines_free) = {};
		const char *paths = "";

		ck_assert(line_table_read(&made.table, &image, made_bytes(lists[i].bytes)));
		ck_assert(vec_push(&lines.units, made));
		for (uint32_t number = 0; number < 6; number++) {
			const struct line_file *file =
				line_in_file(&lines, &image, lines.units.at, number, 1).file;

			paths = text_of("%s %s%s", paths, file ? file->path : "-",
					file && file->md5 ? "+" : "");
		}
		ck_assert_str_eq(paths, lists[i].paths);
	}
}
END_TEST

START_TEST(a_unit_has_its_ranges_and_lines_that_fit_an_int)
{
	struct lines lines cleanup(lines_free) = {};
	struct line_unit made = { .is_read = true }, *unit;
	struct line_entry entry;

	ck_assert(line_table_read(&made.table, &image, made_bytes(lists[0].bytes)));
	ck_assert(line_table_folder(&made.table, 2, &entry));
	ck_assert_str_eq(entry.name.text, "src");
	ck_assert(!line_table_folder(&made.table, 3, &entry));
	ck_assert(vec_push(&lines.units, made));
	ck_assert(vec_push(&lines.ranges, (struct unit_range){ 0x1000, 0x1010, 0 }));
	unit = lines.units.at;
	ck_assert_ptr_null(lines_unit_at(&lines, &image, 0xfff));
	ck_assert_ptr_eq(lines_unit_at(&lines, &image, 0x100f), unit);
	ck_assert_ptr_null(lines_unit_at(&lines, &image, 0x1010));
	ck_assert_ptr_null(line_in_file(&lines, &image, unit, 1, 0).file);
	ck_assert_uint_eq(line_in_file(&lines, &image, unit, 1, INT32_MAX).line, INT32_MAX);
	ck_assert_ptr_null(line_in_file(&lines, &image, unit, 1, INT32_MAX + 1U).file);
}
END_TEST

START_TEST(a_file_that_cannot_be_kept_is_a_failure)
{
	struct lines lines cleanup(lines_free) = {};
	struct line_unit made = { .is_read = true };

	ck_assert(vec_push(&lines.units, made));
	ck_assert_ptr_nonnull(arena_alloc(&lines.arena, 1, 1));
	fail_allocation(1);
	line_in_file(&lines, &image, lines.units.at, 1, 1);
	ck_assert(allocation_failed());
	ck_assert(lines.arena.failed);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, only_a_sound_table_has_rows);
	tcase_add_test(tcase, the_last_row_at_an_address_applies);
	tcase_add_test(tcase, a_path_is_joined_from_the_lists);
	tcase_add_test(tcase, a_unit_has_its_ranges_and_lines_that_fit_an_int);
	tcase_add_test(tcase, a_file_that_cannot_be_kept_is_a_failure);
}
