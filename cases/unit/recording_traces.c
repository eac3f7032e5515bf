// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Hardware traces: Arm SPE becomes samples, and any other names the command that converts it. */
#include "cases/unit/support/recorded.h"

#define NEOVERSE_N1 0x410fd0c0
#define RECORD_AUXTRACE_INFO 70
#define RECORD_TIME_CONV 79

static struct writer_bytes trace;

#define add_operation(...) put_spe(&trace, &(struct writer_spe){ __VA_ARGS__ })

/* The time is 100 more than twice the counter. */
static void start_spe(uint32_t cpus, uint64_t midr)
{
	writer.events[0].name = "arm_spe_0//";
	writer.events[0].type = 9;
	writer.events[0].period = 1024;
	writer.events[0].sample_type |= PERF_SAMPLE_CPU;
	writer_record(&writer, RECORD_TIME_CONV, 0, WORDS(2, 8, 100));
	writer_spe_info(&writer, cpus, midr);
}

static void end_trace(int32_t cpu)
{
	writer.cpu = cpu;
	writer_trace(&writer, (uint32_t)max(cpu, 0), &trace);
	free(trace.at);
	trace = (struct writer_bytes){ 0 };
}

START_TEST(packets_become_a_sample)
{
	const struct dws_recorded_sample *sample;
	struct dws_recording *recording;

	writer.big_endian = _i;
	start_spe(2, NEOVERSE_N1);
	/* An address and a counter of extended indexes, and a packet that no core writes yet. */
	put_bytes(&trace, "\x21\xb0\1\2\3\4\5\6\7\1\x21\x98\xff\xff\x5f\1\1", 17);
	add_operation(.pc = 0xffff800080001234, .address = 0x2a00aaaa00001000,
		      .physical_address = 0x8000, .latency = 321, .timestamp = 1001, .context = 77,
		      .operation = 'l');
	end_trace(1);
	recording = open_recording(save_recording());
	ck_assert_int_eq(dws_recording_event(recording, 0)->kind, DWS_EVENT_SPE);
	sample = next_sample(recording);
	ck_assert_uint_eq(sample->ip, 0xffff800080001234);
	ck_assert(sample->kernel);
	ck_assert(sample->exact_ip);
	ck_assert_uint_eq(sample->data_address, 0xaaaa00001000);
	ck_assert_uint_eq(sample->physical_address, 0x8000);
	ck_assert_uint_eq(sample->weight, 321);
	ck_assert_uint_eq(sample->period, 1024);
	ck_assert_uint_eq(sample->time, 2102);
	ck_assert_int_eq(sample->tid, 77);
	ck_assert_int_eq(sample->cpu, 1);
	ck_assert(sample->event->has_memory);
	ck_assert_ptr_null(next_sample(recording));
}
END_TEST

START_TEST(the_source_depends_on_the_core)
{
	static const struct {
		uint64_t midr;
		struct writer_spe operation;
		const char *words;
	} rows[] = {
		{ NEOVERSE_N1,
		  { .operation = 'l', .has_source = true, .source = 9 },
		  "load L2 Peer N/A" },
		{ 0xc00fac40,
		  { .operation = 'l', .has_source = true, .source = 9 },
		  "load L2 None N/A" },
		{ 0x480fd060,
		  { .operation = 'l', .has_source = true, .source = 3 },
		  "load L3 HitM N/A" },
		{ 0x12345678,
		  { .operation = 'l', .has_source = true, .events = 0x14 },
		  "load L1 N/A hit" },
		{ NEOVERSE_N1,
		  { .operation = 'l', .events = 0x73c },
		  "load L3 N/A miss missed remote" },
		{ NEOVERSE_N1, { .operation = 'l', .events = 0x40000c }, "load LFB N/A N/A" },
		{ NEOVERSE_N1, { .operation = 's', .events = 0xa8000c }, "store L2 HitM N/A" },
		{ NEOVERSE_N1, { .operation = 's' }, "store N/A N/A N/A" },
		{ NEOVERSE_N1, { .operation = 'b' }, "N/A N/A N/A N/A" },
	};
	struct writer_spe operation = rows[_i].operation;

	/* The old form of the description leaves the core to the header. */
	writer.cpuid = _i ? NULL : "0x00000000410fd0c0";
	start_spe(_i ? 1 : 0, rows[_i].midr);
	operation.pc = 4;
	put_spe(&trace, &operation);
	end_trace(0);
	ck_assert_str_eq(memory_words(next_sample(open_recording(save_recording()))->memory),
			 rows[_i].words);
}
END_TEST

/* The buffers are written out last, long after the thread has left and its program is gone. */
START_TEST(operations_take_their_place_in_time)
{
	const char *expected = "name: busy\nname: rare\nname: setup\nother: ?\nunmapped 1\n";

	writer.pipe = _i;
	start_spe(2, NEOVERSE_N1);
	run_program();
	writer_record(&writer, PERF_RECORD_ITRACE_START, 0, WORDS(BIT_ULL(32) * 10 + 10));
	writer.cpu = 1;
	writer_record(&writer, PERF_RECORD_SWITCH, 0, (struct writer_words){ 0 });
	writer_record(&writer, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT,
		      (struct writer_words){ 0 });
	writer.time = 5000;
	writer_record(&writer, PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT,
		      WORDS(BIT_ULL(32) * 20 + 20));
	writer_comm(&writer, "replaced", true);
	writer.pid = writer.tid = 20;
	writer_comm(&writer, "other", true);
	for (size_t i = 0; i < 100; i++)
		writer_round(&writer);
	add_operation(.pc = in_program("rare"), .timestamp = 1100);
	add_operation(.pc = in_program("rare"), .timestamp = 9000);
	end_trace(1);
	add_operation(.pc = in_program("busy"), .timestamp = 1000);
	end_trace(0);
	add_operation(.pc = in_program("setup"), .timestamp = 1200);
	end_trace(0);
	assert_stacks(expected);
	ck_assert_str_eq(stacks_from_stdin(), expected);
}
END_TEST

START_TEST(a_thread_needs_no_timestamps)
{
	start_spe(1, NEOVERSE_N1);
	run_program();
	if (_i)
		writer_record(&writer, PERF_RECORD_AUX, 0, WORDS(0, 64, PERF_AUX_FLAG_TRUNCATED));
	add_operation(.pc = in_program("busy"));
	add_operation(.latency = 1);
	add_operation(.pc = in_program("rare"));
	put_bytes(&trace, "\xb0\1", 2);
	end_trace(-1);
	writer_exit(&writer);
	assert_stacks(
		text_of("name: busy\nname: rare\n%sdamaged 2 perf.data\n", _i ? "lost 0\n" : ""));
}
END_TEST

/* The packets come first in the file, and there is no clock for their timestamps. */
START_TEST(operations_without_a_time_follow_their_round)
{
	writer.events[0].type = 9;
	writer_spe_info(&writer, 1, NEOVERSE_N1);
	add_operation(.pc = in_program("busy"), .timestamp = 77);
	end_trace(-1);
	run_program();
	if (_i) {
		writer_round(&writer);
		writer.time += 10;
		writer_comm(&writer, "later", true);
	}
	assert_stacks("name: busy\n");
}
END_TEST

START_TEST(another_trace_names_the_command)
{
	const struct dws_recorded_sample *sample;
	struct dws_error error;
	const char *path = scratch("it's.data");

	writer_record(&writer, RECORD_AUXTRACE_INFO, 0, WORDS(_i ? 99 : 1, 8));
	put_bytes(&trace, NULL, 100);
	end_trace(0);
	ck_assert(writer_save(&writer, path));
	ck_assert_int_eq(dws_recording_next(open_recording(path), &sample, &error), -ENOTSUP);
	assert_has(error.message, _i ? "perf inject --itrace --strip -i '/tmp/recording " :
				       "(Intel PT) that only perf can decode");
	assert_has(error.message, "/it'\\''s.data' -o samples.data");
	run_program();
	add_sample(.ip = in_program("busy"));
	assert_stacks("name: busy\ntrace 0 perf.data\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, packets_become_a_sample, 0, 2);
	tcase_add_loop_test(tcase, the_source_depends_on_the_core, 0, 9);
	tcase_add_loop_test(tcase, operations_take_their_place_in_time, 0, 2);
	tcase_add_loop_test(tcase, operations_without_a_time_follow_their_round, 0, 2);
	tcase_add_loop_test(tcase, a_thread_needs_no_timestamps, 0, 2);
	tcase_add_loop_test(tcase, another_trace_names_the_command, 0, 2);
}
