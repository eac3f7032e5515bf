/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The fields of an A64 instruction, named as in the Arm architecture's encoding index. */
#ifndef ARCH_ARM64_FIELDS_H
#define ARCH_ARM64_FIELDS_H

#include "arch/bits.h"
#include "arch/emit.h"

#define LINK_REGISTER 30

/* Where register fields start. A load or store calls RD Rt, RA Rt2 and RM Rs. */
enum reg_field {
	RD = 0,
	RN = 5,
	RA = 10,
	RM = 16,
};

/* In some operands, register 31 is the stack pointer, whose DWARF number is also 31. */
static inline reg_t reg_or_sp(uint32_t word, enum reg_field at)
{
	return word >> at & 31;
}

/* In the other operands, register 31 reads as zero. */
static inline reg_t general(unsigned int number)
{
	return number >= 31 ? REG_NONE : number;
}

static inline reg_t reg_or_zero(uint32_t word, enum reg_field at)
{
	return general(reg_or_sp(word, at));
}

/* Lists of vector registers wrap around. */
static inline reg_t vector(unsigned int number)
{
	return 64 + number % 32;
}

static inline reg_t vector_reg(uint32_t word, enum reg_field at)
{
	return vector(word >> at);
}

/* The bytes that the sf bit selects. */
static inline unsigned int data_size(uint32_t word)
{
	return bit(word, 31) ? 8 : 4;
}

/* base + a register that is extended as the option field says, times @scale. */
static inline struct sum extended_register(uint32_t word, reg_t base, int32_t scale)
{
	return sum_extended(base, reg_or_zero(word, RM), 8U << field(word, 14, 13), bit(word, 15),
			    scale);
}

/* and, orr, eor, ands */
static inline enum op_kind logical_kind(uint32_t word)
{
	static const uint8_t kinds[] = { OP_AND, OP_OR, OP_XOR, OP_AND };

	return kinds[field(word, 30, 29)];
}

/* One for each top-level group. False for an encoding that is unallocated, or too new for us. */
bool arm64_data_immediate(uint32_t word, uint64_t pc, struct insn *insn);
bool arm64_data_register(uint32_t word, struct insn *insn);
bool arm64_control(uint32_t word, uint64_t pc, struct insn *insn);
bool arm64_memory(uint32_t word, uint64_t pc, struct insn *insn);
bool arm64_simd(uint32_t word, struct insn *insn);
bool arm64_sve(uint32_t word, struct insn *insn);

#endif
