/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The code and tables that Linux has for per-CPU data, static keys and exception fix-ups. */
#ifndef CASES_BARE_KERNEL_H
#define CASES_BARE_KERNEL_H

#include "cases/case.h"

#define percpu __attribute__((section(".data..percpu")))

extern unsigned long __per_cpu_offset[];

/* As the kernel does, hide from the compiler that the result lies outside the variable. */
#define shifted(pointer, offset)                          \
	({                                                \
		unsigned long base_;                      \
		__asm__("" : "=r"(base_) : "0"(pointer)); \
		(__typeof__(pointer))(base_ + (offset));  \
	})
#define per_cpu_ptr(pointer, cpu) shifted(pointer, __per_cpu_offset[cpu])

#ifdef __x86_64__

extern unsigned long this_cpu_off;

#define this_cpu_read(variable)                                                     \
	({                                                                          \
		__typeof__(variable) value_;                                        \
		__asm__ volatile("mov %%gs:%1, %0" : "=r"(value_) : "m"(variable)); \
		value_;                                                             \
	})
#define this_cpu_ptr(pointer)                                                              \
	({                                                                                 \
		unsigned long sum_;                                                        \
		__asm__("add %%gs:%1, %0" : "=r"(sum_) : "m"(this_cpu_off), "0"(pointer)); \
		(__typeof__(pointer))sum_;                                                 \
	})
#define PATCHED_NOP ".byte 0x0f, 0x1f, 0x44, 0x00, 0x00"
#define FAULTING_LOAD "movl (%0), %%ecx"
#define SCRATCH "ecx"

#elif defined(__powerpc64__)

struct paca_struct {
	unsigned long kernel_toc;
	unsigned long data_offset;
	struct task_struct *__current;
	unsigned char irq_soft_mask;
	unsigned long canary;
};

register struct paca_struct *local_paca __asm__("r13");
__attribute__((weak)) struct paca_struct **paca_ptrs;

#define this_cpu_ptr(pointer) shifted(pointer, local_paca->data_offset)
#define this_cpu_read(variable) (*this_cpu_ptr(&(variable)))
#define PATCHED_NOP "nop"
#define FAULTING_LOAD "lwzx 9, 0, %0"
#define SCRATCH "r9"
#define FIXUP_TYPE ""

#elif defined(__riscv)

#define this_cpu_ptr(pointer)                           \
	({                                              \
		long cpu_;                              \
		__asm__("lwu %0, 32(tp)" : "=r"(cpu_)); \
		per_cpu_ptr(pointer, cpu_);             \
	})
#define this_cpu_read(variable) (*this_cpu_ptr(&(variable)))
#define PATCHED_NOP ".4byte 0x13"
#define FAULTING_LOAD "lw t1, (%0)"
#define SCRATCH "t1"

#elif defined(__s390x__)

/* Its members have moved between versions, so only the debug info can tell where they are. */
struct lowcore {
	char pad[16];
	unsigned long kernel_stack;
	unsigned long current_task;
	unsigned long percpu_offset;
	int preempt_count;
};

static inlined struct lowcore *get_lowcore(void)
{
	struct lowcore *lowcore;

	__asm__("llilh %0,0" : "=d"(lowcore));
	return lowcore;
}

#define this_cpu_ptr(pointer) shifted(pointer, get_lowcore()->percpu_offset)
#define this_cpu_read(variable) (*this_cpu_ptr(&(variable)))
#define PATCHED_NOP "brcl 0,."
#define FAULTING_LOAD "lgr 1,%0; l 1,0(1)"
#define SCRATCH "r1"

#elif defined(__arm__)

#define this_cpu_ptr(pointer)                                          \
	({                                                             \
		unsigned long offset_;                                 \
		__asm__("mrc p15, 0, %0, c13, c0, 4" : "=r"(offset_)); \
		shifted(pointer, offset_);                             \
	})
#define this_cpu_read(variable) (*this_cpu_ptr(&(variable)))
#define PATCHED_NOP "nop"
#define FAULTING_LOAD "ldr ip, [%0]"
#define SCRATCH "ip"
#define FIXUP_TYPE ""
#define FROM_HERE ""
#define KEY_WORD ".long "
#define KEY_ALIGNMENT "4"

#else

#define this_cpu_ptr(pointer)                                 \
	({                                                    \
		unsigned long offset_;                        \
		__asm__("mrs %0, tpidr_el1" : "=r"(offset_)); \
		shifted(pointer, offset_);                    \
	})
#define this_cpu_read(variable) (*this_cpu_ptr(&(variable)))
#define PATCHED_NOP "nop"
#define FAULTING_LOAD "ldr w9, [%0]"
#define SCRATCH "x9"

#endif

/* The third word of an entry in __ex_table, where there is one. */
#ifndef FIXUP_TYPE
#define FIXUP_TYPE ", 1"
#endif

/* Most tables hold distances from their entries, and a whole word for a key. */
#ifndef FROM_HERE
#define FROM_HERE " - ."
#define KEY_WORD ".quad "
#define KEY_ALIGNMENT "8"
#endif

/* A nop that the kernel may turn into a jump to @label. */
#define static_branch(key, label)                                      \
	__asm__ goto("1: " PATCHED_NOP "\n"                            \
		     ".pushsection __jump_table, \"aw\"\n"             \
		     ".balign " KEY_ALIGNMENT "\n"                     \
		     ".long 1b" FROM_HERE ", %l[" #label "]" FROM_HERE \
		     "\n" KEY_WORD #key FROM_HERE "\n"                 \
		     ".popsection" :: ::label)

/* A load after whose fault the kernel goes on at @label. */
#define load_or(address, label)                                                        \
	__asm__ goto("1: " FAULTING_LOAD "\n"                                          \
		     ".pushsection __ex_table, \"a\"\n"                                \
		     ".balign 4\n"                                                     \
		     ".long 1b" FROM_HERE ", %l[" #label "]" FROM_HERE FIXUP_TYPE "\n" \
		     ".popsection" ::"r"(address)                                      \
		     : SCRATCH                                                         \
		     : label)

#endif
