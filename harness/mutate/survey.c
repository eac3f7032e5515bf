// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs the tests on the sources as they are, and keeps each test's counters apart. */
#include "harness/mutate/mutate.h"
#include "harness/settings.h"

/* A guest holds the counters of all its tests in memory, in a page or more for each object. */
#define TESTS_PER_GUEST 16
/* In a guest. init packs all that lies below its GCOV_PREFIX. */
#define GUEST_COUNTERS "/run/gcda"

bool survey_is_measured(const struct survey *survey)
{
	return subject->driver || survey->notes;
}

static const char *own_folder(const struct planned *test)
{
	return format("test-%u", g_quark_from_string(test->line.name));
}

static void part_counters(struct planned *test, void *context)
{
	const struct survey *survey = context;

	if (!survey->notes || !survey->run.kernel || test->line.on_host)
		return;
	trial_add_option(test, format("env=GCOV_PREFIX=" GUEST_COUNTERS "/%s", own_folder(test)));
}

static void unpack_counters(const struct run *run)
{
	g_autoptr(GPtrArray) workers = list_folder(run->work);

	make_folder(format("%s/gcda", run->work));
	array_for_each(const char, worker, workers) {
		const char *archive = format("%s/%s/gcda.tar", run->work, worker);

		if (file_exists(archive) &&
		    !run_program(ARGV("tar", "-C", format("%s/gcda", run->work), "-xmf", archive)))
			die("%s: cannot unpack it", archive);
	}
}

static void add_witness(struct survey *survey, const struct run *run, const struct planned *test)
{
	struct witness witness = { test->result.name, test->result.seconds,
				   .kills = g_ptr_array_new() };

	if (test->result.outcome == OUTCOME_FAIL && !interruption())
		progress_say(run->progress,
			     "warning: %s fails without a fault, and is left out: %s", witness.name,
			     test->result.reason);
	if (test->result.outcome == OUTCOME_FAIL || test->result.outcome == OUTCOME_SKIP)
		return;
	if (survey->notes)
		cover_keep_counters(survey, test,
				    run->kernel && !test->line.on_host ?
					    format("%s/gcda/%s", run->work, own_folder(test)) :
					    format("%s/host/gcda", run->work),
				    &witness);
	g_ptr_array_add(survey->witnesses, g_memdup2(&witness, sizeof(witness)));
}

static void read_drivers_coverage(struct survey *survey, const struct run *run)
{
	g_autoptr(GError) error = NULL;

	if (tracefile_read(survey->coverage, run_path(run, "coverage.info"), &error))
		reach_read(survey->coverage, run_path(run, REACH_FILE), &error);
	die_on(error);
}

static void run_batch(struct survey *survey, const char *cases)
{
	struct run run = survey->run;

	run.cases = cases;
	run.wants_coverage = subject->driver;
	trial_execute(&run, part_counters, survey);
	unpack_counters(&run);
	array_for_each(const struct planned, test, run.tests)
		add_witness(survey, &run, test);
	run_end(&run);
	if (run.record->errors->len && !interruption())
		die("%s: without a fault, %s", run.name,
		    (const char *)run.record->errors->pdata[0]);
	if (subject->driver && !interruption())
		read_drivers_coverage(survey, &run);
}

/* On the host a run costs nothing to start, so there each test has one of its own. */
static void run_batches(struct survey *survey, const GPtrArray *tests)
{
	g_autoptr(GString) names = g_string_new(NULL);
	unsigned int count = 0;

	if (!survey->notes || survey->is_ordered) {
		run_batch(survey, settings.cases);
		return;
	}
	array_for_each(const struct planned, test, tests) {
		if (interruption())
			return;
		if (!survey->run.kernel || test->line.on_host) {
			run_batch(survey, test->line.name);
			continue;
		}
		g_string_append_printf(names, " %s", test->line.name);
		if (++count % TESTS_PER_GUEST == 0) {
			run_batch(survey, g_intern_string(names->str));
			g_string_truncate(names, 0);
		}
	}
	if (names->len && !interruption())
		run_batch(survey, g_intern_string(names->str));
}

/*
 * The runner names the objects that each test ran, so that the counters of the others can go. A
 * program that is linked with cases/tools/runners/counters.c writes only those that are wanted.
 */
static const struct subject *with_reach(const char *wanted)
{
	struct subject *reaching = g_memdup2(subject, sizeof(*subject));

	reaching->before = format("export DWS_REACH=1 DWS_COUNTERS_OF=%s\n%s", shell_word(wanted),
				  subject->before ?: "");
	return reaching;
}

static void take(struct survey *survey, struct build *build, const GPtrArray *faults)
{
	g_autoptr(GPtrArray) listed = NULL, tests = NULL;
	g_autoptr(GError) error = NULL;
	const char *failure;

	progress_stage(survey->run.progress, "building a private copy");
	failure = build_make(build);
	if (interruption())
		return;
	if (failure)
		die("%s: %s", survey->run.name, failure);
	listed = plan_read(build->list, &error);
	die_on(error);
	tests = plan_select(listed, settings.cases, 0, 0);
	survey->is_ordered = plan_is_ordered(tests);
	if (!subject->driver && build->objects)
		cover_keep_notes(survey);
	progress_stage(survey->run.progress,
		       format("running %s without a fault", text_count(tests->len, "test")));
	build->subject = survey->notes ? with_reach(cover_counters_for(survey, faults)) : subject;
	g_setenv("DWS_REACH", "1", true);
	if (tests->len)
		run_batches(survey, tests);
	g_unsetenv("DWS_REACH");
	build->subject = subject;
}

struct survey *survey_take(const struct target *target, const char *sources,
			   const GPtrArray *faults)
{
	struct build *build = target_provide(target);
	g_autoptr(GPtrArray) runs = NULL;
	struct survey *survey = g_new0(struct survey, 1);
	double start = seconds_now();

	if (target->kernels->len > 1)
		die("mutate takes one KERNEL for each ARCH");
	if (!subject->driver)
		build = build_new(subject, target->name, sources, out_path("mutate"),
				  settings.cases);
	runs = target_runs(target, build, false);
	survey->run = *(struct run *)runs->pdata[0];
	survey->run.results = out_path("mutate/results/%s", survey->run.name);
	survey->run.repeat = 1;
	survey->run.quiet = true;
	survey->witnesses = g_ptr_array_new();
	survey->coverage = coverage_new();
	survey->asked = g_hash_table_new(g_str_hash, g_str_equal);
	take(survey, build, faults);
	survey->seconds = seconds_now() - start;
	return survey;
}
