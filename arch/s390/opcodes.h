/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What an opcode of z/Architecture means. Its bits follow no pattern, so a table gives each one a
 * format, which says where its operands are, and an action, which says what it does with them.
 */
#ifndef ARCH_S390_OPCODES_H
#define ARCH_S390_OPCODES_H

#include <stdint.h>

/* Bits are numbered from the left, as in the Principles of Operation. @word has the first 48. */
static inline uint32_t bits_at(uint64_t word, unsigned int first, unsigned int count)
{
	return (uint32_t)(word << (16 + first) >> (64 - count));
}

/* The manual's names, where it has one. Formats that differ only in what we ignore are merged. */
enum format {
	UNASSIGNED,
	RR,
	RRE,
	RRF, /* R1 = R2 and R3 */
	RX,
	RXY,
	RXF,
	RS,
	RSY,
	RSL, /* RS, with R1 at bit 32 */
	SI,
	SIY,
	SIL,
	RI,	/* and RIL: an immediate of @size bytes */
	RIE,	/* R1 = R3 and an immediate */
	RI_PC,	/* a distance of 16 bits */
	RIL_PC, /* one of 32 bits */
	SS,	/* two addresses */
	VSI,	/* RSL, with the fifth bit of R1 at bit 39 */
	VRV,	/* an address whose index is an element of a vector */
};

enum action {
	/* memory.c. For the first three, a @size of 0 means that the address is not accessed. */
	READ,
	WRITE,
	UPDATE,
	STORE,
	STORE_IMMEDIATE,
	COMPARE_IMMEDIATE,
	TEST_BITS,
	CLEAR_BITS,
	CHANGE_BITS,
	SWAP,
	LOAD_MASKED,
	STORE_MASKED,
	COMPARE_MASKED,
	LOAD_MULTIPLE,
	STORE_MULTIPLE,
	LOAD_PAIR,
	STORE_PAIR,
	READ_MULTIPLE, /* of registers that we do not follow */
	WRITE_MULTIPLE,
	/* storage.c. @width and @size are those of the first operand and the second. */
	COPY,
	EXCLUSIVE_OR,
	STORAGE_READ,
	STORAGE_WRITE,
	STORAGE_UPDATE,
	STRING_READ,
	STRING_WRITE,
	STRING_UPDATE,
	/* integer.c */
	MOVE,
	NEGATE,
	ADD,
	SUBTRACT,
	MULTIPLY,
	AND,
	OR,
	XOR,
	COMPARE,
	SELECT,
	ADDRESS,
	INSERT_BYTE,
	ACCESS_REGISTER,
	/* bits.c. For those on a part of a register, @width counts the bytes below that part. */
	LOAD_PART,
	INSERT_PART,
	AND_PART,
	OR_PART,
	XOR_PART,
	TEST_PART,
	SHIFT_LEFT,
	SHIFT_RIGHT,
	ROTATE_INSERT,
	ROTATE_AND,
	ROTATE_OR,
	ROTATE_XOR,
	/* control.c */
	BRANCH,
	LINK,
	COUNT,
	STEP,
	BRANCH_ON_REGISTER,
	BRANCH_ON_IMMEDIATE,
	EXECUTE,
	TRAP,
	STOP,
};

enum opcode_flag {
	SIGNED = 1 << 0,     /* the second operand is extended with its sign */
	CC = 1 << 1,	     /* may set the condition code */
	IF = 1 << 2,	     /* happens only on a condition */
	FLOAT = 1 << 3,	     /* R1 is a floating-point register */
	VECTOR = 1 << 4,     /* R1 is a vector register */
	FROM_FLOAT = 1 << 5, /* R2 is a floating-point register */
	/* The registers that an instruction writes besides those of its action. */
	W1 = 1 << 6,
	W1_NEXT = 1 << 7, /* the other register of R1's pair */
	W2 = 1 << 8,	  /* in the RS formats, R3 */
	W2_NEXT = 1 << 9,
	W3 = 1 << 10,
	W3_NEXT = 1 << 11,
	W_RANGE = 1 << 12, /* R1 to R3 */
	W1_PAIR = W1 | W1_NEXT,
	W2_PAIR = W2 | W2_NEXT,
};

/* Sizes that are no constant. */
enum {
	UNSIZED = 0xf0, /* the machine or a register decides */
	L8,		/* one more than bits 8 to 15 */
	L4_HIGH,	/* the same with bits 8 to 11 */
	L4_LOW,		/* and 12 to 15 */
	ELEMENT,	/* bits 32 to 35 give its logarithm */
};

struct opcode {
	uint8_t format;
	uint8_t action;
	uint8_t width; /* of the result, in bytes */
	uint8_t size;  /* of the second operand */
	uint16_t flags;
	uint8_t fixed; /* a bit for each of r0 to r7 that it writes without naming it */
};

/* Its format is UNASSIGNED if there is no such instruction, or it is too new for us. */
const struct opcode *s390_opcode(uint64_t word);

#endif
