// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which function, or else which PLT stub, of a mapped file holds an address. */
#include <errno.h>

#include "lib/maps/file.h"

static bool read_symbols(struct mapped_file *file)
{
	if (symbols_read_functions(file->module, &file->arena, &file->symbols))
		file->names = arena_new(&file->arena, const char *, file->symbols.count);
	return file->names;
}

static int find_stub(struct mapped_file *file, uint64_t address, struct function *function)
{
	const struct stub *stub;
	size_t after;

	if (!file->has_stubs && !file_read_stubs(file))
		return -ENOMEM;
	file->has_stubs = true;
	after = vec_count_up_to(&file->stubs, start, address);
	stub = after ? &file->stubs.at[after - 1] : NULL;
	if (stub && address < stub->end)
		*function = (struct function){ stub->start, stub->end, stub->name, stub };
	return 0;
}

int file_function(struct mapped_file *file, uint64_t address, struct function *function)
{
	const struct symbol *symbol;
	const char **name;

	*function = (struct function){};
	if (!file->names && !read_symbols(file))
		return -ENOMEM;
	symbol = symbol_at(&file->symbols, address);
	if (!symbol)
		return find_stub(file, address, function);
	name = &file->names[symbol - file->symbols.at];
	*name = *name ?: readable_name(&file->arena, symbol->name);
	*function =
		(struct function){ symbol->address, symbol->address + symbol->size, *name, NULL };
	return *name ? 0 : -ENOMEM;
}
