// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes A32 instructions apart, in the groups of the Arm architecture's encoding tables. */
#include "arch/arm/lower.h"

#define MOV_R0_R0 0xe1a00000

static struct sum shifted_register(struct arm_insn *arm)
{
	if (bit(arm->word, 4))
		return opaque_operand();
	return arm_shifted(arm, reg_at(arm, 0), field(arm->word, 6, 5), field(arm->word, 11, 7));
}

static bool data_processing(struct arm_insn *arm, struct sum operand)
{
	return arm_alu(arm, field(arm->word, 24, 21), bit(arm->word, 20), reg_at(arm, 12),
		       reg_at(arm, 16), operand);
}

/* A multiplication has its destination in the field where others have their first operand. */
static bool product(struct arm_insn *arm, bool accumulates, int32_t sign, bool halves)
{
	return arm_multiply(arm, reg_at(arm, 16), accumulates ? reg_at(arm, 12) : REG_NONE, sign,
			    reg_at(arm, 0), reg_at(arm, 8), halves);
}

static bool other_product(struct arm_insn *arm, bool is_long)
{
	return overwrite(arm, reg_at(arm, 16)) && (!is_long || overwrite(arm, reg_at(arm, 12)));
}

static bool multiply(struct arm_insn *arm)
{
	enum {
		MUL,
		MLA,
		UMAAL,
		MLS
	};
	unsigned int opcode = field(arm->word, 23, 21);

	arm->insn->writes_flags = bit(arm->word, 20);
	if (opcode == UMAAL || opcode > MLS)
		return other_product(arm, true);
	return product(arm, opcode != MUL, opcode == MLS ? -1 : 1, false);
}

static bool multiply_halves(struct arm_insn *arm)
{
	enum {
		SMLA,
		SMLAW,
		SMLAL,
		SMUL
	} opcode = field(arm->word, 22, 21);

	if ((opcode == SMLA || opcode == SMUL) && !field(arm->word, 6, 5))
		return product(arm, opcode == SMLA, 1, true);
	return other_product(arm, opcode == SMLAL);
}

/* swp, the exclusive accesses, and those that acquire or release. */
static bool synchronise(struct arm_insn *arm)
{
	static const uint8_t sizes[] = { WORD_BYTES, WORD_BYTES, 1, 2 };
	bool is_load = bit(arm->word, 20);
	unsigned int form = field(arm->word, 22, 21);
	struct transfer how = transfer_of(is_load, sizes[form], reg_at(arm, is_load ? 12 : 0),
					  reg_at(arm, 16), immediate(0));

	if (!bit(arm->word, 23)) {
		emit(arm->insn, OP_UPDATE, how.size, reg_at(arm, 12), how.reg, sum_reg(how.base));
		return !field(arm->word, 21, 20);
	}
	if (form == 1)
		how.second = (how.reg + 1) % 16;
	if (!is_load && bit(arm->word, 9))
		overwrite(arm, reg_at(arm, 12));
	return arm_transfer(arm, how);
}

static struct transfer indexed_transfer(const struct arm_insn *arm, unsigned int size,
					struct sum offset)
{
	struct transfer how =
		transfer_of(bit(arm->word, 20), size, reg_at(arm, 12), reg_at(arm, 16), offset);

	how.subtracts = !bit(arm->word, 23);
	how.post_indexed = !bit(arm->word, 24);
	how.writes_back = how.post_indexed || bit(arm->word, 21);
	return how;
}

/* Halfwords, signed bytes and pairs. */
static bool extra_transfer(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	struct sum offset = bit(word, 22) ? immediate(field(word, 11, 8) << 4 | field(word, 3, 0)) :
					    arm_shifted(arm, reg_at(arm, 0), LSL, 0);
	struct transfer how = indexed_transfer(arm, bit(word, 5) ? 2 : 1, offset);

	how.is_signed = bit(word, 6) && how.is_load;
	if (bit(word, 6) && !how.is_load) {
		how.size = WORD_BYTES;
		how.is_load = !bit(word, 5);
		how.second = (how.reg + 1) % 16;
	}
	return arm_transfer(arm, how);
}

static bool word_or_byte(struct arm_insn *arm, struct sum offset)
{
	return arm_transfer(arm,
			    indexed_transfer(arm, bit(arm->word, 22) ? 1 : WORD_BYTES, offset));
}

static bool miscellaneous(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	switch (field(word, 6, 4)) {
	case 0: /* msr, mrs */
		arm->insn->writes_flags = bit(word, 21);
		return bit(word, 21) || overwrite(arm, reg_at(arm, 12));
	case 1: /* clz, bx */
	case 2: /* bxj */
	case 3: /* blx */
		return bit(word, 22) ? overwrite(arm, reg_at(arm, 12)) :
				       arm_exchange(arm, reg_at(arm, 0), field(word, 5, 4) == 3);
	case 6: /* eret */
		return set_flow(arm, FLOW_STOP);
	case 7: /* hvc and smc; hlt and bkpt */
		return bit(word, 22) ? arm_system_call(arm, true) : set_flow(arm, FLOW_TRAP);
	default: /* crc32, and saturating sums */
		return overwrite(arm, reg_at(arm, 12));
	}
}

/* A comparison that sets no flags would do nothing, so other instructions use its encodings. */
static bool is_flagless_test(uint32_t word)
{
	return matches(word, 0x01900000, 0x01000000);
}

static bool with_registers(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	if (matches(word, 0xf0, 0x90))
		return bit(word, 24) ? synchronise(arm) : multiply(arm);
	if (matches(word, 0x90, 0x90))
		return extra_transfer(arm);
	if (is_flagless_test(word))
		return bit(word, 7) ? multiply_halves(arm) : miscellaneous(arm);
	/* A word of zeros is a nop too. */
	arm->insn->is_nop = word == MOV_R0_R0 || !word;
	return arm->insn->is_nop || data_processing(arm, shifted_register(arm));
}

static bool with_immediate(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	if (!is_flagless_test(word))
		return data_processing(
			arm, immediate(rotate_right(field(word, 7, 0), 2 * field(word, 11, 8))));
	if (bit(word, 21)) { /* msr, which with no fields to write is a hint */
		arm->insn->writes_flags = bit(word, 19);
		arm->insn->is_nop = matches(word, 0x004f00ff, 0);
		return true;
	}
	if (bit(word, 22))
		return arm_move_top(arm, reg_at(arm, 12), a32_imm16(word));
	return arm_alu(arm, ALU_MOV, false, reg_at(arm, 12), REG_NONE, immediate(a32_imm16(word)));
}

static bool media(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	reg_t dst = reg_at(arm, 12), src = reg_at(arm, 0);

	if (matches(word, 0x01a000e0, 0x00a00060))
		return arm_extend(arm, dst, reg_at(arm, 16), src, 8 * field(word, 11, 10),
				  bit(word, 20) ? 16 : 8, !bit(word, 22));
	if (!bit(word, 24))
		return overwrite(arm, dst);
	if (!bit(word, 23) || !field(word, 22, 20)) /* products, divisions, usad8 */
		return other_product(arm, field(word, 23, 20) == 4);
	if (matches(word, 0x00200060, 0x00200040))
		return arm_extend(arm, dst, ARM_PC, src, field(word, 11, 7),
				  field(word, 20, 16) + 1, !bit(word, 22));
	if (matches(word, 0x00600060, 0x00400000))
		return arm_insert(arm, dst, src, field(word, 11, 7), field(word, 20, 16));
	return matches(word, 0x007000e0, 0x007000e0) && set_flow(arm, FLOW_TRAP);
}

/* Bit 22 with the pc in the list returns from an exception. */
static bool block_transfer(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	return arm_multiple(arm, bit(word, 20), reg_at(arm, 16), field(word, 24, 23), bit(word, 21),
			    field(word, 15, 0)) &&
	       (!matches(word, 0x00508000, 0x00508000) || set_flow(arm, FLOW_STOP));
}

static bool unconditional(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	switch (field(word, 27, 25)) {
	case 0: /* cps, setend, setpan */
		return field(word, 24, 21) == 8;
	case 1:
		return arm_neon_data(arm);
	case 2:
	case 3: /* With bit 20, preloads and barriers. */
		return bit(word, 20) || (field(word, 25, 24) == 0 && arm_neon_memory(arm));
	case 4:
		return bit(word, 22) != bit(word, 20) &&
		       arm_exception_state(arm, field(word, 24, 23));
	case 5:
		return go_to(arm, FLOW_CALL,
			     signed_field(word, 23, 0) * 4 + (bit(word, 24) ? 2 : 0));
	default:
		return field(word, 25, 24) != 3 && arm_coprocessor(arm);
	}
}

bool arm_a32(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	arm->condition = word ? field(word, 31, 28) : ALWAYS;
	if (arm->condition == UNCONDITIONAL)
		return unconditional(arm);
	switch (field(word, 27, 25)) {
	case 0:
		return with_registers(arm);
	case 1:
		return with_immediate(arm);
	case 2:
		return word_or_byte(arm, immediate(field(word, 11, 0)));
	case 3:
		return bit(word, 4) ? media(arm) : word_or_byte(arm, shifted_register(arm));
	case 4:
		return block_transfer(arm);
	case 5:
		return go_to(arm, bit(word, 24) ? FLOW_CALL : FLOW_JUMP,
			     signed_field(word, 23, 0) * 4);
	default:
		return field(word, 25, 24) == 3 ? arm_system_call(arm, false) :
						  arm_coprocessor(arm);
	}
}
