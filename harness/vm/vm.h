/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A guest under QEMU. It runs one job, a script for harness/guest/init, and powers off. */
#ifndef HARNESS_VM_VM_H
#define HARNESS_VM_VM_H

#include "harness/provision/provision.h"

/* Where the guest sees its own work folder, and the one that it has in common with other guests. */
#define GUEST_WORK "/run/work"
#define GUEST_COMMON "/run/common"

enum share_mode {
	SHARE_READ_ONLY,
	SHARE_WRITABLE,
	/* The guest may write, but its changes stay in its memory. */
	SHARE_PRIVATE,
};

/* A folder of the host, which keeps its path in the guest. It may lie inside an earlier one. */
struct share {
	const char *path;
	enum share_mode mode;
};

/* What to boot. All guests of a run share one. */
struct machine {
	/* It has been through kernel_prepare(). */
	const struct kernel *kernel;
	/* The guest's sysroot, and that of its compat architecture if any. Both are fetched. */
	const struct sysroot *sysroot, *compat_sysroot;
	/* ACCEL=: "tcg", "kvm" or "auto". */
	const char *accel;
	unsigned int cpus, megabytes;
	/* More arguments for the kernel, or NULL. */
	const char *append;
	/* What happens in the boot matters, so the guest does not start from a saved state. */
	bool boots;
	/* If not 0, the guest's clocks skip idle time and an instruction takes 2^icount ns. */
	unsigned int icount;
	/* struct share */
	GArray *shares;
	/* Seconds for a boot, before @scale multiplies them. */
	double boot_limit, scale;
};

struct vm {
	/* The caller sets these. */
	const struct machine *machine;
	const char *work;
	const char *common;	 /* may be NULL */
	const char *console_log; /* NULL puts the console on the terminal */
	const char *gdb_socket;	 /* may be NULL */
	/*
	 * QEMU's -plugin, and a socket for its gdb stub; or NULL. A guest with either is emulated,
	 * and never starts from a saved state.
	 */
	const char *plugin, *stub_socket;
	/* The guest waits for gdb before its first instruction, and vm_boot() returns then. */
	bool halts;

	const char *accel; /* "kvm" or "tcg", once it has booted */
	struct child qemu;
};

/* Appends a line to a job: @words as they are, and then @argument, quoted. */
void job_add(GString *job, const char *words, const char *argument);

/* False if QEMU ends, the time limit passes or we are interrupted before the job starts. */
bool vm_boot(struct vm *vm, const char *job);

/* The job's exit status, or -1 if it has not finished. */
int vm_job_status(const struct vm *vm);

/* In a few words, why the job has not finished. Ask before stopping QEMU. */
const char *vm_failure(const struct vm *vm);

/* Returns @failure, the path of the console's log, and the log's last lines. */
char *vm_describe(const struct vm *vm, const char *failure);

/* Prints vm_describe() of vm_failure(), for use outside a run. */
void vm_explain(const struct vm *vm);

#endif
