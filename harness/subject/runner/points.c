// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Holds a test's points against the expected failures. The line "failed: POINT" is read by
 * perf-outcomes, and the last line's XFAIL or XPASS by run-tests.
 */
#include <err.h>
#include <fnmatch.h>
#include <string.h>

#include "harness/subject/runner/runner.h"

#define EXPECTED_FAILURES "expected-failures"
/* There with BASE=, and then it decides: the patch is not to blame for what failed before it. */
#define BASE_FAILURES "base-failures"

struct point {
	const char *given, *name;
	bool passed;
	bool listed, tolerated;
};

static VEC(struct point) points;

bool point(bool passed, const char *name)
{
	struct point new = { .given = format("%s", name), .passed = passed };
	unsigned int twins = 0;

	vec_for_each(earlier, &points)
		twins += !strcmp(earlier->given, name);
	new.name = twins ? format("%s (%u)", name, twins + 1) : new.given;
	must_fit(vec_push(&points, new));
	if (passed && !is_verbose())
		return false;
	printf("%s: %s\n", passed ? "passed" : "failed", new.name);
	return true;
}

static bool stands_for(const char *listed, const char *name)
{
	return !strcmp(listed, name) ||
	       (!strcmp(listed, ANY_POINT) && strcmp(name, PERF_RUNS) != 0);
}

/* Each line is a pattern for tests, a space and a point. */
static void mark_failures(FILE *list, const char *test, bool expected)
{
	const char *version = next_line(list);

	if (!version || strcmp(version, "version 1") != 0)
		errx(EXIT_FAILURE, "the expected failures must start with the line 'version 1'");
	vec_for_each(point, &points)
		point->tolerated = false;
	for (char *name; (name = next_line(list));) {
		if (fnmatch(strsep(&name, " "), test, 0) || !name)
			continue;
		vec_for_each(point, &points) {
			point->tolerated |= stands_for(name, point->name);
			point->listed |= expected && point->tolerated;
		}
	}
	fclose(list);
}

int conclude(const char *test)
{
	size_t failed = 0, broken = 0, fixed = 0;
	FILE *base = fopen(BASE_FAILURES, "re");

	mark_failures(open_file(EXPECTED_FAILURES, "re"), test, true);
	if (base)
		mark_failures(base, test, false);
	vec_for_each(point, &points) {
		failed += !point->passed;
		broken += !point->passed && !point->tolerated;
		fixed += point->passed && point->listed;
		if (point->passed ? point->listed : !point->tolerated)
			printf("%s: %s\n", point->passed ? "FIXED" : "BROKEN", point->name);
	}
	if (!points.count)
		errx(EXIT_FAILURE, "the test has nothing to check");
	if (broken)
		printf("%zu of %zu points fail unexpectedly\n", broken, points.count);
	else if (fixed)
		printf("XPASS %zu of %zu points pass unexpectedly\n", fixed, points.count);
	else if (failed)
		printf("XFAIL %zu of %zu points\n", failed, points.count);
	return broken ? EXIT_FAILURE : EXIT_SUCCESS;
}

void skip(const char *reason)
{
	puts(reason);
	exit(EXIT_SKIP);
}
