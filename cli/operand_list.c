// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Collects operands: from the words of the command line, and from a list, a log or a listing. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/operand.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What kind of text standard input is. In a plain list of operands, no flag is set. */
struct document {
	bool has_frames, has_rows;
	bool is_oops;
	const char *section, *function; /* as the latest heading has them */
};

/* What stands between @start and the colon that ends @text, or NULL. */
static const char *heading_name(struct arena *arena, const char *text, const char *start)
{
	size_t length = strlen(text), skipped = strlen(start);

	if (!starts_with(text, start) || text[length - 1] != ':')
		return NULL;
	return arena_format(arena, "%.*s", (int)(length - skipped - 1), text + skipped);
}

static void place_in_document(struct arena *arena, struct document *document,
			      struct operand *operand)
{
	const char *text = operand->text;

	document->section =
		heading_name(arena, text, "Disassembly of section ") ?: document->section;
	document->function = heading_name(arena, text, "Dump of assembler code for function ") ?:
				     document->function;
	document->has_frames |= operand->form == FORM_FRAME;
	document->has_rows |=
		(operand->form == FORM_ROW && strchr(text, '\t')) || document->function;
	document->is_oops |= strcasestr(text, "Call trace:") || strstr(text, "Modules linked in");
	operand->section = document->section;
	if (operand->has_offset && !operand->function.name)
		operand->function.name = document->function;
}

/*
 * Whether a line in a log or a listing is an operand that the user added, rather than prose. A
 * mistyped name must be reported, and not be dropped as prose.
 */
static bool looks_typed(const struct operand *operand)
{
	const char *text = operand->text;
	size_t first_word = strcspn(text, " \t(<");

	if (operand->has_offset || operand->has_address)
		return true;
	if (operand->stamped || strchr(":;", text[strlen(text) - 1]))
		return false;
	if (*text == '<')
		return strstr(text, ">::");
	return (isalpha((unsigned char)*text) || *text == '_') &&
	       !isblank((unsigned char)text[first_word]);
}

/*
 * An oops also has its registers and code by their addresses at run time, which are not the file's.
 * In a listing the rows say which instructions are meant, and the headings add nothing.
 */
static bool is_wanted(const struct document *document, const struct operand *operand)
{
	if (document->is_oops && document->has_frames && operand->form != FORM_FRAME)
		return false;
	switch (operand->form) {
	case FORM_TYPED:
		return !(document->has_frames || document->has_rows) || looks_typed(operand);
	case FORM_REGISTER:
		return !document->has_frames;
	case FORM_HEADING:
		return !document->has_rows;
	case FORM_FILLER:
		return false;
	default:
		return true;
	}
}

/*
 * Adds each word as an operand if all name an instruction, as in "0x1139 f+4". Otherwise adds
 * @whole as one operand.
 */
static void add_operands(struct arena *arena, struct operand whole, operand_vec *operands)
{
	bool is_named_address = whole.has_address && whole.function.name;
	char *rest = strpbrk(whole.text, " \t") && !is_named_address ?
			     arena_format(arena, "%s", whole.text) :
			     NULL;
	size_t first = operands->count;

	for (const char *word; (word = strsep(&rest, " \t"));) {
		struct operand part;

		if (!*word)
			continue;
		part = parse_operand(arena, word);
		part.line = whole.line;
		if (!part.has_offset && (!part.has_address || part.form == FORM_ROW)) {
			operands->count = first;
			break;
		}
		arena->failed |= !vec_push(operands, part);
	}
	arena->failed |= operands->count == first && !vec_push(operands, whole);
}

static int read_lines(struct arena *arena, struct document *document, operand_vec *operands)
{
	size_t capacity = 0, number = 0;
	char *line = NULL;
	ssize_t length;
	int cause;

	while ((length = getline(&line, &capacity, stdin)) >= 0 && strlen(line) == (size_t)length) {
		bool marked = starts_with(line, BYTE_ORDER_MARK);
		struct operand operand =
			parse_operand(arena, line + (marked ? strlen(BYTE_ORDER_MARK) : 0));

		operand.line = ++number;
		if (!*operand.text)
			continue;
		place_in_document(arena, document, &operand);
		add_operands(arena, operand, operands);
	}
	cause = errno;
	free(line);
	if (length >= 0)
		return failure("standard input, line %zu: not text, or text in UTF-16", number + 1);
	return feof(stdin) ? 0 : failure("standard input: %s", strerror(cause));
}

static int read_input(struct arena *arena, operand_vec *operands)
{
	size_t first = operands->count, kept = first;
	struct document document = { 0 };

	if (read_lines(arena, &document, operands))
		return EXIT_FAILURE;
	for (size_t i = first; i < operands->count; i++)
		if (is_wanted(&document, &operands->at[i]))
			operands->at[kept++] = operands->at[i];
	operands->count = kept;
	return kept > first || arena->failed ? 0 : failure("standard input has no operand");
}

static bool is_lead(const char *word)
{
	return *word && !word[lead_length(word)];
}

/* Whether @word is "[mod]" or half of "[mod BUILD-ID]", not a time stamp or "[<ADDRESS>]". */
static bool is_of_module(const char *word)
{
	return ((*word == '[' && word[1]) || strchr(word, ']')) && !strpbrk(word, ".<(:");
}

/* How many of @words make the next operand: the shell has split a line that was pasted unquoted. */
static size_t count_words(struct arena *arena, char **words)
{
	size_t count = 0;

	while (words[count + 1] && is_lead(words[count]))
		count++;
	if (parse_operand(arena, words[count]).form != FORM_FRAME)
		count = 0;
	for (count++; words[count] && is_of_module(words[count]);)
		count++;
	return count;
}

int read_operands(struct arena *arena, char **words, operand_vec *operands)
{
	while (*words) {
		const char *text = *words;
		size_t count;

		if (strcmp(text, "-") == 0) {
			if (read_input(arena, operands))
				return EXIT_FAILURE;
			words++;
			continue;
		}
		count = count_words(arena, words);
		for (size_t i = 1; i < count; i++)
			text = arena_format(arena, "%s %s", text, words[i]) ?: "";
		add_operands(arena, parse_operand(arena, text), operands);
		words += count;
	}
	return arena->failed ? failure("out of memory") : 0;
}
