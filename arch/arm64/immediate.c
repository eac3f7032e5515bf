// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers A64's data processing with an immediate. */
#include "arch/arm64/fields.h"

static bool pc_relative(uint32_t word, uint64_t pc, struct insn *insn)
{
	uint64_t offset = (uint64_t)signed_field(word, 23, 5) << 2 | field(word, 30, 29);
	uint64_t address = bit(word, 31) ? (pc & ~low_bits(12)) + (offset << 12) : pc + offset;

	emit_sum(insn, 8, reg_or_zero(word, RD), sum_address(address));
	return true;
}

static bool add_subtract(uint32_t word, struct insn *insn)
{
	int64_t amount = (int64_t)field(word, 21, 10) << (bit(word, 22) ? 12 : 0);
	bool sets_flags = bit(word, 29);
	reg_t dst = sets_flags ? reg_or_zero(word, RD) : reg_or_sp(word, RD);
	reg_t src = reg_or_sp(word, RN);

	if (bit(word, 30))
		amount = -amount;
	insn->writes_flags = sets_flags;
	if (dst != REG_NONE)
		emit_sum(insn, data_size(word), dst, sum_offset(src, amount));
	/* `cmn x, #n` sets the flags of `cmp x, #-n`, but for the carry when n is 0. */
	if (sets_flags && dst != src && (amount || bit(word, 30)))
		emit(insn, OP_COMPARE, data_size(word), REG_NONE, src, sum_const(-amount));
	return true;
}

/* addg and subg move a pointer by granules of 16 bytes. The minimum and maximum share the group. */
static bool add_with_tag(uint32_t word, struct insn *insn)
{
	int64_t amount = (int64_t)field(word, 21, 16) * 16;

	if (bit(word, 22))
		clobber(insn, reg_or_zero(word, RD));
	else
		emit_sum(insn, 8, reg_or_sp(word, RD),
			 sum_offset(reg_or_sp(word, RN), bit(word, 30) ? -amount : amount));
	return true;
}

/* A run of ones, rotated in an element that repeats. 0 for a reserved encoding. */
static uint64_t bitmask(uint32_t word)
{
	uint32_t pattern = (uint32_t)bit(word, 22) << 6 | (~field(word, 15, 10) & 0x3f);
	unsigned int width, ones, rotation;
	uint64_t mask;

	if (pattern < 2 || (bit(word, 22) && data_size(word) == 4))
		return 0;
	width = 1U << (31 - __builtin_clz(pattern));
	ones = (field(word, 15, 10) & (width - 1)) + 1;
	rotation = field(word, 21, 16) & (width - 1);
	if (ones == width)
		return 0;
	mask = low_bits(ones);
	if (rotation)
		mask = (mask >> rotation | mask << (width - rotation)) & low_bits(width);
	for (; width < 64; width *= 2)
		mask |= mask << width;
	return (uint64_t)sign_extend(mask, data_size(word) * 8);
}

static bool logical(uint32_t word, struct insn *insn)
{
	enum op_kind kind = logical_kind(word);
	bool sets_flags = field(word, 30, 29) == 3;
	reg_t dst = sets_flags ? reg_or_zero(word, RD) : reg_or_sp(word, RD);
	reg_t src = reg_or_zero(word, RN);
	uint64_t mask = bitmask(word);

	insn->writes_flags = sets_flags;
	emit(insn, kind == OP_OR && src == REG_NONE ? OP_SUM : kind, data_size(word), dst, src,
	     sum_const(mask));
	return mask;
}

static bool move_wide(uint32_t word, struct insn *insn)
{
	enum {
		MOVN,
		UNALLOCATED,
		MOVZ,
		MOVK
	} opcode = field(word, 30, 29);
	unsigned int shift = field(word, 22, 21) * 16, size = data_size(word);
	uint64_t part = field(word, 20, 5);
	reg_t dst = reg_or_zero(word, RD);

	if (opcode == UNALLOCATED || shift >= size * 8)
		return false;
	if (opcode == MOVK)
		emit_insert(insn, size, dst, dst, shift, 16, sum_const(part));
	else
		emit_sum(insn, size, dst,
			 sum_const(opcode == MOVN ? ~(part << shift) : part << shift));
	return true;
}

enum bitfield_opcode {
	SBFM,
	BFM,
	UBFM
};

/* sbfx, ubfx, bfxil, the right shifts and the extensions: a field moves down to bit 0. */
static void field_down(uint32_t word, unsigned int shift, unsigned int bits, struct insn *insn)
{
	enum bitfield_opcode opcode = field(word, 30, 29);
	reg_t dst = reg_or_zero(word, RD), src = reg_or_zero(word, RN);
	unsigned int size = data_size(word);

	if (opcode == BFM) {
		if (shift)
			emit_extract(insn, size, REG_TEMP0, src, shift, bits, false);
		emit_insert(insn, size, dst, dst, 0, bits, sum_reg(shift ? REG_TEMP0 : src));
	} else if (!shift && (bits == 8 || bits == 16 || bits == 32)) {
		emit_sum(insn, size, dst, sum_extended(REG_NONE, src, bits, opcode == SBFM, 1));
	} else {
		emit_extract(insn, size, dst, src, shift, bits, opcode == SBFM);
	}
}

/* sbfiz, ubfiz, bfi and lsl: the low bits move up. */
static void field_up(uint32_t word, unsigned int shift, unsigned int bits, struct insn *insn)
{
	enum bitfield_opcode opcode = field(word, 30, 29);
	reg_t dst = reg_or_zero(word, RD), src = reg_or_zero(word, RN);
	unsigned int size = data_size(word);

	if (opcode == BFM)
		emit_insert(insn, size, dst, dst, shift, bits, sum_reg(src));
	else if (shift + bits == size * 8)
		emit_shift_left(insn, size, dst, src, shift);
	else if (shift <= MAX_SCALE_SHIFT)
		emit_sum(insn, size, dst,
			 sum_extended(REG_NONE, src, bits, opcode == SBFM, INT32_C(1) << shift));
	else if (opcode == UBFM)
		emit_insert(insn, size, dst, REG_NONE, shift, bits, sum_reg(src));
	else
		clobber(insn, dst);
}

static bool bitfield(uint32_t word, struct insn *insn)
{
	unsigned int immr = field(word, 21, 16), imms = field(word, 15, 10);
	unsigned int width = data_size(word) * 8;

	if (field(word, 30, 29) > UBFM || bit(word, 22) != bit(word, 31) || (immr | imms) >= width)
		return false;
	if (imms >= immr)
		field_down(word, immr, imms - immr + 1, insn);
	else
		field_up(word, width - immr, imms + 1, insn);
	return true;
}

bool arm64_data_immediate(uint32_t word, uint64_t pc, struct insn *insn)
{
	switch (field(word, 25, 23)) {
	case 0:
	case 1:
		return pc_relative(word, pc, insn);
	case 2:
		return add_subtract(word, insn);
	case 3:
		return add_with_tag(word, insn);
	case 4:
		return logical(word, insn);
	case 5:
		return move_wide(word, insn);
	case 6:
		return bitfield(word, insn);
	default: /* extr, and ror */
		clobber(insn, reg_or_zero(word, RD));
		return true;
	}
}
