// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How a recording uses descriptors and files, and what it does if they change or grow too big. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"
#include "lib/recording/recording.h"

static int lowest_free_descriptor(void)
{
	int fd = open("/", O_PATH | O_CLOEXEC);

	close(fd);
	return fd;
}

/* Each file that the library opens then gets the descriptor 0. */
START_TEST(a_caller_may_have_closed_its_standard_input)
{
	const uint64_t text = symbol_value(VMLINUX, "_text");
	const char *stacks, *path;
	int saved, lowest;
	FILE *file;

	reading.vmlinux = install(VMLINUX ".code", "vmlinux");
	install(VMLINUX ".debug", "vmlinux.debug");
	write_text("root/tmp/perf-10.map", "1000 10 jitted\n");
	writer_mmap(&writer, KERNEL, text, 4096, text, KERNEL_NAME "_text", NULL);
	add_sample(.misc = KERNEL, .ip = symbol_value(VMLINUX, "busy"));
	add_sample(.ip = 0x1000);
	path = save_recording();
	saved = dup(STDIN_FILENO);
	close(STDIN_FILENO);
	file = temporary_file();
	if (file)
		fclose(file);
	stacks = stacks_in(path, false);
	lowest = lowest_free_descriptor();
	dup2(saved, STDIN_FILENO);
	close(saved);
	ck_assert_int_eq(file != NULL, true);
	ck_assert_str_eq(stacks, ":10: busy\n:10: jitted\n");
	ck_assert_int_eq(lowest, STDIN_FILENO);
}
END_TEST

START_TEST(a_child_does_not_inherit_a_pipe)
{
	struct perfdata data cleanup(perfdata_close);
	struct writer_bytes bytes;
	int ends[2];

	writer.pipe = true;
	for (int i = 0; i < 100; i++)
		add_sample(.ip = 8);
	bytes = writer_contents(&writer);
	ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
	ck_assert_int_eq(write(ends[1], bytes.at, bytes.size), bytes.size);
	free(bytes.at);
	ck_assert_int_eq(perfdata_open(&data, text_of("/proc/self/fd/%d", ends[0]), NULL), 0);
	ck_assert_int_eq(fcntl(data.sources.at[0].stream.input.fd, F_GETFD), FD_CLOEXEC);
	/* No round has ended, so no record is due yet. */
	ck_assert(perfdata_may_wait(&data));
	close(ends[0]);
	close(ends[1]);
}
END_TEST

static int read_to_end(struct dws_recording *recording)
{
	const struct dws_recorded_sample *sample;
	int result;

	while (!(result = dws_recording_next(recording, &sample, NULL)) && sample)
		continue;
	return result;
}

/* perf may append to a file whose header gives no end, such as a thread's file in a folder. */
START_TEST(a_recording_may_not_change_while_it_is_read)
{
	static const struct {
		const char *changed;
		off_t growth;
		int result;
	} rows[] = {
		{ "folder/data", 8, -ESTALE },
		{ "folder/data.0", 8, 0 },
		{ "folder/data.0", -8, -EIO },
	};
	const char *path = scratch(rows[_i].changed);
	struct dws_recording *recording;
	struct stat status;

	add_sample(.ip = 8);
	writer.folder = true;
	ck_assert(writer_save(&writer, scratch("folder/data")));
	writer.bare = true;
	ck_assert(writer_save(&writer, scratch("folder/data.0")));
	recording = open_recording(scratch("folder"));
	ck_assert_int_eq(stat(path, &status), 0);
	ck_assert_int_eq(truncate(path, status.st_size + rows[_i].growth), 0);
	ck_assert_int_eq(read_to_end(recording), rows[_i].result);
	ck_assert_int_eq(read_to_end(recording), rows[_i].result);
}
END_TEST

START_TEST(each_file_of_a_folder_may_be_cut_short)
{
	add_sample(.ip = 8);
	writer.folder = true;
	ck_assert(writer_save(&writer, scratch("folder/data")));
	write_text("folder/data.0", "cut");
	ck_assert_str_eq(stacks_in(scratch("folder"), false),
			 ":10: ?\ncut_short 0 data.0\nunmapped 1\n");
}
END_TEST

/* We hold the file open for writing. Only one whose header gives no end can be perf's output. */
START_TEST(a_cut_pipe_with_a_writer_is_still_being_written)
{
	const char *path, *stacks;
	int fd;

	writer.pipe = _i;
	add_sample(.ip = 8);
	add_sample(.ip = 8);
	path = save_recording();
	fd = open(path, O_WRONLY | O_CLOEXEC);
	ck_assert_int_ge(fd, 0);
	/* Either cut is inside the second sample. */
	ck_assert_int_eq(ftruncate(fd, _i ? lseek(fd, -8, SEEK_END) : 330), 0);
	stacks = stacks_in(path, false);
	close(fd);
	assert_has(stacks, _i ? ":10: ?\nunfinished 0" : ":10: ?\ncut_short 0");
}
END_TEST

/* Reading gigabytes would take too long, so the reader is told how much it has used already. */
START_TEST(a_limit_ends_the_recording_with_a_note)
{
	struct dws_recording *recording;
	const struct dws_note *note;

	writer.compressed = RECORD_COMPRESSED;
	for (int i = 0; i < 100; i++)
		add_sample(.ip = 8);
	recording = open_recording(save_recording());
	ck_assert_int_lt(recording->data.sources.at[0].stream.excess, 0);
	if (_i)
		recording->tasks.kept = MAX_KEPT;
	else
		recording->data.sources.at[0].stream.excess += 2 * MAX_ZSTD_EXCESS;
	ck_assert_int_eq(read_to_end(recording), 0);
	ck_assert_uint_lt(recording->samples, 100);
	note = dws_recording_note(recording, 0);
	ck_assert_str_eq(note->kind, "limit");
	ck_assert_uint_eq(note->samples, 0);
	assert_has(note->message, _i ? "take over 1024 MiB" : "over 8192 times its size");
}
END_TEST

START_TEST(a_file_in_memory_has_a_fixed_inode)
{
	size_t size;
	cleanup_free char *bytes = file_contents(PROGRAM, &size);
	const int fd = memfd_create("program", MFD_CLOEXEC);
	struct elf_facts facts;

	ck_assert_int_eq(write(fd, bytes, size), size);
	ck_assert_int_eq(elf_facts_of_file(text_of("/proc/self/fd/%d", fd), false, &facts, NULL),
			 0);
	close(fd);
	ck_assert(facts.has_fixed_inode);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_caller_may_have_closed_its_standard_input);
	tcase_add_test(tcase, a_child_does_not_inherit_a_pipe);
	tcase_add_loop_test(tcase, a_recording_may_not_change_while_it_is_read, 0, 3);
	tcase_add_test(tcase, each_file_of_a_folder_may_be_cut_short);
	tcase_add_loop_test(tcase, a_cut_pipe_with_a_writer_is_still_being_written, 0, 2);
	tcase_add_loop_test(tcase, a_limit_ends_the_recording_with_a_note, 0, 2);
	tcase_add_test(tcase, a_file_in_memory_has_a_fixed_inode);
}
