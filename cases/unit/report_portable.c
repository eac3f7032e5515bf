// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The cache and the reports that save work give the same answers in each word size and byte order.
 * report_cache.c and report_depth.c have the longer tests, which only the host runs.
 */
#include <glob.h>
#include <stdio.h>

#include "cases/unit/support/objects.h"
#include "cases/unit/support/sampled.h"
#include "lib/report/report.h"

#define CODE_KEYS (DWS_KEY_SYMOFF | DWS_KEY_OP | DWS_KEY_SRCLINE)

static const struct {
	const char *path, *function;
} programs[] = {
	{ FIXTURE("profiled/branchy"), "adjust" },
	{ FIXTURE("profiled/new"), "two_loads" },
	{ FIXTURE("profiled/s390x"), "item_value" },
	{ SHOP("zlib"), "set_key" },
	{ SHOP("dwarf4"), "next_count" },
};

static void assert_same_table(struct sampled *got, struct sampled *expected, uint32_t keys)
{
	assert_same_lines(table_in_full(got->report, keys), table_in_full(expected->report, keys));
}

static void assert_cached_report(const char *recording, struct sampled *whole, bool analyses)
{
	struct sampled cached cleanup_sampled = open_sampled(
		recording, (struct dws_report_options){ .cache = scratch("cache/analyses") });

	assert_same_table(&cached, whole, CODE_KEYS | DWS_KEY_TYPEOFF);
	ck_assert_int_eq(cached.report->files.at[0]->object->has_units, analyses);
}

static void damage_the_entry(void)
{
	glob_t found = {};
	FILE *entry;

	ck_assert_int_eq(glob(scratch("cache/analyses/*"), 0, NULL, &found), 0);
	ck_assert_uint_eq(found.gl_pathc, 1);
	entry = fopen(found.gl_pathv[0], "r+e");
	ck_assert_ptr_nonnull(entry);
	ck_assert_int_eq(fseek(entry, -8, SEEK_END), 0);
	fputs("damaged!", entry);
	ck_assert_int_eq(fclose(entry), 0);
	globfree(&found);
}

START_TEST(an_entry_serves_until_it_is_damaged)
{
	const char *part = record_functions("part", programs[_i].path, programs[_i].function);
	const char *all = record_functions("all", programs[_i].path, "");
	struct sampled of_part cleanup_sampled = open_sampled(part, (struct dws_report_options){});
	struct sampled of_all cleanup_sampled = open_sampled(all, (struct dws_report_options){});

	ck_assert_uint_gt(dws_report_event(of_all.report, 0)->typed->samples, 0);
	assert_cached_report(part, &of_part, true);
	assert_cached_report(all, &of_all, true);
	assert_cached_report(all, &of_all, false);
	damage_the_entry();
	assert_cached_report(part, &of_part, true);
}
END_TEST

START_TEST(an_entry_keeps_typedefs)
{
	const char *recording = record_functions("data", FIXTURE("profiled/new"), "item_value");

	for (int cached = 0; cached <= 1; cached++) {
		struct sampled sampled cleanup_sampled = open_sampled(
			recording,
			(struct dws_report_options){ .cache = scratch("cache/analyses") });
		const char *name;
		uint64_t id;

		ck_assert_int_eq(dws_report_find_type(sampled.report, "packet", 0, &id, NULL), 0);
		ck_assert_int_eq(dws_report_typedef(sampled.report, id, 0, &name), 0);
		ck_assert_str_eq(name, "packet_t");
		ck_assert_int_eq(sampled.report->files.at[0]->object->has_units, !cached);
	}
}
END_TEST

START_TEST(less_work_gives_the_same_rows)
{
	const char *recording = record_functions("data", programs[_i].path, "");
	struct sampled whole cleanup_sampled =
		open_sampled(recording, (struct dws_report_options){});
	struct sampled decoded cleanup_sampled = open_sampled(
		recording, (struct dws_report_options){ .flags = DWS_REPORT_NO_TYPES });
	struct sampled lazy cleanup_sampled = open_sampled(
		recording, (struct dws_report_options){ .flags = DWS_REPORT_ON_DEMAND });
	const struct dws_annotation *got, *expected;

	assert_same_table(&decoded, &whole, CODE_KEYS);
	ck_assert_int_eq(
		dws_report_annotate(whole.report, programs[_i].function, 0, &expected, NULL), 0);
	ck_assert_int_eq(dws_report_annotate(lazy.report, programs[_i].function, 0, &got, NULL), 0);
	assert_same_lines(rows_in_full(got->accesses), rows_in_full(expected->accesses));
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, an_entry_serves_until_it_is_damaged, 0, ARRAY_SIZE(programs));
	tcase_add_test(tcase, an_entry_keeps_typedefs);
	tcase_add_loop_test(tcase, less_work_gives_the_same_rows, 0, ARRAY_SIZE(programs));
}
