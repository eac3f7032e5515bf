/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Makes a decoded routine and its graph from a text, for a machine that has arm64's registers and
 * the neutral operations of arch/insn.h as its instructions.
 *
 * Semicolons separate the instructions, which are numbered from 0. "3x" before one repeats it. An
 * instruction is any number of operations and other words:
 *
 *   x1 = load4 x0+x2*4+8      [DST =] KIND[SIZE] [SRC,] SUM, with the registers xN, dN and t0
 *   float, vector, stack      say more of the last operation, as do "maybe" and "field SHIFT BITS"
 *   beq 3, cbz x1 3, jump x1  the flow, as are bne, bhi, cbnz, call, return, trap and "switch 3,4"
 *   nop, pad, slow            no operation: a nop, a trap that pads, and any other instruction
 *   flags, clobber x1         other effects, as are the conversions "from-int d0" and "to-int d0"
 *   if 2                      a predicate: 2 means equal, and 3 is its opposite
 *   gap, entry, here          no code of the routine, its entry, and the step that a row asks about
 *   fixup 3, replaces 3       a kernel's hidden edge, and an alternative for another instruction
 *   function f, label f       a symbol
 *   tails                     The machine's calls have tails.
 */
#ifndef CASES_UNIT_SUPPORT_PROGRAMS_H
#define CASES_UNIT_SUPPORT_PROGRAMS_H

#include <stdio.h>

#include "cases/unit/unit.h"
#include "lib/code/code.h"

#define PROGRAM_START 0x1000
#define PROGRAM_INSN_SIZE 4

static inline unsigned int insn_number(uint64_t pc)
{
	return (unsigned int)(pc - PROGRAM_START) / PROGRAM_INSN_SIZE;
}

struct program_row {
	const char *program, *answer;
};

/* Writes an answer as words that each start with a space. @here is the last step by default. */
typedef void program_question(struct code *code, const struct step *here, FILE *answer);
void check_program_rows(program_question *question, const struct program_row *rows, size_t count);
#define check_programs(question, rows) check_program_rows(question, rows, ARRAY_SIZE(rows))

#endif
