// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the perf map file of a process, even in a container. Nothing deletes these files and pids
 * are reused, so a map that was last written before the process started belongs to another process.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "lib/recording/recording.h"

/* All times here are in seconds. The clocks that are compared may differ by this much. */
#define SLACK 2.0
#define NANOSECOND 1e-9
/* In /proc/PID/stat, the start time is this many fields after the command's name. */
#define START_FIELD 20

struct jit {
	uint64_t pid;
	struct jit *next;
	const char *path;
	double written; /* when that file was last changed */
	double epoch;	/* as in struct calendar */
	struct names names;
};

/* A process of this machine that still runs. */
struct live {
	double started;
	long inner_pid; /* in its own namespace */
};

/* What is known of the recording's place in real time. */
struct calendar {
	bool is_local;	/* nothing says that it was made on another machine */
	double written; /* when its file was last changed; or now */
	double epoch;	/* when its clock read 0, or somewhat earlier; INFINITY if not known */
};

static double seconds_of(struct statx_timestamp time)
{
	return (double)time.tv_sec + time.tv_nsec * NANOSECOND;
}

static double read_clock(clockid_t clock)
{
	struct timespec time = {};

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * NANOSECOND;
}

/* A wrong guess is usually too late, as after a copy or a reboot, so the earliest guess wins. */
static void guess_epoch(struct calendar *calendar, double epoch)
{
	calendar->epoch = epoch < calendar->epoch ? epoch : calendar->epoch;
}

/*
 * perf creates the file before the first sample, and last writes to it after the last sample. A
 * copy keeps only the modification time, or neither time. A copy that kept neither was written
 * faster than the samples can have been recorded.
 */
static void date_by_file(struct calendar *calendar, const struct dws_recording *recording)
{
	const struct perfdata *data = &recording->data;
	const struct header *header = &data->header;
	const double first = (double)(header->first_sample ?: data->now) * NANOSECOND;
	const double last = (double)header->last_sample * NANOSECOND;
	struct statx status;
	double made;

	if (data->is_stdin ||
	    statx(AT_FDCWD, data->sources.at[0].path, 0, STATX_MTIME | STATX_BTIME, &status) ||
	    !S_ISREG(status.stx_mode))
		return;
	calendar->written = seconds_of(status.stx_mtime);
	made = seconds_of(status.stx_btime);
	if (!(status.stx_mask & STATX_BTIME) || made > calendar->written) {
		if (header->last_sample)
			guess_epoch(calendar, calendar->written - last);
	} else if (calendar->written - made >= (last - first) / 2) {
		guess_epoch(calendar, made - first);
	}
}

/* perf's clock counts from the boot, so a recording of this boot is dated by that too. */
static struct calendar calendar_of(const struct dws_recording *recording)
{
	const struct header *header = &recording->data.header;
	const double now = read_clock(CLOCK_REALTIME), boot = now - read_clock(CLOCK_MONOTONIC);
	struct calendar calendar = { .written = now, .epoch = INFINITY };
	struct utsname host = {};

	uname(&host);
	calendar.is_local = strcmp(header->hostname ?: host.nodename, host.nodename) == 0 &&
			    strcmp(header->release ?: host.release, host.release) == 0;
	date_by_file(&calendar, recording);
	if (calendar.is_local && header->hostname &&
	    boot + (double)recording->data.now * NANOSECOND <= calendar.written + SLACK)
		guess_epoch(&calendar, boot);
	if (!recording->data.now)
		calendar.epoch = INFINITY;
	return calendar;
}

/* The start of a file of /proc/@pid, or an empty text. */
static void read_proc(int32_t pid, const char *name, char *text, size_t size)
{
	ssize_t length;
	int fd;

	snprintf(text, size, "/proc/%" PRId32 "/%s", pid, name);
	fd = open(text, O_RDONLY | O_CLOEXEC);
	length = fd < 0 ? 0 : read(fd, text, size - 1);
	text[max(length, 0)] = '\0';
	if (fd >= 0)
		close(fd);
}

/* False if there is no process @pid, or if it is younger than the recording. */
static bool find_live(const struct calendar *calendar, int32_t pid, struct live *live)
{
	char text[16384], *at, *end;

	read_proc(pid, "stat", text, sizeof(text));
	at = strrchr(text, ')');
	for (int field = 0; at && field < START_FIELD; field++)
		at = strchr(at + 1, ' ');
	if (!at)
		return false;
	live->started = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME) +
			(double)strtoull(at, NULL, 10) / (double)sysconf(_SC_CLK_TCK);
	read_proc(pid, "status", text, sizeof(text));
	at = strstr(text, "\nNSpid:");
	end = at ? strchr(at + 1, '\n') : NULL;
	at = end ? memrchr(at, '\t', (size_t)(end - at)) : NULL;
	live->inner_pid = at ? strtol(at, NULL, 10) : pid;
	return live->started <= calendar->written + SLACK;
}

/* Takes the file at @path unless it is older than @started. Fails with -ENOMEM. */
static int try_map(struct dws_recording *recording, struct jit *jit, const char *path,
		   double started)
{
	struct statx status;

	if (!path)
		return -ENOMEM;
	if (jit->names.list.count || statx(AT_FDCWD, path, 0, STATX_MTIME, &status))
		return 0;
	if (seconds_of(status.stx_mtime) + SLACK < started) {
		recording->jits.stale = recording->jits.stale ?: path;
		return 0;
	}
	if (!recording->jits.unreadable && faccessat(AT_FDCWD, path, R_OK, AT_EACCESS)) {
		recording->jits.unreadable = path;
		recording->jits.cause = errno;
	}
	names_free(&jit->names);
	jit->path = path;
	jit->written = seconds_of(status.stx_mtime);
	return names_read_perf_map(&jit->names, path);
}

/* Refuses a symbolic link, which would be resolved from our root and not from the container's. */
static bool is_another_file(const char *inner, const char *outer)
{
	struct stat first, second;

	return lstat(inner, &first) == 0 && S_ISREG(first.st_mode) &&
	       (stat(outer, &second) || first.st_dev != second.st_dev ||
		first.st_ino != second.st_ino);
}

/* A process that was there before the recording started no earlier than the machine did. */
static double start_of(const struct process *process, double epoch)
{
	return isinf(epoch) ? -INFINITY : epoch + (double)process->started * NANOSECOND;
}

static int read_map(struct dws_recording *recording, const struct process *process, struct jit *jit)
{
	struct arena *arena = &recording->binaries.arena;
	const char *symfs = recording->binaries.options.symfs, *outer, *inner;
	const struct calendar calendar = calendar_of(recording);
	const double sampled = calendar.epoch + (double)recording->data.now * NANOSECOND;
	double started = start_of(process, calendar.epoch);
	const int32_t pid = process->pid;
	struct live live;

	jit->epoch = calendar.epoch;
	outer = arena_format(arena, "%s/tmp/perf-%" PRId32 ".map", symfs ?: "", pid);
	if (!outer || !calendar.is_local || !find_live(&calendar, pid, &live))
		return try_map(recording, jit, outer, started);
	if (!process->started && !isinf(sampled) && live.started <= sampled + SLACK)
		started = live.started;
	inner = symfs ? arena_format(arena, "%s/tmp/perf-%ld.map", symfs, live.inner_pid) :
			arena_format(arena, "/proc/%" PRId32 "/root/tmp/perf-%ld.map", pid,
				     live.inner_pid);
	if (!inner || (is_another_file(inner, outer) && try_map(recording, jit, inner, started)))
		return -ENOMEM;
	return try_map(recording, jit, outer, started);
}

/* NULL when memory runs out. */
static const struct jit *jit_of(struct dws_recording *recording, const struct process *process)
{
	struct jits *jits = &recording->jits;
	struct jit *jit = table_find(&jits->by_pid, (uint64_t)process->pid);

	if (jit)
		return jit;
	jit = arena_new(&recording->binaries.arena, struct jit, 1);
	if (!jit)
		return NULL;
	*jit = (struct jit){ .pid = (uint64_t)process->pid, .next = jits->last };
	jits->last = jit;
	if (read_map(recording, process, jit) || !table_add(&jits->by_pid, &jit->pid))
		return NULL;
	return jit;
}

/* A later process of the recording may have the same pid. */
static bool is_too_old(const struct jit *jit, const struct process *process)
{
	return jit->written + SLACK < start_of(process, jit->epoch);
}

int jits_name_within(struct dws_recording *recording, const struct process *process, uint64_t start,
		     uint64_t end, const struct name **name)
{
	const struct jit *jit = jit_of(recording, process);
	size_t before;

	*name = NULL;
	if (!jit)
		return -ENOMEM;
	before = vec_count_up_to(&jit->names.list, start, end - 1);
	if (before && jit->names.list.at[before - 1].end > start && !is_too_old(jit, process))
		*name = &jit->names.list.at[before - 1];
	return 0;
}

int jits_name(struct dws_recording *recording, struct dws_site *site)
{
	const struct process *process = recording->thread->process;
	const struct jit *jit = jit_of(recording, process);
	const struct name *name;

	if (!jit)
		return -ENOMEM;
	name = names_at(&jit->names, site->address - site->is_return);
	if (name && is_too_old(jit, process)) {
		recording->jits.stale = recording->jits.stale ?: jit->path;
	} else if (name) {
		site->object = jit->path;
		site->symbol = name->text;
		site->symbol_offset = site->address - name->start;
	}
	return 0;
}

void jits_free(struct jits *jits)
{
	for (struct jit *jit = jits->last; jit; jit = jit->next)
		names_free(&jit->names);
	table_free(&jits->by_pid);
}
