// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of LoongArch. perf's register 0 is the PC, and DWARF's is the zero register. */
#include "arch/table.h"

#define R(name, n, ...) REG(name, n, n, WORD, ALIAS("r" #n), __VA_ARGS__)
#define F(n) REG("f" #n, NONE, 32 + (n), 64)
#define F_SAVED(n) REG("f" #n, NONE, 32 + (n), 64, SAVED_FLOAT)

/* clang-format off */
#define REGISTERS \
	REG("pc", 0, NONE, WORD, PC), \
	R("ra", 1, LINK), \
	R("tp", 2, FIXED), \
	R("sp", 3, SP), \
	R("a0", 4, ARG(1), RESULT(1)), \
	R("a1", 5, ARG(2), RESULT(2)), \
	R("a2", 6, ARG(3)), \
	R("a3", 7, ARG(4)), \
	R("a4", 8, ARG(5)), \
	R("a5", 9, ARG(6)), \
	R("a6", 10, ARG(7)), \
	R("a7", 11, ARG(8)), \
	R("t0", 12, SCRATCH), \
	R("t1", 13, SCRATCH), \
	R("t2", 14, SCRATCH), \
	R("t3", 15, SCRATCH), \
	R("t4", 16, SCRATCH), \
	R("t5", 17, SCRATCH), \
	R("t6", 18, SCRATCH), \
	R("t7", 19, SCRATCH), \
	R("t8", 20, SCRATCH), \
	R("u0", 21, FIXED), \
	R("fp", 22, FP), \
	R("s0", 23, SAVED), \
	R("s1", 24, SAVED), \
	R("s2", 25, SAVED), \
	R("s3", 26, SAVED), \
	R("s4", 27, SAVED), \
	R("s5", 28, SAVED), \
	R("s6", 29, SAVED), \
	R("s7", 30, SAVED), \
	R("s8", 31, SAVED), \
	REG("zero", NONE, 0, WORD, ALIAS("r0")), \
	ROWS_0_TO_15(F), \
	ROWS(F, 16, 17, 18, 19, 20, 21, 22, 23), \
	ROWS(F_SAVED, 24, 25, 26, 27, 28, 29, 30, 31)
/* clang-format on */

#define WORD 64
static const struct arch_reg la64_regs[] = { REGISTERS };
#undef WORD

#define WORD 32
static const struct arch_reg la32_regs[] = { REGISTERS };
#undef WORD

/* The PC, and then all registers from the one that is always zero. */
static const struct saved_regs sigcontext[] = { { 0, 0, 1 }, { 16, 1, 31 }, {} };

/*
 * li.w a7, __NR_rt_sigreturn; syscall 0. The saved registers follow siginfo_t, and ucontext_t up to
 * uc_mcontext.
 */
static const struct trampoline la64_trampolines[] = {
	SIGRETURN("\x0b\x2c\x82\x03\x00\x00\x2b\x00", 4, 128 + 176, sigcontext),
	{},
};

const struct arch loongarch_abis[] = {
	{
		.name = "loongarch64",
		ALIASES("loongarch", "loong64"),
		.machine = EM_LOONGARCH,
		.word_size = 8,
		REGS(la64_regs),
		.compat = "loongarch32",
		.frame_regs = 74,
		.frame_record = RECORD_BELOW_FP,
		.trampolines = la64_trampolines,
	},
	{
		.name = "loongarch32",
		.machine = EM_LOONGARCH,
		.word_size = 4,
		REGS(la32_regs),
		.frame_regs = 74,
		.frame_record = RECORD_BELOW_FP,
	},
	{},
};
