// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Times the jobs of a row. Each run has a cache of its own, so that none gains from another. */
#include "cases/tools/bench/speed/race.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cases/tools/bench/timed.h"

/* Splits "NAME=PATH" into "{NAME}", which it returns, and @path. */
static char *placeholder_of(const char *file, const char **path)
{
	const char *equals = strchrnul(file, '=');

	*path = *equals ? equals + 1 : equals;
	return g_strdup_printf("{%.*s}", (int)(equals - file), file);
}

static char *with_paths(const struct track *track, const char *command)
{
	GString *line = g_string_new(command);
	const char *path;

	for (GStrv file = track->files; *file; file++) {
		g_autofree char *placeholder = placeholder_of(*file, &path);
		g_autofree char *quoted = g_shell_quote(path);

		g_string_replace(line, placeholder, quoted, 0);
	}
	return g_string_free(line, FALSE);
}

static bool has_peer(const struct track *track, const struct row *row)
{
	g_autofree char *line = with_paths(track, row->peer.command);

	return !strstr(line, "{perf}");
}

void print_needs(const struct track *track, const struct row *row)
{
	g_autofree char *commands = g_strconcat(has_peer(track, row) ? row->peer.command : "",
						row->ours.command, row->ours.after, NULL);
	const char *path;

	for (GStrv file = track->files; *file; file++) {
		g_autofree char *placeholder = placeholder_of(*file, &path);

		if (strstr(commands, placeholder) && strchr(path, '/'))
			puts(path);
	}
}

static GIOChannel *run_line(const struct track *track, const char *command, const CacheHome *home,
			    struct cost *cost, GError **error)
{
	g_autofree char *line = with_paths(track, command);
	GIOChannel *output;

	if (track->verbose)
		fprintf(stderr, "%s\n", line);
	output = run_timed((const char *[]){ "sh", "-c", line, NULL }, -1, home, cost, error);
	if (!output)
		g_prefix_error(error, "%s: ", line);
	return output;
}

/*
 * Checks that the output matches the job's pattern. Sets @number to the number at the start of the
 * match, or to 0.
 */
static bool check_output(const struct job *job, GIOChannel *output, double *number, GError **error)
{
	g_autoptr(GRegex) pattern = g_regex_new(job->expected, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMappedFile) file =
		g_mapped_file_new_from_fd(g_io_channel_unix_get_fd(output), FALSE, error);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *found = NULL;

	if (!file)
		return false;
	if (!g_regex_match_full(pattern, g_mapped_file_get_contents(file),
				(gssize)g_mapped_file_get_length(file), 0, 0, &match, NULL)) {
		g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
			    "%s: nothing in its output matches '%s'", job->command, job->expected);
		return false;
	}
	found = g_match_info_fetch(match, 0);
	*number = g_ascii_strtod(found, NULL);
	return true;
}

static bool check_cache(const struct job *job, const CacheHome *home, GError **error)
{
	g_autofree char *path = g_build_filename(home, "dwarfscope", "analyses", NULL);
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

	if (!job->must_fill_cache || (folder && g_dir_read_name(folder)))
		return true;
	g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "%s: it left the cache empty",
		    job->command);
	return false;
}

static bool run_job(const struct track *track, const struct job *job, double least[FIGURE_COUNT],
		    GError **error)
{
	g_autoptr(CacheHome) home = cache_home_new(error);
	g_autoptr(GIOChannel) first_output = NULL, output = NULL;
	struct cost cost;
	double number;

	if (!home ||
	    (job->after && !(first_output = run_line(track, job->after, home, &cost, error))))
		return false;
	output = run_line(track, job->command, home, &cost, error);
	if (!output || !check_output(job, output, &number, error) || !check_cache(job, home, error))
		return false;
	least[FIGURE_CPU] = MIN(least[FIGURE_CPU], cost.cpu_seconds);
	least[FIGURE_WALL] = MIN(least[FIGURE_WALL], cost.wall_seconds);
	least[FIGURE_MEMORY] = MIN(least[FIGURE_MEMORY], cost.peak_megabytes);
	least[FIGURE_CALL] = MIN(least[FIGURE_CALL], number);
	return true;
}

/* The jobs take turns, so that a change in the machine's load affects both. */
bool race(const struct track *track, const struct row *row, struct result *result, GError **error)
{
	result->has_peer = has_peer(track, row);
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		result->peer[i] = result->ours[i] = INFINITY;
	for (int round = 0; round < track->rounds; round++)
		if ((result->has_peer && !run_job(track, &row->peer, result->peer, error)) ||
		    !run_job(track, &row->ours, result->ours, error))
			return false;
	return true;
}
