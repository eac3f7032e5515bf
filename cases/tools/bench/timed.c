// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A timed command writes to files, so that the benchmark does no work while the clock runs. */
#include "cases/tools/bench/timed.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TEMPORARY_NAME "dwarfscope-bench-XXXXXX"

CacheHome *cache_home_new(GError **error)
{
	return g_dir_make_tmp(TEMPORARY_NAME, error);
}

void cache_home_free(CacheHome *home)
{
	g_spawn_sync(NULL, (char *[]){ "rm", "-rf", "--", home, NULL }, NULL, G_SPAWN_SEARCH_PATH,
		     NULL, NULL, NULL, NULL, NULL, NULL);
	g_free(home);
}

int scratch_file(GError **error)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp(TEMPORARY_NAME, &path, error);

	if (fd >= 0)
		unlink(path);
	return fd;
}

static GIOChannel *scratch_channel(GError **error)
{
	int fd = scratch_file(error);
	GIOChannel *channel;

	if (fd < 0)
		return NULL;
	channel = g_io_channel_unix_new(fd);
	g_io_channel_set_close_on_unref(channel, TRUE);
	g_io_channel_set_encoding(channel, NULL, NULL);
	g_io_channel_set_buffer_size(channel, 1 << 16);
	return channel;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

/* Without DEBUGINFOD_URLS, no peer waits for a server. */
static GStrv environment_with(const CacheHome *home)
{
	return g_environ_setenv(g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS"),
				"XDG_CACHE_HOME", home, TRUE);
}

static bool run_and_wait(const char *const *command, const CacheHome *home, int input, int output,
			 int messages, struct cost *cost, GError **error)
{
	g_auto(GStrv) environment = environment_with(home);
	gint64 start = g_get_monotonic_time();
	struct rusage usage = {};
	int status = -1;
	GPid pid;

	if (!g_spawn_async_with_pipes_and_fds(NULL, command, (const char *const *)environment,
					      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
					      NULL, input, output, messages, NULL, NULL, 0, &pid,
					      NULL, NULL, NULL, error))
		return false;
	wait4(pid, &status, 0, &usage);
	cost->wall_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	cost->cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
	cost->peak_megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
	if (!g_spawn_check_wait_status(status, error))
		return false;
	if (lseek(output, 0, SEEK_END) > 0)
		return true;
	g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "it printed nothing");
	return false;
}

GIOChannel *run_timed(const char *const *command, int input, const CacheHome *home,
		      struct cost *cost, GError **error)
{
	g_autoptr(GIOChannel) output = NULL, messages = NULL;
	g_autoptr(CacheHome) empty = NULL;
	g_autoptr(GError) cause = NULL;
	char said[4096] = "";

	if (!(output = scratch_channel(error)) || !(messages = scratch_channel(error)) ||
	    (!home && !(empty = cache_home_new(error))))
		return NULL;
	if (run_and_wait(command, home ?: empty, input, g_io_channel_unix_get_fd(output),
			 g_io_channel_unix_get_fd(messages), cost, &cause)) {
		g_io_channel_seek_position(output, 0, G_SEEK_SET, NULL);
		return g_steal_pointer(&output);
	}
	g_io_channel_seek_position(messages, 0, G_SEEK_SET, NULL);
	g_io_channel_read_chars(messages, said, sizeof(said) - 1, NULL, NULL);
	g_set_error(error, cause->domain, cause->code, "%s: %s%s%s", command[0], cause->message,
		    *g_strchomp(said) ? "\n" : "", said);
	return NULL;
}
