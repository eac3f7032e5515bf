// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/subjects/kernel/vmlinux.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct code_section {
	struct extent extent;
	const uint8_t *bytes;
};

static gint by_start(gconstpointer first, gconstpointer second)
{
	const struct extent *a = first, *b = second;

	return (a->start > b->start) - (a->start < b->start);
}

void extents_merge(GArray *extents)
{
	struct extent *all = (struct extent *)extents->data;
	guint kept = 0;

	g_array_sort(extents, by_start);
	for (guint i = 0; i < extents->len; i++) {
		if (kept && all[i].start < all[kept - 1].end)
			all[kept - 1].end = MAX(all[kept - 1].end, all[i].end);
		else
			all[kept++] = all[i];
	}
	g_array_set_size(extents, kept);
}

const struct extent *extents_find(const GArray *extents, uint64_t address)
{
	if (!extents->len)
		return NULL;
	return bsearch(&address, extents->data, extents->len, sizeof(struct extent), extent_locate);
}

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) &&
		    g_strcmp0(elf_strptr(elf, names, header->sh_name), name) == 0)
			return section;
	return NULL;
}

const Elf_Data *vmlinux_section(const struct vmlinux *vmlinux, const char *name)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_getdata(find_section(vmlinux->elf, name, &header), NULL);

	return data && data->d_buf ? data : NULL;
}

bool vmlinux_has_code_at(const struct vmlinux *vmlinux, uint64_t address)
{
	for (guint i = 0; i < vmlinux->sections->len; i++)
		if (!extent_locate(
			    &address,
			    &g_array_index(vmlinux->sections, struct code_section, i).extent))
			return true;
	return false;
}

void vmlinux_fill_page(const struct vmlinux *vmlinux, struct plan_page *page)
{
	for (guint i = 0; i < vmlinux->sections->len; i++) {
		const struct code_section *section =
			&g_array_index(vmlinux->sections, struct code_section, i);
		uint64_t start = MAX(section->extent.start, page->address);
		uint64_t end = MIN(section->extent.end, page->address + PLAN_PAGE_SIZE);

		if (start < end)
			memcpy(page->bytes + (start - page->address),
			       section->bytes + (start - section->extent.start), end - start);
	}
}

static void read_sections(struct vmlinux *vmlinux)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(vmlinux->elf, section));) {
		const Elf_Data *data;
		struct code_section code;

		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
			continue;
		data = elf_rawdata(section, NULL);
		if (!data || !data->d_buf)
			continue;
		code = (struct code_section){ { header.sh_addr, header.sh_addr + data->d_size },
					      data->d_buf };
		g_array_append_val(vmlinux->sections, code);
	}
	if (find_section(vmlinux->elf, ".text", &header))
		vmlinux->text = (struct extent){ header.sh_addr, header.sh_addr + header.sh_size };
}

static void read_symbols(struct vmlinux *vmlinux)
{
	GElf_Shdr header = { 0 };
	Elf_Data *symbols = elf_getdata(find_section(vmlinux->elf, ".symtab", &header), NULL);
	GElf_Ehdr file;
	GElf_Sym symbol;

	if (!symbols || !gelf_getehdr(vmlinux->elf, &file))
		return;
	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		/* The lowest bit of a function's address stands for Thumb code. */
		uint64_t start =
			symbol.st_value - (file.e_machine == EM_ARM ? symbol.st_value % 2 : 0);
		struct extent extent = { start, start + MAX(symbol.st_size, 1) };
		const char *name = elf_strptr(vmlinux->elf, header.sh_link, symbol.st_name) ?: "";

		/* The assembler's own symbols begin with one of these. */
		if (strchr("$.", *name) || !vmlinux_has_code_at(vmlinux, start))
			continue;
		g_array_append_val(symbol.st_size ? vmlinux->functions : vmlinux->labels, extent);
		if (g_str_equal(name, "start_kernel"))
			vmlinux->start_kernel = extent;
	}
	extents_merge(vmlinux->labels);
	extents_merge(vmlinux->functions);
}

static void read_build_id(struct vmlinux *vmlinux)
{
	GElf_Shdr header = { 0 };
	const Elf_Data *notes = elf_getdata(find_section(vmlinux->elf, ".notes", &header), NULL);
	struct build_id *id = &vmlinux->build_id;
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(vmlinux->elf, &bytes);
	const char *found;

	if (!notes || !notes->d_buf || size <= 0 || (size_t)size > sizeof(id->bytes))
		return;
	found = memmem(notes->d_buf, notes->d_size, bytes, (size_t)size);
	if (!found)
		return;
	id->extent.start = header.sh_addr + (uint64_t)(found - (const char *)notes->d_buf);
	id->extent.end = id->extent.start + (uint64_t)size;
	memcpy(id->bytes, bytes, (size_t)size);
}

bool vmlinux_open(struct vmlinux *vmlinux, const char *path, GError **error)
{
	*vmlinux = (struct vmlinux){
		.path = path,
		.sections = g_array_new(false, false, sizeof(struct code_section)),
		.functions = g_array_new(false, false, sizeof(struct extent)),
		.labels = g_array_new(false, false, sizeof(struct extent)),
		.descriptor = open(path, O_RDONLY | O_CLOEXEC),
	};
	if (vmlinux->descriptor < 0)
		return fail(error, "%s: %s", path, g_strerror(errno));
	elf_version(EV_CURRENT);
	vmlinux->elf = elf_begin(vmlinux->descriptor, ELF_C_READ_MMAP, NULL);
	if (elf_kind(vmlinux->elf) != ELF_K_ELF)
		return fail(error, "%s is not an ELF file", path);
	vmlinux->dwarf = dwarf_begin_elf(vmlinux->elf, DWARF_C_READ, NULL);
	if (!vmlinux->dwarf || !vmlinux_section(vmlinux, ".debug_line"))
		return fail(error, "%s has no line table: build it with CONFIG_DEBUG_INFO", path);
	read_sections(vmlinux);
	read_symbols(vmlinux);
	read_build_id(vmlinux);
	if (!vmlinux->start_kernel.end)
		return fail(error, "%s has no code for start_kernel(), so it is not a kernel",
			    path);
	return true;
}

void vmlinux_close(struct vmlinux *vmlinux)
{
	dwarf_end(vmlinux->dwarf);
	elf_end(vmlinux->elf);
	if (vmlinux->descriptor >= 0)
		close(vmlinux->descriptor);
	g_array_unref(vmlinux->sections);
	g_array_unref(vmlinux->functions);
	g_array_unref(vmlinux->labels);
}
