// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The registers of s390. DWARF numbers the floating-point registers out of order, and the PSW
 * beyond libdwfl's frame.
 */
#include "arch/s390/code.h"
#include "arch/table.h"

#define R(n, ...) REG("r" #n, n, n, WORD, __VA_ARGS__)
#define R_SAVED(n) R(n, SAVED)
#define F(n, dwarf, saved) \
	REG("f" #n, 16 + (n), dwarf, 64, ALIAS("fp" #n), .roles = (saved) ? ROLE_CALLEE_SAVED : 0)

/* The first sixteen vector registers hold the floating-point ones, and share their numbers. */
#define V(n) REG("v" #n, NONE, S390_VECTOR(n), 128)

/* clang-format off */
#define REGISTERS \
	R(0, SCRATCH), \
	R(1, SCRATCH), \
	R(2, ARG(1), RESULT(1)), \
	R(3, ARG(2), RESULT(WORD == 32 ? 2 : 0)), \
	R(4, ARG(3)), \
	R(5, ARG(4)), \
	R(6, SAVED, .argument = 5), \
	ROWS(R_SAVED, 7, 8, 9, 10), \
	R(11, FP), \
	ROWS(R_SAVED, 12, 13), \
	R(14, LINK), \
	R(15, SP), \
	F(0, 16, false), \
	F(1, 20, false), \
	F(2, 17, false), \
	F(3, 21, false), \
	F(4, 18, WORD == 32), \
	F(5, 22, false), \
	F(6, 19, WORD == 32), \
	F(7, 23, false), \
	F(8, 24, WORD == 64), \
	F(9, 28, WORD == 64), \
	F(10, 25, WORD == 64), \
	F(11, 29, WORD == 64), \
	F(12, 26, WORD == 64), \
	F(13, 30, WORD == 64), \
	F(14, 27, WORD == 64), \
	F(15, 31, WORD == 64), \
	REG("pswm", 32, 64, WORD, ALIAS("mask")), \
	REG("pswa", 33, 65, WORD, PC, ALIAS("pc"))
/* clang-format on */

#define WORD 64
static const struct arch_reg s390x_regs[] = { REGISTERS, ROWS_16_TO_31(V) };
#undef WORD

#define WORD 32
static const struct arch_reg esa_regs[] = { REGISTERS };
#undef WORD

/* _sigregs has the PSW, the general and access registers, a word, and then the FP registers. */
static const struct saved_regs sigregs[] = { { 8, 33, 1 }, { 16, 0, 16 }, { 216, 16, 16 }, {} };

/*
 * svc __NR_sigreturn and svc __NR_rt_sigreturn. Above the handler's save area is a sigcontext for
 * the first. For the second there is a padded instruction, siginfo_t, and ucontext_t up to
 * uc_mcontext.
 */
static const struct trampoline s390x_trampolines[] = {
	SIGRETURN("\x0a\x77", 0, 160 + 16, sigregs),
	SIGRETURN("\x0a\xad", 0, 160 + 8 + 128 + 40, sigregs),
	/* clone(): svc __NR_exit */
	ORIGIN(EXIT, "\x0a\x01"),
	{},
};

const struct arch s390_abis[] = {
	{
		.name = "s390x",
		ALIASES("s390"),
		.machine = EM_S390,
		.word_size = 8,
		REGS(s390x_regs),
		.compat = "s390-31",
		/* The kernel gives the FP registers as it last saved them. */
		.stale = MASK_BITS(16, 31),
		.faults_by_page = true,
		.sampling = { .by_snapshot = true },
		.frame_regs = 32,
		.frame_record = RECORD_CHAIN,
		.chain_return = 14 * 8,
		.chain_copy = 15 * 8,
		.cfa_bias = 160,
		.trampolines = s390x_trampolines,
		.code = &s390x_code,
	},
	{
		.name = "s390-31",
		.machine = EM_S390,
		.word_size = 4,
		REGS(esa_regs),
		.faults_by_page = true,
		.sampling = { .by_snapshot = true },
		.mode_bits = 1U << 31,
		.frame_regs = 32,
		.cfa_bias = 96,
	},
	{},
};
