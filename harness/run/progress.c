// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Draws the runs' lines at the foot of a terminal. */
#include "harness/run/progress.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/settings.h"
#include "util/escape.h"

#define BAR_WIDTH 20

static GPtrArray *runs;
static bool is_drawn;
/* The progress lines that the terminal shows now. */
static const char *shown = "";

struct progress *progress_add(const char *name, bool may_draw)
{
	struct progress *progress = mmap(NULL, sizeof(*progress), PROT_READ | PROT_WRITE,
					 MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (progress == MAP_FAILED)
		die("mmap: %s", g_strerror(errno));
	g_strlcpy(progress->name, name, sizeof(progress->name));
	g_strlcpy(progress->stage, "waiting", sizeof(progress->stage));
	runs = runs ?: g_ptr_array_new();
	g_ptr_array_add(runs, progress);
	is_drawn = may_draw && isatty(STDOUT_FILENO) && !settings.verbose &&
		   g_strcmp0(g_getenv("TERM"), "dumb") != 0;
	return progress;
}

bool progress_is_drawn(void)
{
	return is_drawn;
}

void progress_stage(struct progress *progress, const char *stage)
{
	g_strlcpy(progress->stage, stage, sizeof(progress->stage));
	if (!is_drawn && *stage)
		progress_say(progress, "%s", stage);
}

void progress_say(const struct progress *progress, const char *pattern, ...)
{
	g_autofree char *said = NULL;
	g_auto(GStrv) lines = NULL;
	va_list arguments;

	va_start(arguments, pattern);
	said = g_strdup_vprintf(pattern, arguments);
	va_end(arguments);
	lines = g_strsplit(g_strdelimit(g_strchomp(said), "\t", ' '), "\n", -1);
	for (char **line = lines; *line; line++) {
		printf("  %-7s ", progress->name);
		put_text(stdout, *line);
		putchar('\n');
	}
	fflush(stdout);
}

static void erase(void)
{
	for (const char *at = shown; (at = strchr(at, '\n')); at++)
		fputs("\033[A\033[2K", stdout);
	shown = "";
}

void progress_relay(const char *line)
{
	erase();
	puts(line);
	fflush(stdout);
}

static const char *describe(const struct progress *run)
{
	unsigned int filled = run->total ? MIN(run->done, run->total) * BAR_WIDTH / run->total : 0;

	if (!run->total)
		return format("  %-7s %.47s", run->name, run->stage);
	return format("  %-7s [%-*.*s] %u/%u%s  %.47s", run->name, BAR_WIDTH, filled,
		      "####################", run->done, run->total,
		      run->failed ? format(", %u failed", run->failed) : "", run->stage);
}

void progress_draw(void)
{
	g_autoptr(GString) lines = g_string_new(NULL);
	struct winsize size = { 0 };

	if (!is_drawn)
		return;
	/* A line that wraps, or scrolls out of sight, could not be erased. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	for (guint i = 0; i < MIN(runs->len, (size.ws_row ?: 24) - 1U); i++)
		g_string_append_printf(lines, "%.*s\n", (size.ws_col ?: 80) - 1,
				       describe(runs->pdata[i]));
	if (g_str_equal(lines->str, shown))
		return;
	erase();
	shown = g_intern_string(lines->str);
	fputs(shown, stdout);
	fflush(stdout);
}

void progress_end(void)
{
	progress_draw();
	shown = "";
}
