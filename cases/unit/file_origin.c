// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Without a build id, a file stands for a mapping only if its inode and its times allow that. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"
#include "lib/recording/binaries.h"

/* The program is linked at BUILT, and perf runs from STARTED to ENDED. */
#define BUILT (1000 * SECOND)
#define STARTED (2000 * SECOND)
#define ENDED (3000 * SECOND)
#define LATER (4000 * SECOND)

#define SAME NULL
#define REPLACED "was replaced after it was recorded"
#define CHANGED "has changed since it was recorded"

/* A field that is 0 is as it was when device 1, inode 7 and generation 9 were recorded. */
static const struct fate {
	const char *name, *doubt;
	uint64_t device, inode, born, modified, changed, last_sample;
	uint32_t generation, links;
	bool overlay, symfs, elsewhere, piped, copied;
} fates[] = {
	{ "untouched", SAME, .links = 1 },
	{ "on btrfs", SAME, .device = 2 },
	{ "on overlayfs with xino", SAME, .device = 2, .inode = BIT_ULL(63) | 7, .overlay = true },
	{ "copied up before the run", SAME, .device = 2, .inode = 8, .overlay = true },
	{ "moved away and back", SAME, .changed = LATER },
	{ "linked into perf's cache", SAME, .born = STARTED, .changed = LATER, .links = 2 },
	{ "copied under a symfs", SAME, .inode = 8, .born = LATER, .modified = LATER,
	  .symfs = true },
	{ "the same, to its old number", SAME, .born = LATER, .modified = LATER, .symfs = true },
	{ "installed on another machine", SAME, .device = 2, .inode = 8, .changed = LATER,
	  .elsewhere = true },
	{ "linked anew", REPLACED, .inode = 8, .born = LATER, .modified = LATER },
	{ "an older build on btrfs", REPLACED, .device = 2, .inode = 8 },
	{ "its number is reused", REPLACED, .generation = 10 },
	{ "overwritten", CHANGED, .modified = LATER },
	{ "overwritten by cp -p", CHANGED, .modified = BUILT / 2, .changed = LATER },
	{ "overwritten under a symfs", CHANGED, .modified = LATER, .symfs = true },
	{ "overwritten while perf ran", CHANGED, .modified = ENDED - SECOND,
	  .last_sample = 500 * SECOND },
	{ "overwritten while the pipe waits", CHANGED, .modified = LATER, .piped = true },
	{ "an older build on overlayfs", CHANGED, .inode = 8, .changed = LATER, .overlay = true },
	{ "on overlayfs, through a pipe", REPLACED, .inode = 8, .overlay = true, .piped = true },
	{ "on overlayfs, in a late copy", REPLACED, .inode = 8, .overlay = true, .copied = true },
	{ "rebuilt on another machine", CHANGED, .device = 2, .inode = 8, .modified = LATER,
	  .elsewhere = true },
};

static struct elf_facts facts_of(const struct fate *fate)
{
	uint64_t modified = fate->modified ?: BUILT;

	return (struct elf_facts){
		.identity.stamp = { .device = fate->device ?: 1,
				    .inode = fate->inode ?: 7,
				    .born = fate->born ?: BUILT,
				    .modified = modified,
				    .changed = fate->changed ?: modified,
				    .links = fate->links ?: 1 },
		.generation = fate->generation ?: 9,
		.has_fixed_inode = !fate->overlay,
	};
}

static struct header this_machine(struct utsname *host)
{
	ck_assert_int_eq(uname(host), 0);
	return (struct header){ .hostname = host->nodename };
}

START_TEST(each_fate_of_a_file_is_told)
{
	const struct fate *fate = &fates[_i];
	const struct binary binary = { .origin = { 1, 7, 9, SECOND, fate->piped ? ENDED : 0 } };
	const struct elf_facts facts = facts_of(fate);
	struct utsname host;
	struct header header = this_machine(&host);
	struct binaries binaries = { .header = &header,
				     .options.symfs = fate->symfs ? "/x" : NULL };

	header.hostname = fate->elsewhere ? "another machine" : header.hostname;
	header.last_sample = fate->last_sample;
	if (!fate->piped)
		binaries.recording =
			(struct stamp){ .born = fate->copied ? ENDED : STARTED, .modified = ENDED };
	ck_assert_str_eq(
		text_of("%s: %s", fate->name, doubt_of_origin(&binaries, &binary, &facts) ?: ""),
		text_of("%s: %s", fate->name, fate->doubt ?: ""));
}
END_TEST

/* The mapping is of the first second after boot, and the file is of then or an hour ahead. */
START_TEST(the_clock_of_this_boot_dates_a_mapping)
{
	const uint64_t boot = clock_now(CLOCK_REALTIME) - clock_now(CLOCK_MONOTONIC_RAW);
	const uint64_t time = _i ? clock_now(CLOCK_REALTIME) + 3600 * SECOND : boot + SECOND;
	const struct elf_facts facts = facts_of(&(struct fate){ .born = time, .modified = time });
	const struct binary binary = { .origin = { 1, 7, 9, SECOND, 0 } };
	struct utsname host;
	struct header header = this_machine(&host);
	const struct binaries binaries = { .header = &header, .arch = arch_by_name(host.machine) };

	header.release = host.release;
	ck_assert_pstr_eq(doubt_of_origin(&binaries, &binary, &facts), _i ? CHANGED : SAME);
}
END_TEST

/* perf reads build ids at its end, from whatever is at the path by then. */
START_TEST(an_id_is_not_that_of_a_file_that_came_while_recording)
{
	static const uint64_t births[] = { BUILT, STARTED + SECOND, LATER };
	const struct elf_facts facts =
		facts_of(&(struct fate){ .inode = 8, .born = births[_i], .modified = births[_i] });
	const struct binary binary = { .origin = { 1, 7, 9, SECOND, 0 } };
	struct utsname host;
	const struct header header = this_machine(&host);
	const struct binaries binaries = { .header = &header,
					   .recording = { .born = STARTED, .modified = ENDED } };

	ck_assert_int_eq(came_while_recording(&binaries, &binary, &facts), _i == 1);
}
END_TEST

/*
 * Maps the inode that is now at @path, and samples it. lld puts the code one page above its offset.
 */
static void run_inode(const char *path)
{
	struct stat status;

	ck_assert_int_eq(stat(path, &status), 0);
	writer_begin(&writer, PERF_RECORD_MMAP2, USER);
	put_number(&writer.data, 4, (uint64_t)writer.pid);
	put_number(&writer.data, 4, (uint64_t)writer.tid);
	put_number(&writer.data, 8, BIAS + 0x1000);
	put_number(&writer.data, 8, 0x1000);
	put_number(&writer.data, 8, 0);
	put_number(&writer.data, 4, major(status.st_dev));
	put_number(&writer.data, 4, minor(status.st_dev));
	put_number(&writer.data, 8, status.st_ino);
	put_number(&writer.data, 8, 0);
	put_number(&writer.data, 4, PROT_READ | PROT_EXEC);
	put_number(&writer.data, 4, MAP_PRIVATE);
	put_padded(&writer.data, path);
	writer_end(&writer);
	add_sample(.ip = in_program("busy"));
}

START_TEST(each_inode_at_a_path_is_a_binary_of_its_own)
{
	const char *path = install(PROGRAM, "program");

	reading.symfs = NULL;
	writer.pipe = true;
	run_inode(path);
	ck_assert_str_eq(stacks_from_stdin(), ":10: busy\n");
	ck_assert_int_eq(rename(install(REBUILT, "next"), path), 0);
	run_inode(path);
	ck_assert_str_eq(stacks_from_stdin(),
			 text_of(":10: [%s]\n:10: busy\nmismatch 1 program\n", path));
	assert_has(last_notes(), "program " REPLACED);
}
END_TEST

START_TEST(a_file_that_is_newer_than_the_recording_is_not_used)
{
	const char *path = install(PROGRAM, "program"), *recording;

	reading.symfs = NULL;
	run_inode(path);
	recording = save_recording();
	ck_assert_str_eq(stacks_in(recording, false), ":10: busy\n");
	set_time(recording, 1);
	assert_has(stacks_in(recording, false), "mismatch 1 program\n");
	assert_has(last_notes(), "program " CHANGED);
}
END_TEST

/* Neither id may vouch for a file in the cache, as the mapping may be of the other. */
START_TEST(two_ids_for_one_name_count_as_none)
{
	install(REBUILT, "cache/.build-id/22/22222222222222/elf");
	writer_build_id(&writer, USER, "/bin/program", PROGRAM_ID);
	writer_build_id(&writer, USER, "/bin/program", REBUILT_ID);
	ck_assert(writer_map_elf(&writer, PROGRAM, "/bin/program", BIAS, NULL));
	add_sample(.ip = in_program("busy"));
	assert_stacks(":10: [/bin/program]\nmissing 1 /bin/program\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, each_fate_of_a_file_is_told, 0, ARRAY_SIZE(fates));
	tcase_add_loop_test(tcase, the_clock_of_this_boot_dates_a_mapping, 0, 2);
	tcase_add_loop_test(tcase, an_id_is_not_that_of_a_file_that_came_while_recording, 0, 3);
	tcase_add_test(tcase, each_inode_at_a_path_is_a_binary_of_its_own);
	tcase_add_test(tcase, a_file_that_is_newer_than_the_recording_is_not_used);
	tcase_add_test(tcase, two_ids_for_one_name_count_as_none);
}
