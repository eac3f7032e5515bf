/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Decides whether a test passed, from all that it and the kernel did. */
#ifndef HARNESS_GUEST_VERDICT_H
#define HARNESS_GUEST_VERDICT_H

#include <stddef.h>

#include "harness/guest/kernel_watch.h"
#include "harness/guest/tap.h"
#include "harness/guest/testlist.h"

struct evidence {
	/* The test's status, as waitpid() gives it. */
	int status;
	/* The time limit in seconds if the test overran it, or else 0. */
	double overrun_limit;
	const char *last_line;
	const struct tap *tap;
	/* Whether a line matched one of the test's pass-if=, fail-if= or skip-if= patterns. */
	bool matched_pass, matched_fail, matched_skip;
	struct splats splats;
};

/* Prints the test's line of KTAP, and returns false if that is `not ok`. */
bool print_verdict(size_t number, const struct test_line *test, const struct evidence *evidence);

#endif
