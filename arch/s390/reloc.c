// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of s390x, by its ELF ABI. */
#include <elf.h>

#include "arch/s390/code.h"
#include "util/bytes.h"
#include "util/macros.h"

enum dynamic_reloc s390_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_390_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_390_64:
	case R_390_GLOB_DAT:
	case R_390_JMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_390_TLS_DTPMOD:
		return DYNAMIC_TLS_MODULE;
	case R_390_TLS_DTPOFF:
		return DYNAMIC_TLS_OFFSET;
	case R_390_TLS_TPOFF:
		return DYNAMIC_TLS_FROM_TP;
	default:
		return DYNAMIC_OTHER;
	}
}

/* A relocation computes one of these terms, plus the addend, minus another term. */
enum term {
	ZERO,
	SYMBOL,
	ENTRY, /* the symbol's, in the GOT */
	GOT,
	PLACE,
};

/* Where the value goes. */
enum slot {
	DATA,
	HALFWORDS,
	DISP12,
	DISP20, /* the low 12 bits, then the high 8 */
	CALL,	/* the first two bytes of a call, which becomes a nop */
};

struct recipe {
	uint8_t size; /* 0 for a type that we lack */
	uint8_t slot;
	uint8_t value;
	uint8_t origin;
};

#define BRCL_0 0xc004

static const struct recipe recipes[] = {
	[R_390_8] = { 1, DATA, SYMBOL, ZERO },
	[R_390_12] = { 2, DISP12, SYMBOL, ZERO },
	[R_390_16] = { 2, DATA, SYMBOL, ZERO },
	[R_390_20] = { 4, DISP20, SYMBOL, ZERO },
	[R_390_32] = { 4, DATA, SYMBOL, ZERO },
	[R_390_64] = { 8, DATA, SYMBOL, ZERO },
	[R_390_PC16] = { 2, DATA, SYMBOL, PLACE },
	[R_390_PC32] = { 4, DATA, SYMBOL, PLACE },
	[R_390_PC64] = { 8, DATA, SYMBOL, PLACE },
	[R_390_PC16DBL] = { 2, HALFWORDS, SYMBOL, PLACE },
	[R_390_PC32DBL] = { 4, HALFWORDS, SYMBOL, PLACE },
	[R_390_PLT32] = { 4, DATA, SYMBOL, PLACE },
	[R_390_PLT64] = { 8, DATA, SYMBOL, PLACE },
	[R_390_PLT16DBL] = { 2, HALFWORDS, SYMBOL, PLACE },
	[R_390_PLT32DBL] = { 4, HALFWORDS, SYMBOL, PLACE },

	[R_390_GOT12] = { 2, DISP12, ENTRY, GOT },
	[R_390_GOT16] = { 2, DATA, ENTRY, GOT },
	[R_390_GOT20] = { 4, DISP20, ENTRY, GOT },
	[R_390_GOT32] = { 4, DATA, ENTRY, GOT },
	[R_390_GOT64] = { 8, DATA, ENTRY, GOT },
	[R_390_GOTENT] = { 4, HALFWORDS, ENTRY, PLACE },
	[R_390_GOTPLTENT] = { 4, HALFWORDS, ENTRY, PLACE },
	[R_390_GOTPC] = { 8, DATA, GOT, PLACE },
	[R_390_GOTPCDBL] = { 4, HALFWORDS, GOT, PLACE },
	[R_390_GOTOFF16] = { 2, DATA, SYMBOL, GOT },
	[R_390_GOTOFF32] = { 4, DATA, SYMBOL, GOT },
	[R_390_GOTOFF64] = { 8, DATA, SYMBOL, GOT },
	[R_390_PLTOFF64] = { 8, DATA, SYMBOL, GOT },

	[R_390_TLS_LE64] = { 8, DATA, SYMBOL, ZERO },
	[R_390_TLS_IE64] = { 8, DATA, ENTRY, ZERO },
	[R_390_TLS_IEENT] = { 4, HALFWORDS, ENTRY, PLACE },
	[R_390_TLS_GOTIE12] = { 2, DISP12, ENTRY, GOT },
	[R_390_TLS_GOTIE20] = { 4, DISP20, ENTRY, GOT },
	[R_390_TLS_GOTIE64] = { 8, DATA, ENTRY, GOT },
	/* The argument of __tls_get_offset() becomes its result, as when linking an executable. */
	[R_390_TLS_GD64] = { 8, DATA, SYMBOL, ZERO },
	[R_390_TLS_LDM64] = { 8, DATA, ZERO, ZERO },
	[R_390_TLS_LDO64] = { 8, DATA, SYMBOL, ZERO },
	[R_390_TLS_GDCALL] = { 2, CALL, ZERO, ZERO },
	[R_390_TLS_LDCALL] = { 2, CALL, ZERO, ZERO },
};

static uint64_t patch(enum slot slot, uint64_t old, uint64_t value)
{
	switch (slot) {
	case HALFWORDS:
		return value >> 1;
	case DISP12:
		return (old & 0xf000) | (value & 0xfff);
	case DISP20:
		return (old & 0xf00000ff) | (value & 0xfff) << 16 | (value >> 4 & 0xff00);
	case CALL:
		return BRCL_0;
	default:
		return value;
	}
}

bool s390_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	const uint64_t terms[] = { [SYMBOL] = reloc->symbol,
				   [ENTRY] = reloc->got_entry,
				   [GOT] = reloc->got,
				   [PLACE] = reloc->place };
	const struct recipe *recipe = &recipes[reloc->type < ARRAY_SIZE(recipes) ? reloc->type : 0];
	uint64_t value = terms[recipe->value] + (uint64_t)reloc->addend - terms[recipe->origin];

	if (!recipe->size || recipe->size > room)
		return reloc->type == R_390_NONE || reloc->type == R_390_TLS_LOAD;
	bytes_store(place, recipe->size, true,
		    patch(recipe->slot, bytes_load(place, recipe->size, true), value));
	return true;
}
