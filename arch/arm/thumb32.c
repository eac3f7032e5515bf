// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes 32-bit Thumb instructions apart. */
#include "arch/arm/lower.h"

/* Where register fields start. */
enum reg_field {
	RM = 0,
	RD = 8,
	RT = 12,
	RN = 16,
};

static bool block_transfer(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	enum direction direction = bit(word, 23) ? INCREMENT_AFTER : DECREMENT_BEFORE;

	if (bit(word, 24) == bit(word, 23))
		return arm_exception_state(arm, direction);
	return arm_multiple(arm, bit(word, 20), reg_at(arm, RN), direction, bit(word, 21),
			    field(word, 15, 0));
}

static struct transfer transfer_at(const struct arm_insn *arm, unsigned int size, struct sum offset)
{
	return transfer_of(bit(arm->word, 20), size, reg_at(arm, RT), reg_at(arm, RN), offset);
}

/* tbb and tbh, the exclusive accesses without an offset, and those that acquire or release. */
static bool synchronise(struct arm_insn *arm)
{
	unsigned int size = 1U << field(arm->word, 5, 4);
	struct transfer how = transfer_at(arm, min(size, WORD_BYTES), immediate(0));

	if (!field(arm->word, 7, 6))
		return how.is_load && size <= 2 &&
		       arm_table_branch(arm, how.base, reg_at(arm, RM), size);
	if (size > WORD_BYTES)
		how.second = reg_at(arm, RD);
	if (!how.is_load && bit(arm->word, 6))
		overwrite(arm, reg_at(arm, RM));
	return arm_transfer(arm, how);
}

static bool pair_or_exclusive(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	struct transfer how =
		transfer_at(arm, WORD_BYTES, immediate(field(word, 7, 0) * WORD_BYTES));

	if (bit(word, 24) || bit(word, 21)) {
		how.second = reg_at(arm, RD);
		how.subtracts = !bit(word, 23);
		how.post_indexed = !bit(word, 24);
		how.writes_back = bit(word, 21);
	} else if (bit(word, 23)) {
		return synchronise(arm);
	} else if (!how.is_load) {
		overwrite(arm, reg_at(arm, RD));
	}
	return arm_transfer(arm, how);
}

/* With the pc as its destination an operation only tests, and as its source it only moves. */
static bool data_processing(struct arm_insn *arm, struct sum operand)
{
	static const struct {
		uint8_t usual, without_dst, without_src;
	} alus[] = {
		{ ALU_AND, ALU_TST, ALU_AND },	  { ALU_BIC, ALU_BIC, ALU_BIC },
		{ ALU_ORR, ALU_ORR, ALU_MOV },	  { ALU_ORN, ALU_ORN, ALU_MVN },
		{ ALU_EOR, ALU_TEQ, ALU_EOR },	  { ALU_NONE, ALU_NONE, ALU_NONE },
		{ ALU_ADC, ALU_ADC, ALU_ADC }, /* pkh: like adc, it only clobbers */
		{ ALU_NONE, ALU_NONE, ALU_NONE }, { ALU_ADD, ALU_CMN, ALU_ADD },
		{ ALU_NONE, ALU_NONE, ALU_NONE }, { ALU_ADC, ALU_ADC, ALU_ADC },
		{ ALU_SBC, ALU_SBC, ALU_SBC },	  { ALU_NONE, ALU_NONE, ALU_NONE },
		{ ALU_SUB, ALU_CMP, ALU_SUB },	  { ALU_RSB, ALU_RSB, ALU_RSB },
		{ ALU_NONE, ALU_NONE, ALU_NONE },
	};
	unsigned int opcode = field(arm->word, 24, 21);
	reg_t dst = reg_at(arm, RD), src = reg_at(arm, RN);
	bool sets_flags = bit(arm->word, 20);
	enum alu alu = src == ARM_PC ? alus[opcode].without_src : alus[opcode].usual;

	return arm_alu(arm, dst == ARM_PC && sets_flags ? alus[opcode].without_dst : alu,
		       sets_flags, dst, src, operand);
}

static unsigned int shift_count(uint32_t word)
{
	return field(word, 14, 12) << 2 | field(word, 7, 6);
}

/* A byte, repeated in one of four ways or rotated. */
static struct sum modified_immediate(uint32_t word)
{
	static const uint32_t patterns[] = { 1, 0x00010001, 0x01000100, 0x01010101 };
	uint32_t code = thumb_imm12(word), byte = field(code, 7, 0);

	return immediate(code >> 10 ? rotate_right(byte | 0x80, code >> 7) :
				      byte * patterns[code >> 8]);
}

static bool plain_immediate(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	reg_t dst = reg_at(arm, RD), src = reg_at(arm, RN);

	switch (field(word, 24, 20)) {
	case 0x00:
	case 0x0a:
		return arm_alu(arm, bit(word, 23) ? ALU_SUB : ALU_ADD, false, dst, src,
			       immediate(thumb_imm12(word)));
	case 0x04:
		return arm_alu(arm, ALU_MOV, false, dst, REG_NONE, immediate(thumb_imm16(word)));
	case 0x0c:
		return arm_move_top(arm, dst, thumb_imm16(word));
	case 0x14:
	case 0x1c:
		return arm_extend(arm, dst, ARM_PC, src, shift_count(word), field(word, 4, 0) + 1,
				  !bit(word, 23));
	case 0x16:
		return arm_insert(arm, dst, src, shift_count(word), field(word, 4, 0));
	default: /* ssat, usat */
		return matches(word, 0x01500000, 0x01000000) && overwrite(arm, dst);
	}
}

static bool system_instruction(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	switch (field(word, 26, 20)) {
	case 0x38:
	case 0x39: /* msr */
		arm->insn->writes_flags = true;
		return true;
	case 0x3a: /* hints, cps */
		arm->insn->is_nop = !field(word, 10, 0);
		return true;
	case 0x3b: /* barriers, clrex */
		return true;
	case 0x3c: /* bxj */
		return arm_exchange(arm, reg_at(arm, RN), false);
	case 0x3d: /* subs pc, lr */
		return set_flow(arm, FLOW_STOP);
	case 0x3e:
	case 0x3f: /* mrs */
		return overwrite(arm, reg_at(arm, RD));
	case 0x7e:
	case 0x7f: /* udf; hvc and smc */
		return bit(word, 13) ? set_flow(arm, FLOW_TRAP) : arm_system_call(arm, true);
	default:
		return false;
	}
}

/* blx goes to A32 code, and so counts from a whole word. */
static bool control(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	if (bit(word, 12))
		return go_to(arm, bit(word, 14) ? FLOW_CALL : FLOW_JUMP, thumb_far_offset(word));
	if (bit(word, 14))
		return !bit(word, 0) &&
		       go_to(arm, FLOW_CALL, thumb_far_offset(word) - (arm->pc & 2));
	if (field(word, 25, 22) >= ALWAYS)
		return system_instruction(arm);
	arm->condition = field(word, 25, 22);
	return go_to(arm, FLOW_JUMP, thumb_near_offset(word));
}

static bool single_transfer(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	struct transfer how =
		transfer_at(arm, 1U << field(word, 22, 21), immediate(field(word, 11, 0)));

	how.is_signed = bit(word, 24);
	if (how.size > (how.is_signed ? 2 : WORD_BYTES))
		return false;
	if (how.is_load && how.reg == ARM_PC && how.size < WORD_BYTES) /* a preload */
		return true;
	if (how.base == ARM_PC || bit(word, 23)) {
		how.subtracts = !bit(word, 23);
	} else if (bit(word, 11) && (bit(word, 10) || bit(word, 8))) {
		how.offset = immediate(field(word, 7, 0));
		how.subtracts = !bit(word, 9);
		how.post_indexed = !bit(word, 10);
		how.writes_back = bit(word, 8);
	} else if (field(word, 11, 6)) {
		return false;
	} else {
		how.offset = arm_shifted(arm, reg_at(arm, RM), LSL, field(word, 5, 4));
	}
	return arm_transfer(arm, how);
}

static bool with_registers(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	/* Not the forms that extend two bytes at once. */
	if (matches(word, 0x00a00080, 0x00000080))
		return arm_extend(arm, reg_at(arm, RD), reg_at(arm, RN), reg_at(arm, RM),
				  8 * field(word, 5, 4), bit(word, 22) ? 8 : 16, !bit(word, 20));
	arm->insn->writes_flags = matches(word, 0x009000f0, 0x00100000); /* a shift */
	return overwrite(arm, reg_at(arm, RD));
}

static bool multiply(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	bool divides = matches(word, 0x00d00000, 0x00900000);
	reg_t addend = reg_at(arm, RT);

	/* mul, mla and mls; smulbb and smlabb */
	if (matches(word, 0x00f000e0, 0) || matches(word, 0x00f000f0, 0x00100000))
		return arm_multiply(arm, reg_at(arm, RD), addend == ARM_PC ? REG_NONE : addend,
				    bit(word, 4) ? -1 : 1, reg_at(arm, RN), reg_at(arm, RM),
				    bit(word, 20));
	if (bit(word, 23) && !divides)
		overwrite(arm, reg_at(arm, RT));
	return overwrite(arm, reg_at(arm, RD));
}

bool arm_thumb32(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	switch (field(word, 28, 25)) {
	case 0x4:
		return bit(word, 22) ? pair_or_exclusive(arm) : block_transfer(arm);
	case 0x5:
		return data_processing(arm, arm_shifted(arm, reg_at(arm, RM), field(word, 5, 4),
							shift_count(word)));
	case 0x8:
	case 0x9:
	case 0xa:
	case 0xb:
		if (bit(word, 15))
			return control(arm);
		return bit(word, 25) ? plain_immediate(arm) :
				       data_processing(arm, modified_immediate(word));
	case 0xc:
		return bit(word, 24) && !bit(word, 20) ? arm_neon_memory(arm) :
							 single_transfer(arm);
	case 0xd:
		return bit(word, 24) ? multiply(arm) : with_registers(arm);
	default:
		return field(word, 25, 24) == 3 ? arm_neon_data(arm) : arm_coprocessor(arm);
	}
}
