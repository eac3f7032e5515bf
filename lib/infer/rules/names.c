// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the words in names, to tell whether a member is a tag or another name refers to it. */
#include <ctype.h>
#include <strings.h>

#include "lib/infer/rules/rules.h"

/* Words are separated by underscores and digits, and by a capital after a small letter. */
static bool is_word_edge(const char *name, const char *at)
{
	return at == name || !isalpha((unsigned char)at[-1]) || !isalpha((unsigned char)*at) ||
	       (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
}

/* A shorter word is part of too many others, and at the start of a name it is only a prefix. */
#define MIN_WORD_LENGTH 3

struct word {
	const char *at;
	size_t length;
	size_t stem; /* the length without the s of a plural */
};

/* Moves *@word, which starts as zero, on to the next word of @name. False at the end. */
static bool next_word(const char *name, struct word *word)
{
	const char *at = word->at ? word->at + 1 : name, *end;

	while (*at && !(isalnum((unsigned char)*at) && is_word_edge(name, at)))
		at++;
	if (!*at)
		return false;
	for (end = at + 1; !is_word_edge(name, end);)
		end++;
	*word = (struct word){ at, (size_t)(end - at), (size_t)(end - at) };
	word->stem -= word->length > MIN_WORD_LENGTH && (end[-1] | 0x20) == 's';
	return true;
}

static bool is_word(struct word word, const char *text)
{
	return (*word.at | 0x20) == *text && strncasecmp(word.at, text, word.length) == 0 &&
	       !text[word.length];
}

bool looks_like_tag(const struct member *member)
{
	static const char *const words[] = { "tag",   "op",	 "opcode", "code", "class", "form",
					     "which", "variant", "k",	   "t",	   "tt" };
	bool is_integer = member->type->kind == TYPE_INTEGER;

	if (!member->name)
		return false;
	for (struct word word = { 0 }; next_word(member->name, &word);) {
		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			if (is_word(word, words[i]))
				return true;
		if (is_integer && member->size < sizeof(uint64_t) && is_word(word, "flags"))
			return true;
	}
	return strcasestr(member->name, "kind") || strcasestr(member->name, "type") ||
	       (is_integer && strncmp(member->type->name, "enum ", 5) == 0);
}

bool looks_like_header(const struct type *type)
{
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type->members[i];

		if (looks_like_tag(member) || (member->name && strcasestr(member->name, "ref")) ||
		    (!i && type_is_aggregate(member->type) && looks_like_header(member->type)))
			return true;
	}
	return strcasestr(type->name, "ref") || strcasestr(type->name, "head") ||
	       strcasestr(type->name, "base");
}

/* A member's word may be the end of a compound, as "dst" is of "refdst". */
static bool mentions(const char *name, struct word own)
{
	for (struct word word = { 0 }; next_word(name, &word);)
		if ((word.stem == own.stem ||
		     (word.stem >= MIN_WORD_LENGTH && word.stem + MIN_WORD_LENGTH <= own.stem)) &&
		    strncasecmp(word.at, own.at + own.stem - word.stem, word.stem) == 0)
			return true;
	return false;
}

enum kinship kinship_of(const char *name, const char *member)
{
	struct word word = { 0 }, second;
	bool any = false, all = true;
	size_t letters = 0;

	if (!next_word(member, &word))
		return KIN_NONE;
	second = word;
	if (word.stem <= MIN_WORD_LENGTH && next_word(member, &second) &&
	    second.stem >= MIN_WORD_LENGTH)
		word = second;
	do {
		bool is_there = mentions(name, word);

		any |= is_there;
		all &= is_there;
		letters += word.stem;
	} while (next_word(member, &word));
	return all && letters >= MIN_WORD_LENGTH ? KIN_ALL : any ? KIN_SOME : KIN_NONE;
}

bool is_accessor_of(const char *function, const char *member)
{
	struct word last = { 0 }, own = { 0 };

	while (next_word(function, &last))
		continue;
	while (next_word(member, &own))
		continue;
	return kinship_of(function, member) == KIN_ALL && mentions(last.at, own);
}

bool is_value_for(const char *value, const char *other, const char *member)
{
	for (struct word word = { 0 }; next_word(value, &word);)
		if (!mentions(member, word) && !mentions(other, word))
			return false;
	return kinship_of(value, member) == KIN_ALL;
}
