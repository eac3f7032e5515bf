// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which function, or else which PLT stub, of a mapped file holds an address. */
#include <errno.h>
#include <string.h>

#include "lib/maps/file.h"

static bool read_symbols(struct mapped_file *file)
{
	if (symbols_read_functions(file->module, file->arch->mode_bits, &file->arena,
				   &file->symbols))
		file->names = arena_new(&file->arena, const char *, file->symbols.count);
	return file->names;
}

/* A linker may give its stubs symbols, such as __plt_NAME. */
int file_function(struct mapped_file *file, uint64_t address, struct function *function)
{
	const struct stub *stub = NULL;
	const struct symbol *symbol;
	const char **name;

	*function = (struct function){};
	if (!file->names && !read_symbols(file))
		return -ENOMEM;
	symbol = symbol_at(&file->symbols, address);
	if ((!symbol || strstr(symbol->name, "plt_")) && !file_stub_at(file, address, &stub))
		return -ENOMEM;
	if (stub)
		*function = (struct function){ stub->start, stub->end, stub->name, stub };
	if (stub || !symbol)
		return 0;
	name = &file->names[symbol - file->symbols.at];
	*name = *name ?: readable_name(&file->arena, symbol->name);
	*function =
		(struct function){ symbol->address, symbol->address + symbol->size, *name, NULL };
	return *name ? 0 : -ENOMEM;
}
