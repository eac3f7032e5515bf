// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of x86_64 and i386, by their psABIs. */
#include <elf.h>

#include "arch/x86/code.h"
#include "util/bytes.h"
#include "util/macros.h"

enum dynamic_reloc x86_64_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_X86_64_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_X86_64_64:
	case R_X86_64_GLOB_DAT:
	case R_X86_64_JUMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_X86_64_DTPMOD64:
		return DYNAMIC_TLS_MODULE;
	case R_X86_64_DTPOFF64:
		return DYNAMIC_TLS_OFFSET;
	case R_X86_64_TPOFF64:
		return DYNAMIC_TLS_FROM_TP;
	case R_X86_64_TLSDESC:
		return DYNAMIC_TLS_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

enum dynamic_reloc i386_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_386_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_386_32:
	case R_386_GLOB_DAT:
	case R_386_JMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_386_TLS_DTPMOD32:
		return DYNAMIC_TLS_MODULE;
	case R_386_TLS_DTPOFF32:
		return DYNAMIC_TLS_OFFSET;
	case R_386_TLS_TPOFF:
		return DYNAMIC_TLS_FROM_TP;
	case R_386_TLS_DESC:
		return DYNAMIC_TLS_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

/* Every relocation here stores one address, less another, plus the addend. */
enum term {
	ZERO,
	SYMBOL,
	PLACE,
	GOT,
	GOT_ENTRY,
};

struct formula {
	uint8_t size; /* 0 for a type that we lack */
	uint8_t plus;
	uint8_t minus;
};

static const struct formula x86_64_formulas[] = {
	[R_X86_64_64] = { 8, SYMBOL, ZERO },
	[R_X86_64_32] = { 4, SYMBOL, ZERO },
	[R_X86_64_32S] = { 4, SYMBOL, ZERO },
	[R_X86_64_16] = { 2, SYMBOL, ZERO },
	[R_X86_64_8] = { 1, SYMBOL, ZERO },
	[R_X86_64_PC64] = { 8, SYMBOL, PLACE },
	[R_X86_64_PC32] = { 4, SYMBOL, PLACE },
	[R_X86_64_PLT32] = { 4, SYMBOL, PLACE },
	[R_X86_64_PC16] = { 2, SYMBOL, PLACE },
	[R_X86_64_PC8] = { 1, SYMBOL, PLACE },
	[R_X86_64_GOT32] = { 4, GOT_ENTRY, GOT },
	[R_X86_64_GOT64] = { 8, GOT_ENTRY, GOT },
	[R_X86_64_GOTPCREL] = { 4, GOT_ENTRY, PLACE },
	[R_X86_64_GOTPCRELX] = { 4, GOT_ENTRY, PLACE },
	[R_X86_64_REX_GOTPCRELX] = { 4, GOT_ENTRY, PLACE },
	[R_X86_64_GOTPCREL64] = { 8, GOT_ENTRY, PLACE },
	[R_X86_64_GOTPC32] = { 4, GOT, PLACE },
	[R_X86_64_GOTPC64] = { 8, GOT, PLACE },
	[R_X86_64_GOTOFF64] = { 8, SYMBOL, GOT },
	[R_X86_64_PLTOFF64] = { 8, SYMBOL, GOT },
	[R_X86_64_TPOFF32] = { 4, SYMBOL, ZERO },
	[R_X86_64_TPOFF64] = { 8, SYMBOL, ZERO },
	[R_X86_64_GOTTPOFF] = { 4, GOT_ENTRY, PLACE },
	[R_X86_64_TLSGD] = { 4, GOT_ENTRY, PLACE },
	[R_X86_64_TLSLD] = { 4, GOT, PLACE },
	[R_X86_64_DTPOFF32] = { 4, SYMBOL, ZERO },
};

static const struct formula i386_formulas[] = {
	[R_386_32] = { 4, SYMBOL, ZERO },	   [R_386_16] = { 2, SYMBOL, ZERO },
	[R_386_8] = { 1, SYMBOL, ZERO },	   [R_386_PC32] = { 4, SYMBOL, PLACE },
	[R_386_PLT32] = { 4, SYMBOL, PLACE },	   [R_386_PC16] = { 2, SYMBOL, PLACE },
	[R_386_PC8] = { 1, SYMBOL, PLACE },	   [R_386_GOT32] = { 4, GOT_ENTRY, GOT },
	[R_386_GOT32X] = { 4, GOT_ENTRY, GOT },	   [R_386_GOTOFF] = { 4, SYMBOL, GOT },
	[R_386_GOTPC] = { 4, GOT, PLACE },	   [R_386_TLS_LE] = { 4, SYMBOL, ZERO },
	[R_386_TLS_LE_32] = { 4, ZERO, SYMBOL },   [R_386_TLS_IE] = { 4, GOT_ENTRY, ZERO },
	[R_386_TLS_GOTIE] = { 4, GOT_ENTRY, GOT }, [R_386_TLS_GD] = { 4, GOT_ENTRY, GOT },
	[R_386_TLS_LDM] = { 4, GOT, GOT },	   [R_386_TLS_LDO_32] = { 4, SYMBOL, ZERO },
};

static bool apply(const struct formula *formula, const struct static_reloc *reloc, uint8_t *place,
		  size_t room)
{
	const uint64_t terms[] = {
		[SYMBOL] = reloc->symbol,
		[PLACE] = reloc->place,
		[GOT] = reloc->got,
		[GOT_ENTRY] = reloc->got_entry,
	};
	uint64_t addend;

	if (!formula->size || formula->size > room)
		return false;
	addend = reloc->has_addend ? (uint64_t)reloc->addend :
				     bytes_load(place, formula->size, false);
	bytes_store(place, formula->size, false,
		    terms[formula->plus] - terms[formula->minus] + addend);
	return true;
}

bool x86_64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	return reloc->type == R_X86_64_NONE ||
	       (reloc->type < ARRAY_SIZE(x86_64_formulas) &&
		apply(&x86_64_formulas[reloc->type], reloc, place, room));
}

bool i386_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	return reloc->type == R_386_NONE ||
	       (reloc->type < ARRAY_SIZE(i386_formulas) &&
		apply(&i386_formulas[reloc->type], reloc, place, room));
}
