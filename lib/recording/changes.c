// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Notices when a mapped file changes while a recording is read. Reading past its new end would
 * raise SIGBUS, and other contents would give wrong names.
 */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/maps/file.h"
#include "lib/recording/recording.h"

#define CHECK_INTERVAL (SECOND / 50)

static const char *path_of(const struct dws_recording *recording, const struct source *source)
{
	return recording->data.is_stdin ? "/dev/stdin" : source->path;
}

/* perf may still append to a file whose header gives no end. */
static int check_source(const struct dws_recording *recording, const struct source *source,
			struct dws_error *error)
{
	const struct stamp *stamp = &source->stream.input.stamp;
	int result = stamp->mode ? stamp_check(stamp, path_of(recording, source), error) : 0;

	return result == -ESTALE && source->stream.limit == UINT64_MAX ? 0 : result;
}

int check_files(struct dws_recording *recording, struct dws_error *error)
{
	int result = files_end_period(recording->tasks.files, error) ?:
			     watched_check(&recording->binaries.kernel_files, error);

	for (size_t i = 0; i < recording->data.files && !result; i++)
		result = check_source(recording, &recording->data.sources.at[i], error);
	recording->epoch++;
	recording->checked = result ? 0 : clock_now(CLOCK_MONOTONIC_COARSE);
	return result;
}

/*
 * Also checks before any wait for a pipe. A binary that changes during the wait then does not count
 * as in use, and only later samples are affected.
 */
int check_files_if_due(struct dws_recording *recording, struct dws_error *error)
{
	if (clock_now(CLOCK_MONOTONIC_COARSE) - recording->checked < CHECK_INTERVAL &&
	    !perfdata_may_wait(&recording->data))
		return 0;
	return check_files(recording, error);
}

/* A link in /proc has the permissions with which its file was opened. */
static bool writes_to(const char *link, const char *path)
{
	char target[PATH_MAX] = "";
	struct stat status;

	return readlink(link, target, sizeof(target) - 1) > 0 && strcmp(target, path) == 0 &&
	       !lstat(link, &status) && (status.st_mode & S_IWUSR);
}

bool is_being_written(const struct dws_recording *recording, const struct source *source)
{
	const struct stamp *stamp = &source->stream.input.stamp;
	char path[PATH_MAX];
	bool found = false;
	glob_t links;

	if (!stamp->mode || source->stream.limit != UINT64_MAX ||
	    !realpath(path_of(recording, source), path))
		return false;
	if (stamp_check(stamp, path, NULL))
		return true;
	if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links))
		return false;
	for (size_t i = 0; i < links.gl_pathc && !found; i++)
		found = writes_to(links.gl_pathv[i], path);
	globfree(&links);
	return found;
}
