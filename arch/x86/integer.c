// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers x86's moves and arithmetic on general registers. */
#if X86_DECODER
#include "arch/x86/lower.h"

#define DST (&x86->operands[0])
#define SRC (&x86->operands[1])

/* Completes an operation that wrote to x86_result(), by merging a result of 8 or 16 bits. */
static bool finish(struct x86_insn *x86)
{
	if (DST->size < 32)
		x86_merge(x86, DST, sum_reg(REG_TEMP1));
	return true;
}

static bool assign(struct x86_insn *x86, struct sum value)
{
	emit_sum(x86->insn, operand_size(DST), x86_result(x86, DST), value);
	return finish(x86);
}

/* Assemblers pad 32-bit code with `mov %esi,%esi` and `lea 0(%esi),%esi`. */
static bool is_padding(struct x86_insn *x86, struct sum value)
{
	x86->insn->is_nop = value.base == operand_reg(x86, DST) && value.index == REG_NONE &&
			    !value.disp && operand_size(DST) == x86->mode->word_size;
	return x86->insn->is_nop;
}

static bool store(struct x86_insn *x86)
{
	reg_t src = is_general(SRC) ? x86_read(x86, SRC, REG_TEMP0) : REG_NONE;
	struct op *op = emit_store(x86->insn, operand_size(DST), src, x86_address(x86, DST));

	if (is_immediate(SRC))
		op_set_imm(op, SRC->imm.value.u & low_bits(DST->size));
	return true;
}

static bool move(struct x86_insn *x86)
{
	struct sum value;

	if (is_memory(DST))
		return store(x86);
	if (!is_general(DST) || (is_register(SRC) && !is_general(SRC)))
		return false;
	if (is_memory(SRC)) {
		x86_read(x86, SRC, x86_result(x86, DST));
		return finish(x86);
	}
	value = x86_value(x86, SRC);
	if (DST->size < 32)
		x86_merge(x86, DST, value);
	else if (!is_padding(x86, value))
		assign(x86, value);
	return true;
}

static bool load_address(struct x86_insn *x86)
{
	struct sum address = x86_address(x86, SRC);

	if (x86->raw.address_width < DST->size) {
		emit_sum(x86->insn, x86->raw.address_width / 8, operand_reg(x86, DST), address);
		return true;
	}
	return is_padding(x86, address) || assign(x86, address);
}

static bool extend(struct x86_insn *x86, bool is_signed)
{
	/* A signed load fills the whole register, which is too much for a narrower destination. */
	bool fits = !is_signed || operand_size(DST) == x86->mode->word_size;
	reg_t src;

	if (!is_memory(SRC)) {
		src = x86_read(x86, SRC, REG_TEMP0);
		return assign(x86, sum_extended(REG_NONE, src, SRC->size, is_signed, 1));
	}
	emit_load(x86->insn, operand_size(SRC), fits ? x86_result(x86, DST) : REG_TEMP0,
		  x86_address(x86, SRC))
		->is_signed = is_signed;
	return fits ? finish(x86) : assign(x86, sum_reg(REG_TEMP0));
}

/* cdq and its kin */
static bool spread_sign(struct x86_insn *x86)
{
	emit_extract(x86->insn, operand_size(DST), x86_result(x86, DST), operand_reg(x86, SRC),
		     SRC->size - 1, 1, true);
	return finish(x86);
}

static bool add_constant(struct x86_insn *x86, int64_t constant)
{
	return is_general(DST) && assign(x86, sum_offset(x86_read(x86, DST, REG_TEMP1), constant));
}

static bool add(struct x86_insn *x86, int32_t sign)
{
	reg_t left, right;

	if (!is_general(DST))
		return false;
	if (is_immediate(SRC))
		return add_constant(x86, sign * SRC->imm.value.s);
	if (same_register(DST, SRC) && sign < 0)
		return assign(x86, sum_const(0));
	left = x86_read(x86, DST, REG_TEMP1);
	right = x86_read(x86, SRC, REG_TEMP0);
	if (left == right)
		return assign(x86, sum_indexed(REG_NONE, left, 2));
	return assign(x86, sum_indexed(left, right, sign));
}

static bool negate(struct x86_insn *x86)
{
	return is_general(DST) &&
	       assign(x86, sum_indexed(REG_NONE, x86_read(x86, DST, REG_TEMP1), -1));
}

static bool multiply(struct x86_insn *x86)
{
	reg_t factor;

	if (x86->raw.operand_count_visible == 1)
		return false;
	factor = x86_read(x86, SRC, REG_TEMP0);
	if (x86->raw.operand_count_visible == 3)
		return assign(x86,
			      sum_indexed(REG_NONE, factor, (int32_t)x86->operands[2].imm.value.s));
	emit(x86->insn, OP_MULTIPLY, operand_size(DST), x86_result(x86, DST), operand_reg(x86, DST),
	     sum_indexed(REG_NONE, factor, 1));
	return finish(x86);
}

static bool shift(struct x86_insn *x86)
{
	unsigned int count, size = operand_size(DST);
	reg_t src, dst;

	if (!is_general(DST) || !is_immediate(SRC))
		return false;
	count = SRC->imm.value.u & (size == 8 ? 63 : 31);
	if (count >= DST->size)
		return false;
	src = x86_read(x86, DST, REG_TEMP1);
	dst = x86_result(x86, DST);
	if (x86->raw.mnemonic == ZYDIS_MNEMONIC_SHL)
		emit_shift_left(x86->insn, size, dst, src, count);
	else
		emit_extract(x86->insn, size, dst, src, count, DST->size - count,
			     x86->raw.mnemonic == ZYDIS_MNEMONIC_SAR);
	return finish(x86);
}

/* @mask, moved to the place of the first operand in its register: ah starts at bit 8. */
static uint64_t mask_in_register(const struct x86_insn *x86, uint64_t mask)
{
	return (mask & low_bits(DST->size)) << first_bit(DST);
}

/* An operation on part of a register becomes one on the whole, with a mask that keeps the rest. */
static bool mask_with(struct x86_insn *x86, enum op_kind kind, uint64_t mask)
{
	unsigned int size = operand_size(DST);
	reg_t reg = operand_reg(x86, DST);

	if (is_memory(DST)) {
		op_set_imm(
			emit(x86->insn, OP_UPDATE, size, REG_NONE, REG_NONE, x86_address(x86, DST)),
			(kind == OP_AND ? ~mask : mask) & low_bits(DST->size));
		return true;
	}
	if (size < 4) {
		mask = kind == OP_AND ? ~mask_in_register(x86, ~mask) : mask_in_register(x86, mask);
		size = x86->mode->word_size;
	}
	emit(x86->insn, kind, size, reg, reg, sum_const(mask));
	return true;
}

static bool logical(struct x86_insn *x86, enum op_kind kind)
{
	struct sum right;

	if (is_immediate(SRC))
		return mask_with(x86, kind, SRC->imm.value.u);
	if (!is_general(DST))
		return false;
	if (same_register(DST, SRC) && kind == OP_XOR)
		return assign(x86, sum_const(0));
	right = x86_value(x86, SRC);
	emit(x86->insn, kind, operand_size(DST), x86_result(x86, DST),
	     x86_read(x86, DST, REG_TEMP1), right);
	return finish(x86);
}

static bool test_mask(struct x86_insn *x86, uint64_t mask)
{
	unsigned int size = operand_size(DST);
	reg_t reg = operand_reg(x86, DST);

	if (is_memory(DST)) {
		reg = x86_read(x86, DST, REG_TEMP1);
		mask &= low_bits(DST->size);
	} else {
		size += first_bit(DST) / 8;
		mask = mask_in_register(x86, mask);
	}
	emit(x86->insn, OP_AND, size, REG_NONE, reg, sum_const(mask));
	return true;
}

/* An operation that sets the flags and nothing else. */
static bool examine(struct x86_insn *x86, enum op_kind kind)
{
	reg_t left = x86_read(x86, DST, REG_TEMP1);

	if (kind == OP_AND && same_register(DST, SRC))
		emit(x86->insn, OP_COMPARE, operand_size(DST), REG_NONE, left, sum_const(0));
	else
		emit(x86->insn, kind, operand_size(DST), REG_NONE, left, x86_value(x86, SRC));
	return true;
}

static bool single_bit(struct x86_insn *x86)
{
	uint64_t bit;

	if (!is_immediate(SRC))
		return false;
	bit = BIT_ULL(SRC->imm.value.u & (DST->size - 1U));
	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_BTS:
		return mask_with(x86, OP_OR, bit);
	case ZYDIS_MNEMONIC_BTR:
		return mask_with(x86, OP_AND, ~bit);
	case ZYDIS_MNEMONIC_BTC:
		return mask_with(x86, OP_XOR, bit);
	default:
		return test_mask(x86, bit);
	}
}

/* The load of a cmov happens whatever the condition is. */
static bool conditional_move(struct x86_insn *x86)
{
	struct sum value = x86_value(x86, SRC);

	emit(x86->insn, OP_SELECT, operand_size(DST), x86_result(x86, DST), operand_reg(x86, DST),
	     value);
	return finish(x86);
}

/* An atomic update that leaves the old value in @old. @new is what it may store, if known. */
static bool fetch(struct x86_insn *x86, reg_t old, reg_t new)
{
	if (!is_memory(DST) || DST->size < 32)
		return false;
	emit(x86->insn, OP_UPDATE, operand_size(DST), old, new, x86_address(x86, DST));
	return true;
}

static bool exchange(struct x86_insn *x86)
{
	reg_t left = operand_reg(x86, DST), right = operand_reg(x86, SRC);

	if (is_memory(DST) || DST->size < 32)
		return fetch(x86, right, right);
	emit_sum(x86->insn, operand_size(DST), left, sum_reg(right));
	if (left != right)
		emit_sum(x86->insn, operand_size(DST), right, sum_reg(left));
	return true;
}

bool x86_lower_integer(struct x86_insn *x86)
{
	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
	case ZYDIS_MNEMONIC_MOVNTI:
		return move(x86);
	case ZYDIS_MNEMONIC_LEA:
		return load_address(x86);
	case ZYDIS_MNEMONIC_MOVZX:
		return extend(x86, false);
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CBW:
	case ZYDIS_MNEMONIC_CWDE:
	case ZYDIS_MNEMONIC_CDQE:
		return extend(x86, true);
	case ZYDIS_MNEMONIC_CWD:
	case ZYDIS_MNEMONIC_CDQ:
	case ZYDIS_MNEMONIC_CQO:
		return spread_sign(x86);
	case ZYDIS_MNEMONIC_ADD:
		return add(x86, 1);
	case ZYDIS_MNEMONIC_SUB:
		return add(x86, -1);
	case ZYDIS_MNEMONIC_INC:
		return add_constant(x86, 1);
	case ZYDIS_MNEMONIC_DEC:
		return add_constant(x86, -1);
	case ZYDIS_MNEMONIC_NEG:
		return negate(x86);
	case ZYDIS_MNEMONIC_IMUL:
		return multiply(x86);
	case ZYDIS_MNEMONIC_SHL:
	case ZYDIS_MNEMONIC_SHR:
	case ZYDIS_MNEMONIC_SAR:
		return shift(x86);
	case ZYDIS_MNEMONIC_AND:
		return logical(x86, OP_AND);
	case ZYDIS_MNEMONIC_OR:
		return logical(x86, OP_OR);
	case ZYDIS_MNEMONIC_XOR:
		return logical(x86, OP_XOR);
	case ZYDIS_MNEMONIC_NOT:
		return mask_with(x86, OP_XOR, UINT64_MAX);
	case ZYDIS_MNEMONIC_TEST:
		return is_immediate(SRC) ? test_mask(x86, SRC->imm.value.u) : examine(x86, OP_AND);
	case ZYDIS_MNEMONIC_CMP:
		return examine(x86, OP_COMPARE);
	case ZYDIS_MNEMONIC_BT:
	case ZYDIS_MNEMONIC_BTS:
	case ZYDIS_MNEMONIC_BTR:
	case ZYDIS_MNEMONIC_BTC:
		return single_bit(x86);
	case ZYDIS_MNEMONIC_XCHG:
		return exchange(x86);
	case ZYDIS_MNEMONIC_XADD:
		return fetch(x86, operand_reg(x86, SRC), REG_NONE);
	case ZYDIS_MNEMONIC_CMPXCHG:
		return fetch(x86, x86->mode->gpr[AX], operand_reg(x86, SRC));
	case ZYDIS_MNEMONIC_RDFSBASE:
		return assign(x86, sum_special(x86->mode->fs));
	case ZYDIS_MNEMONIC_RDGSBASE:
		return assign(x86, sum_special(x86->mode->gs));
	default:
		return x86->raw.meta.category == ZYDIS_CATEGORY_CMOV && conditional_move(x86);
	}
}
#endif
