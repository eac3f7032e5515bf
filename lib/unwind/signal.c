// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Knows trampolines by their code, and steps over a signal frame by the kernel's layout of it. */
#include "lib/unwind/step.h"

static bool starts_at(const struct mapped_file *file, const struct trampoline *trampoline,
		      uint64_t address)
{
	const uint8_t *code = file_bytes(file, address, trampoline->size);

	for (unsigned int i = 0; code && i < trampoline->size; i++)
		if (code[i] != (uint8_t)trampoline->code[i] && !(trampoline->any >> i & 1))
			return false;
	return code;
}

/*
 * An exact address matches only signal trampolines. Code that ends a thread marks the top of a
 * stack only as a return address, since it can also be run from any depth.
 */
const struct trampoline *trampoline_at(const struct mapped_file *file, uint64_t address, bool exact)
{
	for (const struct trampoline *known = file->arch->trampolines; known && known->size;
	     known++) {
		if (exact && known->kind != TRAMPOLINE_SIGNAL)
			continue;
		if (starts_at(file, known, address + !exact) ||
		    (exact && starts_at(file, known, address - known->system_call)))
			return known;
	}
	return NULL;
}

static void add_saved(const struct frame_abi *abi, const struct saved_regs *saved,
		      unsigned int context, struct draft *draft)
{
	for (unsigned int i = 0; i < saved->count; i++) {
		const struct arch_reg *reg = arch_reg_by_perf(abi->arch, saved->first + i);
		int32_t offset = (int32_t)(context + saved->offset + i * abi->slot_size);

		if (reg->roles & ROLE_PC)
			draft->rule.return_offset = offset;
		else
			draft_add_slot(draft, (reg_t)reg->dwarf, offset);
	}
}

void compile_sigreturn(const struct frame_abi *abi, const struct trampoline *trampoline,
		       struct draft *draft)
{
	draft->rule = (struct rule){
		.kind = RULE_SIGRETURN,
		.is_signal = true,
		.cfa_reg = abi->sp,
		.return_reg = REG_NONE,
	};
	for (const struct saved_regs *saved = trampoline->saved; saved->count; saved++)
		add_saved(abi, saved, trampoline->context, draft);
}

bool step_over_signal(struct step *step, const struct rule *rule)
{
	const uint64_t mask = step->abi->word_mask;
	struct frame_state *caller = step->caller;
	struct way_out out;

	step->is_signal = true;
	if (!rule_way_out(rule, step->abi, step->frame, step->stack, &out, &step->stop))
		return false;
	/* A handler does not change what the kernel does not save, such as a vector length. */
	*caller = *step->frame;
	caller->pc = out.address;
	for (const struct slot *slot = rule->slots; slot < rule->slots + rule->slot_count; slot++) {
		uint64_t value;

		if (!stack_read(step->stack, (out.cfa + (uint64_t)slot->offset) & mask, &value))
			return step_stops(step, DWS_STOP_STACK_END);
		caller->values[slot->reg] = value & mask;
		regset_add(&caller->known, slot->reg);
	}
	return true;
}
