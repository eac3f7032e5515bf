// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The forms of a perf.data: its containers, byte orders, sample fields, events and time order. */
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "cases/unit/support/recorded.h"

#define ALL_FIELDS ((PERF_SAMPLE_WEIGHT_STRUCT << 1) - 1)
#define LEVEL(number) ((uint64_t)(number) << PERF_MEM_LVLNUM_SHIFT)

START_TEST(every_container_gives_the_same)
{
	static const uint32_t compressions[] = { 0, 81, 83 };
	const struct dws_recording_facts *info;
	struct dws_recording *recording;

	writer.big_endian = _i & 1;
	writer.pipe = _i & 2;
	writer.compressed = compressions[_i / 4];
	writer.narrow_longs = _i == 5;
	writer.cache_line = 128;
	run_program();
	writer_record(&writer, 63, 0, WORDS(1, 2, 3));
	writer_record(&writer, 200, 0, WORDS(4));
	add_sample(.ip = in_program("busy"));
	writer_round(&writer);
	add_sample(.ip = in_program("rare"));
	assert_stacks("name: busy\nname: rare\n");
	ck_assert_str_eq(stacks_from_stdin(), "name: busy\nname: rare\n");
	recording = open_recording(save_recording());
	info = dws_recording_info(recording);
	ck_assert_str_eq(info->machine, "x86_64");
	ck_assert_str_eq(dws_arch_name(info->arch), "x86_64");
	ck_assert_uint_eq(info->cache_line, 128);
	ck_assert_str_eq(dws_recording_event(recording, 0)->name, "cycles:u");
	ck_assert_ptr_null(dws_recording_event(recording, 1));
}
END_TEST

START_TEST(a_piped_file_is_saved_in_tmpdir)
{
	const char *folder = scratch("spool");
	struct stat status;

	ck_assert_int_eq(mkdir(folder, 0700), 0);
	ck_assert_int_eq(utime(folder, &(struct utimbuf){}), 0);
	setenv("TMPDIR", folder, true);
	run_program();
	add_sample(.ip = in_program("busy"));
	ck_assert_str_eq(stacks_from_stdin(), "name: busy\n");
	unsetenv("TMPDIR");
	ck_assert_int_eq(stat(folder, &status), 0);
	ck_assert_msg(status.st_mtime, "no file was made there");
	ck_assert_msg(!rmdir(folder), "the file is left");
}
END_TEST

START_TEST(every_field_is_read_or_skipped)
{
	const struct dws_recorded_sample *sample;
	struct dws_recording *recording;

	writer.big_endian = _i & 1;
	writer.attr_size = _i & 2 ? 200 : 104;
	writer.events[0] = (struct writer_event){
		"all",
		.sample_type =
			ALL_FIELDS & ~(_i & 2 ? PERF_SAMPLE_WEIGHT : PERF_SAMPLE_WEIGHT_STRUCT),
		.read_format = _i & 2 ? 0x17 : PERF_FORMAT_GROUP,
		.branch_type = _i & 2 ? PERF_SAMPLE_BRANCH_HW_INDEX | 1 << 19 : 0,
		.user_mask = 0x7,
		.intr_mask = 0x1f,
		.precise = 2,
	};
	writer.tid = 11;
	writer.cpu = 3;
	writer_comm(&writer, "name", false);
	add_sample(.misc = KERNEL | PERF_RECORD_MISC_EXACT_IP, .ip = 0x1122334455667788,
		   .period = 77, .address = 0xabcd, .weight = 250,
		   .data_source = PERF_MEM_S(OP, STORE), .physical_address = 0x9000,
		   .counts = WORDS(5), .callchain = WORDS(1, 2), .branches = WORDS(3, 4), .abi = 2,
		   .regs = WORDS(5, 6, 7), .stack = "abc", .stack_size = 3);
	recording = open_recording(save_recording());
	sample = next_sample(recording);
	ck_assert_str_eq(sample->comm, "name");
	ck_assert_int_eq(sample->pid, 10);
	ck_assert_int_eq(sample->tid, 11);
	ck_assert_int_eq(sample->cpu, 3);
	ck_assert(sample->has_time);
	ck_assert_uint_eq(sample->time, 1001);
	ck_assert_uint_eq(sample->period, 77);
	ck_assert_uint_eq(sample->ip, 0x1122334455667788);
	ck_assert(sample->exact_ip);
	ck_assert(sample->kernel);
	ck_assert_uint_eq(sample->data_address, 0xabcd);
	ck_assert_uint_eq(sample->physical_address, 0x9000);
	ck_assert_uint_eq(sample->weight, 250);
	ck_assert_int_eq(sample->memory->op, DWS_MEMORY_STORE);
	ck_assert_uint_eq(sample->event->precise, 2);
	ck_assert(sample->event->has_weight);
	ck_assert(sample->event->has_memory);
	ck_assert_uint_eq(sample->event->samples, 1);
	ck_assert_ptr_null(next_sample(recording));
}
END_TEST

START_TEST(an_old_recording_has_few_fields)
{
	const struct dws_recorded_sample *sample;

	writer.attr_size = PERF_ATTR_SIZE_VER0;
	writer.pipe = _i;
	writer.events[0] =
		(struct writer_event){ "old", .period = 500, .sample_type = PERF_SAMPLE_IP,
				       .no_trailer = true };
	add_sample(.ip = 8);
	sample = next_sample(open_recording(save_recording()));
	ck_assert_uint_eq(sample->ip, 8);
	ck_assert_uint_eq(sample->period, 500);
	ck_assert(!sample->has_time);
	ck_assert_int_eq(sample->pid, -1);
	ck_assert_int_eq(sample->tid, -1);
	ck_assert_int_eq(sample->cpu, -1);
	ck_assert_int_eq(sample->memory->level, 0);
}
END_TEST

START_TEST(samples_find_their_event)
{
	uint64_t fields = WRITER_BASIC_FIELDS | (_i ? PERF_SAMPLE_IDENTIFIER : PERF_SAMPLE_ID);
	static const struct {
		uint32_t type, config;
		enum dws_event_kind kind;
		const char *name;
	} events[] = {
		{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, DWS_EVENT_COUNTER,
		  "cache-misses" },
		{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, DWS_EVENT_CLOCK, "task-clock" },
		{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, DWS_EVENT_PAGE_FAULT,
		  "page-faults" },
		{ PERF_TYPE_BREAKPOINT, 0, DWS_EVENT_BREAKPOINT, "type=5,config=0" },
		{ PERF_TYPE_SOFTWARE, 16, DWS_EVENT_SOFTWARE, "type=1,config=0x10" },
	};
	struct dws_recording *recording;

	writer.killed = true;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		writer.events[i] = (struct writer_event){ "lost", events[i].type, events[i].config,
							  .sample_type = fields | PERF_SAMPLE_CPU };
	writer_comm(&writer, "name", false);
	for (size_t i = ARRAY_SIZE(events); i--;)
		add_sample(.event = i, .ip = i);
	recording = open_recording(save_recording());
	for (size_t i = ARRAY_SIZE(events); i--;) {
		const struct dws_recorded_sample *sample = next_sample(recording);

		ck_assert_uint_eq(sample->ip, i);
		ck_assert_uint_eq(sample->event->index, i);
		ck_assert_uint_eq(sample->event->leader, i);
		ck_assert_int_eq(sample->event->kind, events[i].kind);
		ck_assert_str_eq(sample->event->name, events[i].name);
		ck_assert_str_eq(sample->comm, "name");
	}
}
END_TEST

START_TEST(a_leader_samples_for_its_group)
{
	static const unsigned int expected[][2] = { { 0, 100 }, { 1, 7 },   { 0, 150 },
						    { 1, 2 },	{ 0, 300 }, { 1, 9 } };
	struct dws_recording *recording;

	writer.grouped = true;
	writer.events[0].sample_type |= PERF_SAMPLE_ID | PERF_SAMPLE_READ;
	writer.events[0].read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | (_i ? 0x13 : 0);
	writer.events[0].inherit = true;
	writer.events[1] = writer.events[0];
	add_sample(.counts = WORDS(100, 7));
	add_sample(.counts = WORDS(250, 7));
	add_sample(.counts = WORDS(250, 7));
	add_sample(.counts = WORDS(250, 9));
	writer.tid++;
	add_sample(.counts = WORDS(300, 9));
	recording = open_recording(save_recording());
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		const struct dws_recorded_sample *sample = next_sample(recording);

		ck_assert_uint_eq(sample->event->index, expected[i][0]);
		ck_assert_uint_eq(sample->period, expected[i][1]);
		ck_assert_uint_eq(sample->event->leader, 0);
	}
	ck_assert_ptr_null(next_sample(recording));
}
END_TEST

START_TEST(a_pipe_renames_events_and_carries_payloads)
{
	writer.pipe = true;
	writer_begin(&writer, 66, 0); /* tracing data, which follows its record */
	put_number(&writer.data, 4, 16);
	put_number(&writer.data, 4, 0);
	writer_end(&writer);
	put_bytes(&writer.data, NULL, 16);
	writer_begin(&writer, 78, 0);
	put_number(&writer.data, 8, 2);
	put_number(&writer.data, 8, WRITER_ID(0));
	put_padded(&writer.data, "renamed");
	writer_end(&writer);
	writer_record(&writer, 80, 0, WORDS(34, 256));
	add_sample(.ip = 1);
	ck_assert_str_eq(next_sample(open_recording(save_recording()))->event->name, "renamed");
	ck_assert_uint_eq(dws_recording_info(open_recording(save_recording()))->cache_line, 256);
}
END_TEST

static void sample_at(uint64_t time, const char *symbol)
{
	writer.time = time;
	add_sample(.ip = in_program(symbol));
}

/* The second CPU's buffer, with the exec, was emptied before it had these. */
START_TEST(records_apply_in_time_order)
{
	writer.compressed = _i ? 81 : 0;
	sample_at(50, "rare");
	writer_round(&writer);
	sample_at(5, "busy");
	writer.time = 10;
	run_program();
	sample_at(20, "setup");
	writer_round(&writer);
	sample_at(60, "busy");
	assert_stacks(":10: ?\nname: setup\nname: rare\nname: busy\nunmapped 1\n");
}
END_TEST

START_TEST(a_sample_that_breaks_the_rounds_is_noted)
{
	run_program();
	for (size_t i = 0; i < 100; i++)
		writer_round(&writer);
	sample_at(2000, "busy");
	for (size_t i = 0; i < 100; i++)
		writer_round(&writer);
	sample_at(1500, "rare");
	assert_stacks("name: busy\nname: rare\nout_of_order 1\n");
}
END_TEST

static void save_part(const char *name)
{
	ck_assert(writer_save(&writer, scratch(name)));
	writer_free(&writer);
}

START_TEST(the_files_of_threads_are_merged)
{
	struct dws_recording *recording;
	struct dws_error error;

	writer.folder = true;
	writer_round(&writer);
	save_part("threads/data");
	writer.bare = true;
	writer.compressed = _i ? 83 : 0;
	sample_at(30, "rare");
	sample_at(50, "setup");
	save_part("threads/data.0");
	writer.time = 10;
	run_program();
	sample_at(40, "busy");
	save_part("threads/data.12");
	write_text("threads/data.3", "");
	write_text("threads/data.old", "not a part");
	ck_assert_str_eq(stacks_in(scratch("threads"), false),
			 "name: rare\nname: busy\nname: setup\n");
	ck_assert_int_eq(dws_recording_open(scratch("threads/data"), NULL, &recording, &error),
			 -EINVAL);
	assert_has(error.message, "name its folder");
}
END_TEST

START_TEST(data_sources_are_decoded)
{
	static const struct {
		uint64_t source;
		const char *words;
	} rows[] = {
		{ PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, L1) |
			  PERF_MEM_S(SNOOP, NONE) | PERF_MEM_S(TLB, HIT),
		  "load L1 None hit" },
		{ PERF_MEM_S(OP, STORE) | PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L1) |
			  PERF_MEM_S(LOCK, LOCKED) | PERF_MEM_S(TLB, MISS),
		  "store L1 N/A miss missed locked" },
		{ PERF_MEM_S(LVL, REM_CCE1) | PERF_MEM_S(SNOOP, HITM),
		  "N/A cache HitM N/A remote" },
		{ PERF_MEM_S(OP, PFETCH) | LEVEL(13) | PERF_MEM_S(REMOTE, REMOTE) |
			  PERF_MEM_S(SNOOPX, FWD),
		  "prefetch RAM Fwd N/A remote" },
		{ PERF_MEM_S(LVL, REM_CCE1) | LEVEL(3) | UINT64_C(2) << PERF_MEM_SNOOPX_SHIFT,
		  "N/A L3 Peer N/A" },
		{ PERF_MEM_S(OP, NA) | PERF_MEM_S(LVL, LFB) | LEVEL(15), "N/A LFB N/A N/A" },
	};
	struct dws_recording *recording;

	writer.events[0].sample_type |= PERF_SAMPLE_DATA_SRC;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		add_sample(.data_source = rows[i].source);
	recording = open_recording(save_recording());
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		ck_assert_str_eq(memory_words(next_sample(recording)->memory), rows[i].words);
	ck_assert_str_eq(dws_memory_op_name(99), "N/A");
	ck_assert_str_eq(dws_memory_level_name(99), "N/A");
	ck_assert_str_eq(dws_snoop_name(99), "N/A");
	ck_assert_str_eq(dws_tlb_name(99), "N/A");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, every_container_gives_the_same, 0, 12);
	tcase_add_test(tcase, a_piped_file_is_saved_in_tmpdir);
	tcase_add_loop_test(tcase, every_field_is_read_or_skipped, 0, 4);
	tcase_add_loop_test(tcase, an_old_recording_has_few_fields, 0, 2);
	tcase_add_loop_test(tcase, samples_find_their_event, 0, 2);
	tcase_add_loop_test(tcase, a_leader_samples_for_its_group, 0, 2);
	tcase_add_test(tcase, a_pipe_renames_events_and_carries_payloads);
	tcase_add_loop_test(tcase, records_apply_in_time_order, 0, 2);
	tcase_add_test(tcase, a_sample_that_breaks_the_rounds_is_noted);
	tcase_add_loop_test(tcase, the_files_of_threads_are_merged, 0, 2);
	tcase_add_test(tcase, data_sources_are_decoded);
}
