// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the results, plans and directives of TAP among any other output. */
#include "harness/guest/tap.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

/* What follows @word if @text starts with that whole word, or NULL. */
static const char *after(const char *text, const char *word)
{
	size_t length = strlen(word);

	if (strncmp(text, word, length) != 0 || (text[length] && !strchr(BLANKS, text[length])))
		return NULL;
	return text + length + strspn(text + length, BLANKS);
}

/*
 * Returns the `#` in @text that the directive @name follows, or NULL. TAP allows any case, and
 * suffixes as in "Skipped:".
 */
static const char *directive(const char *text, const char *name)
{
	for (; (text = strchr(text, '#')); text++)
		if (strncasecmp(text + 1 + strspn(text + 1, BLANKS), name, strlen(name)) == 0)
			return text;
	return NULL;
}

static const char *reason_of(const char *hash)
{
	hash += 1 + strspn(hash + 1, BLANKS);
	hash += strcspn(hash, BLANKS);
	return hash + strspn(hash, BLANKS);
}

bool tap_parse_result(const char *line, struct tap_result *result)
{
	/* KTAP indents a nested level, and kselftest puts "# " before it. */
	const char *inner = line + strspn(line, BLANKS "#");
	const char *failed = after(inner, "not ok"), *number = failed ?: after(inner, "ok");
	const char *skip, *todo, *name, *end;

	/* In a comment, only a number tells a result from prose. */
	if (!number || (line[strspn(line, BLANKS)] == '#' && !isdigit((unsigned char)*number)))
		return false;
	skip = directive(number, "SKIP");
	todo = directive(number, "TODO");
	name = number + strspn(number, "0123456789");
	name += strspn(name, BLANKS);
	name = after(name, "-") ?: name;
	end = skip ?: todo ?: strstr(name, " # ") ?: name + strlen(name);
	if (end <= name)
		name = number;
	while (end > name && strchr(BLANKS, end[-1]))
		end--;
	*result = (struct tap_result){
		.depth = (unsigned int)(inner - line),
		.outcome = skip || (failed && todo) ? TAP_SKIP :
			   failed		    ? TAP_FAIL :
						      TAP_PASS,
		.name = name,
		.name_length = (int)(end - name),
		.reason = skip ? reason_of(skip) : NULL,
	};
	return true;
}

static void keep_first(char *kept, const char *prefix, const char *text)
{
	if (!*kept)
		snprintf(kept, TAP_TEXT_SIZE, "%s%.200s", prefix, text);
}

static void read_plan(struct tap *tap, const char *count)
{
	char *end;
	unsigned long planned = strtoul(count, &end, 10);
	const char *skip = directive(end, "SKIP");

	end += strspn(end, BLANKS);
	if (*end && *end != '#')
		return;
	tap->has_plan = true;
	tap->planned += planned;
	if (!skip)
		return;
	keep_first(tap->skip_reason, "", reason_of(skip));
	snprintf(tap->last_skip, sizeof(tap->last_skip), "%.200s", reason_of(skip));
}

void tap_read(struct tap *tap, const char *line)
{
	const char *inner = line + strspn(line, BLANKS "#");
	struct tap_result result;

	if (strncmp(line, "1..", 3) == 0 && isdigit((unsigned char)line[3]))
		read_plan(tap, line + 3);
	if (strncmp(inner, "Bail out!", strlen("Bail out!")) == 0)
		keep_first(tap->cut_short, "it printed: ", inner);
	if (!tap_parse_result(line, &result))
		return;
	if (result.outcome == TAP_FAIL)
		keep_first(tap->failure, "it printed: ", inner);
	if (result.depth)
		return;
	tap->results++;
	tap->skipped += result.reason != NULL;
	keep_first(tap->skip_reason, "", result.reason ?: "");
	snprintf(tap->last_skip, sizeof(tap->last_skip), "%.200s", result.reason ?: "");
}

void tap_end(struct tap *tap)
{
	if (!*tap->cut_short && tap->has_plan && tap->planned != tap->results)
		snprintf(tap->cut_short, sizeof(tap->cut_short),
			 "it planned %lu results and printed %lu", tap->planned, tap->results);
}

const char *tap_skip(const struct tap *tap)
{
	return (tap->has_plan || tap->results) && tap->skipped == tap->results ? tap->skip_reason :
										 NULL;
}
