// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `make repro GDB=1`: stops a test at main() under gdb-multiarch. The guest has no network: its
 * gdbserver talks through a virtio port to a Unix socket in a folder that only this user can enter.
 */
#include <err.h>
#include <signal.h>
#include <stdlib.h>

#include "harness/host/run/commands.h"
#include "harness/host/run/vm.h"

#define GDB "gdb-multiarch", "-q", "-iex", "set debuginfod enabled off", "-ex", "set confirm off"

/* Ctrl-C is meant for gdb. */
static int run_gdb(const char *const *argv, const char *directory, char **env)
{
	struct child gdb;

	child_start(&gdb, argv, directory, env, NULL);
	signal(SIGINT, SIG_IGN);
	while (!child_poll(&gdb) && !interruption())
		continue;
	child_stop(&gdb);
	return gdb.status ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int debug_on_host(const struct run *run, const struct test *test)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) env = host_test_environment(run), argv = NULL;

	g_strv_builder_add_many(builder, GDB, "-ex", "start", "--args", NULL);
	g_strv_builder_addv(builder, (const char **)test->line.argv);
	argv = g_strv_builder_end(builder);
	/* gdb stays with the parent of a fork, and LeakSanitizer cannot work under ptrace. */
	env = g_environ_setenv(env, "CK_FORK", "no", TRUE);
	env = g_environ_setenv(env, "ASAN_OPTIONS", "detect_leaks=0", TRUE);
	return run_gdb((const char *const *)argv, run->options->directory, env);
}

static int attach(const struct options *options, const struct test *test, const char *socket)
{
	g_autofree char *sysroot = g_strconcat("set sysroot ", options->sysroots[0], NULL);
	g_autofree char *libraries =
		g_strconcat("set solib-search-path ", options->sysroots[0], NULL);
	g_autofree char *target = g_strconcat("target remote ", socket, NULL);
	const char *argv[] = { GDB,
			       "-iex",
			       sysroot,
			       "-iex",
			       libraries,
			       "-ex",
			       "set remotetimeout 60",
			       "-ex",
			       target,
			       "-ex",
			       "tbreak main",
			       "-ex",
			       "continue",
			       test->line.argv[0],
			       NULL };

	return run_gdb(argv, options->directory, NULL);
}

static int debug_in_guest(const struct run *run, const GPtrArray *tests)
{
	g_autofree char *private = g_dir_make_tmp("dwarfscope-XXXXXX", NULL);
	g_autofree char *socket = g_build_filename(private, "gdb", NULL);
	g_autofree char *console = result_path(run, "console.log");
	g_autofree char *output = g_build_filename(run->work, "stdout", NULL);
	g_autoptr(GString) job = guest_test_job(run, tests);
	struct vm vm = {
		.options = run->options,
		.work = run->work,
		.console_log = console,
		.gdb_socket = socket,
	};
	int status = EXIT_FAILURE;

	if (!private)
		errx(EXIT_FAILURE, "cannot make a folder in %s", g_get_tmp_dir());
	job_add(job, "run_command ",
		"DWS_GDB_PORT=$(echo /dev/vport*p1) ./bin/run-tests $DWS_TESTS");
	run_say(run, "booting; the test's own output goes to %s", output);
	if (vm_boot(&vm, job->str)) {
		status = attach(run->options, tests->pdata[0], socket);
	} else if (!interruption()) {
		g_autofree char *description = vm_describe(&vm, vm_failure(&vm));

		warnx("%s", description);
	}
	child_stop(&vm.qemu);
	remove_tree(private);
	return status;
}

int run_debugger(const struct options *options)
{
	g_autofree char *mistake = NULL;
	g_autoptr(GPtrArray) all = plan_read(options->tests, &mistake), tests = NULL;
	const struct test *test;
	struct run run;

	if (!all || (mistake = plan_advice(all, options->cases)))
		errx(EXIT_FAILURE, "%s", mistake);
	tests = plan_select(all, options);
	test = tests->pdata[0];
	if (tests->len > 1)
		errx(EXIT_FAILURE, "GDB=1 takes one test, such as CASE=%s; CASE=%s matches %u",
		     test->line.name, options->cases, tests->len);
	run_begin(&run, options);
	if (test->line.on_host || !options->qemu)
		return debug_on_host(&run, test);
	return debug_in_guest(&run, tests);
}
