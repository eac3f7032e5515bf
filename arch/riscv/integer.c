// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers RISC-V's integer arithmetic, with M, Zba, Zbb, Zbs and Zicond. All of these opcodes write
 * rd and nothing else, so an instruction that is not listed here just clobbers rd.
 */
#include "arch/riscv/fields.h"

#define FUNCT(funct7, funct3) ((funct7) << 3 | (funct3))

/* A "w" instruction computes into a temporary, whose low half it then extends with its sign. */
static void extend_word(struct insn *insn, reg_t dst, reg_t src)
{
	emit_sum(insn, 8, dst, sum_extended(REG_NONE, src, 32, true, 1));
}

static bool is_word_sized(uint32_t word)
{
	return bit(word, 3);
}

static void sum_in_word(struct insn *insn, reg_t dst, struct sum sum)
{
	if (sum.index == REG_NONE && !sum.disp) {
		extend_word(insn, dst, sum.base);
		return;
	}
	emit_sum(insn, 8, REG_TEMP0, sum);
	extend_word(insn, dst, REG_TEMP0);
}

/* With x0 for its source, an or or a xor loads a constant. */
static void logic(struct insn *insn, enum op_kind kind, reg_t dst, reg_t src, struct sum operand)
{
	emit(insn, src == REG_NONE && kind != OP_AND ? OP_SUM : kind, 8, dst, src, operand);
}

/* slt and its kin give 0 or 1, which code turns into a mask. */
static void set_if_less(struct insn *insn, reg_t dst, reg_t src, struct sum operand)
{
	emit(insn, OP_COMPARE, 8, REG_NONE, src, operand);
	emit(insn, OP_SELECT, 8, dst, REG_NONE, sum_const(1));
}

/* The immediate is a count of six bits, below six more of the opcode. */
static void shift_immediate(uint32_t word, reg_t dst, reg_t src, struct insn *insn)
{
	enum {
		SLLI = FUNCT(0x00, 1),
		BSETI = FUNCT(0x0a, 1),
		BCLRI = FUNCT(0x12, 1),
		UNARY = FUNCT(0x18, 1),
		BINVI = FUNCT(0x1a, 1),
		SRLI = FUNCT(0x00, 5),
		SRAI = FUNCT(0x10, 5),
		BEXTI = FUNCT(0x12, 5),
		SEXT_B = 4,
		SEXT_H = 5,
	};
	unsigned int count = field(word, 25, 20);

	switch (FUNCT(field(word, 31, 26), funct3(word))) {
	case SLLI:
		emit_shift_left(insn, 8, dst, src, count);
		break;
	case SRLI:
	case SRAI:
		emit_extract(insn, 8, dst, src, count, 64 - count, bit(word, 30));
		break;
	case BEXTI:
		emit_extract(insn, 8, dst, src, count, 1, false);
		break;
	case BSETI:
		logic(insn, OP_OR, dst, src, sum_const(BIT_ULL(count)));
		break;
	case BCLRI:
		logic(insn, OP_AND, dst, src, sum_const(~BIT_ULL(count)));
		break;
	case BINVI:
		logic(insn, OP_XOR, dst, src, sum_const(BIT_ULL(count)));
		break;
	case UNARY:
		if (count == SEXT_B || count == SEXT_H)
			emit_sum(insn, 8, dst,
				 sum_extended(REG_NONE, src, count == SEXT_B ? 8 : 16, true, 1));
		break;
	default:
		break;
	}
}

static void shift_word_immediate(uint32_t word, reg_t dst, reg_t src, struct insn *insn)
{
	enum {
		SLLIW = FUNCT(0x00, 1),
		SLLI_UW = FUNCT(0x04, 1),
		SRLIW = FUNCT(0x00, 5),
		SRAIW = FUNCT(0x20, 5),
	};
	unsigned int count = field(word, 24, 20);

	switch (FUNCT(field(word, 31, 25), funct3(word))) {
	case SLLIW:
		emit_shift_left(insn, 8, REG_TEMP0, src, count);
		extend_word(insn, dst, REG_TEMP0);
		break;
	case SLLI_UW:
		if (count <= MAX_SCALE_SHIFT)
			emit_sum(insn, 8, dst,
				 sum_extended(REG_NONE, src, 32, false, INT32_C(1) << count));
		break;
	case SRLIW:
	case SRAIW:
		emit_extract(insn, 8, dst, src, count, 32 - count, bit(word, 30) || !count);
		break;
	default:
		break;
	}
}

/* A write to x0 is a nop or a hint, such as a prefetch. */
void riscv_integer_immediate(uint32_t word, struct insn *insn)
{
	static const uint8_t logic_kinds[8] = { [4] = OP_XOR, [6] = OP_OR, [7] = OP_AND };
	reg_t dst = integer_reg(word, RD), src = integer_reg(word, RS1);
	int64_t immediate = signed_field(word, 31, 20);

	insn->is_nop = word == OPCODE_OP_IMM;
	if (dst == REG_NONE)
		return;
	clobber_rd(word, insn);
	if (is_word_sized(word) && !funct3(word))
		sum_in_word(insn, dst, sum_offset(src, immediate));
	else if (is_word_sized(word))
		shift_word_immediate(word, dst, src, insn);
	else if (!funct3(word))
		emit_sum(insn, 8, dst, sum_offset(src, immediate));
	else if (field(word, 14, 13) == 1)
		set_if_less(insn, dst, src, sum_const((uint64_t)immediate));
	else if (logic_kinds[funct3(word)])
		logic(insn, logic_kinds[funct3(word)], dst, src, sum_const((uint64_t)immediate));
	else
		shift_immediate(word, dst, src, insn);
}

enum register_function {
	ADD = FUNCT(0x00, 0),
	SLT = FUNCT(0x00, 2),
	SLTU = FUNCT(0x00, 3),
	XOR = FUNCT(0x00, 4),
	OR = FUNCT(0x00, 6),
	AND = FUNCT(0x00, 7),
	MUL = FUNCT(0x01, 0),
	ADD_UW = FUNCT(0x04, 0),
	PACK = FUNCT(0x04, 4),
	MIN = FUNCT(0x05, 4),
	MINU = FUNCT(0x05, 5),
	MAX = FUNCT(0x05, 6),
	MAXU = FUNCT(0x05, 7),
	CZERO_EQZ = FUNCT(0x07, 5),
	CZERO_NEZ = FUNCT(0x07, 7),
	SH1ADD = FUNCT(0x10, 2),
	SH2ADD = FUNCT(0x10, 4),
	SH3ADD = FUNCT(0x10, 6),
	SUB = FUNCT(0x20, 0),
	ANDN = FUNCT(0x20, 7),
};

/* Either operand of an add can be the base. SP is preferred, and so is a register added to x0. */
static struct sum added(reg_t first, reg_t second)
{
	bool swaps = first == REG_NONE || second == X_SP;

	return sum_indexed(swaps ? second : first, swaps ? first : second, 1);
}

static void word_register(uint32_t word, reg_t dst, reg_t rs1, reg_t rs2, struct insn *insn)
{
	switch (FUNCT(field(word, 31, 25), funct3(word))) {
	case ADD:
		sum_in_word(insn, dst, added(rs1, rs2));
		break;
	case SUB:
		sum_in_word(insn, dst, sum_indexed(rs1, rs2, -1));
		break;
	case MUL:
		emit(insn, OP_MULTIPLY, 8, REG_TEMP0, rs1, sum_indexed(REG_NONE, rs2, 1));
		extend_word(insn, dst, REG_TEMP0);
		break;
	case ADD_UW:
	case SH1ADD:
	case SH2ADD:
	case SH3ADD:
		emit_sum(insn, 8, dst, sum_extended(rs2, rs1, 32, false, 1 << field(word, 14, 13)));
		break;
	case PACK:
		if (rs2 == REG_NONE) /* zext.h */
			emit_sum(insn, 8, dst, sum_extended(REG_NONE, rs1, 16, false, 1));
		break;
	default:
		break;
	}
}

static void full_register(uint32_t word, reg_t dst, reg_t rs1, reg_t rs2, struct insn *insn)
{
	struct sum negated = sum_indexed(REG_NONE, rs2, -1);

	switch (FUNCT(field(word, 31, 25), funct3(word))) {
	case ADD:
		emit_sum(insn, 8, dst, added(rs1, rs2));
		break;
	case SUB:
		emit_sum(insn, 8, dst, sum_indexed(rs1, rs2, -1));
		break;
	case SH1ADD:
	case SH2ADD:
	case SH3ADD:
		emit_sum(insn, 8, dst, sum_indexed(rs2, rs1, 1 << field(word, 14, 13)));
		break;
	case MUL:
		emit(insn, OP_MULTIPLY, 8, dst, rs1, sum_indexed(REG_NONE, rs2, 1));
		break;
	case SLT:
	case SLTU:
		set_if_less(insn, dst, rs1, sum_reg(rs2));
		break;
	case XOR:
		logic(insn, OP_XOR, dst, rs1, sum_reg(rs2));
		break;
	case OR:
		logic(insn, OP_OR, dst, rs1, sum_reg(rs2));
		break;
	case AND:
		logic(insn, OP_AND, dst, rs1, sum_reg(rs2));
		break;
	case ANDN:
		negated.disp = -1;
		logic(insn, OP_AND, dst, rs1, negated);
		break;
	case MIN:
	case MINU:
	case MAX:
	case MAXU:
		emit(insn, OP_SELECT, 8, dst, rs1, sum_reg(rs2));
		break;
	case CZERO_EQZ:
	case CZERO_NEZ:
		emit(insn, OP_SELECT, 8, dst, rs1, sum_const(0));
		break;
	default:
		break;
	}
}

void riscv_integer_register(uint32_t word, struct insn *insn)
{
	reg_t dst = integer_reg(word, RD);

	clobber_rd(word, insn);
	if (dst != REG_NONE)
		(is_word_sized(word) ? word_register : full_register)(
			word, dst, integer_reg(word, RS1), integer_reg(word, RS2), insn);
}
