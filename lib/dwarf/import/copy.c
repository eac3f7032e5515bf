// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Copies a type from a peer's table into the file's own. A class is copied as if the file's
 * compiler had described it, so the type names in it are looked up in the file. The file has never
 * seen the inside of an opaque struct, so the type names in such a struct are looked up in the
 * peer.
 */
#include <stdio.h>
#include <string.h>

#include "lib/dwarf/import/importer.h"

#define MAX_COPY_DEPTH 256

struct loan {
	struct debug *debug;
	uint32_t peer;
	bool is_opaque;
};

static const struct type *copy_type(const struct loan *loan, const struct type *type,
				    bool by_value);

/*
 * A copied declaration is found by name, since the peer's DIE offsets mean nothing in this file. A
 * name in the peer's anonymous namespace is always looked up in the peer.
 */
static struct type_source source_here(const struct loan *loan, const struct type *declared)
{
	const uint64_t key =
		is_found_by_name(declared) ? declared->source.place : declared->name_hash;

	if (loan->is_opaque || strstr(declared->name, ANONYMOUS_NAMESPACE))
		return (struct type_source){ key, loan->peer, SOURCE_IN_PEER };
	return (struct type_source){ key, NO_UNIT, SOURCE_AT_HOME };
}

static const struct type *add_named(struct debug *debug, struct type draft)
{
	const char *text = without_keyword(draft.name);
	const struct qualified_name name = { NULL, draft.nameless ? NULL : text, draft.name_hash };
	char keyword[sizeof("struct ")];

	snprintf(keyword, sizeof(keyword), "%.*s", (int)(text - draft.name), draft.name);
	draft.name = keyword;
	return import_add((struct import){ .debug = debug }, &draft, &name);
}

/* Members and related types collect on the thread's stacks, as when a type is read from DIEs. */
static const struct type *copy_parts(const struct loan *loan, struct type draft, bool by_value)
{
	struct debug *debug = loan->debug;
	const size_t first_member = debug->members.count, first_related = debug->related.count;

	for (uint32_t i = 0; i < draft.member_count; i++) {
		struct member member = draft.members[i];

		member.type = copy_type(loan, member.type, true);
		debug->arena.failed |= !vec_push(&debug->members, member);
	}
	for (uint32_t i = 0; i < draft.related_count; i++) {
		struct related_type related = draft.related[i];

		related.type = copy_type(loan, related.type, false);
		debug->arena.failed |= !vec_push(&debug->related, related);
	}
	if (draft.target)
		draft.target = copy_type(loan, draft.target, by_value && draft.kind == TYPE_ARRAY);
	if (draft.kind == TYPE_FUNCTION && draft.returned)
		draft.returned = copy_type(loan, draft.returned, false);
	debug->members.count = first_member;
	debug->related.count = first_related;
	if (debug->arena.failed)
		return &void_type;
	draft.members = draft.member_count ? &debug->members.at[first_member] : NULL;
	draft.related = draft.related_count ? &debug->related.at[first_related] : NULL;
	return type_is_derived(&draft) ?
		       import_add((struct import){ .debug = debug }, &draft, NULL) :
		       add_named(debug, draft);
}

static const struct type *copy_declaration(const struct loan *loan, const struct type *declared,
					   bool by_value)
{
	struct type draft = *declared;
	const struct type *copy;

	draft.source = source_here(loan, declared);
	copy = add_named(loan->debug, draft);
	return by_value && copy->declared ? distant_definition(loan->debug, copy, loan->peer) :
					    copy;
}

static const struct type *copy_type(const struct loan *loan, const struct type *type, bool by_value)
{
	struct debug *debug = loan->debug;
	const uint64_t key =
		hash_number(type->id, loan->peer << 2 | loan->is_opaque << 1 | by_value);
	const struct type *copy = table_find(&debug->borrowed, key);

	if (copy)
		return copy;
	if (type->kind == TYPE_VOID || debug->copy_depth == MAX_COPY_DEPTH || debug->arena.failed)
		return &void_type;
	debug->copy_depth++;
	copy = type->declared ? copy_declaration(loan, type, by_value) :
				copy_parts(loan, *type, by_value);
	debug->copy_depth--;
	debug->arena.failed |= !table_put(&debug->borrowed, key, copy);
	return copy;
}

const struct type *copy_from_peer(struct debug *debug, uint32_t peer, const struct type *type,
				  bool is_opaque)
{
	return copy_type(&(struct loan){ debug, peer, is_opaque }, type, true);
}
