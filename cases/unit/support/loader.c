// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Maps fixtures into address spaces, and finds their symbols. */
#include "cases/unit/support/loader.h"

#include <check.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>

#include "util/macros.h"

#define PAGE 4096

char *file_contents(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rb");
	char *bytes;

	ck_assert_msg(file, "cannot open %s", path);
	ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
	*size = (size_t)ftell(file);
	bytes = calloc(1, *size + 1);
	ck_assert_ptr_nonnull(bytes);
	ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
	ck_assert_uint_eq(fread(bytes, 1, *size, file), *size);
	fclose(file);
	return bytes;
}

static Elf *parse(char *bytes, size_t size)
{
	elf_version(EV_CURRENT);
	return elf_memory(bytes, size);
}

void load_file(struct dws_maps *maps, const char *path, uint64_t bias)
{
	size_t size;
	cleanup_free char *bytes = file_contents(path, &size);
	Elf *elf = parse(bytes, size);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		uint64_t skew = segment.p_vaddr % PAGE;
		struct dws_mapping mapping = {
			.size = sizeof(mapping),
			.start = bias + segment.p_vaddr - skew,
			.length = (skew + segment.p_memsz + PAGE - 1) / PAGE * PAGE,
			.offset = segment.p_offset - skew,
			.path = path,
		};

		if (segment.p_type == PT_LOAD)
			ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), 0);
	}
	elf_end(elf);
}

static uint64_t find_symbol(Elf *elf, const char *name)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
			if (strcmp(elf_strptr(elf, header.sh_link, symbol.st_name), name) == 0)
				return symbol.st_value;
	}
	return 0;
}

uint64_t symbol_in_image(char *bytes, size_t size, const char *name)
{
	Elf *elf = parse(bytes, size);
	uint64_t value = find_symbol(elf, name);

	elf_end(elf);
	ck_assert_msg(value, "there is no symbol %s", name);
	return value;
}

uint64_t symbol_value(const char *path, const char *name)
{
	size_t size;
	cleanup_free char *bytes = file_contents(path, &size);

	return symbol_in_image(bytes, size, name);
}
