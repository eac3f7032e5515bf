// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Loads a run's results, and refuses those that are stale, partial or lack a shard. */
#include "reports/run.h"

#include <stdio.h>
#include <string.h>

#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/support/versions.h"

#define MAX_SHARDS 10000

#define add_fault(run, ...) g_ptr_array_add((run)->faults, (char *)text(__VA_ARGS__))
#define add_error(run, ...) g_ptr_array_add((run)->errors, (char *)text(__VA_ARGS__))

/* "lib/a.c and 2 other files differ", or NULL if nothing does. */
static const char *describe_difference(const char *recorded, GHashTable *now)
{
	g_autoptr(GHashTable) then = sources_parse(recorded);
	g_autoptr(GPtrArray) paths = sources_differing(then, now);
	const char *first = paths->len ? paths->pdata[0] : NULL;

	if (paths->len > 1)
		return text("%s and %s differ", first, text_count(paths->len - 1, "other file"));
	return first ? text("%s differs", first) : NULL;
}

bool run_has_other_kernel(const struct run *run)
{
	return strchr(run->name, '+');
}

const char *run_listed_name(const struct run *run)
{
	return text("%.*s", (int)strcspn(run->name, "+"), run->name);
}

static const char *rerun_command(const struct run *run, unsigned int index, unsigned int count)
{
	const char *shard = count > 1 ? text(" SHARD=%u/%u", index, count) : "";

	return text("%s %s ARCH=%s%s%s%s", settings.program, run->arch_folder ? "check" : "run",
		    run_listed_name(run), shard, run_has_other_kernel(run) ? " KERNEL=..." : "",
		    settings.repeated);
}

/* Returns the start time in ISO 8601, which sorts as text. An unfinished run sorts first. */
static const char *started(const struct part *part)
{
	return part->record && part->record->started ? part->record->started : "";
}

static void add_part(GPtrArray *parts, const char *results, const char *name, unsigned int index,
		     unsigned int count)
{
	struct part part = { text("%s/%s", results, name), name, index, count, NULL };
	const char *record = text("%s/run.json", part.folder);

	if (!g_file_test(record, G_FILE_TEST_EXISTS) &&
	    !g_file_test(text("%s/sources.sha256", part.folder), G_FILE_TEST_EXISTS))
		return;
	part.record = record_read(record, NULL);
	g_ptr_array_add(parts, g_memdup2(&part, sizeof(part)));
}

static GPtrArray *find_parts(const char *results, const char *name)
{
	g_autoptr(GPtrArray) entries = list_folder(text("%s/%s", results, name));
	GPtrArray *parts = g_ptr_array_new();

	add_part(parts, results, name, 1, 1);
	array_for_each(const char, entry, entries) {
		g_auto(GStrv) words = g_strsplit(entry, "-", 0);
		guint64 index, count;

		if (g_pattern_match_simple("shard-*-of-*", entry) &&
		    g_ascii_string_to_unsigned(words[3], 10, 1, MAX_SHARDS, &count, NULL) &&
		    g_ascii_string_to_unsigned(words[1], 10, 1, count, &index, NULL))
			add_part(parts, results, text("%s/%s", name, entry), index, count);
	}
	return parts;
}

static const struct part *find_shard(const GPtrArray *parts, unsigned int index, unsigned int count)
{
	array_for_each(const struct part, part, parts)
		if (part->index == index && part->count == count)
			return part;
	return NULL;
}

/* A folder may hold what is left of a run that was split differently. The latest split counts. */
static unsigned int latest_split(const GPtrArray *parts)
{
	const struct part *latest = NULL;

	array_for_each(const struct part, part, parts)
		if (!latest || strcmp(started(part), started(latest)) >= 0)
			latest = part;
	return latest ? latest->count : 1;
}

/* Why the part cannot be used, or NULL. */
static const char *refusal(const struct run *run, const struct part *part, GHashTable *sources)
{
	const char *record = text("%s/run.json", part->folder), *difference;
	g_autoptr(GError) error = NULL;
	g_autofree char *recorded = NULL;

	if (!g_file_test(record, G_FILE_TEST_EXISTS))
		return text("the run did not finish: there is no %s", record);
	if (!part->record) {
		record_read(record, &error);
		return text("%s", error ? error->message : "run.json has changed");
	}
	if (strcmp(part->record->name, run->name) != 0)
		return text("%s holds the results of %s", record, part->record->name);
	if (!g_file_get_contents(text("%s/sources.sha256", part->folder), &recorded, NULL, &error))
		return text("stale results, of unknown sources: %s", error->message);
	difference = describe_difference(recorded, sources);
	if (difference)
		return text("stale results: %s from what was tested", difference);
	return NULL;
}

static void load_tests(struct run *run, const struct part *part)
{
	const struct record *record = part->record;
	unsigned int failed = run->counts[OUTCOME_FAIL];

	array_for_each(const struct result, result, record->results) {
		struct test test = {
			.name = result->name,
			.outcome = result->outcome,
			.reason = result->reason,
			.log = result->log,
			.repro = result->repro,
			.seconds = result->seconds,
			.subtests = result->subtests,
			.attempts = result->attempts,
			.failures = result->failures,
			.part = part,
		};

		g_ptr_array_add(run->tests, g_memdup2(&test, sizeof(test)));
	}
	record_count(record, run->counts);
	array_for_each(const char, error, record->errors)
		add_error(run, "%s: %s", part->name, error);
	if (!record->ok && !record->errors->len && run->counts[OUTCOME_FAIL] == failed)
		add_error(run, "%s: the run failed", part->name);
}

static bool load_coverage(struct run *run, const struct part *part, struct coverage *sum)
{
	g_autoptr(GPtrArray) product = scope_new(subject->folders);
	const char *path = text("%s/coverage.info", part->folder);
	g_autoptr(coverage_t) coverage = coverage_new();
	g_autoptr(GError) error = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		fail(&error, "there is no %s", path);
	else if (tracefile_read(coverage, path, &error) && subject->driver)
		reach_read(coverage, text("%s/" REACH_FILE, part->folder), &error);
	else if (!error && !coverage_totals(coverage, product).lines.hit)
		fail(&error, "%s counts no line of this tree", path);
	if (error)
		add_fault(run, "%s: missing coverage data: %s", part->name, error->message);
	coverage_merge(sum, coverage, product, MERGE_ALL);
	return !error;
}

static void load_score(struct run *run, const struct part *part)
{
	const char *path = text("%s/score.json", part->folder);
	g_autoptr(GError) error = NULL;

	if (run->score || !g_file_test(path, G_FILE_TEST_EXISTS))
		return;
	run->score = json_read(path, SCORE_VERSION, &error);
	if (error)
		add_fault(run, "%s: %s", part->name, error->message);
}

static void load_comparison(struct run *run, const struct part *part)
{
	g_autoptr(GError) error = NULL;

	if (!comparison_read(&run->comparison, part->folder, &error) ||
	    !layouts_read(&run->layouts, part->folder, &error))
		add_fault(run, "%s: %s", part->name, error->message);
}

/* Loads one part of the run, and returns whether its whole coverage was added to @coverage. */
static bool load_part(struct run *run, const struct part *part, GHashTable *sources,
		      struct coverage *coverage)
{
	const char *rerun = rerun_command(run, part->index, part->count);
	const char *refused = refusal(run, part, sources);

	/* A run that was killed has no record, but its console log may say where it was. */
	if (!refused || !part->record)
		g_ptr_array_add(run->parts, (struct part *)part);
	if (refused) {
		add_fault(run, "%s: %s; run `%s`", part->name, refused, rerun);
		return false;
	}
	load_tests(run, part);
	load_score(run, part);
	load_comparison(run, part);
	if (part->record->cases) {
		add_fault(run, "%s: a partial run, of CASE=%s only; run `%s`", part->name,
			  part->record->cases, rerun);
		return false;
	}
	return run->measured && load_coverage(run, part, coverage);
}

static int compare_tests(const void *a, const void *b)
{
	return strcmp((*(const struct test *const *)a)->name,
		      (*(const struct test *const *)b)->name);
}

static void number_tests(struct run *run)
{
	const char *previous = "";
	unsigned int number = 0;

	g_ptr_array_sort(run->tests, compare_tests);
	array_for_each(struct test, test, run->tests) {
		test->number = ++number;
		if (strcmp(test->name, previous) == 0)
			add_fault(run, "%s: %s has two results", run->name, test->name);
		previous = test->name;
	}
}

struct run *run_load(const char *results, const char *name, const char *arch_folder,
		     GHashTable *sources)
{
	g_autoptr(GPtrArray) parts = find_parts(results, name);
	g_autoptr(coverage_t) coverage = coverage_new();
	unsigned int count = latest_split(parts), covered = 0;
	struct run *run = g_new(struct run, 1);

	*run = (struct run){
		.name = name,
		.arch_folder = arch_folder,
		.measured = arch_folder ? subject_is_measured() :
					  subject_host_run(subject, name)->objects != NULL,
		.parts = g_ptr_array_new(),
		.tests = g_ptr_array_new(),
		.faults = g_ptr_array_new(),
		.errors = g_ptr_array_new(),
	};
	comparison_init(&run->comparison);
	for (unsigned int index = 1; index <= count; index++) {
		const struct part *part = find_shard(parts, index, count);

		if (part)
			covered += load_part(run, part, sources, coverage);
		else
			add_fault(run, "%s: %s missing from %s; run `%s`", name,
				  count > 1 ? text("shard %u of %u is", index, count) :
					      "its results are",
				  results, rerun_command(run, index, count));
	}
	number_tests(run);
	if (!run->faults->len && !run->errors->len && run->counts[OUTCOME_SKIP] == run->tests->len)
		add_error(run, "%s: no test passed", name);
	if (covered == count)
		run->coverage = g_steal_pointer(&coverage);
	return run;
}

const char *test_id(const struct run *run, const struct test *test)
{
	return text("%s-%u", run->name, test->number);
}

const char *test_summary(const struct test *test)
{
	g_autofree char *log = g_strchomp(g_strdup(*test->reason ? test->reason : test->log));
	const char *last = strrchr(log, '\n');

	if (*test->reason)
		return text("%s", g_strdelimit(log, "\n", ' '));
	return text("%s", last ? last + 1 : log);
}
