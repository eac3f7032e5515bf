// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gives libdwfl an image's debug info, and refuses what libdw would silently read as empty. */
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/elf/debug_search.h"
#include "lib/elf/image.h"
#include "lib/files/expansion.h"
#include "lib/files/places.h"
#include "lib/elf/linked.h"
#include "lib/elf/unplace.h"

/* A file without addresses of its own is laid out here, so that no small number is an address. */
#define LOAD_BASE 0x10000

/* libdw decompresses sections in place, so a section that is still compressed has defeated it. */
static bool is_still_compressed(Elf *elf)
{
	GElf_Shdr shdr;

	return gelf_getshdr(elf_section_named(elf, ".debug_info"), &shdr) &&
	       (shdr.sh_flags & SHF_COMPRESSED);
}

static int explain_absence(const struct image *image, struct dws_error *error)
{
	const char *cause = dwfl_errmsg(-1);
	const char *debug_file = NULL;

	if (is_shortage(image->passed_over.code))
		return fail(error, image->passed_over.code, "%s: cannot read its debug file: %s",
			    image->path, image->passed_over.message);
	if (is_still_compressed(image->elf))
		return fail(error, -ENOTSUP,
			    "%s: libdw %s cannot decompress its debug info (zstd, or damaged); "
			    "try objcopy --decompress-debug-sections",
			    image->path, dwfl_version(NULL));
	dwfl_module_info(image->module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
	if ((debug_file && !image->passed_over.code) ||
	    elf_section_named(image->elf, ".debug_info"))
		return fail(error, -ENOEXEC, "%s: cannot read the debug info in %s: %s",
			    image->path, debug_file ?: "it", cause);
	if (image->passed_over.code)
		return fail(error, -ENODATA,
			    "%s: no debug info, as its debug file cannot be used: %s", image->path,
			    image->passed_over.message);
	return fail(error, -ENODATA,
		    "%s: no debug info: it is stripped or was built without -g, and no separate "
		    "debug file was found",
		    image->path);
}

/* Before linking, each type unit is in a section group, and libdw ignores sections in groups. */
static bool has_grouped_units(Elf *elf)
{
	elf_for_each_section(section, elf)
		if ((section.header.sh_flags & SHF_GROUP) &&
		    (strcmp(section.name, ".debug_info") == 0 ||
		     strcmp(section.name, ".debug_types") == 0))
			return true;
	return false;
}

/* If libdwfl found no dwz file, libdw takes any file of the right name, so check its build id. */
static int check_dwz_part(const struct image *image, struct dws_error *error)
{
	const void *wanted, *id;
	struct dws_error why;
	const char *name;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(image->dwarf, &name, &wanted);

	if (size <= 0 ||
	    (dwelf_elf_gnu_build_id(dwarf_getelf(dwarf_getalt(image->dwarf)), &id) == size &&
	     memcmp(id, wanted, (size_t)size) == 0))
		return 0;
	if (explain_dwz_file(image, name, &why))
		return fail(error, is_shortage(why.code) ? why.code : -ENODATA,
			    "%s: its debug info needs a dwz file that cannot be used: %s",
			    image->path, why.message);
	return fail(error, -ENODATA, "%s: its debug info needs the dwz file %s, which is missing",
		    image->path, name);
}

static int check_other_parts(const struct image *image, struct dws_error *error)
{
	if (image->relocatable && has_grouped_units(dwarf_getelf(image->dwarf)))
		return fail(
			error, -ENOTSUP,
			"%s: libdw cannot read type units before the link; give the linked file",
			image->path);
	if (elf_section_named(dwarf_getelf(image->dwarf), ".debug_sup"))
		return fail(error, -ENOTSUP,
			    "%s: libdw cannot read the supplementary file that dwz -5 writes",
			    image->path);
	return check_dwz_part(image, error);
}

/*
 * Before libdw has read a separate debug file, libdwfl reveals its handle only as the file that a
 * symbol came from. libdwfl inflates the sections of a relocatable file itself, to patch them.
 */
static bool inflate_debug_info(struct image *image)
{
	Dwarf_Addr bias;
	Elf *elf = dwfl_module_getelf(image->module, &bias);
	const struct lent *file = &image->lent_file;
	GElf_Sym symbol;

	if (image->relocatable)
		return true;
	if (!elf_section_named(elf, ".debug_info")) {
		dwfl_module_getsym_info(image->module, 0, &symbol, &bias, NULL, &elf, NULL);
		file = &image->lent_debug_file;
	}
	if (file->open)
		passing_map(&image->passing, elf, file->fd);
	return inflate_sections(&image->packed, elf, image->deferred);
}

/*
 * A linker script can give a section of a relocatable file an address, as the script for kernel
 * modules does. libdwfl leaves such a section there, on top of those that it lays out, so this
 * function moves it past the end of the module.
 */
static void move_fixed_sections(struct image *image)
{
	Dwarf_Addr bias, end = 0;
	Elf *placed = NULL;
	GElf_Shdr shdr;
	GElf_Sym symbol;

	/* dwfl_module_getelf() would apply the relocations first. */
	dwfl_module_getsym_info(image->module, 0, &symbol, &bias, NULL, &placed, NULL);
	dwfl_module_info(image->module, NULL, NULL, &end, NULL, NULL, NULL, NULL);
	for (Elf_Scn *scn = NULL; (scn = next_loaded_section(image->elf, scn, &shdr));) {
		if (!shdr.sh_addr)
			continue;
		shdr.sh_addr = (end + IMPORT_SPACING) & -IMPORT_SPACING;
		end = shdr.sh_addr + shdr.sh_size;
		gelf_update_shdr(elf_getscn(placed, elf_ndxscn(scn)), &shdr);
	}
}

/*
 * Takes over @fd, of the debug file at *@path. For a relocatable file, the section addresses are
 * cleared, since libdwfl lays out only the sections that have none. If the file is refused, *@path
 * is freed, or libdwfl would open it by that path.
 */
static int fit_debug_file(struct image *image, int fd, char **path)
{
	if (!image->relocatable)
		return fd;
	if (fd >= 0 && !has_same_sections(image->elf, fd)) {
		error_set(&image->refusal, -ENOEXEC, "its debug file %s has other sections",
			  *path ?: "");
		close(fd);
	} else if (fd >= 0) {
		fd = unplace_sections(fd);
		if (fd >= 0)
			return fd;
		error_set(&image->refusal, -ENOMEM, "out of memory");
	}
	free(*path);
	*path = NULL;
	return -1;
}

/* Returns the descriptor for libdwfl. *@path is NULL for a file from debuginfod. */
static int take_debug_file(struct image *image, int fd, char **path)
{
	if (*path && lend(fd).open)
		watch_file(&image->files, &image->arena, *path, stamp_of(fd));
	fd = *path ? fit_debug_file(image, fd, path) : fd;
	image->lent_debug_file = lend(fd);
	return fd;
}

/*
 * libdwfl's search leaves its handle of the dwz file in the module. So this function withholds the
 * name and the descriptor, which libdwfl does not need and would keep open until it ends.
 */
static int take_dwz_file(struct image *image, int fd, char **path)
{
	if (!*path || !lend(fd).open)
		return fd;
	watch_file(&image->files, &image->arena, *path, stamp_of(fd));
	image->dwz_fd = fd;
	free(*path);
	*path = NULL;
	return -1;
}

/*
 * libdwfl calls this for the debug file, and then again for the dwz file. We leave three things to
 * libdwfl's own search: the dwz file, a debug file that is compressed as a whole, and debuginfod.
 */
static int find_debug_file(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word crc, char **found)
{
	struct image *image = *userdata;
	struct elf_file debug;
	Dwarf_Addr bias;
	bool for_dwz;
	int fd;

	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	for_dwz = bias != (Dwarf_Addr)-1;
	/* libdwfl asks again for a file that it could not read, and would leak the first name. */
	free(*found);
	*found = NULL;
	if (!for_dwz && debug_search(&image->file, image->debug_path, DEBUG_INFO, &debug,
				     &image->passed_over)) {
		*found = debug.path;
		debug.path = NULL;
		return take_debug_file(image, elf_file_into_fd(&debug), found);
	}
	/* With no link and no build id, libdwfl would take a likely name from any build. */
	if (!link && !image->file.id_size)
		return -1;
	if ((for_dwz ? check_dwz_file : check_debug_file)(path ?: image->path, link,
							  &image->refusal))
		return -1;
	/* Only debuginfod is left, and loading its client takes longer than a short report. */
	if (!link && !image->passed_over.code && !getenv("DEBUGINFOD_URLS"))
		return -1;
	fd = dwfl_standard_find_debuginfo(module, userdata, name, base, path, link, crc, found);
	if (for_dwz)
		return take_dwz_file(image, fd, found);
	if (fd < 0)
		return fd;
	if (image->relocatable && *found) {
		close(fd);
		fd = open_expected(*found, true, NULL, &(struct stamp){}, &image->refusal);
	}
	return take_debug_file(image, fd, found);
}

/*
 * Spells libdwfl's search path. Its first two entries stand for the file's own folder and .debug in
 * it. The others are made absolute, since libdwfl takes a relative folder as relative to the file,
 * and does not search it by build id.
 */
static char *folders_for_dwfl(struct arena *arena, const char *folders)
{
	char *list = arena_format(arena, ":.debug"), folder[PATH_MAX];

	while (list && next_folder(&folders, folder)) {
		cleanup_free char *absolute = realpath(folder, NULL);

		if (absolute)
			list = arena_format(arena, "%s:%s", list, absolute);
	}
	return list;
}

/* dwfl_report_offline() would close the file, whose descriptor tells libdw where .dwo files are. */
static int report_module(struct image *image, struct dws_error *error)
{
	int fd = fcntl(image->file.fd, F_DUPFD_CLOEXEC, 0);
	GElf_Shdr first;
	bool no_memory;

	if (fd < 0)
		return fail(error, -errno, "%s: %m", image->path);
	/* If the first loaded section has an address, libdwfl would shift the whole file. */
	if (image->relocatable && next_loaded_section(image->elf, NULL, &first) && first.sh_addr)
		fd = unplace_sections(fd);
	if (fd < 0)
		return fail(error, fd, "%s: %s", image->path, strerror(-fd));
	errno = 0;
	image->dwfl = dwfl_begin(&image->callbacks);
	image->module = image->dwfl ?
				dwfl_report_elf(image->dwfl, "", image->path, fd, LOAD_BASE, true) :
				NULL;
	no_memory = errno == ENOMEM;
	if (image->module) {
		image->lent_file = lend(fd);
		return dwfl_report_end(image->dwfl, NULL, NULL);
	}
	close(fd);
	return no_memory ? fail(error, -ENOMEM, "%s: out of memory", image->path) :
			   fail(error, -ENOEXEC, "%s: %s", image->path, dwfl_errmsg(-1));
}

static bool has_units(Dwarf *dwarf)
{
	Dwarf_CU *unit;

	return !dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL);
}

int image_open_debug_info(struct image *image, struct dws_error *error)
{
	Dwarf_Addr bias;
	void **userdata;
	int result;

	image->dwfl_folders = folders_for_dwfl(&image->arena, image->debug_path);
	if (image->arena.failed)
		return fail(error, -ENOMEM, "%s: out of memory", image->path);
	image->callbacks = (Dwfl_Callbacks){
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = find_debug_file,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = &image->dwfl_folders,
	};
	result = report_module(image, error);
	if (result)
		return result;
	dwfl_module_info(image->module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
	*userdata = image;
	if (image->relocatable)
		move_fixed_sections(image);
	if (!inflate_debug_info(image))
		return fail(error, -ENOMEM, "%s: out of memory", image->path);
	errno = 0;
	image->dwarf = dwfl_module_getdwarf(image->module, &bias);
	if (!image->dwarf && errno == ENOMEM)
		return fail(error, -ENOMEM, "%s: out of memory", image->path);
	if (image->refusal.code)
		return fail(error, image->refusal.code, "%s: %s", image->path,
			    image->refusal.message);
	if (!image->dwarf || (!image->deferred && !has_units(image->dwarf)))
		return explain_absence(image, error);
	return check_other_parts(image, error);
}

static bool has_skeletons(const struct image *image)
{
	Dwarf_CU *unit = NULL;
	uint8_t type = 0;
	size_t tally = 0;

	while (type != DW_UT_skeleton &&
	       !dwarf_get_units(image->dwarf, unit, &unit, NULL, &type, NULL, NULL))
		passing_visit(&image->passing, &tally, 0);
	return type == DW_UT_skeleton;
}

/*
 * Notes which file has the skeleton units. A separate debug file is second in @files. It cannot be
 * confused with a dwz file, since split units use none.
 */
static void note_skeletons(struct image *image)
{
	Dwarf_Addr bias;
	bool apart = dwarf_getelf(image->dwarf) != dwfl_module_getelf(image->module, &bias);

	image->skeletons = image->files.at[apart && image->files.count > 1];
}

void image_close_descriptors(struct image *image)
{
	Elf *holder = dwarf_getelf(image->dwarf), *elf;
	bool is_split = !image->deferred && has_skeletons(image);
	Dwarf_Addr bias;

	elf_file_drop_fd(&image->file);
	if (image->dwz_fd >= 0) {
		elf_cntl(dwarf_getelf(dwarf_getalt(image->dwarf)), ELF_C_FDDONE);
		close(image->dwz_fd);
	}
	image->dwz_fd = -1;
	/* Other threads could not open this file again, as only libdwfl can relocate it. */
	if (image->relocatable && is_split)
		return;
	elf = dwfl_module_getelf(image->module, &bias);
	lent_take_back(&image->lent_file, elf);
	if (holder != elf)
		lent_take_back(&image->lent_debug_file, holder);
	if (is_split)
		note_skeletons(image);
}

int image_finish(struct image *image, struct dws_error *error)
{
	if (!image->deferred)
		return 0;
	if (!inflate_deferred(&image->packed))
		return fail(error, -ENOEXEC, "%s: its compressed debug info is damaged",
			    image->path);
	if (!has_units(image->dwarf))
		return explain_absence(image, error);
	if (has_skeletons(image))
		note_skeletons(image);
	image->deferred = false;
	return 0;
}
