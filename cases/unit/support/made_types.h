/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Puts types into a table without any debug info. */
#ifndef CASES_UNIT_SUPPORT_MADE_TYPES_H
#define CASES_UNIT_SUPPORT_MADE_TYPES_H

#include "cases/unit/unit.h"
#include "lib/typedb/table.h"

static inline const struct type *made_type(struct type_table *table, struct type draft,
					   const char *tag)
{
	struct qualified_name name = qualify(NULL, tag);
	const struct type *type = type_table_add(table, &draft, tag ? &name : NULL);

	ck_assert_ptr_nonnull(type);
	return type;
}

static inline const struct type *made_integer(struct type_table *table, const char *name,
					      uint64_t size)
{
	return made_type(table, (struct type){ .kind = TYPE_INTEGER, .size = size }, name);
}

static inline const struct type *made_array(struct type_table *table, const struct type *element,
					    uint64_t count)
{
	return made_type(
		table,
		(struct type){ .kind = TYPE_ARRAY, .target = element, .dimension.count = count },
		NULL);
}

/* The members end at one without a type. */
static inline const struct type *made_struct(struct type_table *table, const char *tag,
					     uint64_t size, const struct member *members)
{
	struct type draft = {
		.kind = TYPE_STRUCT, .name = "struct ", .size = size, .members = members
	};

	while (members[draft.member_count].type)
		draft.member_count++;
	return made_type(table, draft, tag);
}

#define MEMBERS(...) ((const struct member[]){ __VA_ARGS__, { 0 } })
#define MEMBER(member_name, member_type, member_offset) \
	{ .name = (member_name), .type = (member_type), .offset = (member_offset) }

#endif
