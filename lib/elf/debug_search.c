// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Looks for a debug file by build id, then by name, in the places that gdb, libdwfl and perf use.
 */
#include "lib/elf/debug_search.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/expansion.h"
#include "lib/elf/image.h"
#include "lib/files/unpack.h"

#define MAX_BUILD_ID 64

struct search {
	const char *folders;
	enum debug_content content;
	const uint8_t *id;
	size_t id_size;
	const char *link; /* or NULL */
	GElf_Word crc;
	struct stat own; /* a debuglink may have the name of the file itself */
	char *found;
	int fd;
	struct dws_error why;
	bool why_is_of_file; /* and not of a folder on the way to one */
};

/* The link's checksum takes a read of the whole file, so a build id goes first. */
static bool is_same_build(const struct search *search, Elf *elf)
{
	const void *bytes;
	size_t size;

	if (search->id_size)
		return dwelf_elf_gnu_build_id(elf, &bytes) == (ssize_t)search->id_size &&
		       memcmp(bytes, search->id, search->id_size) == 0;
	bytes = elf_rawfile(elf, &size);
	return bytes && libdeflate_crc32(0, bytes, size) == search->crc;
}

/* A stripped copy is of the same build too. */
static bool has_content(Elf *elf, enum debug_content content)
{
	if (content == DEBUG_INFO)
		return elf_section_named(elf, ".debug_info") ||
		       elf_section_named(elf, ".zdebug_info");
	return elf_section_named(elf, ".symtab") || elf_section_named(elf, ".debug_frame");
}

/* Fails with -ENOENT for a file that is not worth a word. */
static int check_elf(const struct search *search, Elf *elf, struct dws_error *why)
{
	const char *path = search->found;
	size_t sections = 0, size = 0;
	const uint8_t *bytes = (const uint8_t *)elf_rawfile(elf, &size);

	if (!bytes && errno == ENOMEM)
		return fail(why, -ENOMEM, "%s: out of memory", path);
	if (bytes && is_packed(bytes, size))
		return fail(why, -ENOEXEC, "%s is compressed as a whole; decompress it", path);
	if (elf_kind(elf) != ELF_K_ELF)
		return fail(why, -ENOEXEC, "%s: damaged, or not an ELF file", path);
	if (elf_getshdrnum(elf, &sections) || !sections)
		return fail(why, -ENOEXEC, "%s: truncated or damaged", path);
	if (!is_same_build(search, elf))
		return fail(why, -ESTALE, "%s is of another build%s", path,
			    search->id_size ? "" : ", or damaged: its checksum differs");
	if (inflates_too_far(elf))
		return fail(why, -EFBIG, "%s: " INFLATES_TOO_FAR, path);
	return has_content(elf, search->content) ? 0 : -ENOENT;
}

static int check_file(const struct search *search, int fd, struct dws_error *why)
{
	struct stat status;
	int result;
	Elf *elf;

	if (fstat(fd, &status) ||
	    (status.st_dev == search->own.st_dev && status.st_ino == search->own.st_ino))
		return -ENOENT;
	errno = 0;
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	result = check_elf(search, elf, why);
	elf_end(elf);
	return result;
}

/* The first file is the likeliest, but a shortage may have hidden the right one. */
static void keep_reason(struct search *search, const struct dws_error *why)
{
	bool of_file = is_shortage(why->code) || !access(search->found, F_OK);

	if (search->why.code && !is_shortage(why->code) && (search->why_is_of_file || !of_file))
		return;
	search->why = *why;
	search->why_is_of_file = of_file;
	if (!of_file)
		error_set(&search->why, why->code,
			  "none was found, but one place is out of reach: %s", why->message);
}

static printf_like(2, 3) void try_path(struct search *search, const char *format, ...)
{
	struct dws_error why;
	va_list args;
	int fd, result;

	if (search->fd >= 0)
		return;
	va_start(args, format);
	vsnprintf(search->found, PATH_MAX, format, args);
	va_end(args);
	fd = open_regular_file(search->found, &why);
	result = fd < 0 ? fd : check_file(search, fd, &why);
	if (!result)
		search->fd = fd;
	else if (fd >= 0)
		close(fd);
	if (result && !is_absent(result))
		keep_reason(search, &why);
}

static void try_debug_folders(struct search *search, const char *place, const char *name)
{
	for (const char *folder = search->folders; *folder;) {
		int length = (int)strcspn(folder, ":");

		if (length)
			try_path(search, "%.*s/%s%s", length, folder, place, name);
		folder += length + (folder[length] == ':');
	}
}

/* An entry of the debug path may be the debug file itself. */
static void try_listed_files(struct search *search)
{
	for (const char *entry = search->folders; *entry;) {
		int length = (int)strcspn(entry, ":");
		char path[PATH_MAX];
		struct stat status;

		snprintf(path, sizeof(path), "%.*s", length, entry);
		if (!stat(path, &status) && !S_ISDIR(status.st_mode))
			try_path(search, "%s", path);
		entry += length + (entry[length] == ':');
	}
}

static void try_build_id(struct search *search)
{
	char place[sizeof(".build-id//") + 2 * MAX_BUILD_ID], *end = stpcpy(place, ".build-id/");
	char real[PATH_MAX];

	if (search->id_size < 2 || search->id_size > MAX_BUILD_ID)
		return;
	for (size_t i = 0; i < search->id_size; i++)
		end += sprintf(end, "%02x%s", search->id[i], i ? "" : "/");
	try_debug_folders(search, place, ".debug");
	try_debug_folders(search, place, "/debug"); /* as in perf's cache */
	/* That is a symbolic link, and a relative dwz link counts from where it leads. */
	if (search->fd >= 0 && realpath(search->found, real))
		memcpy(search->found, real, strlen(real) + 1);
}

/* For /usr/bin/x, a debug folder may have it in usr/bin/, in bin/, or at its top. */
static void try_name(struct search *search, const char *path, const char *name)
{
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*s", (int)(basename(path) - path), path);
	try_path(search, "%s%s", folder, name);
	try_path(search, "%s.debug/%s", folder, name);
	for (const char *slash = folder; (slash = strchr(slash, '/'));)
		try_debug_folders(search, ++slash, name);
}

/* Without a link, only a build id can vouch for a file of a likely name. */
static void try_names(struct search *search, const char *path)
{
	char usual[PATH_MAX];

	if (search->link && !strstr(search->link, "../")) {
		try_name(search, path, search->link);
	} else if (search->id_size) {
		const char *name = basename(path), *packed = strstr(name, ".ko.");
		int length = (int)(packed ? (size_t)(packed - name) + strlen(".ko") : strlen(name));

		snprintf(usual, sizeof(usual), "%.*s.debug", length, name);
		try_name(search, path, usual);
		usual[length] = '\0';
		try_name(search, path, usual);
	}
}

int debug_search(Elf *elf, const char *path, const char *folders, enum debug_content content,
		 char found[PATH_MAX], struct dws_error *why)
{
	struct search search = { .folders = folders, .content = content, .found = found, .fd = -1 };
	ssize_t id_size = dwelf_elf_gnu_build_id(elf, (const void **)&search.id);
	char real[PATH_MAX];

	search.id_size = (size_t)max(id_size, 0);
	search.link = dwelf_elf_gnu_debuglink(elf, &search.crc);
	/* An image, such as the vDSO, is in no folder. */
	if (stat(path, &search.own) || !realpath(path, real))
		path = NULL;
	try_build_id(&search);
	if (path)
		try_names(&search, path);
	if (path && strcmp(path, real) != 0)
		try_names(&search, real);
	if (search.id_size || search.link)
		try_listed_files(&search);
	if (why)
		*why = search.fd < 0 ? search.why : (struct dws_error){};
	return search.fd;
}
