// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of arm64, by AAPCS64 and its DWARF supplement. */
#include "arch/arm64/code.h"
#include "arch/table.h"

#define X(n, ...) REG("x" #n, n, n, 64, __VA_ARGS__)
#define X_SCRATCH(n) X(n, SCRATCH)
#define X_SAVED(n) X(n, SAVED)
#define V(n) REG("v" #n, NONE, 64 + (n), 128)
#define V_SAVED(n) REG("v" #n, NONE, 64 + (n), 128, SAVED_FLOAT)

static const struct arch_reg arm64_regs[] = {
	X(0, ARG(1), RESULT(1)),
	X(1, ARG(2), RESULT(2)),
	X(2, ARG(3)),
	X(3, ARG(4)),
	X(4, ARG(5)),
	X(5, ARG(6)),
	X(6, ARG(7)),
	X(7, ARG(8)),
	ROWS(X_SCRATCH, 8, 9, 10, 11, 12, 13, 14, 15),
	ROWS(X_SCRATCH, 16, 17, 18),
	ROWS(X_SAVED, 19, 20, 21, 22, 23),
	ROWS(X_SAVED, 24, 25, 26, 27, 28),
	X(29, FP, ALIAS("fp")),
	X(30, LINK, ALIAS("lr")),
	REG("sp", 31, 31, 64, SP),
	REG("pc", 32, 32, 64, PC),
	/* The SVE vector length, which the CFA of a frame with SVE locals depends on. */
	REG("vg", 46, 46, 64, .roles = ROLE_CALLEE_SAVED),
	ROWS(V, 0, 1, 2, 3, 4, 5, 6, 7),
	ROWS(V_SAVED, 8, 9, 10, 11, 12, 13, 14, 15),
	ROWS_16_TO_31(V),
};

/*
 * mov x8, #__NR_rt_sigreturn; svc #0. Instructions are little-endian on every arm64. The registers
 * follow siginfo_t, ucontext_t up to uc_mcontext, and the fault address.
 */
static const struct trampoline trampolines[] = {
	{ { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 }, 8, 4, { { 128 + 176 + 8, 0, 33 } } },
	{},
};

const struct arch arm64_abis[] = {
	{
		.name = "arm64",
		ALIASES("aarch64", "aarch64_be"),
		.machine = EM_AARCH64,
		.word_size = 8,
		REGS(arm64_regs),
		.compat = "arm",
		.optional = BIT_ULL(46),
		.frame_regs = 97,
		.code = &arm64_code,
		.signed_above = 36,
		.frame_record = RECORD_ANYWHERE,
		.trampolines = trampolines,
	},
	{},
};
