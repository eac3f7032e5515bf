// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The namespaces and classes around a type. A DIE does not know its parent, so the extents of a
 * unit's scopes are listed when the first name in it is needed.
 */
#include <dwarf.h>

#include "lib/dwarf/import/template.h"
#include "lib/typedb/type.h"

/* Scopes that wait for the spelling of another, which a template's argument stands in. */
#define MAX_WAITING 16

/* A namespace or a class. NULL stands for the unit itself. */
struct name_scope {
	Dwarf_Die die;
	const char *name;
	struct name_scope *outer;
	const char *prefix; /* once it has been asked for */
};

/* From @start up to the next span, DIEs stand in @scope. */
struct span {
	uintptr_t start;
	struct name_scope *scope;
};

typedef VEC(struct span) span_vec;

struct unit_scopes {
	uint64_t key;
	span_vec spans; /* in the arena */
};

bool unit_has_scopes(Dwarf_Die *unit)
{
	int language = dwarf_srclang(unit);

	return language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99 &&
	       language != DW_LANG_C11;
}

const char *namespace_name(Dwarf_Die *die)
{
	return dwarf_diename(die) ?: ANONYMOUS_NAMESPACE;
}

const char *aggregate_name(Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	Dwarf_Die definition;

	return name || !die_reference(die, DW_AT_signature, &definition) ?
		       name :
		       dwarf_diename(&definition);
}

static const char *scope_name(Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_namespace:
	case DW_TAG_module:
		return namespace_name(die);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return dwarf_haschildren(die) > 0 ? aggregate_name(die) : NULL;
	default:
		return NULL;
	}
}

static void list_spans(struct arena *arena, Dwarf_Die *parent, struct name_scope *scope,
		       unsigned int depth, span_vec *spans)
{
	bool in_force = false;

	die_for_each_child(die, parent) {
		struct name_scope inner = { die, depth < MAX_TYPE_DEPTH ? scope_name(&die) : NULL,
					    scope, NULL };

		if (!in_force && !vec_push(spans, (struct span){ (uintptr_t)die.addr, scope }))
			arena->failed = true;
		in_force = !inner.name;
		if (inner.name)
			list_spans(arena, &die, arena_copy(arena, &inner, sizeof(inner)), depth + 1,
				   spans);
	}
}

static const struct unit_scopes *scopes_of(struct debug *debug, Dwarf_Die *die)
{
	struct unit_scopes *scopes = table_find(&debug->scopes, (uintptr_t)die->cu);
	span_vec spans = { 0 };
	Dwarf_Die unit;

	if (scopes)
		return scopes;
	scopes = debug_add(debug, &debug->scopes, (uintptr_t)die->cu, sizeof(*scopes));
	if (!scopes || !dwarf_diecu(die, &unit, NULL, NULL) || !unit_has_scopes(&unit))
		return scopes;
	list_spans(&debug->arena, &unit, NULL, 0, &spans);
	scopes->spans.at = arena_copy(&debug->arena, spans.at, spans.count * sizeof(*spans.at));
	scopes->spans.count = scopes->spans.at ? spans.count : 0;
	vec_free(&spans);
	return scopes;
}

static struct name_scope *scope_around(struct debug *debug, Dwarf_Die *die)
{
	const struct unit_scopes *scopes;
	Dwarf_Die declaration;
	size_t after;

	if (die_reference(die, DW_AT_specification, &declaration))
		die = &declaration;
	scopes = scopes_of(debug, die);
	after = scopes ? vec_count_up_to(&scopes->spans, start, (uintptr_t)die->addr) : 0;
	return after ? scopes->spans.at[after - 1].scope : NULL;
}

static const char *prefix_of(struct debug *debug, struct name_scope *scope)
{
	const char *outer, *arguments;

	if (!scope || scope->prefix)
		return scope ? scope->prefix : "";
	if (debug->scope_depth == MAX_WAITING)
		return "...::";
	scope->prefix = ""; /* what a cycle finds */
	outer = prefix_of(debug, scope->outer);
	debug->scope_depth++;
	arguments = template_arguments(debug, &scope->die, scope->name);
	debug->scope_depth--;
	scope->prefix =
		arena_format(&debug->arena, "%s%s%s::", outer, scope->name, arguments) ?: "";
	return scope->prefix;
}

const char *scope_prefix(struct debug *debug, Dwarf_Die *die)
{
	return prefix_of(debug, scope_around(debug, die));
}

static uint64_t key_of(struct name_scope *scope)
{
	return scope ? hash_text(hash_instance(key_of(scope->outer), &scope->die, scope->name),
				 "::") :
		       HASH_START;
}

uint64_t definition_key(struct debug *debug, Dwarf_Die *die)
{
	return hash_instance(key_of(scope_around(debug, die)), die, dwarf_diename(die) ?: "");
}
