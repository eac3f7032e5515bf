/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Gives every general register its own value, by its assembler name, and touches the sample's page
 * through one of them. What cannot be chosen, such as the PC, is stored for the expectation.
 */
#include "cases/sample.h"

/*
 * Each machine has NAMES, those that load_and_touch() loads in order from its argument, with the
 * page's address in the first; and then those that it stores after them.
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

#else
#error "this machine needs NAMES and BODY"
#endif

void load_and_touch(unsigned long *values);
__asm__(".pushsection .text\n .balign 4\n .globl load_and_touch\n .hidden load_and_touch\n"
	"load_and_touch:\n" BODY ".popsection\n");

int main(void)
{
	static const char *const names[] = { NAMES };
	enum {
		COUNT = sizeof(names) / sizeof(names[0])
	};
	unsigned long values[COUNT];
	char text[COUNT * 32], *end = text;

	/* With the top bit set, so that a value extended or cut by mistake shows. */
	for (unsigned int i = 0; i < COUNT; i++)
		values[i] = ~0UL / 255 * (0x80 + i) - i;
	new_sample_page();
	values[0] = (unsigned long)sample_page;
	load_and_touch(values);
	for (unsigned int i = 0; i < COUNT; i++)
		end += sprintf(end, "%s%s=%lx", i ? " " : "", names[i], values[i]);
	print_expectation("regs", text);
	return 0;
}
