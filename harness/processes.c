// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs pieces of work side by side. A process that dies takes nothing else with it. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/goals.h"
#include "harness/settings.h"

#define DRAW_MILLISECONDS 100
#define HEAD_START_MICROSECONDS 50000

struct process {
	pid_t pid;
	/* The start of a line that the process has not finished printing. */
	GString *pending;
};

static void start(struct process *process, struct pollfd *output, void *item,
		  bool (*work)(void *item))
{
	int ends[2];

	fflush(stdout);
	if (pipe2(ends, O_CLOEXEC) || (process->pid = fork()) < 0)
		die("cannot start a process: %s", g_strerror(errno));
	if (process->pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		exit(work(item) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	close(ends[1]);
	*output = (struct pollfd){ .fd = ends[0], .events = POLLIN };
	process->pending = g_string_new(NULL);
}

/* Passes on the process's whole lines. Returns false at the end of its output. */
static bool relay(struct process *process, int fd)
{
	char bytes[4096], *end;
	ssize_t count = TEMP_FAILURE_RETRY(read(fd, bytes, sizeof(bytes)));

	g_string_append_len(process->pending, bytes, MAX(count, 0));
	while ((end = memchr(process->pending->str, '\n', process->pending->len))) {
		*end = '\0';
		progress_relay(process->pending->str);
		g_string_erase(process->pending, 0, end + 1 - process->pending->str);
	}
	return count > 0;
}

static bool reap(struct process *process, struct pollfd *output)
{
	int status = EXIT_FAILURE;

	close(output->fd);
	output->fd = -1;
	g_string_free(process->pending, true);
	TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
	process->pid = 0;
	return status == 0;
}

bool in_processes(const GPtrArray *items, bool (*work)(void *item))
{
	struct process *processes = g_new0(struct process, items->len + 1);
	struct pollfd *outputs = g_new0(struct pollfd, items->len + 1);
	bool all_well = true, told_to_stop = false;

	for (guint i = 0; i < items->len; i++) {
		/*
		 * The first item takes longest, so it gets a head start in the queue for building.
		 */
		if (i == 1)
			g_usleep(HEAD_START_MICROSECONDS);
		start(&processes[i], &outputs[i], items->pdata[i], work);
	}
	for (guint left = items->len; left;) {
		int ready = poll(outputs, items->len, DRAW_MILLISECONDS);

		for (guint i = 0; ready > 0 && i < items->len; i++) {
			if (outputs[i].revents && !relay(&processes[i], outputs[i].fd)) {
				all_well &= reap(&processes[i], &outputs[i]);
				left--;
			}
		}
		for (guint i = 0; !told_to_stop && i < items->len; i++)
			if (processes[i].pid &&
			    (interruption() || (settings.fail_fast && !all_well)))
				kill(processes[i].pid, SIGTERM);
		told_to_stop = interruption() || (settings.fail_fast && !all_well);
		progress_draw();
	}
	progress_end();
	g_free(processes);
	g_free(outputs);
	return all_well;
}
