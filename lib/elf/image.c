// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens an ELF file, says what is wrong with a bad one, and loads its sections and symbols. */
#include "lib/elf/image.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/elf/code_map.h"
#include "lib/elf/debug_search.h"
#include "lib/elf/labels.h"
#include "util/bytes.h"

static bool is_truncated(const struct elf_file *file)
{
	const GElf_Ehdr *header = &file->header;
	const size_t size = file->size, count = file->section_count;
	GElf_Shdr shdr;

	if (header->e_shoff && (!count || header->e_shoff > size ||
				count * header->e_shentsize > size - header->e_shoff))
		return true;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->handle, scn));) {
		if (!gelf_getshdr(scn, &shdr))
			return true;
		if (shdr.sh_type != SHT_NOBITS &&
		    (shdr.sh_offset > size || shdr.sh_size > size - shdr.sh_offset))
			return true;
	}
	return false;
}

static int check_file(const struct elf_file *file, struct dws_error *error)
{
	const GElf_Half type = file->header.e_type, machine = file->header.e_machine;

	if (!file->is_elf)
		return fail(error, -ENOEXEC, "%s: truncated or damaged ELF header", file->path);
	if (!file->bytes)
		return fail(error, -EIO, "%s: cannot be mapped or read: %s", file->path,
			    elf_errmsg(-1));
	if (is_truncated(file))
		return fail(error, -ENOEXEC,
			    "%s: truncated or damaged: its sections lie past its end", file->path);
	if (type != ET_EXEC && type != ET_DYN && type != ET_REL)
		return fail(error, -ENOEXEC, "%s: not a program, library or object file",
			    file->path);
	if (!file->arch)
		return fail(error, -ENOTSUP, "%s: unsupported machine: %s (%u)", file->path,
			    dwelf_elf_e_machine_string(machine) ?: "unknown", machine);
	return 0;
}

static void describe(struct image *image)
{
	const struct elf_file *file = &image->file;

	image->path = file->path;
	image->elf = file->handle;
	image->arch = file->arch;
	image->big_endian = file->big_endian;
	image->relocatable = file->relocatable;
	image->soft_float =
		file->arch->code && (file->header.e_flags & file->arch->code->soft_float_flag);
	image->kernel = file->kernel;
	image->fixed_address = file->header.e_type != ET_DYN || image->kernel;
}

/*
 * Places the TLS block as if the file were the main program. A library's block lies elsewhere at
 * run time, but the analysis needs only one place on which all TLS models agree.
 */
static void place_tls_block(struct image *image)
{
	const struct arch_code *code = image->arch->code;
	const struct segment *tls = &image->file.tls;
	const uint64_t slack = max(tls->alignment, 1) - 1;

	if (!code || !tls->memory_size)
		return;
	image->tls_image = (struct range){ tls->address, tls->address + tls->memory_size };
	if (code->tls_below_tp)
		image->tls_start = -((tls->memory_size + slack) & ~slack);
	else
		image->tls_start = ((code->tcb_size + slack) & ~slack) - code->thread_bias;
}

int image_open(struct image *image, const char *path, const struct identity *expected,
	       const char *debug_path, bool defer, struct dws_error *error)
{
	GElf_Addr bias;
	int result;

	*image = (struct image){ .dwz_fd = -1 };
	result = elf_file_open(&image->file, path, true, expected, error) ?:
			 check_file(&image->file, error);
	if (result)
		return result;
	describe(image);
	/* libdwfl relocates the debug info of a relocatable file at once, so that cannot wait. */
	image->deferred = defer && !image->relocatable;
	watch_file(&image->files, &image->arena, path, image->file.identity.stamp);
	image->debug_path = arena_format(&image->arena, "%s", debug_path ?: DEBUG_ROOT);
	if (image->arena.failed)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	result = image_open_debug_info(image, error);
	if (result)
		return result;
	image->placed = image->relocatable ? dwfl_module_getelf(image->module, &bias) : NULL;
	place_tls_block(image);
	if (image->arch->code && image->arch->code->global_pointer_symbol && !image->relocatable)
		image->global_pointer =
			module_symbol(image->module, image->arch->code->global_pointer_symbol);
	if (!elf_file_sections(&image->file, image->placed, &image->sections) ||
	    !symbols_read(image->module, image->relocatable ? SYMBOLS_PLACED : 0,
			  image->arch->mode_bits, &image->arena, &image->symbols,
			  &image->tls_symbols) ||
	    !labels_find(&image->file, &image->sections, &image->symbols, &image->labels) ||
	    !code_map_read(image) || !image_link(image) || image->arena.failed)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	image_close_descriptors(image);
	return 0;
}

void image_close(struct image *image)
{
	vec_free(&image->sections);
	vec_free(&image->symbols);
	vec_free(&image->labels);
	vec_free(&image->tls_symbols);
	vec_free(&image->words);
	vec_free(&image->marks);
	vec_free(&image->files);
	dwfl_end(image->dwfl);
	lent_end(&image->lent_file);
	lent_end(&image->lent_debug_file);
	inflate_release(&image->packed);
	passing_unmap(&image->passing);
	elf_file_close(&image->file);
	if (image->dwz_fd >= 0)
		close(image->dwz_fd);
	arena_free(&image->arena);
}

const struct section *image_section_at(const struct image *image, uint64_t address)
{
	return section_at(&image->sections, address);
}

const struct section *image_section_named(const struct image *image, const char *name)
{
	vec_for_each(section, &image->sections)
		if (strcmp(section->name, name) == 0)
			return section;
	return NULL;
}

bool image_read(const struct image *image, uint64_t address, unsigned int size, uint64_t *value)
{
	const struct section *section = image_section_at(image, address);

	if (!section || !section->bytes || size > sizeof(*value) ||
	    size > section->size - (address - section->address))
		return false;
	*value = bytes_load(section->bytes + (address - section->address), size, image->big_endian);
	return true;
}

uint64_t image_next_code(const struct image *image, uint64_t address)
{
	vec_for_each(section, &image->sections) {
		uint64_t first = max(address, section->address);

		if (section->code && image_section_at(image, first) == section)
			return first;
	}
	return UINT64_MAX;
}

bool image_decode(const struct image *image, uint64_t pc, struct insn *insn)
{
	const struct section *section = image_section_at(image, pc);
	struct decoder_state state = { .mode = code_mode_at(image, pc) };

	return section && state.mode != MODE_DATA &&
	       image->arch->code->decode(&state, section->bytes + (pc - section->address),
					 section->size - (pc - section->address), pc, insn);
}
