// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses the lines of a list of tests, for the runner and for the host. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/guest/testlist.h"

#define BLANKS " \t\r\n"
#define DEFAULT_TIMEOUT 45 /* as in kselftest */

static const char *const list_prefixes[TEST_LISTS] = {
	[TEST_SPLATS] = "splat=",    [TEST_SKIPS] = "skip=",	  [TEST_ENVIRONMENT] = "env=",
	[TEST_PASS_IF] = "pass-if=", [TEST_FAIL_IF] = "fail-if=", [TEST_SKIP_IF] = "skip-if=",
};

bool test_line_is_blank(const char *line)
{
	line += strspn(line, BLANKS);
	return *line == '\0' || *line == '#';
}

static const char *after_prefix(const char *word, const char *prefix)
{
	return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

/* \xNN stands for any byte, such as a space. */
static void unescape(char *word)
{
	char *out = word;

	for (const char *at = word; *at;) {
		if (at[0] == '\\' && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
		    isxdigit((unsigned char)at[3])) {
			*out++ = (char)strtoul((char[]){ at[2], at[3], '\0' }, NULL, 16);
			at += 4;
		} else {
			*out++ = *at++;
		}
	}
	*out = '\0';
}

static bool parse_timeout(const char *text, unsigned int *timeout)
{
	char *end;
	unsigned long seconds = strtoul(text, &end, 10);

	*timeout = (unsigned int)seconds;
	return *end == '\0' && seconds >= 1 && seconds <= TEST_MAX_TIMEOUT;
}

/* Returns false if @word is not an option. */
static bool take_option(struct test_line *test, const char *word, const char **mistake)
{
	const char *value;

	for (enum test_list list = 0; list < TEST_LISTS; list++) {
		size_t count = 0;

		value = after_prefix(word, list_prefixes[list]);
		if (!value)
			continue;
		while (test->lists[list][count])
			count++;
		if (count == TEST_MAX_VALUES)
			*mistake = "an option is given too often";
		else
			test->lists[list][count] = value;
		return true;
	}
	if ((value = after_prefix(word, "timeout="))) {
		if (!parse_timeout(value, &test->timeout))
			*mistake = "timeout= takes seconds, from 1 to a day";
	} else if ((value = after_prefix(word, "reason="))) {
		test->reason = value;
	} else if ((value = after_prefix(word, "dir="))) {
		test->directory = value;
	} else if ((value = after_prefix(word, "append="))) {
		test->append = value;
	} else if (strcmp(word, "aside:") == 0) {
		test->aside = true;
	} else if ((value = after_prefix(word, "icount="))) {
		test->icount = (unsigned int)(*value - '0');
		if (test->icount < 1 || test->icount > TEST_MAX_ICOUNT || value[1])
			*mistake = "icount= takes a digit from 1 to 9";
	} else if (strcmp(word, "host:") == 0) {
		test->on_host = true;
	} else if (strcmp(word, "fails:") == 0) {
		test->fails = true;
	} else if (strcmp(word, "ordered:") == 0) {
		test->ordered = true;
	} else {
		return false;
	}
	return true;
}

const char *test_line_parse(char *line, struct test_line *test)
{
	const char *mistake = NULL;
	size_t count = 0;
	char *rest, *word;

	if (strcspn(line, "\n") > TEST_MAX_LINE)
		return "the line is too long";
	*test = (struct test_line){
		.name = strtok_r(line, BLANKS, &rest),
		.timeout = DEFAULT_TIMEOUT,
	};
	if (!test->name || test->name[strspn(test->name, TEST_NAME_CHARACTERS)])
		return "a test's name has only letters, digits and _.+-/@:";
	while (!mistake && (word = strtok_r(NULL, BLANKS, &rest))) {
		unescape(word);
		if (count == 0 && take_option(test, word, &mistake))
			continue;
		if (count == TEST_MAX_WORDS)
			return "the command has too many words";
		test->argv[count++] = word;
	}
	return mistake ?: count ? NULL : "the test has no command";
}

bool test_name_matches(const char *pattern, const char *name)
{
	char longer[TEST_MAX_LINE];

	snprintf(longer, sizeof(longer), "%s[/@]*", pattern);
	return fnmatch(pattern, name, 0) == 0 || fnmatch(longer, name, 0) == 0;
}

bool test_is_in_group(const struct test_line *test, const char *group)
{
	size_t length = strlen(group);

	return strncmp(test->name, group, length) == 0 && test->name[length] == '/';
}
