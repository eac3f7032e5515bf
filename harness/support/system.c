// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Files and child processes, on GLib. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "harness/support/system.h"

#define SHORTEST_NAP 0.005
#define LONGEST_NAP 0.05
#define NAP_SHARE 0.01
#define SECONDS_TO_STOP 2
#define OPEN_FOLDERS 16

static volatile sig_atomic_t caught_signal;

void die(const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	fflush(stdout);
	fprintf(stderr, "dwarfscope-harness: %s\n", vtext(pattern, arguments));
	va_end(arguments);
	exit(EXIT_FAILURE);
}

void die_on(const GError *error)
{
	if (error)
		die("%s", error->message);
}

const char *format(const char *pattern, ...)
{
	g_autofree char *formatted = NULL;
	va_list arguments;

	va_start(arguments, pattern);
	formatted = g_strdup_vprintf(pattern, arguments);
	va_end(arguments);
	return g_intern_string(formatted);
}

const char *data_path(const char *name)
{
	static const char *data;

	if (!data) {
		g_autofree char *bin = g_path_get_dirname(real_path("/proc/self/exe"));

		data = real_path(format("%s/../share/dwarfscope-harness", bin));
	}
	return *name ? format("%s/%s", data, name) : data;
}

const char *cache_path(const char *name)
{
	const char *home = g_get_user_cache_dir();

	if (strchr(home, ':'))
		die("the cache '%s/dwarfscope' has a ':', which parts the folders of a search path: "
		    "choose another XDG_CACHE_HOME",
		    home);
	return format("%s/dwarfscope%s%s", home, *name ? "/" : "", name);
}

bool file_exists(const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *read_file(const char *path)
{
	g_autoptr(GError) error = NULL;
	char *contents;

	if (!g_file_get_contents(path, &contents, NULL, &error))
		die("%s", error->message);
	return contents;
}

void make_folder(const char *path)
{
	if (g_mkdir_with_parents(path, 0777))
		die("%s: %s", path, g_strerror(errno));
}

void save_file(const char *path, const char *data, gssize size)
{
	g_autoptr(GError) error = NULL;

	write_bytes(path, data, size, &error);
	die_on(error);
}

bool update_file(const char *path, const char *contents)
{
	g_autofree char *old = NULL;

	if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, contents))
		return false;
	save_file(path, contents, -1);
	return true;
}

const char *real_path(const char *path)
{
	g_autofree char *real = realpath(path, NULL);

	if (!real)
		die("%s: %s", path, g_strerror(errno));
	return g_intern_string(real);
}

const char *absolute_path(const char *path)
{
	g_autofree char *absolute = g_canonicalize_filename(
		g_str_has_prefix(path, "~/") ? format("%s%s", g_get_home_dir(), path + 1) : path,
		NULL);

	return g_intern_string(absolute);
}

int lock_file(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	double start = seconds_now();
	int fd;

	make_folder(folder);
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	while (fd < 0 || flock(fd, LOCK_EX | LOCK_NB)) {
		if (errno != EWOULDBLOCK)
			die("%s: %s", path, g_strerror(errno));
		if (interruption())
			die("interrupted while waiting for %s", path);
		nap(start);
	}
	return fd;
}

const char *glob_quote(const char *path)
{
	g_autoptr(GString) quoted = g_string_new(NULL);

	for (; *path; path++)
		g_string_append_printf(quoted, "%s%c", strchr("*?[]{},\\", *path) ? "\\" : "",
				       *path);
	return g_intern_string(quoted->str);
}

const char *program_version(const char *program)
{
	const char *printed = command_run(ARGV(program, "--version"), NULL, NULL) ?: "";

	return format("%.*s", (int)strcspn(printed, "\n"), printed);
}

bool run_program(const char *const *argv)
{
	struct child child;

	child_start(&child, argv, NULL, NULL, NULL);
	return child_wait(&child);
}

void require_program(const char *program, const char *package)
{
	g_autofree char *found = g_find_program_in_path(program);

	if (!found)
		die("%s is missing: install the package %s, or put `setup` before this goal",
		    program, package);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
			int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
	return remove(path);
}

void remove_tree(const char *path)
{
	if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) && errno != ENOENT)
		die("cannot remove %s: %s", path, g_strerror(errno));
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
	GSpawnFlags flags =
		G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
	g_autoptr(GError) error = NULL;

	child->has_group = log;
	child->since = seconds_now();
	if (log && output < 0)
		die("%s: %s", log, g_strerror(errno));
	if (!log)
		flags |= G_SPAWN_CHILD_INHERITS_STDIN;
	fflush(stdout);
	if (!g_spawn_async_with_fds(directory, (char **)argv, env, flags, prepare_child,
				    (char *)log, &child->pid, -1, output, output, &error))
		die("%s", error->message);
	if (output >= 0)
		close(output);
}

bool child_has_ended(struct child *child)
{
	if (child->pid && waitpid(child->pid, &child->status, WNOHANG) == child->pid)
		child->pid = 0;
	return !child->pid;
}

bool child_poll(struct child *child)
{
	if (!child_has_ended(child))
		nap(child->since);
	return !child->pid;
}

bool child_wait(struct child *child)
{
	while (!child_poll(child))
		if (interruption())
			child_stop(child);
	return child->status == 0;
}

void child_stop(struct child *child)
{
	double deadline = seconds_now() + SECONDS_TO_STOP;
	pid_t target = child->has_group ? -child->pid : child->pid;

	child->since = seconds_now();
	if (child->pid && kill(target, SIGTERM))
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
	/* A second Ctrl-C ends the program at once. */
	sigaction(SIGINT,
		  &(struct sigaction){ .sa_handler = note_signal,
				       .sa_flags = SA_RESTART | SA_RESETHAND },
		  NULL);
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

void nap(double since)
{
	double seconds = (seconds_now() - since) * NAP_SHARE;

	g_usleep((gulong)(CLAMP(seconds, SHORTEST_NAP, LONGEST_NAP) * G_USEC_PER_SEC));
}
