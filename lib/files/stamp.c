// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compares what the file system says of a file with what it said before. */
#include "lib/files/stamp.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/expansion.h"
#include "util/table.h"

static uint64_t nanoseconds(struct statx_timestamp time)
{
	return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

static struct stamp stamp_at(int fd, const char *path)
{
	struct statx status;

	if (statx(fd, path, AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status))
		return (struct stamp){};
	return (struct stamp){
		.device = makedev(status.stx_dev_major, status.stx_dev_minor),
		.inode = status.stx_ino,
		.size = status.stx_size,
		.born = status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0,
		.modified = nanoseconds(status.stx_mtime),
		.changed = nanoseconds(status.stx_ctime),
		.links = status.stx_nlink,
		.mode = status.stx_mode,
	};
}

struct stamp stamp_of(int fd)
{
	return stamp_at(fd, "");
}

uint64_t clock_now(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

uint64_t build_hash(Elf *elf)
{
	const uint8_t *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&id);
	uint64_t hash = HASH_START;

	for (ssize_t i = 0; i < size; i++)
		hash = hash_number(hash, id[i]);
	return size > 0 ? hash : 0;
}

static bool same_inode(const struct stamp *a, const struct stamp *b)
{
	return a->device == b->device && a->inode == b->inode && a->born == b->born;
}

/*
 * `cp -p` sets the mtime back, so a new ctime also counts as a write, unless link() or chmod()
 * explains it.
 */
static bool was_written(const struct stamp *old, const struct stamp *now)
{
	return old->size != now->size || old->modified != now->modified ||
	       (old->changed != now->changed && old->links == now->links && old->mode == now->mode);
}

static bool same_stamp(const struct stamp *a, const struct stamp *b)
{
	return same_inode(a, b) && !was_written(a, b);
}

bool same_identity(const struct identity *a, const struct identity *b)
{
	return a->build == b->build && (a->build || same_stamp(&a->stamp, &b->stamp));
}

/* Linkers write the section headers last, and libelf finds none if they lie past the end. */
static bool is_whole_elf(const char *path)
{
	int fd = open_regular_file(path, NULL);
	size_t sections = 0;
	Elf *elf;

	if (fd < 0)
		return false;
	elf = elf_begin(fd, ELF_C_READ, NULL);
	elf_getshdrnum(elf, &sections);
	elf_end(elf);
	close(fd);
	return sections;
}

int stamp_check(const struct stamp *stamp, const char *path, struct dws_error *error)
{
	struct stamp now = stamp_at(AT_FDCWD, path);

	if (!same_inode(stamp, &now) || !was_written(stamp, &now))
		return 0;
	if (now.size < stamp->size && !is_whole_elf(path))
		return fail(error, -EIO, "%s: was cut short while it was being read", path);
	return fail(error, -ESTALE, "%s: was overwritten while it was being read", path);
}

static bool has_build(int fd, uint64_t build)
{
	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	bool same = build_hash(elf) == build;

	elf_end(elf);
	return same;
}

int open_expected(const char *path, bool may_be_packed, const struct identity *expected,
		  struct stamp *stamp, struct dws_error *error)
{
	int fd = open_regular_file(path, error), result;

	if (fd < 0)
		return fd;
	*stamp = stamp_of(fd);
	if (may_be_packed)
		fd = unpack_opened(fd, path, error);
	if (!expected || same_stamp(&expected->stamp, stamp))
		return fd;
	result = stamp_check(&expected->stamp, path, error);
	if (fd >= 0 && result != -EIO && expected->build && has_build(fd, expected->build))
		return fd;
	if (fd >= 0)
		close(fd);
	return result ?: fail(error, -ESTALE, "%s: was replaced while it was being read", path);
}

void watch_file(watched_vec *files, struct arena *arena, const char *path, struct stamp stamp)
{
	struct watched file = { arena_format(arena, "%s", path), stamp };

	if (!file.path || !vec_push(files, file))
		arena->failed = true;
}

int watched_check(const watched_vec *files, struct dws_error *error)
{
	vec_for_each(file, files) {
		int result = stamp_check(&file->stamp, file->path, error);

		if (result)
			return result;
	}
	return 0;
}
