// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens a mapped file, reads its segments and hands it to libdwfl. */
#include "lib/maps/file.h"

#include <dwarfscope/object.h>
#include <string.h>

#include "lib/api.h"

#define MODE_TRIES 3
/* Every read of code searches the segments, so their number is limited. Linkers make up to ten. */
#define MAX_SEGMENTS 256

static int open_elf(struct mapped_file *file, struct dws_error *error)
{
	struct elf_file *elf = &file->elf;
	int result;

	if (file->image)
		return elf_file_in_memory(elf, file->path, file->image, file->image_size, error);
	result = elf_file_open(elf, file->path, false, file->expected, error);
	if (result)
		return result;
	elf_file_drop_fd(elf);
	watch_file(&file->watched, &file->arena, file->path, elf->identity.stamp);
	return file->arena.failed ? -ENOMEM : 0;
}

/* Where libdwfl takes the file to start, so that a module there has no bias. */
static uint64_t start_of(const struct elf_file *elf)
{
	return elf->segments.count ? elf->segments.at->address & -elf->segments.at->alignment : 0;
}

static int check_loadable(const struct elf_file *elf, struct dws_error *error)
{
	GElf_Phdr first;

	if (elf->header.e_type != ET_EXEC && elf->header.e_type != ET_DYN)
		return fail(error, -ENOEXEC, "%s: not a program or a shared library", elf->path);
	if (!elf->arch)
		return fail(error, -ENOEXEC, "%s: unknown machine %u", elf->path,
			    elf->header.e_machine);
	vec_for_each(segment, &elf->segments) {
		if (segment->size > elf->size ||
		    (segment->size && segment->offset > elf->size - segment->size))
			return fail(error, -ENOEXEC, "%s: truncated", elf->path);
		if (segment - elf->segments.at == MAX_SEGMENTS)
			return fail(error, -ENOEXEC, "%s: has more than %d loadable segments",
				    elf->path, MAX_SEGMENTS);
	}
	if (!gelf_getphdr(elf->handle, 0, &first) && elf->section_count <= 1)
		return fail(error, -ENOEXEC, "%s: truncated or damaged", elf->path);
	if (start_of(elf) >= elf->high)
		return fail(error, -ENOEXEC, "%s: has no loadable segment", elf->path);
	return 0;
}

/* libdwfl gets a reference of its own to the handle. */
static int give_elf(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		    char **path, Elf **elf)
{
	const struct mapped_file *file = *userdata;

	(void)module, (void)name, (void)base, (void)path;
	*elf = elf_begin(-1, ELF_C_READ_MMAP, file->elf.handle);
	return -1;
}

void file_set_callbacks(Dwfl_Callbacks *callbacks)
{
	callbacks->find_elf = give_elf;
	callbacks->find_debuginfo = file_find_debug;
}

static int report_module(struct mapped_file *file, const Dwfl_Callbacks *callbacks)
{
	Dwarf_Addr bias;
	void **userdata;

	file->dwfl = dwfl_begin(callbacks);
	if (!file->dwfl)
		return -ENOMEM;
	file->module =
		dwfl_report_module(file->dwfl, file->path, start_of(&file->elf), file->elf.high);
	if (!file->module)
		return -ENOMEM;
	dwfl_report_end(file->dwfl, NULL, NULL);
	dwfl_module_info(file->module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
	*userdata = file;
	/*
	 * libdwfl reads only headers that we have checked, so it can fail only for lack of memory.
	 */
	return dwfl_module_getelf(file->module, &bias) ? 0 : -ENOMEM;
}

static int load(struct mapped_file *file, const Dwfl_Callbacks *callbacks, struct dws_error *error)
{
	int result = open_elf(file, error) ?: elf_file_check(&file->elf, error);

	file->arch = file->elf.arch;
	file->code = file->elf.code;
	result = result ?: check_loadable(&file->elf, error);
	return result ?: report_module(file, callbacks);
}

int file_check(const struct mapped_file *file, struct dws_error *error)
{
	return watched_check(&file->watched, error) ?:
		       file->object		    ? dws_object_check(file->object, error) :
						      0;
}

/*
 * Marks @file unusable. If its debug info was open, the whole set fails too, since the caller may
 * still hold names of inlined functions that point into the changed file.
 */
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
	elf_file_close(&file->debug_elf);
	elf_file_close(&file->mini);
	arena_free(&file->arena);
	vec_free(&file->symbols);
	vec_free(&file->stubs);
	vec_free(&file->watched);
	file->arena.failed = false;
	dwfl_end(file->dwfl);
	lent_end(&file->lent_debug_file);
	elf_file_close(&file->elf);
	file->dwfl = NULL;
	file->module = NULL;
}

/*
 * Each segment has its own distance between offset and address, and lld and mold start the code
 * in a page that the segment before it also maps. So go by the byte, not by the mapping's offset.
 */
bool file_address(const struct mapped_file *file, uint64_t offset, uint64_t *address)
{
	vec_for_each(segment, &file->elf.segments) {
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
	vec_for_each(segment, &file->elf.segments) {
		uint64_t into = address - segment->address;

		if (into < segment->size) {
			*size = (size_t)(segment->size - into);
			return file->elf.bytes + segment->offset + into;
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

/*
 * Without a symbol, the mode is guessed. The guess is meant for the start of a function, so it is
 * tried at a few instructions in a row.
 */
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
