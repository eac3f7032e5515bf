/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Wraps fuzzed code and unwind tables in a sound ELF file, whose addresses are its offsets. */
#ifndef CASES_FUZZ_SUPPORT_MADE_ELF_H
#define CASES_FUZZ_SUPPORT_MADE_ELF_H

#include <dwarf.h>
#include <elf.h>

#include "cases/fuzz/support/walk.h"

#define MAX_INPUT 4096
#define CODE_AT 256
#define FUNCTION_SIZE 64
#define PART_MARK "--"

struct elf_kind {
	uint16_t machine;
	uint8_t word;
	bool big_endian;
};

struct made_elf {
	struct elf_kind kind;
	size_t size;
	uint8_t bytes[16 * MAX_INPUT];
};

/* The input up to the next mark. Unlike a length, a mark survives insertions. */
static inline struct reader next_part(struct reader *input)
{
	const uint8_t *mark = memmem(input->at, input->left, PART_MARK, strlen(PART_MARK));
	struct reader part = { .at = input->at,
			       .left = mark ? (size_t)(mark - input->at) : input->left };

	read_bytes(input, part.left + (mark ? strlen(PART_MARK) : 0));
	return part;
}

static inline void put(struct made_elf *elf, unsigned int size, uint64_t value)
{
	bytes_store(elf->bytes + elf->size, size, elf->kind.big_endian, value);
	elf->size += size;
}

static inline void put_word(struct made_elf *elf, uint64_t value)
{
	put(elf, elf->kind.word, value);
}

static inline void put_bytes(struct made_elf *elf, const void *bytes, size_t size)
{
	memcpy(elf->bytes + elf->size, bytes, size);
	elf->size += size;
}

static inline size_t align(struct made_elf *elf, size_t unit)
{
	while (elf->size % unit)
		put(elf, 1, 0);
	return elf->size;
}

/* Gives the offset at which the table starts. */
static inline size_t put_code(struct made_elf *elf, struct elf_kind kind, struct reader code)
{
	elf->kind = kind;
	elf->size = CODE_AT;
	put_bytes(elf, code.at, code.left);
	return align(elf, FUNCTION_SIZE);
}

static inline void set_length(struct made_elf *elf, size_t entry)
{
	bytes_store(elf->bytes + entry, 4, elf->kind.big_endian, align(elf, 4) - entry - 4);
}

/* Each function has a CIE of its own. */
static inline void put_function(struct made_elf *elf, size_t nth, bool is_signal, uint8_t column,
				struct reader instructions)
{
	const char *augmentation = is_signal ? "zRS" : "zR";
	size_t cie = elf->size, fde;

	put(elf, 8, 0);
	put(elf, 1, 1); /* the version */
	put_bytes(elf, augmentation, strlen(augmentation) + 1);
	put(elf, 1, 1);			     /* the factor of addresses */
	put(elf, 1, 0x80U - elf->kind.word); /* that of offsets, negative */
	put(elf, 1, column);
	put(elf, 1, 1), put(elf, 1, DW_EH_PE_udata4);
	set_length(elf, cie);
	fde = elf->size;
	put(elf, 4, 0), put(elf, 4, fde + 4 - cie);
	put(elf, 4, CODE_AT + nth * FUNCTION_SIZE), put(elf, 4, FUNCTION_SIZE), put(elf, 1, 0);
	put_bytes(elf, instructions.at, instructions.left);
	set_length(elf, fde);
}

static inline void put_symbol(struct made_elf *elf, uint64_t address, uint64_t size)
{
	put(elf, 4, address ? 1 : 0);
	if (elf->kind.word == 4)
		put_word(elf, address), put_word(elf, size);
	put(elf, 1, address ? ELF32_ST_INFO(STB_GLOBAL, STT_FUNC) : 0);
	put(elf, 1, 0);
	put(elf, 2, address ? 1 : 0);
	if (elf->kind.word == 8)
		put_word(elf, address), put_word(elf, size);
}

static inline void put_section(struct made_elf *elf, uint32_t name, uint32_t type, size_t start,
			       size_t end)
{
	put(elf, 4, name);
	put(elf, 4, type);
	put_word(elf, type == SHT_PROGBITS ? SHF_ALLOC | SHF_EXECINSTR : 0);
	put_word(elf, start), put_word(elf, start), put_word(elf, end - start);
	put(elf, 4, type == SHT_SYMTAB ? 4 : 0);
	put(elf, 4, type == SHT_SYMTAB);
	put_word(elf, 1);
	put_word(elf, type == SHT_SYMTAB ? 8U + 2 * elf->kind.word : 0);
}

static inline void put_segment(struct made_elf *elf, uint32_t type, size_t start, size_t end)
{
	put(elf, 4, type);
	if (elf->kind.word == 8)
		put(elf, 4, PF_R | PF_X);
	put_word(elf, start), put_word(elf, start), put_word(elf, start);
	put_word(elf, end - start), put_word(elf, end - start);
	if (elf->kind.word == 4)
		put(elf, 4, PF_R | PF_X);
	put_word(elf, 1);
}

static inline void put_header(struct made_elf *elf, size_t sections)
{
	const bool wide = elf->kind.word == 8;
	const size_t size = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);

	put_bytes(elf, ELFMAG, SELFMAG);
	put(elf, 1, wide ? ELFCLASS64 : ELFCLASS32);
	put(elf, 1, elf->kind.big_endian ? ELFDATA2MSB : ELFDATA2LSB);
	put(elf, 1, EV_CURRENT);
	align(elf, EI_NIDENT);
	put(elf, 2, ET_DYN), put(elf, 2, elf->kind.machine), put(elf, 4, EV_CURRENT);
	put_word(elf, CODE_AT + FUNCTION_SIZE), put_word(elf, size), put_word(elf, sections);
	put(elf, 4, 0), put(elf, 2, size);
	put(elf, 2, wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)), put(elf, 2, 2);
	put(elf, 2, wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr)), put(elf, 2, 5);
	put(elf, 2, 4);
}

/*
 * All from @table on is .eh_frame, or with @indexed Arm's index. The bits of @symbols tell which
 * of the first four functions have one, and whether it is of Thumb code. The fourth takes the rest.
 */
static inline void finish_elf(struct made_elf *elf, size_t table, bool indexed, uint8_t symbols)
{
	static const char names[] = "\0f\0.eh_frame";
	const size_t table_end = elf->size, symtab = align(elf, 8);
	size_t strtab, sections, end;

	put_symbol(elf, 0, 0);
	for (size_t i = 0, at = CODE_AT; i < 4 && at < table; i++, at += FUNCTION_SIZE)
		if (symbols >> i & 1)
			put_symbol(elf,
				   at + (elf->kind.machine == EM_ARM && symbols >> (4 + i) & 1),
				   i < 3 ? FUNCTION_SIZE : table - at);
	strtab = elf->size;
	put_bytes(elf, names, sizeof(names));
	sections = align(elf, 8);
	put_section(elf, 0, SHT_NULL, 0, 0);
	put_section(elf, 1, SHT_PROGBITS, CODE_AT, table);
	put_section(elf, indexed ? 1 : 3, SHT_PROGBITS, table, table_end);
	put_section(elf, 1, SHT_SYMTAB, symtab, strtab);
	put_section(elf, 1, SHT_STRTAB, strtab, strtab + sizeof(names));
	end = elf->size;
	elf->size = 0;
	put_header(elf, sections);
	put_segment(elf, PT_LOAD, 0, table_end);
	put_segment(elf, indexed ? PT_ARM_EXIDX : PT_NULL, table, table_end);
	elf->size = end;
}

/* Each byte of @starts, doubled, is where one sample is taken. Gives the last one's stop. */
static inline enum dws_stop walk_elf(const struct made_elf *elf, struct reader starts,
				     struct reader values, uint64_t flags)
{
	struct scene scene = { NULL, elf->kind.big_endian, CODE_AT, .values = values };
	enum dws_stop stop = DWS_STOP_NO_REGISTER;

	if (dws_arch_by_elf(elf->kind.machine, elf->kind.word / 4, 0, &scene.arch, NULL))
		abort();
	scene_open(&scene, elf->bytes, elf->size);
	for (int i = 0; i < 4 && starts.left; i++)
		stop = walk_from(&scene, 2 * read_uint(&starts, 1), flags);
	scene_close(&scene);
	return stop;
}

#endif
