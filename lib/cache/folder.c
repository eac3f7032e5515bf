// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the folder of the cache, and keeps it within its bounds. */
#include "lib/cache/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/cache/cache.h"

#define NAME_DIGITS 16

struct kept_entry {
	uint64_t used, size;
	char name[NAME_DIGITS + sizeof(ENTRY_SUFFIX ".XXXXXX")];
};

typedef VEC(struct kept_entry) kept_entry_vec;

bool folder_is_private(const char *folder)
{
	struct stat status;

	return !stat(folder, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
	       !(status.st_mode & (S_IRWXG | S_IRWXO));
}

/* Under `sudo -E`, a folder of root's in the user's home would lock the user out. */
static bool may_add_to(const struct stat *parent)
{
	return parent->st_uid == geteuid() || (parent->st_mode & S_IWOTH);
}

bool folder_make(const char *folder)
{
	char path[PATH_MAX];
	struct stat parent;

	if (folder_is_private(folder))
		return true;
	if (strlen(folder) >= sizeof(path) || stat(*folder == '/' ? "/" : ".", &parent))
		return false;
	for (const char *end = folder; *end;) {
		end = strchrnul(end + 1, '/');
		snprintf(path, sizeof(path), "%.*s", (int)(end - folder), folder);
		if (may_add_to(&parent))
			mkdir(path, S_IRWXU);
		if (stat(path, &parent))
			return false;
	}
	return folder_is_private(folder);
}

/* A caller of the library may have named a folder that holds other files too. */
static bool is_entry_name(const char *name)
{
	return strspn(name, "0123456789abcdef") == NAME_DIGITS &&
	       strncmp(name + NAME_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX)) == 0;
}

/* Temporary files that a killed run left behind are listed too, and age out like entries. */
static bool list_entries(DIR *dir, int fd, kept_entry_vec *entries)
{
	for (const struct dirent *found; (found = readdir(dir));) {
		struct kept_entry entry;
		struct stat status;

		if (!is_entry_name(found->d_name) ||
		    !memccpy(entry.name, found->d_name, '\0', sizeof(entry.name)) ||
		    fstatat(fd, entry.name, &status, AT_SYMLINK_NOFOLLOW))
			continue;
		entry.used = (uint64_t)status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec;
		entry.size = (uint64_t)status.st_size;
		if (!vec_push(entries, entry))
			return false;
	}
	return true;
}

static int latest_first(const void *left, const void *right)
{
	const struct kept_entry *a = left, *b = right;

	return compare(b->used, a->used);
}

void cache_trim(const char *folder)
{
	DIR *dir = opendir(folder);
	int fd = dir ? dirfd(dir) : -1;
	kept_entry_vec entries = {};
	uint64_t bytes = 0;
	size_t count = 0;

	if (!dir)
		return;
	if (fd < 0 || !list_entries(dir, fd, &entries))
		entries.count = 0;
	vec_sort(&entries, latest_first);
	vec_for_each(entry, &entries) {
		if (count == CACHE_MAX_ENTRIES || entry->size > CACHE_MAX_BYTES - bytes) {
			unlinkat(fd, entry->name, 0);
			continue;
		}
		count++;
		bytes += entry->size;
	}
	vec_free(&entries);
	closedir(dir);
}
