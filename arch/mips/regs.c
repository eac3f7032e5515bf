// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of MIPS. perf's register 0 is the PC, and DWARF's is the zero register. */
#include "arch/table.h"

#define R(n, ...) REG("r" #n, n, n, WORD, __VA_ARGS__)
#define R_SCRATCH(n) R(n, SCRATCH)
#define R_SAVED(n) R(n, SAVED)
#define F(n) REG("f" #n, NONE, 32 + (n), WORD)

/* The ABIs differ in r8 to r11, and in whether a call preserves gp. */
/* clang-format off */
#define UP_TO_R7 \
	REG("pc", 0, NONE, WORD, PC), \
	R(1, SCRATCH, ALIAS("at")), \
	R(2, SCRATCH, RESULT(1), ALIAS("v0")), \
	R(3, SCRATCH, RESULT(2), ALIAS("v1")), \
	R(4, ARG(1), ALIAS("a0")), \
	R(5, ARG(2), ALIAS("a1")), \
	R(6, ARG(3), ALIAS("a2")), \
	R(7, ARG(4), ALIAS("a3"))

#define FROM_R12(gp_role) \
	ROWS(R_SCRATCH, 12, 13, 14, 15), \
	ROWS(R_SAVED, 16, 17, 18, 19, 20, 21, 22, 23), \
	ROWS(R_SCRATCH, 24, 25, 26, 27), \
	R(28, gp_role, ALIAS("gp")), \
	R(29, SP, ALIAS("sp")), \
	R(30, FP, ALIAS("fp")), \
	R(31, LINK, ALIAS("ra")), \
	REG("r0", NONE, 0, WORD, ALIAS("zero")), \
	ROWS_0_TO_15(F), \
	ROWS_16_TO_31(F)
/* clang-format on */

#define WORD 64
static const struct arch_reg n64_regs[] = {
	UP_TO_R7, R(8, ARG(5)), R(9, ARG(6)), R(10, ARG(7)), R(11, ARG(8)), FROM_R12(SAVED),
};
#undef WORD

#define WORD 32
static const struct arch_reg o32_regs[] = {
	UP_TO_R7,
	ROWS(R_SCRATCH, 8, 9, 10, 11),
	FROM_R12(SCRATCH),
};
#undef WORD

/* The kernel takes k0 and k1 in a mask, but warns and gives 0 for them. */
#define K0_AND_K1 MASK_BITS(26, 27)

const struct arch mips_abis[] = {
	{
		.name = "mips64",
		ALIASES("mips64el"),
		.machine = EM_MIPS,
		.word_size = 8,
		REGS(n64_regs),
		.compat = "mips",
		.optional = K0_AND_K1,
		.frame_regs = 71,
	},
	{
		.name = "mips",
		ALIASES("mipsel", "mips32"),
		.machine = EM_MIPS,
		.word_size = 4,
		.elf_flags_mask = EF_MIPS_ABI2,
		REGS(o32_regs),
		.optional = K0_AND_K1,
		.frame_regs = 71,
	},
	{
		.name = "mipsn32",
		ALIASES("mipsn32el"),
		.machine = EM_MIPS,
		.word_size = 4,
		.elf_flags = EF_MIPS_ABI2,
		.elf_flags_mask = EF_MIPS_ABI2,
		REGS(n64_regs),
		.optional = K0_AND_K1,
		.frame_regs = 71,
	},
	{},
};
