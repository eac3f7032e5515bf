// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns x86 operands into addresses, values and accesses. */
#if X86_DECODER
#include "arch/x86/lower.h"

static enum special_base segment_base(const struct x86_insn *x86, ZydisRegister segment)
{
	if (x86->raw.address_width == 16)
		return BASE_OTHER;
	if (segment == ZYDIS_REGISTER_FS)
		return x86->mode->fs;
	return segment == ZYDIS_REGISTER_GS ? x86->mode->gs : BASE_NONE;
}

struct sum x86_address(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	const ZydisDecodedOperandMem *mem = &operand->mem;
	struct sum sum;

	if (mem->base == ZYDIS_REGISTER_RIP || mem->base == ZYDIS_REGISTER_EIP) {
		sum = sum_address(x86->next + (uint64_t)mem->disp.value);
	} else {
		sum = sum_indexed(x86_reg(x86, mem->base), x86_reg(x86, mem->index), mem->scale);
		sum.disp = mem->disp.value;
		/* The address-size prefix is how 64-bit code reaches an address from 2 to 4 GiB. */
		if (!mem->base && !mem->index && x86->raw.address_width < x86->mode->word_size * 8)
			sum.disp &= UINT32_MAX;
	}
	if (mem->type != ZYDIS_MEMOP_TYPE_AGEN)
		sum.special = segment_base(x86, mem->segment);
	return sum;
}

/*
 * Returns a register whose low bits hold @operand, a general register or memory. That is the
 * operand's own register if possible, and otherwise @temp.
 */
reg_t x86_read(struct x86_insn *x86, const ZydisDecodedOperand *operand, reg_t temp)
{
	if (is_memory(operand))
		emit_load(x86->insn, operand_size(operand), temp, x86_address(x86, operand));
	else if (first_bit(operand))
		emit_extract(x86->insn, x86->mode->word_size, temp, operand_reg(x86, operand), 8, 8,
			     false);
	else
		return operand_reg(x86, operand);
	return temp;
}

/* As x86_read(), for a source that may also be an immediate. It may use REG_TEMP0. */
struct sum x86_value(struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	if (is_immediate(operand))
		return sum_const(operand->imm.value.u);
	return sum_reg(x86_read(x86, operand, REG_TEMP0));
}

/*
 * Where to compute a new value for a general register. A write of 8 or 16 bits keeps the rest, so
 * it goes to the second temporary, for x86_merge().
 */
reg_t x86_result(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	return operand->size >= 32 ? operand_reg(x86, operand) : REG_TEMP1;
}

void x86_merge(struct x86_insn *x86, const ZydisDecodedOperand *operand, struct sum value)
{
	reg_t reg = operand_reg(x86, operand);

	emit_insert(x86->insn, x86->mode->word_size, reg, reg, first_bit(operand), operand->size,
		    value);
}

static bool names_vector_register(const struct x86_insn *x86)
{
	for (unsigned int i = 0; i < x86->raw.operand_count_visible; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];

		if (is_register(operand) && operand->reg.value >= ZYDIS_REGISTER_MM0 &&
		    operand->reg.value <= ZYDIS_REGISTER_TMM7)
			return true;
	}
	return false;
}

/* These are defined on floats, but compilers use them to fill lanes with data of any type. */
static bool moves_a_lane(const struct x86_insn *x86)
{
	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_MOVDDUP:
	case ZYDIS_MNEMONIC_VMOVDDUP:
	case ZYDIS_MNEMONIC_MOVHPD:
	case ZYDIS_MNEMONIC_VMOVHPD:
	case ZYDIS_MNEMONIC_MOVLPD:
	case ZYDIS_MNEMONIC_VMOVLPD:
	case ZYDIS_MNEMONIC_INSERTPS:
	case ZYDIS_MNEMONIC_VINSERTPS:
	case ZYDIS_MNEMONIC_EXTRACTPS:
	case ZYDIS_MNEMONIC_VEXTRACTPS:
		return true;
	default:
		return x86->raw.meta.category == ZYDIS_CATEGORY_BROADCAST;
	}
}

static enum reg_class access_class(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	bool is_scalar = operand->element_count == 1;

	switch (operand->element_type) {
	case ZYDIS_ELEMENT_TYPE_FLOAT16:
	case ZYDIS_ELEMENT_TYPE_FLOAT32:
	case ZYDIS_ELEMENT_TYPE_FLOAT64:
	case ZYDIS_ELEMENT_TYPE_FLOAT80:
		return is_scalar && !moves_a_lane(x86) ? CLASS_FLOAT : CLASS_VECTOR;
	default:
		if (is_scalar && x86->raw.meta.category == ZYDIS_CATEGORY_CONVERT)
			return CLASS_INTEGER;
		return names_vector_register(x86) ? CLASS_VECTOR : CLASS_INTEGER;
	}
}

static unsigned int access_size(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	switch (x86->raw.meta.category) {
	case ZYDIS_CATEGORY_XSAVE:
	case ZYDIS_CATEGORY_XSAVEOPT:
	case ZYDIS_CATEGORY_AMX_TILE:
		return 0;
	default:
		return operand_size(operand);
	}
}

static enum op_kind access_kind(const ZydisDecodedOperand *operand)
{
	if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
		return OP_LOAD;
	return operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? OP_UPDATE : OP_STORE;
}

/* Whether a mask decides which elements are touched. */
static bool is_selective(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_MASKMOVQ:
	case ZYDIS_MNEMONIC_MASKMOVDQU:
	case ZYDIS_MNEMONIC_VMASKMOVDQU:
	case ZYDIS_MNEMONIC_VMASKMOVPS:
	case ZYDIS_MNEMONIC_VMASKMOVPD:
	case ZYDIS_MNEMONIC_VPMASKMOVD:
	case ZYDIS_MNEMONIC_VPMASKMOVQ:
		return true;
	default:
		return is_masked(x86) || operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
	}
}

/* The access of a memory operand, with no register yet for its data. */
struct op *x86_access(struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	struct op *op = emit(x86->insn, access_kind(operand), access_size(x86, operand), REG_NONE,
			     REG_NONE, x86_address(x86, operand));

	op->reg_class = access_class(x86, operand);
	op->conditional = is_selective(x86, operand);
	return op;
}
#endif
