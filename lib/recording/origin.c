// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Without a build id, only its inode and its times tell whether a file is the one that was mapped.
 * Devices prove little: for btrfs and overlayfs, stat() and perf give different ones.
 */
#include <sys/utsname.h>

#include "lib/recording/binaries.h"

#define REPLACED "was replaced after it was recorded"
#define CHANGED "has changed since it was recorded"

/* The clock of the samples and the wall clock may be this far apart, and drift by this fraction. */
#define CLOCK_OFFSET (SECOND / 2)
#define CLOCK_DRIFT 5000
/* No run of perf record is this short, so a file that was written faster is a copy. */
#define COPY_TIME (SECOND / 100)

static bool is_this_host(const struct header *header)
{
	struct utsname host;

	return header->hostname && !uname(&host) && strcmp(host.nodename, header->hostname) == 0;
}

static uint64_t slack_after(uint64_t time)
{
	return CLOCK_OFFSET + time / CLOCK_DRIFT;
}

/*
 * Returns the latest wall-clock time at which the mapping can have been made, or 0 if that is
 * unknown. The clock of the samples counts from the boot. If the recording is from an earlier boot,
 * the bound is only looser.
 */
static uint64_t mapped_by(const struct binaries *binaries, const struct origin *origin)
{
	uint64_t written = binaries->recording.modified ?: origin->arrived;
	uint64_t last = binaries->header->last_sample, uptime, by_clock;

	if (written && origin->time && origin->time < last && last - origin->time < written)
		written = min(written,
			      written - (last - origin->time) + slack_after(last - origin->time));
	if (!origin->time || !is_this_host(binaries->header) || !runs_recorded_release(binaries))
		return written;
	uptime = clock_now(CLOCK_MONOTONIC_RAW);
	by_clock = clock_now(CLOCK_REALTIME) - (uptime - min(origin->time, uptime)) +
		   slack_after(uptime);
	return written ? min(written, by_clock) : by_clock;
}

/* overlayfs may keep the number of the layer in the high bits. */
static bool has_number(const struct origin *origin, const struct stamp *file)
{
	return origin->inode && (uint32_t)origin->inode == (uint32_t)file->inode;
}

/* ext4 and XFS give a new file the number of one that was just deleted. */
static bool is_reused(const struct origin *origin, const struct elf_facts *facts)
{
	return origin->generation && facts->generation && origin->generation != facts->generation;
}

/*
 * perf's build id cache makes a hard link to most files, which advances their ctime. So a later
 * ctime alone shows a change only if the file has a single link.
 */
static bool changed_after(const struct stamp *file, uint64_t time)
{
	return time && file->changed > time && (file->modified > time || file->links == 1);
}

/*
 * chmod and mv advance the ctime, just as overwriting with `cp -p` does. But `cp -p` also copies
 * another file's mtime, which is unlikely to match this file's time of creation.
 */
static bool overwritten_after(const struct stamp *file, uint64_t time)
{
	return changed_after(file, time) &&
	       (file->modified > time || file->modified - file->born > SECOND);
}

/* A pipe, or a copy that was written at once, may be much later than the recording. */
static bool has_own_time(const struct stamp *recording)
{
	return recording->modified && recording->modified - recording->born > COPY_TIME;
}

const char *doubt_of_origin(const struct binaries *binaries, const struct binary *binary,
			    const struct elf_facts *facts)
{
	const struct stamp *file = &facts->identity.stamp;
	const struct origin *origin = &binary->origin;
	bool same_device = origin->inode && origin->device == file->device;
	bool same_host = binaries->header->hostname ? is_this_host(binaries->header) : same_device;
	bool same_number = has_number(origin, file) && (same_device || same_host);
	bool same_inode = same_number && !is_reused(origin, facts);
	uint64_t time = mapped_by(binaries, origin);

	/* A symfs holds copies, for which the user vouches. */
	if (binaries->options.symfs && !(same_inode && same_device && file->born <= time))
		return NULL;
	if (same_inode)
		return overwritten_after(file, time) ? CHANGED : NULL;
	if (same_number || (origin->inode && same_host && facts->has_fixed_inode))
		return REPLACED;
	if (!has_own_time(&binaries->recording) && origin->inode && (same_host || same_device))
		return REPLACED;
	/* On another machine, the recorded packages may well be installed later. */
	return changed_after(file, time) && (same_host || same_device || file->modified > time) ?
		       CHANGED :
		       NULL;
}

bool came_while_recording(const struct binaries *binaries, const struct binary *binary,
			  const struct elf_facts *facts)
{
	const struct stamp *file = &facts->identity.stamp, *recording = &binaries->recording;
	const struct origin *origin = &binary->origin;

	return origin->inode && facts->has_fixed_inode && is_this_host(binaries->header) &&
	       (!has_number(origin, file) || is_reused(origin, facts)) && recording->born &&
	       file->born > recording->born && file->born < recording->modified &&
	       file->modified > recording->born;
}
