// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes 16-bit Thumb instructions apart. */
#include "arch/arm/lower.h"

#define MOV_R8_R8 0x46c0
#define NOP 0xbf00

static reg_t low_reg(const struct arm_insn *arm, unsigned int low)
{
	return field(arm->word, low + 2, low);
}

static struct sum plain(struct arm_insn *arm, reg_t reg)
{
	return arm_shifted(arm, reg, LSL, 0);
}

static struct sum words(const struct arm_insn *arm, unsigned int high)
{
	return immediate(field(arm->word, high, 0) * WORD_BYTES);
}

/* Inside an IT block, only the comparisons set flags. */
static bool narrow_alu(struct arm_insn *arm, enum alu alu, reg_t dst, reg_t src, struct sum operand)
{
	return arm_alu(arm, alu, !arm->in_it_block || (alu >= ALU_TST && alu <= ALU_CMN), dst, src,
		       operand);
}

static bool shift_or_sum(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	enum shift shift = field(word, 12, 11);

	arm->insn->is_nop = !word;
	if (shift != ROR)
		return narrow_alu(arm, ALU_MOV, low_reg(arm, 0), REG_NONE,
				  arm_shifted(arm, low_reg(arm, 3), shift, field(word, 10, 6)));
	return narrow_alu(arm, bit(word, 9) ? ALU_SUB : ALU_ADD, low_reg(arm, 0), low_reg(arm, 3),
			  bit(word, 10) ? immediate(low_reg(arm, 6)) : plain(arm, low_reg(arm, 6)));
}

static bool with_immediate(struct arm_insn *arm)
{
	static const uint8_t alus[] = { ALU_MOV, ALU_CMP, ALU_ADD, ALU_SUB };

	return narrow_alu(arm, alus[field(arm->word, 12, 11)], low_reg(arm, 8), low_reg(arm, 8),
			  immediate(field(arm->word, 7, 0)));
}

static bool low_registers(struct arm_insn *arm)
{
	/* ALU_MOV is a shift by a register here, and ALU_NONE a multiplication. */
	static const uint8_t alus[] = { ALU_AND, ALU_EOR,  ALU_MOV, ALU_MOV, ALU_MOV, ALU_ADC,
					ALU_SBC, ALU_MOV,  ALU_TST, ALU_RSB, ALU_CMP, ALU_CMN,
					ALU_ORR, ALU_NONE, ALU_BIC, ALU_MVN };
	enum alu alu = alus[field(arm->word, 9, 6)];
	reg_t dst = low_reg(arm, 0), src = low_reg(arm, 3);

	if (alu == ALU_NONE) {
		arm->insn->writes_flags = !arm->in_it_block;
		return arm_multiply(arm, dst, REG_NONE, 1, src, dst, false);
	}
	if (alu == ALU_RSB)
		return narrow_alu(arm, alu, dst, src, immediate(0));
	return narrow_alu(arm, alu, dst, dst, alu == ALU_MOV ? opaque_operand() : plain(arm, src));
}

static bool any_registers(struct arm_insn *arm)
{
	static const uint8_t alus[] = { ALU_ADD, ALU_CMP, ALU_MOV };
	unsigned int opcode = field(arm->word, 9, 8);
	reg_t dst = field(arm->word, 7, 7) << 3 | low_reg(arm, 0), src = reg_at(arm, 3);

	if (opcode == ARRAY_SIZE(alus))
		return arm_exchange(arm, src, bit(arm->word, 7));
	arm->insn->is_nop = arm->word == MOV_R8_R8;
	return arm->insn->is_nop ||
	       arm_alu(arm, alus[opcode], alus[opcode] == ALU_CMP, dst, dst, plain(arm, src));
}

static bool register_offset(struct arm_insn *arm)
{
	/* str, strh, strb, ldrsb, ldr, ldrh, ldrb, ldrsh */
	static const uint8_t sizes[] = { 4, 2, 1, 1, 4, 2, 1, 2 };
	unsigned int opcode = field(arm->word, 11, 9);
	struct transfer how = transfer_of(opcode >= 3, sizes[opcode], low_reg(arm, 0),
					  low_reg(arm, 3), plain(arm, low_reg(arm, 6)));

	how.is_signed = opcode % 4 == 3;
	return arm_transfer(arm, how);
}

static bool scaled_offset(struct arm_insn *arm, unsigned int size)
{
	return arm_transfer(arm,
			    transfer_of(bit(arm->word, 11), size, low_reg(arm, 0), low_reg(arm, 3),
					immediate(field(arm->word, 10, 6) * size)));
}

static bool word_from(struct arm_insn *arm, reg_t base)
{
	return arm_transfer(arm, transfer_of(bit(arm->word, 11), WORD_BYTES, low_reg(arm, 8), base,
					     words(arm, 7)));
}

static bool compare_and_branch(struct arm_insn *arm)
{
	arm->insn->zero_test = low_reg(arm, 0);
	arm->insn->condition = bit(arm->word, 11) ? COND_NOT_EQUAL : COND_EQUAL;
	return go_to(arm, FLOW_BRANCH, field(arm->word, 9, 9) << 6 | field(arm->word, 7, 3) << 1);
}

static bool push_or_pop(struct arm_insn *arm)
{
	bool pops = bit(arm->word, 11);
	uint32_t list = field(arm->word, 7, 0) | field(arm->word, 8, 8) << (pops ? ARM_PC : ARM_LR);

	return arm_multiple(arm, pops, ARM_SP, pops ? INCREMENT_AFTER : DECREMENT_BEFORE, true,
			    list);
}

static bool miscellaneous(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	if (matches(word, 0x0500, 0x0100))
		return compare_and_branch(arm);
	if (matches(word, 0x0600, 0x0400))
		return push_or_pop(arm);
	switch (field(word, 11, 8)) {
	case 0x0:
		return arm_alu(arm, bit(word, 7) ? ALU_SUB : ALU_ADD, false, ARM_SP, ARM_SP,
			       words(arm, 6));
	case 0x2:
		return arm_extend(arm, low_reg(arm, 0), ARM_PC, low_reg(arm, 3), 0,
				  bit(word, 6) ? 8 : 16, !bit(word, 7));
	case 0xa: /* hlt, and the reversals of bytes */
		return field(word, 7, 6) == 2 ? set_flow(arm, FLOW_TRAP) :
						overwrite(arm, low_reg(arm, 0));
	case 0xe: /* bkpt */
		return set_flow(arm, FLOW_TRAP);
	case 0xf: /* it, and hints */
		arm->insn->is_nop = word == NOP;
		return true;
	default: /* cps, setend, setpan */
		return field(word, 11, 7) == 0xc;
	}
}

/* udf and svc use the encodings of the two conditions that would test nothing. */
static bool conditional_branch(struct arm_insn *arm)
{
	unsigned int condition = field(arm->word, 11, 8);

	if (condition >= ALWAYS)
		return condition == ALWAYS ? set_flow(arm, FLOW_TRAP) : arm_system_call(arm, false);
	arm->condition = condition;
	return go_to(arm, FLOW_JUMP, signed_field(arm->word, 7, 0) * 2);
}

bool arm_thumb16(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	switch (field(word, 15, 12)) {
	case 0x0:
	case 0x1:
		return shift_or_sum(arm);
	case 0x2:
	case 0x3:
		return with_immediate(arm);
	case 0x4:
		if (bit(word, 11))
			return word_from(arm, ARM_PC);
		return bit(word, 10) ? any_registers(arm) : low_registers(arm);
	case 0x5:
		return register_offset(arm);
	case 0x6:
		return scaled_offset(arm, WORD_BYTES);
	case 0x7:
		return scaled_offset(arm, 1);
	case 0x8:
		return scaled_offset(arm, 2);
	case 0x9:
		return word_from(arm, ARM_SP);
	case 0xa:
		return arm_alu(arm, ALU_ADD, false, low_reg(arm, 8),
			       bit(word, 11) ? ARM_SP : ARM_PC, words(arm, 7));
	case 0xb:
		return miscellaneous(arm);
	case 0xc:
		return arm_multiple(arm, bit(word, 11), low_reg(arm, 8), INCREMENT_AFTER, true,
				    field(word, 7, 0));
	case 0xd:
		return conditional_branch(arm);
	default:
		return go_to(arm, FLOW_JUMP, signed_field(word, 10, 0) * 2);
	}
}
