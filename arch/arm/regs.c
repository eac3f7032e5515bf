// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of 32-bit arm, by the AAPCS and its DWARF supplement. */
#include "arch/arm/code.h"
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

/* The number of a system call goes to r7: by mov in A32, and by mov.w or movs in Thumb. */
#define CALL_A32(number) number "\x70\xa0\xe3\x00\x00\x00\xef"
#define CALL_WIDE(number) "\x4f\xf0" number "\x07\x00\xdf"
#define CALL_NARROW(number) number "\x27\x00\xdf"
#define NR_EXIT "\x01"
#define NR_SIGRETURN "\x77"
#define NR_RT_SIGRETURN "\xad"

/*
 * The offset of the saved registers: ucontext_t up to uc_mcontext, and then three words about the
 * fault. An rt frame has a siginfo_t before that.
 */
#define PLAIN_FRAME (20 + 12)
#define RT_FRAME (128 + 20 + 12)

static const struct saved_regs sigcontext[] = { { 0, 0, 16 }, {} };

static const struct trampoline trampolines[] = {
	SIGRETURN(CALL_A32(NR_SIGRETURN), 4, PLAIN_FRAME, sigcontext),
	SIGRETURN(CALL_WIDE(NR_SIGRETURN), 4, PLAIN_FRAME, sigcontext),
	SIGRETURN(CALL_NARROW(NR_SIGRETURN), 2, PLAIN_FRAME, sigcontext),
	SIGRETURN(CALL_A32(NR_RT_SIGRETURN), 4, RT_FRAME, sigcontext),
	SIGRETURN(CALL_WIDE(NR_RT_SIGRETURN), 4, RT_FRAME, sigcontext),
	SIGRETURN(CALL_NARROW(NR_RT_SIGRETURN), 2, RT_FRAME, sigcontext),
	/* .ARM.exidx does not tell clone()'s thread exit from any function without an entry. */
	ORIGIN(EXIT, CALL_A32(NR_EXIT)),
	ORIGIN(EXIT, CALL_WIDE(NR_EXIT)),
	/* glibc's makecontext(): movs r0, r4; bne */
	ORIGIN(PLANTED, "\x04\x00\xb0\xe1\0\0\0\x1a", .any = 0x70),
	{},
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
		.code = &arm_code,
		.mode_frame_pointer = 7,
		.frame_record = RECORD_AT_FP,
		.exidx_type = PT_ARM_EXIDX,
		.trampolines = trampolines,
	},
	{},
};
