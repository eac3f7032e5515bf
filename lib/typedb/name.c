// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells qualified names, and types as C does. */
#include "lib/typedb/name.h"

#include <inttypes.h>
#include <string.h>

/*
 * This is below the importer's limit, so that a type which the importer cut off is spelled "...".
 */
#define MAX_DECLARATORS 64

const char *spell_name(struct arena *arena, const char *keyword, const struct qualified_name *name)
{
	size_t length = strlen(keyword);
	char *text, *at;

	if (!name->text)
		return arena_format(arena, "%s<anonymous>", keyword);
	for (const struct qualified_name *part = name; part; part = part->scope)
		length += strlen(part->text) + (part->scope ? 2 : 0);
	text = arena_new(arena, char, length + 1);
	if (!text)
		return NULL;
	at = text + length;
	for (const struct qualified_name *part = name; part; part = part->scope) {
		at -= strlen(part->text);
		memcpy(at, part->text, strlen(part->text));
		if (part->scope)
			*--at = ':', *--at = ':';
	}
	return memcpy(text, keyword, (size_t)(at - text));
}

const char *without_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "class ", "union ", "enum " };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (strncmp(name, keywords[i], strlen(keywords[i])) == 0)
			return name + strlen(keywords[i]);
	return name;
}

const char *without_scopes(const char *name)
{
	const char *last = without_keyword(name);
	int depth = 0;

	for (const char *at = last; *at; at++) {
		depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
		if (!depth && at[0] == ':' && at[1] == ':')
			last = at + 2;
	}
	return last;
}

/* Wraps @inner, the declarator so far, in what @type adds to it. */
static const char *declarator(struct arena *arena, const struct type *type, const char *inner)
{
	if (type->kind == TYPE_POINTER)
		return arena_format(arena, "%s%s", type->name, inner);
	if (*inner == '*' || *inner == '&')
		inner = arena_format(arena, "(%s)", inner);
	if (!inner)
		return NULL;
	if (type->kind == TYPE_FUNCTION)
		return arena_format(arena, "%s()", inner);
	if (!type->dimension.count)
		return arena_format(arena, "%s[]", inner);
	return arena_format(arena, "%s[%" PRIu64 "]", inner, type->dimension.count);
}

const char *spell_type(struct arena *arena, const struct type *type)
{
	const char *inner = "", *base;

	for (unsigned int depth = 0; type_is_derived(type) && depth < MAX_DECLARATORS; depth++) {
		inner = declarator(arena, type, inner);
		if (!inner)
			return NULL;
		type = type->target;
	}
	base = type_is_derived(type) ? "..." : type->name;
	return *inner ? arena_format(arena, "%s%s%s", base, *inner == '[' ? "" : " ", inner) : base;
}
