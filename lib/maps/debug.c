// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a mapped file's debug file, and opens no more of its debug info than is needed. */
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/maps/cfi_check.h"
#include "lib/maps/file.h"
#include "lib/object/expansion.h"
#include "lib/object/image.h"

#define MAX_BUILD_ID 64

static bool has_build_id_of(int fd, Elf *main)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *wanted, *found;
	ssize_t size = dwelf_elf_gnu_build_id(main, &wanted);
	bool same = elf && size > 0 && dwelf_elf_gnu_build_id(elf, &found) == size &&
		    memcmp(wanted, found, (size_t)size) == 0 && !inflates_too_far(elf);

	elf_end(elf);
	return same;
}

/* A descriptor if the file at @path is of the same build; else -1. */
static int open_same_build(const struct mapped_file *file, const char *path)
{
	int fd = strcmp(path, file->path) == 0 ? -1 : open_regular_file(path, NULL);

	if (fd < 0)
		return -1;
	if (has_build_id_of(fd, file->elf))
		return fd;
	close(fd);
	return -1;
}

/* libdwfl's own search leaves the file in the module, which then misplaces all symbols. */
static int open_by_build_id(const struct mapped_file *file)
{
	const uint8_t *id;
	ssize_t size = dwelf_elf_gnu_build_id(file->elf, (const void **)&id);
	char hex[2 * MAX_BUILD_ID + 1], path[PATH_MAX];
	int fd = -1;

	if (size < 2 || size > MAX_BUILD_ID)
		return -1;
	for (ssize_t i = 0; i < size; i++)
		sprintf(hex + 2 * i, "%02x", id[i]);
	for (const char *folder = file->debug_path; fd < 0 && *folder;) {
		size_t length = strcspn(folder, ":");

		snprintf(path, sizeof(path), "%.*s/.build-id/%.2s/%s.debug", (int)length, folder,
			 hex, hex + 2);
		fd = open_same_build(file, path);
		folder += length + (folder[length] == ':');
	}
	return fd;
}

/* Where gdb looks for the file that .gnu_debuglink names: beside the program, and in .debug. */
static int open_by_debuglink(const struct mapped_file *file)
{
	static const char *const folders[] = { "", ".debug/" };
	const char *slash = strrchr(file->path, '/');
	int length = slash ? (int)(slash - file->path) + 1 : 0, fd = -1;
	GElf_Word crc;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &crc);

	for (size_t i = 0; link && fd < 0 && i < ARRAY_SIZE(folders); i++) {
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "%.*s%s%s", length, file->path, folders[i], link);
		fd = open_same_build(file, path);
	}
	return fd;
}

static int open_debug_file(const struct mapped_file *file)
{
	int fd = open_by_build_id(file);

	return fd < 0 ? open_by_debuglink(file) : fd;
}

/*
 * Not dwfl_standard_find_debuginfo(), which may stall an unwind on a debuginfod download. A link
 * without a checksum asks for the dwz file, which holds neither symbols nor CFI.
 */
int file_find_debug(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		    const char *path, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)name, (void)base, (void)path, (void)found;
	return link && !crc ? -1 : open_debug_file(*userdata);
}

/* NULL if there is none. */
static Elf *separate_debug_file(struct mapped_file *file)
{
	int fd = file->debug_elf ? -1 : open_debug_file(file);

	if (fd >= 0)
		file->debug_elf = map_and_close(fd);
	return file->debug_elf;
}

/* The file itself or its debug file, whichever has the section; or NULL. */
static Elf *holder_of(struct mapped_file *file, const char *name, const char *old_name)
{
	Elf *elf = file->elf;

	if (elf_section_named(elf, name) || elf_section_named(elf, old_name))
		return elf;
	elf = separate_debug_file(file);
	return elf && (elf_section_named(elf, name) || elf_section_named(elf, old_name)) ? elf :
											   NULL;
}

/* Changes the type of each debug section but the CFI's, in our private copy of the headers. */
static void retype_debug_sections(Elf *elf, GElf_Word from, GElf_Word to)
{
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name;

		if (!gelf_getshdr(section, &header) || header.sh_type != from)
			continue;
		name = strstr(elf_strptr(elf, names, header.sh_name) ?: "", "debug_");
		if (!name || strcmp(name, "debug_frame") == 0)
			continue;
		header.sh_type = to;
		gelf_update_shdr(section, &header);
	}
}

/* libdw decompresses all debug sections that it sees, and passes over those without contents. */
Dwarf_CFI *file_debug_frame(struct mapped_file *file)
{
	Elf *elf =
		file->tried_debug_frame ? NULL : holder_of(file, ".debug_frame", ".zdebug_frame");

	file->tried_debug_frame = true;
	if (elf) {
		retype_debug_sections(elf, SHT_PROGBITS, SHT_NOBITS);
		file->debug_frame = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
		retype_debug_sections(elf, SHT_NOBITS, SHT_PROGBITS);
	}
	if (elf && !debug_frame_is_safe(elf)) {
		dwarf_end(file->debug_frame);
		file->debug_frame = NULL;
	}
	return dwarf_getcfi(file->debug_frame);
}

int file_object(struct mapped_file *file, const struct dws_files *files, struct dws_object **object)
{
	const struct dws_object_options options = { .size = sizeof(options),
						    .debug_path = files->debug_path };
	struct dws_error error;
	int result = 0;

	if (!file->tried_object && !file->image && holder_of(file, ".debug_info", ".zdebug_info"))
		result = dws_object_open(file->path, &options, &file->object, &error);
	*object = file->object;
	if (result == -ENOMEM)
		return result;
	file->tried_object = true;
	if (result && files->warn)
		files->warn(error.message, files->context);
	return 0;
}
