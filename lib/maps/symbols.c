// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A mapped file's functions in address order. libdwfl's own look-up scans the whole table. */
#include <errno.h>
#include <string.h>

#include "lib/maps/file.h"

/* After ours, as it has an ARRAY_SIZE too. */
#include <libiberty/demangle.h>

/* Assembly gives labels no type; those that have a size, such as the vDSO's, are routines. */
static bool is_function(const GElf_Sym *symbol)
{
	unsigned int type = GELF_ST_TYPE(symbol->st_info);

	return type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && symbol->st_size);
}

/* False unless the @nth symbol is a function of this file. */
static bool read_symbol(Dwfl_Module *module, int nth, struct file_symbol *symbol)
{
	GElf_Addr address, bias;
	GElf_Shdr section;
	GElf_Word index;
	GElf_Sym raw;
	Elf *elf;

	symbol->name = dwfl_module_getsym_info(module, nth, &raw, &address, &index, &elf, &bias);
	if (!symbol->name || !*symbol->name || index == SHN_UNDEF || !is_function(&raw))
		return false;
	symbol->start = address;
	symbol->end = address + raw.st_size;
	symbol->sized = raw.st_size;
	symbol->binding = GELF_ST_BIND(raw.st_info);
	if (!symbol->sized && gelf_getshdr(elf_getscn(elf, index), &section))
		symbol->end = section.sh_addr + bias + section.sh_size;
	return true;
}

/* Of several names for one function, people know the public one: write, not __libc_write. */
static int compare_names(const struct file_symbol *a, const struct file_symbol *b)
{
	int order = compare(a->sized, b->sized);

	if (!order)
		order = compare(a->binding != STB_LOCAL, b->binding != STB_LOCAL);
	if (!order)
		order = compare(strspn(b->name, "_"), strspn(a->name, "_"));
	if (!order)
		order = compare(a->binding == STB_GLOBAL, b->binding == STB_GLOBAL);
	return order ? order : strcmp(b->name, a->name);
}

/* The best name comes last, where a look-up meets it first. */
static int compare_symbols(const void *left, const void *right)
{
	const struct file_symbol *a = left, *b = right;

	return a->start != b->start ? compare(a->start, b->start) : compare_names(a, b);
}

/* A function without a size ends where the next one starts, or with its section. */
static void set_ends(struct file_symbol *symbols, size_t count)
{
	uint64_t reach = 0;

	for (size_t i = 0; i < count; i++) {
		if (!symbols[i].sized && i + 1 < count)
			symbols[i].end = min(symbols[i].end, symbols[i + 1].start);
		reach = max(reach, symbols[i].end);
		symbols[i].reach = reach;
	}
}

static int index_symbols(struct mapped_file *file)
{
	int count = dwfl_module_getsymtab(file->module);

	file->symbols.count = 0;
	for (int i = 0; i < count; i++) {
		struct file_symbol symbol = {};

		if (read_symbol(file->module, i, &symbol) && !vec_push(&file->symbols, symbol))
			return -ENOMEM;
	}
	vec_sort(&file->symbols, compare_symbols);
	set_ends(file->symbols.at, file->symbols.count);
	file->indexed = true;
	return 0;
}

/* Demangled, and without the version that .symtab appends. NULL if memory runs out. */
static char *pretty_name(const char *name)
{
	char *plain = strndup(name, strcspn(name, "@"));
	char *demangled = plain ? cplus_demangle(plain, DMGL_AUTO) : NULL;

	if (!demangled)
		return plain;
	free(plain);
	return demangled;
}

static struct file_symbol *innermost(const struct mapped_file *file, uint64_t address)
{
	size_t i = vec_count_up_to(&file->symbols, start, address);

	while (i-- && file->symbols.at[i].reach > address)
		if (address < file->symbols.at[i].end)
			return &file->symbols.at[i];
	return NULL;
}

int file_symbol(struct mapped_file *file, uint64_t address, const struct file_symbol **symbol)
{
	struct file_symbol *found;

	*symbol = NULL;
	if (!file->indexed && index_symbols(file))
		return -ENOMEM;
	found = innermost(file, address);
	if (found && !found->pretty && !(found->pretty = pretty_name(found->name)))
		return -ENOMEM;
	*symbol = found;
	return 0;
}
