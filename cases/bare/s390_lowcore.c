// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * An s390x kernel keeps the current task and the per-CPU offset as integers in the lowcore. In
 * older kernels that is plain address 0; in 6.12 its address is a zero that boot may patch.
 * Indirect calls go through expolines.
 *
 * @arch: s390x
 * @kind: image
 * @variants: gcc-O2-nopie clang-O2-nopie
 * @flags: -fno-strict-aliasing -fno-delete-null-pointer-checks -mpacked-stack -msoft-float
 * @flags [gcc]: -mindirect-branch=thunk -mfunction-return=thunk --param=min-pagesize=0
 * @ldflags: -Wl,--defsym=text_start=0x100000,--defsym=percpu_start=0x200000
 * @ldflags: -fuse-ld=bfd -Wl,--build-id=none,-T,cases/bare/vmlinux.lds
 * @shape elf: \.init\.text
 * @shape code at_zero: ^lg %r\d+,24$
 * @shape code movable: ^llilh %r\d+,0$
 * @shape [gcc] code expoline: ^brasl %r14,.*<__s390_indirect_jump_r\d+>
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

/* The same names elsewhere mean nothing. */
struct snapshot {
	unsigned long current_task;
	struct runqueue *(*queue)(void);
};

percpu struct runqueue runqueues;
struct task_struct init_task;

#define S390_lowcore (*(struct lowcore *)0)

opaque void at_zero(void)
{
	keep(((struct task_struct *)S390_lowcore.current_task)->pid);
	// => struct lowcore.current_task storage=percpu
	// => struct task_struct.pid
}

opaque void movable(void)
{
	set(get_lowcore()->preempt_count, 1); // => store struct lowcore.preempt_count
	keep(this_cpu_ptr(&runqueues)->running);
	// => struct lowcore.percpu_offset
	// => struct runqueue.running storage=percpu variable=runqueues
}

opaque void other_integers(struct snapshot *snapshot)
{
	keep(((struct task_struct *)S390_lowcore.kernel_stack)->pid);
	// => struct lowcore.kernel_stack; unknown
	keep(((struct task_struct *)snapshot->current_task)->pid);
	// => struct snapshot.current_task; unknown
}

opaque void expoline(struct snapshot *snapshot)
{
	keep(snapshot->queue()->running); // => struct snapshot.queue; struct runqueue.running
}

/* Unlike i386's, this kernel returns structs as programs do. */
opaque struct runqueue by_value(int running)
{
	return (struct runqueue){ 0, running }; // => store struct runqueue.*
}

__attribute__((section(".init.text"))) void _start(void)
{
	at_zero();
}
