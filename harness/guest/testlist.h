/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A line of a list of tests: `NAME [OPTION]... COMMAND ARGUMENT...`. docs/subjects.md has the
 * options. */
#ifndef HARNESS_GUEST_TESTLIST_H
#define HARNESS_GUEST_TESTLIST_H

#include <stdbool.h>

#define TEST_MAX_WORDS 256
#define TEST_MAX_VALUES 32
#define TEST_MAX_LINE 32768
#define TEST_MAX_TIMEOUT 86400
#define TEST_MAX_ICOUNT 9
/* Names go unquoted into KTAP and repro lines. */
#define TEST_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-/@:"

/* The options that may be given several times. */
enum test_list {
	/* Globs for the titles of the kernel splats that the test provokes on purpose. */
	TEST_SPLATS,
	/* The exit statuses that mean a skip, in place of kselftest's 4. */
	TEST_SKIPS,
	TEST_ENVIRONMENT,
	/* Regular expressions. One of the first must match a line, whatever the status; none of the
	 * second may. */
	TEST_PASS_IF,
	TEST_FAIL_IF,
	/* A line that matches one of these makes the test a skip. */
	TEST_SKIP_IF,
	TEST_LISTS,
};

struct test_line {
	const char *name;
	bool on_host;
	/* It passes by an exit status other than 0. */
	bool fails;
	/* It depends on other tests, so the whole list runs in its own order in one guest. */
	bool ordered;
	/* A run whose other tests all skip has tested nothing, though this one passes. */
	bool aside;
	/* Unless it is 0, its guest's clock ignores the host: an instruction takes 2^icount ns. */
	unsigned int icount;
	unsigned int timeout;
	const char *directory;
	/* What to say in place of its exit status if that fails it, or NULL. */
	const char *reason;
	/* Arguments for the kernel of a guest of its own, whose boot is a part of the test; or
	 * NULL. */
	const char *append;
	/* Each ends with a NULL. */
	const char *lists[TEST_LISTS][TEST_MAX_VALUES + 1];
	char *argv[TEST_MAX_WORDS + 1];
};

bool test_line_is_blank(const char *line);

/* Cuts up @line, which @test then points into. Returns NULL, or what is wrong with the line. */
const char *test_line_parse(char *line, struct test_line *test);

/* @pattern is a glob, and may stop at the group or at the case. */
bool test_name_matches(const char *pattern, const char *name);

bool test_is_in_group(const struct test_line *test, const char *group);

#endif
