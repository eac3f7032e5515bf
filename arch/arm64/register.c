// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers A64's data processing on general registers. */
#include "arch/arm64/fields.h"

enum shift {
	LSL,
	LSR,
	ASR,
	ROR
};

/*
 * Gives the shifted second operand as an index and a scale, through a temporary if need be. False
 * for a rotation, which no operation expresses.
 */
static bool shifted_register(uint32_t word, struct insn *insn, struct sum *operand)
{
	unsigned int count = field(word, 15, 10), size = data_size(word);
	enum shift shift = field(word, 23, 22);
	reg_t reg = reg_or_zero(word, RM);

	if (!count || (shift == LSL && count <= MAX_SCALE_SHIFT)) {
		*operand = sum_indexed(REG_NONE, reg, INT32_C(1) << count);
		return true;
	}
	if (shift == ROR)
		return false;
	if (shift == LSL)
		emit_shift_left(insn, size, REG_TEMP0, reg, count);
	else
		emit_extract(insn, size, REG_TEMP0, reg, count, size * 8 - count, shift == ASR);
	*operand = sum_indexed(REG_NONE, REG_TEMP0, 1);
	return true;
}

/* A register on its own is a base, as in a copy. */
static struct sum simplified(struct sum sum)
{
	if (sum.base != REG_NONE || sum.scale != 1 || sum.index_bits)
		return sum;
	return sum_offset(sum.index, sum.disp);
}

static struct sum negated(struct sum sum)
{
	sum.scale = -sum.scale;
	return sum;
}

static struct sum plus(struct sum sum, int64_t disp)
{
	sum.disp += disp;
	return simplified(sum);
}

static struct sum inverted(struct sum sum)
{
	return plus(negated(sum), -1);
}

static bool logical(uint32_t word, struct insn *insn)
{
	reg_t dst = reg_or_zero(word, RD), src = reg_or_zero(word, RN);
	enum op_kind kind = logical_kind(word);
	struct sum operand;

	if (field(word, 15, 10) >= data_size(word) * 8)
		return false;
	insn->writes_flags = field(word, 30, 29) == 3;
	clobber(insn, dst);
	if (shifted_register(word, insn, &operand))
		emit(insn, kind == OP_OR && src == REG_NONE ? OP_SUM : kind, data_size(word), dst,
		     src, bit(word, 21) ? inverted(operand) : simplified(operand));
	return true;
}

static bool add_subtract(uint32_t word, struct insn *insn)
{
	bool subtracts = bit(word, 30), sets_flags = bit(word, 29), is_extended = bit(word, 21);
	reg_t dst = is_extended && !sets_flags ? reg_or_sp(word, RD) : reg_or_zero(word, RD);
	reg_t src = is_extended ? reg_or_sp(word, RN) : reg_or_zero(word, RN);
	unsigned int size = data_size(word);
	struct sum operand, result;

	if (is_extended)
		operand = extended_register(word, REG_NONE, INT32_C(1) << field(word, 12, 10));
	else if (field(word, 15, 10) >= size * 8 || !shifted_register(word, insn, &operand))
		return false;
	insn->writes_flags = sets_flags;
	result = subtracts ? negated(operand) : operand;
	result.base = src;
	if (dst != REG_NONE)
		emit_sum(insn, size, dst, simplified(result));
	if (sets_flags && subtracts && (dst == REG_NONE || (dst != src && dst != operand.index)))
		emit(insn, OP_COMPARE, size, REG_NONE, src, simplified(operand));
	return true;
}

/* rmif and setf, which write only flags, share the group. */
static bool add_with_carry(uint32_t word, struct insn *insn)
{
	insn->writes_flags = bit(word, 29);
	if (!bit(word, 29) || !field(word, 15, 10))
		clobber(insn, reg_or_zero(word, RD));
	return !field(word, 15, 10) || bit(word, 29);
}

static bool conditional_compare(uint32_t word, struct insn *insn)
{
	bool is_immediate = bit(word, 11), is_negative = !bit(word, 30);
	int64_t amount = field(word, 20, 16);

	insn->writes_flags = true;
	if (is_immediate || !is_negative)
		emit(insn, OP_COMPARE, data_size(word), REG_NONE, reg_or_zero(word, RN),
		     is_immediate ? sum_const(is_negative ? -amount : amount) :
				    sum_reg(reg_or_zero(word, RM)))
			->conditional = true;
	return true;
}

/* csel, csinc, csinv, csneg */
static bool conditional_select(uint32_t word, struct insn *insn)
{
	struct sum other = sum_indexed(REG_NONE, reg_or_zero(word, RM), 1);

	other = plus(bit(word, 30) ? inverted(other) : other, bit(word, 10));
	emit(insn, OP_SELECT, data_size(word), reg_or_zero(word, RD), reg_or_zero(word, RN), other);
	return true;
}

static bool one_source(uint32_t word, struct insn *insn)
{
	reg_t dst = reg_or_zero(word, RD);

	/* Signing, authenticating or stripping a pointer leaves what it points to. */
	if (field(word, 20, 16) == 1)
		emit_sum(insn, 8, dst, sum_reg(dst));
	else
		clobber(insn, dst);
	return true;
}

static bool two_sources(uint32_t word, struct insn *insn)
{
	enum {
		IRG = 4
	};

	insn->writes_flags = bit(word, 29);
	if (field(word, 15, 10) == IRG)
		emit_sum(insn, 8, reg_or_sp(word, RD), sum_reg(reg_or_sp(word, RN)));
	else
		clobber(insn, reg_or_zero(word, RD));
	return true;
}

static bool three_sources(uint32_t word, struct insn *insn)
{
	reg_t dst = reg_or_zero(word, RD), left = reg_or_zero(word, RN);
	struct sum rest = sum_reg(reg_or_zero(word, RA));
	bool is_signed = !bit(word, 23);

	rest.index = reg_or_zero(word, RM);
	rest.scale = bit(word, 15) ? -1 : 1;
	if (bit(word, 22)) { /* the high half of a product */
		clobber(insn, dst);
		return true;
	}
	if (bit(word, 21)) { /* a long product of two words */
		emit_sum(insn, 8, REG_TEMP0, sum_extended(REG_NONE, left, 32, is_signed, 1));
		emit_sum(insn, 8, REG_TEMP1, sum_extended(REG_NONE, rest.index, 32, is_signed, 1));
		left = REG_TEMP0;
		rest.index = REG_TEMP1;
	}
	emit(insn, OP_MULTIPLY, data_size(word), dst, left, rest);
	return true;
}

bool arm64_data_register(uint32_t word, struct insn *insn)
{
	if (!bit(word, 28))
		return bit(word, 24) ? add_subtract(word, insn) : logical(word, insn);
	if (bit(word, 24))
		return three_sources(word, insn);
	switch (field(word, 23, 21)) {
	case 0:
		return add_with_carry(word, insn);
	case 2:
		return conditional_compare(word, insn);
	case 4:
		return conditional_select(word, insn);
	case 6:
		return bit(word, 30) ? one_source(word, insn) : two_sources(word, insn);
	default:
		return false;
	}
}
