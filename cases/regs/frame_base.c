// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * For each general register, a frame that can be found only through that register. An unwinder that
 * gives one of them the wrong DWARF number loses that chain.
 *
 * @variants: gcc-O2
 */
#include "cases/sample.h"

/* BODY keeps the stack pointer in \r, moves the real one away, and touches the page in \page. */
#if defined(__x86_64__)

#define MOST "rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15"
#define FIRST "rax"
#define SECOND "rcx"
#define BODY                                                                                  \
	"push %\\r\n .cfi_adjust_cfa_offset 8\n .cfi_rel_offset \\r, 0\n mov %rdi, %\\page\n" \
	"mov %rsp, %\\r\n .cfi_def_cfa_register \\r\n sub $64, %rsp\n movb $1, (%\\page)\n"   \
	"mov %\\r, %rsp\n pop %\\r\n ret\n"

#elif defined(__i386__)

#define MOST "ebx, ecx, edx, esi, edi, ebp"
#define FIRST "eax"
#define SECOND "ecx"
#define BODY                                                                                     \
	"push %\\r\n .cfi_adjust_cfa_offset 4\n .cfi_rel_offset \\r, 0\n mov 8(%esp), %\\page\n" \
	"mov %esp, %\\r\n .cfi_def_cfa_register \\r\n sub $64, %esp\n movb $1, (%\\page)\n"      \
	"mov %\\r, %esp\n pop %\\r\n ret\n"

#elif defined(__aarch64__)

#define MOST                                                                                     \
	"x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, " \
	"x20, x21, x22, x23, x24, x25, x26, x27, x28, x29"
#define FIRST "x0"
#define SECOND "x1"
#define BODY                                                                               \
	"stp \\r, x30, [sp, -16]!\n .cfi_def_cfa_offset 16\n .cfi_offset \\r, -16\n"       \
	".cfi_offset x30, -8\n mov \\page, x0\n mov \\r, sp\n .cfi_def_cfa_register \\r\n" \
	"sub sp, sp, 64\n strb wzr, [\\page]\n mov sp, \\r\n ldp \\r, x30, [sp], 16\n ret\n"

#elif defined(__arm__)

#define MOST "r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12"
#define FIRST "r0"
#define SECOND "r1"
#define BODY                                                                                         \
	".arm\n push {\\r, lr}\n .cfi_def_cfa_offset 8\n .cfi_offset \\r, -8\n .cfi_offset lr, -4\n" \
	"mov \\page, r0\n mov \\r, sp\n .cfi_def_cfa_register \\r\n"                                 \
	"sub sp, sp, #64\n strb r0, [\\page]\n mov sp, \\r\n pop {\\r, pc}\n"

#elif defined(__riscv)

#define MOST                                                               \
	"gp, tp, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7, " \
	"s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11"
#define FIRST "a0"
#define SECOND "a1"
#define BODY                                                                                \
	"addi sp, sp, -16\n .cfi_def_cfa_offset 16\n sd \\r, (sp)\n .cfi_offset \\r, -16\n" \
	"mv \\page, a0\n mv \\r, sp\n .cfi_def_cfa_register \\r\n addi sp, sp, -64\n"       \
	"sb zero, (\\page)\n mv sp, \\r\n ld \\r, (sp)\n addi sp, sp, 16\n ret\n"

#elif defined(__powerpc64__)

#define MOST                                                                                   \
	"0, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, " \
	"25, 26, 27, 28, 29, 30, 31"
#define FIRST "3"
#define SECOND "4"
#define BODY                                                                \
	"std \\r, -8(1)\n .cfi_offset \\r, -8\n mr \\page, 3\n mr \\r, 1\n" \
	".cfi_def_cfa_register \\r\n addi 1, 1, -64\n stb 0, 0(\\page)\n"   \
	"mr 1, \\r\n ld \\r, -8(1)\n blr\n"

#elif defined(__s390x__)

#define MOST "0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13"
#define FIRST "2"
#define SECOND "3"
#define BODY                                                                                        \
	"stg %r\\r, 48(%r15)\n .cfi_offset \\r, -112\n stg %r15, 120(%r15)\n .cfi_offset 15, -40\n" \
	"lgr %r\\page, %r2\n lgr %r\\r, %r15\n .cfi_def_cfa_register \\r\n aghi %r15, -64\n"        \
	"mvi 0(%r\\page), 1\n lgr %r15, %r\\r\n lg %r\\r, 48(%r15)\n br %r14\n"

#else
#error "this machine needs MOST, FIRST, SECOND and BODY"
#endif

struct through {
	void (*touch)(volatile char *page);
	const char *chain;
};

extern const struct through functions[];
__asm__(".macro through r, page\n"
	".pushsection .text\n .balign 4\n .type through_\\r, %function\n"
	"through_\\r: .cfi_startproc\n" BODY ".cfi_endproc\n"
	".size through_\\r, . - through_\\r\n .popsection\n"
	".pushsection .rodata\n 1: .asciz \"through_\\r " FROM_MAIN "\"\n .popsection\n"
	".dc.a through_\\r, 1b\n"
	".endm\n"
	".pushsection .data\n .balign 8\n functions:\n"
	"through " FIRST ", " SECOND "\n"
	".irp r, " MOST "\n through \\r, " FIRST "\n .endr\n"
	".dc.a 0, 0\n .popsection\n");

int main(void)
{
	for (const struct through *function = functions; function->touch; function++) {
		expect_chain(function->chain);
		function->touch(sample_page);
	}
	return 0;
}
