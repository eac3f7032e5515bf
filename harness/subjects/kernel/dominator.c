// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Only a label leads into the middle of a block. So unless one lies between them, a statement
 * follows the earlier ones of its block, and those that head the blocks around it. Indentation
 * shows which those are.
 */
#include "harness/subjects/kernel/dominator.h"

static bool matches(GRegex **regex, const char *pattern, const char *line)
{
	*regex = *regex ?: g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	return g_regex_match(*regex, line, 0, NULL);
}

static bool is_case(const char *line)
{
	static GRegex *regex;

	return matches(&regex, "^\\s*(case|default)\\b", line);
}

static bool is_label(const char *line)
{
	static GRegex *regex;

	return matches(&regex, "^\\s*\\w+\\s*:", line);
}

/* Such as `} else if (x) {`, which only some paths through its statement reach. */
static bool resumes_statement(const char *line)
{
	static GRegex *regex;

	return matches(&regex, "^\\s*(\\}|else\\b)", line);
}

bool is_condition(const struct outline *outline, unsigned int number)
{
	static GRegex *regex;

	return number <= outline->count && matches(&regex, "^\\s*if\\b", outline->code[number]);
}

unsigned int dominator_of(const struct outline *outline, unsigned int number)
{
	const struct span *function = outline_function_at(outline, number);
	size_t own;

	if (!function || is_case(outline->code[number]) || is_label(outline->code[number]))
		return 0;
	own = indentation(outline->code[number]);
	while (--number > function->body) {
		const char *line = outline->code[number];
		size_t depth = indentation(line);

		/* A case that is as deep as our line belongs to a switch that has ended. */
		if (is_case(line) ? depth < own : is_label(line))
			return 0;
		if (depth > own || is_case(line) || !outline_has_word(line))
			continue;
		if ((depth < own || !resumes_statement(line)) &&
		    outline_statement_end(outline, number))
			return number;
		own = depth;
	}
	return 0;
}
