// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Does a linker's work on an image. In a linked file it records what the dynamic linker will write.
 * In a relocatable one it patches our copy of the sections, and makes up a GOT.
 */
#include <string.h>

#include "lib/elf/image.h"
#include "util/bytes.h"

/* The offset at which a relocation applies, and its index in its table. */
struct reloc_site {
	uint64_t offset;
	int number;
};

struct linker {
	struct image *image;
	Elf_Data *symbols; /* the symbol table that the relocations use */
	size_t names;
	uint64_t *imported; /* for each of those symbols: the address made up for it, or 0 */
	size_t symbol_count;
	uint64_t next_import;
	Elf_Data *table;	       /* the table of relocations that is being applied */
	VEC(struct reloc_site) places; /* those of @table, by offset; made on demand */
	bool failed;
};

static uint64_t import(struct linker *linker, size_t number, const GElf_Sym *sym)
{
	struct image *image = linker->image;
	struct symbol symbol = {
		.address = linker->next_import,
		.size = IMPORT_SPACING,
		.name = elf_strptr(image->elf, linker->names, sym->st_name) ?: "",
		.function = GELF_ST_TYPE(sym->st_info) == STT_FUNC,
		.external = true,
		.imported = true,
	};

	if (strcmp(symbol.name, "_GLOBAL_OFFSET_TABLE_") == 0)
		return image->got;
	if (image->global_pointer &&
	    strcmp(symbol.name, image->arch->code->global_pointer_symbol) == 0)
		return image->global_pointer;
	if (!linker->imported[number]) {
		linker->imported[number] = symbol.address;
		linker->next_import += IMPORT_SPACING;
		linker->failed |= !vec_push(&image->symbols, symbol);
	}
	return linker->imported[number];
}

static uint64_t symbol_address(struct linker *linker, size_t number)
{
	GElf_Sym sym;

	if (!number || number >= linker->symbol_count ||
	    !gelf_getsym(linker->symbols, (int)number, &sym))
		return 0;
	if (sym.st_shndx == SHN_UNDEF || sym.st_shndx == SHN_COMMON)
		return import(linker, number, &sym);
	if (linker->image->relocatable && sym.st_shndx != SHN_ABS)
		return elf_section_address(elf_getscn(linker->image->placed, sym.st_shndx)) +
		       sym.st_value;
	return sym.st_value;
}

static void record_word(struct linker *linker, const GElf_Rela *rela, bool has_addend)
{
	struct image *image = linker->image;
	struct linked_word word = {
		.address = rela->r_offset,
		.value = (uint64_t)rela->r_addend,
		.kind = image->arch->code->dynamic_reloc(GELF_R_TYPE(rela->r_info)),
	};
	size_t symbol = GELF_R_SYM(rela->r_info);
	unsigned int size = image->arch->word_size;

	/*
	 * Without RELA, the addend is in the word itself. But a jump slot holds its lazy stub
	 * instead, and a TLS descriptor has the addend in its second word.
	 */
	if (!has_addend && word.kind != DYNAMIC_SYMBOL)
		image_read(image, word.address + (word.kind == DYNAMIC_TLS_DESCRIPTOR ? size : 0),
			   size, &word.value);
	word.value += symbol_address(linker, symbol);
	linker->failed |= !vec_push(&image->words, word);
}

/* Symbol n has the nth word of the made-up GOT. */
static struct static_reloc describe(struct linker *linker, const struct section *target,
				    const GElf_Rela *rela, bool has_addend)
{
	struct image *image = linker->image;
	size_t symbol = GELF_R_SYM(rela->r_info);

	return (struct static_reloc){
		.type = GELF_R_TYPE(rela->r_info),
		.has_addend = has_addend,
		.addend = rela->r_addend,
		.symbol = symbol_address(linker, symbol),
		.place = target->address + rela->r_offset,
		.got = image->got,
		.got_entry = image->got + symbol * image->arch->word_size,
		.global_pointer = image->global_pointer,
	};
}

static int by_place(const void *left, const void *right)
{
	const struct reloc_site *a = left, *b = right;

	return compare(a->offset, b->offset) ?: compare(b->number, a->number);
}

/* Finds the first relocation at @offset in the current table, which need not be in order. */
static bool find_partner(struct linker *linker, uint64_t offset, GElf_Rela *rela)
{
	size_t after;

	if (!linker->places.count) {
		for (int i = 0; !linker->failed && gelf_getrela(linker->table, i, rela); i++)
			linker->failed = !vec_push(&linker->places,
						   (struct reloc_site){ rela->r_offset, i });
		vec_sort(&linker->places, by_place);
	}
	after = vec_count_up_to(&linker->places, offset, offset);
	return after && gelf_getrela(linker->table, linker->places.at[after - 1].number, rela) &&
	       rela->r_offset == offset;
}

static void patch(struct linker *linker, const struct section *target, const GElf_Rela *rela,
		  bool has_addend)
{
	const struct arch_code *code = linker->image->arch->code;
	struct static_reloc reloc = describe(linker, target, rela, has_addend), partner;
	GElf_Rela other;

	if (code->has_partner && code->has_partner(reloc.type) &&
	    find_partner(linker, reloc.symbol - target->address, &other)) {
		partner = describe(linker, target, &other, has_addend);
		reloc.partner = &partner;
	}
	if (rela->r_offset < target->size)
		code->relocate(&reloc, target->bytes + rela->r_offset,
			       target->size - rela->r_offset);
}

static bool make_got(struct linker *linker)
{
	struct image *image = linker->image;
	unsigned int size = image->arch->word_size;
	struct section got = {
		.address = image->got,
		.size = (uint64_t)linker->symbol_count * size,
		.name = ".got",
		.bytes = arena_alloc(&image->arena, linker->symbol_count, size),
		.constant = true,
	};

	image->imports = linker->next_import += (got.size + IMPORT_SPACING) & -IMPORT_SPACING;
	for (size_t i = 0; got.bytes && i < linker->symbol_count; i++)
		bytes_store(got.bytes + i * size, size, image->big_endian,
			    symbol_address(linker, i));
	return got.bytes && vec_push(&image->sections, got);
}

/* The section that a table of a relocatable file patches, if it is one that we read. */
static const struct section *patched_section(const struct image *image, size_t number)
{
	const struct section *section =
		image_section_at(image, elf_section_address(elf_getscn(image->placed, number)));

	return section && section->number == number && section->bytes ? section : NULL;
}

static void apply_table(struct linker *linker, Elf_Scn *scn, const GElf_Shdr *shdr)
{
	const struct section *target = NULL;
	Elf_Data *data = elf_getdata(scn, NULL);
	bool has_addend = shdr->sh_type == SHT_RELA;
	GElf_Rela rela;

	if (linker->image->relocatable ? !(target = patched_section(linker->image, shdr->sh_info)) :
					 !(shdr->sh_flags & SHF_ALLOC))
		return;
	linker->table = data;
	linker->places.count = 0;
	for (int i = 0; read_relocation(shdr, data, i, &rela); i++) {
		if (target)
			patch(linker, target, &rela, has_addend);
		else
			record_word(linker, &rela, has_addend);
	}
}

static void find_symbol_table(struct linker *linker)
{
	const struct image *image = linker->image;

	elf_for_each_section(table, image->elf) {
		if (table.header.sh_type != (image->relocatable ? SHT_SYMTAB : SHT_DYNSYM))
			continue;
		linker->symbols = elf_getdata(table.scn, NULL);
		linker->names = table.header.sh_link;
		linker->symbol_count =
			table.header.sh_size / gelf_fsize(image->elf, ELF_T_SYM, 1, EV_CURRENT);
	}
}

static uint64_t first_free_address(const struct image *image)
{
	uint64_t end = 0;

	vec_for_each(section, &image->sections)
		end = max(end, section->address + section->size);
	vec_for_each(symbol, &image->symbols)
		end = max(end, symbol->address);
	return (end + 2 * IMPORT_SPACING) & -IMPORT_SPACING;
}

static int by_address(const void *left, const void *right)
{
	const struct linked_word *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(a->value, b->value);
}

/* Before linking, the global pointer may be anywhere near the table that it serves. */
static void find_address_table(struct image *image)
{
	const char *name = image->arch->code->address_table;

	if (name && image->relocatable)
		image->global_pointer = image->got;
	vec_for_each(section, &image->sections) {
		if (!name || strcmp(section->name, name) != 0)
			continue;
		section->constant = true;
		if (image->relocatable)
			image->global_pointer = section->address;
	}
}

bool image_link(struct image *image)
{
	struct linker linker = { .image = image, .next_import = first_free_address(image) };
	const struct section *got =
		image_section_named(image, ".got.plt") ?: image_section_named(image, ".got");

	image->imports = linker.next_import;
	image->got = got ? got->address : linker.next_import;
	if (!image->arch->code)
		return true;
	find_address_table(image);
	find_symbol_table(&linker);
	linker.imported = arena_new(&image->arena, uint64_t, linker.symbol_count);
	if (!linker.imported || (image->relocatable && !make_got(&linker)))
		return false;
	elf_for_each_section(table, image->elf)
		if (holds_relocations(&table.header))
			apply_table(&linker, table.scn, &table.header);
	vec_free(&linker.places);
	vec_sort(&image->words, by_address);
	return !linker.failed;
}

const struct linked_word *image_word_at(const struct image *image, uint64_t address)
{
	size_t after = vec_count_up_to(&image->words, address, address);

	return after && image->words.at[after - 1].address == address ?
		       &image->words.at[after - 1] :
		       NULL;
}
