// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Steps of the harness that have no goal of their own, for the tests that make up results. All are
 * for ./dwarfscope.conf, and take their settings from the environment.
 */
#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/verdict.h"
#include "reports/accuracy_floors.h"
#include "reports/capture.h"
#include "reports/comparison.h"
#include "reports/mutants.h"
#include "reports/outline.h"

/* hash: prints sources.sha256. */
static void hash(char **operands G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	fputs(sources_hash(subject, subject->root), stdout);
}

/* capture OUTPUT ROOT GCOV FOLDER...: writes coverage.info. */
static void capture(char **operands, GError **error)
{
	coverage_capture((const char *const *)operands + 3, operands[1], operands[2], operands[0],
			 error);
}

/* outline FILE: prints each line's number, function, end of statement and controller. */
static void outline(char **operands, GError **error)
{
	g_autoptr(outline_t) read = outline_read(operands[0]);

	if (!read)
		fail(error, "cannot read %s", operands[0]);
	for (unsigned int number = 1; read && number <= read->count; number++) {
		const struct span *function = outline_function_at(read, number);

		printf("%u %s %u %u\n", number, function ? function->name : "-",
		       outline_statement_end(read, number), outline_controller(read, number));
	}
}

/* rewrite FROM TO: reads a run's comparison.json and reach.json, and writes them again. */
static void rewrite(char **operands, GError **error)
{
	g_autoptr(coverage_t) coverage = coverage_new();
	struct comparison comparison;

	comparison_init(&comparison);
	if (comparison_read(&comparison, operands[0], error) &&
	    comparison_write(&comparison, operands[1], error) &&
	    reach_read(coverage, text("%s/" REACH_FILE, operands[0]), error))
		reach_write(coverage, text("%s/" REACH_FILE, operands[1]), error);
}

/* mutants SECONDS: prints mutants.json, and writes it again as if each had taken that long. */
static void mutants(char **operands, GError **error)
{
	const char *hashes = sources_hash(subject, subject->root);
	struct mutation mutation = { 0 };

	if (!mutation_read(&mutation, hashes, error) || !mutation.mutants)
		return;
	array_for_each(struct mutant, mutant, mutation.mutants) {
		puts(mutant_text(mutant));
		mutant->seconds = g_ascii_strtod(operands[0], NULL);
	}
	mutation_write(&mutation, hashes);
}

/* partial SCORECARD: prints what the accuracy floors say of a run of only some programs. */
static void partial(char **operands, GError **error)
{
	g_autoptr(GKeyFile) floors = accuracy_floors_read(subject->accuracy_floors, error);
	g_autoptr(json_object) scorecard = floors ? json_read(operands[0], 0, error) : NULL;
	g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	if (scorecard)
		accuracy_floors_check_judged(floors, scorecard, problems, notes);
	array_for_each(const char, problem, problems)
		puts(problem);
	array_for_each(const char, note, notes)
		printf("note: %s\n", note);
}

/* defer: prints the verdict of a CI's guest job, which leaves the changed lines to a later one. */
static void defer(char **operands G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	g_autoptr(GPtrArray) runs = g_ptr_array_new();

	give_verdict(&(struct verdict){ runs, .prints = true, .defers_change = true });
}

static const char *stored_hash(bool afresh)
{
	return afresh ? read_file("build/sources.sha256") : "";
}

static void stored_diff(const char *path, GPtrArray *ungated)
{
	save_file(path, read_file("build/change.diff"), -1);
	g_ptr_array_add(ungated, "Kconfig");
}

/*
 * drive FILE...: gates these changed sources and writes the dashboard, as for a kernel. The driver
 * finds the hashes of the sources in build/sources.sha256, and the change in build/change.diff.
 */
static void drive(char **operands, GError **error G_GNUC_UNUSED)
{
	static const struct driver driver = { .hash = stored_hash, .diff = stored_diff };
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	static struct subject driven;

	driven = *subject;
	driven.driver = &driver;
	driven.folders = (const char *const *)operands;
	subject = &driven;
	give_verdict(&(struct verdict){ runs, .prints = true, .writes_site = true });
}

static const struct verb {
	const char *name;
	int least_operands;
	void (*run)(char **operands, GError **error);
} verbs[] = {
	{ "hash", 0, hash },	   { "capture", 4, capture }, { "outline", 1, outline },
	{ "rewrite", 2, rewrite }, { "mutants", 1, mutants }, { "partial", 1, partial },
	{ "defer", 0, defer },	   { "drive", 0, drive },
};

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	settings_parse();
	subject_enter();
	for (const struct verb *verb = verbs; verb < verbs + G_N_ELEMENTS(verbs); verb++) {
		if (argc - 2 < verb->least_operands || !g_str_equal(argv[1], verb->name))
			continue;
		verb->run(argv + 2, &error);
		die_on(error);
		return EXIT_SUCCESS;
	}
	die("wrong usage");
}
