// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers what A32 and Thumb do with general registers. */
#include "arch/arm/lower.h"

struct sum arm_shifted(struct arm_insn *arm, reg_t reg, enum shift shift, unsigned int count)
{
	if (shift == ROR)
		return opaque_operand();
	if (shift == LSL && !count && reg == ARM_PC)
		return sum_address(arm->pc);
	if (shift == LSL && count <= MAX_SCALE_SHIFT)
		return sum_indexed(REG_NONE, reg, INT32_C(1) << count);
	if (shift == LSR && !count)
		return immediate(0);
	if (shift == LSL)
		emit_shift_left(arm->insn, WORD_BYTES, REG_TEMP0, reg, count);
	else
		emit_extract(arm->insn, WORD_BYTES, REG_TEMP0, reg, count ?: 31,
			     count ? 32 - count : 1, shift == ASR);
	return sum_indexed(REG_NONE, REG_TEMP0, 1);
}

struct sum arm_negated(struct sum operand)
{
	operand.scale = -operand.scale;
	operand.disp = -operand.disp;
	operand.pc_relative = false;
	return operand;
}

static struct sum inverted(struct sum operand)
{
	operand = arm_negated(operand);
	operand.disp--;
	return operand;
}

/* A register on its own is a base, as in a copy. */
static struct sum simplified(struct sum sum)
{
	if (sum.base == REG_NONE && sum.scale == 1) {
		sum.base = sum.index;
		sum.index = REG_NONE;
		sum.scale = 0;
	}
	return sum;
}

/* Thumb rounds the pc down to a word where it adds a constant. */
struct sum arm_plus(const struct arm_insn *arm, reg_t base, struct sum operand)
{
	if (base != ARM_PC) {
		operand.base = base;
		return operand;
	}
	operand.disp =
		(uint32_t)(operand.disp + (operand.index == REG_NONE ? arm->pc & ~3U : arm->pc));
	operand.pc_relative = true;
	return simplified(operand);
}

/* `rsb r0, r1, r1, lsl #3` is how compilers multiply by 7. */
static struct sum reverse_difference(struct arm_insn *arm, reg_t src, struct sum operand)
{
	if (operand.index == src)
		return sum_indexed(REG_NONE, src, operand.scale - 1);
	operand = simplified(operand);
	if (operand.index != REG_NONE) {
		emit_sum(arm->insn, WORD_BYTES, REG_TEMP0, operand);
		operand = sum_reg(REG_TEMP0);
	}
	operand.index = src;
	operand.scale = -1;
	return operand;
}

static void compare_with(struct arm_insn *arm, reg_t src, struct sum operand)
{
	emit(arm->insn, OP_COMPARE, WORD_BYTES, REG_NONE, src, simplified(operand));
}

static void logical(struct arm_insn *arm, enum alu alu, reg_t dst, reg_t src, struct sum operand)
{
	enum op_kind kind = alu == ALU_EOR		     ? OP_XOR :
			    alu == ALU_ORR || alu == ALU_ORN ? OP_OR :
							       OP_AND;

	emit(arm->insn, kind, WORD_BYTES, dst, src,
	     simplified(alu == ALU_BIC || alu == ALU_ORN ? inverted(operand) : operand));
}

static void compute(struct arm_insn *arm, enum alu alu, reg_t dst, reg_t src, struct sum operand)
{
	struct insn *insn = arm->insn;

	switch (alu) {
	case ALU_MOV:
	case ALU_MVN:
		emit_sum(insn, WORD_BYTES, dst,
			 simplified(alu == ALU_MVN ? inverted(operand) : operand));
		break;
	case ALU_ADD:
		emit_sum(insn, WORD_BYTES, dst, arm_plus(arm, src, operand));
		break;
	case ALU_SUB:
		emit_sum(insn, WORD_BYTES, dst, arm_plus(arm, src, arm_negated(operand)));
		if (insn->writes_flags && dst != src && dst != operand.index)
			compare_with(arm, src, operand);
		break;
	case ALU_RSB:
		emit_sum(insn, WORD_BYTES, dst, reverse_difference(arm, src, operand));
		break;
	case ALU_CMP:
		compare_with(arm, src, operand);
		break;
	case ALU_CMN: /* sets the flags of `cmp r, #-n`, but for the carry when n is 0 */
		if (operand.disp)
			compare_with(arm, src, arm_negated(operand));
		break;
	case ALU_ADC:
	case ALU_SBC:
	case ALU_RSC:
	case ALU_TEQ:
		break;
	default:
		logical(arm, alu, dst, src, operand);
	}
}

bool arm_alu(struct arm_insn *arm, enum alu alu, bool sets_flags, reg_t dst, reg_t src,
	     struct sum operand)
{
	if (alu == ALU_NONE)
		return false;
	if (alu >= ALU_TST && alu <= ALU_CMN)
		dst = REG_NONE;
	arm->insn->writes_flags = sets_flags;
	if (sets_flags && dst == ARM_PC) /* a return from an exception */
		return set_flow(arm, FLOW_STOP);
	if (!operand.special)
		compute(arm, alu, dst, src, operand);
	return overwrite(arm, dst);
}

bool arm_move_top(struct arm_insn *arm, reg_t dst, uint32_t half)
{
	emit_insert(arm->insn, WORD_BYTES, dst, dst, 16, 16, sum_const(half));
	return true;
}

bool arm_multiply(struct arm_insn *arm, reg_t dst, reg_t addend, int32_t sign, reg_t left,
		  reg_t right, bool halves)
{
	emit(arm->insn, OP_MULTIPLY, WORD_BYTES, dst, left,
	     sum_extended(addend, right, halves ? 16 : 64, true, sign));
	return true;
}

bool arm_extend(struct arm_insn *arm, reg_t dst, reg_t addend, reg_t src, unsigned int shift,
		unsigned int bits, bool is_signed)
{
	reg_t base = addend == ARM_PC ? REG_NONE : addend;

	if (shift + bits > 32)
		return overwrite(arm, dst);
	if (!shift && (bits == 8 || bits == 16)) {
		emit_sum(arm->insn, WORD_BYTES, dst, sum_extended(base, src, bits, is_signed, 1));
		return true;
	}
	emit_extract(arm->insn, WORD_BYTES, base == REG_NONE ? dst : REG_TEMP0, src, shift, bits,
		     is_signed);
	if (base != REG_NONE)
		emit_sum(arm->insn, WORD_BYTES, dst, sum_indexed(base, REG_TEMP0, 1));
	return true;
}

bool arm_insert(struct arm_insn *arm, reg_t dst, reg_t src, unsigned int low, unsigned int high)
{
	if (high < low)
		return false;
	if (src == ARM_PC)
		return arm_alu(arm, ALU_BIC, false, dst, dst,
			       immediate((uint32_t)low_bits(high - low + 1) << low));
	emit_insert(arm->insn, WORD_BYTES, dst, dst, low, high - low + 1, sum_reg(src));
	return true;
}

/* With `bx pc`, a linker's stub goes from Thumb on into A32. */
bool arm_exchange(struct arm_insn *arm, reg_t target, bool links)
{
	if (target == ARM_PC)
		return go_to(arm, links ? FLOW_CALL : FLOW_JUMP, 0);
	if (target == ARM_LR && !links)
		return set_flow(arm, FLOW_RETURN);
	arm->insn->target_reg = target;
	return set_flow(arm, links ? FLOW_CALL : FLOW_JUMP);
}

/* Linux answers in r0. By the SMC calling convention, firmware may use r0 to r7. */
bool arm_system_call(struct arm_insn *arm, bool to_firmware)
{
	for (unsigned int reg = 0; reg <= (to_firmware ? 7 : 0); reg++)
		overwrite(arm, reg);
	arm->insn->writes_flags = true;
	return true;
}
