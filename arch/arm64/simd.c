// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers A64's floating-point and Advanced SIMD arithmetic. Only copies and zeroing become
 * operations; for the rest it is enough to know which register file the result goes to.
 */
#include "arch/arm64/fields.h"

/* By the ftype field. */
static unsigned int float_size(uint32_t word)
{
	static const uint8_t sizes[] = { 4, 8, 16, 2 };

	return sizes[field(word, 23, 22)];
}

static unsigned int vector_size(uint32_t word)
{
	return bit(word, 30) ? 16 : 8;
}

/* Between floats and integers or fixed-point numbers, and fmov between the register files. */
static void convert(uint32_t word, struct insn *insn)
{
	enum {
		SCVTF = 2,
		UCVTF = 3,
		FMOV_TO_GENERAL = 6,
		FMOV_TO_VECTOR = 7,
	};
	unsigned int opcode = field(word, 18, 16);
	bool to_vector = opcode == SCVTF || opcode == UCVTF || opcode == FMOV_TO_VECTOR;
	reg_t dst = to_vector ? vector_reg(word, RD) : reg_or_zero(word, RD);
	reg_t src = to_vector ? reg_or_zero(word, RN) : vector_reg(word, RN);

	/* A rounding mode marks the move of a vector's upper half, or fjcvtzs. */
	if (opcode >= FMOV_TO_GENERAL && !field(word, 20, 19))
		emit_sum(insn, float_size(word), dst, sum_reg(src));
	insn->writes_flags = opcode == FMOV_TO_GENERAL && field(word, 20, 19) == 3;
	clobber(insn, dst);
}

static void scalar_float(uint32_t word, struct insn *insn)
{
	reg_t dst = vector_reg(word, RD), src = vector_reg(word, RN);

	if (!bit(word, 21) || !field(word, 15, 10))
		convert(word, insn);
	else if (field(word, 13, 10) == 8 || field(word, 11, 10) == 1) /* fcmp, fccmp */
		insn->writes_flags = true;
	else if (field(word, 11, 10) == 3)
		emit(insn, OP_SELECT, float_size(word), dst, src, sum_reg(vector_reg(word, RM)));
	else if (field(word, 20, 10) == 0x10) /* fmov */
		emit_sum(insn, float_size(word), dst, sum_reg(src));
	else
		clobber(insn, dst);
}

/* smov and umov. The lowest bit set in imm5 is the size, and the bits above it are the lane. */
static void lane_to_general(uint32_t word, struct insn *insn)
{
	unsigned int imm5 = field(word, 20, 16);
	bool is_unsigned = bit(word, 12);

	if (is_unsigned && (imm5 == 4 || imm5 == 8))
		emit_sum(insn, imm5, reg_or_zero(word, RD), sum_reg(vector_reg(word, RN)));
	else
		clobber(insn, reg_or_zero(word, RD));
}

static bool is_movi_zero(uint32_t word)
{
	unsigned int cmode = field(word, 15, 12);

	if (!matches(word, 0x9fff0fe0, 0x0f000400))
		return false;
	return cmode == 0xe || (!bit(word, 29) && cmode < 0xc && cmode % 2 == 0);
}

bool arm64_simd(uint32_t word, struct insn *insn)
{
	reg_t dst = vector_reg(word, RD), src = vector_reg(word, RN);

	if (matches(word, 0x5f000000, 0x1e000000))
		scalar_float(word, insn);
	else if (matches(word, 0xbfe0ec00, 0x0e002c00))
		lane_to_general(word, insn);
	else if (matches(word, 0xbfe0fc00, 0x0ea01c00) && src == vector_reg(word, RM)) /* mov */
		emit_sum(insn, vector_size(word), dst, sum_reg(src));
	else if (is_movi_zero(word))
		emit_sum(insn, 16, dst, sum_const(0));
	else
		clobber(insn, dst);
	return true;
}
