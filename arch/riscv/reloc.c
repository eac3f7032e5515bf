// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The relocations of riscv64, by its ELF psABI. */
#include <elf.h>

#include "arch/riscv/code.h"
#include "arch/riscv/fields.h"
#include "util/bytes.h"

/* Newer than glibc 2.36. */
#define TLSDESC 12
#define PLT32 59

enum dynamic_reloc riscv_dynamic_reloc(uint32_t type)
{
	switch (type) {
	case R_RISCV_RELATIVE:
		return DYNAMIC_RELATIVE;
	case R_RISCV_64:
	case R_RISCV_JUMP_SLOT:
		return DYNAMIC_SYMBOL;
	case R_RISCV_TLS_DTPMOD64:
		return DYNAMIC_TLS_MODULE;
	case R_RISCV_TLS_DTPREL64:
		return DYNAMIC_TLS_OFFSET;
	case R_RISCV_TLS_TPREL64:
		return DYNAMIC_TLS_FROM_TP;
	case TLSDESC:
		return DYNAMIC_TLS_DESCRIPTOR;
	default:
		return DYNAMIC_OTHER;
	}
}

/* What a relocation computes. */
enum value {
	ABSOLUTE,
	FROM_PLACE,
	ENTRY_FROM_PLACE, /* of the symbol's entry in the GOT */
	PARTNER,	  /* what the relocation of the auipc at the symbol does */
	ADDED,		  /* to what is there: a distance between labels is an ADD and a SUB */
	SUBTRACTED,
};

struct recipe {
	const struct format *format; /* NULL for data */
	uint8_t type;
	uint8_t value;
	uint8_t size;
};

#define CODE(type, value, format, size) { &riscv_format_##format, R_RISCV_##type, value, size }
#define DATA(type, value, size) { NULL, type, value, size }

/* The commonest come first. */
static const struct recipe recipes[] = {
	CODE(RVC_BRANCH, FROM_PLACE, cb, 2),
	CODE(BRANCH, FROM_PLACE, b, 4),
	CODE(RVC_JUMP, FROM_PLACE, cj, 2),
	CODE(JAL, FROM_PLACE, j, 4),
	CODE(CALL_PLT, FROM_PLACE, u, 8),
	CODE(CALL, FROM_PLACE, u, 8),
	CODE(PCREL_HI20, FROM_PLACE, u, 4),
	CODE(PCREL_LO12_I, PARTNER, i, 4),
	CODE(PCREL_LO12_S, PARTNER, s, 4),
	CODE(GOT_HI20, ENTRY_FROM_PLACE, u, 4),
	CODE(TLS_GOT_HI20, ENTRY_FROM_PLACE, u, 4),
	CODE(TLS_GD_HI20, ENTRY_FROM_PLACE, u, 4),
	CODE(HI20, ABSOLUTE, u, 4),
	CODE(LO12_I, ABSOLUTE, i, 4),
	CODE(LO12_S, ABSOLUTE, s, 4),
	CODE(TPREL_HI20, ABSOLUTE, u, 4),
	CODE(TPREL_LO12_I, ABSOLUTE, i, 4),
	CODE(TPREL_LO12_S, ABSOLUTE, s, 4),
	DATA(R_RISCV_64, ABSOLUTE, 8),
	DATA(R_RISCV_32, ABSOLUTE, 4),
	DATA(R_RISCV_32_PCREL, FROM_PLACE, 4),
	DATA(PLT32, FROM_PLACE, 4),
	DATA(R_RISCV_ADD8, ADDED, 1),
	DATA(R_RISCV_ADD16, ADDED, 2),
	DATA(R_RISCV_ADD32, ADDED, 4),
	DATA(R_RISCV_ADD64, ADDED, 8),
	DATA(R_RISCV_SUB8, SUBTRACTED, 1),
	DATA(R_RISCV_SUB16, SUBTRACTED, 2),
	DATA(R_RISCV_SUB32, SUBTRACTED, 4),
	DATA(R_RISCV_SUB64, SUBTRACTED, 8),
	DATA(R_RISCV_SET8, ABSOLUTE, 1),
	DATA(R_RISCV_SET16, ABSOLUTE, 2),
	DATA(R_RISCV_SET32, ABSOLUTE, 4),
};

static const struct recipe *recipe_for(uint32_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(recipes); i++)
		if (recipes[i].type == type)
			return &recipes[i];
	return NULL;
}

bool riscv_has_partner(uint32_t type)
{
	return type == R_RISCV_PCREL_LO12_I || type == R_RISCV_PCREL_LO12_S;
}

static uint64_t compute(enum value value, const struct static_reloc *reloc, uint64_t old)
{
	uint64_t to = reloc->symbol + (uint64_t)reloc->addend;

	switch (value) {
	case FROM_PLACE:
		return to - reloc->place;
	case ENTRY_FROM_PLACE:
		return reloc->got_entry - reloc->place;
	case ADDED:
		return old + to;
	case SUBTRACTED:
		return old - to;
	default:
		return to;
	}
}

/* The lower twelve bits count with their sign, so the upper part is rounded. */
static uint64_t patch(const struct recipe *recipe, uint64_t old, uint64_t value)
{
	uint64_t first =
		riscv_with_immediate(recipe->format, (uint32_t)old,
				     recipe->format == &riscv_format_u ? value + 0x800 : value);
	uint64_t jalr = riscv_with_immediate(&riscv_format_i, (uint32_t)(old >> 32), value);

	return first | jalr << 32;
}

/* These only allow the linker to shorten the code, which we leave as it is. */
static bool is_mark(uint32_t type)
{
	return type == R_RISCV_RELAX || type == R_RISCV_ALIGN || type == R_RISCV_TPREL_ADD ||
	       type == R_RISCV_NONE;
}

bool riscv_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room)
{
	const struct recipe *recipe = recipe_for(reloc->type), *source;
	uint64_t old, value;

	if (!recipe || recipe->size > room)
		return is_mark(reloc->type);
	old = bytes_load(place, recipe->size, false);
	if (recipe->value == PARTNER) {
		source = reloc->partner ? recipe_for(reloc->partner->type) : NULL;
		if (!source)
			return false;
		value = compute(source->value, reloc->partner, 0) + (uint64_t)reloc->addend;
	} else {
		value = compute(recipe->value, reloc, old);
	}
	bytes_store(place, recipe->size, false, recipe->format ? patch(recipe, old, value) : value);
	return true;
}
