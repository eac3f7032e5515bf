// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Looks for a debug file by build id, then by name, where gdb, libdwfl and perf do. */
#include "lib/elf/debug_search.h"

#include <libdeflate.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/expansion.h"
#include "lib/files/places.h"
#include "lib/files/unpack.h"

struct search {
	const struct elf_file *file;
	const char *folders;
	enum debug_content content;
	struct stat own;	/* a debuglink may have the name of the file itself */
	struct elf_file *found; /* closed until one is */
	struct dws_error why;
	bool why_is_of_file; /* and not of a folder on the way to one */
};

/* The link's checksum takes a read of the whole file, so a build id goes first. */
static bool is_same_build(const struct elf_file *file, const struct elf_file *debug)
{
	if (file->id_size)
		return debug->id_size == file->id_size &&
		       memcmp(debug->id, file->id, file->id_size) == 0;
	return debug->bytes && libdeflate_crc32(0, debug->bytes, debug->size) == file->link_crc;
}

/* A stripped copy is of the same build too. */
static bool has_content(const struct elf_file *debug, enum debug_content content)
{
	if (content == DEBUG_INFO)
		return debug->has_debug_info;
	return elf_section_named(debug->handle, ".symtab") ||
	       elf_section_named(debug->handle, ".debug_frame");
}

/* Fails with -ENOENT for a file that is not worth a word. */
static int check(const struct search *search, const struct elf_file *debug, struct dws_error *why)
{
	const struct stamp *stamp = &debug->identity.stamp;
	const char *path = debug->path;

	if (stamp->device == search->own.st_dev && stamp->inode == search->own.st_ino)
		return -ENOENT;
	if (debug->bytes && is_packed(debug->bytes, debug->size))
		return fail(why, -ENOEXEC, "%s is compressed as a whole; decompress it", path);
	if (!debug->is_elf)
		return fail(why, -ENOEXEC, "%s: damaged, or not an ELF file", path);
	if (!debug->section_count)
		return fail(why, -ENOEXEC, "%s: truncated or damaged", path);
	if (!is_same_build(search->file, debug))
		return fail(why, -ESTALE, "%s is of another build%s", path,
			    search->file->id_size ? "" : ", or damaged: its checksum differs");
	if (debug->inflates_too_far)
		return fail(why, -EFBIG, "%s: " INFLATES_TOO_FAR, path);
	return has_content(debug, search->content) ? 0 : -ENOENT;
}

/* The first file is the likeliest, but a shortage may have hidden the right one. */
static void keep_reason(struct search *search, const char *path, const struct dws_error *why)
{
	bool of_file = is_shortage(why->code) || !access(path, F_OK);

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
	char path[PATH_MAX];
	va_list args;
	int result;

	if (search->found->path)
		return;
	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	result = elf_file_open(search->found, path, false, NULL, &why) ?:
			 check(search, search->found, &why);
	if (result)
		elf_file_close(search->found);
	if (result && !is_absent(result))
		keep_reason(search, path, &why);
}

/* An entry of the debug path may be the debug file itself. */
static void try_listed_files(struct search *search)
{
	char path[PATH_MAX];
	struct stat status;

	for (const char *rest = search->folders; next_folder(&rest, path);)
		if (!stat(path, &status) && !S_ISDIR(status.st_mode))
			try_path(search, "%s", path);
}

static void try_build_id(struct search *search, const char *suffix)
{
	char folder[PATH_MAX], path[PATH_MAX];

	for (const char *rest = search->folders; next_folder(&rest, folder);)
		if (build_id_path(path, folder, search->file->id, search->file->id_size, suffix))
			try_path(search, "%s", path);
}

/* A path by build id is a symbolic link, and a relative dwz link counts from where it leads. */
static void follow_links(struct elf_file *found)
{
	char *real = found->path ? realpath(found->path, NULL) : NULL;

	if (!real)
		return;
	free(found->path);
	found->path = real;
}

/* perf's cache has a folder at each file's path. */
static void try_below(struct search *search, const char *root, const char *folder, const char *name)
{
	char path[PATH_MAX];
	struct stat status;

	if (snprintf(path, sizeof(path), "%s%s%s", root, folder, name) < PATH_MAX &&
	    (stat(path, &status) || !S_ISDIR(status.st_mode)))
		try_path(search, "%s", path);
}

/* For /usr/bin/x, a debug folder may have it in usr/bin/, in bin/, or at its top. */
static void try_name(struct search *search, const char *path, const char *name)
{
	char folder[PATH_MAX], root[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*s", (int)(basename(path) - path), path);
	try_path(search, "%s%s", folder, name);
	try_path(search, "%s.debug/%s", folder, name);
	for (const char *slash = folder; (slash = strchr(slash, '/')); slash++)
		for (const char *rest = search->folders; next_folder(&rest, root);)
			try_below(search, root, slash, name);
}

/* Without a link, only a build id can vouch for a file of a likely name. */
static void try_names(struct search *search, const char *path)
{
	const char *link = search->file->link, *name = basename(path);
	const int length = unpacked_length(name);
	char usual[PATH_MAX];

	if (link && !strstr(link, "../")) {
		try_name(search, path, link);
	} else if (search->file->id_size) {
		snprintf(usual, sizeof(usual), "%.*s.debug", length, name);
		try_name(search, path, usual);
		usual[length] = '\0';
		try_name(search, path, usual);
	}
}

bool debug_search(const struct elf_file *file, const char *folders, enum debug_content content,
		  struct elf_file *found, struct dws_error *why)
{
	struct search search = { file, folders, content, .found = found };
	const char *path = file->path;
	char real[PATH_MAX];

	*found = (struct elf_file){};
	/* An image, such as the vDSO, is in no folder. */
	if (stat(path, &search.own) || !realpath(path, real))
		path = NULL;
	try_build_id(&search, ".debug");
	try_build_id(&search, "/debug"); /* as in perf's cache */
	follow_links(found);
	if (path)
		try_names(&search, path);
	if (path && strcmp(path, real) != 0)
		try_names(&search, real);
	if (file->id_size || file->link)
		try_listed_files(&search);
	*why = found->path ? (struct dws_error){} : search.why;
	return found->path;
}
