/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What an unwinder knows in one frame: some of the registers, and the sampled stack bytes. */
#ifndef LIB_UNWIND_STATE_H
#define LIB_UNWIND_STATE_H

#include <byteswap.h>
#include <elfutils/libdwfl.h>
#include <string.h>

#include "lib/regs/regs.h"
#include "util/bytes.h"

/* What each step needs of an ABI's register table. A register that it lacks is REG_NONE. */
struct frame_abi {
	const struct arch *arch;
	uint64_t word_mask;
	uint64_t code_mask; /* clears the mode bits of a return address */
	reg_t sp, fp, link, pc;
	int link_column; /* its number in CFI; or -1 */
	uint8_t slot_size;
	uint8_t pushed_by_call; /* bytes */
	uint8_t reg_count;
	struct regset callee_saved;
	reg_t regs[REG_LIMIT]; /* those that a frame holds */
};

void frame_abi_init(struct frame_abi *abi, const struct arch *arch);

/* Where the samples of one ABI and mask have each register. */
struct sample_plan {
	struct frame_abi abi;
	uint64_t mask;
	struct regset known;
	uint8_t count;
	struct pick {
		uint8_t index;
		uint8_t unused_bits;
		reg_t reg;
	} picks[64], pc; /* the PC's @reg is REG_NONE if it was not sampled */
};

/* @regs came from regs_in(). */
void sample_plan_init(struct sample_plan *plan, const struct dws_regs *regs);

struct frame_state {
	const struct arch *arch;
	uint64_t pc;
	bool exact;	     /* @pc is not a return address. */
	struct regset known; /* by DWARF number, like @values */
	uint64_t values[REG_LIMIT];
};

static inline bool state_knows(const struct frame_state *state, const struct arch_reg *reg)
{
	return reg->dwarf != NO_NUMBER && regset_has(&state->known, (unsigned int)reg->dwarf);
}

/* Ignores a register that libdwfl's frames do not hold. */
void state_set(struct frame_state *state, const struct arch_reg *reg, uint64_t value);
void state_forget(struct frame_state *state, reg_t reg);

/* The innermost frame. False if the PC was not sampled. */
must_check bool state_from_sample(struct frame_state *state, const struct sample_plan *plan,
				  const struct dws_regs *regs);
/* From inside set_initial_registers: starts libdwfl at @pc, with the known registers only. */
must_check bool state_to_dwfl(const struct frame_state *state, uint64_t pc, Dwfl_Thread *thread);

struct stack {
	const uint8_t *bytes;
	size_t size;
	uint64_t address; /* of the first byte */
	uint8_t slot_size;
	bool big_endian;
};

static inline bool stack_is_native(const struct stack *stack)
{
	return stack->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* Reads one saved register. False if any of it lies outside the sample. */
must_check static inline bool stack_read(const struct stack *stack, uint64_t address,
					 uint64_t *value)
{
	bool foreign = !stack_is_native(stack);
	uint64_t offset = address - stack->address;
	uint32_t half;

	if (offset >= stack->size || stack->size - offset < stack->slot_size)
		return false;
	if (stack->slot_size == sizeof(*value)) {
		memcpy(value, stack->bytes + offset, sizeof(*value));
		*value = foreign ? bswap_64(*value) : *value;
	} else {
		memcpy(&half, stack->bytes + offset, sizeof(half));
		*value = foreign ? bswap_32(half) : half;
	}
	return true;
}

#endif
