// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of 32-bit arm, by the AAPCS and its DWARF supplement. */
#include "arch/table.h"

#define R(n, ...) REG("r" #n, n, n, 32, __VA_ARGS__)
#define R_SAVED(n) R(n, SAVED)
#define D(n) REG("d" #n, NONE, 256 + (n), 64)
#define D_SAVED(n) REG("d" #n, NONE, 256 + (n), 64, SAVED_FLOAT)

static const struct arch_reg arm_regs[] = {
	R(0, ARG(1), RESULT(1)),
	R(1, ARG(2), RESULT(2)),
	R(2, ARG(3)),
	R(3, ARG(4)),
	ROWS(R_SAVED, 4, 5, 6, 7, 8, 9, 10),
	R(11, FP, ALIAS("fp")),
	R(12, SCRATCH, ALIAS("ip")),
	REG("sp", 13, 13, 32, SP, ALIAS("r13")),
	REG("lr", 14, 14, 32, LINK, ALIAS("r14")),
	REG("pc", 15, 15, 32, PC, ALIAS("r15")),
	ROWS(D, 0, 1, 2, 3, 4, 5, 6, 7),
	ROWS(D_SAVED, 8, 9, 10, 11, 12, 13, 14, 15),
	ROWS_16_TO_31(D),
};

const struct arch arm_abis[] = {
	{
		.name = "arm",
		ALIASES("armhf", "armel", "armv7", "armv7l", "arm32"),
		.machine = EM_ARM,
		.word_size = 4,
		REGS(arm_regs),
		.frame_regs = 16,
		.mode_bits = 1,
	},
	{},
};
