/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A32 and Thumb encode nearly the same instructions. Each has a file that takes the fields apart,
 * and calls these functions to lower them. The functions may write the pc like any other register,
 * and decode.c turns that into a jump.
 */
#ifndef ARCH_ARM_LOWER_H
#define ARCH_ARM_LOWER_H

#include "arch/bits.h"
#include "arch/emit.h"

#define WORD_BYTES 4
#define ARM_SP 13
#define ARM_LR 14
#define ARM_PC 15

/* Condition codes come in pairs of opposites, and the last pair tests nothing. */
#define ALWAYS 14
#define UNCONDITIONAL 15

struct arm_insn {
	struct insn *insn;
	uint32_t word; /* a 32-bit Thumb instruction has its first half on top */
	uint32_t pc;   /* as the instruction reads it: 8 bytes on in A32, and 4 in Thumb */
	uint8_t condition;
	bool in_it_block;
};

static inline reg_t reg_at(const struct arm_insn *arm, unsigned int low)
{
	return field(arm->word, low + 3, low);
}

/* This and the next two return true, so that a decoder can end by returning their result. */
static inline bool overwrite(struct arm_insn *arm, reg_t reg)
{
	clobber(arm->insn, reg);
	return true;
}

static inline bool set_flow(struct arm_insn *arm, enum flow flow)
{
	arm->insn->flow = flow;
	return flow != FLOW_CALL || overwrite(arm, ARM_LR);
}

static inline bool go_to(struct arm_insn *arm, enum flow flow, int64_t offset)
{
	arm->insn->target = (uint32_t)(arm->pc + offset);
	return set_flow(arm, flow);
}

static inline uint32_t rotate_right(uint32_t value, unsigned int count)
{
	return value >> count % 32 | value << (32 - count) % 32;
}

/* The distance of a 32-bit Thumb b, bl or blx from the pc. */
static inline int64_t thumb_far_offset(uint32_t word)
{
	uint32_t sign = bit(word, 26), i1 = bit(word, 13) == sign, i2 = bit(word, 11) == sign;

	return sign_extend(sign << 24 | i1 << 23 | i2 << 22 | field(word, 25, 16) << 12 |
				   field(word, 10, 0) << 1,
			   25);
}

/* The distance of a 32-bit Thumb conditional branch from the pc. */
static inline int64_t thumb_near_offset(uint32_t word)
{
	return sign_extend(field(word, 26, 26) << 20 | field(word, 11, 11) << 19 |
				   field(word, 13, 13) << 18 | field(word, 21, 16) << 12 |
				   field(word, 10, 0) << 1,
			   21);
}

static inline uint32_t thumb_imm12(uint32_t word)
{
	return field(word, 26, 26) << 11 | field(word, 14, 12) << 8 | field(word, 7, 0);
}

/* The immediates of movw and movt. */
static inline uint32_t thumb_imm16(uint32_t word)
{
	return field(word, 19, 16) << 12 | thumb_imm12(word);
}

static inline uint32_t a32_imm16(uint32_t word)
{
	return field(word, 19, 16) << 12 | field(word, 11, 0);
}

/* data.c. An operand is a sum without a base. */

enum shift {
	LSL,
	LSR,
	ASR,
	ROR,
};

/* In A32's order. */
enum alu {
	ALU_AND,
	ALU_EOR,
	ALU_SUB,
	ALU_RSB,
	ALU_ADD,
	ALU_ADC,
	ALU_SBC,
	ALU_RSC,
	ALU_TST,
	ALU_TEQ,
	ALU_CMP,
	ALU_CMN,
	ALU_ORR,
	ALU_MOV,
	ALU_BIC,
	ALU_MVN,
	ALU_ORN,
	ALU_NONE,
};

static inline struct sum immediate(uint32_t value)
{
	return sum_const((uint64_t)sign_extend(value, 32));
}

/* An operand that no sum expresses: a rotation, or a shift by a register. */
static inline struct sum opaque_operand(void)
{
	return sum_special(BASE_OTHER);
}

/* @count is as encoded: for a right shift, 0 means 32. */
struct sum arm_shifted(struct arm_insn *arm, reg_t reg, enum shift shift, unsigned int count);
struct sum arm_negated(struct sum operand);
struct sum arm_plus(const struct arm_insn *arm, reg_t base, struct sum operand);

/* Each function from here on returns false if the encoding is no instruction. */
bool arm_alu(struct arm_insn *arm, enum alu alu, bool sets_flags, reg_t dst, reg_t src,
	     struct sum operand);
bool arm_move_top(struct arm_insn *arm, reg_t dst, uint32_t half);
/* dst = addend + sign * left * right, of their low halves if @halves. */
bool arm_multiply(struct arm_insn *arm, reg_t dst, reg_t addend, int32_t sign, reg_t left,
		  reg_t right, bool halves);
/* dst = addend + the field of src. As @addend, the pc stands for none. */
bool arm_extend(struct arm_insn *arm, reg_t dst, reg_t addend, reg_t src, unsigned int shift,
		unsigned int bits, bool is_signed);
/* bfi, and with the pc as @src bfc. */
bool arm_insert(struct arm_insn *arm, reg_t dst, reg_t src, unsigned int low, unsigned int high);
/* bx, and with @links blx. */
bool arm_exchange(struct arm_insn *arm, reg_t target, bool links);
/* svc, and with @to_firmware hvc and smc. */
bool arm_system_call(struct arm_insn *arm, bool to_firmware);

/* memory.c */

struct transfer {
	struct sum offset; /* an operand */
	reg_t base;
	reg_t reg;
	reg_t second; /* of a pair, or REG_NONE */
	uint8_t size; /* for one register */
	bool is_load;
	bool is_signed;
	bool subtracts;
	bool post_indexed;
	bool writes_back;
};

static inline struct transfer transfer_of(bool is_load, unsigned int size, reg_t reg, reg_t base,
					  struct sum offset)
{
	return (struct transfer){ .offset = offset,
				  .base = base,
				  .reg = reg,
				  .second = REG_NONE,
				  .size = size,
				  .is_load = is_load };
}

enum direction {
	DECREMENT_AFTER,
	INCREMENT_AFTER,
	DECREMENT_BEFORE,
	INCREMENT_BEFORE,
};

bool arm_transfer(struct arm_insn *arm, struct transfer how);
bool arm_multiple(struct arm_insn *arm, bool is_load, reg_t base, enum direction direction,
		  bool writes_back, uint32_t list);
/* srs and rfe, whose other fields A32 and Thumb have in the same places. */
bool arm_exception_state(struct arm_insn *arm, enum direction direction);
bool arm_table_branch(struct arm_insn *arm, reg_t base, reg_t index, unsigned int size);

/* coprocessor.c. Thumb encodes these as A32 does, but for the top byte. */
bool arm_coprocessor(struct arm_insn *arm);
bool arm_neon_data(struct arm_insn *arm);
bool arm_neon_memory(struct arm_insn *arm);

/* One for each instruction set and length. */
bool arm_a32(struct arm_insn *arm);
bool arm_thumb16(struct arm_insn *arm);
bool arm_thumb32(struct arm_insn *arm);

#endif
