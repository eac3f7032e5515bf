// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells from its name whether a member says what kind of object it is in. */
#include <ctype.h>
#include <strings.h>

#include "lib/infer/rules/rules.h"

/* Words are parted by underscores and digits, and by a capital after a small letter. */
static bool is_word_edge(const char *name, const char *at)
{
	return at == name || !isalpha((unsigned char)at[-1]) || !isalpha((unsigned char)*at) ||
	       (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
}

static bool has_word(const char *name, const char *word)
{
	for (const char *at = name; (at = strcasestr(at, word)); at++)
		if (is_word_edge(name, at) && is_word_edge(name, at + strlen(word)))
			return true;
	return false;
}

bool looks_like_tag(const struct member *member)
{
	static const char *const words[] = { "tag",   "op",	 "opcode", "code", "class", "form",
					     "which", "variant", "k",	   "t",	   "tt" };

	if (!member->name)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (has_word(member->name, words[i]))
			return true;
	if (strcasestr(member->name, "kind") || strcasestr(member->name, "type"))
		return true;
	return member->type->kind == TYPE_INTEGER &&
	       (strncmp(member->type->name, "enum ", 5) == 0 ||
		(has_word(member->name, "flags") && member->size < sizeof(uint64_t)));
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
