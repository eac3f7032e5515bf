// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses the notation of written_types.h. */
#include "cases/unit/support/written_types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cases/unit/support/made_types.h"

#define MAX_MEMBERS 80

struct reader {
	struct type_table *table;
	struct arena names;
	const char *at;
};

static bool take(struct reader *reader, const char *token)
{
	reader->at += strspn(reader->at, " ");
	if (strncmp(reader->at, token, strlen(token)) != 0)
		return false;
	reader->at += strlen(token);
	return true;
}

static uint64_t take_number(struct reader *reader)
{
	char *end;
	uint64_t number = strtoull(reader->at, &end, 10);

	reader->at = end;
	return number;
}

/* Returns NULL if no name follows. */
static const char *take_name(struct reader *reader)
{
	const char *start = reader->at += strspn(reader->at, " ");

	while (isalnum((unsigned char)*reader->at) || *reader->at == '_')
		reader->at++;
	if (reader->at == start)
		return NULL;
	return arena_format(&reader->names, "%.*s", (int)(reader->at - start), start);
}

static const struct type *take_type(struct reader *reader);

static const struct type *take_aggregate(struct reader *reader, struct type draft)
{
	struct qualified_name name = qualify(NULL, take_name(reader));
	struct member members[MAX_MEMBERS];
	uint64_t next_bit = 0;

	ck_assert_msg(take(reader, "{"), "no brace at \"%s\"", reader->at);
	while (!take(reader, "}")) {
		struct member member = { .type = take_type(reader) };

		member.name = take_name(reader);
		member.bit_size = take(reader, ":") ? (uint8_t)take_number(reader) : 0;
		if (draft.kind == TYPE_UNION)
			next_bit = 0;
		if (take(reader, "@"))
			next_bit = 8 * take_number(reader);
		member.offset = next_bit / 8;
		member.bit_offset = next_bit % 8;
		next_bit += member.bit_size ?: 8 * member.type->size;
		draft.size = max(draft.size, (next_bit + 7) / 8);
		for (uint64_t left = take(reader, "#") ? take_number(reader) : 1; left; left--) {
			ck_assert_uint_lt(draft.member_count, MAX_MEMBERS);
			members[draft.member_count++] = member;
		}
		ck_assert_msg(take(reader, ";"), "no semicolon at \"%s\"", reader->at);
	}
	draft.members = draft.member_count ? members : NULL;
	return type_table_add(reader->table, &draft, &name);
}

static const struct type *take_base(struct reader *reader)
{
	struct type draft = { .kind = TYPE_UNION, .name = "union " };
	const char *name;

	if (take(reader, "void"))
		return &void_type;
	if (take(reader, "struct"))
		return take_aggregate(reader,
				      (struct type){ .kind = TYPE_STRUCT, .name = "struct " });
	draft.is_variants = take(reader, "enum");
	if (draft.is_variants || take(reader, "union"))
		return take_aggregate(reader, draft);
	name = take_name(reader);
	ck_assert_msg(name, "no type at \"%s\"", reader->at);
	draft = (struct type){ .kind = *name == 'f' ? TYPE_FLOAT : TYPE_INTEGER,
			       .size = strtoul(name + 1, NULL, 10) / 8 };
	return made_type(reader->table, draft, name);
}

static const struct type *take_type(struct reader *reader)
{
	const struct type *type = take_base(reader);
	struct type pointer = { .kind = TYPE_POINTER,
				.name = "*",
				.size = reader->table->word_size };

	for (;;) {
		pointer.target = type;
		if (take(reader, "*"))
			type = made_type(reader->table, pointer, NULL);
		else if (take(reader, "["))
			type = made_array(reader->table, type, take_number(reader));
		else if (!take(reader, "]"))
			return type;
	}
}

const struct type *written_type(struct type_table *table, const char *text)
{
	struct reader reader = { .table = table, .at = text };
	const struct type *type = take_type(&reader);

	arena_free(&reader.names);
	ck_assert_str_eq(reader.at, "");
	return type;
}
