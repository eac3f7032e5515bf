// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers s390x's loads and arithmetic. A 32-bit result leaves the high half of its register alone,
 * but no compiler makes an address of the two halves, so it counts as a number of 32 bits.
 */
#include "arch/s390/lower.h"

/* The second operand: a constant, or an index that is extended to the result's width. */
static struct sum second_operand(const struct operands *in, struct insn *insn)
{
	const struct opcode *opcode = in->opcode;

	if (in->second == IMMEDIATE)
		return sum_const((uint64_t)in->immediate);
	if (in->second == AT_ADDRESS) {
		s390_load(in, insn, REG_TEMP0);
		return sum_indexed(REG_NONE, REG_TEMP0, 1);
	}
	return sum_extended(REG_NONE, has_flag(in, FROM_FLOAT) ? vector_register(in->r2) : in->r2,
			    opcode->size < opcode->width ? opcode->size * 8 : 64,
			    has_flag(in, SIGNED), 1);
}

/* A register on its own is a base, as in a copy. */
static struct sum simplified(struct sum sum)
{
	return sum.index == REG_NONE || sum.index_bits ? sum : sum_reg(sum.index);
}

/* `ltr %r1,%r1` only tests, so it must not overwrite what is known of the whole register. */
static void move(const struct operands *in, struct insn *insn)
{
	unsigned int width = in->opcode->width;
	struct sum source;

	if (in->second == AT_ADDRESS) {
		s390_load(in, insn, in->first);
		return;
	}
	source = simplified(second_operand(in, insn));
	/* Unoptimised code joins the two halves of the thread pointer with a copy. */
	if (in->carry == CARRY_THREAD + (uint32_t)source.base)
		width = 8;
	if (source.base != in->first || !has_flag(in, CC))
		emit_sum(insn, width, in->first, source);
	if (has_flag(in, CC))
		emit(insn, OP_COMPARE, width, REG_NONE, in->r2, sum_const(0));
}

static void add(const struct operands *in, struct insn *insn, reg_t left, int sign)
{
	struct sum sum = second_operand(in, insn);

	sum.base = left;
	sum.scale *= sign;
	sum.disp *= sign;
	emit_sum(insn, in->opcode->width, in->first, sum);
}

static void multiply(const struct operands *in, struct insn *insn)
{
	struct sum factor = second_operand(in, insn);

	if (in->second == IMMEDIATE) {
		emit_sum(insn, in->opcode->width, in->first,
			 sum_indexed(REG_NONE, in->left, (int32_t)factor.disp));
		return;
	}
	if (factor.index_bits) {
		emit_sum(insn, 8, REG_TEMP0, factor);
		factor = sum_indexed(REG_NONE, REG_TEMP0, 1);
	}
	emit(insn, OP_MULTIPLY, in->opcode->width, in->first, in->left, factor);
}

static void combine(const struct operands *in, struct insn *insn, enum op_kind kind, reg_t dst)
{
	struct sum operand = simplified(second_operand(in, insn));

	emit(insn, kind, in->opcode->width, dst, in->left, operand);
}

/* a0 and a1 hold the halves of the thread pointer, and the low one is read last. */
static void access_register(const struct operands *in, struct insn *insn)
{
	if (in->r2 == 1)
		emit_sum(insn, 8, in->first, sum_special(BASE_THREAD));
}

void s390_integer(const struct operands *in, struct insn *insn)
{
	switch (in->opcode->action) {
	case MOVE:
		move(in, insn);
		break;
	case NEGATE:
		add(in, insn, REG_NONE, -1);
		break;
	case ADD:
		add(in, insn, in->left, 1);
		break;
	case SUBTRACT:
		add(in, insn, in->left, -1);
		break;
	case MULTIPLY:
		multiply(in, insn);
		break;
	case AND:
		combine(in, insn, OP_AND, in->first);
		break;
	case OR:
		combine(in, insn, OP_OR, in->first);
		break;
	case XOR:
		combine(in, insn, OP_XOR, in->first);
		break;
	case COMPARE:
		combine(in, insn, OP_COMPARE, REG_NONE);
		break;
	case SELECT:
		combine(in, insn, OP_SELECT, in->first);
		break;
	case ADDRESS:
		emit_sum(insn, 8, in->first, in->address);
		break;
	case INSERT_BYTE:
		s390_load(in, insn, REG_TEMP0);
		emit_insert(insn, 8, in->first, in->first, 0, 8, sum_reg(REG_TEMP0));
		break;
	default:
		access_register(in, insn);
	}
}
