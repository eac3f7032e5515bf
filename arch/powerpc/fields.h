/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The fields of a Power instruction, named as in the ISA. Unlike there, bit 0 is the lowest. */
#ifndef ARCH_POWERPC_FIELDS_H
#define ARCH_POWERPC_FIELDS_H

#include "arch/bits.h"
#include "arch/emit.h"

#define WORD_BYTES 4

enum {
	STACK_POINTER = 1,
	TOC_POINTER = 2,
	ENTRY_POINTER = 12,
	THREAD_POINTER = 13,
	LINK_REGISTER = 108,
	COUNT_REGISTER = 109,
};

/* Where register fields start. Stores and logical operations call RT RS. */
enum reg_field {
	RC = 6,
	RB = 11,
	RA = 16,
	RT = 21,
};

static inline unsigned int primary_opcode(uint32_t word)
{
	return word >> 26;
}

static inline unsigned int extended_opcode(uint32_t word)
{
	return field(word, 10, 1);
}

static inline int64_t immediate(uint32_t word)
{
	return signed_field(word, 15, 0);
}

static inline reg_t general(uint32_t word, enum reg_field at)
{
	return word >> at & 31;
}

/* In addresses, addi and isel, an RA of 0 means zero. */
static inline reg_t ra_or_zero(uint32_t word)
{
	return general(word, RA) ?: REG_NONE;
}

/*
 * The first 32 VSX registers hold the floating-point registers, and the others are the vector
 * registers. Compilers disagree on the vector registers' DWARF numbers, so we use free numbers.
 */
static inline reg_t vsx(unsigned int number, bool upper_half)
{
	return (upper_half ? 68 : 32) + number % 32;
}

/* One for each group of opcodes. False for a word that is not of the group. */
bool ppc64_integer(uint32_t word, struct insn *insn);
bool ppc64_integer_extended(uint32_t word, struct insn *insn);
bool ppc64_rotate(uint32_t word, struct insn *insn);
bool ppc64_displaced(uint32_t word, struct insn *insn);
bool ppc64_indexed(uint32_t word, struct insn *insn);
bool ppc64_prefixed_access(uint32_t prefix, uint32_t word, struct sum address, struct insn *insn);
bool ppc64_vector(uint32_t word, struct insn *insn);
bool ppc64_vector_move(uint32_t word, struct insn *insn);
bool ppc64_system(uint32_t word, struct insn *insn);

/* A branch does not say whether the comparison before it was signed, so the decoder remembers. */
struct comparison {
	bool known;
	bool is_unsigned;
	uint8_t cr_field;
};

bool ppc64_control(uint32_t word, uint64_t pc, struct comparison last, struct insn *insn);

#endif
