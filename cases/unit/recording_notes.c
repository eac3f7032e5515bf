// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The closing summary of a recording: when there is a note, and which remedy it names. */
#include <stdio.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/recorded.h"
#include "lib/perfdata/format.h"

static const char *messages(void)
{
	stacks_in(save_recording(), false);
	return last_notes();
}

#define COST ", which leaves 1 sample (100.0%) without names or callers: "
#define ARCHIVE COST "unpack what `perf archive` writes there into ~/.debug here, or pass --symfs\n"
#define SYMFS COST "pass --symfs with a copy of that machine's files\n"

START_TEST(a_missing_binary_has_its_remedy)
{
	const struct {
		uint16_t mode;
		const char *name, *id, *message;
	} rows[] = {
		{ USER, "/a", NULL, "/a was not found" SYMFS },
		{ USER, "/a", "abcd", "/a with build id abcd was not found" ARCHIVE },
		{ USER, "[vdso32]", NULL, "[vdso32] was not found" SYMFS },
		{ USER, "/no-id", "abcd", "/no-id is another build (id none)" ARCHIVE },
		{ USER, "/cut", "abcd", "/cut is another build (id " PROGRAM_ID ")" ARCHIVE },
		{ USER, "/empty", NULL, "/empty: it is empty" SYMFS },
		{ KERNEL, "[m]", NULL, COST "put its file beside --vmlinux, if it is a module\n" },
		{ KERNEL, "[kernel.kallsyms]_text", NULL,
		  COST "pass the recorded kernel with --vmlinux\n" },
	};

	install(FIXTURE("recorded/no-id"), "root/no-id");
	ck_assert_int_eq(truncate(install(PROGRAM, "root/cut"), 0x600), 0);
	write_text("root/empty", "");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		writer_mmap(&writer, rows[i].mode, 0x1000, 0x1000, 0, rows[i].name, rows[i].id);
		add_sample(.misc = rows[i].mode, .ip = 0x1000);
		assert_has(messages(), rows[i].message);
		writer_free(&writer);
	}
}
END_TEST

START_TEST(a_file_that_was_refused_is_named_once)
{
	const char *path = write_text("empty", "");

	reading.symfs = NULL;
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, path, _i ? "abcd" : NULL);
	add_sample(.ip = 0x1000);
	ck_assert_str_eq(messages(),
			 _i ? text_of("%s with build id abcd has no usable file: %s: it is empty%s",
				      path, path, ARCHIVE) :
			      text_of("%s: it is empty%s", path, SYMFS));
}
END_TEST

START_TEST(anonymous_code_asks_for_a_perf_map)
{
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "//anon", NULL);
	add_sample(.ip = 0x1000);
	assert_has(messages(), "has no name: have the JIT write /tmp/perf-PID.map");
}
END_TEST

/*
 * A usable file needs more than one sample in a hundred without a name, and a missing one just one.
 */
START_TEST(a_few_samples_without_a_name_are_not_worth_a_note)
{
	const uint64_t busy = in_program("busy");

	run_program();
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "/lost", NULL);
	add_sample(.ip = 0x1000);
	add_sample(.ip = busy & ~UINT64_C(0xfff));
	for (int i = 2; i < 99; i++)
		add_sample(.ip = busy);
	assert_has(messages(), "has no symbol for code in 1 sample");
	add_sample(.ip = busy);
	ck_assert_ptr_null(strstr(messages(), "has no symbol"));
	assert_has(last_notes(), "/lost was not found");
}
END_TEST

START_TEST(each_loss_is_counted)
{
	add_sample(.ip = 8);
	writer_record(&writer, PERF_RECORD_LOST_SAMPLES, 0, WORDS(1));
	writer_record(&writer, PERF_RECORD_AUX, 0, WORDS(0, 64, PERF_AUX_FLAG_TRUNCATED));
	writer_record(&writer, PERF_RECORD_AUX, 0, WORDS(0, 64, PERF_AUX_FLAG_OVERWRITE));
	assert_has(messages(), "1 sample was lost while recording (50.0% of all)");
	assert_has(last_notes(), "the trace has gaps (1)");
}
END_TEST

START_TEST(damage_is_named_by_its_kind)
{
	if (_i)
		writer_record(&writer, RECORD_COMPRESSED, 0, WORDS(0x1122334455667788));
	else
		put_bytes(&writer.data, NULL, 8);
	assert_has(messages(), _i ? "(bad zstd data)" : "(a record has an impossible size)");
}
END_TEST

START_TEST(a_command_quotes_a_control_character)
{
	const struct dws_recorded_sample *sample;
	const char *path = scratch("a\tb");
	struct dws_error error;

	writer_record(&writer, RECORD_AUXTRACE_INFO, 0, WORDS(TRACE_S390_CPUMSF + 1, 8));
	ck_assert(writer_save(&writer, path));
	ck_assert_int_eq(dws_recording_next(open_recording(path), &sample, &error), -ENOTSUP);
	assert_has(error.message, "(of an unknown kind)");
	assert_has(error.message, "/a\\011b' -o samples.data");
}
END_TEST

START_TEST(only_the_first_note_makes_the_list_anew)
{
	struct dws_recording *recording;
	const struct dws_note *note;
	const struct dws_site *site;

	writer_record(&writer, PERF_RECORD_LOST_SAMPLES, 0, WORDS(1));
	add_sample(.ip = 8);
	add_sample(.ip = 8);
	recording = open_recording(save_recording());
	for (uint64_t located = 1; next_sample(recording); located++) {
		ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
		ck_assert_uint_eq(dws_recording_note(recording, 1)->samples, 1);
		ck_assert_str_eq(dws_recording_note(recording, 0)->kind, "lost");
		ck_assert_uint_eq(dws_recording_note(recording, 1)->samples, located);
	}
	recording = open_recording(save_recording());
	next_sample(recording);
	for (unsigned long nth = 1;; nth++) {
		fail_allocation(nth);
		note = dws_recording_note(recording, 0);
		if (!allocation_failed())
			break;
		ck_assert_str_eq(note->kind, "no_memory");
		ck_assert_ptr_null(dws_recording_note(recording, 1));
	}
	ck_assert_str_eq(note->kind, "lost");
}
END_TEST

/* The file has no end in its header, so it may grow while it is read. */
START_TEST(a_recording_that_grows_is_still_being_written)
{
	struct dws_recording *recording;
	const char *path;
	FILE *file;

	writer.killed = true;
	add_sample(.ip = 8);
	path = save_recording();
	recording = open_recording(path);
	file = fopen(path, "ae");
	ck_assert_ptr_nonnull(file);
	fputc(0, file);
	fclose(file);
	ck_assert_ptr_nonnull(next_sample(recording));
	ck_assert_ptr_null(next_sample(recording));
	assert_has(dws_recording_note(recording, 0)->message, "is still being written");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_missing_binary_has_its_remedy);
	tcase_add_loop_test(tcase, a_file_that_was_refused_is_named_once, 0, 2);
	tcase_add_test(tcase, anonymous_code_asks_for_a_perf_map);
	tcase_add_test(tcase, a_few_samples_without_a_name_are_not_worth_a_note);
	tcase_add_test(tcase, each_loss_is_counted);
	tcase_add_loop_test(tcase, damage_is_named_by_its_kind, 0, 2);
	tcase_add_test(tcase, a_command_quotes_a_control_character);
	tcase_add_test(tcase, only_the_first_note_makes_the_list_anew);
	tcase_add_test(tcase, a_recording_that_grows_is_still_being_written);
}
