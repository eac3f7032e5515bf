// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * One step by libdwfl, which is the reference that the compiled rules are tested against. If
 * libdwfl walks a whole stack, it guesses where CFI is missing, loses some callee-saved registers,
 * and reports a stack that was cut short as complete. So we start a new walk for each frame, and
 * end it at the caller. That also lets each file be one module with no load bias, wherever it is
 * mapped.
 */
#include "lib/unwind/column.h"
#include "lib/unwind/step.h"

#define ANY_PID 1
#define DWFL_MAX_STEPS 4096
/*
 * The highest real return column is ppc's link register in .debug_frame. libdwfl leaks the row for
 * some higher ones.
 */
#define MAX_RETURN_COLUMN 108

struct dwfl_step {
	struct step *step;
	uint64_t address;    /* in the file, of the row that applies */
	unsigned int frames; /* that libdwfl has shown us */
	bool past_stack;     /* it asked for live stack that the sample lacks */
};

static pid_t only_thread(Dwfl *dwfl, void *file, void **thread)
{
	(void)dwfl;
	if (*thread)
		return 0;
	*thread = file;
	return ANY_PID;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *value, void *context)
{
	struct dwfl_step *run = ((struct mapped_file *)context)->step;
	const struct frame_state *frame = run->step->frame;

	(void)dwfl;
	/* libdwfl evaluates in 64 bits, also where the target's arithmetic wraps at 32. */
	address &= low_bits(8U * frame->arch->word_size);
	if (stack_read(run->step->stack, address, value))
		return true;
	run->past_stack |= address >= state_sp(frame);
	return false;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
	const struct dwfl_step *run = ((struct mapped_file *)context)->step;

	return state_to_dwfl(run->step->frame, run->address, thread);
}

static int take_caller(Dwfl_Frame *frame, void *context)
{
	struct dwfl_step *run = context;
	struct frame_state *caller = run->step->caller;
	Dwarf_Word value;

	if (run->frames++ == 0)
		return DWARF_CB_OK;
	dwfl_frame_pc(frame, &caller->pc, NULL);
	arch_for_each_reg(reg, caller->arch)
		if (reg_in_frame(caller->arch, reg) &&
		    dwfl_frame_reg(frame, (unsigned int)reg->dwarf, &value) == 0)
			state_set(caller, reg, value);
	return DWARF_CB_ABORT;
}

static void run_dwfl(struct dwfl_step *run)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		.next_thread = only_thread,
		.memory_read = read_memory,
		.set_initial_registers = set_registers,
	};
	struct mapped_file *file = run->step->place.file;

	if (dwfl_pid(file->dwfl) < 0)
		dwfl_attach_state(file->dwfl, NULL, ANY_PID, &callbacks, file);
	file->step = run;
	dwfl_getthread_frames(file->dwfl, ANY_PID, take_caller, run);
	file->step = NULL;
}

/* In libdwfl's order: .eh_frame, then .debug_frame. The caller frees the row. */
static Dwarf_Frame *row_at(Dwfl_Module *module, uint64_t address)
{
	Dwarf_Frame *row;
	Dwarf_Addr bias;
	Dwarf_CFI *cfi = dwfl_module_eh_cfi(module, &bias);

	if (cfi && dwarf_cfi_addrframe(cfi, address - bias, &row) == 0)
		return row;
	cfi = dwfl_module_dwarf_cfi(module, &bias);
	return cfi && dwarf_cfi_addrframe(cfi, address - bias, &row) == 0 ? row : NULL;
}

static bool is_last_byte(Dwarf_Frame *row, uint64_t address)
{
	Dwarf_Addr end;

	dwarf_frame_info(row, NULL, &end, NULL);
	return end == address + 1;
}

static bool is_signal_row(Dwarf_Frame *row)
{
	bool is_signal;

	return row && dwarf_frame_info(row, NULL, NULL, &is_signal) >= 0 && is_signal;
}

/*
 * A signal handler returns to the first byte of its trampoline. Most trampolines start their CFI a
 * byte early for that reason, but those in the i386 vDSO of recent kernels do not.
 */
static Dwarf_Frame *find_row(struct dwfl_step *run)
{
	Dwfl_Module *module = run->step->place.file->module;
	Dwarf_Frame *row = row_at(module, run->address), *next;

	if (run->step->frame->exact || (row && !is_last_byte(row, run->address)))
		return row;
	next = row_at(module, run->address + 1);
	if (!is_signal_row(next)) {
		free(next);
		return row;
	}
	free(row);
	run->address++;
	return next;
}

static bool reads_unknown_register(const struct frame_state *frame, const struct column *column)
{
	for (const Dwarf_Op *op = column->ops; op && op < column->ops + column->count; op++) {
		uint64_t reg;

		if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			reg = op->atom - DW_OP_breg0;
		else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
			reg = op->number;
		else
			continue;
		if (reg >= REG_LIMIT || !regset_has(&frame->known, (unsigned int)reg))
			return true;
	}
	return false;
}

/* Works out why libdwfl found no caller, since libdwfl gives no reason. */
static enum dws_stop diagnose(const struct dwfl_step *run, Dwarf_Frame *row,
			      const struct column *ra)
{
	const struct frame_state *frame = run->step->frame;
	const struct arch_reg *link = arch_reg_by_role(frame->arch, ROLE_RETURN_ADDRESS);
	struct column cfa;

	if (!read_cfa(row, &cfa))
		return DWS_STOP_BAD_FRAME;
	if (reads_unknown_register(frame, &cfa) || reads_unknown_register(frame, ra) ||
	    (is_same_value(ra) && link && !state_knows(frame, link)))
		return DWS_STOP_NO_REGISTER;
	return run->past_stack ? DWS_STOP_STACK_END : DWS_STOP_BAD_FRAME;
}

/*
 * Whether @branch goes backwards within its own expression. One that goes further back, as in
 * ppc64's vDSO, is harmless because libdwfl refuses it. The expression starts at offset -1, where
 * libdw inserts the push of the CFA.
 */
static bool may_loop(const Dwarf_Op *branch)
{
	const int64_t length = 3, distance = (int16_t)branch->number;

	return distance < 0 && (int64_t)branch->offset + length + distance >= -1;
}

static bool dwfl_evaluates(uint8_t atom)
{
	switch (atom) {
	case DW_OP_addr:
	case DW_OP_deref:
	case DW_OP_const1u ... DW_OP_rot:
	case DW_OP_abs ... DW_OP_regx:
	case DW_OP_bregx:
	case DW_OP_deref_size:
	case DW_OP_nop:
	case DW_OP_call_frame_cfa:
	case DW_OP_stack_value:
		return true;
	default:
		return false;
	}
}

/*
 * libdwfl traps on the lowest number divided by -1, and follows a null pointer when the CFA's
 * expression has DW_OP_deref_size. It leaks its stack when it gives up after too many steps, or at
 * an operation that it does not know.
 */
static bool is_harmful(const struct column *column, bool of_cfa)
{
	bool branches = false;

	if (column->count > DWFL_MAX_STEPS)
		return true;
	for (size_t i = 0; i < column->count; i++) {
		const Dwarf_Op *op = &column->ops[i];
		bool is_branch = op->atom == DW_OP_skip || op->atom == DW_OP_bra;
		bool after_literal =
			i && !branches && op[-1].atom >= DW_OP_lit0 && op[-1].atom <= DW_OP_lit31;

		if ((op->atom == DW_OP_div && !after_literal) || (is_branch && may_loop(op)) ||
		    (of_cfa && op->atom == DW_OP_deref_size) || !dwfl_evaluates(op->atom))
			return true;
		branches |= is_branch;
	}
	return false;
}

/* libdwfl evaluates every column, even those of registers that we do not follow. */
static bool row_harms_dwfl(const struct frame_abi *abi, Dwarf_Frame *row)
{
	struct column column;

	if (dwarf_frame_info(row, NULL, NULL, NULL) > MAX_RETURN_COLUMN)
		return true;
	for (int number = 0; number < (int)abi->arch->frame_regs; number++)
		if (read_column(row, number, &column) && is_harmful(&column, false))
			return true;
	return read_cfa(row, &column) && is_harmful(&column, true);
}

bool step_with_dwfl(struct step *step)
{
	struct dwfl_step run = { .step = step, .address = step->place.address };
	cleanup_free Dwarf_Frame *row = find_row(&run);
	struct column ra;

	if (!row)
		return step_stops(step, DWS_STOP_NO_CFI);
	if (!read_column(row, dwarf_frame_info(row, NULL, NULL, &step->is_signal), &ra))
		return step_stops(step, DWS_STOP_BAD_FRAME);
	if (is_undefined(&ra))
		return step_stops(step, DWS_STOP_OUTERMOST);
	if (row_harms_dwfl(step->abi, row))
		return step_stops(step, DWS_STOP_BAD_FRAME);
	run_dwfl(&run);
	/* libdwfl takes any PC of 0 for the end of the stack, and does not say so. */
	if (run.frames < 2 && row_returns_to_zero(step, row))
		return step_by_row(step, row);
	unbias_sp(step, row);
	if (run.frames < 2 ||
	    !state_knows(step->caller, arch_reg_by_role(step->frame->arch, ROLE_SP)))
		return step_stops(step, diagnose(&run, row, &ra));
	if (!step->is_signal)
		keep_callee_saved(step, row);
	return true;
}
