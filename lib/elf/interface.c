// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what a file imports and exports, and tells of which classes its imports are members. */
#include "lib/elf/interface.h"

#include "lib/elf/needed.h"
#include "lib/elf/symbols.h"

/*
 * Returns class_key() of @name, and sets *@scope to that of the part before the last "::", or to 0.
 */
static uint64_t hash_outline(const char *name, uint64_t *scope)
{
	uint64_t hash = HASH_START;
	int depth = 0;

	*scope = 0;
	for (; *name; name++) {
		if (!depth && strncmp(name, "::", 2) == 0)
			*scope = hash;
		depth += *name == '<' || *name == '[';
		if (!depth)
			hash = hash_number(hash, (uint8_t)*name);
		depth -= *name == '>' || *name == ']';
	}
	return hash;
}

uint64_t class_key(const char *name)
{
	return hash_outline(name, &(uint64_t){ 0 });
}

/* @plain is such as "ns::box<int>::size" or "vtable for ns::box<int>". */
static uint64_t owner_of(const char *plain)
{
	const char *table = strstr(plain, " for ");
	uint64_t scope;

	if (table)
		return class_key(table + strlen(" for "));
	hash_outline(plain, &scope);
	return scope;
}

static bool add_import(struct interface *interface, const char *name, uint64_t symbol)
{
	cleanup_free char *plain = NULL;
	uint64_t owner;

	if (!demangle(name, &plain) || !table_put(&interface->imports, symbol, interface))
		return false;
	owner = plain ? owner_of(plain) : 0;
	return !owner || vec_push(&interface->members, (struct member_import){ owner, symbol });
}

static bool add_symbols(struct interface *interface, Elf *elf, const struct elf_section *table)
{
	Elf_Data *data = elf_getdata(table->scn, NULL);
	GElf_Sym sym;

	for (int i = 0; gelf_getsym(data, i, &sym); i++) {
		const char *name = elf_strptr(elf, table->header.sh_link, sym.st_name);
		uint64_t symbol;

		if (!name || GELF_ST_BIND(sym.st_info) == STB_LOCAL)
			continue;
		symbol = hash_string(HASH_START, name);
		interface->may_hold_cxx |= strncmp(name, "_Z", 2) == 0;
		if (sym.st_shndx == SHN_UNDEF ? !add_import(interface, name, symbol) :
						!table_put(&interface->exports, symbol, interface))
			return false;
	}
	return true;
}

static int by_owner(const void *left, const void *right)
{
	return compare(((const struct member_import *)left)->owner,
		       ((const struct member_import *)right)->owner);
}

bool interface_read(struct interface *interface, const struct elf_file *file)
{
	const GElf_Word type = file->relocatable || file->kernel ? SHT_SYMTAB : SHT_DYNSYM;

	interface->may_hold_cxx =
		file->has_debug_info || !dynamic_text(file, DT_SONAME, &(int){ 0 });
	elf_for_each_section(table, file->handle) {
		if (table.header.sh_type != type)
			continue;
		if (!add_symbols(interface, file->handle, &table))
			return false;
		break;
	}
	vec_sort(&interface->members, by_owner);
	return true;
}

void interface_free(struct interface *interface)
{
	table_free(&interface->imports);
	table_free(&interface->exports);
	vec_free(&interface->members);
}
