/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The registers that the analysis follows. Each has a cell: a small number that stands for it in
 * the operations of a decoded routine, and that indexes the state of the dataflow.
 */
#ifndef LIB_CODE_REGISTERS_H
#define LIB_CODE_REGISTERS_H

#include "arch/arch.h"
#include "lib/dwarf/language.h"
#include "util/macros.h"

#define MAX_REGISTER_CELLS 40
#define CELL_TEMP0 252
#define CELL_TEMP1 253
#define CELL_OTHER 254 /* a register that we do not follow */
#define CELL_NONE REG_NONE

#define MAX_ARGUMENTS 8

struct registers {
	uint8_t count;
	uint8_t sp, frame_pointer;
	uint8_t arguments[MAX_ARGUMENTS], argument_count;
	uint8_t results[2];
	uint8_t entry_cfa_offset, cfa_bias; /* as in arch.h, for the routine's language */
	uint64_t caller_saved;
	uint64_t preserved;   /* saved before they are changed; includes the link register */
	uint8_t cell_of[256]; /* by reg_t */
	const char *names[MAX_REGISTER_CELLS];
};

void registers_init(struct registers *regs, const struct arch *arch,
		    const struct language *language);

/* The bit of a register's cell in a set of cells; 0 for any other cell. */
static inline uint64_t bit_of_cell(uint8_t cell)
{
	return cell < MAX_REGISTER_CELLS ? BIT_ULL(cell) : 0;
}

#endif
