// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The goal `mutate`: chooses the faults, has each one tried, and reports those that survive. */
#include <string.h>
#include <sys/times.h>
#include <unistd.h>

#include "harness/mutate/mutate.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/support/edited.h"
#include "reports/change.h"
#include "reports/diff.h"

#define USUAL_SAMPLE 20

/* MUTANTS= alone asks for a sample of everything, also on a branch that has an upstream. */
static const char *find_base(void)
{
	g_autoptr(GError) error = NULL;
	struct base base = { 0 };

	if (settings.base || !settings.mutants || subject->driver)
		base_find(&base, settings.base ?: "", &error);
	die_on(error);
	if (subject->driver && (!base.commit || !subject->builds_kernel || settings.mutate))
		die("in a kernel, mutate needs a patch: give BASE=, and neither KERNEL= nor MUTATE=");
	return base.commit;
}

/* From here on, MUTATE= stands for the gated folders: they are what coverage and the diff are for.
 */
static void enter_scope(void)
{
	g_auto(GStrv) patterns = edited_words(settings.mutate);
	struct subject *widened = g_memdup2(subject, sizeof(*subject));

	for (char **pattern = patterns; *pattern; pattern++) {
		g_autoptr(GPtrArray) found = subject_scope((GStrv)ARGV(*pattern), NULL);

		if (!found->len)
			die("MUTATE=%s: there is no such file or folder", *pattern);
	}
	widened->folders = (const char *const *)subject_scope(patterns, NULL)->pdata;
	subject = widened;
}

/* The folders that the gate would judge by the results of @targets. */
static GPtrArray *scope_of(const GPtrArray *targets)
{
	GPtrArray *scope = g_ptr_array_new_null_terminated(0, NULL, true);

	array_for_each(const struct target, target, targets)
		g_ptr_array_extend_and_steal(
			scope,
			target->arch && *subject->gated_per_guest && !settings.mutate ?
				subject_scope(subject->gated_per_guest, target->arch->folder) :
				scope_new(subject->folders));
	return scope;
}

static GPtrArray *faults_in_scope(const GPtrArray *scope)
{
	g_autoptr(GPtrArray) paths = scope->len ?
					     sources_in_scope((const char *const *)scope->pdata) :
					     g_ptr_array_new();
	GPtrArray *faults = g_ptr_array_new();

	array_for_each(const char, path, paths)
		faults_find(path, faults);
	return faults;
}

static GPtrArray *faults_in_change(const char *base, const GPtrArray *scope)
{
	g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) all = g_ptr_array_new(), lines = NULL;
	GPtrArray *faults = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	lines = change_lines(base, NULL, &error);
	die_on(error);
	array_for_each(const struct changed_line, line, lines) {
		if (!line->code || !is_c_source(line->path) || !scope_has(scope, line->path))
			continue;
		if (g_hash_table_add(changed, (char *)line->path))
			faults_find(line->path, all);
		g_hash_table_add(changed, (char *)format("%s\n%u", line->path, line->number));
	}
	array_for_each(struct mutant, fault, all)
		if (g_hash_table_contains(changed, format("%s\n%u", fault->path, fault->line)))
			g_ptr_array_add(faults, fault);
	return faults;
}

/* GLib's generator gives the same numbers for a seed on every machine. */
static void shuffle(GPtrArray *faults)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(settings.seed);

	for (guint left = faults->len; left > 1; left--) {
		void **drawn = &faults->pdata[g_rand_int_range(random, 0, (gint32)left)];
		void *last = faults->pdata[left - 1];

		faults->pdata[left - 1] = *drawn;
		*drawn = last;
	}
}

static int by_place(const void *a, const void *b)
{
	const struct mutant *left = *(const struct mutant *const *)a;
	const struct mutant *right = *(const struct mutant *const *)b;

	return strcmp(left->path, right->path)	       ?:
		       (int)(left->line - right->line) ?:
							 (int)(left->column - right->column);
}

/* A run that cannot tell which tests cover a line must run them all, so it comes last. */
static int by_precision(const void *a, const void *b)
{
	return survey_is_measured(*(const struct survey *const *)b) -
	       survey_is_measured(*(const struct survey *const *)a);
}

static GPtrArray *take_surveys(const GPtrArray *targets, const char *sources,
			       const GPtrArray *faults)
{
	GPtrArray *surveys = g_ptr_array_new();
	unsigned int witnesses = 0;

	array_for_each(const struct target, target, targets) {
		struct survey *survey =
			interruption() ? NULL : survey_take(target, sources, faults);

		if (!survey)
			break;
		witnesses += survey->witnesses->len;
		g_ptr_array_add(surveys, survey);
	}
	if (!witnesses && !interruption())
		die("no test passes without a fault%s",
		    settings.cases ? ", or CASE= selects none" : "");
	g_ptr_array_sort(surveys, by_precision);
	return surveys;
}

/* Ours and that of the processes that have ended. */
static double cpu_seconds(void)
{
	struct tms used;

	times(&used);
	return (double)(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
	       (double)sysconf(_SC_CLK_TCK);
}

static void try_faults(struct mutation *mutation, const GPtrArray *faults, const GPtrArray *targets,
		       unsigned int wanted)
{
	const char *sources =
		subject->driver ? subject->root : absolute_path(out_path("mutate/sources"));
	g_autoptr(GPtrArray) surveys = NULL;
	unsigned int count = 0;
	double start, cpu_start;

	if (!subject->driver)
		sources_copy(subject, subject->root, sources);
	surveys = take_surveys(targets, sources, faults);
	start = seconds_now();
	cpu_start = cpu_seconds();
	array_for_each(struct mutant, mutant, faults) {
		mutation->is_partial |= count == wanted;
		if (count == wanted || interruption())
			break;
		if (!trial_hold(mutant, surveys, sources) || interruption())
			continue;
		g_ptr_array_add(mutation->mutants, mutant);
		count += mutant->fate != FATE_UNBUILT;
		printf("  %4u  %5.1f s  %s\n", count, mutant->seconds,
		       text("%s:%u: %s, %s", mutant->path, mutant->line, mutant_fault(mutant),
			    mutant_fate(mutant)));
	}
	if (count)
		printf("A mutant took %.1f s on average, and %.1f s of CPU time.\n",
		       (seconds_now() - start) / count, (cpu_seconds() - cpu_start) / count);
	g_ptr_array_sort(mutation->mutants, by_place);
}

static void print_survivors(const struct mutation *mutation)
{
	array_for_each(const struct mutant, mutant, mutation->mutants)
		if (mutant_survived(mutant))
			puts(mutant_text(mutant));
	printf("Mutants: %s.\n", mutation_summary(mutation));
}

/* The dashboard needs the results of the tests too, and from the same sources. */
static void renew_dashboard(GPtrArray *names, const char *hashes)
{
	array_for_each(const char, name, names) {
		g_autofree char *tested = NULL;

		g_file_get_contents(out_path("results/%s/sources.sha256", name), &tested, NULL,
				    NULL);
		if (g_strcmp0(tested, hashes) != 0) {
			printf("`%s check` puts them on the dashboard.\n", settings.program);
			return;
		}
	}
	give_verdict(&(struct verdict){ names, .writes_site = true });
}

int goal_mutate(bool is_last)
{
	g_autoptr(GPtrArray) targets = targets_chosen(), names = run_names_chosen(), scope = NULL,
			     faults = NULL;
	const struct subject *own = subject;
	const char *hashes = sources_hash(subject, subject->root);
	struct mutation mutation = { find_base(), text_list(names), settings.seed,
				     settings.cases || settings.mutate, g_ptr_array_new() };
	unsigned int wanted = settings.mutants ?: mutation.base ? G_MAXUINT : USUAL_SAMPLE;
	int lock;

	output_prepare();
	if (subject->driver)
		subject->driver->identify(NULL);
	lock = lock_file(out_path("mutate.lock"));
	if (settings.mutate)
		enter_scope();
	scope = scope_of(targets);
	faults = mutation.base ? faults_in_change(mutation.base, scope) : faults_in_scope(scope);
	if (wanted != G_MAXUINT)
		shuffle(faults);
	if (faults->len)
		try_faults(&mutation, faults, targets, wanted);
	close(lock);
	subject = own;
	if (interruption())
		return EXIT_FAILURE;
	mutation_write(&mutation, hashes);
	print_survivors(&mutation);
	if (is_last)
		renew_dashboard(names, hashes);
	return is_last && subject->kill_mutants && mutation.base && mutation_survivors(&mutation);
}
