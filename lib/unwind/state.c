// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes registers from a sample and hands them to libdwfl, in the same way on every machine. */
#include "lib/unwind/state.h"

#include <dwarfscope/unwind.h>
#include <errno.h>

/* Registers of over 64 bits are left out, since they hold no address. */
static reg_t frame_number(const struct arch *arch, const struct arch_reg *reg)
{
	return reg && reg_in_frame(arch, reg) && reg->bits <= 64 ? (reg_t)reg->dwarf : REG_NONE;
}

void frame_abi_init(struct frame_abi *abi, const struct arch *arch)
{
	*abi = (struct frame_abi){
		.arch = arch,
		.word_mask = low_bits(8U * arch->word_size),
		.code_mask = low_bits(8U * arch->word_size) & ~(uint64_t)arch->mode_bits,
		.sp = frame_number(arch, arch_reg_by_role(arch, ROLE_SP)),
		.fp = frame_number(arch, arch_reg_by_role(arch, ROLE_FRAME_POINTER)),
		.link = frame_number(arch, arch_reg_by_role(arch, ROLE_RETURN_ADDRESS)),
		.pc = frame_number(arch, arch_reg_by_role(arch, ROLE_PC)),
		.slot_size = (uint8_t)(arch_reg_by_role(arch, ROLE_SP)->bits / 8),
	};
	abi->pushed_by_call = abi->link == REG_NONE ? abi->slot_size : 0;
	abi->link_column = abi->link == REG_NONE ? -1 : arch->link_column ?: abi->link;
	arch_for_each_reg(reg, arch) {
		reg_t number = frame_number(arch, reg);

		if (number != REG_NONE)
			abi->regs[abi->reg_count++] = number;
		if (reg->roles & ROLE_CALLEE_SAVED)
			regset_add(&abi->callee_saved, number);
	}
}

void sample_plan_init(struct sample_plan *plan, const struct dws_regs *regs)
{
	const struct arch *arch = arch_of(regs->arch);

	*plan = (struct sample_plan){ .mask = regs->mask, .pc.reg = REG_NONE };
	frame_abi_init(&plan->abi, arch);
	arch_for_each_reg(reg, arch) {
		uint64_t bit = reg_mask(reg);
		struct pick pick = {
			.index = (uint8_t)__builtin_popcountll(regs->mask & (bit - 1)),
			/* A 64-bit kernel leaves garbage in a 32-bit task's upper halves. */
			.unused_bits = (uint8_t)(64 - reg->bits),
			.reg = frame_number(arch, reg),
		};

		if (!(regs->mask & ~arch->stale & bit))
			continue;
		if (pick.reg != REG_NONE) {
			plan->picks[plan->count++] = pick;
			regset_add(&plan->known, pick.reg);
		}
		if (reg->roles & ROLE_PC)
			plan->pc = (struct pick){ pick.index, pick.unused_bits, 0 };
	}
}

void state_set(struct frame_state *state, const struct arch_reg *reg, uint64_t value)
{
	if (!reg_in_frame(state->arch, reg))
		return;
	regset_add(&state->known, (unsigned int)reg->dwarf);
	state->values[reg->dwarf] = value;
}

void state_forget(struct frame_state *state, reg_t reg)
{
	if (reg < REG_LIMIT)
		state->known.bits[reg / 64] &= ~BIT_ULL(reg % 64);
}

static uint64_t picked(const struct dws_regs *regs, struct pick pick)
{
	return regs->values[pick.index] & UINT64_MAX >> pick.unused_bits;
}

bool state_from_sample(struct frame_state *state, const struct sample_plan *plan,
		       const struct dws_regs *regs)
{
	if (plan->pc.reg == REG_NONE)
		return false;
	state->arch = plan->abi.arch;
	state->pc = picked(regs, plan->pc);
	state->exact = true;
	state->known = plan->known;
	for (const struct pick *pick = plan->picks; pick < plan->picks + plan->count; pick++)
		state->values[pick->reg] = picked(regs, *pick);
	return true;
}

bool state_to_dwfl(const struct frame_state *state, uint64_t pc, Dwfl_Thread *thread)
{
	arch_for_each_reg(reg, state->arch)
		if (state_knows(state, reg) &&
		    !dwfl_thread_state_registers(thread, reg->dwarf, 1, &state->values[reg->dwarf]))
			return false;
	/* The PC is set separately, as many machines give it no DWARF number within the frame. */
	dwfl_thread_state_register_pc(thread, pc);
	return true;
}

int dws_regs_to_dwfl(const struct dws_regs *regs, struct Dwfl_Thread *thread)
{
	struct sample_plan plan;
	struct frame_state state;
	struct dws_regs ours;

	if (regs_in(&ours, regs))
		return -EINVAL;
	sample_plan_init(&plan, &ours);
	if (!state_from_sample(&state, &plan, &ours))
		return -ENODATA;
	return state_to_dwfl(&state, state.pc, thread) ? 0 : -EINVAL;
}
