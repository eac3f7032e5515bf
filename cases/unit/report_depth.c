// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A report that saves work says the same as a whole one, and its lines are those of libdw. */
#include "cases/unit/support/objects.h"
#include "cases/unit/support/sampled.h"
#include "lib/report/report.h"

#define BRANCHY FIXTURE("profiled/branchy")
#define CODE_KEYS (DWS_KEY_SYMOFF | DWS_KEY_OP)

static const char *const programs[] = {
	BRANCHY,
	FIXTURE("profiled/new"),
	FIXTURE("profiled/x86"),
	FIXTURE("profiled/s390x"),
	FIXTURE("many_units"),
	SHOP("zlib"),
	SHOP("split"),
};

static struct sampled open_with(const char *recording, uint64_t flags)
{
	return open_sampled(recording, (struct dws_report_options){ .flags = flags });
}

static const struct sampled_file *only_file(const struct sampled *sampled)
{
	ck_assert_uint_eq(sampled->report->files.count, 1);
	return sampled->report->files.at[0];
}

START_TEST(decoding_alone_shifts_alike)
{
	const char *recording = record_functions("data", programs[_i], "");
	struct sampled whole cleanup_sampled = open_with(recording, 0);
	struct sampled decoded cleanup_sampled = open_with(recording, DWS_REPORT_NO_TYPES);

	ck_assert_uint_gt(dws_report_event(whole.report, 0)->shifted, 0);
	assert_same_lines(table_in_full(decoded.report, CODE_KEYS),
			  table_in_full(whole.report, CODE_KEYS));
	ck_assert_int_eq(only_file(&decoded)->object->has_units, false);
	assert_has(table_in_full(decoded.report, DWS_KEY_REASON), "(not-analysed)");
	assert_same_lines(table_in_full(decoded.report, DWS_KEY_SRCLINE),
			  table_in_full(whole.report, DWS_KEY_SRCLINE));
}
END_TEST

/* Each function of the file, also a cold part and one of two namesakes, is asked for first. */
START_TEST(annotating_on_demand_gives_the_same)
{
	const char *recording = record_functions("data", programs[_i], "");
	struct sampled whole cleanup_sampled = open_with(recording, 0);
	const struct sampled_file *file = only_file(&whole);

	vec_for_each(symbol, &file->object->image.symbols) {
		struct sampled lazy cleanup_sampled = open_with(recording, DWS_REPORT_ON_DEMAND);
		const struct dws_annotation *got, *expected;
		size_t n = 0;

		if (!symbol->function || symbol->imported || !symbol->size)
			continue;
		ck_assert_uint_eq(only_file(&lazy)->digests.all.count, 0);
		for (; !dws_report_annotate(whole.report, symbol->name, n, &expected, NULL); n++) {
			ck_assert_int_eq(
				dws_report_annotate(lazy.report, symbol->name, n, &got, NULL), 0);
			assert_same_lines(rows_in_full(got->accesses),
					  rows_in_full(expected->accesses));
			ck_assert_uint_eq(dws_sums_at(got->elsewhere, 0)->weight,
					  dws_sums_at(expected->elsewhere, 0)->weight);
		}
		ck_assert_msg(n, "%s was not annotated", symbol->name);
		ck_assert_int_eq(dws_report_annotate(lazy.report, symbol->name, n, &got, NULL),
				 -ENOENT);
		ck_assert_uint_le(only_file(&lazy)->digests.all.count, n);
	}
}
END_TEST

START_TEST(refuses_what_it_cannot_give)
{
	const struct dws_report_options both = { sizeof(both), .flags = DWS_REPORT_NO_TYPES |
									DWS_REPORT_ON_DEMAND };
	struct sampled decoded cleanup_sampled =
		open_with(record_functions("data", BRANCHY, ""), DWS_REPORT_NO_TYPES);
	const struct dws_annotation *annotation;
	struct dws_report *report;

	ck_assert_int_eq(dws_report_annotate(decoded.report, "adjust", 0, &annotation, NULL),
			 -EINVAL);
	ck_assert_int_eq(dws_report_new(decoded.recording, &both, &report, NULL), -EINVAL);
}
END_TEST

static const char *const forms[] = {
	SHOP("plain"),	       SHOP("dwarf4"),
	SHOP("split"),	       SHOP("split-dwarf4"),
	SHOP("split-clang"),   SHOP("lto"),
	SHOP("relocatable"),   SHOP("zlib"),
	SHOP("zlib-gnu"),      SHOP("debuglink"),
	SHOP("dwz"),	       SHOP("dwz-shared"),
	SHOP("type-units"),    FIXTURE("profiled/s390x"),
	FIXTURE("many_units"),
};

static bool has_same_line(struct dws_object *object, uint64_t pc)
{
	struct inline_chain *chain = object_chain(object, pc, NULL);

	ck_assert_ptr_nonnull(chain);
	ck_assert(chain_find_lines(object, chain));
	for (size_t i = 0; i <= chain->count; i++) {
		struct dws_position expected = { .size = sizeof(expected) };
		const struct source_line *line = &chain->lines[i];
		const char *name, *path = line->file ? line->file->path : "";

		dws_object_position(object, pc, i, &expected);
		name = expected.line ? expected.file : "";
		ck_assert_uint_eq(line->line, expected.line);
		/* libdw leaves out the unit's folder. */
		ck_assert_str_eq(path + strlen(path) - min(strlen(name), strlen(path)), name);
	}
	return chain->lines->file;
}

START_TEST(lines_are_those_of_libdw)
{
	struct dws_object *object cleanup_object = open_fixture(forms[_i], NULL);
	size_t found = 0;

	vec_for_each(symbol, &object->image.symbols)
		for (uint64_t at = 0; symbol->function && !symbol->imported && at < symbol->size;
		     at++)
			found += has_same_line(object, symbol->address + at);
	ck_assert_uint_gt(found, 0);
}
END_TEST

#define ACCESS_KEYS (DWS_KEY_TYPEOFF | DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_REASON)

/* Each sample has a weight of its own, so the sums of a row tell which samples it has. */
static uint64_t hash_of_row(const struct dws_row *row)
{
	uint64_t hash =
		hash_text(hash_text(HASH_START, row->reason ?: row->type), row->member ?: "");

	return hash_number(hash_number(hash, row->address), row->line);
}

static uint64_t sum_of_table(struct dws_report *report, uint32_t keys)
{
	const struct dws_report_query query = { sizeof(query), .keys = keys };
	const struct dws_rows *rows;
	uint64_t sum = 0;

	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	vec_for_each(row, rows)
		sum += hash_of_row(*row) * dws_sums_at((*row)->counts, 0)->weight;
	return sum;
}

/* The second round reads the cache that the first has filled. */
START_TEST(single_samples_add_up_to_the_table)
{
	const char *path = record_functions(
		"data", _i ? FIXTURE("profiled/branchy") : FIXTURE("profiled/new"), "");
	struct sampled whole cleanup_sampled = open_sampled(path, (struct dws_report_options){});

	for (int round = 0; round < 2; round++) {
		struct sampled single cleanup_sampled = open_sampled(
			path, (struct dws_report_options){ .cache = scratch("cache/analyses"),
							   .flags = DWS_REPORT_BY_SAMPLE });
		const struct dws_recorded_sample *sample;
		const struct dws_attribution *access;
		uint64_t sum = 0;

		while (!dws_recording_next(single.recording, &sample, NULL) && sample &&
		       !dws_report_attribute(single.report, ACCESS_KEYS, &access, NULL))
			sum += hash_of_row(access->row) * sample->period;
		ck_assert_uint_eq(
			sum, sum_of_table(whole.report, ACCESS_KEYS) +
				     sum_of_table(whole.report, ACCESS_KEYS & ~DWS_KEY_TYPEOFF));
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, decoding_alone_shifts_alike, 0, ARRAY_SIZE(programs));
	tcase_add_loop_test(tcase, annotating_on_demand_gives_the_same, 0, 2);
	tcase_add_loop_test(tcase, single_samples_add_up_to_the_table, 0, 2);
	tcase_add_test(tcase, refuses_what_it_cannot_give);
	tcase_add_loop_test(tcase, lines_are_those_of_libdw, 0, ARRAY_SIZE(forms));
}
