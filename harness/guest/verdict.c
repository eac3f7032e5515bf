// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A test fails if its exit status, its own TAP or the kernel says so. */
#include "harness/guest/verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define KSFT_SKIP 4
#define FAILURE_SIZE (TAP_TEXT_SIZE + 64)

static bool exited_to_skip(const struct test_line *test, int status)
{
	const char *const *listed = test->lists[TEST_SKIPS];

	if (!WIFEXITED(status) || status == 0)
		return false;
	if (!*listed)
		return WEXITSTATUS(status) == KSFT_SKIP;
	while (*listed && strtol(*listed, NULL, 10) != WEXITSTATUS(status))
		listed++;
	return *listed;
}

/*
 * Returns the reason if the test skipped, or else NULL. The reason may be empty, since other
 * projects' tests often give none.
 */
static const char *skip_reason(const struct test_line *test, const struct evidence *evidence)
{
	const char *reason = evidence->status == 0 ? tap_skip(evidence->tap) : NULL;

	if (exited_to_skip(test, evidence->status))
		reason = *evidence->tap->last_skip ? evidence->tap->last_skip : evidence->last_line;
	else if (evidence->matched_skip)
		reason = "its output matches a pattern for a skip";
	return reason && !*reason && test->lists[TEST_SKIPS][0] ? "it gives no reason" : reason;
}

/* Describes how the test failed by itself, whatever the kernel did. Empty if it did not. */
static void describe_failure(const struct test_line *test, const struct evidence *evidence,
			     char failure[FAILURE_SIZE])
{
	const char *skipped = skip_reason(test, evidence), *words = "";
	bool by_output = test->lists[TEST_PASS_IF][0];
	int status = evidence->status;
	bool gave_up = (skipped && !evidence->tap->results) ||
		       (exited_to_skip(test, status) && *evidence->tap->last_skip);
	bool failed = evidence->matched_fail || (by_output ? !evidence->matched_pass : status != 0);

	if (evidence->overrun_limit > 0) {
		snprintf(failure, FAILURE_SIZE, "TIMEOUT after %g seconds",
			 evidence->overrun_limit);
		return;
	}
	if (WIFSIGNALED(status)) {
		snprintf(failure, FAILURE_SIZE, "crashed: %s", strsignal(WTERMSIG(status)));
		return;
	}
	if (test->fails)
		words = failed ? "" : "it was to fail, and passed";
	else if (*evidence->tap->cut_short && !gave_up)
		words = evidence->tap->cut_short;
	else if (evidence->matched_fail)
		words = "its output matches a pattern for failure";
	else if (failed && !skipped)
		words = by_output ? "its output matches no pattern for success" : test->reason;
	else if (*evidence->tap->failure)
		words = evidence->tap->failure;
	else if (skipped && !*skipped)
		words = "a skip without a reason";
	if (words)
		snprintf(failure, FAILURE_SIZE, "%s", words);
	else
		snprintf(failure, FAILURE_SIZE, "exit status %d", WEXITSTATUS(status));
}

static void print_directive(const struct test_line *test, const struct evidence *evidence)
{
	const char *skipped = skip_reason(test, evidence);
	const struct splats *splats = &evidence->splats;

	if (skipped)
		printf(" # SKIP %s", skipped);
	else if (*splats->first_expected)
		printf(" # XFAIL the kernel reported: %s", splats->first_expected);
	else if (splats->expected[0])
		printf(" # XPASS the kernel reported nothing like %s", splats->expected[0]);
}

bool print_verdict(size_t number, const struct test_line *test, const struct evidence *evidence)
{
	const char *splat = evidence->splats.first_unexpected;
	char failure[FAILURE_SIZE];
	bool ok;

	describe_failure(test, evidence, failure);
	ok = !*failure && !*splat;
	printf("%s %zu %s", ok ? "ok" : "not ok", number, test->name);
	if (*splat)
		printf(" # %s%sthe kernel reported: %s", failure, *failure ? ", and " : "", splat);
	else if (*failure)
		printf(" # %s", failure);
	else
		print_directive(test, evidence);
	putchar('\n');
	return ok;
}
