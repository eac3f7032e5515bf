// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds and names the PLT stubs, which have no symbols. Linkers differ in the stubs' size and
 * order, so each is decoded, and named by the relocation of the GOT word that it jumps through.
 */
#include <string.h>

#include "lib/maps/file.h"
#include "lib/object/image.h"
#include "util/bytes.h"

/* The stub in hand: where it starts, the address that it keeps in a register, what it loaded. */
struct scan {
	uint64_t start;
	reg_t base;
	uint64_t base_value;
	uint64_t slot;
};

static uint64_t section_address(const struct mapped_file *file, const char *name)
{
	GElf_Shdr header;

	return gelf_getshdr(elf_section_named(file->elf, name), &header) ? header.sh_addr : 0;
}

static void follow_ops(const struct insn *insn, struct scan *scan)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		bool absolute = op->sum.base == REG_NONE;

		if (op->sum.index != REG_NONE || (!absolute && op->sum.base != scan->base))
			continue;
		if (op->kind == OP_LOAD) {
			scan->slot = (absolute ? 0 : scan->base_value) + (uint64_t)op->sum.disp;
		} else if (op->kind == OP_SUM && absolute) {
			scan->base = op->dst;
			scan->base_value = (uint64_t)op->sum.disp;
		}
	}
}

/* A stub reaches up to the next, and so holds the part that lazy binding runs. */
static bool scan_table(struct mapped_file *file, uint64_t start, uint64_t end)
{
	const struct scan fresh = {
		.base = file->arch->code->plt_got_base,
		.base_value = section_address(file, ".got.plt") ?: section_address(file, ".got"),
	};
	size_t first = file->stubs.count;
	struct scan scan = fresh;
	struct insn insn;

	for (uint64_t pc = start; pc < end && file_decode(file, pc, &insn); pc += insn.length) {
		struct stub stub = { .end = end };

		if (!scan.start && !insn.is_nop)
			scan.start = pc;
		follow_ops(&insn, &scan);
		if (insn.flow != FLOW_JUMP)
			continue;
		stub.start = scan.start;
		stub.slot = scan.slot & low_bits(8U * file->arch->word_size);
		scan = fresh;
		if (!stub.slot)
			continue;
		if (file->stubs.count > first)
			file->stubs.at[file->stubs.count - 1].end = stub.start;
		if (!vec_push(&file->stubs, stub))
			return false;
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

/* The stubs are in the order of their slots. */
static bool name_stubs(struct mapped_file *file, Elf_Scn *section, const GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Rela relocation;

	for (int i = 0; read_relocation(data, header->sh_type, i, &relocation); i++) {
		size_t after = vec_count_up_to(&file->stubs, slot, relocation.r_offset);
		struct stub *stub = after ? &file->stubs.at[after - 1] : NULL;
		const char *name;

		if (!stub || stub->slot != relocation.r_offset)
			continue;
		stub->bound = true;
		name = target_name(file, header, &relocation);
		if (!name)
			continue;
		name = readable_name(&file->arena, name);
		stub->name = name ? arena_format(&file->arena, "%s@plt", name) : NULL;
		if (!stub->name)
			return false;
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

bool file_read_stubs(struct mapped_file *file)
{
	static const char *const tables[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };
	GElf_Shdr header;

	file->stubs.count = 0;
	for (size_t i = 0; file->arch->code && i < ARRAY_SIZE(tables); i++)
		if (gelf_getshdr(elf_section_named(file->elf, tables[i]), &header) &&
		    !scan_table(file, header.sh_addr, header.sh_addr + header.sh_size))
			return false;
	vec_sort(&file->stubs, by_slot);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL) &&
		    !name_stubs(file, section, &header))
			return false;
	vec_sort(&file->stubs, by_start);
	return true;
}
