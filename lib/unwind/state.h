/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What an unwinder knows in one frame: some of the registers, and the sampled stack bytes. */
#ifndef LIB_UNWIND_STATE_H
#define LIB_UNWIND_STATE_H

#include <elfutils/libdwfl.h>

#include "lib/regs/regs.h"

struct frame_state {
	const struct arch *arch;
	uint64_t pc;
	bool exact;	     /* @pc is no return address */
	struct regset known; /* by DWARF number, like @values */
	uint64_t values[REG_LIMIT];
};

static inline bool state_knows(const struct frame_state *state, const struct arch_reg *reg)
{
	return reg->dwarf != NO_NUMBER && regset_has(&state->known, (unsigned int)reg->dwarf);
}

/* Drops a register that is not in libdwfl's frame. */
void state_set(struct frame_state *state, const struct arch_reg *reg, uint64_t value);
void state_forget(struct frame_state *state, const struct arch_reg *reg);
/* Also sets the PC's DWARF register, which the CFI of a PLT reads. */
void state_set_pc(struct frame_state *state, uint64_t pc);

/* The innermost frame. @regs came from regs_in(). False if the PC was not sampled. */
must_check bool state_from_sample(struct frame_state *state, const struct dws_regs *regs);
/* From inside set_initial_registers: starts libdwfl at @pc, with the known registers only. */
must_check bool state_to_dwfl(const struct frame_state *state, uint64_t pc, Dwfl_Thread *thread);

struct stack {
	const uint8_t *bytes;
	size_t size;
	uint64_t address; /* of the first byte */
	uint8_t slot_size;
	bool big_endian;
};

/* Reads one saved register. False if any of it lies outside the sample. */
must_check bool stack_read(const struct stack *stack, uint64_t address, uint64_t *value);

#endif
