// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `run-tests LIST [GROUP]` runs each test of a list as a process and reports in KTAP. With a group
 * it is one program of the kselftest collection, and leaves out the tests that are for the host.
 *
 * DWS_TIMEOUT_SCALE multiplies the time limits. DWS_GDB_PORT names a device for gdbserver.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/guest/testlist.h"
#include "util/macros.h"

#define KSFT_SKIP 4
#define MAX_OUTPUT_LINES 5000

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
};

struct runner {
	int signals;
	sigset_t original_mask;
	double scale;
	const char *gdb_port;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* @test is good until the next call. */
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

static void end_line(struct output *output)
{
	output->line[output->length] = '\0';
	if (output->length)
		memcpy(output->last_line, output->line, output->length + 1);
	output->length = 0;
	if (++output->lines <= MAX_OUTPUT_LINES)
		printf("# %s\n", output->line);
	else if (output->lines == MAX_OUTPUT_LINES + 1)
		puts("# (the rest of the output is left out)");
}

/* False when there is nothing to read for now. */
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
	if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(output, STDERR_FILENO) >= 0)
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

/* After a signal: has the test ended? It is left a zombie, so that its group's id stays ours. */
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

/* False if the deadline comes first. */
static bool await_test(const struct runner *runner, pid_t pid, struct output *output,
		       double deadline)
{
	while (runner->gdb_port || now() < deadline) {
		struct pollfd events[] = {
			{ .fd = output->fd, .events = POLLIN },
			{ .fd = runner->signals, .events = POLLIN },
		};

		if (poll(events, ARRAY_SIZE(events), 100) < 0 && errno != EINTR)
			err(EXIT_FAILURE, "poll");
		if (events[0].revents)
			relay(output);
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

static bool report(size_t number, const char *name, int status, const char *last_line)
{
	bool skipped = WIFEXITED(status) && WEXITSTATUS(status) == KSFT_SKIP;
	bool ok = status == 0 || (skipped && *last_line);

	printf("%s %zu %s", ok ? "ok" : "not ok", number, name);
	if (WIFSIGNALED(status))
		printf(" # crashed: %s", strsignal(WTERMSIG(status)));
	else if (skipped && ok)
		printf(" # SKIP %s", last_line);
	else if (skipped)
		printf(" # a skip without a reason");
	else if (!ok)
		printf(" # exit status %d", WEXITSTATUS(status));
	else if (!strncmp(last_line, "XFAIL ", 6) || !strncmp(last_line, "XPASS ", 6))
		printf(" # %s", last_line);
	putchar('\n');
	return ok;
}

static bool run_test(const struct runner *runner, size_t number, const struct test_line *test)
{
	double start = now(), limit = test->timeout * runner->scale;
	struct output output = { 0 };
	pid_t pid = start_test(runner, test, &output.fd);
	bool in_time = await_test(runner, pid, &output, start + limit);
	int status;

	kill(-pid, SIGKILL);
	if (waitpid(pid, &status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	finish_output(&output);
	printf("#seconds %.3f\n", now() - start);
	if (in_time)
		return report(number, test->name, status, output.last_line);
	printf("not ok %zu %s # TIMEOUT after %g seconds\n", number, test->name, limit);
	return false;
}

static void set_up(struct runner *runner)
{
	static const int watched[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP };
	const char *scale = getenv("DWS_TIMEOUT_SCALE");
	sigset_t mask;

	runner->scale = scale ? strtod(scale, NULL) : 1;
	if (!(runner->scale > 0))
		errx(EXIT_FAILURE, "DWS_TIMEOUT_SCALE must be a positive number");
	runner->gdb_port = getenv("DWS_GDB_PORT");
	sigemptyset(&mask);
	for (size_t i = 0; i < ARRAY_SIZE(watched); i++)
		sigaddset(&mask, watched[i]);
	sigprocmask(SIG_BLOCK, &mask, &runner->original_mask);
	runner->signals = signalfd(-1, &mask, SFD_CLOEXEC);
	if (runner->signals < 0)
		err(EXIT_FAILURE, "signalfd");
}

int main(int argc, char **argv)
{
	struct test_line test;
	struct runner runner;
	struct list list;
	bool ok = true;

	if (argc != 2 && argc != 3)
		errx(2, "usage: run-tests LIST [GROUP]");
	list = (struct list){ .path = argv[1], .group = argv[2], .file = fopen(argv[1], "re") };
	if (!list.file)
		err(EXIT_FAILURE, "%s", list.path);
	set_up(&runner);
	printf("KTAP version 1\n1..%zu\n", count_tests(&list));
	for (size_t number = 1; next_test(&list, &test); number++) {
		fflush(stdout);
		ok &= run_test(&runner, number, &test);
	}
	fclose(list.file);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
