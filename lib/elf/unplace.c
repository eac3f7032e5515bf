// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prepares a relocatable file, or its debug file, for libdwfl to lay out. */
#include "lib/elf/unplace.h"

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

Elf_Scn *next_loaded_section(Elf *elf, Elf_Scn *scn, GElf_Shdr *header)
{
	while ((scn = elf_nextscn(elf, scn)))
		if (gelf_getshdr(scn, header) && (header->sh_flags & SHF_ALLOC))
			break;
	return scn;
}

static bool has_addresses(Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = next_loaded_section(elf, scn, &header));)
		if (header.sh_addr)
			return true;
	return false;
}

static bool write_unplaced(Elf *elf, uint64_t table, int copy)
{
	size_t size, word = gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT);
	size_t entry = gelf_fsize(elf, ELF_T_SHDR, 1, EV_CURRENT);
	size_t field = word == sizeof(Elf64_Addr) ? offsetof(Elf64_Shdr, sh_addr) :
						    offsetof(Elf32_Shdr, sh_addr);
	const char *bytes = elf_rawfile(elf, &size);
	const uint64_t zero = 0;
	GElf_Shdr header;

	if (!bytes || write(copy, bytes, size) != (ssize_t)size)
		return false;
	for (Elf_Scn *scn = NULL; (scn = next_loaded_section(elf, scn, &header));)
		if (header.sh_addr &&
		    pwrite(copy, &zero, word, (off_t)(table + elf_ndxscn(scn) * entry + field)) < 0)
			return false;
	return true;
}

int unplace_sections(int fd)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	GElf_Ehdr header;
	int copy;

	if (!gelf_getehdr(elf, &header) || header.e_type != ET_REL || !has_addresses(elf)) {
		elf_end(elf);
		return fd;
	}
	copy = memfd_create("unplaced", MFD_CLOEXEC);
	if (copy >= 0 && !write_unplaced(elf, header.e_shoff, copy)) {
		close(copy);
		copy = -1;
	}
	elf_end(elf);
	close(fd);
	return copy < 0 ? -ENOMEM : copy;
}

bool has_same_sections(Elf *elf, int fd)
{
	Elf *other = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	Elf_Scn *ours = NULL, *theirs = NULL;
	GElf_Shdr our, their;

	do {
		ours = next_loaded_section(elf, ours, &our);
		theirs = next_loaded_section(other, theirs, &their);
	} while (ours && theirs && our.sh_flags == their.sh_flags);
	elf_end(other);
	return !theirs;
}
