/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Gives every general register its own value, by its assembler name, and touches the sample's page
 * through one of them. What cannot be chosen, such as the PC, is stored for the expectation.
 */
#include <signal.h>

#include "cases/sample.h"

/*
 * Each machine has NAMES, those that load_and_touch() loads in order from its argument, with the
 * page's address in the first; and then those that it stores after them. FIXED adds what is known
 * beforehand, as NAME=VALUE/MASK.
 */
#if defined(__x86_64__)

#define NAMES                                                                                    \
	"rax", "rbx", "rcx", "rdx", "rsi", "rbp", "r8", "r9", "r10", "r11", "r12", "r13", "r14", \
		"r15", "rdi", "rsp", "rip", "cs", "ss"
#define BODY                                                                                \
	".irp r, rbx, rbp, r12, r13, r14, r15, rdi\n push %\\r\n .endr\n"                   \
	"mov %rsp, 15*8(%rdi)\n"                                                            \
	"lea 1f(%rip), %rax\n mov %rax, 16*8(%rdi)\n"                                       \
	"mov %cs, %eax\n mov %rax, 17*8(%rdi)\n"                                            \
	"mov %ss, %eax\n mov %rax, 18*8(%rdi)\n"                                            \
	".set .Lslot, 0\n"                                                                  \
	".irp r, rax, rbx, rcx, rdx, rsi, rbp, r8, r9, r10, r11, r12, r13, r14, r15, rdi\n" \
	"mov .Lslot(%rdi), %\\r\n .set .Lslot, .Lslot + 8\n .endr\n"                        \
	"1: movb $1, (%rax)\n"                                                              \
	".irp r, rdi, r15, r14, r13, r12, rbp, rbx\n pop %\\r\n .endr\n ret\n"

#elif defined(__i386__)

#define NAMES "eax", "ebx", "ecx", "edx", "esi", "ebp", "edi", "esp", "eip", "cs", "ss"
#define BODY                                                                 \
	".irp r, ebx, ebp, esi, edi\n push %\\r\n .endr\n"                   \
	"mov 20(%esp), %edi\n mov %esp, 7*4(%edi)\n"                         \
	"call 2f\n 2: pop %eax\n add $1f - 2b, %eax\n mov %eax, 8*4(%edi)\n" \
	"mov %cs, %eax\n movzwl %ax, %eax\n mov %eax, 9*4(%edi)\n"           \
	"mov %ss, %eax\n movzwl %ax, %eax\n mov %eax, 10*4(%edi)\n"          \
	".set .Lslot, 0\n"                                                   \
	".irp r, eax, ebx, ecx, edx, esi, ebp, edi\n"                        \
	"mov .Lslot(%edi), %\\r\n .set .Lslot, .Lslot + 4\n .endr\n"         \
	"1: movb $1, (%eax)\n"                                               \
	".irp r, edi, esi, ebp, ebx\n pop %\\r\n .endr\n ret\n"

#elif defined(__aarch64__)

#define NAMES                                                                                    \
	"x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", \
		"x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25",     \
		"x26", "x27", "x28", "x29", "x30", "x0", "sp", "pc"
#define KEPT "18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30"
#define BODY                                                                            \
	"sub sp, sp, #256\n"                                                            \
	".irp n, " KEPT "\n str x\\n, [sp, #\\n * 8]\n .endr\n"                         \
	"mov x1, sp\n adr x2, 1f\n stp x1, x2, [x0, #31 * 8]\n"                         \
	".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, " KEPT "\n" \
	"ldr x\\n, [x0, #(\\n - 1) * 8]\n .endr\n"                                      \
	"ldr x0, [x0, #30 * 8]\n"                                                       \
	"1: strb wzr, [x1]\n"                                                           \
	".irp n, " KEPT "\n ldr x\\n, [sp, #\\n * 8]\n .endr\n"                         \
	"add sp, sp, #256\n ret\n"

#elif defined(__arm__)

#define NAMES                                                                                  \
	"r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr", "r0", \
		"sp", "pc"
/* gcc builds Thumb code and clang does not, so both kinds of PC are seen. */
#ifdef __thumb__
#define MODE ".thumb\n .thumb_func\n"
#else
#define MODE ".arm\n"
#endif
#define BODY                                                                        \
	".syntax unified\n push {r4-r11, lr}\n"                                     \
	"mov r1, sp\n str r1, [r0, #14 * 4]\n adr r1, 1f\n str r1, [r0, #15 * 4]\n" \
	"ldm r0, {r1-r12, lr}\n ldr r0, [r0, #13 * 4]\n .balign 4\n"                \
	"1: strb r0, [r1]\n pop {r4-r11, pc}\n"

#elif defined(__riscv)

#define NAMES                                                                                     \
	"t0", "t1", "t2", "t3", "t4", "t5", "t6", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "ra", \
		"gp", "tp", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10",    \
		"s11", "a0", "sp", "pc"
#define KEPT "ra, gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11"
#define EACH(insn, registers, base)                                                \
	".set .Lslot, 0\n .irp r, " registers "\n" insn " \\r, .Lslot(" base ")\n" \
	".set .Lslot, .Lslot + 8\n .endr\n"
#define BODY                                                                                                  \
	"addi sp, sp, -128\n" EACH("sd", KEPT, "sp") "sd sp, 30*8(a0)\n lla t0, 1f\n sd t0, 31*8(a0)\n" EACH( \
		"ld", "t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7, " KEPT ", a0",                 \
		"a0") "1: sb zero, (t0)\n" EACH("ld", KEPT, "sp") "addi sp, sp, 128\n ret\n"

#elif defined(__powerpc64__)

#define NAMES                                                                                 \
	"r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "r16",  \
		"r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27",  \
		"r28", "r29", "r30", "r31", "r0", "r2", "r3", "lr", "ctr", "xer", "cr", "r1", \
		"nip", "dar"
/* A program cannot read the MSR. These bits say 64-bit, user mode, translation, little-endian. */
#define FIXED " msr=8000000000004031/9000000000004031"
#define KEPT "13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"
/* XER and CR hold only some of the bits, so they are read back. */
#define BODY                                                                                  \
	"stdu 1, -288(1)\n .irp n, " KEPT "\n std \\n, \\n*8(1)\n .endr\n"                    \
	"std 2, 32(1)\n mflr 0\n std 0, 40(1)\n mfcr 0\n std 0, 48(1)\n"                      \
	"std 1, 35*8(3)\n bcl 20, 31, 2f\n 2: mflr 4\n addi 4, 4, 1f - 2b\n std 4, 36*8(3)\n" \
	"ld 0, 0(3)\n std 0, 37*8(3)\n ld 0, 31*8(3)\n mtlr 0\n ld 0, 32*8(3)\n mtctr 0\n"    \
	"lwz 0, 33*8(3)\n mtxer 0\n mfxer 0\n std 0, 33*8(3)\n"                               \
	"ld 0, 34*8(3)\n mtcr 0\n mfcr 0\n std 0, 34*8(3)\n"                                  \
	".irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, " KEPT "\n ld \\n, (\\n - 4)*8(3)\n .endr\n"   \
	"ld 0, 28*8(3)\n ld 2, 29*8(3)\n ld 3, 30*8(3)\n"                                     \
	"1: stb 0, 0(4)\n"                                                                    \
	"ld 2, 32(1)\n ld 0, 40(1)\n mtlr 0\n ld 0, 48(1)\n mtcr 0\n"                         \
	".irp n, " KEPT "\n ld \\n, \\n*8(1)\n .endr\n addi 1, 1, 288\n blr\n"

#elif defined(__s390x__)

#define NAMES                                                                                    \
	"r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r0", "r1", \
		"r2", "f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11",  \
		"f12", "f13", "f14", "f15", "r15", "pswa"
/* QEMU's epsw lacks the condition code. These bits say interruptible, user mode and 64-bit. */
#define FIXED " pswm=0705000180000000/07ff00ffffffffff"
#define KEPT "8, 9, 10, 11, 12, 13, 14, 15"
/*
 * For a sample in user mode, the kernel reports the floating-point registers as it last saved them.
 * Handling a signal makes it save them: the two system calls are kill(getpid(), SIGUSR1).
 */
#define BODY                                                                               \
	"stmg %r6, %r15, 48(%r15)\n aghi %r15, -128\n"                                     \
	".irp n, " KEPT "\n std %f\\n, \\n*8(%r15)\n .endr\n"                              \
	"stg %r15, 31*8(%r2)\n larl %r1, 1f\n stg %r1, 32*8(%r2)\n"                        \
	".irp n, 0, 1, 2, 3, 4, 5, 6, 7, " KEPT "\n ld %f\\n, (15 + \\n)*8(%r2)\n .endr\n" \
	"lgr %r6, %r2\n svc 20\n lghi %r3, 10\n svc 37\n lgr %r2, %r6\n"                   \
	"lmg %r3, %r14, 0(%r2)\n lmg %r0, %r2, 12*8(%r2)\n"                                \
	"1: mvi 0(%r3), 1\n"                                                               \
	".irp n, " KEPT "\n ld %f\\n, \\n*8(%r15)\n .endr\n"                               \
	"lmg %r6, %r15, 128+48(%r15)\n br %r14\n"

static void do_nothing(int number)
{
	(void)number;
}

__attribute__((constructor)) static void handle_signal(void)
{
	if (signal(SIGUSR1, do_nothing) == SIG_ERR)
		abort();
}

#else
#error "this machine needs NAMES and BODY"
#endif

#ifndef MODE
#define MODE ""
#endif
#ifndef FIXED
#define FIXED ""
#endif

void load_and_touch(unsigned long *values);
__asm__(".pushsection .text\n .balign 4\n .globl load_and_touch\n .hidden load_and_touch\n"
	".type load_and_touch, %function\n" MODE "load_and_touch:\n" BODY ".popsection\n");

int main(void)
{
	static const char *const names[] = { NAMES };
	enum {
		COUNT = sizeof(names) / sizeof(names[0])
	};
	unsigned long values[COUNT];
	char text[COUNT * 32 + sizeof(FIXED)], *end = text;

	/* With the top bit set, so that a value extended or cut by mistake shows. */
	for (unsigned int i = 0; i < COUNT; i++)
		values[i] = ~0UL / 255 * (0x80 + i) - i;
	new_sample_page();
	values[0] = (unsigned long)sample_page;
	load_and_touch(values);
	for (unsigned int i = 0; i < COUNT; i++)
		end += sprintf(end, "%s%s=%lx", i ? " " : "", names[i], values[i]);
	sprintf(end, "%s", FIXED);
	print_expectation("regs", text);
	return 0;
}
