// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A file that changes while it is read is dropped or is an error, and an open one has no
 * descriptor.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/recording/recording.h"

#define NAME "root/bin/program"
#define MODULE_START UINT64_C(0xffffffffc0100000)
#define LINKED FIXTURE("recorded/linked")

/* A write within one tick of the clock would leave the times as they are. */
static const char *aged(const char *path)
{
	set_time(path, 1);
	return path;
}

static void replace(const char *fixture)
{
	ck_assert_int_eq(rename(install(fixture, "next"), scratch(NAME)), 0);
}

static void replace_by_other(void)
{
	replace(REBUILT);
}

static void replace_by_same(void)
{
	replace(PROGRAM);
}

static void overwrite(void)
{
	install(REBUILT, NAME);
}

static void cut_short(void)
{
	ck_assert_int_eq(truncate(scratch(NAME), 100), 0);
}

/* The first of two samples in the program has been read, and its file chosen. */
static struct dws_recording *start_reading(void)
{
	struct dws_recording *recording;

	run_program();
	aged(scratch(NAME));
	add_sample(.ip = in_program("busy"));
	add_sample(.ip = in_program("busy"));
	recording = open_recording(save_recording());
	next_sample(recording);
	return recording;
}

static const char *symbol_of_sample(struct dws_recording *recording)
{
	const struct dws_site *site;

	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	return site->symbol;
}

static void assert_ends_with(struct dws_recording *recording, int code, const char *message)
{
	const struct dws_recorded_sample *sample;
	struct dws_error error = {};

	recording->checked = 0;
	while (!dws_recording_next(recording, &sample, &error) && sample)
		;
	ck_assert_int_eq(error.code, code);
	assert_has(error.message, message);
}

static const struct change {
	void (*make)(void);
	const char *problem; /* if it comes before the file is opened */
	int code;	     /* of reading on, in that case */
	int code_in_use;
} changes[] = {
	{ replace_by_same, NULL, 0, 0 },
	{ replace_by_other, "program: was replaced while", 0, 0 },
	{ overwrite, "program: was overwritten while", 0, -ESTALE },
	{ cut_short, "program: was cut short while", -EIO, -EIO },
};

/* With an odd index, the file was mapped in an earlier period. */
START_TEST(a_change_between_uses_costs_the_later_samples)
{
	const struct change *change = &changes[_i / 2];
	const char *problem = _i % 2 && !change->code_in_use ? NULL : change->problem;
	struct dws_recording *recording = start_reading();
	const char *earlier = _i % 2 ? symbol_of_sample(recording) : "busy";

	ck_assert_int_eq(check_files(recording, NULL), 0);
	change->make();
	ck_assert_pstr_eq(symbol_of_sample(recording), problem ? NULL : "busy");
	ck_assert_str_eq(earlier, "busy");
	if (problem)
		assert_has(dws_recording_note(recording, 0)->message, problem);
	assert_ends_with(recording, change->code, change->code ? problem : "");
}
END_TEST

START_TEST(a_change_in_use_is_an_error)
{
	const struct change *change = &changes[_i];
	struct dws_recording *recording = start_reading();

	ck_assert_pstr_eq(symbol_of_sample(recording), "busy");
	change->make();
	assert_ends_with(recording, change->code_in_use,
			 change->code_in_use ? change->problem : "");
}
END_TEST

START_TEST(a_report_opens_only_the_chosen_file)
{
	const struct change *change = &changes[_i];
	struct dws_recording *recording = start_reading();
	struct dws_error error = {};
	struct dws_report *report;

	ck_assert_pstr_eq(symbol_of_sample(recording), "busy");
	change->make();
	recording->checked = 0;
	ck_assert_int_eq(dws_report_new(recording, NULL, &report, &error), change->code_in_use);
	if (!report) {
		assert_has(error.message, change->problem);
	} else if (change->problem) {
		assert_has(dws_report_note(report, 0)->message, change->problem);
		ck_assert_uint_eq(dws_report_event(report, 0)->typed->samples, 0);
	} else {
		cut_short();
		ck_assert_int_eq(dws_report_check(report, NULL), -EIO);
	}
	dws_report_free(report);
}
END_TEST

/* As when a program is rebuilt and run again while its recording comes through a pipe. */
START_TEST(two_builds_at_one_path_stay_apart)
{
	struct dws_recording *recording;
	const struct dws_site *site;
	const char *first;

	install(PROGRAM, NAME);
	ck_assert(writer_map_elf(&writer, PROGRAM, "/bin/program", BIAS, PROGRAM_ID));
	add_sample(.ip = in_program("busy"));
	ck_assert(writer_map_elf(&writer, PROGRAM, "/bin/program", BIAS, REBUILT_ID));
	add_sample(.ip = in_program("busy"));
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	first = site->path;
	replace_by_other();
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_pstr_eq(site->symbol, "busy");
	ck_assert_str_ne(site->path, first);
}
END_TEST

START_TEST(a_recording_that_is_cut_short_is_an_error)
{
	struct dws_recording *recording = start_reading();

	ck_assert_int_eq(truncate(scratch("perf.data"), 0), 0);
	assert_ends_with(recording, -EIO, "perf.data: was cut short while");
}
END_TEST

START_TEST(a_running_perf_is_not_called_killed)
{
	const char *path;
	int fd;

	writer.killed = true;
	run_program();
	add_sample(.ip = in_program("busy"));
	path = save_recording();
	fd = open(path, (_i ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
	ck_assert_str_eq(stacks_in(path, false), "name: busy\nunfinished 0 perf.data\n");
	close(fd);
	assert_has(last_notes(), _i ? "is still being written" : "was killed");
}
END_TEST

START_TEST(a_walk_notices_that_the_debug_file_is_cut_short)
{
	const char *debug_file = install(LINKED ".debug", "linked.debug");
	struct dws_object *object cleanup_object = open_fixture(install(LINKED, "linked"), NULL);
	struct dws_error error;

	ck_assert_int_eq(dws_object_check(object, NULL), 0);
	ck_assert_int_eq(truncate(debug_file, 0), 0);
	ck_assert_int_eq(dws_types_all(object, NULL, write_access, stdout, &error), -EIO);
	assert_has(error.message, "linked.debug: was cut short");
}
END_TEST

static const char *const forms[] = { SHOP("plain"), SHOP("debuglink"), SHOP("dwz-shared"),
				     SHOP("split"), SHOP("relocatable") };

/* Closing the object must not close the descriptors that have since taken those numbers. */
START_TEST(an_open_object_has_no_descriptor)
{
	const char *before = open_descriptors();
	struct dws_object *object = open_fixture(forms[_i], NULL);
	int taken[8];

	ck_assert_str_eq(open_descriptors(), before);
	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		taken[i] = dup(STDERR_FILENO);
	dws_object_close(object);
	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		ck_assert_int_eq(close(taken[i]), 0);
}
END_TEST

START_TEST(a_module_with_a_debug_file_has_none_either)
{
	const char *before = open_descriptors();
	struct dws_object *object cleanup_object = NULL;

	install(MODULE ".debug", "m.ko.debug");
	object = open_fixture(install(MODULE ".code", "m.ko"), NULL);
	ck_assert_str_eq(open_descriptors(), before);
}
END_TEST

START_TEST(stacks_keep_no_descriptor_of_a_debug_file)
{
	const char *before;

	install(LINKED ".debug", "root/bin/linked.debug");
	ck_assert(writer_map_elf(&writer, install(LINKED, NAME), "/bin/program", BIAS, NULL));
	add_sample(.ip = in_program("in_tick"));
	install(MODULE, "root/m.ko");
	writer_mmap(&writer, KERNEL, MODULE_START, 4096, 0, "/m.ko", MODULE_ID);
	add_sample(.misc = KERNEL, .ip = MODULE_START + symbol_value(MODULE, "in_tick"));
	before = open_descriptors();
	ck_assert_str_eq(stacks_in(save_recording(), true), ":10: *tick<busy\n:10: *tick<busy\n");
	ck_assert_str_eq(open_descriptors(), before);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, a_change_between_uses_costs_the_later_samples, 0,
			    2 * ARRAY_SIZE(changes));
	tcase_add_loop_test(tcase, a_change_in_use_is_an_error, 0, ARRAY_SIZE(changes));
	tcase_add_loop_test(tcase, a_report_opens_only_the_chosen_file, 0, ARRAY_SIZE(changes));
	tcase_add_test(tcase, two_builds_at_one_path_stay_apart);
	tcase_add_test(tcase, a_recording_that_is_cut_short_is_an_error);
	tcase_add_loop_test(tcase, a_running_perf_is_not_called_killed, 0, 2);
	tcase_add_test(tcase, a_walk_notices_that_the_debug_file_is_cut_short);
	tcase_add_loop_test(tcase, an_open_object_has_no_descriptor, 0, ARRAY_SIZE(forms));
	tcase_add_test(tcase, a_module_with_a_debug_file_has_none_either);
	tcase_add_test(tcase, stacks_keep_no_descriptor_of_a_debug_file);
}
