/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Parses a line of a list of tests: `NAME [OPTION]... COMMAND ARGUMENT...`. docs/subjects.md
 * describes the options.
 */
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
	/*
	 * These hold regular expressions. The test passes, whatever its exit status, only if a line
	 * matches one of TEST_PASS_IF. It fails if a line matches one of TEST_FAIL_IF.
	 */
	TEST_PASS_IF,
	TEST_FAIL_IF,
	/* A line that matches one of these makes the test a skip. */
	TEST_SKIP_IF,
	TEST_LISTS,
};

struct test_line {
	const char *name;
	bool on_host;
	/* The test is meant to fail, so an exit status other than 0 is a pass. */
	bool fails;
	/* The test depends on other tests, so the whole list runs in its own order in one guest. */
	bool ordered;
	/* This test does not count when the harness checks whether every test was skipped. */
	bool aside;
	/*
	 * If this is not 0, the guest's clock ignores the host, and an instruction
	 * takes 2^icount ns.
	 */
	unsigned int icount;
	unsigned int timeout;
	const char *directory;
	/* The message to show in place of a failing exit status, or NULL. */
	const char *reason;
	/*
	 * Kernel arguments, or NULL. With them the test gets a guest of its own, whose boot is a
	 * part of the test.
	 */
	const char *append;
	/* Each list ends with a NULL. */
	const char *lists[TEST_LISTS][TEST_MAX_VALUES + 1];
	char *argv[TEST_MAX_WORDS + 1];
};

bool test_line_is_blank(const char *line);

/* Cuts up @line, which @test then points into. Returns NULL, or what is wrong with the line. */
const char *test_line_parse(char *line, struct test_line *test);

/* @pattern is a glob for the whole name, or for the part before a `/` or an `@`. */
bool test_name_matches(const char *pattern, const char *name);

bool test_is_in_group(const struct test_line *test, const char *group);

#endif
