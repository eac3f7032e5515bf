// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A DIE does not know its parent, so the way to it is searched from the top of its unit. The scopes
 * inside a scope are listed when the first search passes through it.
 */
#include "lib/dwarf/import/scope.h"

#include <dwarf.h>

#include "lib/dwarf/import/template.h"

/* Spelling a scope's template arguments may need the names of other scopes, up to this deep. */
#define MAX_WAITING 16

/* A child that has children of its own. */
struct branch {
	uintptr_t start, end;
	struct name_scope *scope; /* once a search has entered it */
};

typedef VEC(struct branch) branch_vec;

/* A unit, a namespace or a class. */
struct name_scope {
	const uint8_t *at;
	const char *tag; /* NULL for the unit, and for a class that has no name */
	struct name_scope *outer;
	branch_vec branches; /* in the arena */
	bool is_named;	     /* @name and @key have been set, or are being set. */
	struct qualified_name name;
	uint64_t key;
};

const char *namespace_name(const struct entry *entry)
{
	return entry_name(entry) ?: ANONYMOUS_NAMESPACE;
}

const char *aggregate_name(const struct entry *entry)
{
	const char *name = entry_name(entry);
	struct entry definition;

	return name || !entry_follow(entry, AT_signature, &definition) ? name :
									 entry_name(&definition);
}

static bool is_namespace(const struct entry *entry)
{
	return entry->tag == DW_TAG_namespace || entry->tag == DW_TAG_module;
}

static void list_branches(struct name_scope *scope, const struct entry *entry)
{
	struct arena *arena = &entry->die.unit->debug->arena;
	struct cursor cursor = cursor_below(entry);
	branch_vec branches = { 0 };
	bool is_open = false;

	cursor_for_each_child(child, &cursor, entry) {
		if (is_open)
			branches.at[branches.count - 1].end = (uintptr_t)child.die.at;
		is_open = child.abbreviation->has_children &&
			  (is_namespace(&child) || is_aggregate(&child));
		if (is_open && !vec_push(&branches, (struct branch){ (uintptr_t)child.die.at,
								     UINTPTR_MAX, NULL })) {
			arena->failed = true;
			break;
		}
	}
	scope->branches.at = arena_copy(arena, branches.at, branches.count * sizeof(*branches.at));
	scope->branches.count = scope->branches.at ? branches.count : 0;
	vec_free(&branches);
}

static struct name_scope *open_scope(struct die die, struct name_scope *outer)
{
	struct name_scope *scope = arena_new(&die.unit->debug->arena, struct name_scope, 1);
	struct entry entry;

	if (!scope || !entry_read(die, &entry))
		return scope;
	*scope = (struct name_scope){ .at = die.at, .outer = outer };
	if (outer)
		scope->tag = is_namespace(&entry) ? namespace_name(&entry) : aggregate_name(&entry);
	if (!outer || scope->tag)
		list_branches(scope, &entry);
	return scope;
}

static struct name_scope *scope_around(struct die die)
{
	struct unit_reader *unit = die.unit;
	struct name_scope *scope;

	if (!unit->scopes)
		unit->scopes = open_scope((struct die){ unit, unit->die.addr }, NULL);
	scope = unit->scopes;
	for (unsigned int depth = 0; scope && depth < MAX_TYPE_DEPTH; depth++) {
		size_t after = vec_count_up_to(&scope->branches, start, (uintptr_t)die.at - 1);
		struct branch *branch = after ? &scope->branches.at[after - 1] : NULL;

		if (!branch || (uintptr_t)die.at >= branch->end)
			break;
		if (!branch->scope)
			branch->scope = open_scope(
				(struct die){ unit, die.at - ((uintptr_t)die.at - branch->start) },
				scope);
		if (!branch->scope || !branch->scope->tag)
			break;
		scope = branch->scope;
	}
	return scope;
}

static struct qualified_name name_in(const struct name_scope *scope, const struct entry *entry,
				     const char *tag, uint64_t *key)
{
	const struct qualified_name *outer = scope ? &scope->name : NULL;
	uint64_t outer_key = scope ? scope->key : HASH_START;
	bool is_whole = !tag || !lacks_template_arguments(entry, tag);
	struct qualified_name name = qualify(outer, is_whole ? tag : spell_instance(entry, tag));

	*key = is_whole && (!scope || outer_key == outer->hash) ?
		       name.hash :
		       hash_instance(outer_key, entry, tag ?: "");
	return name;
}

/* Returns @scope with its name filled in, or NULL for the unit itself, which has no name. */
static const struct name_scope *named(struct unit_reader *unit, struct name_scope *scope)
{
	static const struct name_scope elided = { .name = { .text = "..." } };
	const struct name_scope *outer;
	struct entry entry;

	if (!scope || !scope->outer)
		return NULL;
	if (scope->is_named)
		return scope;
	if (unit->debug->scope_depth == MAX_WAITING)
		return &elided;
	/* A template argument that is nested in the template itself sees just this bare tag. */
	scope->is_named = true;
	scope->name = qualify(NULL, scope->tag);
	outer = named(unit, scope->outer);
	unit->debug->scope_depth++;
	if (entry_read((struct die){ unit, scope->at }, &entry))
		scope->name = name_in(outer, &entry, scope->tag, &scope->key);
	unit->debug->scope_depth--;
	return scope;
}

static const struct name_scope *named_scope_around(const struct entry *entry)
{
	struct entry declaration;
	struct die die = entry->die;
	Dwarf_Die libdw;

	if (entry_follow_inherited(entry, AT_specification, &declaration))
		die = declaration.die;
	if (die.unit->language->is_plain_c)
		return NULL;
	/* scan_unit() borrows a reader that has no arena, so switch to the unit's lasting one. */
	if (!die.unit->types.arena) {
		libdw = die.unit->die;
		die.unit = unit_around(die.unit->debug, &libdw, die.unit->host);
	}
	return die.unit ? named(die.unit, scope_around(die)) : NULL;
}

const struct qualified_name *scope_name_around(const struct entry *entry)
{
	const struct name_scope *scope = named_scope_around(entry);

	return scope ? &scope->name : NULL;
}

struct qualified_name name_of_type(const struct entry *type, const char *tag, uint64_t *key)
{
	return name_in(named_scope_around(type), type, tag, key);
}
