// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Prints addresses and offsets of a kernel as options for the plugin: ",NAME=NUMBER" for each.
 *
 * usage: kernel-facts VMLINUX NAME...
 *
 * A NAME is a symbol, STRUCT.MEMBER for an offset, or STRUCT. for a size.
 */
#include <err.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cases/tools/oracle/binary.h"
#include "cases/tools/oracle/reader.h"

static bool find_symbol(const struct binary *binary, const char *name, uint64_t *address)
{
	GElf_Shdr header;
	Elf_Data *table = binary_symbols(binary, &header);
	GElf_Sym symbol;

	for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
		*address = symbol.st_value;
		if (!g_strcmp0(
			    elf_strptr(dwarf_getelf(binary->dwarf), header.sh_link, symbol.st_name),
			    name))
			return true;
	}
	return false;
}

static bool find_member(const struct layout *record, const char *name, uint64_t *offset)
{
	for (unsigned int i = 0; record->fields && i < record->fields->len; i++) {
		const struct field *field = &g_array_index(record->fields, struct field, i);

		*offset = 0;
		if (field->name ? !strcmp(field->name, name) :
				  find_member(field->layout, name, offset)) {
			*offset += field->offset;
			return true;
		}
	}
	return false;
}

static bool find_in_struct(const struct layouts *layouts, const char *name, uint64_t *number)
{
	const char *member = strchr(name, '.') + 1;
	g_autofree char *tag = g_strdup_printf("struct %.*s", (int)(member - 1 - name), name);
	const GPtrArray *records = layouts_look_up(layouts, tag).bases;

	for (unsigned int i = 0; records && i < records->len; i++) {
		const struct layout *record = records->pdata[i];

		*number = record->size;
		if (*member ? find_member(record, member, number) : record->size != 0)
			return true;
	}
	return false;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct binary *binary = argc > 2 ? binary_open(argv[1], &error) : NULL;
	struct layouts *layouts = layouts_new();

	if (!binary)
		errx(2, "%s", error ? error->message : "usage: kernel-facts VMLINUX NAME...");
	reader_free(reader_new(layouts, binary->dwarf, NULL));
	for (char **name = argv + 2; *name; name++) {
		uint64_t number;

		if (strchr(*name, '.') ? !find_in_struct(layouts, *name, &number) :
					 !find_symbol(binary, *name, &number))
			errx(EXIT_FAILURE, "%s has no %s", argv[1], *name);
		printf(",%s=%#" PRIx64, *name, number);
	}
	layouts_free(layouts);
	binary_close(binary);
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
