// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens a mapped file, reads its segments and hands it to libdwfl. */
#include "lib/maps/file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"

/*
 * Opening a device can act on it, so look first. The path may change in between, and then
 * O_NONBLOCK keeps a FIFO from hanging us.
 */
static int open_regular(const char *path, struct dws_error *error)
{
	struct stat status;
	int fd;

	if (stat(path, &status))
		return fail(error, -ENOEXEC, "%s: %m", path);
	if (!S_ISREG(status.st_mode))
		return fail(error, -ENOEXEC, "%s: not a regular file", path);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	return fd >= 0 ? fd : fail(error, -ENOEXEC, "%s: %m", path);
}

/* Keeps no descriptor: a recording can map more files than a process may have open. */
static int open_elf(struct mapped_file *file, struct dws_error *error)
{
	if (file->image) {
		file->elf = elf_memory(file->image, file->image_size);
	} else {
		int fd = open_regular(file->path, error);

		if (fd < 0)
			return fd;
		file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
		elf_cntl(file->elf, ELF_C_FDREAD);
		close(fd);
	}
	if (elf_kind(file->elf) != ELF_K_ELF)
		return fail(error, -ENOEXEC, "%s: not an ELF file", file->path);
	return 0;
}

static int read_header(struct mapped_file *file, struct dws_error *error)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(file->elf, &header) ||
	    (header.e_type != ET_EXEC && header.e_type != ET_DYN))
		return fail(error, -ENOEXEC, "%s: not a program or a shared library", file->path);
	file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->arch = arch_for_elf(header.e_machine, header.e_ident[EI_CLASS], header.e_flags);
	if (!file->arch)
		return fail(error, -ENOEXEC, "%s: unknown machine %u", file->path,
			    header.e_machine);
	return 0;
}

/* @low is where libdwfl takes the file to start, so that a module there has no bias. */
static int read_segments(struct mapped_file *file, uint64_t *low, uint64_t *high,
			 struct dws_error *error)
{
	size_t file_size = 0;
	GElf_Phdr header;

	elf_rawfile(file->elf, &file_size);
	for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
		struct segment segment = { header.p_offset, header.p_filesz, header.p_vaddr };

		if (header.p_type != PT_LOAD)
			continue;
		if (segment.size > file_size ||
		    (segment.size && segment.offset > file_size - segment.size))
			return fail(error, -ENOEXEC, "%s: truncated", file->path);
		if (!file->segments.count)
			*low = header.p_vaddr & -header.p_align;
		*high = max(*high, header.p_vaddr + header.p_memsz);
		if (!vec_push(&file->segments, segment))
			return -ENOMEM;
	}
	if (*low >= *high)
		return fail(error, -ENOEXEC, "%s: has no loadable segment", file->path);
	return 0;
}

/* libdwfl owns the ELF handle from here on. */
static int give_elf(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		    char **path, Elf **elf)
{
	struct mapped_file *file = *userdata;

	(void)module, (void)name, (void)base, (void)path;
	*elf = file->elf;
	file->elf = NULL;
	return -1;
}

static bool has_build_id_of(int fd, Elf *main)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *wanted, *found;
	ssize_t size = dwelf_elf_gnu_build_id(main, &wanted);
	bool same = elf && size > 0 && dwelf_elf_gnu_build_id(elf, &found) == size &&
		    memcmp(wanted, found, (size_t)size) == 0;

	elf_end(elf);
	return same;
}

/* Where gdb looks for the file that .gnu_debuglink names: beside the program, and in .debug. */
static int open_debuglink(const struct mapped_file *file, const char *link)
{
	static const char *const folders[] = { "", ".debug/" };
	const char *slash = strrchr(file->path, '/');
	int length = slash ? (int)(slash - file->path) + 1 : 0;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		char path[PATH_MAX];
		int fd;

		snprintf(path, sizeof(path), "%.*s%s%s", length, file->path, folders[i], link);
		fd = strcmp(path, file->path) == 0 ? -1 : open_regular(path, NULL);
		if (fd < 0)
			continue;
		if (has_build_id_of(fd, file->elf))
			return fd;
		close(fd);
	}
	return -1;
}

/* Not dwfl_standard_find_debuginfo(), which may stall an unwind on a debuginfod download. */
static int find_debug_file(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word crc, char **found)
{
	int fd = dwfl_build_id_find_debuginfo(module, userdata, name, base, path, link, crc, found);

	return fd < 0 && link ? open_debuglink(*userdata, link) : fd;
}

void file_set_callbacks(Dwfl_Callbacks *callbacks)
{
	callbacks->find_elf = give_elf;
	callbacks->find_debuginfo = find_debug_file;
}

static int report_module(struct mapped_file *file, const Dwfl_Callbacks *callbacks, uint64_t low,
			 uint64_t high)
{
	Dwarf_Addr bias;
	void **userdata;

	file->dwfl = dwfl_begin(callbacks);
	if (!file->dwfl)
		return -ENOMEM;
	file->module = dwfl_report_module(file->dwfl, file->path, low, high);
	if (!file->module)
		return -ENOMEM;
	dwfl_report_end(file->dwfl, NULL, NULL);
	dwfl_module_info(file->module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
	*userdata = file;
	/* It reads only the headers that we have read, so nothing else can go wrong. */
	file->elf = dwfl_module_getelf(file->module, &bias);
	return file->elf ? 0 : -ENOMEM;
}

static int load(struct mapped_file *file, const Dwfl_Callbacks *callbacks, struct dws_error *error)
{
	uint64_t low = 0, high = 0;
	int result = open_elf(file, error);

	if (!result)
		result = read_header(file, error);
	if (!result)
		result = read_segments(file, &low, &high, error);
	return result ? result : report_module(file, callbacks, low, high);
}

/* The kernel's names for anonymous memory, the stack, the heap and the like. */
static bool names_no_file(const char *path)
{
	return !*path || *path == '[' || strcmp(path, "//anon") == 0;
}

int file_read(struct mapped_file *file, const struct dws_files *files)
{
	struct dws_error error;
	int result;

	if (file->state != FILE_UNREAD)
		return file->state == FILE_USABLE ? 0 : -ENOEXEC;
	if (!file->image && names_no_file(file->path))
		return -ENOEXEC;
	result = load(file, &files->callbacks, &error);
	if (!result) {
		file->state = FILE_USABLE;
		return 0;
	}
	file_release(file);
	if (result == -ENOMEM)
		return result;
	file->state = FILE_UNUSABLE;
	if (files->warn)
		files->warn(error.message, files->context);
	return result;
}

void file_release(struct mapped_file *file)
{
	vec_for_each(symbol, &file->symbols)
		free(symbol->pretty);
	vec_free(&file->symbols);
	vec_free(&file->segments);
	if (!file->module)
		elf_end(file->elf);
	dwfl_end(file->dwfl);
	file->elf = NULL;
	file->dwfl = NULL;
	file->module = NULL;
}

/*
 * Each segment has its own distance between offset and address, and lld and mold start the code
 * in a page that the segment before it also maps. So go by the byte, not by the mapping's offset.
 */
bool file_address(const struct mapped_file *file, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; i < file->segments.count; i++) {
		const struct segment *segment = &file->segments.at[i];

		if (offset - segment->offset < segment->size) {
			*address = segment->address + (offset - segment->offset);
			return true;
		}
	}
	return false;
}

const uint8_t *file_bytes(const struct mapped_file *file, uint64_t address, size_t size)
{
	const uint8_t *bytes = (const uint8_t *)elf_rawfile(file->elf, NULL);

	for (size_t i = 0; i < file->segments.count; i++) {
		const struct segment *segment = &file->segments.at[i];
		uint64_t into = address - segment->address;

		if (into < segment->size && size <= segment->size - into)
			return bytes + segment->offset + into;
	}
	return NULL;
}
