/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An ELF file's symbols in address order. libdwfl's own look-up scans the whole table. */
#ifndef LIB_ELF_SYMBOLS_H
#define LIB_ELF_SYMBOLS_H

#include <elfutils/libdwfl.h>

#include "util/arena.h"
#include "util/vec.h"

struct symbol {
	uint64_t address, size;
	const char *name;
	uint32_t rank; /* of the names for one address, the highest is shown */
	uint8_t mode;  /* of a function: the mode bits that its address had */
	bool function;
	bool external;
	bool imported;
};

typedef VEC(struct symbol) symbol_vec;

enum symbol_flag {
	SYMBOLS_PLACED = 1,  /* an address is the one that libdwfl chose, and not the file's own */
	SYMBOLS_OF_CODE = 2, /* only those among the code */
};

/*
 * Sorts by address, then rank, and is false when memory runs out. Names lose their version, and
 * live as long as the module and @arena. With no @tls_symbols, thread-local ones are left out.
 */
must_check bool symbols_read(Dwfl_Module *module, unsigned int flags, uint32_t mode_bits,
			     struct arena *arena, symbol_vec *symbols, symbol_vec *tls_symbols);
/* The value of the symbol @name, or 0. Unlike symbols_read(), it also sees absolute symbols. */
uint64_t module_symbol(Dwfl_Module *module, const char *name);
/* Adds the symbols in the code of @elf, from its .symtab, with @bias added to their addresses. */
must_check bool symbols_add_code(Elf *elf, uint64_t bias, uint32_t mode_bits, struct arena *arena,
				 symbol_vec *symbols);

/* Whether linkers or their scripts give this name to the start or the end of a section. */
bool is_boundary_name(const char *name);
/* Whether the file gives @symbol no size. */
bool symbol_is_label(const struct symbol *symbol);
/* False for data, and for a symbol that marks the start or the end of a section. */
bool symbol_may_name_code(const struct symbol *symbol);

/* The best symbol that starts at or last before @address, whatever its size; or NULL. */
const struct symbol *symbol_before(const symbol_vec *symbols, uint64_t address);
/* The symbol whose extent holds @address, or NULL. */
const struct symbol *symbol_at(const symbol_vec *symbols, uint64_t address);
/* As symbol_at(), for a symbol with more labels inside it than symbol_at() looks past. */
const struct symbol *symbol_around_labels(const symbol_vec *symbols, uint64_t address);
const struct symbol *symbol_named(const symbol_vec *symbols, const char *name);

enum name_detail {
	WITH_PARAMETERS = 1, /* of C++ */
	WITH_HASH = 2,	     /* of Rust */
};

/* A quick test. If it is false, demangling leaves @name as it is. */
bool may_be_mangled(const char *name);
/* *@plain is a new string, or NULL if @name is not mangled. False when memory runs out. */
must_check bool demangle_with(const char *name, unsigned int details, char **plain);

/* Demangles without parameters or hash, as perf shows names. */
must_check static inline bool demangle(const char *name, char **plain)
{
	return demangle_with(name, 0, plain);
}

/* @name itself, or its demangled form in @arena. NULL when memory runs out. */
const char *readable_name(struct arena *arena, const char *name);

#endif
