// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers the x86 instructions that move a pointer as they access memory: stack and string ones. */
#if X86_DECODER
#include "arch/x86/lower.h"

static unsigned int stack_bytes(const struct x86_insn *x86)
{
	unsigned int size = x86->raw.operand_width / 8;

	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_PUSHA:
	case ZYDIS_MNEMONIC_PUSHAD:
	case ZYDIS_MNEMONIC_POPA:
	case ZYDIS_MNEMONIC_POPAD:
		return size * x86->mode->gpr_count;
	default:
		return size;
	}
}

static struct op *store_below_sp(struct x86_insn *x86, unsigned int size, reg_t src)
{
	struct op *op =
		emit_store(x86->insn, size, src, sum_offset(x86->mode->gpr[SP], -(int64_t)size));

	op->stack_op = true;
	return op;
}

static void set_from(struct x86_insn *x86, enum gpr dst, enum gpr src, int64_t offset)
{
	const struct x86_mode *mode = x86->mode;

	emit_sum(x86->insn, mode->word_size, mode->gpr[dst], sum_offset(mode->gpr[src], offset));
}

void x86_push(struct x86_insn *x86, unsigned int size, reg_t src)
{
	store_below_sp(x86, size, src);
	set_from(x86, SP, SP, -(int64_t)size);
}

static void push(struct x86_insn *x86)
{
	const ZydisDecodedOperand *src = &x86->operands[0];
	bool is_explicit = x86->raw.operand_count_visible;
	bool is_followed = is_explicit && (is_general(src) || is_memory(src));

	x86_push(x86, stack_bytes(x86), is_followed ? x86_read(x86, src, REG_TEMP0) : REG_NONE);
	if (is_immediate(src))
		op_set_imm(&x86->insn->ops[0], src->imm.value.u & low_bits(x86->raw.operand_width));
}

static void pop(struct x86_insn *x86)
{
	const ZydisDecodedOperand *dst = &x86->operands[0];
	bool is_explicit = x86->raw.operand_count_visible;
	unsigned int size = stack_bytes(x86);
	reg_t sp = x86->mode->gpr[SP], reg = is_explicit ? operand_reg(x86, dst) : REG_NONE;
	struct op *load = emit_load(x86->insn, size, size < 4 ? REG_NONE : reg, sum_reg(sp));

	load->stack_op = true;
	if (is_explicit && is_memory(dst)) {
		struct sum address = x86_address(x86, dst);

		/* The address is taken after the stack pointer has moved. */
		if (address.base == sp)
			address.disp += size;
		load->dst = REG_TEMP0;
		emit_store(x86->insn, size, REG_TEMP0, address);
	}
	if (reg != sp)
		set_from(x86, SP, SP, size);
}

static void leave(struct x86_insn *x86)
{
	unsigned int size = x86->raw.operand_width / 8;
	reg_t bp = x86->mode->gpr[BP];

	emit_load(x86->insn, size, size < 4 ? REG_NONE : bp, sum_reg(bp))->stack_op = true;
	set_from(x86, SP, BP, size);
}

static void enter(struct x86_insn *x86)
{
	int64_t size = x86->raw.operand_width / 8;
	bool is_nested = x86->operands[1].imm.value.u;

	store_below_sp(x86, size, x86->mode->gpr[BP]);
	if (size < 4 || is_nested)
		return;
	set_from(x86, BP, SP, -size);
	set_from(x86, SP, SP, -size - (uint16_t)x86->operands[0].imm.value.u);
}

bool x86_lower_stack(struct x86_insn *x86)
{
	if (x86->raw.meta.category == ZYDIS_CATEGORY_PUSH)
		push(x86);
	else if (x86->raw.meta.category == ZYDIS_CATEGORY_POP)
		pop(x86);
	else if (x86->raw.mnemonic == ZYDIS_MNEMONIC_LEAVE)
		leave(x86);
	else if (x86->raw.mnemonic == ZYDIS_MNEMONIC_ENTER)
		enter(x86);
	else
		return false;
	return true;
}

/* The opcodes of the string instructions on bytes; the next one is the same on wider elements. */
enum string_opcode {
	MOVS = 0xa4,
	CMPS = 0xa6,
	STOS = 0xaa,
	LODS = 0xac,
	SCAS = 0xae,
};

static void string_access(struct x86_insn *x86, const ZydisDecodedOperand *operand, bool repeated)
{
	enum string_opcode opcode = x86->raw.opcode & ~1;
	struct op *op = x86_access(x86, operand);
	reg_t ax = x86->mode->gpr[AX];

	op->repeated = repeated;
	if (opcode == STOS)
		op->src = ax;
	else if (opcode == LODS && !repeated && op->size >= 4)
		op->dst = ax;
	else if (opcode == MOVS && !repeated)
		*(op->kind == OP_LOAD ? &op->dst : &op->src) = REG_TEMP0;
}

/* Where the pointers end is known unless a comparison stops the repetition. */
static void advance_pointers(struct x86_insn *x86, bool repeated, bool backwards)
{
	enum string_opcode opcode = x86->raw.opcode & ~1;
	unsigned int count = x86->insn->op_count, size = x86->mode->word_size;
	reg_t cx = x86->mode->gpr[CX];

	if (x86->raw.address_width != size * 8 || (repeated && (opcode == CMPS || opcode == SCAS)))
		return;
	for (unsigned int i = 0; i < count; i++) {
		const struct op *access = &x86->insn->ops[i];
		int32_t step = backwards ? -access->size : access->size;
		reg_t pointer = access->sum.base;

		emit_sum(x86->insn, size, pointer,
			 repeated ? sum_indexed(pointer, cx, step) : sum_offset(pointer, step));
	}
	if (repeated)
		emit_sum(x86->insn, size, cx, sum_const(0));
}

void x86_lower_string(struct x86_insn *x86, bool backwards)
{
	bool repeated = x86->raw.attributes &
			(ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
	/* Zydis lists a destination first, but the load of a movs comes before its store. */
	bool swap = (x86->raw.opcode & ~1) == MOVS;

	for (unsigned int i = 0; i < 2; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i ^ swap];

		if (is_memory(operand)) {
			string_access(x86, operand, repeated);
			regset_add(&x86->insn->written, x86_reg(x86, operand->mem.base));
		}
	}
	advance_pointers(x86, repeated, backwards);
}
#endif
