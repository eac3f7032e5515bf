// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* perf-outcomes: turns a run of perf's tests into expected failures, or says what it changed. */
#include <stdio.h>

#include "harness/subject/outcomes/outcomes.h"

#define USAGE                                                                                  \
	"usage: perf-outcomes expect RESULTS TESTS FILE renew FILE with a run's failures\n"    \
	"       perf-outcomes tidy FILE COPY            check FILE, and copy it for a guest\n" \
	"       perf-outcomes tolerate FILE RESULTS...  write those of the base's runs\n"      \
	"       perf-outcomes compare RESULTS BASE-RESULTS COMMIT\n"                           \
	"       perf-outcomes report RESULTS COMMAND    fail if the patch broke a test\n"

static void report_expectations(const struct record *record, const char *command)
{
	unsigned int expected = 0, fixed = 0;

	array_for_each(const struct result, result, record->results) {
		expected += g_str_has_prefix(result->reason, "XFAIL ");
		if (g_str_has_prefix(result->reason, "XPASS ")) {
			printf("FIXED %s: %s: %s\n", record->arch, result->name,
			       result->reason + strlen("XPASS "));
			fixed++;
		}
	}
	if (fixed)
		printf("      to update the expected failures: %s\n", command);
	if (expected)
		printf("%s: %s failed as expected, which counts as passing\n", record->arch,
		       text_count(expected, "test"));
}

static bool run_expect(char **arguments, GError **error)
{
	static struct record record;

	return record_read(&record, arguments[0], error) &&
	       write_expected(&record, arguments[1], arguments[2], error);
}

static bool run_tidy(char **arguments, GError **error)
{
	return write_tidy(arguments[0], arguments[1], error);
}

static bool run_tolerate(char **arguments, GError **error)
{
	return write_tolerated(arguments + 1, arguments[0], error);
}

static bool run_compare(char **arguments, GError **error)
{
	static struct comparison comparison;
	static struct record now, base;

	if (!record_read(&now, arguments[0], error) || !record_read(&base, arguments[1], error))
		return false;
	comparison_init(&comparison);
	comparison.base = arguments[2];
	compare(&comparison, &base, &now);
	return comparison_write(&comparison, arguments[0], error);
}

static bool run_report(char **arguments, GError **error)
{
	static struct comparison comparison;
	static struct record record;

	comparison_init(&comparison);
	if (!record_read(&record, arguments[0], error) ||
	    !comparison_read(&comparison, arguments[0], error))
		return false;
	report_expectations(&record, arguments[1]);
	if (comparison.base)
		print_comparison(&comparison, record.arch);
	return !comparison.tests[EFFECT_BROKE]->len;
}

static const struct command {
	const char *name;
	int min_arguments, max_arguments;
	bool (*run)(char **arguments, GError **error);
} commands[] = {
	{ "expect", 3, 3, run_expect },		  { "tidy", 2, 2, run_tidy },
	{ "tolerate", 2, INT_MAX, run_tolerate }, { "compare", 3, 3, run_compare },
	{ "report", 2, 2, run_report },
};

static const struct command *find_command(int argc, char **argv)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (argc - 2 >= commands[i].min_arguments &&
		    argc - 2 <= commands[i].max_arguments && g_str_equal(argv[1], commands[i].name))
			return &commands[i];
	return NULL;
}

int main(int argc, char **argv)
{
	const struct command *command = find_command(argc, argv);
	g_autoptr(GError) error = NULL;
	bool done;

	if (!command) {
		fputs(USAGE, stderr);
		return 2;
	}
	done = command->run(argv + 2, &error);
	if (error)
		fprintf(stderr, "perf-outcomes: %s\n", error->message);
	return !done;
}
