// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A user program with all that a kernel has for finding the current task, but for .init.text.
 * Here sp_el0 means nothing. Reading it at EL0 traps, so the program is not run.
 *
 * @arch: arm64
 * @variants: gcc-O2 clang-O2-nopie
 * @run: no
 * @shape no-elf: \.init\.text
 * @shape code read_pid: ^mrs x\d+, sp_el0
 * @shape dwarf: DW_AT_name .*get_current$
 */
#include "cases/case.h"

struct task_struct {
	long flags;
	int pid;
};

static inlined struct task_struct *get_current(void)
{
	unsigned long value;

	__asm__("mrs %0, sp_el0" : "=r"(value));
	return (struct task_struct *)value;
}

opaque void read_pid(void)
{
	keep(get_current()->pid); // => maybe struct task_struct.pid
}

opaque void without_get_current(void)
{
	__asm__ volatile("mrs x9, sp_el0; ldr w9, [x9, #8]" ::: "x9"); // => load unknown
}

int main(void)
{
	read_pid();
	without_get_current();
	return 0;
}
