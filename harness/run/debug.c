// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `repro GDB=1` stops a test at main() under gdb-multiarch. The guest has no network: its
 * gdbserver talks through a virtio port to a Unix socket in a folder that only this user can enter.
 */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>

#include "harness/run/run.h"
#include "harness/settings.h"

#define GDB_PORT "$(echo /dev/vport*p1)"
#define RUN_TESTS "$DWS_RUNNER $DWS_TESTS"

GStrvBuilder *gdb_command(void)
{
	GStrvBuilder *argv = g_strv_builder_new();

	g_strv_builder_add_many(argv, "gdb-multiarch", "-q", "-iex", "set debuginfod enabled off",
				NULL);
	g_strv_builder_add_many(argv, "-iex", "set confirm off", NULL);
	return argv;
}

int run_gdb(const struct run *run, GStrvBuilder *command, char **env)
{
	g_auto(GStrv) argv = g_strv_builder_end(command);
	struct tail output;
	struct child gdb;

	tail_open(&output, format("%s/stdout", run->work));
	child_start(&gdb, (const char *const *)argv, run->build->directory, env, NULL);
	signal(SIGINT, SIG_IGN);
	while (!child_poll(&gdb) && !interruption())
		tail_copy(&output, stdout);
	child_stop(&gdb);
	tail_close(&output);
	return gdb.status ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int debug_on_host(const struct run *run, const struct planned *test)
{
	g_autoptr(GStrvBuilder) command = gdb_command();
	g_auto(GStrv) env = run_host_environment(run);

	g_strv_builder_add_many(command, "-ex", "start", "--args", NULL);
	g_strv_builder_addv(command, (const char **)test->line.argv);
	/* gdb stays with the parent of a fork, and LeakSanitizer cannot work under ptrace. */
	env = g_environ_setenv(env, "CK_FORK", "no", TRUE);
	env = g_environ_setenv(env, "ASAN_OPTIONS", "detect_leaks=0", TRUE);
	return run_gdb(run, command, env);
}

/* The guest has all its libraries in /lib, and the sysroot has some in /usr/lib. */
static char *library_search_command(const char *sysroot)
{
	g_autofree char *pattern = g_strconcat(sysroot, "/usr/lib/*-linux-*", NULL);
	glob_t found;
	char *command = g_strconcat("set solib-search-path ",
				    glob(pattern, 0, NULL, &found) ? "" : found.gl_pathv[0], NULL);

	globfree(&found);
	return command;
}

static int attach(const struct run *run, const struct planned *test, const char *socket)
{
	const struct build *build = run->build;
	g_autofree char *sysroot = g_strconcat("set sysroot ", run->build->sysroot->path, NULL);
	g_autofree char *libraries = library_search_command(run->build->sysroot->path);
	g_autofree char *target = g_strconcat("target remote ", socket, NULL);
	g_autoptr(GStrvBuilder) command = gdb_command();

	g_strv_builder_add_many(command, "-iex", sysroot, "-iex", libraries, NULL);
	/*
	 * A virtio port takes 32 KiB at a time, and gdbserver 16 gives up after a short write. So
	 * gdb reads memory in small pieces, and does not fetch the program to compare it with ours.
	 */
	g_strv_builder_add_many(command, "-ex", "set remote memory-read-packet-size 8192", "-ex",
				"set exec-file-mismatch off", NULL);
	g_strv_builder_add_many(command, "-ex", "set remotetimeout 120", "-ex", target, NULL);
	g_strv_builder_add_many(command, "-ex", "tbreak main", "-ex", "continue", NULL);
	if (!g_str_equal(build->tree, build->sources))
		g_strv_builder_add_many(
			command, "-iex",
			format("set substitute-path \"%s\" \"%s\"", build->tree, build->sources),
			NULL);
	g_strv_builder_add(command, build->subject->debug ?
					    expand(build->subject->debug, build->environment) :
					    test->line.argv[0]);
	return run_gdb(run, command, NULL);
}

static int debug_in_guest(const struct run *run)
{
	g_autofree char *private = g_dir_make_tmp("dwarfscope-gdb-XXXXXX", NULL);
	g_autofree struct machine *machine = run_machine(run, false);
	g_autoptr(GString) job = run_job(run, run->tests);
	struct vm vm = {
		.machine = machine,
		.work = run->work,
		.common = format("%s/common", run->work),
		.console_log = run_path(run, "console.log"),
		.gdb_socket = format("%s/gdb", private ?: ""),
	};
	int status = EXIT_FAILURE;

	if (!private)
		die("cannot make a folder in %s", g_get_tmp_dir());
	/* Where the program to debug is not the test itself, the test starts gdbserver for it. */
	job_add(job, "run_command ",
		run->build->subject->debug ? "DWS_SUBJECT_GDB_PORT=" GDB_PORT
					     " DWS_TIMEOUT_SCALE=1e6 " RUN_TESTS :
					     "DWS_GDB_PORT=" GDB_PORT " " RUN_TESTS);
	progress_stage(run->progress, "booting");
	if (vm_boot(&vm, job->str))
		status = attach(run, run->tests->pdata[0], vm.gdb_socket);
	else if (!interruption())
		vm_explain(&vm);
	child_stop(&vm.qemu);
	remove_tree(private);
	return status;
}

int run_debugger(struct run *run)
{
	const struct planned *test = run->tests->pdata[0];

	if (run->tests->len > 1)
		die("GDB=1 takes one test, such as CASE=%s; CASE=%s matches %u", test->line.name,
		    run->cases, run->tests->len);
	if (run->build->subject->driver)
		return run->build->subject->driver->debug(run);
	return test->line.on_host || !run->kernel ? debug_on_host(run, test) : debug_in_guest(run);
}
