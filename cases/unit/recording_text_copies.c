// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Exactly which pages of new memory are taken for a file's code that was moved there. */
#include <inttypes.h>

#include "cases/unit/support/recorded.h"

#define PAGE UINT64_C(4096)
#define BASE UINT64_C(0x40000000)
#define DATA (USER | PERF_RECORD_MISC_MMAP_DATA)
#define PAGES 0x1000 /* that are looked at */

/* All numbers count pages from BASE, and a huge page has 0x200 of them. */
struct mapping {
	const char *name;
	unsigned int first, end;
	uint64_t offset;
	uint16_t misc;
	const char *id;
};

#define CODE(name, first, end, offset) { name, first, end, offset, USER, NULL }
#define PART(name, first, end, offset) { name, first, end, offset, DATA, NULL }
/* The program has its headers in page 0, a function in each of 1 to 3, and its data in 4. */
#define PAGED(first, end) CODE("/paged", first, end, first)
#define PLUGIN(first, end) CODE("/plugin", first, end, 0)
/* New anonymous memory has its own address as its offset, and keeps that when it is moved. */
#define FRESH(first, end) CODE("//anon", first, end, BASE / PAGE + (first))
#define MOVED(first, end) CODE("//anon", first, end, 1)
#define HUGE(first, end) CODE("/anon_hugepage", first, end, 0)
#define TEXT "1 _start 2 second 3 third "

static const struct {
	struct mapping mappings[4];
	const char *pages; /* each page at which the function or the object changes */
	const char *perf_map;
} rows[] = {
	/* Over a library, the memory must hold all of the text that huge pages can hold. */
	{ { PLUGIN(0x100, 0x700), FRESH(0x200, 0x600) }, "100 /plugin 700 -", NULL },
	{ { PLUGIN(0x100, 0x700), FRESH(0x400, 0x600) },
	  "100 /plugin 400 //anon 600 /plugin 700 -",
	  NULL },
	{ { PLUGIN(0x100, 0x700), FRESH(0x200, 0x601) },
	  "100 /plugin 200 //anon 601 /plugin 700 -",
	  NULL },
	{ { PLUGIN(0x200, 0x400), FRESH(0x200, 0x400) }, "200 /plugin 400 -", NULL },
	{ { PLUGIN(0x200, 0x3ff), FRESH(0x200, 0x400) }, "200 //anon 400 -", NULL },
	{ { PLUGIN(0x200, 0x3ff), HUGE(0x200, 0x400) },
	  "200 /plugin 3ff /anon_hugepage 400 -",
	  NULL },
	{ { PLUGIN(0x200, 0x400), HUGE(0x200, 0x401) }, "200 /anon_hugepage 401 -", NULL },
	{ { PLUGIN(0x200, 0x400), CODE("/a/hugetlbfs/x", 0x200, 0x400, 0) },
	  "200 /plugin 400 -",
	  NULL },
	/* Or it was moved onto either end of the text, or onto whole huge pages. */
	{ { PLUGIN(1, 8), MOVED(1, 4) }, "1 /plugin 8 -", NULL },
	{ { PLUGIN(1, 8), MOVED(4, 8) }, "1 /plugin 8 -", NULL },
	{ { PLUGIN(1, 8), MOVED(2, 4) }, "1 /plugin 2 //anon 4 /plugin 8 -", NULL },
	{ { PLUGIN(1, 8), MOVED(1, 9) }, "1 //anon 9 -", NULL },
	{ { PLUGIN(0x100, 0x900), MOVED(0x400, 0x600) }, "100 /plugin 900 -", NULL },
	/* The program is never unloaded, but only memory that the process filled can be a copy. */
	{ { PAGED(1, 4), CODE("/x (deleted)", 1, 4, 0) }, TEXT "4 -", NULL },
	{ { PAGED(1, 4), { "/memfd:x", 1, 4, 0, USER, "abcd" } }, TEXT "4 -", NULL },
	{ { PAGED(1, 4), { "/x (deleted)", 1, 4, 0, USER, "abcd" } }, "1 /x (deleted) 4 -", NULL },
	{ { PAGED(1, 4), PART("/x (deleted)", 1, 4, 0) }, "1 /x (deleted) 4 -", NULL },
	{ { PAGED(1, 4), CODE("/x", 1, 4, 0) }, "1 /x 4 -", NULL },
	{ { PAGED(1, 4), CODE("/mnt/huge/plugin", 1, 4, 0) }, "1 /mnt/huge/plugin 4 -", NULL },
	{ { PART("/paged", 0, 1, 0), PAGED(1, 2), PAGED(2, 4), FRESH(0, 6) },
	  "0 //anon " TEXT "4 //anon 6 -",
	  NULL },
	/* A perf map tells against a copy only with a name inside it. */
	{ { PAGED(1, 4), FRESH(2, 3) }, TEXT "4 -", "40001ff0 10 before\n40003000 10 after\n" },
	{ { PAGED(1, 4), FRESH(2, 3) }, "1 _start 2 //anon 3 third 4 -", "40002fff 1 jitted\n" },
	{ { PAGED(1, 2), FRESH(2, 4) }, "1 _start 2 //anon 4 -", "40002fff 1 jitted\n" },
	/* perf lists a hole that adjoins the file's code, within the huge pages of the file. */
	{ { PAGED(1, 2), FRESH(2, 0x200) }, TEXT "4 //anon 200 -", NULL },
	{ { PAGED(1, 2), FRESH(2, 0x201) }, "1 _start 2 //anon 201 -", NULL },
	{ { PAGED(1, 2), FRESH(3, 4) }, "1 _start 2 - 3 //anon 4 -", NULL },
	{ { FRESH(0, 3), PAGED(3, 4) }, "0 //anon " TEXT "4 -", NULL },
	{ { FRESH(0x1ff, 0x203), CODE("/paged", 0x203, 0x204, 3) },
	  "1ff //anon 203 third 204 -",
	  NULL },
	{ { PAGED(0, 1), FRESH(1, 4) }, "0 /paged 1 //anon 4 -", NULL },
	{ { FRESH(1, 4), PAGED(4, 5) }, "1 //anon 4 /paged 5 -", NULL },
	{ { PAGED(1, 4), FRESH(4, 5) }, TEXT "4 //anon 5 -", NULL },
	{ { PLUGIN(3, 4), PAGED(1, 2), FRESH(2, 3) }, "1 _start 2 second 3 /plugin 4 -", NULL },
	/* The hole must be executable memory, and be listed in the order of addresses. */
	{ { PAGED(3, 4), FRESH(1, 3) }, "1 //anon 3 third 4 -", NULL },
	{ { PLUGIN(1, 3), PAGED(3, 4) }, "1 /plugin 3 third 4 -", NULL },
	{ { PAGED(1, 2), PART("//anon", 2, 4, 0) }, "1 _start 2 //anon 4 -", NULL },
	{ { PART("//anon", 1, 3, 0), PAGED(3, 4) }, "1 //anon 3 third 4 -", NULL },
	/* After the file's headers, it holds all of the code and less than one more page. */
	{ { PART("/paged", 0, 1, 0), FRESH(1, 0x13) }, "0 /paged " TEXT "4 //anon 13 -", NULL },
	{ { PART("/paged", 0, 1, 0), FRESH(1, 0x14) }, "0 /paged 1 //anon 14 -", NULL },
	{ { PART("/paged", 0, 1, 0), FRESH(1, 0x200) }, "0 /paged " TEXT "4 //anon 200 -", NULL },
	{ { PART("/paged", 0, 1, 1), FRESH(1, 4) }, "0 /paged 1 //anon 4 -", NULL },
	{ { PART("/paged", 0, 1, 0), FRESH(2, 5) }, "0 /paged 1 - 2 //anon 5 -", NULL },
	/* Data after it must lie where the file can have it. */
	{ { FRESH(0, 4), PART("/paged", 4, 5, 4) }, "0 //anon " TEXT "4 /paged 5 -", NULL },
	{ { FRESH(0, 4), PART("/paged", 4, 5, 0) }, "0 //anon 4 /paged 5 -", NULL },
	{ { FRESH(0, 4), PART("/paged", 4, 5, 5) }, "0 //anon 4 /paged 5 -", NULL },
	{ { FRESH(0, 4), PART("/paged", 5, 6, 4) }, "0 //anon 4 - 5 /paged 6 -", NULL },
	/* This file's addresses do not start at 0. */
	{ { FRESH(0, 2), PART("/fixed", 2, 3, 2) }, "0 //anon 1 /fixed 3 -", NULL },
	{ { FRESH(0, 2), PART("/fixed", 2, 3, 3) }, "0 //anon 2 /fixed 3 -", NULL },
};

static void map(const struct mapping *mapping)
{
	writer_mmap(&writer, mapping->misc, BASE + mapping->first * PAGE,
		    (mapping->end - mapping->first) * PAGE, mapping->offset * PAGE, mapping->name,
		    mapping->id);
}

/* Samples the first pages, and those on both sides of each end of the @mappings. */
static const char *pages_of(const struct mapping *mappings, size_t count)
{
	const char *text = "", *last = "-";
	struct dws_recording *recording;
	const struct dws_site *site;

	for (size_t i = 0; i < count && mappings[i].name; i++)
		map(&mappings[i]);
	for (unsigned int page = 0; page < PAGES; page++) {
		bool wanted = page < 6;

		for (size_t i = 0; i < count; i++)
			wanted |= mappings[i].first - page <= 1 || mappings[i].end - page <= 1;
		if (wanted)
			add_sample(.ip = BASE + page * PAGE);
	}
	recording = open_recording(save_recording());
	while (next_sample(recording)) {
		const char *name;

		ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
		name = site->symbol ?: site->object ?: "-";
		if (strcmp(name, last) != 0)
			text = text_of("%s %" PRIx64 " %s", text, (site->address - BASE) / PAGE,
				       name);
		last = name;
	}
	writer_free(&writer);
	return text + 1;
}

START_TEST(memory_is_a_copy_only_on_evidence)
{
	install(FIXTURE("recorded/paged"), "root/paged");
	install(PROGRAM, "root/plugin");
	install(PROGRAM, "root/mnt/huge/plugin");
	install(VMLINUX, "root/fixed");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		write_text("root/tmp/perf-10.map", rows[i].perf_map ?: "");
		ck_assert_str_eq(text_of("%zu: %s", i, pages_of(rows[i].mappings, 4)),
				 text_of("%zu: %s", i, rows[i].pages));
	}
}
END_TEST

/* The program is linked with /program, and is looked for among the eight lowest files. */
START_TEST(a_linked_library_is_known_above_other_files)
{
	static const struct mapping mappings[] = {
		CODE("/lost", 1, 2, 0),
		PLUGIN(2, 3),
		PLUGIN(3, 4),
		PLUGIN(4, 5),
		PLUGIN(5, 6),
		PLUGIN(6, 7),
		CODE("/program", 7, 8, 0),
		CODE("/paged", 8, 9, 1),
		FRESH(7, 8),
	};

	install(FIXTURE("recorded/paged"), "root/paged");
	install(PROGRAM, "root/plugin");
	install(PROGRAM, "root/program");
	ck_assert_str_eq(pages_of(mappings, ARRAY_SIZE(mappings)),
			 "1 /lost 2 /plugin 7 /program 8 _start 9 -");
}
END_TEST

START_TEST(a_deleted_file_is_missing_and_no_jit)
{
	map(&(struct mapping)CODE("/x (deleted)", 0, 1, 0));
	add_sample(.ip = BASE);
	assert_stacks(":10: [/x (deleted)]\nmissing 1 /x (deleted)\n");
}
END_TEST

START_TEST(a_copy_may_cover_sixteen_mappings)
{
	struct mapping mappings[17] = { [16] = FRESH(1, 17) };

	install(FIXTURE("recorded/paged"), "root/paged");
	for (unsigned int i = 0; i < 16; i++)
		mappings[i] = (struct mapping)CODE("/paged", i + 1, i + 2, 1);
	ck_assert_str_eq(pages_of(mappings, ARRAY_SIZE(mappings)), "1 _start 11 -");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, memory_is_a_copy_only_on_evidence);
	tcase_add_test(tcase, a_linked_library_is_known_above_other_files);
	tcase_add_test(tcase, a_deleted_file_is_missing_and_no_jit);
	tcase_add_test(tcase, a_copy_may_cover_sixteen_mappings);
}
