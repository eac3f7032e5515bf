/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A line of a list of tests: `group/case@variant [host:] [timeout=SECONDS] COMMAND ARGUMENT...` */
#ifndef HARNESS_GUEST_TESTLIST_H
#define HARNESS_GUEST_TESTLIST_H

#include <stdbool.h>

#define TEST_MAX_WORDS 64
#define TEST_MAX_LINE 8192

struct test_line {
	const char *name;
	bool on_host;
	unsigned int timeout;
	char *argv[TEST_MAX_WORDS + 1];
};

bool test_line_is_blank(const char *line);

/* Cuts up @line, which @test then points into. Returns NULL, or what is wrong with the line. */
const char *test_line_parse(char *line, struct test_line *test);

bool test_is_in_group(const struct test_line *test, const char *group);

#endif
