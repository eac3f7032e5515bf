// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of RISC-V. perf's register 0 is the PC, and DWARF's is the zero register. */
#include "arch/riscv/code.h"
#include "arch/table.h"

#define R(name, n, ...) REG(name, n, n, WORD, ALIAS("x" #n), __VA_ARGS__)
#define F(n) REG("f" #n, NONE, 32 + (n), 64)
#define F_SAVED(n) REG("f" #n, NONE, 32 + (n), 64, SAVED_FLOAT)

/* clang-format off */
#define REGISTERS \
	REG("pc", 0, NONE, WORD, PC), \
	R("ra", 1, LINK), \
	R("sp", 2, SP), \
	R("gp", 3, FIXED), \
	R("tp", 4, FIXED), \
	R("t0", 5, SCRATCH), \
	R("t1", 6, SCRATCH), \
	R("t2", 7, SCRATCH), \
	R("s0", 8, FP), \
	R("s1", 9, SAVED), \
	R("a0", 10, ARG(1), RESULT(1)), \
	R("a1", 11, ARG(2), RESULT(2)), \
	R("a2", 12, ARG(3)), \
	R("a3", 13, ARG(4)), \
	R("a4", 14, ARG(5)), \
	R("a5", 15, ARG(6)), \
	R("a6", 16, ARG(7)), \
	R("a7", 17, ARG(8)), \
	R("s2", 18, SAVED), \
	R("s3", 19, SAVED), \
	R("s4", 20, SAVED), \
	R("s5", 21, SAVED), \
	R("s6", 22, SAVED), \
	R("s7", 23, SAVED), \
	R("s8", 24, SAVED), \
	R("s9", 25, SAVED), \
	R("s10", 26, SAVED), \
	R("s11", 27, SAVED), \
	R("t3", 28, SCRATCH), \
	R("t4", 29, SCRATCH), \
	R("t5", 30, SCRATCH), \
	R("t6", 31, SCRATCH), \
	REG("zero", NONE, 0, WORD, ALIAS("x0")), \
	ROWS(F, 0, 1, 2, 3, 4, 5, 6, 7), \
	ROWS(F_SAVED, 8, 9), \
	ROWS(F, 10, 11, 12, 13, 14, 15, 16, 17), \
	ROWS(F_SAVED, 18, 19, 20, 21, 22, 23, 24, 25), \
	ROWS(F_SAVED, 26, 27), \
	ROWS(F, 28, 29, 30, 31)
/* clang-format on */

#define WORD 64
static const struct arch_reg rv64_regs[] = { REGISTERS };
#undef WORD

#define WORD 32
static const struct arch_reg rv32_regs[] = { REGISTERS };
#undef WORD

static const struct saved_regs sigcontext[] = { { 0, 0, 32 }, {} };

/* li a7, NUMBER; ecall */
#define RT_SIGRETURN "\x93\x08\xb0\x08\x73\x00\x00\x00"
#define EXIT_THREAD "\x93\x08\xd0\x05\x73\x00\x00\x00"

/*
 * The vDSO's CFI names no register. The saved registers follow siginfo_t, and ucontext_t up to
 * uc_mcontext.
 */
static const struct trampoline rv64_trampolines[] = {
	SIGRETURN(RT_SIGRETURN, 4, 128 + 176, sigcontext),
	ORIGIN(EXIT, EXIT_THREAD),
	{},
};

static const struct trampoline rv32_trampolines[] = {
	SIGRETURN(RT_SIGRETURN, 4, 128 + 160, sigcontext),
	ORIGIN(EXIT, EXIT_THREAD),
	{},
};

const struct arch riscv_abis[] = {
	{
		.name = "riscv64",
		ALIASES("riscv", "rv64"),
		.machine = EM_RISCV,
		.word_size = 8,
		REGS(rv64_regs),
		.compat = "riscv32",
		.code = &riscv64_code,
		.frame_regs = 66,
		.frame_record = RECORD_BELOW_FP,
		.trampolines = rv64_trampolines,
	},
	{
		.name = "riscv32",
		ALIASES("rv32"),
		.machine = EM_RISCV,
		.word_size = 4,
		REGS(rv32_regs),
		.frame_regs = 66,
		.frame_record = RECORD_BELOW_FP,
		.trampolines = rv32_trampolines,
	},
	{},
};
