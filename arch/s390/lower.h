/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An s390x instruction with its operands picked out, and the files that lower it. */
#ifndef ARCH_S390_LOWER_H
#define ARCH_S390_LOWER_H

#include "arch/emit.h"
#include "arch/s390/code.h"
#include "arch/s390/opcodes.h"

#define FRAME_REGISTER 11
#define RETURN_REGISTER 14
#define STACK_REGISTER 15

/* What decoder_state.carry says of the next instruction. */
enum {
	CARRY_COMPUTED = 1, /* r14 does not hold the return address there */
	CARRY_INTERRUPTED,  /* the one before may have stopped part of the way through a string */
	CARRY_EXECUTED,	    /* it is the target of an execute */
	CARRY_MODIFIED,	    /* the same, with a register or'ed into its second byte */
	CARRY_THREAD,	    /* plus the register that has just got the thread pointer's low half */
};

enum second_operand {
	IN_REGISTER,
	IMMEDIATE,
	AT_ADDRESS,
};

struct operands {
	const struct opcode *opcode;
	uint64_t word;
	uint64_t pc;
	struct sum address;
	int64_t immediate;
	enum second_operand second;
	unsigned int r1, r2, r3; /* as encoded; any may be a mask */
	reg_t first;		 /* R1 as a DWARF number */
	reg_t left;		 /* what the second operand is combined with */
	uint32_t carry;
};

static inline reg_t vector_register(unsigned int number)
{
	return S390_VECTOR(number);
}

static inline bool has_flag(const struct operands *in, unsigned int flags)
{
	return in->opcode->flags & flags;
}

static inline enum reg_class class_of(const struct operands *in)
{
	if (has_flag(in, VECTOR))
		return CLASS_VECTOR;
	return has_flag(in, FLOAT) ? CLASS_FLOAT : CLASS_INTEGER;
}

/* In an address, register 0 stands for none. */
static inline reg_t address_register(unsigned int number)
{
	return number ?: REG_NONE;
}

/* The base and the displacement of 12 bits that start at bit @first. */
static inline struct sum short_address(uint64_t word, unsigned int first)
{
	return sum_offset(address_register(bits_at(word, first, 4)), bits_at(word, first + 4, 12));
}

/* From R1 to R3, which wraps around. */
static inline unsigned int range_length(const struct operands *in)
{
	return (in->r3 - in->r1) % (has_flag(in, VECTOR) ? 32 : 16) + 1;
}

/* Converts a size from the opcode table to bytes. Returns 0 if it is not fixed. */
unsigned int s390_size(const struct operands *in, unsigned int size);
/* An address without a register is in the lowcore. */
struct op *s390_access(struct insn *insn, enum op_kind kind, unsigned int size, reg_t dst,
		       reg_t src, struct sum address);
/* Loads the second operand. */
struct op *s390_load(const struct operands *in, struct insn *insn, reg_t dst);

void s390_memory(const struct operands *in, struct insn *insn);
void s390_storage(const struct operands *in, struct insn *insn);
void s390_integer(const struct operands *in, struct insn *insn);
void s390_bits(const struct operands *in, struct insn *insn);
void s390_control(const struct operands *in, struct insn *insn);

#endif
