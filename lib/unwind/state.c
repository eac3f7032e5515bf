// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes registers from a sample and hands them to libdwfl, in the same way on every machine. */
#include "lib/unwind/state.h"

#include <dwarfscope/unwind.h>
#include <errno.h>

#include "util/bytes.h"

void state_set(struct frame_state *state, const struct arch_reg *reg, uint64_t value)
{
	if (!reg_in_frame(state->arch, reg))
		return;
	regset_add(&state->known, (unsigned int)reg->dwarf);
	state->values[reg->dwarf] = value;
}

void state_forget(struct frame_state *state, const struct arch_reg *reg)
{
	if (state_knows(state, reg))
		state->known.bits[reg->dwarf / 64] &= ~BIT_ULL(reg->dwarf % 64);
}

void state_set_pc(struct frame_state *state, uint64_t pc)
{
	state->pc = pc;
	state_set(state, arch_reg_by_role(state->arch, ROLE_PC), pc);
}

bool state_from_sample(struct frame_state *state, const struct dws_regs *regs)
{
	bool has_pc = false;

	state->arch = arch_of(regs->arch);
	state->exact = true;
	state->known = (struct regset){};
	arch_for_each_reg(reg, state->arch) {
		struct dws_reg_value value;

		if (!regs_read(regs, reg, &value))
			continue;
		state_set(state, reg, value.low);
		if (reg->roles & ROLE_PC) {
			state->pc = value.low;
			has_pc = true;
		}
	}
	return has_pc;
}

bool state_to_dwfl(const struct frame_state *state, uint64_t pc, Dwfl_Thread *thread)
{
	arch_for_each_reg(reg, state->arch)
		if (state_knows(state, reg) &&
		    !dwfl_thread_state_registers(thread, reg->dwarf, 1, &state->values[reg->dwarf]))
			return false;
	/* On its own: many machines give the PC no DWARF number, or one beyond the frame. */
	dwfl_thread_state_register_pc(thread, pc);
	return true;
}

int dws_regs_to_dwfl(const struct dws_regs *regs, struct Dwfl_Thread *thread)
{
	struct frame_state state;
	struct dws_regs ours;

	if (regs_in(&ours, regs))
		return -EINVAL;
	if (!state_from_sample(&state, &ours))
		return -ENODATA;
	return state_to_dwfl(&state, state.pc, thread) ? 0 : -EINVAL;
}

bool stack_read(const struct stack *stack, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - stack->address;

	if (offset >= stack->size || stack->size - offset < stack->slot_size)
		return false;
	*value = bytes_load(stack->bytes + offset, stack->slot_size, stack->big_endian);
	return true;
}
