// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* perf's cache has each file as NAME/ID/KIND, and a link to that folder as .build-id/I/D. */
#include "harness/profile/binary.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <unistd.h>

#include "harness/support/macros.h"

Elf *binary_open(const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf *elf;

	if (file < 0)
		return NULL;
	elf_version(EV_CURRENT);
	elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
	if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD)))
		g_clear_pointer(&elf, elf_end);
	close(file);
	return elf;
}

static const char *in_cache(const char *name)
{
	return absolute_path(format(
		"%s/%s", g_getenv("PERF_BUILDID_DIR") ?: format("%s/.debug", g_get_home_dir()),
		name));
}

static bool make_parent(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_mkdir_with_parents(folder, 0755) == 0;
}

/* perf would make a hard link, but then `cp NEW PROGRAM` changes what was kept. */
static bool copy_once(const char *path, const char *copy)
{
	const char *new = format("%s.new.%d", copy, getpid());
	g_autoptr(GFile) from = g_file_new_for_path(path);
	g_autoptr(GFile) to = g_file_new_for_path(new);
	g_autoptr(GError) error = NULL;

	if (file_exists(copy) ||
	    (make_parent(copy) &&
	     g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &error) &&
	     rename(new, copy) == 0))
		return true;
	fprintf(stderr, "%s\n",
		text("warning: cannot keep %s as %s, so the profile needs it unchanged: %s", path,
		     copy, error ? error->message : g_strerror(errno)));
	unlink(new);
	return false;
}

void binary_keep_as(const struct binary *binary, const char *kind, const char *path)
{
	g_autoptr(GString) id = g_string_new(NULL);
	const char *folder, *link;

	for (size_t i = 0; i < binary->id_size; i++)
		g_string_append_printf(id, "%02x", binary->id[i]);
	folder = format("%s/%s", binary->name + (*binary->name == '/'), id->str);
	link = in_cache(format(".build-id/%.2s/%s", id->str, id->str + 2));
	if (file_exists(link))
		copy_once(path, format("%s/%s", link, kind));
	if (file_exists(link) || !copy_once(path, in_cache(format("%s/%s", folder, kind))))
		return;
	unlink(link);
	if (!make_parent(link) || (symlink(format("../../%s", folder), link) && errno != EEXIST))
		fprintf(stderr, "%s\n", text("warning: %s: %s", link, g_strerror(errno)));
}

/*
 * A file without a build id cannot be looked up in the cache, so the recording names its copy.
 * Returns the path to record.
 */
static const char *keep_by_contents(const char *path, Elf *elf)
{
	size_t size;
	const char *bytes = elf_rawfile(elf, &size), *copy;
	g_autofree char *sum =
		g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)bytes, size);

	copy = in_cache(format("no-build-id/%s/%s", sum, basename(path)));
	return copy_once(path, copy) ? copy : path;
}

static struct binary *find_binary(const char *name, bool *is_new)
{
	static GHashTable *known;
	struct binary *binary;

	known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
	binary = g_hash_table_lookup(known, name);
	*is_new = !binary;
	if (!binary) {
		binary = g_new0(struct binary, 1);
		binary->name = g_intern_string(name);
		g_hash_table_insert(known, (char *)binary->name, binary);
	}
	return binary;
}

const struct binary *binary_named(const char *name, bool is_kernel)
{
	struct binary *binary = find_binary(name, &(bool){ false });

	binary->is_kernel = is_kernel;
	return binary;
}

bool binary_read_id(struct binary *binary, Elf *elf)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	if (size <= 0)
		return false;
	binary->id_size = (uint8_t)min(size, MAX_BUILD_ID);
	memcpy(binary->id, id, binary->id_size);
	return true;
}

const struct binary *binary_keep(const char *path)
{
	bool is_new;
	struct binary *binary = find_binary(path, &is_new);
	g_autoptr(Elf) elf = is_new ? binary_open(path) : NULL;

	if (elf && binary_read_id(binary, elf))
		binary_keep_as(binary, "elf", path);
	else if (elf)
		binary->name = keep_by_contents(path, elf);
	return binary;
}
