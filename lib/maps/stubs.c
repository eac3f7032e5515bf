// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds and names the PLT stubs, which have no symbols. Linkers differ in the stubs' size and
 * order, so each is decoded, and named by the relocation of the GOT word that it jumps through.
 */
#include <string.h>

#include "lib/maps/file.h"
#include "lib/elf/image.h"
#include "util/bytes.h"

/* No stub that lies among the code is longer. */
#define LONGEST_STUB 24
/* A smaller sh_entsize is that of an instruction, or of a stub with nothing after its jump. */
#define SMALLEST_ENTRY 16
/* All stubs may have one name, and each has a copy. */
#define LONGEST_NAME 4096

/* The stub in hand: where it starts, and what its registers hold. 0 stands for unknown. */
struct scan {
	uint64_t start;
	struct held {
		uint64_t address;
		uint64_t slot; /* from which it was loaded */
	} regs[REG_TEMP1 + 1];
};

static uint64_t section_address(const struct mapped_file *file, const char *name)
{
	GElf_Shdr header;

	return gelf_getshdr(elf_section_named(file->elf, name), &header) ? header.sh_addr : 0;
}

/* A stub may address its slot from the GOT, or from the TOC, whose address starts the GOT. */
static struct scan fresh_scan(const struct mapped_file *file)
{
	const struct arch *arch = file->arch;
	const uint64_t got = section_address(file, ".got");
	const uint8_t *toc = file_bytes(file, got, arch->word_size);
	struct scan scan = {};

	if (arch->code->plt_got_base != REG_NONE)
		scan.regs[arch->code->plt_got_base].address =
			section_address(file, ".got.plt") ?: got;
	if (arch->stub_toc && toc)
		scan.regs[arch->stub_toc].address =
			bytes_load(toc, arch->word_size, file->big_endian);
	return scan;
}

static void follow_ops(const struct insn *insn, struct scan *scan)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		struct held sum = { (uint64_t)op->sum.disp, 0 };

		if (op->kind == OP_STORE || op->dst == REG_NONE)
			continue;
		if (op->sum.base != REG_NONE) {
			sum = scan->regs[op->sum.base];
			sum.address += sum.address ? (uint64_t)op->sum.disp : 0;
		}
		if (op->sum.index != REG_NONE || (op->kind != OP_SUM && op->kind != OP_LOAD))
			sum = (struct held){};
		scan->regs[op->dst] = op->kind == OP_LOAD ? (struct held){ 0, sum.address } : sum;
	}
}

/*
 * The next stub from *@pc on, which is then just past its jump. False if there is none before @end.
 * Tables also hold data and padding, which do not decode or seem to have a condition.
 */
static bool next_stub(const struct mapped_file *file, const struct scan *fresh, uint64_t *pc,
		      uint64_t end, struct stub *stub)
{
	struct scan scan = *fresh;
	struct insn insn;

	while (*pc < end) {
		bool is_code = file_decode(file, *pc, &insn);

		if (is_code && !scan.start && !insn.is_nop)
			scan.start = *pc;
		*pc += is_code ? insn.length : file->arch->code->alignment;
		if (is_code && !insn.predicate)
			follow_ops(&insn, &scan);
		if (is_code && !insn.predicate && insn.flow == FLOW_NEXT)
			continue;
		if (is_code && insn.flow == FLOW_JUMP && insn.target_reg != REG_NONE &&
		    scan.regs[insn.target_reg].slot) {
			*stub = (struct stub){
				.start = scan.start,
				.end = *pc,
				.slot = scan.regs[insn.target_reg].slot &
					low_bits(8U * file->arch->word_size),
			};
			return true;
		}
		scan = *fresh;
	}
	return false;
}

/* A stub reaches up to the next, and so holds the part that lazy binding runs. */
static bool scan_table(struct mapped_file *file, const GElf_Shdr *table)
{
	const uint64_t entry = table->sh_entsize, end = table->sh_addr + table->sh_size;
	const struct scan fresh = fresh_scan(file);
	size_t first = file->stubs.count;
	struct stub stub;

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

static bool read_relocation(Elf_Data *data, GElf_Word type, int nth, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (type == SHT_RELA)
		return gelf_getrela(data, nth, relocation);
	if (!gelf_getrel(data, nth, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

/* An IRELATIVE relocation has no symbol, but the address of the function that chooses one. */
static const char *resolver_name(const struct mapped_file *file, const GElf_Rela *relocation)
{
	const uint8_t *word = file_bytes(file, relocation->r_offset, file->arch->word_size);
	uint64_t address = (uint64_t)relocation->r_addend;
	const struct symbol *symbol;

	if (!address && word)
		address = bytes_load(word, file->arch->word_size, file->big_endian);
	symbol = symbol_at(&file->symbols, address);
	return symbol ? symbol->name : NULL;
}

static const char *target_name(const struct mapped_file *file, const GElf_Shdr *relocations,
			       const GElf_Rela *relocation)
{
	Elf_Scn *table = elf_getscn(file->elf, relocations->sh_link);
	int number = (int)GELF_R_SYM(relocation->r_info);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!number)
		return resolver_name(file, relocation);
	if (!gelf_getshdr(table, &header) ||
	    !gelf_getsym(elf_getdata(table, NULL), number, &symbol))
		return NULL;
	return elf_strptr(file->elf, header.sh_link, symbol.st_name);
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
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) ||
		    (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; read_relocation(data, header.sh_type, i, &relocation); i++) {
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
		if (gelf_getshdr(elf_section_named(file->elf, tables[i]), &header) &&
		    !scan_table(file, &header))
			return false;
	vec_sort(&file->stubs, by_slot);
	file->has_stubs = name_stubs(file, &file->stubs);
	vec_sort(&file->stubs, by_start);
	return file->has_stubs;
}

/* Stubs that use the TOC lie anywhere among the code, and so are looked for only around @address.
 */
static bool find_among_code(struct mapped_file *file, uint64_t address, const struct stub **found)
{
	const struct scan fresh = fresh_scan(file);
	uint64_t pc = (address & -(uint64_t)file->arch->code->alignment) - LONGEST_STUB;
	struct stub stub;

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
