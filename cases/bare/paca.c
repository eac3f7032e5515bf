// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * In a ppc64le kernel, r13 points to the CPU's paca, which holds the current task and the offset
 * to per-CPU variables. Its __ex_table has entries of two words.
 *
 * @arch: ppc64le
 * @kind: image
 * @variants: gcc-O2-nopie clang-O2-nopie gcc-Os-dw4-nopie
 * @flags: -fno-strict-aliasing -fno-asynchronous-unwind-tables
 * @ldflags: -Wl,--defsym=text_start=0xc000000000000000,--defsym=percpu_start=0xc000000000100000
 * @ldflags: -fuse-ld=bfd -Wl,--build-id=none,-T,cases/bare/vmlinux.lds
 * @shape elf: \.init\.text
 * @shape elf: __ex_table
 * @shape code current_pid: ^ld r\d+,16\(r13\)
 * @shape code this_cpu: ^ld r\d+,8\(r13\)
 */
#include "cases/bare/kernel.h"

struct task_struct {
	long flags;
	int pid;
};

struct runqueue {
	int lock;
	int running;
};

struct device {
	struct runqueue *home;
	struct runqueue *shares; /* per-CPU, allocated at run time */
};

percpu struct runqueue runqueues;
int tracing;

/* Without a variable, so that only the register can tell what it points to. */
#define load_from_paca(offset)                                       \
	({                                                           \
		char *word_;                                         \
		__asm__("ld %0,%1(13)" : "=r"(word_) : "i"(offset)); \
		word_;                                               \
	})

opaque void current_pid(void)
{
	keep(*(int *)(load_from_paca(16) + 8));
	// => struct paca_struct.__current storage=percpu
	// => struct task_struct.pid
}

opaque void mask_interrupts(void)
{
	__asm__ volatile("stb %0,24(13)" ::"r"(1)); // => store struct paca_struct.irq_soft_mask
}

opaque void this_cpu(void)
{
	keep(this_cpu_read(runqueues.running));
	// => struct paca_struct.data_offset
	// => struct runqueue.running storage=percpu variable=runqueues
}

opaque void other_cpu(long cpu)
{
	keep(shifted(&runqueues, paca_ptrs[cpu]->data_offset)->running);
	// => struct paca_struct **; struct paca_struct *; struct paca_struct.data_offset
	// => struct runqueue.running storage=percpu
}

opaque void allocated(struct device *device)
{
	keep(this_cpu_ptr(device->shares)->running);
	// => struct device.shares; struct paca_struct.data_offset
	// => struct runqueue.running
}

/* No variable has the type, so it must flow along the edges that only the tables know. */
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

/* A key that starts with the other value has a jump, which the kernel may turn into a nop. */
#define static_jump(key, label)                            \
	__asm__ goto("1: b %l[" #label "]\n"               \
		     ".pushsection __jump_table, \"aw\"\n" \
		     ".long 1b - ., %l[" #label "] - .\n"  \
		     ".quad " #key " - .\n"                \
		     ".popsection" :: ::label)

opaque void untraced(struct device *device)
{
	void *queue = device->home;

	keep(queue);
	static_jump(tracing, disabled);
	keep(running(queue)); // => struct runqueue.running
disabled:
	barrier();
}

opaque void fixed_up(struct device *device, const int *user)
{
	void *queue = device->home;

	keep(queue);
	load_or(user, first_fault);
	load_or(user + 1, second_fault);
	return;
first_fault:
	keep(running(queue)); // => struct runqueue.running
	return;
second_fault:
	set(running(queue), 0); // => struct runqueue.running
}

__attribute__((section(".init.text"))) void _start(void)
{
	this_cpu();
}
