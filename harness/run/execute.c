// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Runs the tests in guests, and then those that are for the host. The guests share one list, and
 * each takes the next test that no other has, so another can join whenever a core is free.
 */
#include <glib/gstdio.h>
#include <string.h>

#include "harness/profile/guest.h"
#include "harness/run/follow.h"
#include "harness/settings.h"
#include "harness/support/job.h"
#include "harness/vm/console.h"

/* Another guest is started only if this many seconds of tests are left. */
#define WORTH_A_GUEST 4

struct worker {
	struct vm vm;
	struct follower follower;
	bool busy;
};

struct crew {
	struct run *run;
	const GPtrArray *tests;
	const struct machine *machine;
	const char *job;
	unsigned int depth, most;
	/*
	 * How many guests the run had before this crew, and how many of this crew's a test killed.
	 */
	unsigned int earlier, killed;
	/* The test that has this guest to itself, including the boot, or NULL. */
	struct planned *alone;
	/* struct worker * */
	GPtrArray *workers;
	double start;
};

/*
 * Returns the title of a splat from before or after the tests, as @when says, or NULL. init saves
 * the kernel's log of that time, with the title as its last line.
 */
static const char *stray_splat(const struct worker *worker, const char *when)
{
	g_auto(GStrv) lines = read_lines(format("%s/splat-%s", worker->vm.work, when), NULL);

	return lines && *lines ?
		       text("%s; see %s", lines[g_strv_length(lines) - 1], worker->vm.console_log) :
		       NULL;
}

/* Returns the splat that stopped the guest, or NULL. Splats in the tests' logs do not count. */
static char *last_splat(const struct crew *crew, const struct worker *worker)
{
	g_autoptr(GString) reported = g_string_new(NULL);

	array_for_each(const struct planned, test, crew->tests)
		g_string_append(reported, test->result.log);
	return console_splat(worker->vm.console_log, reported->str);
}

static void finish(struct crew *crew, struct worker *worker)
{
	struct run *run = crew->run;
	bool cut_off = interruption() || run->stopped;
	const char *failure =
		vm_job_status(&worker->vm) < 0 && !cut_off ? vm_failure(&worker->vm) : NULL;
	const char *early = stray_splat(worker, "before"), *late = stray_splat(worker, "after");
	g_autofree char *splat = NULL, *description = NULL;
	bool killed;

	child_stop(&worker->vm.qemu);
	token_return();
	worker->busy = false;
	follow_update(&worker->follower);
	if (crew->alone && !worker->follower.started)
		worker->follower.running = crew->alone;
	killed = failure && worker->follower.running && run->build->subject->go_on;
	crew->killed += killed;
	splat = failure ? last_splat(crew, worker) : NULL;
	follow_end(&worker->follower, failure ?: cut_off ? NULL : "the runner died", splat);
	/* Some stock kernels complain of QEMU's hardware as they boot, so that fails nothing. */
	if (early && worker == crew->workers->pdata[0] && !run->quiet)
		progress_say(run->progress, "warning: while it booted, the kernel reported: %s",
			     early);
	if (late)
		run_error(run, "after the last test, the kernel reported: %s", late);
	description = failure && !killed ? vm_describe(&worker->vm, failure) : NULL;
	if (description)
		run_error(run, "%s", description);
}

/* The caller has taken a job token for the new worker. */
static void start_worker(struct crew *crew)
{
	struct worker *worker = g_new0(struct worker, 1);
	struct run *run = crew->run;
	guint number = crew->earlier + crew->workers->len + 1;
	bool booted;

	worker->vm = (struct vm){
		.machine = crew->machine,
		.work = format("%s/%u", run->work, number),
		.common = format("%s/common", run->work),
		.console_log = run_path(run, number > 1 ? format("console-%u.log", number) :
							  "console.log"),
	};
	worker->busy = true;
	g_ptr_array_add(crew->workers, worker);
	make_folder(worker->vm.work);
	if (run->wants_coverage && run->build->subject->driver)
		run->build->subject->driver->equip(&worker->vm);
	booted = vm_boot(&worker->vm, profile_equip(run, &worker->vm, crew->job));
	follow_begin(&worker->follower, run, format("%s/results.ktap", worker->vm.work),
		     crew->depth);
	run->record->accel = worker->vm.accel;
	if (!booted)
		finish(crew, worker);
}

static unsigned int count_started(const struct crew *crew)
{
	unsigned int started = 0;

	array_for_each(const struct worker, worker, crew->workers)
		started += worker->follower.started;
	return started;
}

/*
 * Tells whether enough work is left for another guest. A test that has never run has no usual time,
 * so the pace of this run so far is considered too.
 */
static bool wants_help(const struct crew *crew)
{
	unsigned int started = count_started(crew), total = crew->tests->len * crew->run->repeat;
	double expected = 0, measured;

	if (crew->workers->len - crew->killed >= crew->most || crew->run->record->errors->len)
		return false;
	for (unsigned int i = started + 1; i < total && expected < WORTH_A_GUEST; i++)
		expected += ((const struct planned *)crew->tests->pdata[i % crew->tests->len])
				    ->usual_seconds;
	measured = started && started < total ?
			   (seconds_now() - crew->start) / started * (total - started) :
			   0;
	return expected >= WORTH_A_GUEST ||
	       (measured >= WORTH_A_GUEST && seconds_now() - crew->start >= WORTH_A_GUEST / 2.0);
}

/* Takes in the guests' new results, and tells whether any guest is still at work. */
static bool tend(struct crew *crew)
{
	bool any = false;

	array_for_each(struct worker, worker, crew->workers) {
		if (!worker->busy)
			continue;
		follow_update(&worker->follower);
		if (child_has_ended(&worker->vm.qemu) || vm_job_status(&worker->vm) >= 0 ||
		    follow_is_overdue(&worker->follower) || interruption() || crew->run->stopped)
			finish(crew, worker);
		any |= worker->busy;
	}
	return any;
}

/* Tells whether some tests have not run only because another test killed their guest. */
static bool is_cut_short(const struct crew *crew)
{
	return crew->killed && !crew->alone && !crew->run->record->errors->len &&
	       !crew->run->stopped && count_started(crew) < crew->tests->len * crew->run->repeat;
}

static bool is_by_kselftest(const struct run *run)
{
	return settings.ksrc && run->build->subject->collection;
}

/* Runs @tests in guests that share them, or one attempt at the test @alone. */
static void run_crew(struct run *run, const GPtrArray *tests, struct planned *alone,
		     GPtrArray *folders)
{
	g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func(g_free);
	g_autofree struct machine *machine = run_machine(run, false);
	g_autoptr(GString) job = run_job(run, tests);
	struct crew crew = {
		.run = run,
		.tests = tests,
		.machine = machine,
		.depth = is_by_kselftest(run),
		.most = alone || is_by_kselftest(run) || plan_is_ordered(tests) ? 1 : run->guests,
		.earlier = folders->len,
		.alone = alone,
		.workers = workers,
	};

	machine->icount = ((const struct planned *)tests->pdata[0])->line.icount;
	if (machine->icount) {
		machine->boots = true;
		machine->accel = "tcg";
	}
	if (alone)
		run_alone(run, alone, machine, job);
	remove_tree(format("%s/common/claims", run->work));
	make_folder(format("%s/common/claims", run->work));
	job_add(job, "run_tests ",
		is_by_kselftest(run) ? kselftest_command(run, tests) :
				       "DWS_CLAIMS=" GUEST_COMMON
				       "/claims exec $DWS_RUNNER $DWS_TESTS");
	crew.job = job->str;
	while ((!workers->len || is_cut_short(&crew)) && token_take()) {
		start_worker(&crew);
		crew.start = seconds_now();
		while (tend(&crew)) {
			if (wants_help(&crew) && token_try())
				start_worker(&crew);
			nap(crew.start);
		}
	}
	array_for_each(const struct worker, worker, workers)
		g_ptr_array_add(folders, (char *)worker->vm.work);
}

static void run_in_guests(struct run *run, GPtrArray *tests, GPtrArray *folders)
{
	g_autoptr(GPtrArray) shared = g_ptr_array_new();

	if (is_by_kselftest(run))
		plan_sort_by_name(tests);
	progress_stage(run->progress, format("running %s%s", text_count(tests->len, "test"),
					     run->quiet ? " at BASE" : ""));
	array_for_each(struct planned, test, tests) {
		g_autoptr(GPtrArray) one = g_ptr_array_new();

		g_ptr_array_add(test->line.append ? one : shared, test);
		for (unsigned int i = 0; one->len && i < run->repeat && !run->stopped; i++)
			run_crew(run, one, test, folders);
	}
	for (unsigned int icount = 0; icount <= TEST_MAX_ICOUNT; icount++) {
		g_autoptr(GPtrArray) alike = g_ptr_array_new();

		array_for_each(struct planned, test, shared)
			if (test->line.icount == icount)
				g_ptr_array_add(alike, test);
		if (alike->len && !run->stopped)
			run_crew(run, alike, NULL, folders);
	}
	array_for_each(struct planned, test, tests)
		run_settle(run, test);
	if (is_by_kselftest(run))
		g_rename(format("%s/1/results.ktap", run->work), run_path(run, "results.ktap"));
	else
		kselftest_write(run, tests, run_path(run, "results.ktap"));
}

/*
 * Turns the sums that cases/tools/runners/counters.c kept in the folder @sums into .gcda files, as
 * init does in a guest.
 */
static void write_counters(struct run *run, const char *sums, GStrv env)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new();

	find_files(sums, "", files);
	array_for_each(const char, path, files) {
		const char *program = format("./bin/%s", basename(path));
		struct child child;

		child_start(&child, ARGV("env", "DWS_COUNTERS_WRITE=1", program),
			    run->build->directory, env, NULL);
		if (!child_wait(&child) && !interruption())
			run_error(run, "%s did not write its coverage counters", program);
	}
}

static void run_on_host(struct run *run, const GPtrArray *tests, GPtrArray *folders)
{
	const char *ktap = run_path(run, run->kernel ? "host.ktap" : "results.ktap");
	const char *list = format("%s/host/tests", run->work), *runner = toolchain_runner(NULL);
	const char *sums = format("%s/host/counters", run->work);
	g_auto(GStrv) env = run_host_environment(run);
	struct follower follower;
	struct child child;
	bool overdue = false;

	plan_write(tests, run->repeat, list);
	save_file(ktap, "", 0);
	make_folder(sums);
	if (run->build->objects)
		env = g_environ_setenv(env, "DWS_COUNTERS", sums, true);
	if (!token_take())
		return;
	if (!run->kernel)
		progress_stage(run->progress, format("running %s", text_count(tests->len, "test")));
	follow_begin(&follower, run, ktap, 0);
	child_start(&child, ARGV(runner, list), run->build->directory, env, ktap);
	while (!child_poll(&child) && !interruption() && !run->stopped && !overdue) {
		follow_update(&follower);
		overdue = follow_is_overdue(&follower);
	}
	child_stop(&child);
	if (!run->is_trial)
		write_counters(run, sums, env);
	token_return();
	follow_update(&follower);
	follow_end(&follower,
		   interruption() || run->stopped ? NULL :
		   overdue			  ? "the runner hung" :
						    "the runner died",
		   NULL);
	g_ptr_array_add(folders, (char *)format("%s/host", run->work));
}

void run_execute(struct run *run)
{
	g_autoptr(GPtrArray) in_guest = g_ptr_array_new(), on_host = g_ptr_array_new();
	g_autoptr(GPtrArray) folders = g_ptr_array_new();

	array_for_each(struct planned, test, run->tests)
		g_ptr_array_add(test->line.on_host || !run->kernel ? on_host : in_guest, test);
	if (run->wants_coverage && run->build->subject->driver)
		run->build->subject->driver->prepare(run);
	if (in_guest->len) {
		profile_begin(run);
		run_in_guests(run, in_guest, folders);
		profile_end(run);
	}
	if (on_host->len && !interruption() && !run->stopped)
		run_on_host(run, on_host, folders);
	if (!run->wants_coverage || interruption() || run->stopped)
		return;
	if (run->build->subject->driver)
		run->build->subject->driver->collect(run, folders);
	else if (run->build->objects)
		run_collect_coverage(run, folders);
}

bool run_build_and_test(struct run *run, struct build *build)
{
	const char *failure = build_make(build);

	run->build = build;
	remove_tree(run->results);
	run_begin(run);
	if (failure)
		run_error(run, "%s", failure);
	else if (run_plan(run))
		run_execute(run);
	run_end(run);
	return !failure;
}
