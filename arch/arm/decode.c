// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes A32 and Thumb: fetches an instruction, and sees to conditions and to writes of the pc. */
#include <elf.h>

#include "arch/arm/code.h"
#include "arch/arm/lower.h"
#include "util/bytes.h"

#define HALF_BYTES 2

static bool is_return(const struct op *op)
{
	return op->stack_op || (op->kind == OP_SUM && op->sum.base == ARM_LR &&
				op->sum.index == REG_NONE && !op->sum.disp);
}

/* What an instruction writes to the pc goes to a temporary, as the target of a jump. */
static void jump_for_pc(struct insn *insn)
{
	enum flow flow = FLOW_STOP;

	insn->written.bits[0] &= ~BIT_ULL(ARM_PC);
	for (struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		if (op->dst != ARM_PC)
			continue;
		op->dst = insn->target_reg = REG_TEMP0;
		flow = is_return(op) ? FLOW_RETURN : FLOW_JUMP;
	}
	if (insn->flow == FLOW_NEXT)
		insn->flow = flow;
}

static void make_conditional(struct insn *insn, unsigned int code)
{
	static const uint8_t conditions[ALWAYS] = {
		[0] = COND_EQUAL, [1] = COND_NOT_EQUAL, [2] = COND_ABOVE_OR_EQUAL,
		[3] = COND_BELOW, [8] = COND_ABOVE,	[9] = COND_BELOW_OR_EQUAL,
	};

	insn->predicate = code + 2;
	insn->condition = conditions[code];
	if (insn->flow == FLOW_JUMP && insn->target_reg == REG_NONE)
		insn->flow = FLOW_BRANCH;
	for (unsigned int i = 0; i < insn->op_count; i++)
		insn->ops[i].conditional = true;
}

/*
 * The decoder's carry is ITSTATE: the next instruction's condition, then the lowest condition bit
 * of each later instruction in the block, and then a set bit that ends the list.
 */
static void follow_it_block(struct decoder_state *state, struct arm_insn *arm)
{
	uint32_t it = state->carry;

	arm->in_it_block = it;
	arm->condition = it ? field(it, 7, 4) : ALWAYS;
	state->carry = field(it, 2, 0) ? with_field(it, 0, 5, it << 1) : 0;
	if (matches(arm->word, 0xffffff00, 0xbf00) && field(arm->word, 3, 0))
		state->carry = field(arm->word, 7, 0);
}

/* Instructions are little-endian whatever the data is, as in every linked file since Armv7. */
static bool decode_thumb(struct decoder_state *state, const uint8_t *bytes, size_t size,
			 struct arm_insn *arm)
{
	bool is_wide = size >= HALF_BYTES && bytes[1] >= 0xe8;

	insn_start(arm->insn, is_wide ? WORD_BYTES : HALF_BYTES);
	if (size < arm->insn->length)
		return false;
	for (unsigned int at = 0; at < arm->insn->length; at += HALF_BYTES)
		arm->word = arm->word << 16 | (uint32_t)bytes_load(bytes + at, HALF_BYTES, false);
	arm->pc += WORD_BYTES;
	follow_it_block(state, arm);
	return is_wide ? arm_thumb32(arm) : arm_thumb16(arm);
}

static bool decode_a32(const uint8_t *bytes, size_t size, struct arm_insn *arm)
{
	if (size < WORD_BYTES || arm->pc % WORD_BYTES)
		return false;
	insn_start(arm->insn, WORD_BYTES);
	arm->word = (uint32_t)bytes_load(bytes, WORD_BYTES, false);
	arm->pc += 2 * WORD_BYTES;
	return arm_a32(arm);
}

static bool decode(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		   struct insn *insn)
{
	struct arm_insn arm = { .insn = insn, .pc = (uint32_t)pc };

	if (state->mode == MODE_THUMB ? !decode_thumb(state, bytes, size, &arm) :
					!decode_a32(bytes, size, &arm))
		return false;
	if (regset_has(&insn->written, ARM_PC))
		jump_for_pc(insn);
	if (arm.condition < ALWAYS)
		make_conditional(insn, arm.condition);
	return true;
}

static const struct helper helpers[] = {
	{ "__aeabi_read_tp", HELPER_THREAD_POINTER },
	{ "__gnu_mcount_nc", HELPER_POPPING_TRACER },
	{},
};

static const struct kernel_tables kernel_tables = {
	.static_keys = { { .size = 12, .absolute = true } },
	.exceptions = { { .size = 8, .absolute = true } },
};

const struct arch_code arm_code = {
	.decode = decode,
	.dynamic_reloc = arm_dynamic_reloc,
	.relocate = arm_relocate,
	.modes = &arm_modes,
	.helpers = helpers,
	.alignment = HALF_BYTES,
	.max_vector_alignment = 8,
	.result_pointer = REG_NONE,
	.one_word_results = true,
	.float_result_size = 64,
	.soft_float_flag = EF_ARM_ABI_FLOAT_SOFT,
	.tcb_size = 8,
	.tls_argument = 0,
	.plt_got_base = REG_NONE,
	.kernel_tables = &kernel_tables,
	.go = { .goroutine = 10, .scratch = 11, .barrier_buffer = 8 },
};
