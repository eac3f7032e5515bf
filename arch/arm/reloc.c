// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of 32-bit arm, by its ELF ABI. Their addends are in the place that they patch. */
#include <elf.h>

#include "arch/arm/code.h"
#include "arch/arm/lower.h"
#include "util/bytes.h"

enum dynamic_reloc arm_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_ARM_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_ARM_ABS32:
	case R_ARM_GLOB_DAT:
	case R_ARM_JUMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_ARM_TLS_DTPMOD32:
		return DYNAMIC_TLS_MODULE;
	case R_ARM_TLS_DTPOFF32:
		return DYNAMIC_TLS_OFFSET;
	case R_ARM_TLS_TPOFF32:
		return DYNAMIC_TLS_FROM_TP;
	default:
		return DYNAMIC_OTHER;
	}
}

/* What a relocation computes, before its addend. */
enum value {
	ABSOLUTE,
	FROM_PLACE,
	FROM_GOT,
	GOT_FROM_PLACE,
	ENTRY_FROM_GOT, /* these two are of the symbol's entry in the GOT */
	ENTRY_FROM_PLACE,
};

/* Where the value goes. From THUMB_LOW on, the place is two halfwords, or one for the last two. */
enum slot {
	DATA,
	DATA_31,
	A32_LOW,  /* movw */
	A32_HIGH, /* movt */
	A32_BRANCH,
	THUMB_LOW,
	THUMB_HIGH,
	THUMB_FAR,
	THUMB_NEAR,
	THUMB_11,
	THUMB_8,
};

struct recipe {
	uint8_t type;
	uint8_t value;
	uint8_t slot;
};

/* The commonest come first. <elf.h> has the older names of some. */
static const struct recipe recipes[] = {
	{ R_ARM_ABS32, ABSOLUTE, DATA },
	{ R_ARM_CALL, FROM_PLACE, A32_BRANCH },
	{ R_ARM_THM_PC22, FROM_PLACE, THUMB_FAR },
	{ R_ARM_MOVW_ABS_NC, ABSOLUTE, A32_LOW },
	{ R_ARM_MOVT_ABS, ABSOLUTE, A32_HIGH },
	{ R_ARM_THM_MOVW_ABS_NC, ABSOLUTE, THUMB_LOW },
	{ R_ARM_THM_MOVT_ABS, ABSOLUTE, THUMB_HIGH },
	{ R_ARM_REL32, FROM_PLACE, DATA },
	{ R_ARM_PREL31, FROM_PLACE, DATA_31 },
	{ R_ARM_JUMP24, FROM_PLACE, A32_BRANCH },
	{ R_ARM_THM_JUMP24, FROM_PLACE, THUMB_FAR },
	{ R_ARM_THM_JUMP19, FROM_PLACE, THUMB_NEAR },
	{ R_ARM_THM_PC11, FROM_PLACE, THUMB_11 },
	{ R_ARM_THM_PC9, FROM_PLACE, THUMB_8 },
	{ R_ARM_PC24, FROM_PLACE, A32_BRANCH },
	{ R_ARM_PLT32, FROM_PLACE, A32_BRANCH },
	{ R_ARM_TARGET1, ABSOLUTE, DATA },
	{ R_ARM_MOVW_PREL_NC, FROM_PLACE, A32_LOW },
	{ R_ARM_MOVT_PREL, FROM_PLACE, A32_HIGH },
	{ R_ARM_THM_MOVW_PREL_NC, FROM_PLACE, THUMB_LOW },
	{ R_ARM_THM_MOVT_PREL, FROM_PLACE, THUMB_HIGH },
	{ R_ARM_GOTOFF, FROM_GOT, DATA },
	{ R_ARM_GOTPC, GOT_FROM_PLACE, DATA },
	{ R_ARM_GOT32, ENTRY_FROM_GOT, DATA },
	{ R_ARM_GOT_PREL, ENTRY_FROM_PLACE, DATA },
	{ R_ARM_TLS_IE32, ENTRY_FROM_PLACE, DATA },
	{ R_ARM_TLS_LE32, ABSOLUTE, DATA },
	{ R_ARM_TLS_GD32, ENTRY_FROM_PLACE, DATA },
	{ R_ARM_TLS_LDM32, GOT_FROM_PLACE, DATA },
	{ R_ARM_TLS_LDO32, ABSOLUTE, DATA },
};

static uint64_t compute(enum value value, const struct static_reloc *reloc)
{
	switch (value) {
	case FROM_PLACE:
		return reloc->symbol - reloc->place;
	case FROM_GOT:
		return reloc->symbol - reloc->got;
	case GOT_FROM_PLACE:
		return reloc->got - reloc->place;
	case ENTRY_FROM_GOT:
		return reloc->got_entry - reloc->got;
	case ENTRY_FROM_PLACE:
		return reloc->got_entry - reloc->place;
	default:
		return reloc->symbol;
	}
}

static int64_t addend_in(enum slot slot, uint32_t word)
{
	switch (slot) {
	case DATA_31:
		return signed_field(word, 30, 0);
	case A32_LOW:
	case A32_HIGH:
		return sign_extend(a32_imm16(word), 16);
	case A32_BRANCH:
		return signed_field(word, 23, 0) * 4;
	case THUMB_LOW:
	case THUMB_HIGH:
		return sign_extend(thumb_imm16(word), 16);
	case THUMB_FAR:
		return thumb_far_offset(word);
	case THUMB_NEAR:
		return thumb_near_offset(word);
	case THUMB_11:
	case THUMB_8:
		return signed_field(word, slot == THUMB_11 ? 10 : 7, 0) * 2;
	default:
		return word;
	}
}

/* A call becomes bl or blx by its target's instruction set, as a linker would make it. */
static uint32_t patch_a32_branch(uint32_t word, uint32_t value)
{
	if (matches(word, 0xff000000, 0xeb000000) || field(word, 31, 28) == UNCONDITIONAL)
		word = bit(value, 0) ? 0xfa000000 | field(value, 1, 1) << 24 : 0xeb000000;
	return with_field(word, 0, 24, value >> 2);
}

static uint32_t patch_thumb_half(uint32_t word, uint32_t half)
{
	word = with_field(with_field(word, 16, 4, half >> 12), 26, 1, half >> 11);
	return with_field(with_field(word, 12, 3, half >> 8), 0, 8, half);
}

/* A blx becomes a bl, which can reach any halfword. That is safe, as the code is never run. */
static uint32_t patch_thumb_far(uint32_t word, uint32_t value)
{
	bool sign = bit(value, 24);

	word = with_field(with_field(word, 26, 1, sign), 16, 10, value >> 12);
	word = with_field(with_field(word, 13, 1, bit(value, 23) == sign), 12, 1, 1);
	return with_field(with_field(word, 11, 1, bit(value, 22) == sign), 0, 11, value >> 1);
}

static uint32_t patch_thumb_near(uint32_t word, uint32_t value)
{
	word = with_field(with_field(word, 26, 1, value >> 20), 16, 6, value >> 12);
	word = with_field(with_field(word, 13, 1, value >> 18), 11, 1, value >> 19);
	return with_field(word, 0, 11, value >> 1);
}

static uint32_t patch(enum slot slot, uint32_t word, uint32_t value)
{
	uint32_t half = slot == A32_HIGH || slot == THUMB_HIGH ? value >> 16 : value;

	switch (slot) {
	case DATA_31:
		return with_field(word, 0, 31, value);
	case A32_LOW:
	case A32_HIGH:
		return with_field(with_field(word, 16, 4, half >> 12), 0, 12, half);
	case A32_BRANCH:
		return patch_a32_branch(word, value);
	case THUMB_LOW:
	case THUMB_HIGH:
		return patch_thumb_half(word, half);
	case THUMB_FAR:
		return patch_thumb_far(word, value);
	case THUMB_NEAR:
		return patch_thumb_near(word, value);
	case THUMB_11:
	case THUMB_8:
		return with_field(word, 0, slot == THUMB_11 ? 11 : 8, value >> 1);
	default:
		return value;
	}
}

static bool apply(const struct recipe *recipe, const struct static_reloc *reloc, uint8_t *place,
		  size_t room)
{
	unsigned int size = recipe->slot >= THUMB_11 ? 2 : WORD_BYTES;
	unsigned int swap = recipe->slot >= THUMB_LOW && size == WORD_BYTES ? 16 : 0;
	uint32_t word;
	int64_t addend;

	if (size > room)
		return false;
	word = rotate_right((uint32_t)bytes_load(place, size, false), swap);
	addend = reloc->has_addend ? reloc->addend : addend_in(recipe->slot, word);
	word = patch(recipe->slot, word,
		     (uint32_t)(compute(recipe->value, reloc) + (uint64_t)addend));
	bytes_store(place, size, false, rotate_right(word, swap));
	return true;
}

bool arm_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	for (size_t i = 0; i < ARRAY_SIZE(recipes); i++)
		if (recipes[i].type == reloc->type)
			return apply(&recipes[i], reloc, place, room);
	return reloc->type == R_ARM_NONE || reloc->type == R_ARM_V4BX;
}
