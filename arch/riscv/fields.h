/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The fields of a RISC-V instruction, named as in the ISA manual. */
#ifndef ARCH_RISCV_FIELDS_H
#define ARCH_RISCV_FIELDS_H

#include "arch/bits.h"
#include "arch/emit.h"

enum opcode {
	OPCODE_LOAD = 0x03,
	OPCODE_LOAD_FP = 0x07,
	OPCODE_MISC_MEM = 0x0f,
	OPCODE_OP_IMM = 0x13,
	OPCODE_AUIPC = 0x17,
	OPCODE_OP_IMM_32 = 0x1b,
	OPCODE_STORE = 0x23,
	OPCODE_STORE_FP = 0x27,
	OPCODE_AMO = 0x2f,
	OPCODE_OP = 0x33,
	OPCODE_LUI = 0x37,
	OPCODE_OP_32 = 0x3b,
	OPCODE_MADD = 0x43,
	OPCODE_MSUB = 0x47,
	OPCODE_NMSUB = 0x4b,
	OPCODE_NMADD = 0x4f,
	OPCODE_OP_FP = 0x53,
	OPCODE_OP_V = 0x57,
	OPCODE_BRANCH = 0x63,
	OPCODE_JALR = 0x67,
	OPCODE_JAL = 0x6f,
	OPCODE_SYSTEM = 0x73,
	OPCODE_OP_VE = 0x77,
};

/* An integer register's number is its DWARF number. */
enum {
	X_RA = 1,
	X_SP = 2,
	X_GP = 3,
	X_TP = 4,
	X_T0 = 5,
	X_A0 = 10,
	X_A1 = 11,
	FLOAT0 = 32,
	VECTOR0 = 96,
};

/* Where register fields start. */
enum reg_field {
	RD = 7,
	RS1 = 15,
	RS2 = 20,
};

static inline enum opcode opcode_of(uint32_t word)
{
	return field(word, 6, 0);
}

static inline unsigned int funct3(uint32_t word)
{
	return field(word, 14, 12);
}

static inline reg_t integer_reg(uint32_t word, enum reg_field at)
{
	return (word >> at & 31) ?: REG_NONE;
}

static inline reg_t float_reg(uint32_t word, enum reg_field at)
{
	return FLOAT0 + (word >> at & 31);
}

/* An earlier vsetvli decides how many registers from vd on are written, so assume all eight. */
static inline void clobber_vector_group(uint32_t word, struct insn *insn)
{
	for (unsigned int i = 0; i < 8; i++)
		regset_add(&insn->written, VECTOR0 + field(word, 11, 7) + i);
}

static inline void clobber_rd(uint32_t word, struct insn *insn)
{
	regset_add(&insn->written, integer_reg(word, RD));
}

/* How an immediate is spread over an instruction. */
struct format {
	uint8_t signed_bits; /* of the immediate, or 0 if it has no sign */
	struct piece {
		uint8_t high, low; /* in the instruction; the list ends at a @high of 0 */
		uint8_t to;	   /* the lowest bit in the immediate */
	} pieces[9];
};

extern const struct format riscv_format_i, riscv_format_s, riscv_format_b, riscv_format_u,
	riscv_format_j, riscv_format_cb, riscv_format_cj;

int64_t riscv_immediate(const struct format *format, uint32_t word);
uint32_t riscv_with_immediate(const struct format *format, uint32_t word, uint64_t value);

/* The full-size instruction that a compressed one stands for, or 0 for a reserved encoding. */
uint32_t riscv_expand(uint32_t half);

/* Those that return bool are false for an encoding that is reserved, or too new for us. */
void riscv_integer_immediate(uint32_t word, struct insn *insn);
void riscv_integer_register(uint32_t word, struct insn *insn);
bool riscv_load(uint32_t word, struct insn *insn);
bool riscv_store(uint32_t word, struct insn *insn);
bool riscv_float_access(uint32_t word, struct insn *insn);
bool riscv_atomic(uint32_t word, struct insn *insn);
void riscv_fence_or_cache(uint32_t word, struct insn *insn);
void riscv_guest_access(uint32_t word, struct insn *insn);
bool riscv_branch(uint32_t word, uint64_t pc, struct insn *insn);
void riscv_jump(uint32_t word, uint64_t pc, struct insn *insn);
/* @previous is the full-size instruction that ends at @pc, or 0. */
bool riscv_jump_register(uint32_t word, uint32_t previous, uint64_t pc, struct insn *insn);
void riscv_system(uint32_t word, struct insn *insn);

#endif
