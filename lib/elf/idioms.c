// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows the constants in a stub, and recognises an access to the return address. */
#include "lib/elf/idioms.h"

#include "util/macros.h"

void stub_trace_start(struct stub_trace *trace, const struct arch *arch, uint64_t got,
		      uint64_t global_pointer)
{
	const struct arch_code *code = arch->code;

	*trace = (struct stub_trace){ .address_mask = low_bits(8U * arch->word_size) };
	if (got && code->plt_got_base != REG_NONE)
		trace->regs[code->plt_got_base] = (struct stub_value){ STUB_CONSTANT, got };
	if (global_pointer)
		trace->regs[code->global_pointer] =
			(struct stub_value){ STUB_CONSTANT, global_pointer };
}

/*
 * A stub may copy a loaded word, say to the register of its jump. Any arithmetic on that word gives
 * an unknown value.
 */
static struct stub_value value_of(const struct stub_trace *trace, const struct sum *sum)
{
	struct stub_value value = sum->base == REG_NONE ? (struct stub_value){ STUB_CONSTANT, 0 } :
							  trace->regs[sum->base];

	if (sum->index != REG_NONE || sum->special || (value.kind == STUB_LOADED && sum->disp))
		return (struct stub_value){};
	value.number = (value.number + (uint64_t)sum->disp) & trace->address_mask;
	return value;
}

bool stub_trace_op(struct stub_trace *trace, const struct op *op)
{
	struct stub_value value = {};

	if (op->kind == OP_STORE || op->dst == REG_NONE)
		return false;
	if (op->kind == OP_SUM || op->kind == OP_LOAD)
		value = value_of(trace, &op->sum);
	if (op->kind == OP_LOAD)
		value.kind = value.kind == STUB_CONSTANT ? STUB_LOADED : STUB_UNKNOWN;
	trace->regs[op->dst] = value;
	return value.kind != STUB_UNKNOWN;
}

bool touches_return_address(const struct arch *arch, const struct insn *insn, enum op_kind kind)
{
	const struct op *op = insn->ops;

	return insn->op_count == 1 && op->kind == kind && !op->stack_op && !op->sum.disp &&
	       op->sum.index == REG_NONE && op->sum.base == arch_reg_by_role(arch, ROLE_SP)->dwarf;
}
