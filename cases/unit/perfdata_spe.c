// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The packets of Arm SPE, and the time and the thread that an operation gets from other records. */
#include <inttypes.h>
#include <stdlib.h>

#include "cases/unit/support/made_bytes.h"
#include "cases/unit/support/recorded.h"
#include "lib/perfdata/spe.h"

#define NEOVERSE_N1 0x410fd0c0

static bool read_operation(const char *text, struct spe_operation *operation)
{
	struct reader packets = made_bytes(text);

	return spe_read_operation(&packets, operation);
}

START_TEST(unknown_packets_are_skipped)
{
	static const char *const extras[] = {
		"99 2:9", /* the issue latency */
		"40 01",  /* a packet of one byte that has no meaning yet */
		"3f",	  /* one without a payload */
		/* An extended header gives these the indexes 8, 16 and 24. */
		"21 98 2:9",
		"22 98 2:9",
		"23 b0 8:9",
	};
	struct spe_operation operation;
	const char *longest = "b0 8:4";

	for (size_t i = 0; i < ARRAY_SIZE(extras); i++) {
		ck_assert(read_operation(text_of("b0 8:4 98 2:7 %s 20 b2 8:5 01", extras[i]),
					 &operation));
		ck_assert_uint_eq(operation.pc, 4);
		ck_assert_uint_eq(operation.latency, 7);
		ck_assert_uint_eq(operation.address, 5);
	}
	/* An operation has at most 256 packets. */
	for (int i = 0; i < 254; i++)
		longest = text_of("%s 3f", longest);
	ck_assert(read_operation(text_of("%s 01", longest), &operation));
	ck_assert(!read_operation(text_of("%s 3f 01", longest), &operation));
}
END_TEST

START_TEST(events_fill_in_what_the_source_does_not_say)
{
	static const struct {
		uint64_t source, events;
		const char *words;
	} loads[] = {
		/* The first cache that hits serves a load, though it may reach further ones. */
		{ 32, 0x080104, "load L1 N/A N/A" }, { 32, 0x08010c, "load L2 N/A N/A" },
		{ 32, 0x800004, "load L1 Hit N/A" }, { 32, 0xa00004, "load L1 HitM N/A" },
		{ 0, 0xa00000, "load L1 None N/A" }, { 11, 0xa00000, "load L3 Hit N/A" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		const struct spe_operation load = { SPE_LOAD, .has_source = true,
						    .source = loads[i].source,
						    .events = loads[i].events };
		const struct dws_memory memory = memory_decode(spe_data_source(&load, NEOVERSE_N1));

		ck_assert_str_eq(memory_words(&memory), loads[i].words);
	}
	ck_assert_uint_eq(spe_data_source(&(struct spe_operation){}, NEOVERSE_N1), 0);
}
END_TEST

static void start_spe(void)
{
	writer.events[0].type = 9;
	writer.events[0].sample_type |= PERF_SAMPLE_CPU;
	writer_spe_info(&writer, 1, NEOVERSE_N1);
}

/* Adds a chunk with one load to the buffer @number. */
static void add_chunk(uint32_t number, uint64_t timestamp)
{
	struct writer_bytes trace = {};

	put_spe(&trace,
		&(struct writer_spe){
			.pc = 4, .timestamp = timestamp, .operation = 'l', .has_source = true });
	writer_trace(&writer, number, &trace);
	free(trace.at);
}

/* The thread, the time and the period of each sample. */
static const char *operations(void)
{
	struct dws_recording *recording = open_recording(save_recording());
	const struct dws_recorded_sample *sample;
	const char *text = "";

	while ((sample = next_sample(recording)))
		text = text_of("%s%d@%" PRIu64 "*%" PRIu64 " ", text, sample->tid, sample->time,
			       sample->period);
	return text;
}

START_TEST(a_chunk_without_timestamps_is_dated_by_other_records)
{
	writer.cpu = -1;
	start_spe();
	for (int i = 0; i < 3; i++)
		add_chunk(0, 0);
	writer_round(&writer);
	writer_comm(&writer, "name", false);
	ck_assert_str_eq(operations(), "10@1001*1 10@1001*1 10@1001*1 ");
	writer.time = 2000;
	writer_comm(&writer, "name", false);
	writer_round(&writer);
	writer.time = 3000;
	writer_comm(&writer, "name", false);
	add_chunk(0, 0);
	writer.time = 4000;
	writer_record(&writer, PERF_RECORD_AUX, 0, WORDS(0, 64, 0));
	writer.time = 5000;
	writer_comm(&writer, "name", false);
	add_chunk(0, 0);
	ck_assert_str_eq(operations(), "10@2001*1 10@2001*1 10@2001*1 10@3001*1 10@4000*1 ");
}
END_TEST

/* The counter has 8 bits and last read 496, so 5 means 517. The second flag marks it as short. */
START_TEST(a_short_counter_wraps)
{
	writer.cpu = -1;
	start_spe();
	add_chunk(0, 5);
	for (int i = 0; i < 100; i++)
		writer_round(&writer);
	writer_record(&writer, RECORD_TIME_CONV, 0, WORDS(0, 1, 0, 496, 0xff, _i ? 0x100 : 0x001));
	ck_assert_str_eq(operations(), _i ? "10@517*1 " : "10@5*1 ");
}
END_TEST

START_TEST(a_cpu_runs_the_thread_that_last_came_in)
{
	static const struct {
		uint32_t type;
		uint16_t misc;
		int32_t cpu, named, running; /* Thread 10 writes the record, which names another. */
	} rows[] = {
		{ PERF_RECORD_ITRACE_START, 0, 0, 20, 20 },
		{ PERF_RECORD_SWITCH_CPU_WIDE, 0, 0, 20, 10 },
		{ PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT, 0, 0, 0 },
		{ PERF_RECORD_SWITCH, 0, 0, 20, 10 },
		{ PERF_RECORD_THROTTLE, 0, 0, 20, -1 },
		{ PERF_RECORD_ITRACE_START, 0, -1, 20, 10 },
	};

	writer.cpu = rows[_i].cpu;
	start_spe();
	writer_record(&writer, rows[_i].type, rows[_i].misc,
		      WORDS((BIT_ULL(32) + 1) * (uint64_t)rows[_i].named));
	add_chunk(0, 0);
	ck_assert_str_eq(operations(), text_of("%d@1001*1 ", rows[_i].running));
}
END_TEST

/*
 * Only CPU 0 is described, so the source packets of CPU 1 mean nothing. A thread takes the first.
 */
START_TEST(a_source_is_read_by_the_core_that_wrote_it)
{
	writer.cpu = _i - 1;
	start_spe();
	add_chunk(0, 0);
	ck_assert_str_eq(memory_words(next_sample(open_recording(save_recording()))->memory),
			 writer.cpu == 1 ? "load N/A N/A N/A" : "load L1 None N/A");
}
END_TEST

START_TEST(a_trace_needs_its_event_and_a_likely_buffer)
{
	const struct dws_recorded_sample *sample;

	writer.events[0].sample_type |= PERF_SAMPLE_IDENTIFIER;
	start_spe();
	add_chunk(8192, 0);
	writer.events[1] = writer.events[0];
	writer.events[0].type = 8;
	assert_stacks("empty 0 perf.data\ndamaged 1 perf.data\n");
	writer.events[1].type = 8;
	ck_assert_int_eq(dws_recording_next(open_recording(save_recording()), &sample, NULL),
			 -ENOTSUP);
}
END_TEST

START_TEST(a_trace_is_described_once_and_never_compressed)
{
	const struct dws_recorded_sample *sample;

	writer.cpu = -1;
	start_spe();
	start_spe();
	add_chunk(0, 0);
	ck_assert_str_eq(operations(), "10@0*1 ");
	writer.compressed = RECORD_COMPRESSED;
	ck_assert_int_eq(dws_recording_next(open_recording(save_recording()), &sample, NULL),
			 -ENOTSUP);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, unknown_packets_are_skipped);
	tcase_add_test(tcase, events_fill_in_what_the_source_does_not_say);
	tcase_add_test(tcase, a_chunk_without_timestamps_is_dated_by_other_records);
	tcase_add_loop_test(tcase, a_short_counter_wraps, 0, 2);
	tcase_add_loop_test(tcase, a_cpu_runs_the_thread_that_last_came_in, 0, 6);
	tcase_add_loop_test(tcase, a_source_is_read_by_the_core_that_wrote_it, 0, 3);
	tcase_add_test(tcase, a_trace_needs_its_event_and_a_likely_buffer);
	tcase_add_test(tcase, a_trace_is_described_once_and_never_compressed);
}
