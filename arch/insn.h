/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What a decoder makes of an instruction: a few neutral operations on DWARF-numbered registers,
 * its control flow, and the complete set of registers that it writes.
 *
 * Every operation reads the registers as they were before the instruction. The exception is the
 * temporaries, which carry a value from one operation to a later one of the same instruction.
 * A register in @written that no operation defines becomes unknown, so a decoder may leave out
 * any operation but a memory access, and must never leave out a written register.
 */
#ifndef ARCH_INSN_H
#define ARCH_INSN_H

#include <stdbool.h>
#include <stdint.h>

/* A DWARF register number below REG_LIMIT, or one of the values that follow it. */
typedef uint8_t reg_t;

#define REG_LIMIT 128
#define REG_TEMP0 128
#define REG_TEMP1 129
#define REG_NONE 255 /* reads as zero; a write is dropped */

struct regset {
	uint64_t bits[REG_LIMIT / 64];
};

static inline void regset_add(struct regset *set, unsigned int reg)
{
	if (reg < REG_LIMIT)
		set->bits[reg / 64] |= UINT64_C(1) << (reg % 64);
}

static inline bool regset_has(const struct regset *set, unsigned int reg)
{
	return reg < REG_LIMIT && (set->bits[reg / 64] >> (reg % 64) & 1);
}

/* Bases that live outside the general registers. */
enum special_base {
	BASE_NONE,
	BASE_THREAD,	     /* the thread pointer of user code */
	BASE_PERCPU,	     /* in a kernel, this CPU's offset */
	BASE_TASK,	     /* in a kernel's C code, the current task */
	BASE_CPU_BLOCK,	     /* in a kernel, this CPU's struct of arch_code.cpu_block */
	BASE_THREAD_OR_TASK, /* the first in user code, the second in a kernel */
	BASE_OTHER,	     /* any other segment: what it addresses is unknown */
};

/*
 * special + base + extend(index) * scale + disp. It is both an address and the one arithmetic
 * operation that copies, constants, additions, subtractions, multiplications by a constant, left
 * shifts and extensions all lower to. The decoder folds the pc into @disp.
 */
struct sum {
	int64_t disp;  /* sign-extended; the reader cuts the result to its width */
	int32_t scale; /* negative to subtract */
	reg_t base;
	reg_t index;
	uint8_t index_bits; /* how many low bits of the index count; 0 for all */
	bool index_signed;
	uint8_t special;  /* enum special_base */
	bool pc_relative; /* @disp came from the pc, so it is an address and no mere number */
};

enum op_kind {
	OP_SUM,	     /* dst = sum */
	OP_MULTIPLY, /* dst = sum.base + src * sum.index * sum.scale, with a scale of 1 or -1 */
	OP_AND,	     /* dst = src & operand. With no dst, a test of those bits. */
	OP_OR,	     /* dst = src | operand */
	OP_XOR,	     /* dst = src ^ operand */
	OP_EXTRACT,  /* dst = the field of src; right shifts too. @is_signed extends its sign. */
	OP_INSERT,   /* dst = src with its field replaced by the low bits of operand */
	OP_ROTATE,   /* dst = src, turned left by @field_shift */
	OP_SELECT,   /* dst = src or operand, by a condition */
	OP_COMPARE,  /* flags = src against operand; `test r, r` compares with 0 */
	OP_LOAD,     /* dst = memory at sum. No dst when the value goes nowhere that we follow. */
	OP_STORE,    /* memory at sum = src, or @imm with @has_imm, or else something unknown */
	OP_UPDATE,   /* memory at sum is read and written; dst, if any, is its old value */
};

/* What kind of data an access moves. A plain copy through a vector register is CLASS_VECTOR. */
enum reg_class {
	CLASS_INTEGER,
	CLASS_FLOAT, /* one floating-point number */
	CLASS_VECTOR,
};

struct op {
	struct sum sum; /* "operand" above is this sum too: a register, a constant or both */
	/*
	 * OP_STORE: the constant stored. OP_UPDATE: the only bits that can change, where an
	 * immediate of and, or, xor or a bit instruction shows them. Valid with @has_imm.
	 */
	uint64_t imm;
	/*
	 * Bytes accessed, or the width of the arithmetic. A result narrower than its register is
	 * zero-extended (a signed load: sign-extended); a write that keeps the rest of the register
	 * is an OP_INSERT or no operation at all. 0 for an access whose size is not fixed (xsave,
	 * SVE).
	 */
	uint16_t size;
	uint8_t kind;	   /* enum op_kind */
	uint8_t reg_class; /* enum reg_class */
	reg_t dst;
	reg_t src;
	uint8_t field_shift; /* OP_EXTRACT, OP_INSERT: the field's lowest bit */
	uint8_t field_bits;
	bool is_signed : 1;
	bool has_imm : 1;
	bool conditional : 1; /* may not happen: dst may keep its value */
	bool repeated : 1;    /* a string instruction: goes on for a count of elements of @size */
	bool stack_op : 1;    /* the stack side of a push, pop or leave; a sum that makes a frame */
};

static inline bool op_is_access(const struct op *op)
{
	return op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_UPDATE;
}

/* Calls and returns have no operations for the return address: a call leaves SP as it was. */
enum flow {
	FLOW_NEXT,
	FLOW_JUMP,
	FLOW_BRANCH, /* to the target if the condition holds, else on */
	FLOW_CALL,
	FLOW_RETURN,
	FLOW_TRAP, /* ud2, int3, brk: goes on only where a handler resumes it, as for WARN() */
	FLOW_STOP, /* eret, sysret, a far jump: never reaches the next instruction */
};

/* Of a branch, as src against operand of the last OP_COMPARE. The orderings are unsigned. */
enum condition {
	COND_OTHER,
	COND_EQUAL,
	COND_NOT_EQUAL,
	COND_SIGN, /* signed and less, or its opposite: against 0, a test of the top bit */
	COND_BELOW,
	COND_BELOW_OR_EQUAL,
	COND_ABOVE,
	COND_ABOVE_OR_EQUAL,
};

/* A load multiple has one for each of sixteen registers, and may move its base. */
#define INSN_MAX_OPS 18

struct insn {
	uint64_t target;       /* of a direct jump, branch or call */
	struct regset written; /* general and vector registers; a call adds none of the callee's */
	uint8_t length;
	uint8_t flow;	   /* enum flow */
	uint8_t condition; /* enum condition */
	reg_t target_reg;  /* holds an indirect target, in a temporary if loaded; else REG_NONE */
	/*
	 * For cbz and tbz, @condition compares this register with 0, after any OP_AND, instead of
	 * testing the flags. Otherwise it is REG_NONE.
	 */
	reg_t zero_test;
	/*
	 * If not 0, the whole instruction, including its flow, happens only if the flags meet
	 * @condition, and its operations are conditional. Equal numbers are the same test, and
	 * flipping the lowest bit gives the opposite test.
	 */
	uint8_t predicate;
	/* If not 0, this executes the instruction at @target, decoded with this as its carry. */
	uint8_t executes;
	/*
	 * If not 0, the float register that a conversion reads an integer from, or leaves one in.
	 */
	reg_t integer_source, integer_result;
	bool writes_flags;
	bool is_nop;   /* may be padding */
	uint16_t pops; /* bytes of arguments that a return takes off the stack */
	uint8_t op_count;
	struct op ops[INSN_MAX_OPS]; /* accesses in the order of their rows; the rest is unset */
};

/* What a decoder carries from one instruction to the next. A run of code starts with no carry. */
struct decoder_state {
	uint32_t mode; /* the instruction set: the mode bits of a pointer to such code */
	uint32_t carry;
};

#endif
