// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The cache of analyses saves work. Whatever its state, it changes no answer and fails no run. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/sampled.h"
#include "lib/cache/cache.h"
#include "lib/cache/format.h"
#include "lib/recording/binaries.h"
#include "lib/report/report.h"

#define KEYS (DWS_KEY_TYPEOFF | DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_OP)
#define EVERYTHING "-s type,typeoff,symoff,srcline,op --top 0"

/* The unit runner gives each test an empty XDG_CACHE_HOME. */
static const char *folder(void)
{
	return text_of("%s/dwarfscope/analyses", getenv("XDG_CACHE_HOME"));
}

/* Sets @first, which may be NULL, if there is any. */
static size_t count_files(const char **first)
{
	glob_t found = {};
	size_t count;

	glob(text_of("%s/*", folder()), 0, NULL, &found);
	count = found.gl_pathc;
	if (first && count)
		*first = text_of("%s", found.gl_pathv[0]);
	globfree(&found);
	return count;
}

static const char *only_entry(void)
{
	const char *entry = NULL;

	ck_assert_uint_eq(count_files(&entry), 1);
	return entry;
}

static struct stat status_of(const char *path)
{
	struct stat status;

	ck_assert_int_eq(stat(path, &status), 0);
	return status;
}

/* It keeps the file's inode. */
static void overwrite(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);

	ck_assert_int_eq(write(fd, bytes, size), size);
	close(fd);
}

static const char *printed(const char *command, const char *recording, const char *more)
{
	cleanup_free char *output =
		run_dwarfscope(0, "%s -i '%s' %s 2>&1", command, recording, more);

	return text_of("%s", output);
}

enum source {
	ANALYSED,
	CACHED,
};

/* The report is the same as one without a cache, and its answers come from @source. */
static void assert_report(const char *recording, enum source source)
{
	struct sampled plain cleanup_sampled =
		open_sampled(recording, (struct dws_report_options){});
	struct sampled cached cleanup_sampled =
		open_sampled(recording, (struct dws_report_options){ .cache = folder() });

	ck_assert_uint_gt(dws_report_event(plain.report, 0)->typed->samples, 0);
	assert_same_lines(table_in_full(cached.report, KEYS), table_in_full(plain.report, KEYS));
	ck_assert_int_eq(cached.report->files.at[0]->object->has_units ? ANALYSED : CACHED, source);
}

static const char *record_shop(void)
{
	return record_functions("data", SHOP("plain"), "");
}

static const struct {
	const char *program, *type, *typedef_name, *function;
} subjects[] = {
	{ FIXTURE("profiled/new"), "order", "packet_t", "two_loads" },
	{ FIXTURE("profiled/s390x"), "packet", "packet_t", "item_value" },
	{ SHOP("dwarf4"), "shop", "shelf_t", "helper" },
	{ SHOP("debuglink"), "shop", "shelf_t", "next_count" },
	{ SHOP("dwz-shared"), "shop", "shelf_t", "set_key" },
};

START_TEST(commands_print_the_same)
{
	const char *recording = record_functions("data", subjects[_i].program, "");
	const char *commands[] = {
		text_of("report %s", EVERYTHING),
		"report --no-shift --format json -s typeoff,symoff",
		"report --format html",
		text_of("report --type %s", subjects[_i].type),
		text_of("report --type %s --format json", subjects[_i].typedef_name),
		text_of("annotate -s %s", subjects[_i].function),
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const char *expected = printed(commands[i], recording, "--no-cache");
		ino_t entry;

		assert_same_lines(printed(commands[i], recording, ""), expected);
		ck_assert_int_eq(unlink(only_entry()), 0);
		printed("report -s type", recording, "");
		/* The first layout of any type adds the typedefs of all. */
		if (strstr(commands[i], "--type") || strstr(commands[i], "html"))
			printed(text_of("report --type %s", subjects[_i].type), recording, "");
		entry = status_of(only_entry()).st_ino;
		assert_same_lines(printed(commands[i], recording, ""), expected);
		/* A run that had analysed anything would have replaced the entry. */
		ck_assert_uint_eq(status_of(only_entry()).st_ino, entry);
		ck_assert_int_eq(unlink(only_entry()), 0);
	}
}
END_TEST

START_TEST(is_private_and_optional)
{
	const char *recording = record_shop();

	printed("report", recording, "--no-cache");
	ck_assert_int_eq(access(folder(), F_OK), -1);
	printed("report", recording, "");
	ck_assert_uint_eq(status_of(folder()).st_mode & 0777, 0700);
	ck_assert_uint_eq(status_of(only_entry()).st_mode & 0777, 0600);
	/* A run that reads an entry renews its time. */
	set_time(only_entry(), 1);
	printed("report", recording, "--no-cache");
	ck_assert_int_eq(status_of(only_entry()).st_mtime, 1);
	printed("report", recording, "");
	ck_assert_int_gt(status_of(only_entry()).st_mtime, 1);
}
END_TEST

START_TEST(lies_in_the_home_by_default)
{
	const char *recording = record_shop();

	setenv("HOME", scratch("home"), true);
	setenv("XDG_CACHE_HOME", "relative", true);
	printed("report", recording, "");
	setenv("XDG_CACHE_HOME", scratch("home/.cache"), true);
	only_entry();
}
END_TEST

START_TEST(grows_with_each_recording)
{
	const char *first = record_functions("first", SHOP("plain"), "read_");
	const char *second = record_functions("second", SHOP("plain"), "next_");

	assert_report(first, ANALYSED);
	assert_report(second, ANALYSED);
	assert_report(first, CACHED);
	assert_report(second, CACHED);
	assert_report(record_shop(), ANALYSED);
	assert_report(record_shop(), CACHED);
}
END_TEST

START_TEST(a_damaged_entry_is_replaced)
{
	const char *recording = record_functions("data", SHOP("plain"), "next_");
	cleanup_free char *bytes = NULL;
	size_t size;

	assert_report(recording, ANALYSED);
	bytes = file_contents(only_entry(), &size);
	for (size_t at = 0; at < size; at += at < sizeof(struct entry_header) ? 1 : 37) {
		bytes[at] ^= 1;
		overwrite(only_entry(), bytes, size);
		assert_report(recording, ANALYSED);
		bytes[at] ^= 1;
		overwrite(only_entry(), bytes, at);
		assert_report(recording, ANALYSED);
	}
	assert_report(recording, CACHED);
}
END_TEST

START_TEST(another_kind_of_file_is_passed_over)
{
	const char *recording = record_shop(), *entry;

	assert_report(recording, ANALYSED);
	entry = only_entry();
	ck_assert_int_eq(unlink(entry), 0);
	ck_assert_int_eq(mkfifo(entry, 0600), 0);
	assert_report(recording, ANALYSED);
	ck_assert_int_eq(unlink(entry), 0);
	ck_assert_int_eq(mkdir(entry, 0700), 0);
	assert_report(recording, ANALYSED);
	only_entry();
}
END_TEST

/* Renames the member "count" in a file, which keeps its build id, inode, size and mtime. */
static void rename_member(const char *path)
{
	const struct stat before = status_of(path);
	size_t size;
	cleanup_free char *bytes = file_contents(path, &size);

	for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), "count", 6));)
		*at = 'm';
	do {
		overwrite(path, bytes, size);
		ck_assert_int_eq(utimensat(AT_FDCWD, path,
					   (struct timespec[]){ before.st_atim, before.st_mtim },
					   0),
				 0);
	} while (!memcmp(&before.st_ctim, (struct timespec[]){ status_of(path).st_ctim },
			 sizeof(before.st_ctim)));
}

START_TEST(a_changed_program_is_analysed_again)
{
	const char *program = install(SHOP("plain"), "program");
	const char *recording = record_functions("data", program, "");

	assert_has(printed("report", recording, ""), "in.count");
	rename_member(program);
	assert_has(printed("report", recording, ""), "in.mount");
	only_entry();
}
END_TEST

START_TEST(a_changed_debug_file_is_analysed_again)
{
	const char *program = install(SHOP("stripped"), "program");
	const char *debug =
		install(SHOP("debug/.build-id/01/23456789abcdef.debug"), "program.debug");
	const char *recording = record_functions("data", program, "");

	assert_has(printed("report", recording, ""), "in.count");
	rename_member(debug);
	assert_has(printed("report", recording, ""), "in.mount");
	ck_assert_int_eq(unlink(debug), 0);
	assert_has(printed("report", recording, ""), "no-debug-info");
}
END_TEST

static int run_in_shell(const char *command)
{
	return system(command); // NOLINT(cert-env33-c): the tests write the command
}

START_TEST(another_build_of_ours_has_its_own_entry)
{
	const char *recording = record_shop(), *other = scratch("dwarfscope");
	size_t size;
	cleanup_free char *bytes = file_contents(UNIT_DWARFSCOPE, &size);
	struct elf_facts facts;

	ck_assert_int_eq(elf_facts_of_file(UNIT_DWARFSCOPE, false, &facts, NULL), 0);
	*(char *)memmem(bytes, size, facts.id.bytes, facts.id.size) ^= 1;
	overwrite(other, bytes, size);
	printed("report", recording, "");
	ck_assert_int_eq(run_in_shell(text_of("'%s' report '%s' >/dev/null", other, recording)), 0);
	ck_assert_uint_eq(count_files(NULL), 2);
}
END_TEST

START_TEST(split_debug_info_is_not_kept)
{
	assert_report(record_functions("data", SHOP("split"), ""), ANALYSED);
	ck_assert_uint_eq(count_files(NULL), 0);
}
END_TEST

START_TEST(a_folder_that_others_can_open_is_not_used)
{
	const char *recording = record_shop();

	assert_report(recording, ANALYSED);
	ck_assert_int_eq(chmod(folder(), 0750), 0);
	assert_report(recording, ANALYSED);
	ck_assert_int_eq(unlink(only_entry()), 0);
	assert_report(recording, ANALYSED);
	ck_assert_uint_eq(count_files(NULL), 0);
}
END_TEST

/* Root may write to any folder, but to none below a file. */
START_TEST(a_cache_that_cannot_be_written_does_no_harm)
{
	const char *known = record_functions("known", SHOP("plain"), "next_");

	assert_report(known, ANALYSED);
	ck_assert_int_eq(chmod(folder(), 0500), 0);
	assert_report(known, CACHED);
	assert_report(record_shop(), ANALYSED);
	ck_assert_int_eq(chmod(folder(), 0700), 0);
	setenv("XDG_CACHE_HOME", write_text("file", ""), true);
	assert_report(known, ANALYSED);
	assert_report(known, ANALYSED);
}
END_TEST

START_TEST(an_entry_without_room_is_left_out)
{
	const char *recording = record_shop();
	struct rlimit usual;

	/* libcheck writes to a file too, so the limit must be well above what that holds. */
	ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
	ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 1024, usual.rlim_max }), 0);
	assert_report(recording, ANALYSED);
	ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
	ck_assert_uint_eq(count_files(NULL), 0);
}
END_TEST

START_TEST(runs_at_once_leave_one_whole_entry)
{
	const char *recording = record_shop();
	const char *expected = printed("report " EVERYTHING, recording, "--no-cache");
	const char *outputs = scratch("output");

	ck_assert_int_eq(
		run_in_shell(text_of("for n in 0 1 2 3; do " UNIT_DWARFSCOPE " report " EVERYTHING
				     " '%s' >'%s'$n 2>&1 & done; wait",
				     recording, outputs)),
		0);
	for (int n = 0; n < 4; n++) {
		size_t size;
		cleanup_free char *output = file_contents(text_of("%s%d", outputs, n), &size);

		assert_same_lines(text_of("%.*s", (int)size, output), expected);
	}
	set_time(only_entry(), 1);
	assert_same_lines(printed("report " EVERYTHING, recording, ""), expected);
	ck_assert_int_gt(status_of(only_entry()).st_mtime, 1);
}
END_TEST

static const char *add_file(const char *name, off_t size, time_t time)
{
	const char *path = text_of("%s/%s", folder(), name);

	overwrite(path, "", 0);
	ck_assert_int_eq(truncate(path, size), 0);
	set_time(path, time);
	return path;
}

START_TEST(the_oldest_entries_make_room)
{
	const char *oldest, *draft, *latest, *foreign;

	assert_report(record_functions("first", SHOP("plain"), "next_"), ANALYSED);
	foreign = add_file("notes", CACHE_MAX_BYTES, 1);
	oldest = add_file("0000000000000001.analysis", CACHE_MAX_BYTES / 2, 2);
	draft = add_file("0000000000000002.analysis.abcdef", CACHE_MAX_BYTES / 2, 3);
	latest = add_file("0000000000000003.analysis", CACHE_MAX_BYTES / 2, 4);
	assert_report(record_shop(), ANALYSED);
	ck_assert_int_eq(access(oldest, F_OK), -1);
	ck_assert_int_eq(access(draft, F_OK), -1);
	ck_assert_int_eq(access(latest, F_OK), 0);
	ck_assert_int_eq(unlink(foreign), 0);

	for (int n = 0; n < CACHE_MAX_ENTRIES; n++)
		add_file(text_of("1%015d.analysis", n), 1, 5);
	assert_report(record_functions("other", SHOP("dwarf4"), ""), ANALYSED);
	ck_assert_uint_eq(count_files(NULL), CACHE_MAX_ENTRIES);
	assert_report(record_shop(), CACHED);
}
END_TEST

/* Whichever allocation fails in a run that writes, the next run is not misled. */
START_TEST(a_lack_of_memory_leaves_no_wrong_entry)
{
	const char *path = record_functions("data", SHOP("plain"), "next_");
	const struct dws_report_options options = { sizeof(options), .jobs = 1, .cache = folder() };
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct sampled sampled cleanup_sampled = {};
		int result;

		ck_assert_int_eq(dws_recording_open(path, NULL, &sampled.recording, NULL), 0);
		fail_small_allocation(nth);
		result = dws_report_new(sampled.recording, &options, &sampled.report, NULL);
		failed = allocation_failed();
		ck_assert_msg(!result || (failed && result == -ENOMEM), "allocation %lu: %d", nth,
			      result);
		if (failed && !count_files(NULL))
			continue;
		assert_report(path, CACHED);
		ck_assert_int_eq(unlink(only_entry()), 0);
	}
}
END_TEST

START_TEST(commands_know_a_type_of_another_file)
{
	static const char *const files[] = { "app", "libparts.so", "libbase.so" };
	static const char *const commands[] = { "report", "report --type widget",
						"report --format html", "annotate -s read_spare" };
	const char *recording;

	writer.machine = "aarch64";
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const char *path = install(text_of(FIXTURE("peers/%s"), files[i]), files[i]);

		ck_assert(writer_map_elf(&writer, path, path, BIAS << i, NULL));
	}
	add_sample(.ip = BIAS + symbol_value(scratch("app"), "read_spare"), .period = 1);
	recording = save_recording();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const char *expected = printed(commands[i], recording, "--no-shift --no-cache");

		assert_has(expected, "spares");
		assert_same_lines(printed(commands[i], recording, "--no-shift"), expected);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, commands_know_a_type_of_another_file);
	tcase_add_loop_test(tcase, commands_print_the_same, 0, ARRAY_SIZE(subjects));
	tcase_add_test(tcase, is_private_and_optional);
	tcase_add_test(tcase, lies_in_the_home_by_default);
	tcase_add_test(tcase, grows_with_each_recording);
	tcase_add_test(tcase, a_damaged_entry_is_replaced);
	tcase_add_test(tcase, another_kind_of_file_is_passed_over);
	tcase_add_test(tcase, a_changed_program_is_analysed_again);
	tcase_add_test(tcase, a_changed_debug_file_is_analysed_again);
	tcase_add_test(tcase, another_build_of_ours_has_its_own_entry);
	tcase_add_test(tcase, split_debug_info_is_not_kept);
	tcase_add_test(tcase, a_folder_that_others_can_open_is_not_used);
	tcase_add_test(tcase, a_cache_that_cannot_be_written_does_no_harm);
	tcase_add_test(tcase, an_entry_without_room_is_left_out);
	tcase_add_test(tcase, runs_at_once_leave_one_whole_entry);
	tcase_add_test(tcase, the_oldest_entries_make_room);
	tcase_add_test(tcase, a_lack_of_memory_leaves_no_wrong_entry);
}
