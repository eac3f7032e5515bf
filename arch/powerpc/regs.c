// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The registers of powerpc. The link register is 108 in debug info and 65 in CFI, where libdwfl
 * takes either number.
 */
#include "arch/powerpc/code.h"
#include "arch/table.h"

#define R(n, ...) REG("r" #n, n, n, WORD, __VA_ARGS__)
#define R_SAVED(n) R(n, SAVED)
#define F(n) REG("f" #n, NONE, 32 + (n), 64)
#define F_SAVED(n) REG("f" #n, NONE, 32 + (n), 64, SAVED_FLOAT)

/* clang-format off */
#define REGISTERS \
	R(0, SCRATCH), \
	R(1, SP), \
	R(2, FIXED), \
	R(3, ARG(1), RESULT(1)), \
	R(4, ARG(2), RESULT(2)), \
	R(5, ARG(3)), \
	R(6, ARG(4)), \
	R(7, ARG(5)), \
	R(8, ARG(6)), \
	R(9, ARG(7)), \
	R(10, ARG(8)), \
	R(11, SCRATCH), \
	R(12, SCRATCH), \
	R(13, FIXED), \
	ROWS(R_SAVED, 14, 15, 16, 17, 18, 19, 20, 21), \
	ROWS(R_SAVED, 22, 23, 24, 25, 26, 27, 28, 29), \
	R(30, SAVED), \
	R(31, FP), \
	REG("nip", 32, NONE, WORD, PC, ALIAS("pc")), \
	REG("msr", 33, 66, WORD), \
	REG("orig_r3", 34, NONE, WORD), \
	REG("ctr", 35, 109, WORD, SCRATCH), \
	REG("lr", 36, 108, WORD, LINK, ALIAS("link")), \
	REG("xer", 37, 101, WORD), \
	REG("cr", 38, 64, 32, ALIAS("ccr")), \
	REG("softe", 39, NONE, WORD), \
	REG("trap", 40, NONE, WORD), \
	REG("dar", 41, 119, WORD), \
	REG("dsisr", 42, 118, 32), \
	REG("sier", 43, NONE, WORD), \
	REG("mmcra", 44, NONE, WORD)

#define FLOAT_REGISTERS \
	ROWS(F, 0, 1, 2, 3, 4, 5, 6, 7), \
	ROWS(F, 8, 9, 10, 11, 12, 13), \
	ROWS(F_SAVED, 14, 15), \
	ROWS_16_TO_31(F_SAVED)
/* clang-format on */

#define WORD 64
static const struct arch_reg ppc64_regs[] = {
	REGISTERS,
	REG("mmcr0", 45, NONE, 64),
	REG("mmcr1", 46, NONE, 64),
	REG("mmcr2", 47, NONE, 64),
	REG("mmcr3", 48, NONE, 64),
	REG("sier2", 49, NONE, 64),
	REG("sier3", 50, NONE, 64),
	REG("pmc1", 51, NONE, 64),
	REG("pmc2", 52, NONE, 64),
	REG("pmc3", 53, NONE, 64),
	REG("pmc4", 54, NONE, 64),
	REG("pmc5", 55, NONE, 64),
	REG("pmc6", 56, NONE, 64),
	REG("sdar", 57, NONE, 64),
	REG("siar", 58, NONE, 64),
	FLOAT_REGISTERS,
};
#undef WORD

#define WORD 32
static const struct arch_reg ppc32_regs[] = { REGISTERS, FLOAT_REGISTERS };
#undef WORD

/* struct pt_regs has the general registers and the PC, and the link register further on. */
static const struct saved_regs pt_regs64[] = { { 0, 0, 33 }, { 36 * 8, 36, 1 }, {} };
static const struct saved_regs pt_regs32[] = { { 0, 0, 33 }, { 36 * 4, 36, 1 }, {} };

/* An instruction in each byte order. */
#define BIG(a, b, c, d) a b c d
#define LITTLE(a, b, c, d) d c b a

/* li r0, NUMBER; sc */
#define CALL(order, number) order("\x38", "\0", "\0", number) order("\x44", "\0", "\0", "\x02")
#define NR_EXIT "\x01"
#define NR_SIGRETURN "\x77"
#define NR_RT_SIGRETURN "\xac"
/* addi r1, r1, 128 */
#define POP_FRAME(order) order("\x38", "\x21", "\0", "\x80")
/* ld r1, 0(r1); ld r3, 32(r1) */
#define END_CONTEXT(order) order("\xe8", "\x21", "\0", "\0") order("\xe8", "\x61", "\0", "\x20")

/* The offset of gp_regs: that of uc_mcontext in ucontext_t, plus its own in uc_mcontext. */
#define GP_REGS (168 + 64)

/* A handler returns to code that first pops the frame that the kernel made for it. */
static const struct trampoline ppc64_trampolines[] = {
	SIGRETURN(POP_FRAME(LITTLE) CALL(LITTLE, NR_RT_SIGRETURN), 0, 128 + GP_REGS, pt_regs64),
	SIGRETURN(POP_FRAME(BIG) CALL(BIG, NR_RT_SIGRETURN), 0, 128 + GP_REGS, pt_regs64),
	SIGRETURN(CALL(LITTLE, NR_RT_SIGRETURN), 4, GP_REGS, pt_regs64),
	SIGRETURN(CALL(BIG, NR_RT_SIGRETURN), 4, GP_REGS, pt_regs64),
	/* clone() */
	ORIGIN(EXIT, CALL(LITTLE, NR_EXIT)),
	ORIGIN(EXIT, CALL(BIG, NR_EXIT)),
	/* glibc's makecontext() */
	ORIGIN(FIRST, END_CONTEXT(LITTLE)),
	ORIGIN(FIRST, END_CONTEXT(BIG)),
	{},
};

/* Above the handler's frame is a sigcontext, or a gap, siginfo_t and the head of ucontext_t. */
static const struct trampoline ppc32_trampolines[] = {
	SIGRETURN(CALL(BIG, NR_SIGRETURN), 4, 64 + 32, pt_regs32),
	SIGRETURN(CALL(BIG, NR_RT_SIGRETURN), 4, 64 + 16 + 128 + 192, pt_regs32),
	ORIGIN(EXIT, CALL(BIG, NR_EXIT)),
	{},
};

const struct arch powerpc_abis[] = {
	{
		.name = "ppc64",
		ALIASES("ppc64le", "ppc64el", "powerpc", "powerpc64", "powerpc64le"),
		.machine = EM_PPC64,
		.word_size = 8,
		.sampling = { .watchpoints_trap_after = true, .marked_event = 1 << 8 },
		REGS(ppc64_regs),
		.compat = "ppc32",
		.code = &ppc64_code,
		.optional = MASK_BITS(45, 58),
		.frame_regs = 145,
		.frame_limit = 113,
		.link_column = 65,
		.frame_record = RECORD_CHAIN,
		.chain_return = 16,
		.stub_toc = 2,
		.trampolines = ppc64_trampolines,
		.true_signal_cfi = true,
	},
	{
		.name = "ppc32",
		ALIASES("ppc", "powerpc32"),
		.machine = EM_PPC,
		.word_size = 4,
		.sampling = { .watchpoints_trap_after = true },
		REGS(ppc32_regs),
		.frame_regs = 145,
		.frame_limit = 113,
		.link_column = 65,
		.frame_record = RECORD_CHAIN,
		.chain_return = 4,
		.trampolines = ppc32_trampolines,
		.true_signal_cfi = true,
	},
	{},
};
