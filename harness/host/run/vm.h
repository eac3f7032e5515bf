/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A guest under QEMU. It runs one job, a script for harness/guest/init, and powers off. */
#ifndef HARNESS_HOST_RUN_VM_H
#define HARNESS_HOST_RUN_VM_H

#include "harness/host/run/options.h"
#include "harness/host/run/system.h"

/* Where the guest sees the work folder. */
#define GUEST_WORK "/run/work"

struct vm {
	const struct options *options;
	const char *work;
	const char *console_log; /* NULL puts the console on the terminal */
	const char *gdb_socket;
	bool writable;	   /* may the guest change the shared folders? */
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

/* @failure, where the console's log is, and its last lines. */
char *vm_describe(const struct vm *vm, const char *failure);

/* Prints both of those, outside a run. */
void vm_explain(const struct vm *vm);

#endif
