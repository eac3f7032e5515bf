// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registers of x86_64 and i386. perf numbers the two alike; their psABIs do not. */
#include "arch/table.h"
#include "arch/x86/code.h"

/* An XMM register takes two bits of a mask. */
#define XMM_64(n) REG("xmm" #n, 32 + 2 * (n), 17 + (n), 128)
#define XMM_32(n) REG("xmm" #n, 32 + 2 * (n), 21 + (n), 128)
#define XMM_BITS MASK_BITS(32, 63)
/* AVX-512's upper sixteen XMM registers have no mask bits. */
#define HIGH_XMM(n) REG("xmm" #n, NONE, 67 - 16 + (n), 128)
#define ST_64(n) REG("st" #n, NONE, 33 + (n), 80)
#define ST_32(n) REG("st" #n, NONE, 11 + (n), 80)

static const struct arch_reg x86_64_regs[] = {
	REG("rax", 0, 0, 64, SCRATCH, RESULT(1), ALIAS("ax")),
	REG("rbx", 1, 3, 64, SAVED, ALIAS("bx")),
	REG("rcx", 2, 2, 64, ARG(4), ALIAS("cx")),
	REG("rdx", 3, 1, 64, ARG(3), RESULT(2), ALIAS("dx")),
	REG("rsi", 4, 4, 64, ARG(2), ALIAS("si")),
	REG("rdi", 5, 5, 64, ARG(1), ALIAS("di")),
	REG("rbp", 6, 6, 64, FP, ALIAS("bp")),
	REG("rsp", 7, 7, 64, SP, ALIAS("sp")),
	REG("rip", 8, 16, 64, PC, ALIAS("ip")),
	REG("rflags", 9, 49, 64, ALIAS("flags")),
	REG("cs", 10, 51, 16),
	REG("ss", 11, 52, 16),
	REG("ds", 12, 53, 16),
	REG("es", 13, 50, 16),
	REG("fs", 14, 54, 16),
	REG("gs", 15, 55, 16),
	REG("r8", 16, 8, 64, ARG(5)),
	REG("r9", 17, 9, 64, ARG(6)),
	REG("r10", 18, 10, 64, SCRATCH),
	REG("r11", 19, 11, 64, SCRATCH),
	REG("r12", 20, 12, 64, SAVED),
	REG("r13", 21, 13, 64, SAVED),
	REG("r14", 22, 14, 64, SAVED),
	REG("r15", 23, 15, 64, SAVED),
	ROWS_0_TO_15(XMM_64),
	ROWS_16_TO_31(HIGH_XMM),
	ROWS(ST_64, 0, 1, 2, 3, 4, 5, 6, 7),
	REG("fs.base", NONE, 58, 64),
	REG("gs.base", NONE, 59, 64),
};

static const struct arch_reg i386_regs[] = {
	REG("eax", 0, 0, 32, SCRATCH, RESULT(1), ALIAS("ax")),
	REG("ebx", 1, 3, 32, SAVED, ALIAS("bx")),
	REG("ecx", 2, 1, 32, SCRATCH, ALIAS("cx")),
	REG("edx", 3, 2, 32, SCRATCH, RESULT(2), ALIAS("dx")),
	REG("esi", 4, 6, 32, SAVED, ALIAS("si")),
	REG("edi", 5, 7, 32, SAVED, ALIAS("di")),
	REG("ebp", 6, 5, 32, FP, ALIAS("bp")),
	REG("esp", 7, 4, 32, SP, ALIAS("sp")),
	REG("eip", 8, 8, 32, PC, ALIAS("ip")),
	REG("eflags", 9, 9, 32, ALIAS("flags")),
	REG("cs", 10, 41, 16),
	REG("ss", 11, 42, 16),
	REG("ds", 12, 43, 16),
	REG("es", 13, 40, 16),
	REG("fs", 14, 44, 16),
	REG("gs", 15, 45, 16),
	ROWS(XMM_32, 0, 1, 2, 3, 4, 5, 6, 7),
	ROWS(ST_32, 0, 1, 2, 3, 4, 5, 6, 7),
};

#define SEGMENTS_REFUSED { MASK_BITS(12, 15), "a 64-bit kernel does not save it" }

/* r8 to r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, then rsp and rip. */
static const struct saved_regs sigcontext_64[] = {
	{ 0, 16, 8 }, { 64, 5, 1 },  { 72, 4, 1 },  { 80, 6, 1 },  { 88, 1, 1 },
	{ 96, 3, 1 }, { 104, 0, 1 }, { 112, 2, 1 }, { 120, 7, 2 }, {},
};

/* After four segments: edi, esi, ebp and esp, ebx, edx, ecx, eax, two words of the trap, eip. */
static const struct saved_regs sigcontext_32[] = {
	{ 16, 5, 1 }, { 20, 4, 1 }, { 24, 6, 2 }, { 32, 1, 1 }, { 36, 3, 1 },
	{ 40, 2, 1 }, { 44, 0, 1 }, { 56, 8, 1 }, {},
};

#define MOV_EAX(byte) "\xb8" byte "\0\0\0"
#define SYSCALL "\x0f\x05"
#define INT_80 "\xcd\x80"
#define ENDBR64 "\xf3\x0f\x1e\xfa"
#define ANY_CALL "\xe8\0\0\0\0"
/* mov %rbx, %rsp; mov (%rsp), %rdi; test %rdi, %rdi */
#define END_CONTEXT "\x48\x89\xdc\x48\x8b\x3c\x24\x48\x85\xff"

/* A handler's return leaves SP at ucontext_t, whose uc_mcontext follows five words. */
static const struct trampoline x86_64_trampolines[] = {
	/* __NR_rt_sigreturn goes to rax or to eax. */
	SIGRETURN("\x48\xc7\xc0\x0f\0\0\0" SYSCALL, 7, 40, sigcontext_64),
	SIGRETURN(MOV_EAX("\x0f") SYSCALL, 5, 40, sigcontext_64),
	/* __NR_exit, after the thread's function in the clone() of musl, of Go and of others. */
	ORIGIN(FIRST, "\x89\xc7\x31\xc0\xb0\x3c" SYSCALL),
	ORIGIN(FIRST, "\xbf\x6f\0\0\0" MOV_EAX("\x3c") SYSCALL),
	ORIGIN(EXIT, "\x48\x89\xc7" MOV_EAX("\x3c") SYSCALL),
	ORIGIN(EXIT, "\x89\xc7" MOV_EAX("\x3c") SYSCALL),
	ORIGIN(EXIT, MOV_EAX("\x3c") SYSCALL),
	/* glibc's makecontext() */
	ORIGIN(FIRST, END_CONTEXT),
	ORIGIN(FIRST, ENDBR64 END_CONTEXT),
	/* Go's goexit: call; nop; int3. Boost.Context: xor %rdi, %rdi; call; hlt. */
	ORIGIN(PLANTED, ANY_CALL "\x90\xcc", .any = 0x1e),
	ORIGIN(PLANTED, "\x48\x31\xff" ANY_CALL "\xf4", .any = 0xf0),
	ORIGIN(PLANTED, ENDBR64 "\x48\x31\xff\xe8"),
	{},
};

/* x32's system call numbers have bit 30 set, and its ucontext_t has pointers of four bytes. */
static const struct trampoline x32_trampolines[] = {
	SIGRETURN("\x48\xc7\xc0\x01\x02\0\x40" SYSCALL, 7, 24, sigcontext_64),
	SIGRETURN("\xb8\x01\x02\0\x40" SYSCALL, 5, 24, sigcontext_64),
	{},
};

static const struct trampoline i386_trampolines[] = {
	/* __NR_sigreturn, before and after the signal's number is popped. */
	SIGRETURN("\x58" MOV_EAX("\x77") INT_80, 0, 4, sigcontext_32),
	SIGRETURN(MOV_EAX("\x77") INT_80, 5, 0, sigcontext_32),
	/* __NR_rt_sigreturn: past three arguments, siginfo_t, and ucontext_t up to uc_mcontext. */
	SIGRETURN(MOV_EAX("\xad") INT_80, 5, 12 + 128 + 20, sigcontext_32),
	/* musl's clone(): mov %eax, %ebx; xor %eax, %eax; inc %eax */
	ORIGIN(FIRST, "\x89\xc3\x31\xc0\x40" INT_80),
	/* glibc's makecontext(): lea (%esp,%ebx,4), %esp; cmpl $0, (%esp) */
	ORIGIN(FIRST, "\x8d\x24\x9c\x83\x3c\x24\x00"),
	{},
};

const struct arch x86_abis[] = {
	{
		.name = "x86_64",
		ALIASES("amd64", "x86-64", "x64"),
		.machine = EM_X86_64,
		.word_size = 8,
		REGS(x86_64_regs),
		.compat = "i386",
		.refused = SEGMENTS_REFUSED,
		.precise_only = XMM_BITS,
		.sampling = { .marks_exact = true, .watchpoints_trap_after = true },
		.frame_regs = 17,
		.code = X86_64_CODE,
		.rules_outlive_pops = true,
		.frame_record = RECORD_AT_FP,
		.trampolines = x86_64_trampolines,
		.true_signal_cfi = true,
	},
	{
		.name = "i386",
		ALIASES("x86", "i486", "i586", "i686", "ia32"),
		.machine = EM_386,
		.word_size = 4,
		REGS(i386_regs),
		.refused = { MASK_BITS(16, 23), "r8 to r15 exist only on x86_64" },
		.precise_only = XMM_BITS,
		.sampling = { .marks_exact = true, .watchpoints_trap_after = true },
		.frame_regs = 9,
		.code = I386_CODE,
		.rules_outlive_pops = true,
		.frame_record = RECORD_AT_FP,
		.trampolines = i386_trampolines,
		.true_signal_cfi = true,
	},
	{
		.name = "x32",
		.machine = EM_X86_64,
		.word_size = 4,
		REGS(x86_64_regs),
		.refused = SEGMENTS_REFUSED,
		.precise_only = XMM_BITS,
		.sampling = { .marks_exact = true, .watchpoints_trap_after = true },
		.frame_regs = 17,
		.rules_outlive_pops = true,
		.frame_record = RECORD_AT_FP,
		.trampolines = x32_trampolines,
		.true_signal_cfi = true,
	},
	{},
};
