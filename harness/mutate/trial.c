// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Builds one mutant and runs its tests, in a process of its own, so that any hang can be ended. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/mutate/mutate.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"

/* A test hangs if it takes this many times as long as without a fault, and some seconds more. */
#define SLOWNESS 5
#define SPARE_SECONDS 3
/* The same for a whole trial, whose build may run the faulty code too. */
#define SPARE_TRIAL_SECONDS 120
/* How many tests the first of two rounds has. */
#define FIRST_ROUND 8

/* What the trial's process tells the first one, in memory that they share. */
struct finding {
	enum fate fate;
	/* The killer's place among the tests, or -1. */
	int witness;
	/* What broke in place of a test, if anything did. */
	char error[1024];
};

struct trial {
	struct survey *survey;
	const struct mutant *mutant;
	/* struct witness *, in the order in which they run. */
	GPtrArray *tests;
	struct finding *finding;
};

void trial_add_option(struct planned *test, const char *option)
{
	/* The parsed words lie in a copy of the text, which starts with the name. */
	int command = (int)(test->line.argv[0] - test->line.name);

	while (command > 0 && test->text[command - 1] != ' ' && test->text[command - 1] != '\t')
		command--;
	test->text = format("%.*s%s %s", command, test->text, option, test->text + command);
}

/* Returns the descriptor to give to speak_again(). */
static int fall_silent(void)
{
	int kept = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0),
	    nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

	if (kept < 0 || nowhere < 0)
		die("cannot open /dev/null: %s", g_strerror(errno));
	fflush(stdout);
	if (!settings.verbose)
		dup2(nowhere, STDOUT_FILENO);
	close(nowhere);
	return kept;
}

static void speak_again(int kept)
{
	fflush(stdout);
	dup2(kept, STDOUT_FILENO);
	close(kept);
}

static int by_place_in_cases(const void *a, const void *b, void *cases)
{
	const char *left =
		strstr(cases, format(" %s ", (*(const struct planned *const *)a)->line.name));
	const char *right =
		strstr(cases, format(" %s ", (*(const struct planned *const *)b)->line.name));

	return (left > right) - (left < right);
}

void trial_execute(struct run *run, void (*amend)(struct planned *test, void *context),
		   void *context)
{
	const char *out = settings.out;
	int output = fall_silent();

	remove_tree(run->results);
	run_begin(run);
	/* A test on the host finds the programs under test in O=. */
	if (subject->in_place && !run->kernel)
		settings.out = format("%s/build", run->build->tree);
	if (run_plan(run)) {
		if (run->cases && !plan_is_ordered(run->tests))
			g_ptr_array_sort_with_data(run->tests, by_place_in_cases,
						   (char *)format(" %s ", run->cases));
		array_for_each(struct planned, test, run->tests)
			amend(test, context);
		run_execute(run);
	}
	settings.out = out;
	speak_again(output);
}

static int place_of(const struct trial *trial, const char *name)
{
	for (guint i = 0; i < trial->tests->len; i++)
		if (g_str_equal(((const struct witness *)trial->tests->pdata[i])->name, name))
			return (int)i;
	return -1;
}

static void shorten_limit(struct planned *test, void *context)
{
	const struct trial *trial = context;
	int place = place_of(trial, test->line.name);
	const struct witness *witness = place < 0 ? NULL : trial->tests->pdata[place];

	if (!witness || test->line.icount)
		return;
	test->line.timeout = MIN(test->line.timeout,
				 (unsigned int)(SLOWNESS * witness->seconds) + SPARE_SECONDS);
	trial_add_option(test, format("timeout=%u", test->line.timeout));
}

static const char *names_of(const GPtrArray *witnesses, guint first, guint end)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (guint i = first; i < end; i++)
		g_string_append_printf(names, "%s%s", i > first ? " " : "",
				       ((const struct witness *)witnesses->pdata[i])->name);
	return g_intern_string(names->str);
}

static struct build *build_for(const struct trial *trial, const char *cases)
{
	const struct build *plain = trial->survey->run.build;

	if (subject->driver)
		return build_at(plain, NULL, cases);
	return build_new(subject, plain->name, plain->sources, out_path("mutate"), cases);
}

/* A test that skips only with the fault has noticed it too: the gate would say that it broke. */
static void judge(const struct trial *trial, const struct run *run)
{
	struct finding *finding = trial->finding;

	array_for_each(const struct planned, test, run->tests) {
		enum outcome outcome = test->result.outcome;

		if (test->result.attempts && (outcome == OUTCOME_FAIL || outcome == OUTCOME_SKIP) &&
		    place_of(trial, test->line.name) >= 0) {
			*finding = (struct finding){ FATE_KILLED,
						     .witness = place_of(trial, test->line.name) };
			return;
		}
	}
	finding->fate = run->record->errors->len ? FATE_KILLED : FATE_SURVIVED;
	if (run->record->errors->len)
		g_strlcpy(finding->error, run->record->errors->pdata[0], sizeof(finding->error));
}

/* Builds and runs the tests from @first up to @end. */
static void hold_round(struct trial *trial, guint first, guint end)
{
	struct run run = trial->survey->run;
	struct build *build;

	run.cases = names_of(trial->tests, first, end);
	run.build = build = build_for(trial, run.cases);
	run.is_trial = true;
	if (build_make(build)) {
		trial->finding->fate = FATE_UNBUILT;
		return;
	}
	trial_execute(&run, shorten_limit, trial);
	run_end(&run);
	judge(trial, &run);
}

/* Where a build makes only what its tests need, the likeliest killers get a small one first. */
static void build_and_test(struct trial *trial)
{
	const struct survey *survey = trial->survey;
	bool narrows =
		strstr(survey->run.build->recipe->build ?: "", "DWS_CASE") && !survey->is_ordered;
	guint count = trial->tests->len, first = narrows ? MIN(count, FIRST_ROUND) : count;

	hold_round(trial, 0, first);
	if (first == count || trial->finding->fate != FATE_SURVIVED || interruption())
		return;
	hold_round(trial, first, count);
}

static void plant(const struct mutant *mutant, const char *sources)
{
	const char *planted = out_path("mutate/planted");
	gsize size;
	g_autofree char *contents = fault_plant(mutant, sources, &size);

	save_file(planted, contents, (gssize)size);
	if (subject->driver)
		subject->driver->replace_file(mutant->path, absolute_path(planted));
	else
		sources_copy_file(planted, format("%s/%s", sources, mutant->path));
}

/* Tells whether it ended in time. */
static bool in_process(struct trial *trial, const char *sources)
{
	double limit = (SLOWNESS * trial->survey->seconds + SPARE_TRIAL_SECONDS) * settings.scale;
	struct child child = { .since = seconds_now() };
	double start = child.since;

	fflush(stdout);
	child.pid = fork();
	if (child.pid < 0)
		die("cannot start a process: %s", g_strerror(errno));
	if (!child.pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		plant(trial->mutant, sources);
		build_and_test(trial);
		exit(EXIT_SUCCESS);
	}
	while (!child_poll(&child)) {
		if (interruption() || seconds_now() - start > limit) {
			child_stop(&child);
			return false;
		}
	}
	if (child.status && !interruption())
		die("the trial of %s:%u broke", trial->mutant->path, trial->mutant->line);
	return true;
}

/* What a test is worth for each second: more if it has killed in this file, or is named after it.
 */
static double promise_of(const struct witness *witness, const char *path)
{
	g_autofree char *name = g_strdelimit(g_strdup_printf(" %s ", witness->name), "/@._-", ' ');
	g_auto(GStrv) words = g_strsplit_set(path, "/._-", 0);
	double worth = 1 + witness->kills->len;

	if (strings_have(witness->kills, path))
		worth *= 8;
	for (char **word = words; *word; word++)
		if (strlen(*word) > 2 && strstr(name, format(" %s", *word)))
			worth *= 4;
	return worth / (witness->seconds + 0.05);
}

static int by_promise(const void *a, const void *b, void *path)
{
	double left = promise_of(*(const struct witness *const *)a, path);
	double right = promise_of(*(const struct witness *const *)b, path);

	return (left < right) - (left > right);
}

/* The variants of a case mostly fail together, so one of each case goes before all the others. */
static void order_tests(GPtrArray *tests, const char *path)
{
	g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
	guint front = 0;

	g_ptr_array_sort_with_data(tests, by_promise, (char *)path);
	for (guint i = 0; i < tests->len; i++) {
		const char *name = ((const struct witness *)tests->pdata[i])->name;

		if (g_hash_table_add(cases, (char *)format("%.*s", (int)strcspn(name, "@"), name)))
			g_ptr_array_insert(tests, (gint)front++, g_ptr_array_steal_index(tests, i));
	}
}

/* Only a kernel's own fault can break a run without failing a test, as by keeping it from booting.
 */
static void try_in(struct trial *trial, struct mutant *mutant, const char *sources)
{
	const char *original = out_path("mutate/original"),
		   *path = format("%s/%s", sources, mutant->path);
	const struct finding *finding = trial->finding;
	const char *killer = "the time limit";

	*trial->finding = (struct finding){ FATE_KILLED, .witness = -1 };
	order_tests(trial->tests, mutant->path);
	sources_copy_file(path, original);
	mutant->fate = in_process(trial, sources) ? finding->fate : FATE_KILLED;
	if (!subject->driver)
		sources_copy_file(original, path);
	if (interruption() || mutant->fate != FATE_KILLED)
		return;
	if (finding->witness >= 0) {
		struct witness *witness = trial->tests->pdata[finding->witness];

		g_ptr_array_add(witness->kills, (char *)mutant->path);
		killer = witness->name;
	} else if (*finding->error && !subject->driver) {
		die("the trial of %s:%u broke: %s", mutant->path, mutant->line, finding->error);
	} else if (*finding->error) {
		killer = "the kernel's failure";
	}
	mutant->killer = text("%s on %s", killer, trial->survey->run.name);
}

bool trial_hold(struct mutant *mutant, const GPtrArray *surveys, const char *sources)
{
	static struct finding *finding;
	double start = seconds_now();
	bool has_code = false;

	finding = finding ?:
			    mmap(NULL, sizeof(*finding), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (finding == MAP_FAILED)
		die("out of memory");
	mutant->fate = FATE_UNCOVERED;
	array_for_each(struct survey, survey, surveys) {
		g_autoptr(GPtrArray) tests =
			mutant_survived(mutant) ? cover_of(survey, mutant) : NULL;

		has_code |= tests != NULL;
		if (!tests || !tests->len || interruption())
			continue;
		mutant->tests += tests->len;
		try_in(&(struct trial){ survey, mutant, tests, finding }, mutant, sources);
	}
	mutant->seconds = seconds_now() - start;
	return has_code;
}
