// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `run-tests LIST [GROUP]` runs each test of a list as a process and reports in KTAP. With a group
 * it is one program of the kselftest collection, and leaves out the tests that are for the host.
 * Such a program also watches the kernel; `run-tests --kernel` does that before and after them all.
 *
 * DWS_TIMEOUT_SCALE multiplies the time limits. DWS_GDB_PORT names a device for gdbserver.
 * DWS_KERNEL_STATE names a file that keeps how far the kernel's log has been read; with it, any
 * runner watches the kernel. DWS_CLAIMS names a folder through which several runners share out one
 * list. With DWS_BOOT_COUNTS, a splat of the boot fails the first test.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/guest/kernel_counters.h"
#include "harness/guest/marker.h"
#include "harness/guest/reach.h"
#include "harness/guest/testlist.h"
#include "harness/guest/verdict.h"
#include "util/macros.h"

#define KERNEL_STATE "DWS_KERNEL_STATE"
#define MAX_OUTPUT_LINES 5000
#define COUNTED_TIMEOUT 1800

struct list {
	const char *path;
	const char *group;
	FILE *file;
	unsigned int line_number;
};

/* A test's output, which is passed on line by line as KTAP diagnostics. */
struct output {
	int fd;
	char line[1024];
	size_t length;
	char last_line[1024];
	unsigned long lines;
	struct tap tap;
	const struct test_line *test;
	bool matched_pass, matched_fail, matched_skip;
};

struct runner {
	int signals;
	sigset_t original_mask;
	double scale;
	const char *gdb_port;
	bool watching;
	struct kernel_watch kernel;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Reads the next test of @list into @test, which is valid until the next call. */
static bool next_test(struct list *list, struct test_line *test)
{
	static char text[TEST_MAX_LINE + 2];

	while (fgets(text, sizeof(text), list->file)) {
		const char *mistake;

		list->line_number++;
		if (test_line_is_blank(text))
			continue;
		mistake = test_line_parse(text, test);
		if (mistake)
			errx(EXIT_FAILURE, "%s:%u: %s", list->path, list->line_number, mistake);
		if (!list->group || (!test->on_host && test_is_in_group(test, list->group)))
			return true;
	}
	return false;
}

static size_t count_tests(struct list *list)
{
	struct test_line test;
	size_t count = 0;

	while (next_test(list, &test))
		count++;
	if (ferror(list->file) || fseek(list->file, 0, SEEK_SET))
		err(EXIT_FAILURE, "%s", list->path);
	if (count == 0)
		errx(EXIT_FAILURE, "%s: zero tests", list->path);
	return count;
}

/* CTest matches the whole output, so its patterns may count on the newlines around a line. */
static bool matches_any(const char *const *patterns, const struct output *output)
{
	char framed[sizeof(output->line) + 2];
	bool matched = false;

	for (regex_t regex; *patterns && !matched; patterns++) {
		if (regcomp(&regex, *patterns, REG_EXTENDED | REG_NOSUB))
			errx(EXIT_FAILURE, "not a regular expression: %s", *patterns);
		snprintf(framed, sizeof(framed), "\n%s\n", output->line);
		matched = regexec(&regex, output->line, 0, NULL, 0) == 0 ||
			  regexec(&regex, framed, 0, NULL, 0) == 0;
		regfree(&regex);
	}
	return matched;
}

static void end_line(struct output *output)
{
	struct tap_result result;

	output->line[output->length] = '\0';
	if (output->length)
		memcpy(output->last_line, output->line, output->length + 1);
	output->length = 0;
	tap_read(&output->tap, output->line);
	output->matched_pass |= matches_any(output->test->lists[TEST_PASS_IF], output);
	output->matched_fail |= matches_any(output->test->lists[TEST_FAIL_IF], output);
	output->matched_skip |= matches_any(output->test->lists[TEST_SKIP_IF], output);
	/* The host counts the results, so those are passed on however many there are. */
	if (tap_parse_result(output->line, &result) || ++output->lines <= MAX_OUTPUT_LINES)
		printf("# %s\n", output->line);
	else if (output->lines == MAX_OUTPUT_LINES + 1)
		puts("# (the rest of the output is left out)");
}

/* Passes on the test's output. Returns false if there is nothing to read for now. */
static bool relay(struct output *output)
{
	char bytes[4096];
	ssize_t count = read(output->fd, bytes, sizeof(bytes));

	if (count == 0) {
		close(output->fd);
		output->fd = -1;
	}
	for (ssize_t i = 0; i < count; i++) {
		if (bytes[i] != '\n' && bytes[i] != '\0')
			output->line[output->length++] = bytes[i];
		if (bytes[i] == '\n' || output->length == sizeof(output->line) - 1)
			end_line(output);
	}
	fflush(stdout);
	return count > 0;
}

static void exec_test(const struct runner *runner, const struct test_line *test, int output)
{
	const char *debugged[TEST_MAX_WORDS + 4] = { "gdbserver", "--once", runner->gdb_port };
	char *const *argv = runner->gdb_port ? (char *const *)debugged : test->argv;
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	memcpy(&debugged[3], test->argv, sizeof(test->argv));
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &runner->original_mask, NULL);
	for (const char *const *setting = test->lists[TEST_ENVIRONMENT]; *setting; setting++)
		putenv((char *)*setting);
	if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(output, STDERR_FILENO) >= 0 && (!test->directory || !chdir(test->directory)))
		execvp(argv[0], argv);
	warn("cannot run %s", argv[0]);
	_exit(127);
}

/* Each test has a process group of its own, so that nothing that it started outlives it. */
static pid_t start_test(const struct runner *runner, const struct test_line *test, int *output)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC) || fcntl(ends[0], F_SETFL, O_NONBLOCK))
		err(EXIT_FAILURE, "pipe");
	pid = fork();
	if (pid < 0)
		err(EXIT_FAILURE, "fork");
	if (pid == 0)
		exec_test(runner, test, ends[1]);
	setpgid(pid, pid);
	close(ends[1]);
	*output = ends[0];
	return pid;
}

/*
 * Takes a pending signal, and tells whether the test has ended. The test is left a zombie, so that
 * no other process can get its group's ID.
 */
static bool has_ended(const struct runner *runner, pid_t pid)
{
	struct signalfd_siginfo received;
	siginfo_t child = { 0 };

	if (read(runner->signals, &received, sizeof(received)) == sizeof(received) &&
	    received.ssi_signo != SIGCHLD) {
		kill(-pid, SIGKILL);
		errx(EXIT_FAILURE, "interrupted");
	}
	return waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid;
}

/* Waits for the test to end. Returns false if the deadline comes first. */
static bool await_test(struct runner *runner, pid_t pid, struct output *output,
		       struct splats *splats, double deadline)
{
	while (runner->gdb_port || now() < deadline) {
		struct pollfd events[] = {
			{ .fd = output->fd, .events = POLLIN },
			{ .fd = runner->signals, .events = POLLIN },
			{ .fd = runner->watching ? runner->kernel.fd : -1, .events = POLLIN },
		};

		if (poll(events, ARRAY_SIZE(events), 100) < 0 && errno != EINTR)
			err(EXIT_FAILURE, "poll");
		if (events[0].revents)
			relay(output);
		if (events[2].revents)
			kernel_watch_read(&runner->kernel, splats);
		if (events[1].revents && has_ended(runner, pid))
			return true;
	}
	return false;
}

static void finish_output(struct output *output)
{
	while (output->fd >= 0 && relay(output))
		continue;
	if (output->length)
		end_line(output);
	if (output->fd >= 0)
		close(output->fd);
}

/*
 * With icount=, the guest's clock skips idle time, so it races ahead while the guest waits for the
 * host's files. Such a test needs a longer limit.
 */
static unsigned int time_limit(const struct test_line *test)
{
	return test->icount && test->timeout < COUNTED_TIMEOUT ? COUNTED_TIMEOUT : test->timeout;
}

static bool run_test(struct runner *runner, size_t number, const struct test_line *test)
{
	double start = now(), limit = time_limit(test) * runner->scale;
	struct output output = { .test = test };
	struct evidence evidence = {
		.last_line = output.last_line,
		.tap = &output.tap,
		.splats.expected = test->lists[TEST_SPLATS],
	};
	pid_t pid;

	printf("#start %s\n", test->name);
	fflush(stdout);
	marker_start_test();
	pid = start_test(runner, test, &output.fd);
	if (!await_test(runner, pid, &output, &evidence.splats, start + limit))
		evidence.overrun_limit = limit;
	kill(-pid, SIGKILL);
	if (waitpid(pid, &evidence.status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	marker_end_test();
	finish_output(&output);
	tap_end(&output.tap);
	evidence.matched_pass = output.matched_pass;
	evidence.matched_fail = output.matched_fail;
	evidence.matched_skip = output.matched_skip;
	if (runner->watching)
		kernel_watch_settle(&runner->kernel, &evidence.splats);
	reach_print();
	kernel_counters_save();
	printf("#seconds %.3f\n", now() - start);
	return print_verdict(number, test, &evidence);
}

/* Prints what the kernel logged outside the tests. On a splat, prints its title last and fails. */
static int check_kernel(void)
{
	struct splats splats = { 0 };
	struct kernel_watch watch;

	kernel_watch_begin(&watch, getenv(KERNEL_STATE));
	kernel_watch_settle(&watch, &splats);
	kernel_watch_end(&watch);
	if (!*splats.first_unexpected)
		return EXIT_SUCCESS;
	puts(splats.first_unexpected);
	return EXIT_FAILURE;
}

static void set_up(struct runner *runner, bool watching)
{
	static const int watched[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP };
	const char *scale = getenv("DWS_TIMEOUT_SCALE");
	sigset_t mask;

	runner->scale = scale ? strtod(scale, NULL) : 1;
	if (!(runner->scale > 0))
		errx(EXIT_FAILURE, "DWS_TIMEOUT_SCALE must be a positive number");
	runner->gdb_port = getenv("DWS_GDB_PORT");
	runner->watching = watching;
	if (watching)
		kernel_watch_begin(&runner->kernel, getenv(KERNEL_STATE));
	reach_begin();
	kernel_counters_save();
	sigemptyset(&mask);
	for (size_t i = 0; i < ARRAY_SIZE(watched); i++)
		sigaddset(&mask, watched[i]);
	sigprocmask(SIG_BLOCK, &mask, &runner->original_mask);
	runner->signals = signalfd(-1, &mask, SFD_CLOEXEC);
	if (runner->signals < 0)
		err(EXIT_FAILURE, "signalfd");
}

/* Making a folder succeeds for only one of the runners that try. */
static bool claim(const char *claims, size_t position)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%zu", claims, position);
	if (mkdir(path, 0777) == 0)
		return true;
	if (errno != EEXIST)
		err(EXIT_FAILURE, "%s", path);
	return false;
}

int main(int argc, char **argv)
{
	const char *claims = getenv("DWS_CLAIMS");
	size_t number = 0;
	struct test_line test;
	struct runner runner;
	struct list list;
	bool ok = true;

	if (argc != 2 && argc != 3)
		errx(2, "usage: run-tests LIST [GROUP] | --kernel");
	if (strcmp(argv[1], "--kernel") == 0)
		return check_kernel();
	list = (struct list){ .path = argv[1], .group = argv[2], .file = fopen(argv[1], "re") };
	if (!list.file)
		err(EXIT_FAILURE, "%s", list.path);
	set_up(&runner, list.group || getenv(KERNEL_STATE));
	puts("KTAP version 1");
	if (!claims)
		printf("1..%zu\n", count_tests(&list));
	for (size_t position = 0; next_test(&list, &test); position++)
		if (!claims || claim(claims, position))
			ok &= run_test(&runner, ++number, &test);
	if (claims)
		printf("1..%zu\n", number);
	fflush(stdout);
	fclose(list.file);
	if (runner.watching)
		kernel_watch_end(&runner.kernel);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
