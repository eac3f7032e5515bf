// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers the SSE and AVX instructions that only carry a value: copies, loads, stores, zeroing. */
#if X86_DECODER
#include "arch/x86/lower.h"

static const ZydisDecodedOperand *nth_from_last(const struct x86_insn *x86, unsigned int nth)
{
	return &x86->operands[x86->raw.operand_count_visible - nth];
}

static bool store(struct x86_insn *x86)
{
	if (!is_memory(&x86->operands[0]) || is_masked(x86))
		return false;
	x86_access(x86, &x86->operands[0])->src = operand_reg(x86, nth_from_last(x86, 1));
	return true;
}

static bool load_or_store(struct x86_insn *x86)
{
	const ZydisDecodedOperand *src = nth_from_last(x86, 1);
	reg_t dst = operand_reg(x86, &x86->operands[0]);

	if (!is_memory(src) || is_masked(x86))
		return store(x86);
	x86_access(x86, src)->dst = dst;
	regset_add(&x86->insn->written, dst);
	return true;
}

static bool copy(struct x86_insn *x86)
{
	const ZydisDecodedOperand *dst = &x86->operands[0], *src = nth_from_last(x86, 1);

	if (operand_reg(x86, dst) == REG_NONE || operand_reg(x86, src) == REG_NONE ||
	    is_masked(x86))
		return load_or_store(x86);
	emit_sum(x86->insn, min(operand_size(dst), operand_size(src)), operand_reg(x86, dst),
		 sum_reg(operand_reg(x86, src)));
	return true;
}

static bool zero(struct x86_insn *x86)
{
	const ZydisDecodedOperand *dst = &x86->operands[0];

	if (!same_register(nth_from_last(x86, 1), nth_from_last(x86, 2)) ||
	    operand_reg(x86, dst) == REG_NONE || is_masked(x86))
		return false;
	emit_sum(x86->insn, operand_size(dst), operand_reg(x86, dst), sum_const(0));
	return true;
}

#define SSE_AND_AVX(name)           \
	case ZYDIS_MNEMONIC_##name: \
	case ZYDIS_MNEMONIC_V##name

bool x86_lower_vector(struct x86_insn *x86)
{
	/* clang-format off */
	switch (x86->raw.mnemonic) {
	SSE_AND_AVX(MOVAPS):
	SSE_AND_AVX(MOVAPD):
	SSE_AND_AVX(MOVUPS):
	SSE_AND_AVX(MOVUPD):
	SSE_AND_AVX(MOVDQA):
	SSE_AND_AVX(MOVDQU):
	SSE_AND_AVX(MOVD):
	SSE_AND_AVX(MOVQ):
	SSE_AND_AVX(LDDQU):
	SSE_AND_AVX(MOVNTDQ):
	SSE_AND_AVX(MOVNTPS):
	SSE_AND_AVX(MOVNTPD):
	case ZYDIS_MNEMONIC_VMOVDQA32:
	case ZYDIS_MNEMONIC_VMOVDQA64:
	case ZYDIS_MNEMONIC_VMOVDQU8:
	case ZYDIS_MNEMONIC_VMOVDQU16:
	case ZYDIS_MNEMONIC_VMOVDQU32:
	case ZYDIS_MNEMONIC_VMOVDQU64:
		return copy(x86);
	/* Between registers these keep the other lanes. */
	SSE_AND_AVX(MOVSS):
	SSE_AND_AVX(MOVSD):
		return load_or_store(x86);
	/* These keep the other lanes even in a load. */
	SSE_AND_AVX(MOVLPS):
	SSE_AND_AVX(MOVLPD):
		return store(x86);
	SSE_AND_AVX(PXOR):
	SSE_AND_AVX(XORPS):
	SSE_AND_AVX(XORPD):
	case ZYDIS_MNEMONIC_VPXORD:
	case ZYDIS_MNEMONIC_VPXORQ:
		return zero(x86);
	default:
		return false;
	}
	/* clang-format on */
}
#endif
