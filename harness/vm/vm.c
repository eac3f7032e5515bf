// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Starts a guest and finds out what became of it. */
#include "harness/vm/vm.h"

#include "harness/vm/console.h"
#include "harness/vm/kvm.h"
#include "harness/vm/qemu.h"
#include "harness/vm/resume.h"
#include "harness/vm/shares.h"
#include "util/escape.h"

/* This is several times what a boot takes under KVM, and about what it takes under emulation. */
#define KVM_BOOT_SECONDS 4

void job_add(GString *job, const char *words, const char *argument)
{
	g_autofree char *quoted = g_shell_quote(argument);

	g_string_append_printf(job, "%s%s\n", words, quoted);
}

static const char *work_path(const struct vm *vm, const char *name)
{
	return format("%s/%s", vm->work, name);
}

static bool has_booted(const struct vm *vm)
{
	return file_exists(work_path(vm, ATTACH_BOOTED));
}

static bool is_watched(const struct vm *vm)
{
	return vm->plugin || vm->stub_socket;
}

static bool boot_with(struct vm *vm, const GArray *exports, const char *accel, double limit)
{
	g_autoptr(GPtrArray) argv = NULL;

	vm->accel = accel;
	argv = qemu_machine(vm, exports->len, false);
	qemu_add_folders(argv, vm->work, exports);
	if (vm->gdb_socket) {
		qemu_add_port(argv);
		qemu_option(argv, "-chardev", "socket,id=port,path=%s,server=on,wait=off",
			    qemu_escape(vm->gdb_socket));
	}
	if (vm->plugin)
		qemu_option(argv, "-plugin", "%s", vm->plugin);
	if (vm->stub_socket)
		qemu_option(argv, "-gdb", "unix:%s,server=on,wait=off",
			    qemu_escape(vm->stub_socket));
	if (vm->halts)
		g_ptr_array_add(argv, "-S");
	if (vm->console_log)
		save_file(vm->console_log, "", 0);
	qemu_start(&vm->qemu, argv, vm->console_log);
	return qemu_wait_for_file(&vm->qemu,
				  vm->halts ? vm->stub_socket : work_path(vm, ATTACH_BOOTED),
				  seconds_now() + limit * vm->machine->scale);
}

/* Ends an attempt to start the guest, so that another can follow. */
static void abandon(struct vm *vm)
{
	child_stop(&vm->qemu);
	remove_tree(work_path(vm, ATTACH_BOOTED));
	remove_tree(work_path(vm, "status"));
}

static bool emulate(struct vm *vm, const GArray *exports)
{
	enum resumption resumption;

	vm->accel = "tcg";
	/* gdb needs the port at which a saved guest waits. */
	resumption = vm->gdb_socket || is_watched(vm) || vm->machine->boots ?
			     CANNOT_RESUME :
			     vm_resume(vm, exports);
	if (resumption != CANNOT_RESUME || interruption())
		return resumption == RESUMED;
	abandon(vm);
	return boot_with(vm, exports, "tcg", vm->machine->boot_limit);
}

static void write_job(const struct vm *vm, const GArray *exports, const char *job)
{
	g_autoptr(GString) script = g_string_new(job);

	for (guint i = 0; i < exports->len; i++)
		if (g_array_index(exports, struct export, i).kind == ATTACH_WRITABLE) {
			g_string_prepend(script, "DWS_SYNC=1\n");
			break;
		}
	/* The sysroot is read-only, so without this Python would compile each import every time. */
	if (!file_exists(format("%s/compiled", vm->machine->sysroot->entry)))
		g_string_prepend(script, "export PYTHONPYCACHEPREFIX=/run/pycache\n");
	save_file(work_path(vm, "job"), script->str, -1);
	shares_write_plan(vm, exports);
}

bool vm_boot(struct vm *vm, const char *job)
{
	const struct machine *machine = vm->machine;
	const char *const *kvm_hosts = (const char *const *)machine->kernel->arch->kvm_hosts;
	g_autoptr(GArray) exports = shares_list(vm);

	vm->qemu = (struct child){ 0 };
	abandon(vm);
	if (vm->common)
		make_folder(vm->common);
	write_job(vm, exports, job);
	if (g_str_equal(machine->accel, "tcg") || is_watched(vm) ||
	    !g_strv_contains(kvm_hosts, host_machine()))
		return emulate(vm, exports);
	if (g_str_equal(machine->accel, "kvm"))
		return boot_with(vm, exports, "kvm", machine->boot_limit);
	/* A long boot cannot be told from a KVM that does not work. */
	if (machine->boots || !kvm_is_worth_trying())
		return emulate(vm, exports);
	if (boot_with(vm, exports, "kvm", KVM_BOOT_SECONDS))
		return true;
	abandon(vm);
	if (interruption() || !emulate(vm, exports))
		return false;
	kvm_give_up();
	return true;
}

int vm_job_status(const struct vm *vm)
{
	const char *path = work_path(vm, "status");
	g_autofree char *text = NULL;
	guint64 status;

	if (!g_file_get_contents(path, &text, NULL, NULL) ||
	    !g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, 255, &status, NULL))
		return -1;
	return (int)status;
}

const char *vm_failure(const struct vm *vm)
{
	if (vm->console_log && console_shows_panic(vm->console_log))
		return "the guest's kernel panicked";
	if (vm->qemu.pid)
		return has_booted(vm) ? "the guest hung" : "the guest did not boot in time";
	return vm->qemu.status ? "QEMU failed" : "the guest stopped early";
}

char *vm_describe(const struct vm *vm, const char *failure)
{
	g_autofree char *console = NULL;

	if (!vm->console_log)
		return g_strdup(failure);
	console = console_excerpt(vm->console_log);
	return g_strdup_printf("%s; its console is in %s\n%s", failure, vm->console_log, console);
}

void vm_explain(const struct vm *vm)
{
	g_autofree char *description = vm_describe(vm, vm_failure(vm));
	g_auto(GStrv) lines = g_strsplit(description, "\n", -1);

	for (char **line = lines; *line; line++) {
		put_text(stderr, *line);
		fputc('\n', stderr);
	}
}
