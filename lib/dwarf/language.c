// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells a DIE's language from its unit. */
#include "lib/dwarf/language.h"

#include <dwarf.h>

#define NO_LANGUAGE (-1)
#define MAX_IMPORT_DEPTH 64

/* Codes from the DWARF committee's registry that are newer than libdw 0.188. */
enum {
	LANG_CXX17 = 0x2a,
	LANG_CXX20 = 0x2b,
	LANG_C17 = 0x2c,
	LANG_FORTRAN18 = 0x2d,
	LANG_ADA2005 = 0x2e,
	LANG_ADA2012 = 0x2f,
	LANG_ASSEMBLY = 0x31,
	LANG_CXX23 = 0x3a,
	LANG_C23 = 0x3e,
	LANG_FORTRAN23 = 0x3f,
};

#define LIKE_C .c_registers = true, .tracks_registers = true
#define C_FAMILY \
	LIKE_C, .c_arguments = true, .c_results = true, .zero_based = true, .open_arrays = true

static const struct language c = { C_FAMILY };
static const struct language cxx = { C_FAMILY, .templates = true };
static const struct language fortran = { LIKE_C, .c_results = true, .by_reference = true };
static const struct language ada = { LIKE_C };
static const struct language rust = { LIKE_C, .large_results = true, .zero_based = true };
static const struct language go = { .tracks_registers = true, .zero_based = true, .go = true };
static const struct language other;

static const struct language *language_numbered(int code)
{
	switch (code) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
	case LANG_C23:
	case DW_LANG_ObjC:
	case DW_LANG_Mips_Assembler:
	case LANG_ASSEMBLY:
		return &c;
	case NO_LANGUAGE:
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX17:
	case LANG_CXX20:
	case LANG_CXX23:
	case DW_LANG_ObjC_plus_plus:
		return &cxx;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
	case LANG_FORTRAN23:
		return &fortran;
	case DW_LANG_Ada83:
	case DW_LANG_Ada95:
	case LANG_ADA2005:
	case LANG_ADA2012:
		return &ada;
	case DW_LANG_Rust:
		return &rust;
	case DW_LANG_Go:
		return &go;
	default:
		return &other;
	}
}

struct imported_unit {
	uint64_t key;
	int code;
};

/* dwz puts a unit's imports before its other children. */
static void note_imports(struct debug *debug, Dwarf_Die *unit, int code, unsigned int depth)
{
	die_for_each_child(die, unit) {
		struct imported_unit *imported;
		Dwarf_Die partial;

		if (depth == MAX_IMPORT_DEPTH || dwarf_tag(&die) != DW_TAG_imported_unit)
			return;
		if (!die_reference(&die, DW_AT_import, &partial) ||
		    table_find(&debug->imports, (uintptr_t)partial.cu))
			continue;
		imported =
			debug_add(debug, &debug->imports, (uintptr_t)partial.cu, sizeof(*imported));
		if (!imported)
			return;
		imported->code = code;
		note_imports(debug, &partial, code, depth + 1);
	}
}

/* A unit that dwz has made names no language. It has that of any importer that is not C or C++. */
static int imported_code(struct debug *debug, const Dwarf_Die *partial)
{
	const struct imported_unit *imported;
	Dwarf_Die unit;

	for (Dwarf_CU *cu = NULL; !debug->imports_read &&
				  !dwarf_get_units(debug->dwarf, cu, &cu, NULL, NULL, &unit, NULL);)
		if (!language_numbered(dwarf_srclang(&unit))->c_arguments)
			note_imports(debug, &unit, dwarf_srclang(&unit), 0);
	debug->imports_read = true;
	imported = table_find(&debug->imports, (uintptr_t)partial->cu);
	return imported ? imported->code : NO_LANGUAGE;
}

/* LTO joins several languages in one unit. Each function's origin is in a unit of its own. */
static int language_code(struct debug *debug, Dwarf_Die *die)
{
	Dwarf_Die origin, unit;
	int code;

	if (!die || !dwarf_diecu(die_reference(die, DW_AT_abstract_origin, &origin) ? &origin : die,
				 &unit, NULL, NULL))
		return NO_LANGUAGE;
	code = dwarf_srclang(&unit);
	return code == NO_LANGUAGE && debug ? imported_code(debug, &unit) : code;
}

const struct language *language_of(struct debug *debug, Dwarf_Die *die)
{
	return language_numbered(language_code(debug, die));
}

bool default_lower_bound(struct debug *debug, Dwarf_Die *die, Dwarf_Sword *bound)
{
	int code = language_code(debug, die);
	const struct language *language = language_numbered(code);

	*bound = !language->zero_based;
	return language != &other || !dwarf_default_lower_bound(code, bound);
}
