// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the records back, so that the summary says what the files say. */
#include "harness/run/summary.h"

#include <string.h>

#include "harness/run/record.h"
#include "harness/settings.h"
#include "reports/comparison.h"

#define FAILURES_SHOWN 20
#define POINTS_SHOWN 5

struct totals {
	unsigned int tests[OUTCOME_COUNT], subtests[OUTCOME_COUNT];
	/* For each word of CASE=, the number of runs in which it matches no test. */
	GHashTable *runs_without;
	bool ok;
};

static void print_points(const char *label, const GPtrArray *points)
{
	for (guint i = 0; i < MIN(points->len, POINTS_SHOWN); i++)
		printf("              %s%s\n", label, (const char *)points->pdata[i]);
	if (points->len > POINTS_SHOWN)
		printf("              %sand %u more\n", label, points->len - POINTS_SHOWN);
}

/* Returns whether nothing broke. */
static bool print_comparison(const char *run, const char *folder)
{
	struct comparison comparison;
	unsigned int failing = 0;

	comparison_init(&comparison);
	if (!comparison_read(&comparison, folder, NULL) || !comparison.base)
		return true;
	printf("%s, against BASE: the patch %s\n", run, comparison_summary(&comparison));
	array_for_each(const struct compared_test, test, comparison.tests[EFFECT_FIXED]) {
		printf("  fixed     %s\n", test->name);
		print_points("", test->points);
		print_points("still failing: ", test->still_failing);
	}
	array_for_each(const struct compared_test, test, comparison.tests[EFFECT_BROKE]) {
		printf("  broke     %s\n", test->name);
		print_points("", test->points);
	}
	array_for_each(const struct compared_test, test, comparison.tests[EFFECT_UNCHANGED])
		if (test->points->len && failing++ < FAILURES_SHOWN)
			printf("  still failing %s\n", test->name);
	if (failing > FAILURES_SHOWN)
		printf("  still failing: %u more\n", failing - FAILURES_SHOWN);
	return !comparison.tests[EFFECT_BROKE]->len;
}

static void print_first_line(const char *label, const char *name, const char *message)
{
	g_autofree char *line = g_strndup(message, strcspn(message, "\n"));

	printf("%s %s: %s\n", label, name, g_strdelimit(line, "\t", ' '));
}

static void print_fixed(const struct record *record)
{
	bool any = false;

	array_for_each(const struct result, result, record->results) {
		const char *passed =
			result->outcome != OUTCOME_FAIL && result->outcome != OUTCOME_SKIP ?
				strstr(result->reason, "XPASS ") :
				NULL;

		if (passed)
			print_first_line("FIXED", record->name,
					 text("%s: %s", result->name, passed + strlen("XPASS ")));
		any |= passed != NULL;
	}
	if (any)
		printf("      to update the expected failures: %s expected-failures ARCH=%.*s%s\n",
		       settings.program, (int)strcspn(record->name, "+"), record->name,
		       settings.repeated);
}

static void print_failures(const struct record *record)
{
	unsigned int failures = 0;

	array_for_each(const struct result, result, record->results) {
		if (result->outcome != OUTCOME_FAIL ||
		    g_str_equal(result->reason, REASON_NOT_RUN) || ++failures > FAILURES_SHOWN)
			continue;
		print_first_line("FAIL", record->name,
				 text("%s: %s", result->name, result->reason));
		printf("     %s\n", result->repro);
	}
	if (failures > FAILURES_SHOWN)
		printf("FAIL %s: and %u more\n", record->name, failures - FAILURES_SHOWN);
	array_for_each(const char, error, record->errors)
		print_first_line("ERROR", record->name, error);
}

/* A word of CASE= may be for another architecture, so it is a mistake only if no run has it. */
static void add_record(struct totals *totals, const struct record *record)
{
	unsigned int failed = totals->tests[OUTCOME_FAIL];

	record_count(record, totals->tests);
	array_for_each(const struct result, result, record->results)
		array_for_each(const struct subtest, subtest, result->subtests)
			totals->subtests[subtest_outcome(result->outcome, subtest)]++;
	array_for_each(char, word, record->unmatched)
		g_hash_table_insert(totals->runs_without, word,
				    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(
							     totals->runs_without, word)) +
						     1));
	totals->ok &= (record->ok || record->unmatched->len) && !record->errors->len &&
		      totals->tests[OUTCOME_FAIL] == failed;
}

static void check_words(struct totals *totals, guint runs)
{
	gpointer word, count;
	GHashTableIter each;

	g_hash_table_iter_init(&each, totals->runs_without);
	while (g_hash_table_iter_next(&each, &word, &count)) {
		if (GPOINTER_TO_UINT(count) >= runs) {
			printf("ERROR no test matches CASE=%s\n", (const char *)word);
			totals->ok = false;
		}
	}
}

bool summary_print(const GPtrArray *folders, bool gated)
{
	g_autoptr(GHashTable) runs_without = g_hash_table_new(g_str_hash, g_str_equal);
	struct totals totals = { .runs_without = runs_without, .ok = true };
	const unsigned int *tests = totals.tests, *subtests = totals.subtests;

	array_for_each(const char, folder, folders) {
		g_autoptr(GError) error = NULL;
		const struct record *record =
			record_read(format("%s/" RECORD_FILE, folder), &error);

		if (!record) {
			printf("ERROR the run left no record: %s\n", error->message);
			totals.ok = false;
			continue;
		}
		totals.ok &= print_comparison(record->name, folder) || gated;
		print_fixed(record);
		print_failures(record);
		add_record(&totals, record);
	}
	check_words(&totals, folders->len);
	if (totals.ok && !tests[OUTCOME_PASS] && !tests[OUTCOME_EXPECTED]) {
		puts(tests[OUTCOME_SKIP] ? "ERROR every test was skipped" :
					   "ERROR zero tests were run");
		totals.ok = false;
	}
	if (memcmp(subtests, (unsigned int[OUTCOME_COUNT]){ 0 }, sizeof(totals.subtests)) != 0)
		printf("subtests: %s\n", counts_text(subtests));
	puts(counts_text(tests));
	return totals.ok;
}
