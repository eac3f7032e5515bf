// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens an ELF file, says what is wrong with a bad one, and reads its sections. */
#include "lib/elf/image.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/elf/code_map.h"
#include "lib/elf/debug_search.h"
#include "lib/elf/labels.h"
#include "util/bytes.h"

/* No section reaches into it, so that a step past an instruction cannot wrap around. */
#define LAST_PAGE (-UINT64_C(4096))

static int open_elf(struct image *image, const struct identity *expected, struct dws_error *error)
{
	struct stamp stamp;

	image->fd = open_expected(image->path, true, expected, &stamp, error);
	if (image->fd < 0)
		return image->fd;
	watch_file(&image->files, &image->arena, image->path, stamp);
	errno = 0;
	image->elf = elf_begin(image->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	if (!elf_rawfile(image->elf, NULL) && errno == ENOMEM)
		return fail(error, -ENOMEM, "%s: out of memory", image->path);
	if (elf_kind(image->elf) != ELF_K_ELF)
		return fail(error, -ENOEXEC, "%s: truncated or damaged ELF header", image->path);
	return 0;
}

static bool is_truncated(Elf *elf, const GElf_Ehdr *header)
{
	size_t size, count;
	GElf_Shdr shdr;

	if (!elf_rawfile(elf, &size) || elf_getshdrnum(elf, &count))
		return true;
	if (header->e_shoff && (!count || header->e_shoff > size ||
				count * header->e_shentsize > size - header->e_shoff))
		return true;
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
		if (!gelf_getshdr(scn, &shdr))
			return true;
		if (shdr.sh_type != SHT_NOBITS &&
		    (shdr.sh_offset > size || shdr.sh_size > size - shdr.sh_offset))
			return true;
	}
	return false;
}

static int read_header(struct image *image, struct dws_error *error)
{
	GElf_Ehdr header;

	if (!elf_rawfile(image->elf, NULL))
		return fail(error, -EIO, "%s: cannot be mapped or read: %s", image->path,
			    elf_errmsg(-1));
	if (!gelf_getehdr(image->elf, &header) || is_truncated(image->elf, &header))
		return fail(error, -ENOEXEC,
			    "%s: truncated or damaged: its sections lie past its end", image->path);
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN && header.e_type != ET_REL)
		return fail(error, -ENOEXEC, "%s: not a program, library or object file",
			    image->path);
	image->arch = arch_for_elf(header.e_machine, header.e_ident[EI_CLASS], header.e_flags);
	if (!image->arch)
		return fail(error, -ENOTSUP, "%s: unsupported machine: %s (%u)", image->path,
			    dwelf_elf_e_machine_string(header.e_machine) ?: "unknown",
			    header.e_machine);
	image->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	image->soft_float =
		image->arch->code && (header.e_flags & image->arch->code->soft_float_flag);
	image->relocatable = header.e_type == ET_REL;
	image->kernel = elf_section_named(image->elf, ".gnu.linkonce.this_module") ||
			elf_section_named(image->elf, ".init.text");
	image->fixed_address = header.e_type != ET_DYN || image->kernel;
	return 0;
}

static bool is_constant(const GElf_Shdr *shdr, const char *name)
{
	return !(shdr->sh_flags & SHF_WRITE) || strncmp(name, ".got", 4) == 0 ||
	       strncmp(name, ".data.rel.ro", 12) == 0 || strncmp(name, ".rodata", 7) == 0;
}

uint64_t image_placed_address(const struct image *image, size_t number)
{
	GElf_Addr bias;
	GElf_Shdr shdr;
	Elf *placed = dwfl_module_getelf(image->module, &bias);

	return gelf_getshdr(elf_getscn(placed, number), &shdr) ? shdr.sh_addr : 0;
}

static int by_address(const void *left, const void *right)
{
	const struct section *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(a->number, b->number);
}

static bool read_sections(struct image *image)
{
	size_t names = 0;
	GElf_Shdr shdr;

	elf_getshdrstrndx(image->elf, &names);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(image->elf, scn));) {
		struct section section = { .number = elf_ndxscn(scn) };
		const Elf_Data *data;

		if (!gelf_getshdr(scn, &shdr) || !(shdr.sh_flags & SHF_ALLOC) || !shdr.sh_size ||
		    (shdr.sh_flags & SHF_TLS))
			continue;
		data = shdr.sh_type == SHT_NOBITS ? NULL : elf_rawdata(scn, NULL);
		section.address = image->relocatable ? image_placed_address(image, section.number) :
						       shdr.sh_addr;
		section.size = min(shdr.sh_size, LAST_PAGE - min(section.address, LAST_PAGE));
		section.name = elf_strptr(image->elf, names, shdr.sh_name) ?: "";
		section.bytes = data && data->d_size == shdr.sh_size ? data->d_buf : NULL;
		section.code = section.bytes && (shdr.sh_flags & SHF_EXECINSTR);
		section.constant = is_constant(&shdr, section.name);
		section.percpu = image->kernel && strncmp(section.name, ".data..percpu", 13) == 0;
		if (!vec_push(&image->sections, section))
			return false;
	}
	vec_sort(&image->sections, by_address);
	/* Overlays and damaged files have sections that overlap. Each address gets just one. */
	for (size_t i = 1; i < image->sections.count; i++) {
		struct section *before = &image->sections.at[i - 1];

		before->size = min(before->size, before[1].address - before->address);
	}
	return true;
}

/* A library's block is somewhere else at run time, but every TLS model agrees on this place. */
static void place_tls_block(struct image *image)
{
	const struct arch_code *code = image->arch->code;
	size_t count = 0;
	GElf_Phdr phdr;

	elf_getphdrnum(image->elf, &count);
	for (size_t i = 0; code && i < count; i++) {
		uint64_t slack;

		if (!gelf_getphdr(image->elf, (int)i, &phdr) || phdr.p_type != PT_TLS)
			continue;
		image->tls_image = (struct range){ phdr.p_vaddr, phdr.p_vaddr + phdr.p_memsz };
		slack = max(phdr.p_align, 1) - 1;
		if (code->tls_below_tp)
			image->tls_start = -((phdr.p_memsz + slack) & ~slack);
		else
			image->tls_start = ((code->tcb_size + slack) & ~slack) - code->thread_bias;
	}
}

static bool read_labels(struct image *image)
{
	const struct arch_code *code = image->arch->code;
	const struct labelled_file file = {
		.elf = image->elf,
		.relocatable = image->relocatable,
		.code = code && code->little_endian && image->big_endian ? NULL : code,
		.sections = &image->sections,
	};

	return labels_find(&file, &image->symbols, &image->labels);
}

int image_open(struct image *image, const char *path, const struct identity *expected,
	       const char *debug_path, struct dws_error *error)
{
	int result;

	*image = (struct image){ .fd = -1, .dwz_fd = -1 };
	image->path = arena_format(&image->arena, "%s", path);
	image->debug_path = arena_format(&image->arena, "%s", debug_path ?: DEBUG_ROOT);
	if (image->arena.failed)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	result = open_elf(image, expected, error) ?: read_header(image, error);
	result = result ?: image_open_debug_info(image, error);
	if (result)
		return result;
	place_tls_block(image);
	if (image->arch->code && image->arch->code->global_pointer_symbol && !image->relocatable)
		image->global_pointer =
			module_symbol(image->module, image->arch->code->global_pointer_symbol);
	if (!read_sections(image) ||
	    !symbols_read(image->module, image->relocatable, image->arch->mode_bits, &image->arena,
			  &image->symbols, &image->tls_symbols) ||
	    !read_labels(image) || !code_map_read(image) || !image_link(image) ||
	    image->arena.failed)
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
	elf_end(image->elf);
	if (image->fd >= 0)
		close(image->fd);
	if (image->dwz_fd >= 0)
		close(image->dwz_fd);
	arena_free(&image->arena);
}

const struct section *section_at(const section_vec *sections, uint64_t address)
{
	size_t after = vec_count_up_to(sections, address, address);
	const struct section *section = after ? &sections->at[after - 1] : NULL;

	return section && address - section->address < section->size ? section : NULL;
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
