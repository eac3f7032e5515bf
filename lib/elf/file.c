// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens and maps an ELF file, and reads its headers. */
#include "lib/elf/file.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/expansion.h"

/* Sections are cut off before the last page, so that a step past an instruction cannot wrap. */
#define LAST_PAGE (-UINT64_C(4096))

static void identify(struct elf_file *file)
{
	const GElf_Ehdr *header = &file->header;
	const ssize_t id_size = dwelf_elf_gnu_build_id(file->handle, (const void **)&file->id);

	file->id_size = (size_t)max(id_size, 0);
	file->identity.build = build_hash(file->handle);
	file->big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	file->relocatable = header->e_type == ET_REL;
	file->arch = arch_for_elf(header->e_machine, header->e_ident[EI_CLASS], header->e_flags);
	if (file->arch && file->arch->code &&
	    !(file->arch->code->little_endian && file->big_endian))
		file->code = file->arch->code;
	elf_getshdrnum(file->handle, &file->section_count);
}

static void survey_sections(struct elf_file *file)
{
	bool has_code = false;

	elf_for_each_section(section, file->handle) {
		const GElf_Shdr *header = &section.header;
		const bool is_code = (header->sh_flags & SHF_EXECINSTR) && header->sh_size;

		file->has_symbols |= header->sh_type == SHT_SYMTAB;
		file->has_debug_info |= strcmp(section.name, ".debug_info") == 0 ||
					strcmp(section.name, ".zdebug_info") == 0;
		file->kernel |= strcmp(section.name, ".gnu.linkonce.this_module") == 0 ||
				strcmp(section.name, ".init.text") == 0;
		file->lacks_code |= is_code;
		has_code |= is_code && header->sh_type != SHT_NOBITS;
	}
	file->lacks_code &= !has_code;
	file->link = dwelf_elf_gnu_debuglink(file->handle, &file->link_crc);
}

/*
 * x86's vmlinux has a segment of per-CPU offsets at address 0, after its code. So @low comes from
 * the first loaded segment, and not from the lowest.
 */
static bool read_segments(struct elf_file *file)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->handle, i, &phdr); i++) {
		const struct segment segment = {
			phdr.p_offset, phdr.p_filesz, phdr.p_vaddr,
			phdr.p_memsz,  phdr.p_align,  phdr.p_flags & PF_X
		};

		file->has_interpreter |= phdr.p_type == PT_INTERP;
		if (phdr.p_type == PT_TLS)
			file->tls = segment;
		if (phdr.p_type != PT_NULL && file->arch && phdr.p_type == file->arch->exidx_type)
			file->exidx = segment;
		if (phdr.p_type != PT_LOAD)
			continue;
		file->low = file->high ? file->low : segment.address;
		file->high = max(file->high, segment.address + segment.memory_size);
		if (!vec_push(&file->segments, segment))
			return false;
	}
	return true;
}

/* False when memory runs out. */
static bool read_headers(struct elf_file *file)
{
	file->bytes = (const uint8_t *)elf_rawfile(file->handle, &file->size);
	if (!file->bytes && errno == ENOMEM)
		return false;
	file->is_elf = gelf_getehdr(file->handle, &file->header);
	if (!file->is_elf)
		return true;
	identify(file);
	file->inflates_too_far = inflates_too_far(file->handle);
	if (file->inflates_too_far)
		return true;
	survey_sections(file);
	return read_segments(file);
}

/* Reads the file's descriptor if it has one, and else the @size @bytes. */
static int start(struct elf_file *file, const char *path, char *bytes, size_t size,
		 struct dws_error *error)
{
	elf_version(EV_CURRENT);
	file->path = strdup(path);
	errno = 0;
	file->handle = file->holds_fd ? elf_begin(file->fd, ELF_C_READ_MMAP_PRIVATE, NULL) :
					elf_memory(bytes, size);
	if (file->path && read_headers(file))
		return 0;
	elf_file_close(file);
	return fail(error, -ENOMEM, "%s: out of memory", path);
}

int elf_file_open(struct elf_file *file, const char *path, bool may_be_packed,
		  const struct identity *expected, struct dws_error *error)
{
	*file = (struct elf_file){};
	file->fd = open_expected(path, may_be_packed, expected, &file->identity.stamp, error);
	file->holds_fd = file->fd >= 0;
	return file->holds_fd ? start(file, path, NULL, 0, error) : file->fd;
}

int elf_file_adopt(struct elf_file *file, const char *path, int fd, struct dws_error *error)
{
	*file = (struct elf_file){ .fd = fd, .holds_fd = true };
	return start(file, path, NULL, 0, error);
}

int elf_file_in_memory(struct elf_file *file, const char *path, char *bytes, size_t size,
		       struct dws_error *error)
{
	*file = (struct elf_file){};
	return start(file, path, bytes, size, error);
}

int elf_file_check(const struct elf_file *file, struct dws_error *error)
{
	if (!file->is_elf || !file->bytes)
		return fail(error, -ENOEXEC, "%s: not an ELF file", file->path);
	if (file->inflates_too_far)
		return fail(error, -ENOEXEC, "%s: " INFLATES_TOO_FAR, file->path);
	return 0;
}

static bool is_constant(const GElf_Shdr *shdr, const char *name)
{
	return !(shdr->sh_flags & SHF_WRITE) || strncmp(name, ".got", 4) == 0 ||
	       strncmp(name, ".data.rel.ro", 12) == 0 || strncmp(name, ".rodata", 7) == 0;
}

static int by_address(const void *left, const void *right)
{
	const struct section *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(a->number, b->number);
}

bool elf_file_sections(const struct elf_file *file, Elf *placed, section_vec *sections)
{
	elf_for_each_section(found, file->handle) {
		struct section section = { .name = found.name, .number = elf_ndxscn(found.scn) };
		const GElf_Shdr shdr = found.header;
		const Elf_Data *data;

		if (!(shdr.sh_flags & SHF_ALLOC) || !shdr.sh_size || (shdr.sh_flags & SHF_TLS))
			continue;
		data = shdr.sh_type == SHT_NOBITS ? NULL : elf_rawdata(found.scn, NULL);
		section.address = placed ? elf_section_address(elf_getscn(placed, section.number)) :
					   shdr.sh_addr;
		section.size = min(shdr.sh_size, LAST_PAGE - min(section.address, LAST_PAGE));
		section.bytes = data && data->d_size == shdr.sh_size ? data->d_buf : NULL;
		section.code = section.bytes && (shdr.sh_flags & SHF_EXECINSTR);
		section.constant = is_constant(&shdr, section.name);
		section.percpu = file->kernel && strncmp(section.name, ".data..percpu", 13) == 0;
		if (!vec_push(sections, section))
			return false;
	}
	vec_sort(sections, by_address);
	/* Sections overlap in overlays and damaged files. Trim them, so an address is in one. */
	for (size_t i = 1; i < sections->count; i++) {
		struct section *before = &sections->at[i - 1];

		before->size = min(before->size, before[1].address - before->address);
	}
	return true;
}

const struct section *section_at(const section_vec *sections, uint64_t address)
{
	size_t after = vec_count_up_to(sections, address, address);
	const struct section *section = after ? &sections->at[after - 1] : NULL;

	return section && address - section->address < section->size ? section : NULL;
}

void elf_file_drop_fd(struct elf_file *file)
{
	if (!file->holds_fd)
		return;
	elf_cntl(file->handle, ELF_C_FDDONE);
	close(file->fd);
	file->holds_fd = false;
}

int elf_file_into_fd(struct elf_file *file)
{
	const int fd = file->fd;

	file->holds_fd = false;
	elf_file_close(file);
	return fd;
}

void elf_file_close(struct elf_file *file)
{
	elf_file_drop_fd(file);
	elf_end(file->handle);
	vec_free(&file->segments);
	free(file->path);
	*file = (struct elf_file){};
}
