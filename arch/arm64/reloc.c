// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of arm64, by its ELF ABI. */
#include <elf.h>

#include "arch/arm64/code.h"
#include "arch/bits.h"
#include "util/bytes.h"

enum dynamic_reloc arm64_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_AARCH64_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_AARCH64_ABS64:
	case R_AARCH64_GLOB_DAT:
	case R_AARCH64_JUMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_AARCH64_TLS_DTPMOD:
		return DYNAMIC_TLS_MODULE;
	case R_AARCH64_TLS_DTPREL:
		return DYNAMIC_TLS_OFFSET;
	case R_AARCH64_TLS_TPREL:
		return DYNAMIC_TLS_FROM_TP;
	case R_AARCH64_TLSDESC:
		return DYNAMIC_TLS_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

/* What a relocation computes. */
enum value {
	ABSOLUTE,
	FROM_PLACE,
	PAGE_FROM_PLACE,
	ENTRY, /* these four are of the symbol's entry in the GOT */
	ENTRY_FROM_PLACE,
	ENTRY_PAGE_FROM_PLACE,
	ENTRY_FROM_GOT_PAGE,
};

/* Where the value goes. */
enum slot {
	DATA,
	IMM12,	/* add, and loads and stores */
	IMM16,	/* movz and movk, and the offsets of literals and conditional branches */
	IMM26,	/* b and bl */
	ADR,	/* two bits apart from the other nineteen */
	SIGNED, /* an IMM16 whose instruction is movz or movn, by the sign */
};

/* The slot gets @bits bits of the value, from bit @low up. */
struct recipe {
	uint16_t type;
	uint8_t value;
	uint8_t slot;
	uint8_t low;
	uint8_t bits;
	uint32_t replacement; /* an instruction to put there first, or 0 */
};

#define R(type, value, slot, low, bits) { R_AARCH64_##type, value, slot, low, bits, 0 }
/* An offset in a page, in units of the access. It has fewer bits than its slot. */
#define LO12(type, value, scale) R(type, value, IMM12, scale, 12 - (scale))

#define NOP 0xd503201f
#define MOVZ_X0_LSL_16 0xd2a00000
#define MOVK_X0 0xf2800000

/* The commonest come first. */
static const struct recipe recipes[] = {
	R(CALL26, FROM_PLACE, IMM26, 2, 26),
	R(ADR_PREL_PG_HI21, PAGE_FROM_PLACE, ADR, 12, 21),
	LO12(ADD_ABS_LO12_NC, ABSOLUTE, 0),
	R(ABS64, ABSOLUTE, DATA, 0, 64),
	R(PREL32, FROM_PLACE, DATA, 0, 32),
	R(JUMP26, FROM_PLACE, IMM26, 2, 26),
	R(ABS32, ABSOLUTE, DATA, 0, 32),
	R(ABS16, ABSOLUTE, DATA, 0, 16),
	R(PREL64, FROM_PLACE, DATA, 0, 64),
	R(PREL16, FROM_PLACE, DATA, 0, 16),
	R(ADR_PREL_PG_HI21_NC, PAGE_FROM_PLACE, ADR, 12, 21),
	R(ADR_PREL_LO21, FROM_PLACE, ADR, 0, 21),
	R(LD_PREL_LO19, FROM_PLACE, IMM16, 2, 19),
	R(CONDBR19, FROM_PLACE, IMM16, 2, 19),
	R(TSTBR14, FROM_PLACE, IMM16, 2, 14),
	LO12(LDST8_ABS_LO12_NC, ABSOLUTE, 0),
	LO12(LDST16_ABS_LO12_NC, ABSOLUTE, 1),
	LO12(LDST32_ABS_LO12_NC, ABSOLUTE, 2),
	LO12(LDST64_ABS_LO12_NC, ABSOLUTE, 3),
	LO12(LDST128_ABS_LO12_NC, ABSOLUTE, 4),
	R(MOVW_UABS_G0, ABSOLUTE, IMM16, 0, 16),
	R(MOVW_UABS_G0_NC, ABSOLUTE, IMM16, 0, 16),
	R(MOVW_UABS_G1, ABSOLUTE, IMM16, 16, 16),
	R(MOVW_UABS_G1_NC, ABSOLUTE, IMM16, 16, 16),
	R(MOVW_UABS_G2, ABSOLUTE, IMM16, 32, 16),
	R(MOVW_UABS_G2_NC, ABSOLUTE, IMM16, 32, 16),
	R(MOVW_UABS_G3, ABSOLUTE, IMM16, 48, 16),
	R(MOVW_SABS_G0, ABSOLUTE, SIGNED, 0, 16),
	R(MOVW_SABS_G1, ABSOLUTE, SIGNED, 16, 16),
	R(MOVW_SABS_G2, ABSOLUTE, SIGNED, 32, 16),

	R(ADR_GOT_PAGE, ENTRY_PAGE_FROM_PLACE, ADR, 12, 21),
	LO12(LD64_GOT_LO12_NC, ENTRY, 3),
	R(GOT_LD_PREL19, ENTRY_FROM_PLACE, IMM16, 2, 19),
	R(LD64_GOTPAGE_LO15, ENTRY_FROM_GOT_PAGE, IMM12, 3, 12),

	R(TLSIE_ADR_GOTTPREL_PAGE21, ENTRY_PAGE_FROM_PLACE, ADR, 12, 21),
	LO12(TLSIE_LD64_GOTTPREL_LO12_NC, ENTRY, 3),
	R(TLSIE_LD_GOTTPREL_PREL19, ENTRY_FROM_PLACE, IMM16, 2, 19),
	R(TLSLE_ADD_TPREL_HI12, ABSOLUTE, IMM12, 12, 12),
	LO12(TLSLE_ADD_TPREL_LO12, ABSOLUTE, 0),
	LO12(TLSLE_ADD_TPREL_LO12_NC, ABSOLUTE, 0),
	LO12(TLSLE_LDST8_TPREL_LO12_NC, ABSOLUTE, 0),
	LO12(TLSLE_LDST16_TPREL_LO12_NC, ABSOLUTE, 1),
	LO12(TLSLE_LDST32_TPREL_LO12_NC, ABSOLUTE, 2),
	LO12(TLSLE_LDST64_TPREL_LO12_NC, ABSOLUTE, 3),
	LO12(TLSLE_LDST128_TPREL_LO12_NC, ABSOLUTE, 4),
	R(TLSLE_MOVW_TPREL_G0_NC, ABSOLUTE, IMM16, 0, 16),
	R(TLSLE_MOVW_TPREL_G1_NC, ABSOLUTE, IMM16, 16, 16),
	R(TLSLE_MOVW_TPREL_G1, ABSOLUTE, SIGNED, 16, 16),
	R(TLSLE_MOVW_TPREL_G2, ABSOLUTE, SIGNED, 32, 16),

	/* A call through a descriptor becomes its result, as when linking an executable. */
	{ R_AARCH64_TLSDESC_ADR_PAGE21, ABSOLUTE, IMM16, 16, 16, MOVZ_X0_LSL_16 },
	{ R_AARCH64_TLSDESC_LD64_LO12, ABSOLUTE, IMM16, 0, 16, MOVK_X0 },
	{ R_AARCH64_TLSDESC_ADD_LO12, ABSOLUTE, IMM16, 0, 0, NOP },
	{ R_AARCH64_TLSDESC_CALL, ABSOLUTE, IMM16, 0, 0, NOP },
};

static uint64_t page(uint64_t address)
{
	return address & ~low_bits(12);
}

static uint64_t compute(enum value value, const struct static_reloc *reloc)
{
	uint64_t to = value >= ENTRY ? reloc->got_entry : reloc->symbol + (uint64_t)reloc->addend;

	switch (value) {
	case FROM_PLACE:
	case ENTRY_FROM_PLACE:
		return to - reloc->place;
	case PAGE_FROM_PLACE:
	case ENTRY_PAGE_FROM_PLACE:
		return page(to) - page(reloc->place);
	case ENTRY_FROM_GOT_PAGE:
		return to - page(reloc->got);
	default:
		return to;
	}
}

static uint32_t patch(uint32_t word, const struct recipe *recipe, uint64_t value)
{
	uint64_t part = value >> recipe->low & low_bits(recipe->bits);
	bool is_negative = (int64_t)value < 0;

	switch (recipe->slot) {
	case IMM12:
		return with_field(word, 10, 12, part);
	case IMM26:
		return with_field(word, 0, 26, part);
	case ADR:
		return with_field(with_field(word, 29, 2, part), 5, 19, part >> 2);
	case SIGNED:
		return with_field(with_field(word, 30, 1, !is_negative), 5, 16,
				  is_negative ? ~part : part);
	default:
		return with_field(word, 5, recipe->bits, part);
	}
}

static bool apply(const struct recipe *recipe, uint64_t value, uint8_t *place, size_t room)
{
	unsigned int size = recipe->slot == DATA ? recipe->bits / 8 : 4;

	if (size > room)
		return false;
	if (recipe->slot != DATA)
		value = patch(recipe->replacement ?: (uint32_t)bytes_load(place, size, false),
			      recipe, value);
	bytes_store(place, size, false, value);
	return true;
}

bool arm64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	for (size_t i = 0; i < ARRAY_SIZE(recipes); i++)
		if (recipes[i].type == reloc->type)
			return apply(&recipes[i], compute(recipes[i].value, reloc), place, room);
	return reloc->type == R_AARCH64_NONE;
}
