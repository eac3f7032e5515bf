// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Steps over a signal frame whose trampoline has no CFI, by the layout of the kernel's frame. */
#include <string.h>

#include "lib/unwind/step.h"

static bool starts_trampoline(const struct mapped_file *file, uint64_t address)
{
	const struct signal_frame *layout = file->arch->signal_frame;
	const uint8_t *code = file_bytes(file, address, layout->code_size);

	return code && memcmp(code, layout->code, layout->code_size) == 0;
}

bool at_sigreturn(const struct mapped_file *file, uint64_t address, bool exact)
{
	const struct signal_frame *layout = file->arch->signal_frame;

	if (!layout)
		return false;
	if (!exact)
		return starts_trampoline(file, address + 1);
	for (unsigned int into = 0; into < layout->code_size; into += layout->insn_size)
		if (starts_trampoline(file, address - into))
			return true;
	return false;
}

bool step_over_signal(struct step *step)
{
	const struct arch *arch = step->frame->arch;
	uint64_t address = state_sp(step->frame) + arch->signal_frame->regs_offset;

	step->is_signal = true;
	for (unsigned int i = 0; i < arch->signal_frame->reg_count; i++) {
		const struct arch_reg *reg = arch_reg_by_dwarf(arch, i);
		uint64_t value;

		if (!stack_read(step->stack, address + i * step->stack->slot_size, &value))
			return step_stops(step, DWS_STOP_STACK_END);
		state_set(step->caller, reg, value);
		if (reg->roles & ROLE_PC)
			step->caller->pc = value;
	}
	/* What the kernel does not save, such as a vector length, a handler does not change. */
	arch_for_each_reg(reg, arch)
		if (!state_knows(step->caller, reg) && state_knows(step->frame, reg))
			state_set(step->caller, reg, step->frame->values[reg->dwarf]);
	return true;
}
