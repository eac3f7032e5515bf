// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens no more of a mapped file's debug info than is needed. */
#include <errno.h>
#include <string.h>

#include "lib/api.h"
#include "lib/maps/cfi_check.h"
#include "lib/maps/file.h"
#include "lib/object/debug_search.h"
#include "lib/object/image.h"

static int open_debug_file(const struct mapped_file *file)
{
	char found[PATH_MAX];
	int fd = debug_search(file->elf, file->path, file->debug_path, DEBUG_INFO, found);

	return fd >= 0 ?
		       fd :
		       debug_search(file->elf, file->path, file->debug_path, SYMBOLS_OR_CFI, found);
}

/*
 * Not dwfl_standard_find_debuginfo(), which may stall an unwind on a debuginfod download, and
 * leaves the file in the module, which then misplaces all symbols. A link without a checksum asks
 * for the dwz file, which holds neither symbols nor CFI.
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
