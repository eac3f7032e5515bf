// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The registers of C-SKY. perf numbers them as struct pt_regs does, which the two ABIs fill
 * differently.
 */
#include "arch/table.h"

#define R(n, perf, perf_name, ...) REG("r" #n, perf, n, 32, ALIAS(perf_name), __VA_ARGS__)

static const struct arch_reg v2_regs[] = {
	REG("tls", 0, 31, 32, FIXED, ALIAS("r31")),
	REG("lr", 1, 15, 32, LINK, ALIAS("r15")),
	REG("pc", 2, 32, 32, PC),
	REG("sr", 3, NONE, 32),
	REG("sp", 4, 14, 32, SP, ALIAS("r14")),
	REG("orig_a0", 5, NONE, 32),
	R(0, 6, "a0", ARG(1), RESULT(1)),
	R(1, 7, "a1", ARG(2), RESULT(2)),
	R(2, 8, "a2", ARG(3)),
	R(3, 9, "a3", ARG(4)),
	R(4, 10, "regs0", SAVED),
	R(5, 11, "regs1", SAVED),
	R(6, 12, "regs2", SAVED),
	R(7, 13, "regs3", SAVED),
	R(8, 14, "regs4", FP),
	R(9, 15, "regs5", SAVED),
	R(10, 16, "regs6", SAVED),
	R(11, 17, "regs7", SAVED),
	R(12, 18, "regs8", SCRATCH),
	R(13, 19, "regs9", SCRATCH),
	R(16, 20, "exregs0", SAVED),
	R(17, 21, "exregs1", SAVED),
	R(18, 22, "exregs2", SCRATCH),
	R(19, 23, "exregs3", SCRATCH),
	R(20, 24, "exregs4", SCRATCH),
	R(21, 25, "exregs5", SCRATCH),
	R(22, 26, "exregs6", SCRATCH),
	R(23, 27, "exregs7", SCRATCH),
	R(24, 28, "exregs8", SCRATCH),
	R(25, 29, "exregs9", SCRATCH),
	R(26, 30, "exregs10", FIXED),
	R(27, 31, "exregs11", FIXED),
	R(28, 32, "exregs12", FIXED),
	R(29, 33, "exregs13", FIXED),
	R(30, 34, "exregs14", FIXED),
	REG("hi", 35, 36, 32),
	REG("lo", 36, 37, 32),
	REG("dcsr", 37, NONE, 32),
};

static const struct arch_reg v1_regs[] = {
	REG("tls", 0, NONE, 32),
	REG("lr", 1, 15, 32, LINK, ALIAS("r15")),
	REG("pc", 2, NONE, 32, PC),
	REG("sr", 3, NONE, 32),
	REG("sp", 4, 0, 32, SP, ALIAS("r0")),
	REG("orig_a0", 5, NONE, 32),
	R(2, 6, "a0", ARG(1), RESULT(1)),
	R(3, 7, "a1", ARG(2), RESULT(2)),
	R(4, 8, "a2", ARG(3)),
	R(5, 9, "a3", ARG(4)),
	R(6, 10, "regs0", ARG(5)),
	R(7, 11, "regs1", ARG(6)),
	R(8, 12, "regs2", FP),
	R(9, 13, "regs3", SAVED),
	R(10, 14, "regs4", SAVED),
	R(11, 15, "regs5", SAVED),
	R(12, 16, "regs6", SAVED),
	R(13, 17, "regs7", SAVED),
	R(14, 18, "regs8", SAVED),
	R(1, 19, "regs9", SCRATCH),
};

const struct arch csky_abis[] = {
	{
		.name = "csky",
		ALIASES("cskyv2"),
		.machine = EM_CSKY,
		.word_size = 4,
		.elf_flags = EF_CSKY_ABIV2,
		.elf_flags_mask = EF_CSKY_ABIV2,
		REGS(v2_regs),
		.frame_regs = 38,
	},
	{
		.name = "cskyv1",
		.machine = EM_CSKY,
		.word_size = 4,
		.elf_flags_mask = EF_CSKY_ABIV2,
		REGS(v1_regs),
		.frame_regs = 38,
	},
	{},
};
