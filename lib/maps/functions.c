// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which function, or else which PLT stub, of a mapped file holds an address. */
#include <errno.h>
#include <string.h>

#include "lib/maps/file.h"
#include "lib/elf/labels.h"

/* Leaves only the symbols that name code, and gives those of @labels their sizes. */
static void keep_routines(symbol_vec *symbols, const symbol_vec *labels)
{
	size_t kept = 0, taken = 0;

	vec_for_each(symbol, symbols) {
		if (taken < labels->count && labels->at[taken].address == symbol->address)
			symbols->at[kept++] = labels->at[taken++];
		else if (symbol->size && symbol_may_name_code(symbol))
			symbols->at[kept++] = *symbol;
	}
	symbols->count = kept;
}

static bool measure_labels(struct mapped_file *file)
{
	section_vec sections = {};
	symbol_vec labels = {};
	bool done = elf_file_sections(&file->elf, NULL, &sections) &&
		    labels_find(&file->elf, &sections, &file->symbols, &labels);

	if (done)
		keep_routines(&file->symbols, &labels);
	vec_free(&sections);
	vec_free(&labels);
	return done;
}

/* Whether libdwfl has more than .dynsym, from the file or from its debug file. */
static bool has_whole_table(Dwfl_Module *module)
{
	GElf_Addr address;
	GElf_Sym symbol;
	Elf *elf = NULL;

	dwfl_module_getsym_info(module, 0, &symbol, &address, NULL, &elf, NULL);
	return elf && elf_section_named(elf, ".symtab");
}

/* .gnu_debugdata leaves out what .dynsym has, so the two are joined. */
static bool read_tables(struct mapped_file *file)
{
	const uint32_t mode_bits = file->arch->mode_bits;
	Elf *mini = NULL;

	file->symbols.count = 0;
	if (!symbols_read(file->module, SYMBOLS_PLACED | SYMBOLS_OF_CODE, mode_bits, &file->arena,
			  &file->symbols, NULL) ||
	    (!has_whole_table(file->module) && file_mini_debug_info(file, &mini)) ||
	    (mini && !symbols_add_code(mini, file_bias_of(file, mini), mode_bits, &file->arena,
				       &file->symbols)) ||
	    !measure_labels(file))
		return false;
	file->names = arena_new(&file->arena, const char *, file->symbols.count);
	return file->names;
}

/* A later call may succeed where this one runs out of memory. */
static bool read_symbols(struct mapped_file *file)
{
	bool done;

	file_hide_mini_debug_info(file);
	if (!file_find_symbols(file))
		return false;
	done = read_tables(file);
	file->arena.failed = false;
	return done;
}

/* Copies the name, so that it stays valid even if the file is overwritten. */
static const char *lasting_name(struct arena *arena, const char *name)
{
	const char *readable = readable_name(arena, name);

	return readable == name ? arena_copy(arena, name, strlen(name) + 1) : readable;
}

/* A linker may give its stubs symbols, such as __plt_NAME. */
static bool may_be_stub(const struct symbol *symbol)
{
	return !symbol || strstr(symbol->name, "plt_") ||
	       (!symbol->function && symbol_is_label(symbol));
}

int file_function(struct mapped_file *file, uint64_t address, struct function *function)
{
	const struct stub *stub = NULL;
	const struct symbol *symbol;
	const char **name;

	*function = (struct function){};
	if (!file->names && !read_symbols(file))
		return -ENOMEM;
	symbol = symbol_at(&file->symbols, address);
	if (may_be_stub(symbol) && !file_stub_at(file, address, &stub))
		return -ENOMEM;
	if (stub)
		*function = (struct function){ stub->start, stub->end, stub->name, stub, false };
	if (stub || !symbol)
		return 0;
	name = &file->names[symbol - file->symbols.at];
	*name = *name ?: lasting_name(&file->arena, symbol->name);
	*function = (struct function){
		.start = symbol->address,
		.end = symbol->address + symbol->size,
		.name = *name,
		.is_label = !symbol->function && symbol_is_label(symbol),
	};
	return *name ? 0 : -ENOMEM;
}
