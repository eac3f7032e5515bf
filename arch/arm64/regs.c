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

static const struct saved_regs sigcontext[] = { { 0, 0, 33 }, {} };

/* Instructions are little-endian on every arm64. */
#define SVC "\x01\x00\x00\xd4"
#define MOV_X0_X19 "\xe0\x03\x13\xaa"
#define MOV_X0_0 "\x00\x00\x80\xd2"

static const struct trampoline trampolines[] = {
	/*
	 * mov x8, #__NR_rt_sigreturn. The saved registers follow siginfo_t, the head of ucontext_t
	 * and the fault address.
	 */
	SIGRETURN("\x68\x11\x80\xd2" SVC, 4, 128 + 176 + 8, sigcontext),
	/* clone(): mov x8, #__NR_exit */
	ORIGIN(EXIT, "\xa8\x0b\x80\xd2" SVC),
	/* glibc's makecontext(): perhaps a nop or bti, then mov x0, x19; cbnz */
	ORIGIN(PLANTED, MOV_X0_X19 "\0\0\0\xb5", .any = 0x70),
	ORIGIN(PLANTED, "\0\0\x03\xd5" MOV_X0_X19, .any = 0x03),
	/* Boost.Context: mov x0, #0; bl, forward or back */
	ORIGIN(PLANTED, MOV_X0_0 "\0\0\0\x94", .any = 0x70),
	ORIGIN(PLANTED, MOV_X0_0 "\0\0\0\x97", .any = 0x70),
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
