// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells a DIE's language from its unit. */
#include "lib/dwarf/language.h"

#include <dwarf.h>

#include "lib/dwarf/debug.h"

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

static const struct language c = { C_FAMILY, .is_plain_c = true };
static const struct language assembly = { C_FAMILY, .is_assembly = true };
static const struct language c_relative = { C_FAMILY };
const struct language usual_language = { C_FAMILY, .templates = true };
static const struct language fortran = { LIKE_C, .c_results = true, .by_reference = true,
					 .first_index = 1 };
static const struct language ada = { LIKE_C, .first_index = 1 };
static const struct language rust = { LIKE_C, .large_results = true, .zero_based = true };
static const struct language go = { .tracks_registers = true, .zero_based = true, .go = true };
static const struct language other = { .first_index = UNKNOWN_FIRST_INDEX };
static const struct language other_from_zero, other_from_one = { .first_index = 1 };

static const struct language *language_numbered(int code)
{
	switch (code) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
	case LANG_C23:
		return &c;
	case DW_LANG_ObjC:
		return &c_relative;
	case DW_LANG_Mips_Assembler:
	case LANG_ASSEMBLY:
		return &assembly;
	case NO_LANGUAGE:
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX17:
	case LANG_CXX20:
	case LANG_CXX23:
	case DW_LANG_ObjC_plus_plus:
		return &usual_language;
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

/* dwz puts a unit's imports before its other children. */
static void note_imports(struct debug *debug, Dwarf_Die *unit, const struct language *language,
			 unsigned int depth)
{
	die_for_each_child(die, unit) {
		Dwarf_Die partial;

		if (depth == MAX_IMPORT_DEPTH || dwarf_tag(&die) != DW_TAG_imported_unit)
			return;
		if (!die_reference(&die, DW_AT_import, &partial) ||
		    table_find(&debug->imports, (uintptr_t)partial.cu))
			continue;
		if (!table_put(&debug->imports, (uintptr_t)partial.cu, language)) {
			debug->arena.failed = true;
			return;
		}
		note_imports(debug, &partial, language, depth + 1);
	}
}

static const struct language *named_language(Dwarf_Die *unit)
{
	int code = dwarf_srclang(unit);
	const struct language *language = language_numbered(code);
	Dwarf_Sword bound;

	if (language != &other || dwarf_default_lower_bound(code, &bound))
		return language;
	return bound ? &other_from_one : &other_from_zero;
}

/*
 * A partial unit that dwz has made names no language. It gets the language of any unit that imports
 * it and is not C or C++, and otherwise the usual language.
 */
const struct language *language_of_unit(struct debug *debug, Dwarf_Die *unit)
{
	Dwarf_Die importer;

	if (dwarf_srclang(unit) != NO_LANGUAGE)
		return named_language(unit);
	for (Dwarf_CU *cu = NULL;
	     !debug->imports_read &&
	     !dwarf_get_units(debug->dwarf, cu, &cu, NULL, NULL, &importer, NULL);)
		if (!named_language(&importer)->c_arguments)
			note_imports(debug, &importer, named_language(&importer), 0);
	debug->imports_read = true;
	return table_find(&debug->imports, (uintptr_t)unit->cu) ?: &usual_language;
}
