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
#define CALL_A32(number) { (number), 0x70, 0xa0, 0xe3, 0x00, 0x00, 0x00, 0xef }, 8, 4
#define CALL_WIDE(number) { 0x4f, 0xf0, (number), 0x07, 0x00, 0xdf }, 6, 4
#define CALL_NARROW(number) { (number), 0x27, 0x00, 0xdf }, 4, 2
#define NR_EXIT 1
#define NR_SIGRETURN 119
#define NR_RT_SIGRETURN 173

/* Past ucontext_t up to uc_mcontext, and three words about the fault. siginfo_t may come first. */
#define PLAIN_FRAME { 20 + 12, 0, 16 }
#define RT_FRAME { 128 + 20 + 12, 0, 16 }

/* In .ARM.exidx, clone()'s end of a thread looks like any function that has no entry. */
static const struct trampoline trampolines[] = {
	{ CALL_A32(NR_SIGRETURN), { PLAIN_FRAME } },
	{ CALL_WIDE(NR_SIGRETURN), { PLAIN_FRAME } },
	{ CALL_NARROW(NR_SIGRETURN), { PLAIN_FRAME } },
	{ CALL_A32(NR_RT_SIGRETURN), { RT_FRAME } },
	{ CALL_WIDE(NR_RT_SIGRETURN), { RT_FRAME } },
	{ CALL_NARROW(NR_RT_SIGRETURN), { RT_FRAME } },
	{ CALL_A32(NR_EXIT), {} },
	{ CALL_WIDE(NR_EXIT), {} },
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
