// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Files and child processes, on GLib. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "harness/host/run/system.h"

#define POLL_MICROSECONDS 20000
#define SECONDS_TO_STOP 2
#define OPEN_FOLDERS 16

static volatile sig_atomic_t caught_signal;

char *read_file(const char *path)
{
	g_autoptr(GError) error = NULL;
	char *text;

	if (!g_file_get_contents(path, &text, NULL, &error))
		errx(EXIT_FAILURE, "%s", error->message);
	return text;
}

void write_file(const char *path, const char *data, gssize size)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GError) error = NULL;

	if (g_mkdir_with_parents(folder, 0777))
		err(EXIT_FAILURE, "%s", folder);
	if (!g_file_set_contents_full(path, data, size,
				      G_FILE_SET_CONTENTS_CONSISTENT |
					      G_FILE_SET_CONTENTS_ONLY_EXISTING,
				      0666, &error))
		errx(EXIT_FAILURE, "%s", error->message);
}

char *real_path(const char *path)
{
	char *real = realpath(path, NULL);

	if (!real)
		err(EXIT_FAILURE, "%s", path);
	return real;
}

bool run_quietly(const char *const *argv)
{
	int status;

	return g_spawn_sync(NULL, (char **)argv, NULL,
			    G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
			    NULL, &status, NULL) &&
	       status == 0;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
			int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
	return remove(path);
}

void remove_tree(const char *path)
{
	if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) && errno != ENOENT)
		err(EXIT_FAILURE, "cannot remove %s", path);
}

void tail_open(struct tail *tail, const char *path)
{
	*tail = (struct tail){ .path = g_strdup(path), .pending = g_string_new(NULL) };
}

static int tail_byte(struct tail *tail)
{
	if (!tail->file)
		tail->file = fopen(tail->path, "re");
	if (!tail->file)
		return EOF;
	clearerr(tail->file);
	return getc(tail->file);
}

char *tail_line(struct tail *tail)
{
	for (int byte; (byte = tail_byte(tail)) != EOF;) {
		if (byte == '\n') {
			char *line =
				g_utf8_make_valid(tail->pending->str, (gssize)tail->pending->len);

			g_string_truncate(tail->pending, 0);
			return line;
		}
		if (byte != '\r')
			g_string_append_c(tail->pending, (char)byte);
	}
	return NULL;
}

void tail_copy(struct tail *tail, FILE *out)
{
	for (int byte; (byte = tail_byte(tail)) != EOF;)
		putc(byte, out);
	fflush(out);
}

void tail_close(struct tail *tail)
{
	if (tail->file)
		fclose(tail->file);
	g_string_free(tail->pending, TRUE);
	g_free(tail->path);
}

static void prepare_child(gpointer log)
{
	signal(SIGTERM, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (log)
		setsid();
}

void child_start(struct child *child, const char *const *argv, const char *directory, char **env,
		 const char *log)
{
	int output = log ? open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
	GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
	g_autoptr(GError) error = NULL;

	if (log && output < 0)
		err(EXIT_FAILURE, "%s", log);
	if (!log)
		flags |= G_SPAWN_CHILD_INHERITS_STDIN;
	fflush(stdout);
	if (!g_spawn_async_with_fds(directory, (char **)argv, env, flags, prepare_child,
				    (char *)log, &child->pid, -1, output, output, &error))
		errx(EXIT_FAILURE, "%s", error->message);
	if (output >= 0)
		close(output);
}

bool child_poll(struct child *child)
{
	if (child->pid && waitpid(child->pid, &child->status, WNOHANG) == child->pid)
		child->pid = 0;
	if (child->pid)
		g_usleep(POLL_MICROSECONDS);
	return !child->pid;
}

void child_stop(struct child *child)
{
	double deadline = seconds_now() + SECONDS_TO_STOP;

	if (child->pid)
		kill(child->pid, SIGTERM);
	while (!child_poll(child))
		if (seconds_now() > deadline)
			kill(child->pid, SIGKILL);
}

static void note_signal(int number)
{
	caught_signal = number;
}

void defer_interruptions(void)
{
	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	signal(SIGHUP, note_signal);
	signal(SIGPIPE, note_signal);
}

int interruption(void)
{
	return caught_signal;
}

double seconds_now(void)
{
	return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
