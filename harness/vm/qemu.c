// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* QEMU's options. */
#include "harness/vm/qemu.h"

#include <signal.h>

#include "harness/vm/initramfs.h"
#include "harness/vm/shares.h"

#define DEFAULT_MEGABYTES 512
/* A pseries machine takes its memory in blocks of this size. */
#define PSERIES_MEGABYTES 256
/* The 9p devices come in batches, so that guests with different shares have the same hardware. */
#define DEVICE_BATCH 8

/*
 * QEMU keeps translated code by virtual address, so with randomised mappings it would translate the
 * loader and the libraries again for each process. The console gets warnings from the start, and
 * nothing that a test writes to the log is dropped. The rest turns off work that no test needs.
 */
#define KERNEL_ARGUMENTS                                               \
	"norandmaps panic=-1 oops=panic loglevel=5 printk.devkmsg=on " \
	"cryptomgr.notests mitigations=off audit=0 nokaslr "           \
	"init_on_alloc=0 hardened_usercopy=off randomize_kstack_offset=off lsm=capability"

static unsigned int round_up(unsigned int value, unsigned int step)
{
	return (value + step - 1) / step * step;
}

void qemu_option(GPtrArray *argv, const char *option, const char *pattern, ...)
{
	g_autofree char *value = NULL;
	va_list arguments;

	va_start(arguments, pattern);
	value = g_strdup_vprintf(pattern, arguments);
	va_end(arguments);
	g_ptr_array_add(argv, (char *)option);
	g_ptr_array_add(argv, (char *)g_intern_string(value));
}

const char *qemu_escape(const char *path)
{
	g_autoptr(GString) escaped = g_string_new(path);

	g_string_replace(escaped, ",", ",,", 0);
	return g_intern_string(escaped->str);
}

unsigned int qemu_megabytes(const struct machine *machine)
{
	unsigned int megabytes = machine->megabytes ?: DEFAULT_MEGABYTES;

	for (char **word = machine->kernel->arch->machine; *word; word++)
		if (g_str_has_prefix(*word, "pseries"))
			return round_up(megabytes, PSERIES_MEGABYTES);
	return megabytes;
}

void qemu_add_port(GPtrArray *argv)
{
	qemu_option(argv, "-device", "virtio-serial,max_ports=2");
	qemu_option(argv, "-device", "virtserialport,chardev=port,name=port");
}

GPtrArray *qemu_machine(const struct vm *vm, unsigned int exports, bool pauses)
{
	const struct machine *machine = vm->machine;
	const struct arch *arch = machine->kernel->arch;
	GPtrArray *argv = g_ptr_array_new();

	g_ptr_array_add(argv, (char *)arch->qemu);
	for (char **word = arch->machine; *word; word++)
		g_ptr_array_add(argv, *word);
	g_ptr_array_add(argv, "-nodefaults");
	g_ptr_array_add(argv, "-no-reboot");
	qemu_option(argv, "-accel", "%s", vm->accel);
	qemu_option(argv, "-cpu", "%s", g_str_equal(vm->accel, "kvm") ? "host" : arch->cpu);
	qemu_option(argv, "-smp", "%u", machine->cpus ?: 1);
	qemu_option(argv, "-m", "%u", qemu_megabytes(machine));
	if (machine->icount) {
		qemu_option(argv, "-icount", "shift=%u,sleep=off", machine->icount);
		qemu_option(argv, "-rtc", "clock=vm");
	}
	qemu_option(argv, "-nic", "none");
	qemu_option(argv, "-display", "none");
	qemu_option(argv, "-kernel", "%s", machine->kernel->image);
	qemu_option(argv, "-initrd", "%s", initramfs_for(machine));
	qemu_option(argv, "-append", "console=%s " KERNEL_ARGUMENTS "%s %s", arch->console,
		    pauses ? " DWS_PAUSE=1" : "", machine->append ?: "");
	if (pauses)
		qemu_add_port(argv);
	qemu_option(argv, "-device", "virtio-9p,fsdev=work,mount_tag=work");
	for (unsigned int i = 0; i < round_up(exports, DEVICE_BATCH); i++)
		qemu_option(argv, "-device", "virtio-9p,fsdev=" ATTACH_TAG ",mount_tag=" ATTACH_TAG,
			    i, i);
	return argv;
}

static void add_folder(GPtrArray *argv, const char *tag, const char *path, bool writable)
{
	qemu_option(argv, "-fsdev", "local,id=%s,path=%s,security_model=none,multidevs=remap%s",
		    tag, qemu_escape(path), writable ? "" : ",readonly=on");
}

void qemu_add_folders(GPtrArray *argv, const char *work, const GArray *exports)
{
	const struct export spare = { .host_path = work, .kind = ATTACH_READ_ONLY };

	add_folder(argv, "work", work, true);
	for (unsigned int i = 0; i < round_up(exports->len, DEVICE_BATCH); i++) {
		const struct export *export =
			i < exports->len ? &g_array_index(exports, struct export, i) : &spare;

		add_folder(argv, format(ATTACH_TAG, i), export->host_path,
			   export->kind == ATTACH_WRITABLE || export->kind == ATTACH_UNCACHED);
	}
}

void qemu_start(struct child *qemu, GPtrArray *argv, const char *console_log)
{
	qemu_option(argv, "-serial", console_log ? "stdio" : "mon:stdio");
	g_ptr_array_add(argv, NULL);
	child_start(qemu, (const char *const *)argv->pdata, NULL, NULL, console_log);
}

bool qemu_wait_for_file(struct child *qemu, const char *path, double deadline)
{
	while (!file_exists(path))
		if (child_poll(qemu) || interruption() || seconds_now() > deadline)
			return file_exists(path);
	return true;
}

void qemu_kill(struct child *qemu)
{
	if (qemu->pid)
		kill(qemu->pid, SIGKILL);
	child_stop(qemu);
}
