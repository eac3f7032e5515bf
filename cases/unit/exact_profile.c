// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A recording of `dwarfscope-harness profile` has counts, where others have samples. */
#include <stdio.h>
#include <stdlib.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

#define PMU_TYPE 77
#define FIELDS (WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_RAW)
#define BIAS 0x10000000
#define NOWHERE 0x1234

enum {
	EXACT_ACCESSES,
	EXACT_MISSES,
	SAMPLED
};

static const struct writer_event events[] = {
	[EXACT_ACCESSES] = { "accesses", PMU_TYPE, 0, .sample_type = FIELDS,
			     .pmu = "dwarfscope_exact_1" },
	[EXACT_MISSES] = { "misses", PMU_TYPE, 1, .sample_type = FIELDS },
	[SAMPLED] = { "cycles", PERF_TYPE_HARDWARE, .sample_type = FIELDS },
};

static void add_count(struct writer *writer, size_t event, uint64_t ip, uint64_t count,
		      uint32_t alignment)
{
	struct writer_bytes raw = { .big_endian = writer->big_endian };

	put_number(&raw, sizeof(alignment), alignment);
	writer_sample(writer, &(struct writer_sample){
				      event, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP, ip,
				      .period = count, .raw = &raw });
	free(raw.at);
}

/* @form has a bit for the byte order, and one for a pipe. */
static void write_counts(char path[SCENE_PATH_SIZE], int form)
{
	cleanup_free char *program = realpath(FIXTURE("profiled/new"), NULL);
	struct writer writer = {
		.events = { events[EXACT_ACCESSES], events[EXACT_MISSES], events[SAMPLED] },
		.cache_line = 128,
		.big_endian = form & 1,
		.pipe = form & 2,
		.pid = SCENE_PID,
		.tid = SCENE_PID,
	};
	uint64_t code = BIAS + symbol_value(program, "two_loads");

	ck_assert(writer_map_elf(&writer, program, program, BIAS, NULL));
	add_count(&writer, EXACT_ACCESSES, code, 5000000000, 64 + 8);
	add_count(&writer, EXACT_ACCESSES, NOWHERE, 40, 0);
	add_count(&writer, EXACT_MISSES, code + 4, 7, 1);
	add_count(&writer, SAMPLED, code, 900, 64 + 8);
	save_scene(path, &writer);
}

START_TEST(a_sample_stands_for_its_count)
{
	static const struct {
		uint64_t count;
		uint32_t remainder, modulus;
	} expected[] = { { 5000000000, 8, 64 }, { 40, 0, 1 }, { 7, 0, 1 }, { 1, 0, 0 } };
	const struct dws_recorded_sample *sample;
	struct dws_recording *recording;
	char path[SCENE_PATH_SIZE];

	write_counts(path, _i);
	ck_assert_int_eq(dws_recording_open(path, NULL, &recording, NULL), 0);
	ck_assert_int_eq(remove(path), 0);
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		ck_assert_int_eq(dws_recording_next(recording, &sample, NULL), 0);
		ck_assert_uint_eq(sample->count, expected[i].count);
		ck_assert_uint_eq(sample->address_remainder, expected[i].remainder);
		ck_assert_uint_eq(sample->address_modulus, expected[i].modulus);
		ck_assert_int_eq(sample->event->exact, sample->event->index != SAMPLED);
	}
	dws_recording_close(recording);
}
END_TEST

START_TEST(a_report_has_the_counts_and_the_cache)
{
	const struct dws_event_totals *accesses, *misses, *sampled;
	char path[SCENE_PATH_SIZE];
	struct scene scene;

	write_counts(path, _i);
	scene = read_scene(path, NULL);
	accesses = dws_report_event(scene.report, EXACT_ACCESSES);
	misses = dws_report_event(scene.report, EXACT_MISSES);
	sampled = dws_report_event(scene.report, SAMPLED);
	ck_assert_int_eq(accesses->exact, true);
	ck_assert_ptr_null(accesses->simulated);
	ck_assert_uint_eq(accesses->typed->samples, 5000000000);
	ck_assert_uint_eq(accesses->total->samples, 5000000040);
	ck_assert_int_eq(misses->exact, true);
	ck_assert_uint_eq(misses->total->samples, 7);
	ck_assert_uint_eq(misses->shifted, 0);
	ck_assert_uint_eq(misses->simulated->size, 65536);
	ck_assert_uint_eq(misses->simulated->ways, 8);
	ck_assert_uint_eq(misses->simulated->line, 128);
	ck_assert_int_eq(sampled->exact, false);
	ck_assert_uint_eq(sampled->total->samples, 1);
	ck_assert_uint_eq(dws_recording_note(scene.recording, 0)->samples, 40);
	close_scene(&scene);
}
END_TEST

static const struct {
	const char *function;
	uint64_t offset;
	size_t event;
	const char *reason;
	uint64_t loads, stores;
} implicit[] = {
	{ "in_steps", 0, EXACT_ACCESSES, "frame", .stores = 7 }, /* a call */
	{ "two_loads", 7, EXACT_ACCESSES, "frame", .loads = 7 }, /* a return */
	{ "in_steps", 5, EXACT_ACCESSES, "no-access" },		 /* a test of a register */
	{ "in_steps", 0, SAMPLED, "no-access" },
	{ "two_loads", 7, SAMPLED, "no-access" },
};

START_TEST(only_counted_calls_and_returns_are_in_the_frame)
{
	cleanup_free char *program = realpath(FIXTURE("profiled/x86"), NULL);
	struct writer writer = { .events = { events[EXACT_ACCESSES], events[EXACT_MISSES],
					     events[SAMPLED] },
				 .pid = SCENE_PID,
				 .tid = SCENE_PID };
	struct dws_report_query query = { .size = sizeof(query),
					  .keys = DWS_KEY_REASON,
					  .event = DWS_ALL_EVENTS };
	uint64_t code = BIAS + symbol_value(program, implicit[_i].function) + implicit[_i].offset;
	const struct dws_rows *rows;
	char path[SCENE_PATH_SIZE];
	struct scene scene;
	uint64_t loads = 0, stores = 0;

	ck_assert(writer_map_elf(&writer, program, program, BIAS, NULL));
	add_count(&writer, implicit[_i].event, code, 7, 1);
	save_scene(path, &writer);
	scene = read_scene(path, NULL);
	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_uint_eq(rows->count, 1);
	ck_assert_pstr_eq(rows->at[0]->reason, implicit[_i].reason);
	for (size_t i = 0; dws_report_event(scene.report, i); i++) {
		loads += dws_sums_at(rows->at[0]->counts, i)->loads;
		stores += dws_sums_at(rows->at[0]->counts, i)->stores;
	}
	ck_assert_uint_eq(loads, implicit[_i].loads);
	ck_assert_uint_eq(stores, implicit[_i].stores);
	close_scene(&scene);
}
END_TEST

UNIT_SUITE(tcase)
{
	if (X86_DECODER)
		tcase_add_loop_test(tcase, only_counted_calls_and_returns_are_in_the_frame, 0,
				    ARRAY_SIZE(implicit));
	tcase_add_loop_test(tcase, a_sample_stands_for_its_count, 0, 4);
	tcase_add_loop_test(tcase, a_report_has_the_counts_and_the_cache, 0, 4);
}
