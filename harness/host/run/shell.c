// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `make shell`: a prompt or one command in the guest, with the source tree as its folder. */
#include <err.h>
#include <stdlib.h>

#include "harness/host/run/commands.h"
#include "harness/host/run/vm.h"

static GString *shell_job(const struct options *options)
{
	g_autofree char *collection = real_path(options->directory), *tree = real_path(".");
	GString *job = g_string_new(NULL);

	job_add(job, "export COLLECTION=", collection);
	g_string_append(job, "PATH=$COLLECTION/bin:$PATH\n");
	job_add(job, "export PS1=", "\\w # ");
	job_add(job, "cd ", tree);
	if (options->command)
		job_add(job, "run_command ", options->command);
	else
		g_string_append(job, "run_prompt\n");
	return job;
}

static void relay_output(struct vm *vm)
{
	g_autofree char *out_path = g_build_filename(vm->work, "stdout", NULL);
	g_autofree char *err_path = g_build_filename(vm->work, "stderr", NULL);
	struct tail output, errors;
	bool done = false;

	tail_open(&output, out_path);
	tail_open(&errors, err_path);
	while (!done) {
		done = child_poll(&vm->qemu) || interruption();
		tail_copy(&output, stdout);
		tail_copy(&errors, stderr);
	}
	tail_close(&output);
	tail_close(&errors);
}

int run_shell(const struct options *options)
{
	g_autofree char *console = g_build_filename(options->results, "console.log", NULL);
	g_autofree char *work = g_strdup_printf("%s/work-%d", options->results, getpid());
	g_autoptr(GString) job = shell_job(options);
	struct vm vm = {
		.options = options,
		.work = work,
		.console_log = options->command ? console : NULL,
		.writable = true,
	};
	int status;

	if (!options->command && !isatty(STDIN_FILENO))
		errx(EXIT_FAILURE,
		     "a prompt needs a terminal; CMD='...' runs a command without one");
	if (!options->command)
		warnx("booting %s; leave with 'exit', or with Ctrl-A x", options->name);
	remove_tree(work);
	if (vm_boot(&vm, job->str))
		relay_output(&vm);
	status = vm_job_status(&vm);
	if (status < 0 && !interruption())
		vm_explain(&vm);
	child_stop(&vm.qemu);
	remove_tree(work);
	return status < 0 ? EXIT_FAILURE : status;
}
