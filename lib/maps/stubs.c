// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds and names the PLT stubs, which have no symbols. Linkers differ in the stubs' size and
 * order, so each is decoded, and named by the relocation of the GOT word that it jumps through.
 */
#include <string.h>

#include "lib/elf/idioms.h"
#include "lib/maps/file.h"
#include "util/bytes.h"

/* The greatest length of a stub that lies among the code, outside any PLT. */
#define LONGEST_STUB 24
/* A smaller sh_entsize is that of an instruction, or of a stub with nothing after its jump. */
#define SMALLEST_ENTRY 16
/* Names are limited, since all stubs might share one long name and each gets a copy. */
#define LONGEST_NAME 4096

/*
 * A stub may address its slot relative to the GOT or the TOC. The GOT's first word holds the TOC's
 * address.
 */
static void start_trace(const struct mapped_file *file, struct stub_trace *trace)
{
	const struct arch *arch = file->arch;
	const uint64_t got = elf_section_address(elf_section_named(file->elf.handle, ".got"));
	const uint8_t *toc = arch->stub_toc ? file_bytes(file, got, arch->word_size) : NULL;

	stub_trace_start(trace, arch,
			 elf_section_address(elf_section_named(file->elf.handle, ".got.plt")) ?:
												got,
			 toc ? bytes_load(toc, arch->word_size, file->elf.big_endian) : 0);
}

/*
 * Finds the next stub from *@pc on, and moves *@pc just past its jump. False if there is none
 * before @end. A PLT also holds data and padding, which fail to decode or seem to be predicated.
 */
static bool next_stub(const struct mapped_file *file, const struct stub_trace *fresh, uint64_t *pc,
		      uint64_t end, struct stub *stub)
{
	struct stub_trace trace = *fresh;
	uint64_t start = 0;
	struct insn insn;

	while (*pc < end) {
		const bool is_code = file_decode(file, *pc, &insn);
		struct stub_value target;

		if (is_code && !start && !insn.is_nop)
			start = *pc;
		*pc += is_code ? insn.length : file->code->alignment;
		for (unsigned int i = 0; is_code && !insn.predicate && i < insn.op_count; i++)
			stub_trace_op(&trace, &insn.ops[i]);
		if (is_code && !insn.predicate && insn.flow == FLOW_NEXT)
			continue;
		target = is_code ? stub_trace_target(&trace, &insn) : (struct stub_value){};
		if (target.kind == STUB_LOADED && target.number) {
			*stub = (struct stub){ .start = start, .end = *pc, .slot = target.number };
			return true;
		}
		trace = *fresh;
		start = 0;
	}
	return false;
}

/* Each stub extends to the next one, and so includes the code that lazy binding runs. */
static bool scan_table(struct mapped_file *file, const GElf_Shdr *table)
{
	const uint64_t entry = table->sh_entsize, end = table->sh_addr + table->sh_size;
	size_t first = file->stubs.count;
	struct stub_trace fresh;
	struct stub stub;

	start_trace(file, &fresh);
	if (!file_bytes(file, table->sh_addr, (size_t)min(table->sh_size, SIZE_MAX)))
		return true;
	for (uint64_t pc = table->sh_addr; next_stub(file, &fresh, &pc, end, &stub);) {
		if (file->stubs.count > first)
			file->stubs.at[file->stubs.count - 1].end = stub.start;
		stub.end = end;
		if (!vec_push(&file->stubs, stub))
			return false;
		if (entry >= SMALLEST_ENTRY && entry <= end - table->sh_addr &&
		    !(entry & (entry - 1)))
			pc += (table->sh_addr - pc) & (entry - 1);
	}
	return true;
}

/* An IRELATIVE relocation has no symbol. It has the address of an ifunc resolver instead. */
static const char *resolver_name(const struct mapped_file *file, const GElf_Rela *relocation)
{
	const uint8_t *word = file_bytes(file, relocation->r_offset, file->arch->word_size);
	uint64_t address = (uint64_t)relocation->r_addend;
	const struct symbol *symbol;

	if (!address && word)
		address = bytes_load(word, file->arch->word_size, file->elf.big_endian);
	symbol = symbol_at(&file->symbols, address);
	return symbol ? symbol->name : NULL;
}

static const char *target_name(const struct mapped_file *file, const GElf_Shdr *relocations,
			       const GElf_Rela *relocation)
{
	Elf_Scn *table = elf_getscn(file->elf.handle, relocations->sh_link);
	int number = (int)GELF_R_SYM(relocation->r_info);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!number)
		return resolver_name(file, relocation);
	if (!gelf_getshdr(table, &header) ||
	    !gelf_getsym(elf_getdata(table, NULL), number, &symbol))
		return NULL;
	return elf_strptr(file->elf.handle, header.sh_link, symbol.st_name);
}

static bool name_stub(struct mapped_file *file, const GElf_Shdr *header,
		      const GElf_Rela *relocation, struct stub *stub)
{
	const char *name = target_name(file, header, relocation);

	stub->bound = true;
	if (!name || strnlen(name, LONGEST_NAME + 1) > LONGEST_NAME)
		return true;
	name = readable_name(&file->arena, name);
	stub->name = name ? arena_format(&file->arena, "%s@plt", name) : NULL;
	return stub->name;
}

/* @stubs are in the order of their slots. */
static bool name_stubs(struct mapped_file *file, stub_vec *stubs)
{
	GElf_Rela relocation;

	elf_for_each_section(table, file->elf.handle) {
		const GElf_Shdr header = table.header;
		Elf_Data *data;

		if (!(header.sh_flags & SHF_ALLOC) || !holds_relocations(&header))
			continue;
		data = elf_getdata(table.scn, NULL);
		for (int i = 0; read_relocation(&header, data, i, &relocation); i++) {
			size_t after = vec_count_up_to(stubs, slot, relocation.r_offset);

			if (after && stubs->at[after - 1].slot == relocation.r_offset &&
			    !name_stub(file, &header, &relocation, &stubs->at[after - 1]))
				return false;
		}
	}
	return true;
}

static int by_slot(const void *left, const void *right)
{
	return compare(((const struct stub *)left)->slot, ((const struct stub *)right)->slot);
}

static int by_start(const void *left, const void *right)
{
	return compare(((const struct stub *)left)->start, ((const struct stub *)right)->start);
}

static bool read_tables(struct mapped_file *file)
{
	static const char *const tables[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };
	GElf_Shdr header;

	file->stubs.count = 0;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		if (gelf_getshdr(elf_section_named(file->elf.handle, tables[i]), &header) &&
		    !scan_table(file, &header))
			return false;
	vec_sort(&file->stubs, by_slot);
	file->has_stubs = name_stubs(file, &file->stubs);
	vec_sort(&file->stubs, by_start);
	return file->has_stubs;
}

/* Stubs that use the TOC may lie anywhere in the code, so only @address is searched for one. */
static bool find_among_code(struct mapped_file *file, uint64_t address, const struct stub **found)
{
	uint64_t pc = (address & -(uint64_t)file->arch->code->alignment) - LONGEST_STUB;
	struct stub_trace fresh;
	struct stub stub;

	start_trace(file, &fresh);
	do {
		if (!next_stub(file, &fresh, &pc, address + LONGEST_STUB, &stub))
			return true;
	} while (stub.end <= address);
	if (stub.start > address || stub.end - stub.start > LONGEST_STUB)
		return true;
	if (!name_stubs(file, &(stub_vec){ .at = &stub, .count = 1 }))
		return false;
	*found = stub.bound ? arena_copy(&file->arena, &stub, sizeof(stub)) : NULL;
	return *found || !stub.bound;
}

bool file_stub_at(struct mapped_file *file, uint64_t address, const struct stub **stub)
{
	size_t after;

	*stub = NULL;
	if (!file->code)
		return true;
	if (file->arch->stub_toc)
		return find_among_code(file, address, stub);
	if (!file->has_stubs && !read_tables(file))
		return false;
	after = vec_count_up_to(&file->stubs, start, address);
	if (after && address < file->stubs.at[after - 1].end)
		*stub = &file->stubs.at[after - 1];
	return true;
}
