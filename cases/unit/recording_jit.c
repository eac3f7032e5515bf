// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which perf map file is that of a process: by its age, and in a pid namespace. */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"

#define HOUR 3600
#define NANOSECONDS UINT64_C(1000000000)

static void set_age(const char *path, time_t seconds)
{
	const struct timespec then = { .tv_sec = time(NULL) - seconds };

	ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){ then, then }, 0), 0);
}

static void sample_jit(void)
{
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "//anon", NULL);
	add_sample(.ip = 0x1000);
}

START_TEST(a_map_that_is_older_than_its_process_names_nothing)
{
	const char *map = write_text("root/tmp/perf-10.map", "1000 10 jitted\n");

	writer.time = 3 * HOUR * NANOSECONDS;
	if (_i)
		writer_comm(&writer, "new", true);
	sample_jit();
	/* A process whose start was not recorded may be as old as the machine. */
	set_age(map, 2 * HOUR);
	assert_stacks(_i ? "new: [//anon]\njit 1 //anon\n" : ":10: jitted\n");
	set_age(map, 4 * HOUR);
	assert_has(stacks_in(save_recording(), false), ": [//anon]\njit 1 //anon\n");
	assert_has(last_notes(), "perf-10.map is older than its process");
}
END_TEST

START_TEST(a_later_process_does_not_inherit_the_map_of_its_pid)
{
	set_age(write_text("root/tmp/perf-20.map", "1000 10 jitted\n"), -HOUR);
	for (int i = 0; i < 2; i++) {
		writer.pid = writer.tid = 10;
		writer_fork(&writer, 20, 20);
		writer.pid = writer.tid = 20;
		sample_jit();
		writer_exit(&writer);
		writer.time += 2 * HOUR * NANOSECONDS;
	}
	assert_stacks(":20: jitted\n:20: [//anon]\njit 1 //anon\n");
}
END_TEST

/*
 * Starts a process that lives until the other end of @channel closes, and writes to @report its
 * pid here and the one that it sees. Those differ where we may make a pid namespace.
 */
static _Noreturn void run_contained(int channel, int report)
{
	pid_t pids[2] = {};

	if (unshare(CLONE_NEWPID) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0)
		pids[1] = 1;
	pids[0] = fork();
	if (!pids[0])
		_exit((int)read(channel, pids, 1));
	pids[1] = pids[1] ?: pids[0];
	_exit(write(report, pids, sizeof(pids)) < 0 || wait(NULL) < 0);
}

START_TEST(a_live_process_has_its_map_under_its_inner_pid)
{
	int channel[2], report[2];
	pid_t child, pids[2];
	const char *map;

	ck_assert_int_eq(pipe(channel), 0);
	ck_assert_int_eq(pipe(report), 0);
	child = fork();
	if (!child) {
		close(channel[1]);
		run_contained(channel[0], report[1]);
	}
	ck_assert_int_eq(read(report[0], pids, sizeof(pids)), sizeof(pids));
	writer.pid = writer.tid = pids[0];
	writer.time = 3 * HOUR * NANOSECONDS;
	writer.killed = true; /* so that it does not name another machine */
	sample_jit();
	map = write_text(text_of("root/tmp/perf-%d.map", pids[1]), "1000 10 contained\n");
	assert_has(stacks_in(save_recording(), false), ": contained\n");
	/* The recording does not tell when the process started, but the kernel does. */
	set_age(map, HOUR);
	assert_has(stacks_in(save_recording(), false), ": [//anon]\n");
	for (int i = 0; i < 2; i++) {
		close(channel[i]);
		close(report[i]);
	}
	ck_assert_int_eq(waitpid(child, NULL, 0), child);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, a_map_that_is_older_than_its_process_names_nothing, 0, 2);
	tcase_add_test(tcase, a_later_process_does_not_inherit_the_map_of_its_pid);
	tcase_add_test(tcase, a_live_process_has_its_map_under_its_inner_pid);
}
