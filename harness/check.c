// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The goals that run a subject's tests: check and run. Each target has a process of its own. */
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/goals.h"
#include "harness/run/expected.h"
#include "harness/run/summary.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"

struct task {
	const struct target *target;
	struct build *build;
	/* struct run * */
	GPtrArray *runs;
	bool has_beside;
};

/* The subject's `beside` step is needed once per architecture, so only one run starts it. */
static void start_beside(const struct task *task, struct child *child)
{
	const char *failure;

	array_for_each(const struct run, run, task->runs) {
		if (!task->has_beside || !run->kernel || run->kernel->label)
			continue;
		fflush(stdout);
		child->pid = fork();
		if (child->pid < 0)
			die("cannot start a process: %s", g_strerror(errno));
		if (child->pid)
			return;
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		failure = build_step(task->build, "step beside the tests", subject->beside,
				     run->results);
		if (failure && !interruption())
			progress_say(run->progress, "ERROR %s", failure);
		exit(failure ? EXIT_FAILURE : EXIT_SUCCESS);
	}
}

static void do_run(const struct task *task, struct run *run)
{
	if (run_plan(run)) {
		if (subject->tolerate && !subject->driver)
			run->tolerated = base_results(run, task->target);
		run_execute(run);
	}
	run_end(run);
	if (!run->record->errors->len)
		base_compare(run, task->target);
}

static void show_end(const struct run *run)
{
	unsigned int counts[OUTCOME_COUNT] = { 0 };

	record_count(run->record, counts);
	run->progress->total = 0;
	progress_stage(run->progress,
		       format("%s%s, in %.0f s", run->record->errors->len ? "broke: " : "",
			      counts_text(counts), seconds_now() - run->start));
}

static bool do_task(void *item)
{
	const struct task *task = item;
	struct child beside = { 0 };
	bool stopped = false;
	const char *failure;

	/* A driver builds the base in the same folder, so the base is built and tested first. */
	array_for_each(struct run, run, task->runs)
		if (subject->driver)
			run->tolerated = base_results(run, task->target);
	progress_stage(((struct run *)task->runs->pdata[0])->progress, "building");
	failure = build_make(task->build);
	if (!failure)
		start_beside(task, &beside);
	array_for_each(struct run, run, task->runs) {
		run_begin(run);
		if (failure || stopped) {
			run_error(run, "%s", failure ?: "stopped at the first failure");
			run_end(run);
		} else {
			do_run(task, run);
		}
		stopped = settings.fail_fast && (run->stopped || run->record->errors->len);
		show_end(run);
	}
	if (stopped)
		child_stop(&beside);
	return child_wait(&beside) && !stopped;
}

static GPtrArray *make_tasks(const GPtrArray *targets, enum gating gating)
{
	GPtrArray *tasks = g_ptr_array_new_with_free_func(g_free);

	array_for_each(const struct target, target, targets) {
		struct task task = { .target = target, .build = target_provide(target) };

		task.runs = target_runs(target, task.build, true);
		task.has_beside = subject->beside && gating != GATE_NOTHING && !settings.cases &&
				  settings.shard <= 1;
		g_ptr_array_add(tasks, g_memdup2(&task, sizeof(task)));
	}
	return tasks;
}

/*
 * Clears and returns the folders for the results. Call it only after every check that may refuse
 * the run, so that a refusal keeps the old results.
 */
static GPtrArray *prepare_runs(const GPtrArray *tasks)
{
	const char *hashes = sources_hash(subject, subject->root);
	GPtrArray *folders = g_ptr_array_new();
	/* A guest is slow to start, so a run gets several only if cores would otherwise be idle. */
	unsigned int share = (settings.jobs + tasks->len - 1) / tasks->len;

	array_for_each(const struct task, task, tasks) {
		array_for_each(struct run, run, task->runs) {
			run->results = results_prepare(run->name, hashes);
			run->shard = settings.shard;
			run->shards = settings.shards;
			run->hashes = hashes;
			run->wants_coverage = subject_is_measured();
			run->guests = MIN(run->guests, MAX(share / settings.cpus, 1));
			g_ptr_array_add(folders, (char *)run->results);
		}
	}
	return folders;
}

int goal_check(enum gating gating)
{
	g_autoptr(GPtrArray) targets = targets_chosen(), tasks = NULL, folders = NULL;
	bool gated = gating != GATE_NOTHING && !settings.cases && !settings.shards, passed;

	base_settle();
	tasks = make_tasks(targets, gating);
	folders = prepare_runs(tasks);
	passed = in_processes(tasks, do_task);
	if (gated && !interruption())
		passed &= give_verdict(&(struct verdict){ run_names_chosen(), .prints = true,
							  .writes_site = true,
							  .defers_change = gating == GATE_RUNS });
	else if (gating != GATE_NOTHING && !interruption())
		printf("Only part of the tests ran: floors and changed lines not gated. The results are in %s.\n",
		       text_list(folders));
	if (!passed)
		puts("ERROR a step or the gate failed: see above");
	return summary_print(folders, gated) && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void renew_expected(const char *name)
{
	g_autoptr(GPtrArray) paths = expected_paths(name),
			     elsewhere = g_ptr_array_new_with_free_func(g_free);
	const char *record_path = results_last_record(name), *path = paths->pdata[paths->len - 1];
	g_autoptr(GError) error = NULL;
	const struct record *record = record_path ? record_read(record_path, &error) : NULL;

	if (!record)
		die("%s", error ? error->message :
				  format("%s has no results; run `%s check` first", name,
					 settings.program));
	if (record->errors->len)
		die("the run of %s broke: %s", record_path, (const char *)record->errors->pdata[0]);
	for (guint i = 0; i + 1 < paths->len && !error; i++)
		expected_read(elsewhere, paths->pdata[i], &error);
	die_on(error);
	expected_renew(path, record, elsewhere, subject->driver);
	printf("wrote %s\n", path);
}

int goal_expected_failures(void)
{
	g_autoptr(GPtrArray) targets = targets_chosen(), runs = run_names_chosen();

	/* A driver tests the kernel itself, so each kernel has failures of its own. */
	for (guint i = 0; i < (subject->driver ? runs : targets)->len; i++)
		renew_expected(subject->driver ? runs->pdata[i] :
						 ((const struct target *)targets->pdata[i])->name);
	return EXIT_SUCCESS;
}
