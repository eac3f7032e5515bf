// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Numbers the registers of an ABI, and notes their roles in a language's calling convention. */
#include "lib/code/registers.h"

#include <string.h>

static void add_register(struct registers *regs, const struct arch_reg *reg)
{
	uint8_t cell = regs->count++;

	regs->cell_of[reg->dwarf] = cell;
	regs->names[cell] = reg->name;
	if (reg->roles & ROLE_SP)
		regs->sp = cell;
	else if (reg->roles & (ROLE_CALLEE_SAVED | ROLE_RETURN_ADDRESS) && !reg->argument)
		regs->preserved |= BIT_ULL(cell);
	if (!(reg->roles & (ROLE_SP | ROLE_CALLEE_SAVED)))
		regs->caller_saved |= BIT_ULL(cell);
	if (reg->roles & ROLE_FRAME_POINTER)
		regs->frame_pointer = cell;
	if (reg->argument && reg->argument <= MAX_ARGUMENTS) {
		regs->arguments[reg->argument - 1] = cell;
		regs->argument_count = max(regs->argument_count, reg->argument);
	}
	if (reg->result && reg->result <= ARRAY_SIZE(regs->results))
		regs->results[reg->result - 1] = cell;
}

static bool is_followed(const struct arch *arch, const struct arch_reg *reg)
{
	if (reg->dwarf < 0 || reg->dwarf >= REG_LIMIT)
		return false;
	return (reg->roles & ROLE_GENERAL) ||
	       (arch->code && reg->dwarf < 64 && (arch->code->spill_registers >> reg->dwarf & 1));
}

static uint64_t cell_bit(const struct registers *regs, reg_t reg)
{
	return regs->cell_of[reg] < regs->count ? BIT_ULL(regs->cell_of[reg]) : 0;
}

/* Under a convention other than C's, a call may return a value in any register but a fixed one. */
static void leave_c_convention(struct registers *regs, const struct arch_code *code,
			       const struct language *language)
{
	uint64_t fixed = BIT_ULL(regs->sp) | cell_bit(regs, code->thread_pointer ?: REG_NONE) |
			 cell_bit(regs, code->global_pointer ?: REG_NONE);

	if (language->go) {
		fixed |= cell_bit(regs, code->go.goroutine);
		/* Go saves only the return address and the frame pointer. Its CFA has no bias. */
		regs->preserved &=
			regs->caller_saved |
			(regs->frame_pointer < regs->count ? BIT_ULL(regs->frame_pointer) : 0);
		regs->entry_cfa_offset -= regs->cfa_bias;
		regs->cfa_bias = 0;
	}
	regs->caller_saved = low_bits(regs->count) & ~fixed;
}

void registers_init(struct registers *regs, const struct arch *arch,
		    const struct language *language)
{
	*regs = (struct registers){
		.frame_pointer = CELL_OTHER,
		.entry_cfa_offset = arch->code ? arch->code->entry_cfa_offset : 0,
		.cfa_bias = arch->cfa_bias,
	};
	memset(regs->cell_of, CELL_OTHER, sizeof(regs->cell_of));
	regs->cell_of[REG_TEMP0] = CELL_TEMP0;
	regs->cell_of[REG_TEMP1] = CELL_TEMP1;
	regs->cell_of[REG_NONE] = CELL_NONE;
	arch_for_each_reg(reg, arch)
		if (is_followed(arch, reg) && regs->count < MAX_REGISTER_CELLS)
			add_register(regs, reg);
	if (arch->code && !language->c_registers)
		leave_c_convention(regs, arch->code, language);
}
