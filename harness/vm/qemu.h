/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Builds QEMU's command line, as an array of strings that last as long as the process. */
#ifndef HARNESS_VM_QEMU_H
#define HARNESS_VM_QEMU_H

#include "harness/vm/vm.h"

G_GNUC_PRINTF(3, 4) void qemu_option(GPtrArray *argv, const char *option, const char *pattern, ...);
/* A path as the value of a suboption. */
const char *qemu_escape(const char *path);

unsigned int qemu_megabytes(const struct machine *machine);

/*
 * The part of the command that the guest can observe: the machine, its kernel and its devices. It
 * has 9p devices for at least @exports folders. With @pauses, init waits at the chardev "port".
 */
GPtrArray *qemu_machine(const struct vm *vm, unsigned int exports, bool pauses);

/* Connects the 9p devices to the work folder and to @exports, an array of struct export. */
void qemu_add_folders(GPtrArray *argv, const char *work, const GArray *exports);
/* Adds a virtio port, /dev/vport*p1, for the chardev "port". */
void qemu_add_port(GPtrArray *argv);

/* With a @console_log, the console is appended there. Otherwise it is on the terminal. */
void qemu_start(struct child *qemu, GPtrArray *argv, const char *console_log);
/* False if QEMU ends, the @deadline passes or we are interrupted before @path exists. */
bool qemu_wait_for_file(struct child *qemu, const char *path, double deadline);
void qemu_kill(struct child *qemu);

#endif
