// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `dwarfscope layout` as its users run it: the text, the JSON, saving, and the errors. */
#include <string.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/objects.h"

#define OLD FIXTURE("builds/0 ")
#define NEW FIXTURE("builds/1 ")
#define BARE FIXTURE("profiled/bare ")

static const struct {
	int status;
	const char *arguments, *printed;
} runs[] = {
	{ 0, OLD NEW "grown",
	  "struct grown\n"
	  "  size 62 -> 80 (+18), cache lines 1 -> 2 (+1), holes 1, bytes in holes 1 -> 7 (+6), "
	  "padding 1 -> 4 (+3)\n"
	  "                      offset           size       line  member\n"
	  "  added                    8              8          0  added\n"
	  "  moved              2 -> 16         2 -> 4          0  count\n"
	  "  moved              5 -> 20             56          0  rest\n"
	  "  moved             61 -> 76              0     0 -> 1  open\n"
	  "  removed                  4              1          0  gone\n\n" },
	{ 0, OLD NEW, "  resized                0:0       :3 -> :4          0  low\n" },
	{ 0, OLD NEW, "struct configured in unit2.c\n" },
	{ 0, OLD NEW, " structs changed; 2 added and 2 removed, which --all lists.\n" },
	{ 0, OLD NEW "Holder", "cache lines 1, holes unknown\n" },
	{ 0, OLD NEW "Holder", "  moved               0 -> 8              ?          0  far\n" },
	{ 0, OLD NEW "--all --debug-path .", "struct dropped: removed\n  size 4," },
	{ 0, OLD NEW "--cacheline 16 grown", "cache lines 4 -> 5 (+1)" },
	{ 0, OLD OLD, "0 of 25 structs changed.\n" },
	{ 0, OLD NEW "--format json fresh",
	  "{\"kind\":\"struct\",\"type\":\"struct fresh\",\"status\":\"added\",\"unit\":null,\"old\":null,"
	  "\"new\":{\"size\":4,\"cache_lines\":1,\"holes\":0,\"hole_bytes\":0,\"padding\":0},"
	  "\"members\":[]}\n" },
	{ 0, OLD NEW "--format json",
	  "{\"member\":\"high\",\"status\":\"moved\",\"old\":{\"type\":\"unsigned int\",\"offset\":0,"
	  "\"size\":1,\"bit_offset\":3,\"bit_size\":2,\"cache_line\":0},\"new\":{" },
	{ 0, OLD NEW "--format json", "\"bit_size\":null,\"cache_line\":0},\"new\":null}" },
	{ 0, "--help", "usage: dwarfscope layout OLD NEW" },
	{ 0, FIXTURE("kernel_tables/arm64-510.ko ") NEW, "its debug info describes no struct" },
	{ 1, OLD NEW "nothing steady_t", "neither build defines a struct called 'nothing'" },
	{ 1, OLD NEW "nothing steady_t", "struct steady: unchanged\n" },
	{ 1, OLD BARE, "profiled/bare: no debug info" },
	{ 1, "--save /dev/null " BARE, "profiled/bare: no debug info" },
	{ 1, "--save /dev/full " OLD, "/dev/full: No space left" },
	{ 2, OLD, "two files are needed" },
	{ 2, "--save /dev/null", "--save needs the ELF files" },
	{ 2, OLD NEW "--cacheline 48", "a power of two from 8 to 4096, not '48'" },
	{ 2, OLD NEW "--sorted", "unknown option --sorted" },
};

START_TEST(it_prints_what_is_asked)
{
	cleanup_free char *output =
		run_dwarfscope(runs[_i].status, "layout %s 2>&1", runs[_i].arguments);

	ck_assert_msg(strstr(output, runs[_i].printed), "expected: %s\ngot: %.2000s",
		      runs[_i].printed, output);
}
END_TEST

START_TEST(saving_passes_over_a_file_without_debug_info)
{
	struct copy file cleanup_copy = copy_of(FIXTURE("builds/0"));
	cleanup_free char *warning =
		run_dwarfscope(0, "layout --save '%s' " BARE OLD "2>&1", save_copy(&file, 0));
	cleanup_free char *got = run_dwarfscope(0, "layout '%s' " NEW, file.path);
	cleanup_free char *expected = run_dwarfscope(0, "layout " OLD NEW);

	ck_assert_msg(strstr(warning, "warning: " FIXTURE("profiled/bare")), "got: %s", warning);
	ck_assert_str_eq(got, expected);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, it_prints_what_is_asked, 0, ARRAY_SIZE(runs));
	tcase_add_test(tcase, saving_passes_over_a_file_without_debug_info);
}
