// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A state is valid only while its `seal` matches the inode and the change time of each file. No
 * program can write, replace or copy a file and keep those. Checking them costs nothing, whereas a
 * checksum of the memory would take longer than the guest's start.
 */
#include "harness/vm/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/provision/cache.h"

/*
 * How many states are kept for each architecture. A user's own kernels have a separate limit, since
 * each build makes a new state.
 */
#define KEPT_FOR_DEBIAN 4
#define KEPT_FOR_OWN 2

static const char *seal_path(const struct state *state)
{
	return format("%s/seal", state->folder);
}

static const char *seal_text(const struct state *state)
{
	return format("%s\n%s\n%s\n", file_stamp(state->memory), file_stamp(state->devices),
		      file_stamp(state->console));
}

static bool is_sealed(const struct state *state)
{
	g_autofree char *seal = NULL;

	return g_file_get_contents(seal_path(state), &seal, NULL, NULL) &&
	       g_str_equal(seal, seal_text(state));
}

/* The lock is on the folder itself, which another process may remove while we wait. */
static int lock_folder(const char *folder, int operation)
{
	for (;;) {
		struct stat locked, named;
		int fd;

		make_folder(folder);
		fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		if (fd < 0 && errno == ENOENT)
			continue;
		if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, operation)) || fstat(fd, &locked))
			die("%s: %s", folder, g_strerror(errno));
		if (!stat(folder, &named) && named.st_ino == locked.st_ino)
			return fd;
		close(fd);
	}
}

/* The stamp of QEMU's file stands in for its version, which only running QEMU would tell. */
static const char *state_key(const struct kernel *kernel, const GPtrArray *argv)
{
	g_autofree char *qemu = g_find_program_in_path(argv->pdata[0]);
	g_autoptr(GString) recipe = g_string_new(kernel->version);

	g_string_append_printf(recipe, "\n%s\n%s\n", file_stamp(qemu ?: ""),
			       file_stamp(kernel->image));
	array_for_each(const char, word, argv)
		g_string_append_printf(recipe, "%s\n", word);
	return cache_key(recipe->str);
}

bool state_open(struct state *state, const struct kernel *kernel, const GPtrArray *argv)
{
	const char *folder =
		cache_path(format("states/%s%s/%s", kernel->arch->name,
				  kernel->is_own ? "-own" : "", state_key(kernel, argv)));
	g_autoptr(GPtrArray) files = NULL;

	*state = (struct state){
		.folder = folder,
		.memory = format("%s/memory", folder),
		.devices = format("%s/devices", folder),
		.console = format("%s/console", folder),
		.lock = lock_folder(folder, LOCK_SH),
	};
	if (!is_sealed(state)) {
		state_close(state);
		state->lock = lock_folder(folder, LOCK_EX);
	}
	if (is_sealed(state)) {
		/* The folder's time is that of the state's last use. */
		futimens(state->lock, NULL);
		flock(state->lock, LOCK_SH);
		return true;
	}
	files = list_folder(folder);
	array_for_each(const char, file, files)
		remove_tree(format("%s/%s", folder, file));
	return false;
}

static int64_t last_use(const char *folder)
{
	struct stat status;

	if (stat(folder, &status))
		return 0;
	return (int64_t)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

static int latest_first(const void *a, const void *b)
{
	int64_t first = last_use(*(const char *const *)a),
		second = last_use(*(const char *const *)b);

	return (first < second) - (first > second);
}

/*
 * Removes the oldest states. That is safe for a running guest, which keeps the memory that it has
 * mapped, and for a starting one, which holds the lock.
 */
static void prune(const char *shelf)
{
	guint kept = g_str_has_suffix(shelf, "-own") ? KEPT_FOR_OWN : KEPT_FOR_DEBIAN;
	g_autoptr(GPtrArray) names = list_folder(shelf), folders = g_ptr_array_new();

	array_for_each(const char, name, names)
		g_ptr_array_add(folders, (char *)format("%s/%s", shelf, name));
	g_ptr_array_sort(folders, latest_first);
	for (guint i = kept; i < folders->len; i++) {
		int fd = open(folders->pdata[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC);

		if (fd < 0)
			continue;
		if (!flock(fd, LOCK_EX | LOCK_NB))
			remove_tree(folders->pdata[i]);
		close(fd);
	}
}

static bool sync_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool synced = fd >= 0 && !fsync(fd);

	if (fd >= 0)
		close(fd);
	return synced;
}

void state_seal(const struct state *state)
{
	g_autofree char *shelf = g_path_get_dirname(state->folder);

	if (sync_file(state->memory) && sync_file(state->devices))
		save_file(seal_path(state), seal_text(state), -1);
	prune(shelf);
}

void state_discard(const struct state *state)
{
	unlink(seal_path(state));
}

void state_close(struct state *state)
{
	/* A child that is between fork and exec shares the descriptor. */
	flock(state->lock, LOCK_UN);
	close(state->lock);
	state->lock = -1;
}
