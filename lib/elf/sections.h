/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the sections of any libelf handle, also of those that libdwfl and libdw open. */
#ifndef LIB_ELF_SECTIONS_H
#define LIB_ELF_SECTIONS_H

#include <gelf.h>
#include <stdbool.h>
#include <string.h>

struct elf_section {
	Elf_Scn *scn;
	GElf_Shdr header;
	const char *name; /* "" if it cannot be read */
};

/* Steps to the next section that has a header, or from a zeroed @section to the first. */
static inline bool elf_next_section(Elf *elf, struct elf_section *section)
{
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);
	while ((section->scn = elf_nextscn(elf, section->scn))) {
		if (!gelf_getshdr(section->scn, &section->header))
			continue;
		section->name = elf_strptr(elf, names, section->header.sh_name) ?: "";
		return true;
	}
	return false;
}

#define elf_for_each_section(section, elf) \
	for (struct elf_section section = {}; elf_next_section(elf, &(section));)

/* The first section called @name, or NULL. */
static inline Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
	elf_for_each_section(section, elf)
		if (strcmp(section.name, name) == 0)
			return section.scn;
	return NULL;
}

/* The address of @scn, or 0 if @scn is NULL. */
static inline uint64_t elf_section_address(Elf_Scn *scn)
{
	GElf_Shdr header;

	return gelf_getshdr(scn, &header) ? header.sh_addr : 0;
}

static inline bool holds_relocations(const GElf_Shdr *header)
{
	return header->sh_type == SHT_RELA || header->sh_type == SHT_REL;
}

/* Reads the @nth entry of a REL or RELA section whose contents are @data. False past the last. */
static inline bool read_relocation(const GElf_Shdr *header, Elf_Data *data, int nth,
				   GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (header->sh_type == SHT_RELA)
		return gelf_getrela(data, nth, relocation);
	if (!gelf_getrel(data, nth, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

#endif
