// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers Power's integer arithmetic and logic. Both work on all 64 bits: code for a narrower type
 * extends the result when it must.
 */
#include "arch/powerpc/fields.h"

static void compare_with(uint32_t word, struct sum operand, struct insn *insn)
{
	emit(insn, OP_COMPARE, bit(word, 21) ? 8 : 4, REG_NONE, general(word, RA), operand);
	insn->writes_flags = true;
}

static struct sum subtracted_from(int64_t constant, reg_t reg)
{
	struct sum sum = sum_indexed(REG_NONE, reg, -1);

	sum.disp = constant;
	return sum;
}

/* ori, xori and andi., each followed by its form for the upper half of a word. */
static void logical_immediate(uint32_t word, struct insn *insn)
{
	static const uint8_t kinds[] = { OP_OR, OP_XOR, OP_AND };
	enum op_kind kind = kinds[(primary_opcode(word) - 24) / 2];
	uint64_t mask = (uint64_t)field(word, 15, 0) << (bit(word, 26) ? 16 : 0);
	reg_t dst = general(word, RA), src = general(word, RT);

	insn->writes_flags = kind == OP_AND;
	if (mask || kind == OP_AND)
		emit(insn, kind, 8, dst, src, sum_const(mask));
	else if (dst != src)
		emit_sum(insn, 8, dst, sum_reg(src));
	else
		insn->is_nop = true;
}

static void multiply_add(uint32_t word, unsigned int size, reg_t addend, struct insn *insn)
{
	emit(insn, OP_MULTIPLY, 8, general(word, RT), general(word, RA),
	     sum_extended(addend, general(word, RB), size * 8, true, 1));
}

/* These share their opcode with the vector instructions. */
static bool three_operands(uint32_t word, struct insn *insn)
{
	unsigned int opcode = field(word, 5, 0);

	if (opcode == 51)
		multiply_add(word, 8, general(word, RC), insn);
	else if (opcode == 48 || opcode == 49)
		clobber(insn, general(word, RT));
	else
		return false;
	return true;
}

bool ppc64_integer(uint32_t word, struct insn *insn)
{
	reg_t dst = general(word, RT), src = general(word, RA);

	switch (primary_opcode(word)) {
	case 4:
		return three_operands(word, insn);
	case 7: /* mulli */
		emit_sum(insn, 8, dst, sum_indexed(REG_NONE, src, (int32_t)immediate(word)));
		return true;
	case 8: /* subfic */
		emit_sum(insn, 8, dst, subtracted_from(immediate(word), src));
		return true;
	case 10:
		compare_with(word, sum_const(field(word, 15, 0)), insn);
		return true;
	case 11:
		compare_with(word, sum_offset(REG_NONE, immediate(word)), insn);
		return true;
	case 12: /* addic */
	case 13:
		emit_sum(insn, 8, dst, sum_offset(src, immediate(word)));
		insn->writes_flags = bit(word, 26);
		return true;
	case 14: /* addi */
		emit_sum(insn, 8, dst, sum_offset(ra_or_zero(word), immediate(word)));
		return true;
	case 15: /* addis */
		emit_sum(insn, 8, dst, sum_offset(ra_or_zero(word), immediate(word) * 0x10000));
		return true;
	case 24 ... 29:
		logical_immediate(word, insn);
		return true;
	default:
		return false;
	}
}

/* RT from RA and RB. The opcode's top bit only asks for overflow to be noted. */
static void arithmetic(uint32_t word, struct insn *insn)
{
	reg_t dst = general(word, RT), a = general(word, RA), b = general(word, RB);

	switch (field(word, 9, 1)) {
	case 10: /* addc */
	case 266:
		emit_sum(insn, 8, dst, sum_indexed(a, b, 1));
		break;
	case 8: /* subfc */
	case 40:
		emit_sum(insn, 8, dst, sum_indexed(b, a, -1));
		break;
	case 104:
		emit_sum(insn, 8, dst, subtracted_from(0, a));
		break;
	case 136: /* subfe of equal numbers makes a mask of the carry */
		if (a == b)
			emit(insn, OP_SELECT, 8, dst, REG_NONE, sum_const(UINT64_MAX));
		clobber(insn, dst);
		break;
	case 233:
	case 235:
		multiply_add(word, bit(word, 2) ? 4 : 8, REG_NONE, insn);
		break;
	default: /* sums with a carry, high products, quotients and remainders */
		clobber(insn, dst);
	}
}

static void or_registers(reg_t dst, reg_t a, reg_t b, struct insn *insn)
{
	if (a != b)
		emit(insn, OP_OR, 8, dst, a, sum_reg(b));
	else if (dst != a)
		emit_sum(insn, 8, dst, sum_reg(a));
	else
		insn->is_nop = !insn->writes_flags; /* a hint, such as the thread's priority */
}

static void extend_and_shift(reg_t dst, reg_t src, unsigned int bits, unsigned int count,
			     struct insn *insn)
{
	if (count <= MAX_SCALE_SHIFT)
		emit_sum(insn, 8, dst,
			 sum_extended(REG_NONE, src, bits, true, INT32_C(1) << count));
	else
		clobber(insn, dst);
}

/* RA from RS, and RB or a count. */
static void logical(uint32_t word, struct insn *insn)
{
	reg_t dst = general(word, RA), a = general(word, RT), b = general(word, RB);
	unsigned int count = b | (unsigned int)bit(word, 1) << 5;

	switch (extended_opcode(word)) {
	case 28:
		emit(insn, OP_AND, 8, dst, a, sum_reg(b));
		break;
	case 60: /* andc */
		emit_sum(insn, 8, REG_TEMP0, subtracted_from(-1, b));
		emit(insn, OP_AND, 8, dst, a, sum_reg(REG_TEMP0));
		break;
	case 124: /* nor */
		if (a == b)
			emit_sum(insn, 8, dst, subtracted_from(-1, a));
		clobber(insn, dst);
		break;
	case 316:
		emit(insn, OP_XOR, 8, dst, a, sum_reg(b));
		break;
	case 444:
		or_registers(dst, a, b, insn);
		break;
	case 824: /* srawi */
		emit_extract(insn, 8, dst, a, count, 32 - count, true);
		break;
	case 826: /* sradi */
	case 827:
		emit_extract(insn, 8, dst, a, count, 64 - count, true);
		break;
	case 890: /* extswsli */
	case 891:
		extend_and_shift(dst, a, 32, count, insn);
		break;
	case 922:
		extend_and_shift(dst, a, 16, 0, insn);
		break;
	case 954:
		extend_and_shift(dst, a, 8, 0, insn);
		break;
	case 986:
		extend_and_shift(dst, a, 32, 0, insn);
		break;
	default: /* shifts by a register, counts of bits, permutations and the remaining logic */
		clobber(insn, dst);
	}
}

/* The lowest five bits of an extended opcode are its column in the ISA's map, and give its form. */
bool ppc64_integer_extended(uint32_t word, struct insn *insn)
{
	unsigned int opcode = extended_opcode(word);

	switch (opcode % 32) {
	case 0:
		if (opcode <= 32)
			compare_with(word, sum_reg(general(word, RB)), insn);
		else if (opcode == 128 || (opcode >= 384 && opcode <= 480)) /* setb and its kin */
			clobber(insn, general(word, RT));
		else
			return false;
		return true;
	case 8 ... 11:
		insn->writes_flags = bit(word, 0);
		arithmetic(word, insn);
		return true;
	case 15: /* isel */
		emit(insn, OP_SELECT, 8, general(word, RT), ra_or_zero(word),
		     sum_reg(general(word, RB)));
		return true;
	case 24 ... 28:
		insn->writes_flags = bit(word, 0);
		logical(word, insn);
		return true;
	default:
		return false;
	}
}
