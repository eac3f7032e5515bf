// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of ppc64le, by the ELFv2 ABI. */
#include <elf.h>

#include "arch/powerpc/code.h"
#include "arch/powerpc/fields.h"
#include "util/bytes.h"

/* Those of Power10, which <elf.h> lacks. */
enum {
	REL24_NOTOC = 116,
	REL24_P9NOTOC = 124,
	D34 = 128,
	PCREL34 = 132,
	GOT_PCREL34 = 133,
	PLT_PCREL34 = 134,
	PLT_PCREL34_NOTOC = 135,
	TPREL34 = 146,
	DTPREL34 = 147,
	GOT_TLSGD_PCREL34 = 148,
	GOT_TLSLD_PCREL34 = 149,
	GOT_TPREL_PCREL34 = 150,
};

enum dynamic_reloc ppc64_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_PPC64_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_PPC64_ADDR64:
	case R_PPC64_GLOB_DAT:
	case R_PPC64_JMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_PPC64_DTPMOD64:
		return DYNAMIC_TLS_MODULE;
	case R_PPC64_DTPREL64:
		return DYNAMIC_TLS_OFFSET;
	case R_PPC64_TPREL64:
		return DYNAMIC_TLS_FROM_TP;
	default:
		return DYNAMIC_OTHER;
	}
}

/* What a relocation computes. */
enum value {
	ZERO,
	ABSOLUTE,
	FROM_PLACE,
	FROM_TOC,
	TOC,
	ENTRY_FROM_PLACE, /* these two are of the symbol's entry in the GOT */
	ENTRY_FROM_TOC,
};

/* Where the value goes. Code is little-endian, so a 16-bit field is at the start of its word. */
enum slot {
	DATA32,
	DATA64,
	WHOLE,	  /* a displacement that must fit 16 bits */
	WHOLE_DS, /* the lowest two bits of these stay */
	LOW_DS,
	LOW,
	HIGH,
	HIGH_ADJUSTED, /* for a low half that is signed */
	HIGHER,
	HIGHEST,
	BRANCH14,
	BRANCH24,
	PREFIXED,
	NO_CALL, /* the call of __tls_get_addr(), whose result is there already */
};

struct recipe {
	uint8_t type;
	uint8_t value;
	uint8_t slot;
	bool from_thread; /* the instruction's base becomes the thread pointer */
};

#define R(type, value, slot) { R_PPC64_##type, value, slot, false }

/* The commonest come first. */
static const struct recipe recipes[] = {
	R(REL24, FROM_PLACE, BRANCH24),
	R(TOC16_HA, FROM_TOC, HIGH_ADJUSTED),
	R(TOC16_LO, FROM_TOC, LOW),
	R(TOC16_LO_DS, FROM_TOC, LOW_DS),
	R(ADDR64, ABSOLUTE, DATA64),
	R(REL16_HA, FROM_PLACE, HIGH_ADJUSTED),
	R(REL16_LO, FROM_PLACE, LOW),
	R(REL32, FROM_PLACE, DATA32),
	R(REL64, FROM_PLACE, DATA64),
	R(REL14, FROM_PLACE, BRANCH14),
	R(ADDR32, ABSOLUTE, DATA32),
	R(TOC, TOC, DATA64),
	R(TOC16, FROM_TOC, WHOLE),
	R(TOC16_DS, FROM_TOC, WHOLE_DS),
	R(ADDR16_LO, ABSOLUTE, LOW),
	R(ADDR16_LO_DS, ABSOLUTE, LOW_DS),
	R(ADDR16_HI, ABSOLUTE, HIGH),
	R(ADDR16_HIGH, ABSOLUTE, HIGH),
	R(ADDR16_HA, ABSOLUTE, HIGH_ADJUSTED),
	R(ADDR16_HIGHER, ABSOLUTE, HIGHER),
	R(ADDR16_HIGHEST, ABSOLUTE, HIGHEST),
	R(GOT16_DS, ENTRY_FROM_TOC, WHOLE_DS),
	R(GOT16_HA, ENTRY_FROM_TOC, HIGH_ADJUSTED),
	R(GOT16_LO_DS, ENTRY_FROM_TOC, LOW_DS),
	R(PLT16_HA, ENTRY_FROM_TOC, HIGH_ADJUSTED),
	R(PLT16_LO_DS, ENTRY_FROM_TOC, LOW_DS),

	{ REL24_NOTOC, FROM_PLACE, BRANCH24, false },
	{ REL24_P9NOTOC, FROM_PLACE, BRANCH24, false },
	{ D34, ABSOLUTE, PREFIXED, false },
	{ PCREL34, FROM_PLACE, PREFIXED, false },
	{ GOT_PCREL34, ENTRY_FROM_PLACE, PREFIXED, false },
	{ PLT_PCREL34, ENTRY_FROM_PLACE, PREFIXED, false },
	{ PLT_PCREL34_NOTOC, ENTRY_FROM_PLACE, PREFIXED, false },

	R(TPREL16, ABSOLUTE, WHOLE),
	R(TPREL16_DS, ABSOLUTE, WHOLE_DS),
	R(TPREL16_HA, ABSOLUTE, HIGH_ADJUSTED),
	R(TPREL16_LO, ABSOLUTE, LOW),
	R(TPREL16_LO_DS, ABSOLUTE, LOW_DS),
	R(GOT_TPREL16_DS, ENTRY_FROM_TOC, WHOLE_DS),
	R(GOT_TPREL16_HA, ENTRY_FROM_TOC, HIGH_ADJUSTED),
	R(GOT_TPREL16_LO_DS, ENTRY_FROM_TOC, LOW_DS),
	{ TPREL34, ABSOLUTE, PREFIXED, false },
	{ GOT_TPREL_PCREL34, ENTRY_FROM_PLACE, PREFIXED, false },

	/* The dynamic models become local-exec, as when linking an executable. */
	{ R_PPC64_GOT_TLSGD16_HA, ABSOLUTE, HIGH_ADJUSTED, true },
	{ R_PPC64_GOT_TLSGD16, ABSOLUTE, WHOLE, true },
	R(GOT_TLSGD16_LO, ABSOLUTE, LOW),
	{ GOT_TLSGD_PCREL34, ABSOLUTE, PREFIXED, true },
	R(TLSGD, ZERO, NO_CALL),
	{ R_PPC64_GOT_TLSLD16_HA, ZERO, HIGH_ADJUSTED, true },
	{ R_PPC64_GOT_TLSLD16, ZERO, WHOLE, true },
	R(GOT_TLSLD16_LO, ZERO, LOW),
	{ GOT_TLSLD_PCREL34, ZERO, PREFIXED, true },
	R(TLSLD, ZERO, NO_CALL),
	R(DTPREL16, ABSOLUTE, WHOLE),
	R(DTPREL16_DS, ABSOLUTE, WHOLE_DS),
	R(DTPREL16_HA, ABSOLUTE, HIGH_ADJUSTED),
	R(DTPREL16_LO, ABSOLUTE, LOW),
	R(DTPREL16_LO_DS, ABSOLUTE, LOW_DS),
	{ DTPREL34, ABSOLUTE, PREFIXED, false },
};

static uint64_t compute(enum value value, const struct static_reloc *reloc)
{
	uint64_t to = value >= ENTRY_FROM_PLACE ? reloc->got_entry :
						  reloc->symbol + (uint64_t)reloc->addend;

	switch (value) {
	case ZERO:
		return 0;
	case FROM_PLACE:
	case ENTRY_FROM_PLACE:
		return to - reloc->place;
	case FROM_TOC:
	case ENTRY_FROM_TOC:
		return to - reloc->global_pointer;
	case TOC:
		return reloc->global_pointer + (uint64_t)reloc->addend;
	default:
		return to;
	}
}

#define NOP 0x60000000
#define RA_MASK (UINT64_C(31) << RA)
#define PC_RELATIVE BIT_ULL(20)

static uint64_t merge(uint64_t old, uint64_t mask, uint64_t value)
{
	return (old & ~mask) | (value & mask);
}

/* A displacement that does not fit would name another variable, so its address becomes 0. */
static uint64_t with_whole(uint64_t old, uint64_t mask, uint64_t value)
{
	return sign_extend(value, 16) == (int64_t)value ? merge(old, mask, value) :
							  merge(old, mask | RA_MASK, 0);
}

static uint64_t patch(uint64_t old, enum slot slot, uint64_t value)
{
	switch (slot) {
	case WHOLE:
	case WHOLE_DS:
		return with_whole(old, slot == WHOLE ? 0xffff : 0xfffc, value);
	case LOW_DS:
	case BRANCH14:
		return merge(old, 0xfffc, value);
	case LOW:
		return merge(old, 0xffff, value);
	case HIGH_ADJUSTED:
		return merge(old, 0xffff, (value + 0x8000) >> 16);
	case HIGH:
		return merge(old, 0xffff, value >> 16);
	case HIGHER:
		return merge(old, 0xffff, value >> 32);
	case HIGHEST:
		return merge(old, 0xffff, value >> 48);
	case BRANCH24:
		return old == NOP ? old : merge(old, 0x3fffffc, value);
	case PREFIXED:
		return merge(merge(old, 0x3ffff, value >> 16), UINT64_C(0xffff) << 32, value << 32);
	case NO_CALL:
		return NOP;
	default:
		return value;
	}
}

static uint64_t based_on_thread(uint64_t code, enum slot slot)
{
	if (slot != PREFIXED)
		return merge(code, RA_MASK, THREAD_POINTER << RA);
	return merge(code & ~PC_RELATIVE, RA_MASK << 32, (uint64_t)THREAD_POINTER << RA << 32);
}

static bool apply(const struct recipe *recipe, uint64_t value, uint8_t *place, size_t room)
{
	unsigned int size = recipe->slot == DATA64 || recipe->slot == PREFIXED ? 8 : 4;

	if (size > room)
		return false;
	value = patch(bytes_load(place, size, false), recipe->slot, value);
	bytes_store(place, size, false,
		    recipe->from_thread ? based_on_thread(value, recipe->slot) : value);
	return true;
}

bool ppc64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	for (size_t i = 0; i < ARRAY_SIZE(recipes); i++)
		if (recipes[i].type == reloc->type)
			return apply(&recipes[i], compute(recipes[i].value, reloc), place, room);
	return reloc->type == R_PPC64_NONE;
}
