/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An x86 instruction on its way from Zydis's form to neutral operations. */
#ifndef ARCH_X86_LOWER_H
#define ARCH_X86_LOWER_H

#include <Zydis/Zydis.h>

#include "arch/emit.h"

/* The general registers, as instructions number them. */
enum gpr {
	AX,
	CX,
	DX,
	BX,
	SP,
	BP,
	SI,
	DI,
};

#define GPR_COUNT 16

/* What differs between 64-bit and 32-bit code. */
struct x86_mode {
	ZydisMachineMode machine;
	ZydisStackWidth stack_width;
	uint8_t word_size;
	uint8_t fs, gs; /* enum special_base */
	uint8_t gpr_count;
	uint8_t xmm_count;
	reg_t gpr[GPR_COUNT];
	reg_t xmm0, xmm16;
};

struct x86_insn {
	const struct x86_mode *mode;
	struct insn *insn;
	uint64_t next; /* the address of the following instruction */
	ZydisDecodedInstruction raw;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static inline reg_t x86_xmm(const struct x86_mode *mode, unsigned int number)
{
	return number < 16 ? mode->xmm0 + number : mode->xmm16 + number - 16;
}

/* The whole register that @reg is part of, or REG_NONE if it is neither general nor SSE or AVX. */
static inline reg_t x86_reg(const struct x86_insn *x86, ZydisRegister reg)
{
	const struct x86_mode *mode = x86->mode;

	if (reg >= ZYDIS_REGISTER_AX && reg <= ZYDIS_REGISTER_R15)
		return mode->gpr[(reg - ZYDIS_REGISTER_AX) % GPR_COUNT];
	if (reg >= ZYDIS_REGISTER_AL && reg <= ZYDIS_REGISTER_BL)
		return mode->gpr[reg - ZYDIS_REGISTER_AL];
	if (reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_R15B)
		return mode->gpr[reg - ZYDIS_REGISTER_AH];
	if (reg >= ZYDIS_REGISTER_XMM0 && reg <= ZYDIS_REGISTER_ZMM31)
		return x86_xmm(mode, (reg - ZYDIS_REGISTER_XMM0) % 32);
	return REG_NONE;
}

static inline bool is_register(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER;
}

static inline bool is_memory(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
}

static inline bool is_immediate(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
}

static inline bool is_general(const ZydisDecodedOperand *operand)
{
	return is_register(operand) && operand->reg.value >= ZYDIS_REGISTER_AL &&
	       operand->reg.value <= ZYDIS_REGISTER_R15;
}

/* The register of an operand, or REG_NONE if it is no register that we follow. */
static inline reg_t operand_reg(const struct x86_insn *x86, const ZydisDecodedOperand *operand)
{
	return is_register(operand) ? x86_reg(x86, operand->reg.value) : REG_NONE;
}

static inline bool same_register(const ZydisDecodedOperand *a, const ZydisDecodedOperand *b)
{
	return is_register(a) && is_register(b) && a->reg.value == b->reg.value;
}

static inline unsigned int operand_size(const ZydisDecodedOperand *operand)
{
	return operand->size / 8;
}

/* Where a register operand starts in the whole register. */
static inline unsigned int first_bit(const ZydisDecodedOperand *operand)
{
	ZydisRegister reg = operand->reg.value;

	return reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH ? 8 : 0;
}

/* Whether the instruction is masked by one of AVX-512's mask registers. */
static inline bool is_masked(const struct x86_insn *x86)
{
	return x86->raw.avx.mask.mode > ZYDIS_MASK_MODE_DISABLED;
}

/* common.c: fills @raw and @operands, or returns false to leave the bytes to Zydis. */
bool x86_read_common(struct x86_insn *x86, const uint8_t *bytes, size_t size);

/* operands.c */
struct sum x86_address(const struct x86_insn *x86, const ZydisDecodedOperand *operand);
reg_t x86_read(struct x86_insn *x86, const ZydisDecodedOperand *operand, reg_t temp);
struct sum x86_value(struct x86_insn *x86, const ZydisDecodedOperand *operand);
reg_t x86_result(const struct x86_insn *x86, const ZydisDecodedOperand *operand);
void x86_merge(struct x86_insn *x86, const ZydisDecodedOperand *operand, struct sum value);
struct op *x86_access(struct x86_insn *x86, const ZydisDecodedOperand *operand);

/*
 * Each of these lowers a family. It returns false, having emitted nothing, for an instruction or a
 * form that it does not know.
 */
bool x86_lower_integer(struct x86_insn *x86);
bool x86_lower_vector(struct x86_insn *x86);
bool x86_lower_stack(struct x86_insn *x86);

/* implicit.c */
void x86_lower_string(struct x86_insn *x86, bool backwards);
void x86_push(struct x86_insn *x86, unsigned int size, reg_t src);

#endif
