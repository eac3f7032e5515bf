// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses an expectation. The case builder checks it with this, and the runner reads it. */
#include "cases/tools/runners/expectation.h"

#include <ctype.h>
#include <string.h>

#include "util/macros.h"

static const char *const access_words[] = { "load", "store", "update" };
static const char *const storage_words[] = { "pointer", "stack", "global", "tls", "percpu" };
static const char *const claim_words[] = {
	[CLAIM_TYPED] = "typed",     [CLAIM_MAYBE] = "maybe",	    [CLAIM_AMBIGUOUS] = "ambiguous",
	[CLAIM_FRAME] = "frame",     [CLAIM_CONSTANT] = "constant", [CLAIM_UNKNOWN] = "unknown",
	[CLAIM_UNTYPED] = "untyped", [CLAIM_NONE] = "none",
};

/* Copies @text with one space between words and none around them. */
static bool copy_words(char *out, size_t room, const char *text)
{
	size_t length = 0;

	for (; *text; text++) {
		if (!isspace((unsigned char)*text))
			out[length++] = *text;
		else if (length && out[length - 1] != ' ')
			out[length++] = ' ';
		if (length == room)
			return false;
	}
	out[length - (length && out[length - 1] == ' ')] = '\0';
	return true;
}

static char *trim(char *text)
{
	size_t length = strlen(text);

	if (length && text[length - 1] == ' ')
		text[length - 1] = '\0';
	return text + (*text == ' ');
}

/* If *@text starts with one of @words, skips it and returns its index. Otherwise -1. */
static int take_word(char **text, const char *const *words, size_t count)
{
	size_t length = strcspn(*text, " ");

	for (size_t i = 0; i < count; i++) {
		if (strlen(words[i]) == length && !strncmp(*text, words[i], length)) {
			*text += length + ((*text)[length] == ' ');
			return (int)i;
		}
	}
	return -1;
}

static const char *set_once(const char **field, const char *value)
{
	if (*field)
		return "a key is given twice";
	*field = value;
	return NULL;
}

static const char *set_number(const char **field, const char *value)
{
	if (value[strspn(value, "0123456789")])
		return "an offset or size is a decimal number";
	return set_once(field, value);
}

static const char *set_property(struct expectation *expectation, const char *key, char *value)
{
	char *rest = value;

	if (!*value)
		return "a value must follow '=' without a space";
	if (!strcmp(key, "offset"))
		return set_number(&expectation->offset, value);
	if (!strcmp(key, "size"))
		return set_number(&expectation->size, value);
	if (!strcmp(key, "variable"))
		return set_once(&expectation->variable, value);
	if (!strcmp(key, "from"))
		return set_once(&expectation->from, value);
	if (strcmp(key, "storage") != 0)
		return "the keys are offset, size, storage, variable and from";
	if (take_word(&rest, storage_words, ARRAY_SIZE(storage_words)) < 0)
		return "storage is pointer, stack, global, tls or percpu";
	return set_once(&expectation->storage, value);
}

/* Cuts the properties off the end of @text. */
static const char *take_properties(struct expectation *expectation, char *text)
{
	const char *problem = NULL;

	while (*text && !problem) {
		char *space = strrchr(text, ' ');
		char *word = space ? space + 1 : text;
		char *equals = strchr(word, '=');

		if (equals) {
			*equals = '\0';
			problem = set_property(expectation, word, equals + 1);
		} else if (!strcmp(word, "sampled")) {
			expectation->sampled = true;
		} else {
			return strchr(text, '=') ? "key=value comes last, without spaces" : NULL;
		}
		*(space ? space : text) = '\0';
	}
	return problem;
}

static const char *add_reading(struct expectation *expectation, char *text)
{
	char *type = trim(strsep(&text, "."));
	char *members = text ? trim(text) : NULL;

	if (!*type)
		return "a type is missing";
	if (members && (!*members || strchr(members, ' ')))
		return "a member's path, without spaces, must follow '.'";
	if (expectation->reading_count == MAX_READINGS)
		return "too many alternatives";
	expectation->readings[expectation->reading_count++] = (struct reading){ type, members };
	return NULL;
}

static const char *take_readings(struct expectation *expectation, char *text)
{
	enum claim claim = expectation->claim;

	if (claim != CLAIM_TYPED && claim != CLAIM_MAYBE && claim != CLAIM_AMBIGUOUS)
		return *text ? "only a typed or ambiguous access has a type" : NULL;
	while (text) {
		const char *problem = add_reading(expectation, strsep(&text, "|"));

		if (problem)
			return problem;
	}
	if (claim == CLAIM_AMBIGUOUS && expectation->reading_count < 2)
		return "an ambiguous access has two candidates or more, with '|' between them";
	return NULL;
}

/* False if there is one, and it is not the first. */
static bool take_access(struct expectation *expectation, char **text)
{
	int access = take_word(text, access_words, ARRAY_SIZE(access_words));

	return access < 0 || !set_once(&expectation->access, access_words[access]);
}

const char *expectation_parse(const char *text, struct expectation *expectation)
{
	char *rest = expectation->words;
	const char *problem;
	int claim;

	*expectation = (struct expectation){ .claim = CLAIM_TYPED };
	if (!copy_words(rest, sizeof(expectation->words), text))
		return "it is too long";
	take_access(expectation, &rest);
	claim = take_word(&rest, claim_words, ARRAY_SIZE(claim_words));
	if (claim >= 0)
		expectation->claim = (enum claim)claim;
	if (!take_access(expectation, &rest))
		return "an access is one of load, store and update";
	problem = take_properties(expectation, rest);
	return problem ? problem : take_readings(expectation, rest);
}

/* gcc's names for the types that clang calls as C programmers do. */
static const char *const gcc_spellings[][2] = {
	{ "short int", "short" },	  { "short unsigned int", "unsigned short" },
	{ "long int", "long" },		  { "long unsigned int", "unsigned long" },
	{ "long long int", "long long" }, { "long long unsigned int", "unsigned long long" },
};

bool same_type(const char *expected, const char *actual)
{
	for (size_t i = 0; i < ARRAY_SIZE(gcc_spellings); i++) {
		const char *gcc = gcc_spellings[i][0], *usual = gcc_spellings[i][1];

		if (!strncmp(actual, gcc, strlen(gcc)) &&
		    !strncmp(expected, usual, strlen(usual)) &&
		    !strcmp(actual + strlen(gcc), expected + strlen(usual)))
			return true;
	}
	return !strcmp(expected, actual);
}
