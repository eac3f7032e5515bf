// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Implements `profile`: counts a program's accesses in counts=FILE. qemu=NUMBER says where in that
 * file QEMU's command line is, which is needed for the programs that this one executes.
 */
#include <pthread.h>
#include <string.h>

#include "harness/plugin/exec.h"
#include "harness/plugin/mappings.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The offset from an address of the program to the host address. */
static uintptr_t guest_base;
static atomic_uint threads;
/*
 * QEMU drops its translations when it begins to make them for several threads, and never goes back.
 * It does that at the first new thread, or earlier if the program maps shared memory.
 */
static atomic_bool may_have_threads;

static uint32_t region_of(const struct qemu_insn *insn)
{
	uint64_t address = qemu_plugin_insn_vaddr(insn);

	return mappings_find(address, guest_base + address);
}

static void on_translate(uint64_t id unused, struct qemu_block *block)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(block, 0);
	static bool has_begun;

	pthread_mutex_lock(&lock);
	if (!has_begun) {
		has_begun = true;
		counting_set_comm(basename(qemu_plugin_path_to_binary()));
		guest_base =
			(uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first);
	}
	counting_watch(block, !may_have_threads, region_of);
	pthread_mutex_unlock(&lock);
}

/* A 32-bit program's arguments arrive sign-extended. */
static uint64_t argument(uint64_t value)
{
	return (int64_t)value < 0 ? (uint32_t)value : value;
}

static void on_syscall(uint64_t id unused, unsigned int cpu unused, int64_t number, uint64_t a1,
		       uint64_t a2, uint64_t a3, uint64_t a4 unused, uint64_t a5 unused,
		       uint64_t a6 unused, uint64_t a7 unused, uint64_t a8 unused)
{
	exec_follow(number, guest_base, (uint64_t[]){ argument(a1), argument(a2), argument(a3) });
	/*
	 * Every system call that removes a mapping takes its address and size first, so the call's
	 * number need not be known.
	 */
	if (!a1 || a1 % CODE_PAGE_SIZE)
		return;
	pthread_mutex_lock(&lock);
	mappings_forget(argument(a1), argument(a2));
	pthread_mutex_unlock(&lock);
}

static void on_new_thread(uint64_t id unused, unsigned int cpu unused)
{
	if (++threads != 2)
		return;
	may_have_threads = true;
	counting_next_phase();
}

static void on_flush(uint64_t id unused)
{
	may_have_threads = true;
}

static void on_thread_exit(uint64_t id unused, unsigned int cpu unused)
{
	counting_end_thread();
	if (--threads == 1)
		counting_next_phase();
}

/*
 * The lock is taken across fork(), so that the child never inherits it from another thread. The
 * child starts with a copy of its parent's simulated cache.
 */
static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
	pthread_mutex_unlock(&lock);
	threads = 1;
	counting_next_phase();
}

bool program_install(uint64_t id, const struct options *options, const struct qemu_info *info)
{
	struct counts_index *index = counting_open(option(options, "counts"));
	const char *qemu = option(options, "qemu");

	if (!index)
		return false;
	if (qemu)
		exec_init(info->target_name, index, (uint32_t)parse_number(qemu, NULL, 0));
	pthread_atfork(before_fork, in_parent, in_child);
	watch_translations(id, on_translate);
	qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
	qemu_plugin_register_flush_cb(id, on_flush);
	qemu_plugin_register_vcpu_init_cb(id, on_new_thread);
	qemu_plugin_register_vcpu_exit_cb(id, on_thread_exit);
	return true;
}
