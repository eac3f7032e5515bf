// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * In an arm64 kernel, sp_el0 holds the current task. This image counts as a kernel by its
 * .init.text, and also boots at EL1, where it checks that each access touches what is expected
 * here. Two more images are open at the same time: one whose task is laid out differently, and one
 * whose get_current() has the wrong type.
 *
 * @arch: arm64
 * @kind: image
 * @variants: gcc-O2-nopie clang-O2-nopie gcc-O0-dw4-nopie gcc-Os-nopie-split
 * @flags: -mgeneral-regs-only -mstrict-align
 * @flags: -fno-stack-protector -mstack-protector-guard=sysreg
 * @flags: -mstack-protector-guard-reg=sp_el0 -mstack-protector-guard-offset=16
 * @ldflags: -Wl,-Ttext=0x40200000,--build-id=none
 * @unit entry: -x assembler-with-cpp
 * @unit canary: -fstack-protector-all
 * @companion other:
 * @companion mistyped:
 * @shape elf: \.init\.text
 * @shape code read_pid: ^mrs x\d+, sp_el0
 * @shape code guarded: ^mrs x\d+, sp_el0
 * @shape code guarded: ^ldr x\d+, \[x\d+, #16\]|^add x\d+, x\d+, #0x10$
 * @shape code el0t_64_sync: ^mrs x21, sp_el0
 * @shape code other_registers: ^mrs x\d+, tpidrro_el0
 * @shape [!split] dwarf: DW_TAG_inlined_subroutine
 */
#ifdef UNIT_ENTRY

/* clang-format off */
	.text
	.globl _start
	.type _start, %function
_start:
	adrp x0, boot_stack + 4096
	add x0, x0, :lo12:boot_stack + 4096
	mov sp, x0
	b start_kernel
	.size _start, . - _start

/* On entry from user space, sp_el0 is still the user's stack pointer. */
	.globl el0t_64_sync
	.type el0t_64_sync, %function
el0t_64_sync:
	mrs x21, sp_el0
	ldr w0, [x21, #8] // => load unknown
	ret
	.size el0t_64_sync, . - el0t_64_sync

	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#else

#include "cases/case.h"

#define init __attribute__((section(".init.text")))

/* Without a function or a variable, so that only the register can tell what it points to. */
#define load_from(system_register, offset)                                         \
	({                                                                         \
		unsigned long word_;                                               \
		__asm__ volatile("mrs %0, " #system_register "; ldr %w0, [%0, %1]" \
				 : "=r"(word_)                                     \
				 : "i"(offset));                                   \
		(int)word_;                                                        \
	})

#define DEFINE_READER(type, name, system_register)                  \
	static inlined type *name(void)                             \
	{                                                           \
		unsigned long value;                                \
                                                                    \
		__asm__("mrs %0, " #system_register : "=r"(value)); \
		return (type *)value;                               \
	}

void guarded(void (*inside)(void));

#if defined(UNIT_CANARY)

/* This unit knows nothing of tasks. */
opaque void guarded(void (*inside)(void))
{		  // => [gcc] load struct task_struct.stack_canary offset=16
	inside(); // => [clang] load struct task_struct.stack_canary offset=16
	barrier();
}

#elif defined(UNIT_OTHER)

struct task_struct {
	long state;
	int priority;
	int policy;
};

DEFINE_READER(struct task_struct, get_current, sp_el0)

init void _start(void)
{
	keep(get_current()->policy); // => struct task_struct.policy offset=12
	keep(load_from(sp_el0, 8));  // => struct task_struct.priority
}

#elif defined(UNIT_MISTYPED)

struct thread_info {
	long flags;
	int preempt_count;
	int cpu;
};

DEFINE_READER(struct thread_info, get_current, sp_el0)

init void _start(void)
{
	keep(get_current()->cpu);   // => maybe struct thread_info.cpu
	keep(load_from(sp_el0, 8)); // => unknown
}

#else

struct mm_struct {
	int users;
	int map_count;
};

struct task_struct {
	long flags;
	int pid;
	int tgid;
	unsigned long stack_canary;
	struct mm_struct *mm;
};

struct stack_frame {
	long fp;
	int depth;
};

/* The first function that is inlined at an mrs is not the one to take the type from. */
DEFINE_READER(struct stack_frame, user_frame, sp_el0)
DEFINE_READER(struct task_struct, get_current, sp_el0)

opaque void misleading(void)
{
	keep(user_frame());
}

static volatile int seen;

opaque void read_pid(void)
{
	seen = get_current()->pid; // => load struct task_struct.pid offset=8 storage=pointer; int
}

opaque void read_map_count(void)
{
	seen = get_current()->mm->map_count; // => struct task_struct.mm; struct mm_struct.map_count
					     // => int
}

opaque void without_get_current(void)
{
	seen = load_from(sp_el0, 12); // => struct task_struct.tgid; int
}

opaque void other_registers(void)
{
	keep(load_from(tpidrro_el0, 8)); // => unknown
	keep(load_from(elr_el1, 8));	 // => unknown
}

__attribute__((aligned(16))) char boot_stack[4096];
static struct mm_struct init_mm = { .map_count = 3 };
static struct task_struct init_task = { .pid = 1, .tgid = 2, .stack_canary = 4, .mm = &init_mm };
static int user_stack[4] __attribute__((aligned(16))) = { [2] = 5 };

/* Semihosting: the only way for QEMU to end, so its exit status is ours. */
enum {
	SYS_WRITE0 = 0x04,
	SYS_EXIT = 0x18,
	APPLICATION_EXIT = 0x20026,
};

static void semihost(long operation, const void *argument)
{
	register long x0 __asm__("x0") = operation;
	register const void *x1 __asm__("x1") = argument;

	__asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
}

static void finish(const char *message, long status)
{
	long block[] = { APPLICATION_EXIT, status };

	semihost(SYS_WRITE0, message);
	semihost(SYS_EXIT, block);
}

static void require(int holds, const char *otherwise)
{
	if (!holds)
		finish(otherwise, 1);
}

static void change_canary(void)
{
	init_task.stack_canary++;
}

/* The test ends here, if the canary that guarded() compares is really the task's. */
__attribute__((used)) void __stack_chk_fail(void)
{
	require(init_task.stack_canary == 5, "the canary changed by itself\n");
	finish("at EL1, each access through sp_el0 touched the expected member\n", 0);
}

static long exception_level(void)
{
	long level;

	__asm__("mrs %0, CurrentEL" : "=r"(level));
	return level >> 2;
}

static int enter_from_user(void)
{
	register int x0 __asm__("x0");

	__asm__ volatile("bl el0t_64_sync" : "=r"(x0)::"x21", "x30", "memory");
	return x0;
}

#define write_register(name, value) __asm__ volatile("msr " #name ", %0" ::"r"(value) : "memory")

init void start_kernel(void)
{
	require(exception_level() == 1, "not at EL1\n");
	write_register(sp_el0, user_stack);
	require(enter_from_user() == 5, "the entry code did not read the user's stack\n");
	write_register(sp_el0, &init_task);
	write_register(tpidrro_el0, user_stack);
	write_register(elr_el1, user_stack);
	read_pid();
	require(seen == init_task.pid, "read_pid() did not read the pid\n");
	read_map_count();
	require(seen == init_mm.map_count, "read_map_count() did not read the count\n");
	without_get_current();
	require(seen == init_task.tgid, "without_get_current() did not read the tgid\n");
	other_registers();
	guarded(misleading);
	guarded(change_canary);
	finish("guarded() did not compare the task's canary\n", 1);
}

#endif
#endif
