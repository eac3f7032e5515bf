// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Loads and saves the file of an entry. A new file is renamed into place, so a reader sees all of
 * the old one or all of the new one. The checksum detects damage from a crash or a bad disk, so
 * nothing is synced.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/cache/cache.h"
#include "lib/cache/folder.h"
#include "lib/cache/format.h"

static bool entry_path(char path[PATH_MAX], const char *folder, const struct cache_key *key,
		       const char *suffix)
{
	return snprintf(path, PATH_MAX, "%s/%016" PRIx64 ENTRY_SUFFIX "%s", folder, key->name,
			suffix) < PATH_MAX;
}

static struct entry_header header_of(const struct cache_key *key, const uint8_t *records,
				     size_t size)
{
	struct entry_header header = { .version = ENTRY_VERSION,
				       .checksum = libdeflate_crc32(0, records, size),
				       .key = key->content,
				       .size = size };

	memcpy(header.magic, ENTRY_MAGIC, sizeof(header.magic));
	return header;
}

/* The file is read and not mapped, so that nobody can raise a SIGBUS by cutting it short. */
static bool read_entry(int fd, const struct cache_key *key, struct digests *digests)
{
	struct entry_header header, expected;
	uint8_t *records;

	if (read(fd, &header, sizeof(header)) != sizeof(header) || header.key != key->content ||
	    header.size > CACHE_MAX_ENTRY_BYTES)
		return false;
	records = arena_new(&digests->arena, uint8_t, (size_t)header.size);
	if (!records || read(fd, records, (size_t)header.size) != (ssize_t)header.size)
		return false;
	expected = header_of(key, records, (size_t)header.size);
	return memcmp(&header, &expected, sizeof(header)) == 0 &&
	       records_read(digests, (struct reader){ .at = records, .left = (size_t)header.size });
}

static void forget(struct digests *digests)
{
	struct dws_object *object = digests->object;

	lines_free(&object->lines);
	inlined_cache_free(&object->inlined);
	digests_close(digests);
	digests_open(digests, object, false);
	digests->stored = true;
}

bool cache_load(const char *folder, struct digests *digests)
{
	struct dws_object *object = digests->object;
	char path[PATH_MAX];
	struct cache_key key;
	bool loaded;
	int fd;

	digests->stored = true;
	if (!folder_is_private(folder) || !cache_key_of(&object->image, &key) ||
	    !entry_path(path, folder, &key, ""))
		return false;
	fd = open_regular_file(path, NULL);
	if (fd < 0)
		return false;
	loaded = read_entry(fd, &key, digests);
	/* cache_trim() goes by this time. */
	if (loaded)
		futimens(fd, NULL);
	else
		forget(digests);
	close(fd);
	return loaded;
}

void cache_confirm(struct digests *digests)
{
	struct peers *peers = &digests->object->peers;

	if (!digests->peers_key)
		return;
	pthread_mutex_lock(&peers->pool->lock);
	peers_list(peers);
	vec_for_each(number, &digests->consulted)
		if (*number < peers->uses.count)
			peer_outline(peers, &peers->uses.at[*number]);
	if (cache_key_of_peers(peers) != digests->peers_key) {
		vec_for_each(use, &peers->uses)
			use->consulted = false;
		forget(digests);
	}
	pthread_mutex_unlock(&peers->pool->lock);
}

/* A write past the limit would end the process with SIGXFSZ. */
static bool may_write(size_t size)
{
	struct rlimit limit;

	return size <= CACHE_MAX_ENTRY_BYTES && !getrlimit(RLIMIT_FSIZE, &limit) &&
	       sizeof(struct entry_header) + size <= limit.rlim_cur;
}

static bool write_entry(const char *folder, const struct cache_key *key, const byte_vec *records)
{
	const struct entry_header header = header_of(key, records->at, records->count);
	char path[PATH_MAX], draft[PATH_MAX];
	bool written;
	int fd;

	if (!entry_path(path, folder, key, "") || !entry_path(draft, folder, key, ".XXXXXX"))
		return false;
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return false;
	written = write(fd, &header, sizeof(header)) == sizeof(header) &&
		  write(fd, records->at, records->count) == (ssize_t)records->count;
	if (!close(fd) && written && !rename(draft, path))
		return true;
	unlink(draft);
	return false;
}

/* The key does not cover .dwo and .dwp files, which may appear or change by themselves. */
static bool has_split_units(const struct index *index)
{
	vec_for_each(unit, &index->units)
		if (unit->split_checked)
			return true;
	return index->lacks_parts || index->image->skeletons.path;
}

static bool key_covers_peers(const struct peers *peers)
{
	vec_for_each(use, &peers->uses)
		if (use->consulted && use->peer->state == PEER_WHOLE &&
		    has_split_units(&use->peer->index))
			return false;
	return !peers->listed || !peers->pool->had_shortage;
}

bool cache_save(const char *folder, struct digests *digests)
{
	struct dws_object *object = digests->object;
	byte_vec records = {};
	struct cache_key key;
	bool saved;

	if (!digests->changed || has_split_units(&object->index) ||
	    !key_covers_peers(&object->peers) || !cache_key_of(&object->image, &key) ||
	    !folder_make(folder))
		return false;
	digests->changed = false;
	saved = lines_list(&object->lines, object) && records_write(digests, &records) &&
		may_write(records.count) && !dws_object_check(object, NULL) &&
		write_entry(folder, &key, &records);
	vec_free(&records);
	return saved;
}
