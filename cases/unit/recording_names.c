// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The names that a perf map and kallsyms give to addresses. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cases/unit/support/recorded.h"
#include "lib/recording/names.h"

#define cleanup_names cleanup(names_free)

static const char *name_at(const struct names *names, uint64_t address)
{
	const struct name *name = names_at(names, address);

	return name ? name->text : "-";
}

static const struct {
	bool is_kallsyms;
	const char *text, *names; /* at 0, 0x10, 0x1f, 0x20, 0x2f and 0x30 */
} lists[] = {
	{ false, "0 10 z\n0x10\t0X10 \ta b\r\n\n20 10 c", "z a b a b c c -" },
	{ false, "20 10 b\n10 10 a\n", "- a a b b -" },
	/* A later line wins, wherever it starts. */
	{ false, "10 20 old\n20 f new\n", "- old old new old -" },
	{ false, "20 f old\n10 20 new\n", "- new new new new -" },
	{ false, "10 20 kept\n10 10 \n20 0 empty\n 40 x\n10 10;a\n10;10 b\n1x10 10 c\n10 10\n",
	  "- kept kept kept kept -" },
	{ true, "10 t a\n20 W b\n2f V data\n30 w c\n", "- a a b b c" },
	{ true, "30 t c\n10 t a\n20 t b\n10 T alias\n", "- alias alias b b c" },
	{ true, "0 t hidden\n10 t a\n1f tt b\n20 \n2f;t c\n30 t $x\n t d\n", "- a a a a a" },
	{ true, "", "- - - - - -" },
};

START_TEST(each_sound_line_names_a_range)
{
	static const uint64_t addresses[] = { 0, 0x10, 0x1f, 0x20, 0x2f, 0x30 };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		const char *path = write_text("list", lists[i].text), *text = "";
		struct names names cleanup_names = {};

		ck_assert_int_eq(lists[i].is_kallsyms ? names_read_kallsyms(&names, path) :
							names_read_perf_map(&names, path),
				 0);
		for (size_t n = 0; n < ARRAY_SIZE(addresses); n++)
			text = text_of("%s %s", text, name_at(&names, addresses[n]));
		ck_assert_str_eq(text + 1, lists[i].names);
	}
}
END_TEST

START_TEST(the_best_known_alias_is_shown)
{
	static const char *const best_first[] = { "T a", "T _a", "T __a",      "T ________a",
						  "t b", "t _b", "t _______b", "T _stext" };

	for (size_t i = 0; i + 1 < ARRAY_SIZE(best_first); i++) {
		const char *better = best_first[i], *worse = best_first[i + 1];
		const char *text =
			text_of("10 %s\n10 %s\n20 %s\n20 %s\n", better, worse, worse, better);
		struct names names cleanup_names = {};

		ck_assert_int_eq(names_read_kallsyms(&names, write_text("kallsyms", text)), 0);
		ck_assert_str_eq(name_at(&names, 0x1f), better + 2);
		/* The last name is taken to fill a page. */
		ck_assert_str_eq(name_at(&names, 0x101f), better + 2);
		ck_assert_str_eq(name_at(&names, 0x1020), "-");
	}
}
END_TEST

/* The map takes several reads, and its first name lies around the next 63. */
START_TEST(a_long_map_is_read_up_to_a_nul)
{
	const unsigned int count = 600;
	struct names names cleanup_names = {};
	cleanup_free char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	fputs("0 1000 outer\n", out);
	for (unsigned int i = 1; i <= count; i++)
		fprintf(out, "%x 1 %01000u\n", 2 * i, i);
	fprintf(out, "%c\n2000 1 after\n", '\0');
	fclose(out);
	ck_assert_int_eq(names_read_perf_map(&names, write_file("map", text, size)), 0);
	for (unsigned int i = 1; i <= count; i++) {
		ck_assert_uint_eq(strlen(name_at(&names, 2 * i)), 1000);
		ck_assert_uint_eq(strtoul(name_at(&names, 2 * i), NULL, 10), i);
	}
	ck_assert_str_eq(name_at(&names, 2 * 63 + 1), "outer");
	ck_assert_str_eq(name_at(&names, 0x2000), "-");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, each_sound_line_names_a_range);
	tcase_add_test(tcase, the_best_known_alias_is_shown);
	tcase_add_test(tcase, a_long_map_is_read_up_to_a_nul);
}
