// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What a kernel's code has that a program's does not: per-CPU variables, x86's current task and
 * canary among them, blocks that only __jump_table or __ex_table leads to, and retpolines.
 * GNU ld links it, since lld would pad the file with the 2 GiB before the per-CPU section. For
 * riscv64 it crashes on clang's DWARF 5.
 *
 * @arch: x86_64 arm arm64 riscv64 s390x
 * @kind: image
 * @variants: gcc-O2-nopie gcc-Os-dw4-nopie
 * @variants [!riscv64]: clang-O2-nopie
 * @variants [riscv64]: clang-O2-dw4-nopie
 * @flags: -fno-strict-aliasing -fno-asynchronous-unwind-tables -fcf-protection=none
 * @flags [x86_64]: -mcmodel=kernel -mno-red-zone -mfunction-return=thunk-extern
 * @flags [x86_64 gcc]: -mindirect-branch=thunk-extern -mindirect-branch-register
 * @flags [x86_64 clang]: -mretpoline-external-thunk
 * @ldflags [x86_64]: -Wl,--defsym=text_start=0xffffffff81000000,--defsym=percpu_start=0
 * @flags [arm gcc]: -marm
 * @ldflags [arm]: -Wl,--defsym=text_start=0xc0008000,--defsym=percpu_start=0xc0100000
 * @ldflags [arm64]: -Wl,--defsym=text_start=0xffff800080000000
 * @ldflags [arm64]: -Wl,--defsym=percpu_start=0xffff800080100000
 * @ldflags [riscv64]: -Wl,--defsym=text_start=0xffffffff80000000
 * @ldflags [riscv64]: -Wl,--defsym=percpu_start=0xffffffff80100000
 * @ldflags [s390x]: -Wl,--defsym=text_start=0x100000,--defsym=percpu_start=0x200000
 * @ldflags: -fuse-ld=bfd -Wl,--build-id=none,-T,cases/bare/vmlinux.lds
 * @flags [riscv64]: -mcmodel=medany
 * @unit thunks: -x assembler-with-cpp
 * @shape elf: \.init\.text
 * @shape elf: __start___jump_table
 * @shape elf: __ex_table
 * @shape [x86_64] elf: \.data\.\.percpu PROGBITS 0{16}
 * @shape [x86_64] elf: 0{16} 48 OBJECT .* fixed_percpu_data
 * @shape [x86_64] code this_cpu: %gs:
 * @shape [arm] code this_cpu: cr13, cr0, \{4\}
 * @shape [arm64] code this_cpu: tpidr_el1
 * @shape [x86_64] code guarded: %gs:0x28
 * @shape [x86_64] code retpoline: call .*<__x86_indirect_thunk_r\w+>
 * @shape [x86_64] code traced: jmp .*<__x86_return_thunk>
 */
#ifdef UNIT_THUNKS

/* clang-format off */
#ifdef __x86_64__
	.text
	.irp reg, rax, rcx, rdx, rsi, r11
	.globl __x86_indirect_thunk_\reg
	.type __x86_indirect_thunk_\reg, @function
__x86_indirect_thunk_\reg:
	call 1f
	int3
1:	mov %\reg, (%rsp)
	ret
	.size __x86_indirect_thunk_\reg, . - __x86_indirect_thunk_\reg
	.endr

	.globl __x86_return_thunk
	.type __x86_return_thunk, @function
__x86_return_thunk:
	ret
	.size __x86_return_thunk, . - __x86_return_thunk
#endif
	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#else

#include "cases/bare/kernel.h"

struct task_struct {
	long flags;
	int pid;
	int tgid;
};

struct runqueue {
	int lock;
	int running;
	struct task_struct *idle;
};

struct pcpu_hot {
	struct task_struct *current_task;
	int preempt_count;
};

struct fixed_percpu_data {
	char gs_base[40];
	unsigned long stack_canary;
};

struct device {
	int id;
	struct runqueue *(*queue)(void);
	struct runqueue *home;
	struct runqueue *shares; /* per-CPU, allocated at run time */
};

/* The first of the section, at address 0 on x86_64. */
__attribute__((section(".data..percpu..first"))) struct fixed_percpu_data fixed_percpu_data;
percpu struct pcpu_hot pcpu_hot;
percpu struct runqueue runqueues;
percpu unsigned long this_cpu_off;
percpu int irq_count;
unsigned long __per_cpu_offset[8] = { 1 };
int tracing;

opaque void this_cpu(void)
{
	keep(this_cpu_read(irq_count));		// => int storage=percpu variable=irq_count
						// => [riscv64] unsigned long
						// => [s390x] struct lowcore.percpu_offset
	keep(this_cpu_read(runqueues.running)); // => struct runqueue.running storage=percpu
						// => [riscv64] unsigned long
						// => [s390x] struct lowcore.percpu_offset
}

opaque void this_cpu_pointer(void)
{
	keep(this_cpu_ptr(&runqueues)->running); // => struct runqueue.running storage=percpu
						 // => [x86_64] unsigned long variable=this_cpu_off
						 // => [riscv64] unsigned long
						 // => [s390x] struct lowcore.percpu_offset
}

opaque void other_cpu(long cpu)
{
	keep(per_cpu_ptr(&runqueues, cpu)->running); // => unsigned long variable=__per_cpu_offset
						     // => struct runqueue.running storage=percpu
}

opaque void allocated(struct device *device)
{
	keep(this_cpu_ptr(device->shares)->running); // => struct device.shares
						     // => struct runqueue.running
						     // => [x86_64] unsigned long
						     // => [riscv64] unsigned long
						     // => [s390x] struct lowcore.percpu_offset
}

opaque void current_pid(void)
{
	keep(this_cpu_read(pcpu_hot.current_task)->pid);
	// => [riscv64] unsigned long
	// => [s390x] struct lowcore.percpu_offset
	// => struct pcpu_hot.current_task
	// => struct task_struct.pid
}

#ifdef __x86_64__
#define read_canary() __asm__("mov %%gs:40, %%rax" ::: "rax")

opaque void guarded(void)
{
	read_canary(); // => [x86_64] struct fixed_percpu_data.stack_canary storage=percpu
}
#endif

/* No variable has the type, so it must flow along the edge that only the table knows. */
#define running(queue) (((struct runqueue *)(queue))->running)

opaque void traced(struct device *device)
{
	void *queue = device->home;

	keep(queue);
	static_branch(tracing, enabled);
	return;
enabled:
	keep(running(queue)); // => struct runqueue.running
}

opaque void fixed_up(struct device *device, const void *user)
{
	void *queue = device->home;

	keep(queue);
	load_or(user, fault);
	return;
fault:
	keep(running(queue)); // => struct runqueue.running
}

opaque void retpoline(struct device *device)
{
	keep(device->queue()->running); // => struct device.queue; struct runqueue.running
}

__attribute__((section(".init.text"))) void _start(void)
{
	this_cpu();
}

#endif
