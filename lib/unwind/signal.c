// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Steps over a signal frame whose trampoline has no true CFI, by the layout of the kernel's frame.
 */
#include <string.h>

#include "lib/unwind/step.h"

static bool starts_at(const struct mapped_file *file, const struct trampoline *trampoline,
		      uint64_t address)
{
	const uint8_t *code = file_bytes(file, address, trampoline->size);

	return code && memcmp(code, trampoline->code, trampoline->size) == 0;
}

static const struct trampoline *trampoline_at(const struct mapped_file *file, uint64_t address,
					      bool exact)
{
	for (const struct trampoline *known = file->arch->trampolines; known && known->size;
	     known++)
		if (starts_at(file, known, address + !exact) ||
		    (exact && starts_at(file, known, address - known->system_call)))
			return known;
	return NULL;
}

static void add_saved(const struct frame_abi *abi, const struct saved_regs *saved,
		      struct draft *draft)
{
	for (unsigned int i = 0; i < saved->count; i++) {
		const struct arch_reg *reg = arch_reg_by_perf(abi->arch, saved->first + i);
		int32_t offset = (int32_t)(saved->offset + i * abi->slot_size);

		if (reg->roles & ROLE_PC)
			draft->rule.return_offset = offset;
		else
			draft_add_slot(draft, (reg_t)reg->dwarf, offset);
	}
}

void compile_trampoline(const struct mapped_file *file, const struct frame_abi *abi,
			uint64_t address, bool exact, struct draft *draft)
{
	const struct trampoline *trampoline = trampoline_at(file, address, exact);

	/* Where nothing returns to it, the same code may end a thread from any depth. */
	draft->rule = (struct rule){ .kind = trampoline && !exact ? RULE_ENTRY : RULE_NONE };
	if (!trampoline || !trampoline->saved[0].count)
		return;
	draft->rule = (struct rule){
		.kind = RULE_SIGRETURN,
		.is_signal = true,
		.cfa_reg = abi->sp,
		.return_reg = REG_NONE,
	};
	for (size_t i = 0; i < ARRAY_SIZE(trampoline->saved); i++)
		add_saved(abi, &trampoline->saved[i], draft);
}

bool step_over_signal(struct step *step, const struct rule *rule)
{
	struct frame_state *caller = step->caller;
	struct way_out out;

	step->is_signal = true;
	if (!rule_way_out(rule, step->abi, step->frame, step->stack, &out, &step->stop))
		return false;
	/* What the kernel does not save, such as a vector length, a handler does not change. */
	*caller = *step->frame;
	caller->pc = out.address;
	if (restore_each(rule, step->abi, caller, step->stack, out.cfa) != rule->saved)
		return step_stops(step, DWS_STOP_STACK_END);
	caller->known.bits[0] |= rule->saved;
	return true;
}
