// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An image's symbols, by address and by name. */
#include <libiberty/demangle.h>
#include <string.h>

#include "lib/object/image.h"

/* Labels and aliases can stand between an address and the symbol that holds it. */
#define LOOK_BACK 16

static uint32_t rank_of(const GElf_Sym *sym, const char *name)
{
	size_t underscores = strspn(name, "_");

	return (uint32_t)(sym->st_size != 0) << 5 |
	       (uint32_t)(GELF_ST_TYPE(sym->st_info) != STT_NOTYPE) << 4 |
	       (uint32_t)(GELF_ST_BIND(sym->st_info) == STB_GLOBAL) << 3 |
	       (uint32_t)(7 - min(underscores, 7));
}

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return compare(a->address, b->address)	 ?:
		       compare(a->rank, b->rank) ?:
						   strcmp(b->name, a->name);
}

/* Mapping symbols such as $x, and the assembler's own labels, name nothing. */
static bool is_name(const char *name)
{
	return name && *name && *name != '$' && strncmp(name, ".L", 2) != 0;
}

/* A versioned symbol is "name@VERSION" in .symtab. */
static const char *without_version(struct image *image, const char *name)
{
	const char *at = strchr(name, '@');

	return at ? arena_format(&image->arena, "%.*s", (int)(at - name), name) : name;
}

static bool add_symbol(struct image *image, int number)
{
	GElf_Word section;
	GElf_Addr placed;
	struct symbol symbol;
	GElf_Sym sym;
	const char *name =
		dwfl_module_getsym_info(image->module, number, &sym, &placed, &section, NULL, NULL);
	unsigned int type;

	if (!is_name(name) || section == SHN_UNDEF || section == SHN_ABS || section == SHN_COMMON ||
	    section == (GElf_Word)-1)
		return true;
	type = GELF_ST_TYPE(sym.st_info);
	if (type == STT_SECTION || type == STT_FILE)
		return true;
	symbol = (struct symbol){
		.address = image->relocatable ? placed : sym.st_value,
		.size = sym.st_size,
		.name = without_version(image, name),
		.rank = rank_of(&sym, name),
		.function = type == STT_FUNC || type == STT_GNU_IFUNC,
		.external = GELF_ST_BIND(sym.st_info) != STB_LOCAL,
	};
	return symbol.name &&
	       vec_push(type == STT_TLS ? &image->tls_symbols : &image->symbols, symbol);
}

bool image_read_symbols(struct image *image)
{
	int count = dwfl_module_getsymtab(image->module);

	for (int i = 1; i < count; i++)
		if (!add_symbol(image, i))
			return false;
	vec_sort(&image->symbols, by_address);
	return true;
}

const struct symbol *image_symbol_before(const struct image *image, uint64_t address)
{
	size_t after = vec_count_up_to(&image->symbols, address, address);

	return after ? &image->symbols.at[after - 1] : NULL;
}

const struct symbol *image_symbol_at(const struct image *image, uint64_t address)
{
	size_t after = vec_count_up_to(&image->symbols, address, address);

	for (size_t i = after; i > 0 && after - i < LOOK_BACK; i--) {
		const struct symbol *symbol = &image->symbols.at[i - 1];

		if (address - symbol->address < symbol->size)
			return symbol;
	}
	return NULL;
}

const struct symbol *symbol_named(const symbol_vec *symbols, const char *name)
{
	vec_for_each(symbol, symbols)
		if (strcmp(symbol->name, name) == 0)
			return symbol;
	return NULL;
}

/* Without DMGL_PARAMS, as perf shows names. */
char *demangle(const char *name)
{
	return name[0] == '_' ? cplus_demangle(name, DMGL_AUTO) : NULL;
}
