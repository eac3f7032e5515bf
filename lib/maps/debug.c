// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens no more of a mapped file's debug info than is needed. */
#include <errno.h>
#include <string.h>

#include "lib/api.h"
#include "lib/maps/cfi_check.h"
#include "lib/maps/file.h"
#include "lib/elf/debug_search.h"
#include "lib/files/expansion.h"
#include "lib/object/object.h"

/* Opens @debug_elf, unless that was tried. False when memory runs out; a later call tries again. */
static bool open_debug_file(struct mapped_file *file)
{
	struct elf_file *debug = &file->debug_elf;
	struct dws_error why;

	if (file->tried_debug_elf)
		return true;
	if (debug_search(&file->elf, file->debug_path, DEBUG_INFO, debug, &why) ||
	    (!is_shortage(why.code) &&
	     debug_search(&file->elf, file->debug_path, SYMBOLS_OR_CFI, debug, &why)))
		watch_file(&file->watched, &file->arena, debug->path, debug->identity.stamp);
	else if (why.code && why.code != -ENOMEM && !file->debug_problem)
		file->debug_problem = arena_format(&file->arena, "%s", why.message);
	if (why.code == -ENOMEM || file->arena.failed) {
		file->arena.failed = false;
		elf_file_close(debug);
		return false;
	}
	elf_file_drop_fd(debug);
	file->tried_debug_elf = !is_shortage(why.code);
	return true;
}

/*
 * This replaces dwfl_standard_find_debuginfo(), which may stall an unwind on a debuginfod download,
 * and which leaves the file in the module, where it misplaces all symbols. A link without a
 * checksum is a request for the dwz file, which holds neither symbols nor CFI.
 */
int file_find_debug(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		    const char *path, const char *link, GElf_Word crc, char **found)
{
	struct mapped_file *file = *userdata;
	const struct elf_file *debug = &file->debug_elf;
	struct stamp stamp;

	(void)module, (void)name, (void)base, (void)path, (void)found;
	if (link && !crc)
		return -1;
	file->lacks_memory |= !open_debug_file(file);
	if (!debug->path)
		return -1;
	file->lent_debug_file =
		lend(open_expected(debug->path, false, &debug->identity, &stamp, NULL));
	return max(file->lent_debug_file.fd, -1);
}

/* libdwfl reveals the handle of a debug file only as the file that a symbol came from. */
bool file_find_symbols(struct mapped_file *file)
{
	Elf *home = NULL;
	GElf_Addr address;
	GElf_Sym symbol;

	if (!file->elf.has_symbols && !open_debug_file(file))
		return false;
	errno = 0;
	if (dwfl_module_getsymtab(file->module) < 0 && errno == ENOMEM)
		file->lacks_memory = true;
	dwfl_module_getsym_info(file->module, 0, &symbol, &address, NULL, &home, NULL);
	if (home && home != file->elf.handle)
		lent_take_back(&file->lent_debug_file, home);
	return !file->lacks_memory;
}

static bool has_debug_frame(Elf *elf)
{
	return elf_section_named(elf, ".debug_frame") || elf_section_named(elf, ".zdebug_frame");
}

/* Renames the section by dropping its leading dot, in our private copy of the headers. */
void file_hide_mini_debug_info(struct mapped_file *file)
{
	elf_for_each_section(section, file->elf.handle) {
		if (strcmp(section.name, ".gnu_debugdata") != 0)
			continue;
		section.header.sh_name++;
		gelf_update_shdr(section.scn, &section.header);
		file->packed_mini = file->packed_mini ?: section.scn;
	}
}

int file_mini_debug_info(struct mapped_file *file, Elf **mini)
{
	int fd;

	file_hide_mini_debug_info(file);
	fd = file->packed_mini ? open_mini_debug_info(file->elf.handle, file->packed_mini) :
				 -ENOENT;
	if (fd == -ENOMEM || (fd >= 0 && elf_file_adopt(&file->mini, file->path, fd, NULL)))
		return -ENOMEM;
	file->packed_mini = NULL;
	elf_file_drop_fd(&file->mini);
	*mini = file->mini.header.e_machine == file->elf.header.e_machine ? file->mini.handle :
									    NULL;
	return 0;
}

uint64_t file_bias_of(const struct mapped_file *file, Elf *debug)
{
	GElf_Shdr ours, theirs;

	if (!gelf_getshdr(elf_section_named(file->elf.handle, ".text"), &ours) ||
	    !gelf_getshdr(elf_section_named(debug, ".text"), &theirs))
		return 0;
	return ours.sh_addr - theirs.sh_addr;
}

/* Changes the type of each debug section but the CFI's, in our private copy of the headers. */
static void retype_debug_sections(Elf *elf, GElf_Word from, GElf_Word to)
{
	elf_for_each_section(section, elf) {
		const char *name = strstr(section.name, "debug_");

		if (section.header.sh_type != from || !name || strcmp(name, "debug_frame") == 0)
			continue;
		section.header.sh_type = to;
		gelf_update_shdr(section.scn, &section.header);
	}
}

/*
 * libdw decompresses every debug section that has contents, so the others are marked as SHT_NOBITS
 * while it opens the file.
 */
static void open_debug_frame(struct mapped_file *file, Elf *elf)
{
	retype_debug_sections(elf, SHT_PROGBITS, SHT_NOBITS);
	file->debug_frame = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	retype_debug_sections(elf, SHT_NOBITS, SHT_PROGBITS);
	file->debug_frame_bias = file_bias_of(file, elf);
	if (!debug_frame_is_safe(elf)) {
		dwarf_end(file->debug_frame);
		file->debug_frame = NULL;
	}
}

/* Android keeps .debug_frame inside .gnu_debugdata. */
int file_debug_frame(struct mapped_file *file, Dwarf_CFI **cfi)
{
	if (!file->tried_debug_frame) {
		const bool has_own = has_debug_frame(file->elf.handle);
		Elf *elf;

		if (!has_own && !open_debug_file(file))
			return -ENOMEM;
		elf = has_own ? file->elf.handle : file->debug_elf.handle;
		if (!has_debug_frame(elf) && file_mini_debug_info(file, &elf))
			return -ENOMEM;
		if (elf && (elf != file->mini.handle || elf_section_named(elf, ".debug_frame")))
			open_debug_frame(file, elf);
		file->tried_debug_frame = true;
	}
	*cfi = dwarf_getcfi(file->debug_frame);
	return 0;
}

int file_object(struct mapped_file *file, const struct dws_files *files, struct dws_object **object)
{
	const struct dws_object_options options = { .size = sizeof(options),
						    .debug_path = files->debug_path };
	struct dws_error error;
	const bool is_new = !file->tried_object && !file->image;
	int result = 0;

	if (is_new && !file->elf.has_debug_info && !open_debug_file(file))
		return -ENOMEM;
	if (is_new && (file->elf.has_debug_info || file->debug_elf.has_debug_info))
		result = object_open(file->path, &file->elf.identity, &options, &file->object,
				     &error);
	*object = file->object;
	if (result && result != -ENOMEM)
		file->debug_problem = arena_format(&file->arena, "%s", error.message);
	if (result == -ENOMEM || file->arena.failed)
		return -ENOMEM;
	file->tried_object = true;
	if (result && files->warn)
		files->warn(error.message, files->context);
	return 0;
}
