/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes small ELF files for a little-endian host, into the scratch folder. */
#ifndef CASES_UNIT_SUPPORT_ELF_DRAFT_H
#define CASES_UNIT_SUPPORT_ELF_DRAFT_H

#include "cases/unit/support/objects.h"
#include "cases/unit/support/scratch.h"
#include "lib/elf/image.h"

#define DRAFT_CODE (SHF_ALLOC | SHF_EXECINSTR)
#define DRAFT_DATA (SHF_ALLOC | SHF_WRITE)
#define DRAFT_SECTIONS 12

struct draft_section {
	const char *name;
	uint64_t flags, address;
	size_t size;
	const void *bytes; /* NULL for zeros */
	uint32_t type;	   /* 0 for SHT_PROGBITS */
	uint32_t link, info;
};

struct elf_draft {
	uint16_t type; /* 0 for ET_DYN */
	bool arm;      /* It is for 32-bit arm, and not for arm64. */
	/* They are numbered from 1. The symbol table follows them. */
	struct draft_section sections[DRAFT_SECTIONS];
	/*
	 * Each symbol is "KIND NAME SECTION VALUE SIZE;", with the value in hex. The kinds are n
	 * for no type, o for object, f for function, s for section, p for path and t for
	 * thread-local. A capital makes the symbol global.
	 */
	const char *symbols;
	bool dynamic;	   /* The symbols are in .dynsym. */
	bool without_unit; /* It does not get the empty unit that image_open() needs. */
	GElf_Phdr segment; /* follows the one that is loaded */
};

/* Gives each test of @tcase a scratch folder, and memory for its drafts. */
void use_drafts(TCase *tcase);

/* Returns the path that it wrote. */
const char *draft_write(const char *name, const struct elf_draft *draft);
/* Compresses the file as a whole, in place. */
const char *draft_compress(const char *name);
/* Writes the draft as "image" and opens it. */
void draft_open(struct image *image, const struct elf_draft *draft);

/* The header of section @number in the bytes of a 64-bit file. */
Elf64_Shdr *draft_section_header(const struct copy *copy, size_t number);

/*
 * A daemon may run without standard input, and the next file then gets descriptor 0.
 * Standard input is given back when the test ends.
 */
void draft_free_descriptor_zero(void);

#endif
