// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `repro GDB=1` attaches gdb to the kernel, through QEMU's stub on a socket in a private folder.
 * The guest waits just before the test, or at its first instruction if the test is a part of its
 * boot.
 */
#include "harness/settings.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"
#include "harness/subjects/kernel/symbols.h"

#define WAIT_FOR_GDB "until [ -e " GUEST_COMMON "/attached ]; do usleep 20000; done\n"

static int attach(const struct run *run, const char *vmlinux, const char *socket, bool in_boot)
{
	const char *folder = folder_of(vmlinux);
	g_autoptr(GStrvBuilder) command = gdb_command();

	/* gdb loads vmlinux-gdb.py by itself, and follows its link into the sources. */
	g_strv_builder_add_many(command, "-cd", folder, "-iex",
				format("add-auto-load-safe-path %s", folder), "-iex",
				format("add-auto-load-safe-path %s", subject->root), NULL);
	if (run->kernel->is_built)
		g_strv_builder_add_many(command, "-iex",
					format("add-auto-load-safe-path %s", snapshot_copy_path()),
					"-iex",
					format("set substitute-path \"%s\" \"%s\"",
					       snapshot_copy_path(), subject->root),
					NULL);
	else if (patch.tree)
		g_strv_builder_add_many(command, "-d", subject->root, NULL);
	g_strv_builder_add_many(command, "-ex", format("target remote %s", socket), "-ex",
				"break panic", NULL);
	if (in_boot)
		g_strv_builder_add_many(command, "-ex", "tbreak kernel_init", "-ex", "continue",
					NULL);
	g_strv_builder_add_many(
		command, "-ex",
		format("shell touch %s", shell_word(format("%s/common/attached", run->work))),
		"-ex", "echo Set breakpoints, and `continue` runs the test.\\n", vmlinux, NULL);
	return run_gdb(run, command, NULL);
}

int symbols_debug(struct run *run)
{
	const struct planned *test = run->tests->pdata[0];
	const char *vmlinux = vmlinux_find(run->kernel, true), *socket;
	g_autofree struct machine *machine = run_machine(run, false);
	g_autoptr(GString) job = run_job(run, run->tests);
	g_autofree char *private = NULL;
	int status = EXIT_FAILURE;
	struct vm vm;

	if (!vmlinux)
		die("GDB=1 needs the kernel's debug info: name its file with VMLINUX=");
	private = g_dir_make_tmp("dwarfscope-gdb-XXXXXX", NULL);
	if (!private)
		die("cannot make a folder in %s", g_get_tmp_dir());
	socket = format("%s/gdb", private);
	if (test->line.append)
		run_alone(run, test, machine, job);
	/* The kernel must not report the time spent at a breakpoint as a stall. */
	machine->append =
		format("%s rcupdate.rcu_cpu_stall_suppress=1 nosoftlockup", machine->append);
	g_string_append(job, WAIT_FOR_GDB);
	job_add(job, "run_command ", "DWS_TIMEOUT_SCALE=1e6 $DWS_RUNNER $DWS_TESTS");
	vm = (struct vm){
		.machine = machine,
		.work = run->work,
		.common = format("%s/common", run->work),
		.console_log = run_path(run, "console.log"),
		.stub_socket = socket,
		.halts = test->line.append,
	};
	progress_stage(run->progress, "booting");
	if (vm_boot(&vm, job->str))
		status = attach(run, vmlinux, socket, test->line.append);
	else if (!interruption())
		vm_explain(&vm);
	child_stop(&vm.qemu);
	remove_tree(private);
	return status;
}
