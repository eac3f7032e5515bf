// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `unit TOPIC` runs the libcheck suite of cases/unit/TOPIC.c. */
#include <err.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases/unit/unit.h"

#define EXIT_SKIP 4

static struct unit_suite *suites;
static const char *skip_reason;
static bool verbose;
static char caches[] = "/tmp/unit-caches-XXXXXX";

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* An allocation that is too large must fail as it does without ASan, so that we can test that. */
const char *__asan_default_options(void)
{
	return "allocator_may_return_null=1";
}
#endif

void __real__mark_point(const char *file, int line);
void __wrap__mark_point(const char *file, int line);

/*
 * libcheck writes the place of every assertion that holds to a file, only to name the last one
 * after a crash. That is worth its time in `make repro`.
 */
void __wrap__mark_point(const char *file, int line)
{
	if (verbose)
		__real__mark_point(file, line);
}

void unit_register(struct unit_suite *suite)
{
	suite->next = suites;
	suites = suite;
}

void unit_skip(const char *reason)
{
	skip_reason = reason;
}

/* No test meets the user's cache of analyses, or that of another test. */
static void use_empty_cache(void)
{
	char home[sizeof(caches) + sizeof("/XXXXXX")];

	snprintf(home, sizeof(home), "%s/XXXXXX", caches);
	if (!mkdtemp(home) || setenv("XDG_CACHE_HOME", home, true))
		err(EXIT_FAILURE, "%s", home);
}

static int remove_found(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

int unit_remove_tree(const char *path)
{
	return nftw(path, remove_found, 16, FTW_DEPTH | FTW_PHYS);
}

static const struct unit_suite *find_suite(const char *topic)
{
	for (const struct unit_suite *suite = suites; suite; suite = suite->next) {
		const char *name = basename(suite->file);

		if (strncmp(name, topic, strlen(topic)) == 0 && !strcmp(name + strlen(topic), ".c"))
			return suite;
	}
	errx(EXIT_FAILURE, "cases/unit/%s.c has no UNIT_SUITE", topic);
}

int main(int argc, char **argv)
{
	const char *topic = argv[argc - 1];
	int tests, failures;
	SRunner *runner;
	TCase *tcase;
	Suite *suite;

	if (argc != 2)
		errx(2, "usage: unit TOPIC");
	tcase = tcase_create(topic);
	/* The harness keeps the time, and scales its limits. */
	tcase_set_timeout(tcase, 0);
	if (!mkdtemp(caches))
		err(EXIT_FAILURE, "%s", caches);
	use_empty_cache();
	tcase_add_checked_fixture(tcase, use_empty_cache, NULL);
	find_suite(topic)->add_tests(tcase);
	suite = suite_create(topic);
	suite_add_tcase(suite, tcase);
	runner = srunner_create(suite);
	/* Each forked test would add up all the counters and search for leaks, which is slow. */
	srunner_set_fork_status(runner, CK_NOFORK);
	verbose = getenv("DWS_VERBOSE");
	srunner_run_all(runner, CK_SILENT);
	tests = srunner_ntests_run(runner);
	failures = srunner_ntests_failed(runner);
	srunner_print(runner, verbose && !failures ? CK_VERBOSE : CK_NORMAL);
	srunner_free(runner);
	unit_remove_tree(caches);
	if (skip_reason && !failures) {
		puts(skip_reason);
		return EXIT_SKIP;
	}
	if (tests == 0)
		errx(EXIT_FAILURE, "zero tests in cases/unit/%s.c", topic);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
