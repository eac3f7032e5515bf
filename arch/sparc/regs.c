// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of SPARC, as a caller sees its window. Its kernel samples none of them. */
#include "arch/table.h"

#define GLOBAL(n) REG("g" #n, NONE, n, WORD, SCRATCH)
#define OUT(n, ...) REG("o" #n, NONE, 8 + (n), WORD, __VA_ARGS__)
#define LOCAL(n) REG("l" #n, NONE, 16 + (n), WORD, SAVED)
#define IN(n) REG("i" #n, NONE, 24 + (n), WORD, SAVED)

/* clang-format off */
#define REGISTERS \
	ROWS(GLOBAL, 0, 1, 2, 3, 4, 5, 6, 7), \
	OUT(0, ARG(1), RESULT(1)), \
	OUT(1, ARG(2), RESULT(2)), \
	OUT(2, ARG(3)), \
	OUT(3, ARG(4)), \
	OUT(4, ARG(5)), \
	OUT(5, ARG(6)), \
	OUT(6, SP, ALIAS("sp")), \
	OUT(7, LINK), \
	ROWS(LOCAL, 0, 1, 2, 3, 4, 5, 6, 7), \
	ROWS(IN, 0, 1, 2, 3, 4, 5), \
	REG("i6", NONE, 30, WORD, FP, ALIAS("fp")), \
	IN(7)
/* clang-format on */

#define WORD 64
static const struct arch_reg v9_regs[] = { REGISTERS };
#undef WORD

#define WORD 32
static const struct arch_reg v8_regs[] = { REGISTERS };
#undef WORD

const struct arch sparc_abis[] = {
	{
		.name = "sparc64",
		ALIASES("sparcv9"),
		.machine = EM_SPARCV9,
		.word_size = 8,
		REGS(v9_regs),
		.frame_regs = 103,
	},
	{
		.name = "sparc",
		ALIASES("sparc32"),
		.machine = EM_SPARC,
		.word_size = 4,
		REGS(v8_regs),
		.frame_regs = 103,
	},
	{
		.name = "sparc32plus",
		ALIASES("sparcv8plus"),
		.machine = EM_SPARC32PLUS,
		.word_size = 4,
		REGS(v8_regs),
		.frame_regs = 103,
	},
	{},
};
