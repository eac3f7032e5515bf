// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Skims CFI before libdw runs it. libdw makes a row as wide as its highest register, up to 2 GiB,
 * and copies it for each DW_CFA_remember_state: a dozen bytes could take all memory.
 */
#include "lib/maps/cfi_check.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#include "lib/elf/sections.h"
#include "util/bytes.h"
#include "util/macros.h"

#define MAX_COLUMNS 2048
#define MAX_REMEMBERED 256
#define LONGEST_NUMBER 10
/*
 * Bounds the bytes that are skimmed, as a multiple of the table's size. A valid table takes several
 * passes: each FDE rereads its CIE, and the search table leads to each FDE once more.
 */
#define MAX_PASSES 32

struct cfi_section {
	const unsigned char *ident;
	Elf_Data data;
	bool is_eh_frame;
	uint64_t address;
	uint64_t skimmed; /* bytes */
	bool unsafe;
};

static struct reader reader_of(const struct cfi_section *table, const uint8_t *start,
			       const uint8_t *end)
{
	return (struct reader){ start, (size_t)(end - start), table->ident[EI_DATA] == ELFDATA2MSB,
				false };
}

/* An overlong LEB128 number is unsafe, as libdw would read the rest of it as instructions. */
static uint64_t read_number(struct cfi_section *table, struct reader *reader)
{
	size_t before = reader->left;
	uint64_t number = read_uleb128(reader);

	table->unsafe |= before - reader->left > LONGEST_NUMBER;
	return number;
}

/*
 * Reads an encoded pointer, without adding its base. One of varying size or with padding counts as
 * unsafe, since no tool writes those.
 */
static uint64_t read_pointer(struct cfi_section *table, struct reader *reader,
			     unsigned int encoding)
{
	const uint8_t sizes[8] = { table->ident[EI_CLASS] == ELFCLASS32 ? 4 : 8, 0, 2, 4, 8 };
	const unsigned int size = sizes[encoding & 7];
	const uint64_t value = read_uint(reader, size);

	table->unsafe |= !size || (encoding & 0x70) == DW_EH_PE_aligned;
	return size && (encoding & DW_EH_PE_signed) ? (uint64_t)sign_extend(value, 8 * size) :
						      value;
}

/* Each opcode's operands: c(olumn), other n(umber), b(lock), p(ointer), or a count of bytes. */
static const char operands[DW_CFA_advance_loc][3] = {
	[DW_CFA_set_loc] = "p",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_MIPS_advance_loc8] = "8",
	[DW_CFA_def_cfa] = "nn",
	[DW_CFA_def_cfa_sf] = "nn",
	[DW_CFA_def_cfa_register] = "n",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_restore_extended] = "c",
	[DW_CFA_undefined] = "c",
	[DW_CFA_same_value] = "c",
	[DW_CFA_register] = "cn",
	[DW_CFA_offset_extended] = "cn",
	[DW_CFA_offset_extended_sf] = "cn",
	[DW_CFA_GNU_negative_offset_extended] = "cn",
	[DW_CFA_val_offset] = "cn",
	[DW_CFA_val_offset_sf] = "cn",
	[DW_CFA_expression] = "cb",
	[DW_CFA_val_expression] = "cb",
};

static void skim_operand(struct cfi_section *table, struct reader *code, char kind,
			 unsigned int encoding)
{
	if (kind == 'n')
		read_number(table, code);
	else if (kind == 'c')
		table->unsafe |= read_number(table, code) >= MAX_COLUMNS;
	else if (kind == 'p')
		read_pointer(table, code, encoding);
	else
		read_bytes(code, kind == 'b' ? read_number(table, code) : (uint64_t)(kind - '0'));
}

static void skim_instructions(struct cfi_section *table, struct reader code, unsigned int encoding)
{
	size_t remembered = 0;

	while (code.left) {
		const uint8_t opcode = *read_bytes(&code, 1);

		if ((opcode & DW_CFA_restore) == DW_CFA_offset)
			read_number(table, &code);
		if (opcode >= ARRAY_SIZE(operands))
			continue;
		for (const char *kind = operands[opcode]; *kind; kind++)
			skim_operand(table, &code, *kind, encoding);
		if (opcode == DW_CFA_remember_state)
			table->unsafe |= ++remembered > MAX_REMEMBERED;
		remembered -= remembered && opcode == DW_CFA_restore_state;
	}
}

static unsigned int encoding_of(struct cfi_section *table, const Dwarf_CIE *cie)
{
	struct reader data = { cie->augmentation_data, cie->augmentation_data_size, false, false };
	unsigned int encoding = DW_EH_PE_absptr;

	table->unsafe |= *cie->augmentation != 'z' && strpbrk(cie->augmentation, "zLPR");
	for (const char *letter = cie->augmentation; *letter; letter++) {
		if (*letter == 'R')
			encoding = (unsigned int)read_uint(&data, 1);
		else if (*letter == 'P')
			read_pointer(table, &data, (unsigned int)read_uint(&data, 1));
		else if (*letter == 'L')
			read_bytes(&data, 1);
	}
	table->unsafe |= data.overrun;
	return encoding;
}

/*
 * Sets *@next to the next entry's offset, or to @offset at the end of the table. False if there is
 * no entry that libdw can read.
 */
static bool read_entry(struct cfi_section *table, Dwarf_Off offset, Dwarf_Off *next,
		       Dwarf_CFI_Entry *entry)
{
	int result;

	*next = offset;
	result = offset < table->data.d_size ?
			 dwarf_next_cfi(table->ident, &table->data, table->is_eh_frame, offset,
					next, entry) :
			 1;
	if (result > 0)
		*next = offset;
	table->skimmed += *next - offset;
	table->unsafe |= table->skimmed / MAX_PASSES > table->data.d_size;
	return result == 0;
}

/* Skims the FDE at @offset with its CIE, and returns the offset of the next entry. */
static Dwarf_Off skim_entry(struct cfi_section *table, Dwarf_Off offset)
{
	Dwarf_CFI_Entry entry, parent;
	const Dwarf_CIE *cie = &parent.cie;
	Dwarf_Off next, after_cie;
	unsigned int encoding;
	struct reader code;

	if (!read_entry(table, offset, &next, &entry) || dwarf_cfi_cie_p(&entry) ||
	    !read_entry(table, entry.fde.CIE_pointer, &after_cie, &parent) ||
	    !dwarf_cfi_cie_p(&parent))
		return next;
	encoding = encoding_of(table, cie);
	code = reader_of(table, entry.fde.start, entry.fde.end);
	read_pointer(table, &code, encoding);
	read_pointer(table, &code, encoding);
	if (*cie->augmentation == 'z')
		read_bytes(&code, read_number(table, &code));
	skim_instructions(table, code, encoding);
	skim_instructions(
		table, reader_of(table, cie->initial_instructions, cie->initial_instructions_end),
		encoding);
	return next;
}

static bool skim_all(struct cfi_section *table)
{
	for (Dwarf_Off at = 0, next; !table->unsafe && (next = skim_entry(table, at)) > at;)
		at = next;
	return !table->unsafe;
}

/* .eh_frame_hdr, whose search table may lead into the middle of an entry. */
struct eh_frame_hdr {
	uint64_t address, table_address, count;
	unsigned int encoding;
	struct reader pairs;
};

static struct eh_frame_hdr read_index(struct cfi_section *table, const Elf_Data *data,
				      uint64_t address)
{
	const uint8_t *start = data ? data->d_buf : NULL, *head;
	struct eh_frame_hdr index = { .address = address };

	if (!start || data->d_size < 4)
		return index;
	index.pairs = reader_of(table, start, start + data->d_size);
	head = read_bytes(&index.pairs, 4);
	index.table_address = address + 4 + read_pointer(table, &index.pairs, head[1]);
	index.encoding = head[3];
	table->unsafe |= (head[1] & 0xf0) != DW_EH_PE_pcrel;
	if (head[2] == DW_EH_PE_omit || head[3] == DW_EH_PE_omit)
		return index;
	index.count = read_pointer(table, &index.pairs, head[2]);
	table->unsafe |= (head[2] & 0xf0) || (head[3] & 0xf0) != DW_EH_PE_datarel;
	return index;
}

static bool skim_indexed(struct cfi_section *table, struct eh_frame_hdr index)
{
	for (; index.count && index.pairs.left && !table->unsafe; index.count--) {
		read_pointer(table, &index.pairs, index.encoding);
		skim_entry(table, index.address +
					  read_pointer(table, &index.pairs, index.encoding) -
					  table->address);
	}
	return skim_all(table);
}

/* The data of a section, or NULL. Two of one name are unsafe, as libdw might take either. */
static Elf_Data *only_section(struct cfi_section *table, Elf *elf, const char *wanted,
			      uint64_t *address)
{
	Elf_Scn *found = NULL;

	elf_for_each_section(section, elf) {
		if (strcmp(section.name, wanted) != 0)
			continue;
		table->unsafe |= found != NULL;
		found = section.scn;
		*address = section.header.sh_addr;
	}
	return found ? elf_rawdata(found, NULL) : NULL;
}

/* Without section headers, the table is taken to reach to the end of the file. */
static struct eh_frame_hdr index_in_segment(struct cfi_section *table, Elf *elf)
{
	size_t size = 0;
	char *file = elf_rawfile(elf, &size);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		struct eh_frame_hdr index;
		uint64_t offset;

		if (segment.p_type != PT_GNU_EH_FRAME)
			continue;
		index = read_index(table,
				   elf_getdata_rawchunk(elf, (int64_t)segment.p_offset,
							(size_t)segment.p_filesz, ELF_T_BYTE),
				   segment.p_vaddr);
		offset = min(index.table_address - segment.p_vaddr + segment.p_offset, size);
		table->address = index.table_address;
		table->data = (Elf_Data){ .d_buf = file + offset, .d_size = size - (size_t)offset };
		return index;
	}
	return (struct eh_frame_hdr){};
}

static struct cfi_section table_of(Elf *elf, bool is_eh_frame)
{
	return (struct cfi_section){ .ident = (const unsigned char *)elf_getident(elf, NULL),
				     .is_eh_frame = is_eh_frame };
}

bool eh_frame_is_safe(Elf *elf)
{
	struct cfi_section table = table_of(elf, true);
	uint64_t address = 0;
	Elf_Data *entries = only_section(&table, elf, ".eh_frame", &table.address);
	Elf_Data *index = only_section(&table, elf, ".eh_frame_hdr", &address);

	if (!entries)
		return skim_indexed(&table, index_in_segment(&table, elf));
	table.data = *entries;
	return entries->d_buf && skim_indexed(&table, read_index(&table, index, address));
}

bool debug_frame_is_safe(Elf *elf)
{
	struct cfi_section table = table_of(elf, false);
	Elf_Data *plain = only_section(&table, elf, ".debug_frame", &table.address);
	Elf_Data *old = only_section(&table, elf, ".zdebug_frame", &table.address);

	if (!plain == !old)
		return false;
	table.data = *(plain ?: old);
	return table.data.d_buf && skim_all(&table);
}

void eh_frame_each_range(Elf *elf, code_range_fn *visit, void *context)
{
	struct cfi_section table = table_of(elf, true);
	const Elf_Data *entries = only_section(&table, elf, ".eh_frame", &table.address);
	const uint64_t mask = low_bits(gelf_getclass(elf) == ELFCLASS32 ? 32 : 64);
	Dwarf_Off cie = (Dwarf_Off)-1, next = 0, after_cie;
	unsigned int encoding = 0;

	if (!entries || !entries->d_buf)
		return;
	table.data = *entries;
	while (!table.unsafe) {
		Dwarf_CFI_Entry entry, parent;
		uint64_t start, size;
		struct reader fields;

		if (!read_entry(&table, next, &next, &entry))
			return;
		if (dwarf_cfi_cie_p(&entry))
			continue;
		if (entry.fde.CIE_pointer != cie) {
			cie = entry.fde.CIE_pointer;
			if (!read_entry(&table, cie, &after_cie, &parent) ||
			    !dwarf_cfi_cie_p(&parent))
				return;
			encoding = encoding_of(&table, &parent.cie);
		}
		fields = reader_of(&table, entry.fde.start, entry.fde.end);
		start = read_pointer(&table, &fields, encoding);
		size = read_pointer(&table, &fields, encoding);
		if ((encoding & 0x70) == DW_EH_PE_pcrel)
			start += table.address +
				 (uint64_t)(entry.fde.start - (const uint8_t *)entries->d_buf);
		if (size)
			visit(start & mask, (start & mask) + size, context);
	}
}
