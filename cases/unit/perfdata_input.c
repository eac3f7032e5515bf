// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The way from the bytes of a perf.data to its records in time order. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"
#include "lib/perfdata/perfdata.h"

#define MIB ((size_t)1 << 20)

static void feed(int fd, const char *text)
{
	ck_assert_int_eq(write(fd, text, strlen(text)), strlen(text));
}

START_TEST(a_pipe_may_give_its_bytes_in_any_pieces)
{
	struct input input cleanup(input_close);
	uint64_t before;
	int ends[2];

	ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
	ck_assert_int_eq(input_open(&input, ends[0]), 0);
	input.opened -= SECOND;
	before = clock_now(CLOCK_REALTIME);
	feed(ends[1], "a");
	ck_assert_ptr_nonnull(input_peek(&input, 1));
	ck_assert_uint_ge(input_arrived(&input, input.arrival), before);
	ck_assert_uint_le(input_arrived(&input, input.arrival),
			  clock_now(CLOCK_REALTIME) + MILLISECOND);
	ck_assert_uint_eq(input_arrived(&input, UINT32_MAX), 0);
	ck_assert_uint_eq(input_arrived(&(struct input){}, 1), 0);
	feed(ends[1], "bcd");
	ck_assert(input_skip(&input, 2));
	feed(ends[1], "e");
	ck_assert_mem_eq(input_peek(&input, 3), "cde", 3);
	ck_assert(input_skip(&input, 2));
	feed(ends[1], "fghi");
	ck_assert(input_skip(&input, 2));
	feed(ends[1], "jk");
	close(ends[1]);
	ck_assert_int_eq(input_spool(&input), 0);
	ck_assert_uint_eq(input.base, 6);
	ck_assert_uint_eq(input.size, 5);
	ck_assert_mem_eq(input_peek(&input, 5), "ghijk", 5);
	ck_assert(!input_skip(&input, 6));
}
END_TEST

/* Anonymous memory stands in for the file here, since a released page of it reads as zeros. */
START_TEST(pages_that_were_read_are_released)
{
	static const struct {
		size_t at; /* in MiB */
		bool piped;
		const char *kept; /* the first byte of every second MiB */
	} steps[] = {
		{ 3, true, "1111" },  { 1, false, "1111" }, { 3, false, "0111" },
		{ 3, false, "1111" }, { 5, false, "0011" }, { 10, false, "1111" },
		{ 8, false, "0000" },
	};
	struct input input = { .size = 8 * MIB };

	input.data =
		mmap(NULL, input.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert_ptr_ne(input.data, MAP_FAILED);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		char kept[5] = "";

		for (size_t n = 0; n < 4; n++)
			input.data[2 * n * MIB] = 1;
		input.piped = steps[i].piped;
		input_release(&input, steps[i].at * MIB + 1);
		for (size_t n = 0; n < 4; n++)
			kept[n] = (char)('0' + input.data[2 * n * MIB]);
		ck_assert_str_eq(kept, steps[i].kept);
	}
	input_close(&input);
}
END_TEST

/* The source of each record is its number, so that the order of equal times shows. */
START_TEST(the_queue_is_a_stable_sort)
{
	struct queue queue cleanup(queue_free) = {};
	uint64_t times[400], seed = 1;
	uint32_t added = 0;

	for (size_t taken = 0; taken < ARRAY_SIZE(times); taken++) {
		uint32_t first = 0;

		for (int n = 0; n < 3 && added < ARRAY_SIZE(times); n++, added++) {
			seed = seed * 48271 % INT32_MAX;
			times[added] = seed % 50;
			ck_assert_int_eq(
				queue_add(&queue, &(struct record){}, times[added], added, false),
				0);
		}
		for (uint32_t i = 0; i < added; i++)
			first = times[i] < times[first] ? i : first;
		ck_assert_uint_eq(queue_take(&queue).source, first);
		times[first] = UINT64_MAX;
	}
	ck_assert_ptr_null(queue_first(&queue));
}
END_TEST

/* The samples fill the reader's buffers several times, and the last record is only a header. */
START_TEST(a_long_compressed_recording_loses_nothing)
{
	static const uint64_t chain[300];
	struct dws_recording *recording;

	writer.compressed = RECORD_COMPRESSED;
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	for (size_t i = 0; i < ARRAY_SIZE(chain); i++)
		add_sample(.ip = i, .callchain = { chain, i });
	writer_round(&writer);
	recording = open_recording(save_recording());
	for (size_t i = 0; i < ARRAY_SIZE(chain); i++)
		ck_assert_uint_eq(next_sample(recording)->ip, i);
	ck_assert_ptr_null(next_sample(recording));
	ck_assert_ptr_null(dws_recording_note(recording, 0));
}
END_TEST

/* perf's own records have no time. */
START_TEST(a_pipe_is_described_by_all_before_its_first_sample)
{
	writer.pipe = true;
	for (int i = 0; i < 200; i++) {
		writer.time = 0;
		writer_comm(&writer, "name", false);
	}
	writer_record(&writer, RECORD_FEATURE, 0, WORDS(FEATURE_CACHE_LINE, 128));
	add_sample(.ip = 1);
	ck_assert_uint_eq(dws_recording_info(open_recording(save_recording()))->cache_line, 128);
}
END_TEST

/* Such a pipe may stay open for long, so a reader that went on would wait for it. */
START_TEST(opening_a_pipe_ends_soon_after_a_sample_or_a_time)
{
	struct perfdata data cleanup(perfdata_close);

	writer.pipe = true;
	writer.events[0].sample_type = _i ? PERF_SAMPLE_IP : WRITER_BASIC_FIELDS;
	if (_i)
		add_sample(.ip = 1);
	for (int i = 0; i < 200; i++)
		writer_comm(&writer, "name", false);
	ck_assert_int_eq(perfdata_open(&data, save_recording(), NULL), 0);
	ck_assert(!data.sources.at[0].done);
	ck_assert(!perfdata_may_wait(&data));
}
END_TEST

START_TEST(a_plain_weight_has_64_bits)
{
	writer.events[0].sample_type |= PERF_SAMPLE_WEIGHT;
	add_sample(.weight = BIT_ULL(40));
	ck_assert_uint_eq(next_sample(open_recording(save_recording()))->weight, BIT_ULL(40));
}
END_TEST

/* The first entry of the section has the size 8, which holds no id, or 7, which is impossible. */
START_TEST(a_build_id_of_an_impossible_size_ends_their_list)
{
	put_number(&writer.build_ids, 8, (_i ? UINT64_C(7) : 8) << 48);
	writer_build_id(&writer, USER, "/bin/program", REBUILT_ID);
	run_program();
	add_sample(.ip = in_program("busy"));
	assert_stacks(_i ? "name: busy\n" :
			   "name: [/bin/program]\ndamaged 1 perf.data\nmismatch 1 /bin/program\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_pipe_may_give_its_bytes_in_any_pieces);
	tcase_add_test(tcase, pages_that_were_read_are_released);
	tcase_add_test(tcase, the_queue_is_a_stable_sort);
	tcase_add_test(tcase, a_long_compressed_recording_loses_nothing);
	tcase_add_test(tcase, a_pipe_is_described_by_all_before_its_first_sample);
	tcase_add_loop_test(tcase, opening_a_pipe_ends_soon_after_a_sample_or_a_time, 0, 2);
	tcase_add_test(tcase, a_plain_weight_has_64_bits);
	tcase_add_loop_test(tcase, a_build_id_of_an_impossible_size_ends_their_list, 0, 2);
}
