/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The kernel's linker script gives some sections of a module an address, which the loader ignores.
 * libdwfl leaves such a section there, on top of those that it lays out.
 */
#ifndef LIB_ELF_UNPLACE_H
#define LIB_ELF_UNPLACE_H

#include <gelf.h>
#include <stdbool.h>

/* The first loaded section after @scn, or after NULL, with its header; NULL at the end. */
Elf_Scn *next_loaded_section(Elf *elf, Elf_Scn *scn, GElf_Shdr *header);

/*
 * Takes over @fd. If it is a relocatable file in which a section has an address, returns a
 * descriptor of a copy in memory with those addresses cleared, or -ENOMEM. Otherwise returns @fd.
 */
int unplace_sections(int fd);

/* Whether the file of @fd has the loaded sections of @elf, which libdwfl pairs by their order. */
bool has_same_sections(Elf *elf, int fd);

#endif
