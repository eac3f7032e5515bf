// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens a mapped file, reads its segments and hands it to libdwfl. */
#include "lib/maps/file.h"

#include <dwarfscope/object.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/expansion.h"

#define MODE_TRIES 3
/* Each look at the code searches them. Linkers make up to ten. */
#define MAX_SEGMENTS 256

Elf *map_and_close(int fd)
{
	Elf *elf = (errno = 0, elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL));
	int cause;

	if (elf_cntl(elf, ELF_C_FDREAD)) {
		elf_end(elf);
		elf = NULL;
	}
	cause = errno;
	close(fd);
	errno = cause;
	return elf;
}

static int open_elf(struct mapped_file *file, struct dws_error *error)
{
	if (file->image) {
		file->elf = elf_memory(file->image, file->image_size);
	} else {
		struct stamp stamp;
		int fd = open_expected(file->path, false, file->expected, &stamp, error);

		if (fd < 0)
			return fd;
		watch_file(&file->watched, &file->arena, file->path, stamp);
		file->elf = map_and_close(fd);
		if (file->arena.failed || (!file->elf && errno == ENOMEM))
			return -ENOMEM;
	}
	if (elf_kind(file->elf) != ELF_K_ELF)
		return fail(error, -ENOEXEC, "%s: not an ELF file", file->path);
	if (inflates_too_far(file->elf))
		return fail(error, -ENOEXEC, "%s: " INFLATES_TOO_FAR, file->path);
	return 0;
}

static int read_header(struct mapped_file *file, struct dws_error *error)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(file->elf, &header) ||
	    (header.e_type != ET_EXEC && header.e_type != ET_DYN))
		return fail(error, -ENOEXEC, "%s: not a program or a shared library", file->path);
	file->entry = header.e_entry;
	file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->arch = arch_for_elf(header.e_machine, header.e_ident[EI_CLASS], header.e_flags);
	if (!file->arch)
		return fail(error, -ENOEXEC, "%s: unknown machine %u", file->path,
			    header.e_machine);
	file->code = file->arch->code;
	if (file->code && file->code->little_endian && file->big_endian)
		file->code = NULL;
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

		if (header.p_type != PT_NULL && header.p_type == file->arch->exidx_type)
			file->exidx = segment;
		if (header.p_type != PT_LOAD)
			continue;
		if (segment.size > file_size ||
		    (segment.size && segment.offset > file_size - segment.size))
			return fail(error, -ENOEXEC, "%s: truncated", file->path);
		if (file->segments.count == MAX_SEGMENTS)
			return fail(error, -ENOEXEC, "%s: has more than %d loadable segments",
				    file->path, MAX_SEGMENTS);
		if (!file->segments.count)
			*low = header.p_vaddr & -header.p_align;
		*high = max(*high, header.p_vaddr + header.p_memsz);
		if (!vec_push(&file->segments, segment))
			return -ENOMEM;
	}
	if (!gelf_getphdr(file->elf, 0, &header) && !elf_nextscn(file->elf, NULL))
		return fail(error, -ENOEXEC, "%s: truncated or damaged", file->path);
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

void file_set_callbacks(Dwfl_Callbacks *callbacks)
{
	callbacks->find_elf = give_elf;
	callbacks->find_debuginfo = file_find_debug;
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

int file_check(const struct mapped_file *file, struct dws_error *error)
{
	return watched_check(&file->watched, error) ?:
		       file->object		    ? dws_object_check(file->object, error) :
						      0;
}

/* The names of inlined functions, which the caller may still hold, lie in the mapped file. */
static int give_up(struct mapped_file *file, struct dws_files *files, const struct dws_error *why)
{
	file->problem = strdup(why->message);
	if (!file->problem)
		return -ENOMEM;
	file->state = FILE_UNUSABLE;
	if (why->code == -EIO || file->object)
		files->failure = *why;
	if (files->warn)
		files->warn(why->message, files->context);
	return -ENOEXEC;
}

int file_begin_use(struct mapped_file *file, struct dws_files *files)
{
	bool is_new = file->state == FILE_UNREAD;
	struct dws_error error;
	int result;

	if (!is_new && file->state != FILE_USABLE)
		return -ENOEXEC;
	result = is_new ? load(file, &files->callbacks, &error) : file_check(file, &error);
	if (result && is_new)
		file_release(file);
	if (result)
		return result == -ENOMEM ? result : give_up(file, files, &error);
	file->state = FILE_USABLE;
	file->period = files->period;
	file->next_in_use = files->in_use;
	files->in_use = file;
	return 0;
}

void file_release(struct mapped_file *file)
{
	dws_object_close(file->object);
	dwarf_end(file->debug_frame);
	elf_end(file->debug_elf);
	elf_end(file->mini);
	arena_free(&file->arena);
	vec_free(&file->symbols);
	vec_free(&file->stubs);
	vec_free(&file->segments);
	vec_free(&file->watched);
	file->arena.failed = false;
	if (!file->module)
		elf_end(file->elf);
	dwfl_end(file->dwfl);
	lent_end(&file->lent_debug_file);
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

/* @size is set to how many bytes follow in the segment. */
static const uint8_t *bytes_from(const struct mapped_file *file, uint64_t address, size_t *size)
{
	const uint8_t *bytes = (const uint8_t *)elf_rawfile(file->elf, NULL);

	for (size_t i = 0; i < file->segments.count; i++) {
		const struct segment *segment = &file->segments.at[i];
		uint64_t into = address - segment->address;

		if (into < segment->size) {
			*size = (size_t)(segment->size - into);
			return bytes + segment->offset + into;
		}
	}
	return NULL;
}

const uint8_t *file_bytes(const struct mapped_file *file, uint64_t address, size_t size)
{
	size_t left = 0;
	const uint8_t *bytes = bytes_from(file, address, &left);

	return size <= left ? bytes : NULL;
}

bool file_decode_next(const struct mapped_file *file, struct decoder_state *state, uint64_t address,
		      struct insn *insn)
{
	size_t left;
	const uint8_t *bytes = bytes_from(file, address, &left);

	return bytes && file->code && file->code->decode(state, bytes, left, address, insn);
}

/* The guess is made for the start of a function, and so is tried at a few instructions. */
uint32_t file_mode(const struct mapped_file *file, uint64_t address)
{
	const struct code_modes *modes = file->code ? file->code->modes : NULL;
	const struct symbol *symbol = modes ? symbol_at(&file->symbols, address) : NULL;
	uint32_t mode = file->arch->mode_bits;

	if (!modes || (symbol && symbol->function))
		return symbol ? symbol->mode : 0;
	for (int tries = 0; mode && tries < MODE_TRIES; tries++, address += file->arch->word_size) {
		size_t left;
		const uint8_t *bytes = bytes_from(file, address, &left);

		mode = bytes ? modes->guess_mode(bytes, left, address) : mode;
	}
	return mode;
}
