// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How a recording is placed in real time, to tell if a binary or a perf map is of that time. */
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"
#include "lib/recording/recording.h"

static struct utsname host;

static uint64_t boot_time(void)
{
	return clock_now(CLOCK_REALTIME) - clock_now(CLOCK_MONOTONIC_RAW);
}

/* Whether a file that was written at @time is taken for another than the one that was mapped. */
static bool is_too_new(const struct binaries *binaries, struct origin origin, uint64_t time)
{
	const struct elf_facts facts = { .identity.stamp = { .modified = time, .changed = time } };

	return doubt_of_origin(binaries, &(struct binary){ .origin = origin }, &facts);
}

START_TEST(a_mapping_is_dated_from_the_end_of_the_recording)
{
	/* In milliseconds. The clocks may differ by 500, and drift by a 5000th. */
	static const struct {
		uint64_t written, arrived, mapped, last_sample, latest;
	} rows[] = {
		{ 900000, 0, 100000, 600000, 400600 },	{ 900000, 0, 0, 600000, 900000 },
		{ 900000, 0, 600000, 100000, 900000 },	{ 900000, 0, 100000, 1000000, 900000 },
		{ 900000, 0, 600000, 600100, 900000 },	{ 0, 700000, 100000, 0, 700000 },
		{ 900000, 0, 600000, 1100000, 400600 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct header header = { .last_sample = rows[i].last_sample * MILLISECOND };
		const struct binaries binaries = { .header = &header,
						   .recording.modified =
							   rows[i].written * MILLISECOND };
		const struct origin origin = { .time = rows[i].mapped * MILLISECOND,
					       .arrived = rows[i].arrived * MILLISECOND };
		const uint64_t latest = rows[i].latest * MILLISECOND;

		ck_assert_msg(!is_too_new(&binaries, origin, latest), "row %zu", i);
		ck_assert_msg(is_too_new(&binaries, origin, latest + 1), "row %zu", i);
	}
}
END_TEST

START_TEST(a_mapping_of_this_machine_is_dated_from_its_boot)
{
	const uint64_t uptime = clock_now(CLOCK_MONOTONIC_RAW);
	const struct origin origin = { .time = uptime / 2 };
	const uint64_t mapped = boot_time() + origin.time;
	const uint64_t later = mapped + uptime / 5000 + 5 * SECOND;
	struct header header = { .hostname = host.nodename, .release = host.release };
	struct binaries binaries = { .header = &header, .recording.modified = 2 * mapped };

	ck_assert_int_eq(uname(&host), 0);
	binaries.arch = arch_by_name(host.machine);
	ck_assert(!is_too_new(&binaries, origin, mapped));
	ck_assert(is_too_new(&binaries, origin, later));
	ck_assert(!is_too_new(&binaries, (struct origin){}, later));
	header.release = "another";
	ck_assert(!is_too_new(&binaries, origin, later));
	header = (struct header){ .hostname = "an other", .release = host.release };
	ck_assert(!is_too_new(&binaries, origin, later));
}
END_TEST

#define END (100 * SECOND)
#define STAMP(number, birth, mtime, ctime, count) \
	{ .device = 1,                            \
	  .inode = (number),                      \
	  .born = (birth),                        \
	  .modified = (mtime),                    \
	  .changed = (ctime),                     \
	  .links = (count) }

/* Inode 7 of device 1 was mapped on another machine, and the recording was last written at END. */
START_TEST(a_file_is_judged_by_its_times_to_the_nanosecond)
{
	static const struct {
		struct stamp file;
		uint64_t duration; /* of the writing of the recording */
		const char *symfs, *doubt;
	} rows[] = {
		{ STAMP(7, 0, END, END, 1), SECOND, NULL, "" },
		{ STAMP(7, 0, END, END + 1, 2), SECOND, NULL, "" },
		{ STAMP(7, END - SECOND, END, END + 1, 1), SECOND, NULL, "" },
		{ STAMP(7, END - SECOND - 1, END, END + 1, 1), SECOND, NULL, "has changed" },
		{ STAMP(7, END, END + 1, END + 1, 1), SECOND, "/", "has changed" },
		{ STAMP(7, END + 1, END + 1, END + 1, 1), SECOND, "/", "" },
		{ STAMP(8, 0, END, END + 1, 1), SECOND, NULL, "has changed" },
		{ { .modified = END, .changed = END + 1, .links = 1 }, SECOND, NULL, "" },
		{ STAMP(8, 0, 0, 0, 1), SECOND / 100, NULL, "was replace" },
		{ STAMP(8, 0, 0, 0, 1), SECOND / 100 + 1, NULL, "" },
	};
	const struct binary binary = { .origin = { .device = 1, .inode = 7 } };
	const struct header header = { .hostname = "an other" };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct binaries binaries = {
			.header = &header,
			.options.symfs = rows[i].symfs,
			.recording = { .born = END - rows[i].duration, .modified = END },
		};
		const struct elf_facts facts = { .identity.stamp = rows[i].file };

		ck_assert_str_eq(
			text_of("%zu: %.11s", i, doubt_of_origin(&binaries, &binary, &facts) ?: ""),
			text_of("%zu: %s", i, rows[i].doubt));
	}
}
END_TEST

/* The recording was written from time 10 to time 20. */
START_TEST(a_file_came_while_recording_if_it_was_made_and_written_then)
{
	static const struct stamp files[] = { STAMP(8, 11, 11, 0, 1), STAMP(8, 10, 11, 0, 1),
					      STAMP(8, 20, 20, 0, 1), STAMP(8, 11, 10, 0, 1) };
	const struct header header = { .hostname = host.nodename };
	const struct binaries binaries = { .header = &header,
					   .recording = { .born = 10, .modified = 20 } };

	ck_assert_int_eq(uname(&host), 0);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const struct elf_facts facts = { .identity.stamp = files[i],
						 .has_fixed_inode = true };

		ck_assert_int_eq(came_while_recording(
					 &binaries, &(struct binary){ .origin.inode = 7 }, &facts),
				 i == 0);
	}
}
END_TEST

/*
 * Records a JIT that starts and is sampled at @start, in a recording that spans 4000 seconds from
 * then on if it is @dated. All times here are in seconds.
 */
static void record_jit(uint64_t start, bool dated)
{
	writer.pipe = true;
	writer.pid = writer.tid = WRITER_UNUSED_PID;
	writer.time = start * SECOND;
	if (dated)
		writer_record(&writer, RECORD_FEATURE, 0,
			      WORDS(FEATURE_SAMPLE_TIME, start * SECOND, (start + 4000) * SECOND));
	writer_comm(&writer, "jit", true);
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "//anon", NULL);
	add_sample(.ip = 0x1000);
}

static void name_this_host(void)
{
	writer.pipe = true;
	ck_assert_int_eq(uname(&host), 0);
	writer_begin(&writer, RECORD_FEATURE, 0);
	put_number(&writer.data, 8, FEATURE_HOSTNAME);
	put_number(&writer.data, 4, sizeof(host.nodename));
	put_bytes(&writer.data, host.nodename, sizeof(host.nodename));
	writer_end(&writer);
}

static bool map_is_used(int64_t recording_written, int64_t map_written)
{
	const char *path = save_recording();

	set_time(path, recording_written);
	set_time(write_text(text_of("root/tmp/perf-%d.map", writer.pid), "1000 10 jitted\n"),
		 map_written);
	return strstr(stacks_in(path, false), "jitted");
}

static bool has_birth_time(const char *path)
{
	struct statx status;

	ck_assert_int_eq(statx(AT_FDCWD, path, 0, STATX_BTIME, &status), 0);
	return status.stx_mask & STATX_BTIME;
}

START_TEST(a_process_is_dated_by_the_times_of_the_recording)
{
	const int64_t now = time(NULL);

	record_jit(1000, true);
	/* A copy that kept only its modification time is dated from the last sample. */
	ck_assert(map_is_used(now - 100, now - 4100 - 1));
	ck_assert(!map_is_used(now - 100, now - 4100 - 3));
	/* Not every file system tells when a file was made. */
	if (!has_birth_time(save_recording()))
		return;
	/* A file that took half of the samples' time to write was made by perf. */
	ck_assert(!map_is_used(now + 2100, now - 60));
	ck_assert(map_is_used(now + 1900, now - 9000));
}
END_TEST

/* The next two tests need times well after the boot, which a new machine does not have yet. */
static void wait_for_uptime(void)
{
	const struct timespec uptime = { .tv_sec = 20 };

	ck_assert_int_eq(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &uptime, NULL), 0);
}

/* The file seems to be a copy that tells nothing. The second recording outlasts this boot. */
START_TEST(a_process_of_this_boot_is_dated_by_the_boot)
{
	const uint64_t uptime = clock_now(CLOCK_MONOTONIC) / SECOND;
	const int64_t now = time(NULL), start = now - 1;

	name_this_host();
	record_jit(_i ? uptime + 60 : uptime - 1, false);
	ck_assert(map_is_used(start, now + 1));
	ck_assert_int_eq(map_is_used(start, now - 10), _i);
}
END_TEST

/*
 * The JIT has our pid, and its map is older than we are. Our start counts for it only if the
 * recording is of this machine, lacks the start, and has the sample after that time.
 */
START_TEST(a_running_process_is_dated_by_the_kernel)
{
	enum {
		OURS,
		EARLIER,
		WITH_START,
		ELSEWHERE
	};
	const uint64_t uptime = clock_now(CLOCK_MONOTONIC);
	const int64_t now = time(NULL);

	writer.pid = writer.tid = getpid();
	writer.time = SECOND;
	if (_i != ELSEWHERE)
		name_this_host();
	writer_comm(&writer, "jit", _i == WITH_START);
	writer.time = _i == EARLIER ? SECOND : uptime;
	add_sample(.ip = 0x1000);
	ck_assert_int_eq(map_is_used(now, now - (int64_t)(uptime / SECOND / 2)), _i != OURS);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_unchecked_fixture(tcase, wait_for_uptime, NULL);
	use_recordings(tcase);
	tcase_add_test(tcase, a_mapping_is_dated_from_the_end_of_the_recording);
	tcase_add_test(tcase, a_mapping_of_this_machine_is_dated_from_its_boot);
	tcase_add_test(tcase, a_file_is_judged_by_its_times_to_the_nanosecond);
	tcase_add_test(tcase, a_file_came_while_recording_if_it_was_made_and_written_then);
	tcase_add_test(tcase, a_process_is_dated_by_the_times_of_the_recording);
	tcase_add_loop_test(tcase, a_process_of_this_boot_is_dated_by_the_boot, 0, 2);
	tcase_add_loop_test(tcase, a_running_process_is_dated_by_the_kernel, 0, 4);
}
