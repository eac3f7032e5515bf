// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Describes the guest, or the environment on the host, in which a run's tests execute. */
#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

#include "harness/run/run.h"
#include "harness/settings.h"

static void add_share(struct machine *machine, const char *path, enum share_mode mode)
{
	struct share share = { real_path(path), mode };

	for (guint i = 0; i < machine->shares->len; i++) {
		const struct share *earlier = &g_array_index(machine->shares, struct share, i);

		if (earlier->mode == mode &&
		    g_str_has_prefix(format("%s/", share.path), format("%s/", earlier->path)))
			return;
	}
	g_array_append_val(machine->shares, share);
}

/* A word of SHARE= is a folder, with :rw after it if the guest may write there. */
static void add_users_shares(struct machine *machine)
{
	g_auto(GStrv) words = NULL;

	if (settings.share && !g_shell_parse_argv(settings.share, NULL, &words, NULL))
		die("SHARE=%s: a quote is not closed", settings.share);
	for (char **word = words; word && *word; word++) {
		bool writable = g_str_has_suffix(*word, ":rw");
		const char *path = format("%.*s", (int)strlen(*word) - (writable ? 3 : 0), *word);

		path = from_start(path);
		if (!g_file_test(path, G_FILE_TEST_IS_DIR))
			die("SHARE=%s: there is no such folder", *word);
		add_share(machine, path, writable ? SHARE_WRITABLE : SHARE_READ_ONLY);
	}
}

void run_check_shares(void)
{
	g_autoptr(GArray) shares = g_array_new(false, false, sizeof(struct share));

	add_users_shares(&(struct machine){ .shares = shares });
}

struct machine *run_machine(const struct run *run, bool writable)
{
	const struct build *build = run->build;
	enum share_mode mode = writable ? SHARE_WRITABLE : SHARE_READ_ONLY;
	struct machine *machine = g_new(struct machine, 1);

	*machine = (struct machine){
		.kernel = run->kernel,
		.sysroot = build->sysroot,
		.compat_sysroot = build->compat_sysroot,
		.accel = settings.accel,
		.cpus = settings.cpus,
		.megabytes = settings.megabytes,
		.append = build->subject->append ?
				  format("%s %s", build->subject->append, settings.append ?: "") :
				  settings.append,
		.shares = g_array_new(false, false, sizeof(struct share)),
		.boot_limit = settings.boot_limit,
		.scale = settings.scale,
	};
	for (GStrv path = build->subject->shares; *path; path++)
		add_share(machine, expand(*path, build->environment), SHARE_READ_ONLY);
	if (build->subject->in_place) {
		add_share(machine, build->tree, mode);
		add_share(machine, settings.out, mode);
	} else {
		add_share(machine, build->folder, writable ? SHARE_WRITABLE : SHARE_PRIVATE);
	}
	add_users_shares(machine);
	return machine;
}

GString *run_job(const struct run *run, const GPtrArray *tests)
{
	const struct build *build = run->build;
	const char *runner = format("%s/common/run-tests", run->work);
	GString *job = g_string_new("export DWS_RUNNER=/run/run-tests DWS_TESTS=/run/tests\n"
				    "cp " GUEST_COMMON "/run-tests " GUEST_COMMON "/tests /run\n");
	g_autoptr(GFile) from = g_file_new_for_path(toolchain_runner(build->sysroot));
	g_autoptr(GFile) to = g_file_new_for_path(runner);
	g_autoptr(GError) error = NULL;

	plan_write(tests, run->repeat, format("%s/common/tests", run->work));
	g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &error);
	die_on(error);
	g_string_append_printf(job, "export DWS_TIMEOUT_SCALE=%g\n", settings.scale);
	if (run->detailed || settings.verbose)
		g_string_append(job, "export DWS_VERBOSE=1\n");
	if (run->wants_coverage && build->subject->driver)
		g_string_append(job, "export DWS_KERNEL_COUNTERS=" GUEST_WORK "\n");
	else if (run->hashes && run->wants_coverage)
		g_string_append(job, "export DWS_REACH=1\n");
	job_add(job, "cd ", real_path(build->directory));
	if (build->subject->before)
		job_add(job, "eval ", build->subject->before);
	return job;
}

void run_alone(const struct run *run, const struct planned *test, struct machine *machine,
	       GString *job)
{
	save_file(format("%s/common/tests", run->work), format("%s\n", test->text), -1);
	machine->append = format("%s %s", machine->append ?: "", test->line.append);
	machine->boot_limit += test->line.timeout;
	machine->boots = true;
	g_string_append(job, "export DWS_BOOT_COUNTS=1\n");
}

/* Tests that run make or the harness must not find this run's job server. */
GStrv run_host_environment(const struct run *run)
{
	GStrv env = g_environ_unsetenv(g_get_environ(), "MAKEFLAGS");

	for (const char *const *name = ARGV("DWS_DATA", "DWS_HARNESS", "DWS_KSRC", "DWS_VERBOSE");
	     *name; name++)
		env = g_environ_unsetenv(env, *name);
	env = g_environ_setenv(env, "O", absolute_path(settings.out), true);
	env = g_environ_setenv(env, "DWS_TIMEOUT_SCALE", format("%g", settings.scale), true);
	if (run->build->objects)
		env = g_environ_setenv(env, "GCOV_PREFIX", format("%s/host/gcda", run->work), true);
	return run->detailed || settings.verbose ? g_environ_setenv(env, "DWS_VERBOSE", "1", true) :
						   env;
}
