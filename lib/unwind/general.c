// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One step by a row of CFI that no plain rule can express: each column is evaluated in turn. */
#include "lib/unwind/expression.h"

static bool value_in_caller(const struct step *step, const struct column *column, uint64_t reg,
			    uint64_t cfa, uint64_t *value, enum dws_stop *stop)
{
	if (column->count)
		return evaluate_column(step, column, cfa, value, stop);
	*stop = DWS_STOP_NO_REGISTER;
	if (is_undefined(column) || reg >= REG_LIMIT ||
	    !regset_has(&step->frame->known, (unsigned int)reg))
		return false;
	*value = step->frame->values[reg];
	return true;
}

static void recover(struct step *step, Dwarf_Frame *row, reg_t reg, uint64_t cfa)
{
	const struct frame_abi *abi = step->abi;
	struct column column;
	enum dws_stop stop;
	uint64_t value;

	if (!read_column(row, reg == abi->link ? abi->link_column : reg, &column) ||
	    !value_in_caller(step, &column, reg, cfa, &value, &stop))
		return;
	regset_add(&step->caller->known, reg);
	step->caller->values[reg] = value;
}

/* Whether a callee-saved register that was not recovered still has the caller's value. */
static bool is_untouched(const struct step *step, Dwarf_Frame *row, const struct arch_reg *reg)
{
	struct column column;
	int64_t offset;

	if (!read_column(row, reg->dwarf, &column))
		return false;
	/* libdw's defaults leave some callee-saved registers undefined, such as rbx. */
	if (is_undefined(&column))
		return true;
	/* A slot below SP has been popped. On such machines the caller's SP is the CFA. */
	return step->frame->arch->rules_outlive_pops && is_saved(&column, &offset) &&
	       state_sp(step->caller) + (uint64_t)offset < state_sp(step->frame);
}

void keep_callee_saved(struct step *step, Dwarf_Frame *row)
{
	arch_for_each_reg(reg, step->frame->arch)
		if ((reg->roles & ROLE_CALLEE_SAVED) && state_knows(step->frame, reg) &&
		    !state_knows(step->caller, reg) && is_untouched(step, row, reg))
			state_set(step->caller, reg, step->frame->values[reg->dwarf]);
}

/* libdw reports SP as unchanged where a leaf function moves it without saving it. */
void unbias_sp(struct step *step, Dwarf_Frame *row)
{
	const struct arch *arch = step->abi->arch;
	struct column column;
	enum dws_stop stop;
	uint64_t cfa;

	if (arch->cfa_bias && !step->is_signal && read_cfa(row, &column) &&
	    evaluate_column(step, &column, 0, &cfa, &stop))
		state_set(step->caller, arch_reg_by_role(arch, ROLE_SP), cfa - arch->cfa_bias);
}

static bool row_way_out(const struct step *step, Dwarf_Frame *row, struct column *address,
			struct way_out *out, enum dws_stop *stop)
{
	const int number = dwarf_frame_info(row, NULL, NULL, NULL);
	const struct frame_abi *abi = step->abi;
	struct column cfa;

	*stop = DWS_STOP_BAD_FRAME;
	if (!read_column(row, number, address) || !read_cfa(row, &cfa) ||
	    !evaluate_column(step, &cfa, 0, &out->cfa, stop) ||
	    !value_in_caller(step, address,
			     number == abi->link_column ? abi->link : (uint64_t)number, out->cfa,
			     &out->address, stop))
		return false;
	out->address &= abi->code_mask;
	return true;
}

bool row_returns_to_zero(const struct step *step, Dwarf_Frame *row)
{
	struct column address;
	struct way_out out;
	enum dws_stop stop;

	return row_way_out(step, row, &address, &out, &stop) && !out.address;
}

/* CFI may end a stack on purpose, by naming a register that holds 0. glibc's for riscv does. */
static bool stop_at_zero(struct step *step, const struct column *address, uint64_t cfa)
{
	if (address->count != 1 || address->ops->atom != DW_OP_regx)
		step->cfa_of_zero = cfa - step->abi->arch->cfa_bias;
	return step_stops(step, DWS_STOP_OUTERMOST);
}

bool step_by_row(struct step *step, Dwarf_Frame *row)
{
	const struct frame_abi *abi = step->abi;
	struct column address;
	struct way_out out;

	dwarf_frame_info(row, NULL, NULL, &step->is_signal);
	if (!row_way_out(step, row, &address, &out, &step->stop))
		return false;
	/* A signal interrupts a PC of 0 after a call through a null pointer. */
	if (!out.address && !step->is_signal)
		return stop_at_zero(step, &address, out.cfa);
	step->caller->pc = out.address;
	for (const reg_t *reg = abi->regs; reg < abi->regs + abi->reg_count; reg++)
		recover(step, row, *reg, out.cfa);
	unbias_sp(step, row);
	if (!regset_has(&step->caller->known, abi->sp))
		return step_stops(step, DWS_STOP_BAD_FRAME);
	if (!step->is_signal)
		keep_callee_saved(step, row);
	return true;
}
