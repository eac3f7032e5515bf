/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Recognises the code that tools put between functions: PLT entries and other stubs, PC thunks and
 * padding. The type engine and the unwinder both meet it.
 */
#ifndef LIB_ELF_IDIOMS_H
#define LIB_ELF_IDIOMS_H

#include "arch/arch.h"

struct stub_value {
	enum {
		STUB_UNKNOWN,
		STUB_CONSTANT,
		STUB_LOADED
	} kind;
	uint64_t number; /* the constant, or the address of the word that was loaded */
};

/* What each register is known to hold, at some point in a stub. */
struct stub_trace {
	uint64_t address_mask;
	struct stub_value regs[REG_TEMP1 + 1];
};

/* @got and @global_pointer are the values that a stub may find in registers, or 0 if unknown. */
void stub_trace_start(struct stub_trace *trace, const struct arch *arch, uint64_t got,
		      uint64_t global_pointer);
/* Applies @op. False unless it gives a register a constant, or the word at a constant address. */
bool stub_trace_op(struct stub_trace *trace, const struct op *op);

/* What @insn jumps to. Unknown unless it is an indirect jump. */
static inline struct stub_value stub_trace_target(const struct stub_trace *trace,
						  const struct insn *insn)
{
	return insn->flow == FLOW_JUMP && insn->target_reg != REG_NONE ?
		       trace->regs[insn->target_reg] :
		       (struct stub_value){};
}

/* Whether all that @insn does is one access of @kind to the top word of the stack. */
bool touches_return_address(const struct arch *arch, const struct insn *insn, enum op_kind kind);

/*
 * If @first and then @second are a PC thunk, returns the register that receives the return address.
 * Otherwise returns REG_NONE.
 */
static inline reg_t pc_thunk_reg(const struct arch *arch, const struct insn *first,
				 const struct insn *second)
{
	return touches_return_address(arch, first, OP_LOAD) && second->flow == FLOW_RETURN ?
		       first->ops->dst :
		       REG_NONE;
}

/* Whether @insn, which follows a call, is padding, and so shows that the call does not return. */
static inline bool is_padding_after_call(const struct arch_code *code, const struct insn *insn)
{
	return insn->is_nop && !code->calls_have_tails;
}

#endif
