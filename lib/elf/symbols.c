// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a module's symbols, and finds them by address and by name. */
#include "lib/elf/symbols.h"

#include <setjmp.h>
#include <string.h>

/* Debian gives libiberty's headers a folder. Fedora has only a few of them, and no folder. */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "lib/elf/sections.h"
#include "util/sort.h"

/* Labels and aliases can stand between an address and the symbol that holds it. */
#define LOOK_BACK 16
#define MAX_INNER_LABELS 1024
#define MAX_DEMANGLED 65536
#define RANK_TYPED (1U << 5)
#define RANK_SIZED (1U << 6)

/* One entry of the symbol table. */
struct entry {
	const char *name;
	GElf_Sym sym;
	GElf_Addr placed;
	GElf_Word section;
	Elf *elf;
	unsigned int type;
};

static bool ends_with(const char *name, size_t length, const char *end)
{
	return length >= strlen(end) && memcmp(name + length - strlen(end), end, strlen(end)) == 0;
}

/* Every line of kallsyms comes here, so each comparison has a cheaper test before it. */
bool is_boundary_name(const char *name)
{
	static const char names[][sizeof("_sinittext")] = { "_stext", "_etext",	    "__etext",
							    "etext",  "_sinittext", "_einittext" };
	size_t length;

	if (*name != '_' && *name != 'e')
		return false;
	length = strlen(name);
	for (size_t i = 0; length < sizeof(*names) && i < ARRAY_SIZE(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	if (length > 2 && name[2] == 's' &&
	    (strncmp(name, "__start_", strlen("__start_")) == 0 ||
	     strncmp(name, "__stop_", strlen("__stop_")) == 0))
		return true;
	return ends_with(name, length, "_text_start") || ends_with(name, length, "_text_end");
}

/* Of several names for one thing, people know the public one: write, not __write. */
static uint32_t rank_of(const struct entry *entry)
{
	unsigned int binding = GELF_ST_BIND(entry->sym.st_info);
	size_t underscores = strspn(entry->name, "_");
	uint32_t rank = (entry->sym.st_size ? RANK_SIZED : 0) |
			(entry->type != STT_NOTYPE ? RANK_TYPED : 0);

	if (!rank && is_boundary_name(entry->name))
		return 0;
	return rank | (uint32_t)(binding != STB_LOCAL) << 4 |
	       (uint32_t)(7 - min(underscores, 6)) << 1 | (binding == STB_GLOBAL);
}

bool symbol_is_label(const struct symbol *symbol)
{
	return !(symbol->rank & RANK_SIZED);
}

bool symbol_may_name_code(const struct symbol *symbol)
{
	return symbol->function || (symbol->rank && !(symbol->rank & RANK_TYPED));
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

/* Sets the entry's type, and returns whether it names something that this file defines. */
static bool check_entry(struct entry *entry)
{
	if (!is_name(entry->name))
		return false;
	entry->type = GELF_ST_TYPE(entry->sym.st_info);
	return entry->section != SHN_UNDEF && entry->section != SHN_ABS &&
	       entry->section != SHN_COMMON && entry->section != (GElf_Word)-1 &&
	       entry->type != STT_SECTION && entry->type != STT_FILE;
}

static bool read_entry(Dwfl_Module *module, int number, struct entry *entry)
{
	entry->name = dwfl_module_getsym_info(module, number, &entry->sym, &entry->placed,
					      &entry->section, &entry->elf, NULL);
	return check_entry(entry);
}

static bool is_function(const struct entry *entry)
{
	return entry->type == STT_FUNC || entry->type == STT_GNU_IFUNC;
}

/* A versioned symbol is "name@VERSION" in .symtab. */
static const char *without_version(struct arena *arena, const char *name)
{
	const char *at = strchr(name, '@');

	return at ? arena_format(arena, "%.*s", (int)(at - name), name) : name;
}

static bool add_symbol(symbol_vec *symbols, struct arena *arena, const struct entry *entry,
		       uint64_t address, uint32_t mode_bits)
{
	uint64_t mode = is_function(entry) ? entry->sym.st_value & mode_bits : 0;
	struct symbol symbol = {
		.address = address & ~mode,
		.size = entry->sym.st_size,
		.name = without_version(arena, entry->name),
		.rank = rank_of(entry),
		.mode = (uint8_t)mode,
		.function = is_function(entry),
		.external = GELF_ST_BIND(entry->sym.st_info) != STB_LOCAL,
	};

	return symbol.name && vec_push(symbols, symbol);
}

/* Assembly gives its routines no type, and may keep data among them. */
static bool is_among_code(const struct entry *entry)
{
	GElf_Shdr section;

	return is_function(entry) || (entry->type == STT_NOTYPE && entry->sym.st_size) ||
	       (gelf_getshdr(elf_getscn(entry->elf, entry->section), &section) &&
		(section.sh_flags & SHF_EXECINSTR));
}

bool symbols_read(Dwfl_Module *module, unsigned int flags, uint32_t mode_bits, struct arena *arena,
		  symbol_vec *symbols, symbol_vec *tls_symbols)
{
	int count = dwfl_module_getsymtab(module);
	struct entry entry;

	for (int i = 1; i < count; i++) {
		if (!read_entry(module, i, &entry) || (entry.type == STT_TLS && !tls_symbols) ||
		    ((flags & SYMBOLS_OF_CODE) && !is_among_code(&entry)))
			continue;
		if (!add_symbol(entry.type == STT_TLS ? tls_symbols : symbols, arena, &entry,
				flags & SYMBOLS_PLACED ? entry.placed : entry.sym.st_value,
				mode_bits))
			return false;
	}
	vec_sort_by(symbols, address, by_address);
	return true;
}

uint64_t module_symbol(Dwfl_Module *module, const char *name)
{
	struct entry entry;

	/* Global symbols come last. */
	for (int i = dwfl_module_getsymtab(module) - 1; i > 0; i--) {
		read_entry(module, i, &entry);
		if (entry.name && strcmp(entry.name, name) == 0)
			return entry.sym.st_value;
	}
	return 0;
}

bool symbols_add_code(Elf *elf, uint64_t bias, uint32_t mode_bits, struct arena *arena,
		      symbol_vec *symbols)
{
	Elf_Scn *table = elf_section_named(elf, ".symtab");
	Elf_Data *data = elf_getdata(table, NULL);
	struct entry entry = { .elf = elf };
	GElf_Shdr header;

	for (int i = 1; gelf_getshdr(table, &header) && gelf_getsym(data, i, &entry.sym); i++) {
		entry.name = elf_strptr(elf, header.sh_link, entry.sym.st_name);
		entry.section = entry.sym.st_shndx;
		if (check_entry(&entry) && is_among_code(&entry) &&
		    !add_symbol(symbols, arena, &entry, entry.sym.st_value + bias, mode_bits))
			return false;
	}
	vec_sort_by(symbols, address, by_address);
	return true;
}

const struct symbol *symbol_before(const symbol_vec *symbols, uint64_t address)
{
	size_t after = vec_count_up_to(symbols, address, address);

	return after ? &symbols->at[after - 1] : NULL;
}

const struct symbol *symbol_at(const symbol_vec *symbols, uint64_t address)
{
	size_t after = vec_count_up_to(symbols, address, address);

	for (size_t i = after; i > 0 && after - i < LOOK_BACK; i--) {
		const struct symbol *symbol = &symbols->at[i - 1];

		if (address - symbol->address < symbol->size)
			return symbol;
	}
	return NULL;
}

const struct symbol *symbol_around_labels(const symbol_vec *symbols, uint64_t address)
{
	const struct symbol *symbol = symbol_before(symbols, address);

	for (int left = MAX_INNER_LABELS; left && symbol && symbol > symbols->at && !symbol->size;
	     left--)
		symbol--;
	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

const struct symbol *symbol_named(const symbol_vec *symbols, const char *name)
{
	vec_for_each(symbol, symbols)
		if (strcmp(symbol->name, name) == 0)
			return symbol;
	return NULL;
}

/* The length is limited, as back-references can double a demangled name with every few bytes. */
struct spelling {
	jmp_buf too_long;
	size_t length;
	char text[MAX_DEMANGLED];
};

/*
 * The demanglers cannot be told to stop, so this jumps out of them. Nothing leaks, since their
 * callback versions allocate only on the stack.
 */
static void append(const char *text, size_t length, void *context)
{
	struct spelling *spelling = context;

	if (length > sizeof(spelling->text) - spelling->length)
		longjmp(spelling->too_long, 1);
	memcpy(spelling->text + spelling->length, text, length);
	spelling->length += length;
}

bool may_be_mangled(const char *name)
{
	return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R' ||
				  (name[1] == 'G' && strncmp(name, "_GLOBAL_", 8) == 0));
}

/* Rust is tried first, since its legacy mangled names are valid in C++ too. */
static bool spell(const char *name, unsigned int details, struct spelling *spelling)
{
	if (!may_be_mangled(name))
		return false;
	if (setjmp(spelling->too_long))
		return false;
	spelling->length = 0;
	if (rust_demangle_callback(name, DMGL_AUTO | (details & WITH_HASH ? DMGL_VERBOSE : 0),
				   append, spelling))
		return true;
	spelling->length = 0;
	return cplus_demangle_v3_callback(
		name, DMGL_AUTO | (details & WITH_PARAMETERS ? DMGL_PARAMS | DMGL_RET_DROP : 0),
		append, spelling);
}

bool demangle_with(const char *name, unsigned int details, char **plain)
{
	struct spelling spelling;

	*plain = NULL;
	if (!spell(name, details, &spelling))
		return true;
	*plain = strndup(spelling.text, spelling.length);
	return *plain;
}

const char *readable_name(struct arena *arena, const char *name)
{
	struct spelling spelling;

	if (!spell(name, 0, &spelling))
		return name;
	return arena_format(arena, "%.*s", (int)spelling.length, spelling.text);
}
