/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What decoders share: shorthand for sums, and for appending operations to an instruction. */
#ifndef ARCH_EMIT_H
#define ARCH_EMIT_H

#include "arch/insn.h"
#include "util/macros.h"

static inline struct sum sum_offset(reg_t base, int64_t disp)
{
	return (struct sum){ .base = base, .index = REG_NONE, .disp = disp };
}

static inline struct sum sum_reg(reg_t reg)
{
	return sum_offset(reg, 0);
}

static inline struct sum sum_const(uint64_t value)
{
	return sum_offset(REG_NONE, (int64_t)value);
}

/* An address that was computed from the pc. */
static inline struct sum sum_address(uint64_t address)
{
	struct sum sum = sum_const(address);

	sum.pc_relative = true;
	return sum;
}

static inline struct sum sum_special(enum special_base special)
{
	struct sum sum = sum_const(0);

	sum.special = special;
	return sum;
}

static inline struct sum sum_indexed(reg_t base, reg_t index, int32_t scale)
{
	return (struct sum){ .base = base, .index = index, .scale = index == REG_NONE ? 0 : scale };
}

/* base + the low @bits of index, extended, * scale */
static inline struct sum sum_extended(reg_t base, reg_t index, unsigned int bits, bool is_signed,
				      int32_t scale)
{
	struct sum sum = sum_indexed(base, index, scale);

	if (bits < 64 && index != REG_NONE) {
		sum.index_bits = bits;
		sum.index_signed = is_signed;
	}
	return sum;
}

/* The largest left shift that fits the scale of a sum. */
#define MAX_SCALE_SHIFT 30

/* Starts @insn as an instruction that does nothing. Its large array of operations is left unset. */
static inline void insn_start(struct insn *insn, unsigned int length)
{
	insn->target = 0;
	insn->written = (struct regset){};
	insn->length = length;
	insn->flow = FLOW_NEXT;
	insn->condition = COND_OTHER;
	insn->target_reg = REG_NONE;
	insn->zero_test = REG_NONE;
	insn->predicate = 0;
	insn->executes = 0;
	insn->integer_source = insn->integer_result = 0;
	insn->writes_flags = false;
	insn->is_nop = false;
	insn->pops = 0;
	insn->op_count = 0;
}

/* Marks @reg as written with a value that no operation describes. */
static inline void clobber(struct insn *insn, reg_t reg)
{
	regset_add(&insn->written, reg);
}

/* Appends an operation and counts @dst as written. No lowering needs more than INSN_MAX_OPS. */
static inline struct op *emit(struct insn *insn, enum op_kind kind, unsigned int size, reg_t dst,
			      reg_t src, struct sum sum)
{
	struct op *op = &insn->ops[insn->op_count++];

	*op = (struct op){ .sum = sum, .size = size, .kind = kind, .dst = dst, .src = src };
	regset_add(&insn->written, dst);
	return op;
}

static inline struct op *emit_sum(struct insn *insn, unsigned int size, reg_t dst, struct sum sum)
{
	return emit(insn, OP_SUM, size, dst, REG_NONE, sum);
}

static inline struct op *emit_load(struct insn *insn, unsigned int size, reg_t dst,
				   struct sum address)
{
	return emit(insn, OP_LOAD, size, dst, REG_NONE, address);
}

static inline struct op *emit_store(struct insn *insn, unsigned int size, reg_t src,
				    struct sum address)
{
	return emit(insn, OP_STORE, size, REG_NONE, src, address);
}

static inline void op_set_imm(struct op *op, uint64_t imm)
{
	op->imm = imm;
	op->has_imm = true;
}

static inline void emit_extract(struct insn *insn, unsigned int size, reg_t dst, reg_t src,
				unsigned int shift, unsigned int bits, bool is_signed)
{
	struct op *op = emit(insn, OP_EXTRACT, size, dst, src, sum_const(0));

	op->field_shift = shift;
	op->field_bits = bits;
	op->is_signed = is_signed;
}

static inline void emit_insert(struct insn *insn, unsigned int size, reg_t dst, reg_t src,
			       unsigned int shift, unsigned int bits, struct sum value)
{
	struct op *op = emit(insn, OP_INSERT, size, dst, src, value);

	op->field_shift = shift;
	op->field_bits = bits;
}

/* dst = src << count, for a count below the width. */
static inline void emit_shift_left(struct insn *insn, unsigned int size, reg_t dst, reg_t src,
				   unsigned int count)
{
	if (count <= MAX_SCALE_SHIFT)
		emit_sum(insn, size, dst, sum_indexed(REG_NONE, src, INT32_C(1) << count));
	else
		emit_insert(insn, size, dst, REG_NONE, count, size * 8 - count, sum_reg(src));
}

#endif
