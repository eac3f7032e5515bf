// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Expands RV64's compressed instructions, Zcb's too, to the full-size ones that they stand for. */
#include "arch/riscv/fields.h"

/* The fixed bits of what they expand to. */
enum {
	LBU = 0x4003,
	LH = 0x1003,
	LHU = 0x5003,
	LW = 0x2003,
	LD = 0x3003,
	FLD = 0x3007,
	SB = 0x0023,
	SH = 0x1023,
	SW = 0x2023,
	SD = 0x3023,
	FSD = 0x3027,
	ADDI = 0x0013,
	ADDIW = 0x001b,
	SLLI = 0x1013,
	SRLI = 0x5013,
	SRAI = 0x40005013,
	ANDI = 0x7013,
	ADD = 0x0033,
	MUL = 0x02000033,
	BEQ = 0x0063,
	BNE = 0x1063,
	EBREAK = 0x00100073,
};

static const struct format word_offset = { 0, { { 12, 10, 3 }, { 6, 6, 2 }, { 5, 5, 6 } } };
static const struct format double_offset = { 0, { { 12, 10, 3 }, { 6, 5, 6 } } };
static const struct format small = { 6, { { 12, 12, 5 }, { 6, 2, 0 } } };

static uint32_t with_regs(uint32_t word, uint32_t rd, uint32_t rs1, uint32_t rs2)
{
	return word | rd << RD | rs1 << RS1 | rs2 << RS2;
}

static uint32_t type_i(uint32_t word, uint32_t rd, uint32_t rs1, int64_t immediate)
{
	return with_regs(word, rd, rs1, 0) | (uint32_t)immediate << 20;
}

static uint32_t type_s(uint32_t word, uint32_t rs2, uint32_t rs1, int64_t offset)
{
	return riscv_with_immediate(&riscv_format_s, with_regs(word, 0, rs1, rs2),
				    (uint64_t)offset);
}

/* A field of three bits names x8 to x15. */
static uint32_t short_reg(uint32_t half, unsigned int at)
{
	return 8 + (half >> at & 7);
}

static uint32_t byte_or_half_access(uint32_t half)
{
	uint32_t data = short_reg(half, 2), base = short_reg(half, 7);
	uint32_t two = field(half, 5, 5) << 1, one = field(half, 6, 6);

	switch (field(half, 12, 10)) {
	case 0:
		return type_i(LBU, data, base, two | one);
	case 1:
		return type_i(one ? LH : LHU, data, base, two);
	case 2:
		return type_s(SB, data, base, two | one);
	case 3:
		return one ? 0 : type_s(SH, data, base, two);
	default:
		return 0;
	}
}

static uint32_t quadrant0(uint32_t half)
{
	static const struct format from_sp = {
		0, { { 12, 11, 4 }, { 10, 7, 6 }, { 6, 6, 2 }, { 5, 5, 3 } }
	};
	static const uint16_t accesses[] = { 0, FLD, LW, LD, 0, FSD, SW, SD };
	uint32_t data = short_reg(half, 2), word = accesses[field(half, 15, 13)];
	bool is_store = bit(half, 15);

	if (word)
		return (is_store ? type_s : type_i)(
			word, data, short_reg(half, 7),
			riscv_immediate(bit(half, 13) ? &double_offset : &word_offset, half));
	if (is_store)
		return byte_or_half_access(half);
	return field(half, 12, 5) ? type_i(ADDI, data, X_SP, riscv_immediate(&from_sp, half)) : 0;
}

static uint32_t lui_or_move_sp(uint32_t half)
{
	static const struct format by_16 = {
		10, { { 12, 12, 9 }, { 6, 6, 4 }, { 5, 5, 6 }, { 4, 3, 7 }, { 2, 2, 5 } }
	};
	uint32_t rd = field(half, 11, 7), upper = (uint32_t)riscv_immediate(&small, half);

	if (rd == X_SP)
		return type_i(ADDI, X_SP, X_SP, riscv_immediate(&by_16, half));
	if (!upper) /* c.mop writes nothing */
		return rd % 2 && rd < 16 ? OPCODE_LUI : 0;
	return with_regs(OPCODE_LUI, rd, 0, 0) | upper << 12;
}

static uint32_t short_arithmetic(uint32_t half)
{
	/* sub, xor, or, and, subw, addw, mul */
	static const uint32_t binary[8] = { 0x40000033, 0x4033, 0x6033, 0x7033,
					    0x4000003b, 0x003b, MUL };
	/* zext.b, sext.b, zext.h, sext.h, zext.w, not */
	static const uint32_t unary[8] = { 0x0ff07013, 0x60401013, 0x0800403b,
					   0x60501013, 0x0800003b, 0xfff04013 };
	uint32_t reg = short_reg(half, 7), word;
	int64_t immediate = riscv_immediate(&small, half);

	switch (field(half, 11, 10)) {
	case 0:
		return type_i(SRLI, reg, reg, immediate & 63);
	case 1:
		return type_i(SRAI, reg, reg, immediate & 63);
	case 2:
		return type_i(ANDI, reg, reg, immediate);
	default:
		break;
	}
	word = binary[field(half, 12, 12) << 2 | field(half, 6, 5)];
	if (word)
		return with_regs(word, reg, reg, short_reg(half, 2));
	word = unary[field(half, 4, 2)];
	return word ? with_regs(word, reg, reg, 0) : 0;
}

static uint32_t quadrant1(uint32_t half)
{
	uint32_t rd = field(half, 11, 7);

	switch (field(half, 15, 13)) {
	case 0:
		return type_i(ADDI, rd, rd, riscv_immediate(&small, half));
	case 1:
		return rd ? type_i(ADDIW, rd, rd, riscv_immediate(&small, half)) : 0;
	case 2:
		return type_i(ADDI, rd, 0, riscv_immediate(&small, half));
	case 3:
		return lui_or_move_sp(half);
	case 4:
		return short_arithmetic(half);
	case 5:
		return riscv_with_immediate(&riscv_format_j, OPCODE_JAL,
					    (uint64_t)riscv_immediate(&riscv_format_cj, half));
	default:
		return riscv_with_immediate(
			&riscv_format_b,
			with_regs(bit(half, 13) ? BNE : BEQ, 0, short_reg(half, 7), 0),
			(uint64_t)riscv_immediate(&riscv_format_cb, half));
	}
}

static uint32_t jump_move_or_add(uint32_t half)
{
	uint32_t rd = field(half, 11, 7), rs2 = field(half, 6, 2);

	if (rs2)
		return with_regs(ADD, rd, bit(half, 12) ? rd : 0, rs2);
	if (rd)
		return type_i(OPCODE_JALR, bit(half, 12) ? X_RA : 0, rd, 0);
	return bit(half, 12) ? EBREAK : 0;
}

static uint32_t quadrant2(uint32_t half)
{
	static const struct format load_word = { 0, { { 12, 12, 5 }, { 6, 4, 2 }, { 3, 2, 6 } } };
	static const struct format load_double = { 0, { { 12, 12, 5 }, { 6, 5, 3 }, { 4, 2, 6 } } };
	static const struct format store_word = { 0, { { 12, 9, 2 }, { 8, 7, 6 } } };
	static const struct format store_double = { 0, { { 12, 10, 3 }, { 9, 7, 6 } } };
	uint32_t rd = field(half, 11, 7), rs2 = field(half, 6, 2);

	switch (field(half, 15, 13)) {
	case 0:
		return type_i(SLLI, rd, rd, riscv_immediate(&small, half) & 63);
	case 1:
		return type_i(FLD, rd, X_SP, riscv_immediate(&load_double, half));
	case 2:
		return type_i(LW, rd, X_SP, riscv_immediate(&load_word, half));
	case 3:
		return type_i(LD, rd, X_SP, riscv_immediate(&load_double, half));
	case 4:
		return jump_move_or_add(half);
	case 5:
		return type_s(FSD, rs2, X_SP, riscv_immediate(&store_double, half));
	case 6:
		return type_s(SW, rs2, X_SP, riscv_immediate(&store_word, half));
	default:
		return type_s(SD, rs2, X_SP, riscv_immediate(&store_double, half));
	}
}

uint32_t riscv_expand(uint32_t half)
{
	if (bit(half, 1))
		return quadrant2(half);
	return bit(half, 0) ? quadrant1(half) : quadrant0(half);
}
