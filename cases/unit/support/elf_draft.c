// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Has libelf lay out and write a draft. */
#include "cases/unit/support/elf_draft.h"

#include <ctype.h>
#include <dwarf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "cases/unit/support/packed.h"

#define MAX_SYMBOLS 32
#define MAX_TEXT 512

static struct arena memory;
static int standard_input;

static void set_up(void)
{
	scratch_make();
	standard_input = dup(STDIN_FILENO);
}

static void tear_down(void)
{
	dup2(standard_input, STDIN_FILENO);
	close(standard_input);
	arena_free(&memory);
	scratch_remove();
}

void use_drafts(TCase *tcase)
{
	tcase_add_checked_fixture(tcase, set_up, tear_down);
}

void draft_free_descriptor_zero(void)
{
	close(STDIN_FILENO);
}

const char *draft_compress(const char *name)
{
	struct copy plain cleanup_copy = copy_of(scratch(name)), packed cleanup_copy = {};

	append_packed(&packed, &plain, GZIP);
	return write_file(name, packed.bytes, packed.size);
}

struct strings {
	char text[MAX_TEXT];
	size_t size;
};

static uint32_t add_string(struct strings *strings, const char *text)
{
	const size_t start = strings->size;

	strings->size += snprintf(strings->text + start, MAX_TEXT - start, "%s", text) + 1;
	if (strings->size >= MAX_TEXT)
		ck_abort_msg("the draft's names are too long");
	return start;
}

static Elf_Data *add_section(Elf *elf, struct strings *names, struct draft_section section)
{
	Elf_Scn *scn = elf_newscn(elf);
	Elf_Data *data = elf_newdata(scn);

	gelf_update_shdr(scn, &(GElf_Shdr){ .sh_name = add_string(names, section.name),
					    .sh_type = section.type ?: SHT_PROGBITS,
					    .sh_flags = section.flags,
					    .sh_addr = section.address,
					    .sh_link = section.link,
					    .sh_info = section.info });
	data->d_buf = section.bytes ? (void *)section.bytes : arena_alloc(&memory, section.size, 1);
	data->d_size = section.size;
	data->d_align = section.type ? 8 : 1;
	return data;
}

static GElf_Sym parse_symbol(char *text, struct strings *strings)
{
	static const char kinds[] = "nofsp t"; /* by STT_ number */
	const char kind = *strtok_r(text, " ", &text);
	GElf_Sym symbol = { .st_name = add_string(strings, strtok_r(text, " ", &text)) };

	symbol.st_info = GELF_ST_INFO(isupper(kind) ? STB_GLOBAL : STB_LOCAL,
				      strchr(kinds, tolower(kind)) - kinds);
	symbol.st_shndx = strtoul(text, &text, 0);
	symbol.st_value = strtoull(text, &text, 16);
	symbol.st_size = strtoull(text, &text, 0);
	return symbol;
}

static void add_symbols(Elf *elf, struct strings *names, const struct elf_draft *draft,
			size_t number)
{
	const size_t entry = gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT);
	struct strings *strings = arena_new(&memory, struct strings, 1);
	char *rest = arena_format(&memory, "%s", draft->symbols ?: "");
	Elf_Data *table = add_section(
		elf, names,
		(struct draft_section){ draft->dynamic ? ".dynsym" : ".symtab",
					.size = MAX_SYMBOLS * entry,
					.type = draft->dynamic ? SHT_DYNSYM : SHT_SYMTAB,
					.link = number + 1, .info = 1 });
	int count = 1;

	strings->size = 1;
	table->d_type = ELF_T_SYM;
	for (char *text; (text = strtok_r(rest, ";", &rest)); count++) {
		GElf_Sym symbol = parse_symbol(text, strings);

		ck_assert_int_ne(gelf_update_sym(table, count, &symbol), 0);
	}
	table->d_size = count * entry;
	add_section(elf, names,
		    (struct draft_section){ ".strtab", .size = strings->size,
					    .bytes = strings->text, .type = SHT_STRTAB });
}

static void add_unit(Elf *elf, struct strings *names)
{
	static const uint8_t info[] = { 8, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, 1 };
	static const uint8_t specs[] = { 1, DW_TAG_compile_unit, DW_CHILDREN_no, 0, 0, 0 };

	add_section(elf, names,
		    (struct draft_section){ .name = ".debug_info", 0, 0, sizeof(info), info });
	add_section(elf, names,
		    (struct draft_section){ .name = ".debug_abbrev", 0, 0, sizeof(specs), specs });
}

const char *draft_write(const char *name, const struct elf_draft *draft)
{
	const char *path = scratch(name);
	const int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
	Elf *elf = (elf_version(EV_CURRENT), elf_begin(fd, ELF_C_WRITE, NULL));
	struct strings names = { .size = 1 };
	GElf_Ehdr header;
	size_t count = 0;

	gelf_newehdr(elf, draft->arm ? ELFCLASS32 : ELFCLASS64);
	if (draft->type != ET_REL) {
		GElf_Phdr load = { .p_type = PT_LOAD, .p_memsz = 0x100000, .p_align = 1 };
		GElf_Phdr second = draft->segment;

		gelf_newphdr(elf, 2);
		gelf_update_phdr(elf, 0, &load);
		gelf_update_phdr(elf, 1, &second);
	}
	while (count < DRAFT_SECTIONS && draft->sections[count].name)
		add_section(elf, &names, draft->sections[count++]);
	add_symbols(elf, &names, draft, count + 1);
	if (!draft->without_unit)
		add_unit(elf, &names);
	add_section(elf, &names,
		    (struct draft_section){ ".shstrtab", .size = MAX_TEXT, .bytes = names.text,
					    .type = SHT_STRTAB });
	gelf_getehdr(elf, &header);
	header.e_ident[EI_DATA] = ELFDATA2LSB;
	header.e_version = EV_CURRENT;
	header.e_type = draft->type ?: ET_DYN;
	header.e_machine = draft->arm ? EM_ARM : EM_AARCH64;
	header.e_flags = draft->arm ? EF_ARM_EABI_VER5 : 0;
	header.e_shstrndx = count + (draft->without_unit ? 3 : 5);
	gelf_update_ehdr(elf, &header);
	elf_flagelf(elf, ELF_C_SET, ELF_F_PERMISSIVE);
	ck_assert_msg(elf_update(elf, ELF_C_WRITE) > 0, "%s", elf_errmsg(-1));
	elf_end(elf);
	close(fd);
	return path;
}

void draft_open(struct image *image, const struct elf_draft *draft)
{
	struct dws_error error;

	ck_assert_msg(!image_open(image, draft_write("image", draft), NULL, "", false, &error),
		      "%s", error.message);
}

Elf64_Shdr *draft_section_header(const struct copy *copy, size_t number)
{
	return (Elf64_Shdr *)(copy->bytes + ((Elf64_Ehdr *)copy->bytes)->e_shoff) + number;
}
