// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * In an arm kernel, TPIDRURO holds the current task, where in a program it is the thread pointer.
 * With ftrace, each function pushes lr for __gnu_mcount_nc to pop.
 *
 * @arch: arm
 * @kind: image
 * @variants: gcc-O2-nopie clang-O2-nopie gcc-O0-dw4-nopie
 * @flags: -marm -fno-stack-protector -fno-unwind-tables
 * @ldflags: -Wl,-Ttext=0xc0008000
 * @unit entry: -x assembler-with-cpp
 * @shape elf: \.init\.text
 * @shape code read_pid: ^mrc 15, 0, \w+, cr13, cr0, \{3\}
 * @shape code traced: ^bl .*<__gnu_mcount_nc>
 */
#ifdef UNIT_ENTRY

/* clang-format off */
	.text
/* On entry from user space, the register is still the user's thread pointer. */
	.globl vector_swi
	.type vector_swi, %function
vector_swi:
	mrc p15, 0, r9, c13, c0, 3
	ldr r0, [r9, #4] // => load unknown
	bx lr
	.size vector_swi, . - vector_swi

	.globl __gnu_mcount_nc
	.type __gnu_mcount_nc, %function
__gnu_mcount_nc:
	mov ip, lr
	pop {lr}
	bx ip
	.size __gnu_mcount_nc, . - __gnu_mcount_nc

	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#else

#include "cases/case.h"

struct task_struct {
	long flags;
	int pid;
	int tgid;
};

static inlined struct task_struct *get_current(void)
{
	unsigned long value;

	__asm__("mrc p15, 0, %0, c13, c0, 3" : "=r"(value));
	return (struct task_struct *)value;
}

/* Without a function or a variable, so that only the register can tell what it points to. */
#define load_from(number) \
	__asm__ volatile("mrc p15, 0, r3, c13, c0, " #number "; ldr r3, [r3, #8]" ::: "r3")

opaque void read_pid(void)
{
	keep(get_current()->pid); // => load struct task_struct.pid storage=pointer
}

opaque void without_get_current(void)
{
	load_from(3); // => struct task_struct.tgid
	load_from(2); // => unknown
}

opaque void traced(void)
{
	volatile struct task_struct copy;

	__asm__ volatile("push {lr}; bl __gnu_mcount_nc" ::: "ip", "memory");
	copy.pid = 1; // => store struct task_struct.pid storage=stack
	keep(copy.tgid);
}

__attribute__((section(".init.text"))) void _start(void)
{
	read_pid();
}

#endif
