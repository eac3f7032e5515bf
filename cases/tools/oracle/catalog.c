/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds types by their qualified names, so that a declaration leads to a definition. */
#include "cases/tools/oracle/catalog.h"

#include <dwarf.h>
#include <inttypes.h>

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise)
{
	Dwarf_Attribute found;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, attribute, &found), &value) ? otherwise : value;
}

bool die_go_to_origin(Dwarf_Die *die)
{
	Dwarf_Attribute found;

	return (dwarf_attr(die, DW_AT_abstract_origin, &found) ||
		dwarf_attr(die, DW_AT_specification, &found)) &&
	       dwarf_formref_die(&found, die);
}

void catalog_init(struct catalog *catalog)
{
	*catalog = (struct catalog){
		.types = g_array_new(false, false, sizeof(Dwarf_Die)),
		.variables = g_array_new(false, false, sizeof(Dwarf_Die)),
		.scopes = g_hash_table_new(NULL, NULL),
		.firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.strings = g_string_chunk_new(4096),
	};
}

void catalog_clear(struct catalog *catalog)
{
	g_array_unref(catalog->types);
	g_array_unref(catalog->variables);
	g_hash_table_unref(catalog->scopes);
	g_hash_table_unref(catalog->firsts);
	g_hash_table_unref(catalog->definitions);
	g_string_chunk_free(catalog->strings);
}

static const char *scope_of(const struct catalog *catalog, Dwarf_Die *die)
{
	Dwarf_Die declaration = *die;

	if (!g_hash_table_size(catalog->scopes))
		return "";
	die_go_to_origin(&declaration);
	return g_hash_table_lookup(catalog->scopes, declaration.addr) ?: "";
}

char *catalog_name(const struct catalog *catalog, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);

	return name ? g_strconcat(scope_of(catalog, die), name, NULL) : NULL;
}

/* Types of one name, size and line are copies. */
static char *identity(const struct catalog *catalog, Dwarf_Die *die)
{
	return g_strdup_printf("%s%s %x %" PRIx64 " %" PRIx64, scope_of(catalog, die),
			       dwarf_diename(die), dwarf_tag(die),
			       die_number(die, DW_AT_byte_size, 0),
			       die_number(die, DW_AT_decl_line, 0));
}

Dwarf_Die catalog_definition(const struct catalog *catalog, Dwarf_Die *die)
{
	bool is_declaration = dwarf_hasattr(die, DW_AT_declaration);
	g_autofree char *key = NULL;
	const Dwarf_Die *found;

	if (!dwarf_diename(die))
		return *die;
	key = is_declaration ? catalog_name(catalog, die) : identity(catalog, die);
	found = g_hash_table_lookup(is_declaration ? catalog->definitions : catalog->firsts, key);
	return found ? *found : *die;
}

static bool is_record(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* Local types are never merged: each instance of a function template has its own. */
static void add_type(struct catalog *catalog, Dwarf_Die *die, bool is_local)
{
	g_autofree char *key = dwarf_diename(die) ? identity(catalog, die) : NULL;
	Dwarf_Die *first;

	if (!key || g_hash_table_contains(catalog->firsts, key))
		return;
	g_array_append_val(catalog->types, *die);
	if (is_local)
		return;
	first = g_memdup2(die, sizeof(*die));
	g_hash_table_insert(catalog->firsts, g_steal_pointer(&key), first);
	if (is_record(dwarf_tag(die)) && !dwarf_hasattr(die, DW_AT_declaration))
		g_hash_table_insert(catalog->definitions, catalog_name(catalog, die), first);
}

struct place {
	const char *scope; /* "" or "outer::inner::" */
	bool is_local;
	bool has_scopes; /* the unit's language has scoped names */
};

static void add_children(struct catalog *catalog, Dwarf_Die *parent, struct place place);

static void add_scope(struct catalog *catalog, Dwarf_Die *die, struct place place)
{
	const char *unnamed = dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" : "";
	g_autofree char *scope =
		g_strconcat(scope_of(catalog, die), dwarf_diename(die) ?: unnamed, "::", NULL);

	place.scope = g_string_chunk_insert_const(catalog->strings, scope);
	add_children(catalog, die, place);
}

static void add_children(struct catalog *catalog, Dwarf_Die *parent, struct place place)
{
	Dwarf_Die die;

	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);
		bool is_type = is_record(tag) || tag == DW_TAG_base_type ||
			       tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef;

		if (*place.scope && (is_type || tag == DW_TAG_namespace))
			g_hash_table_insert(catalog->scopes, die.addr, (char *)place.scope);
		if (is_type)
			add_type(catalog, &die, place.is_local);
		if (tag == DW_TAG_variable && dwarf_hasattr(&die, DW_AT_location))
			g_array_append_val(catalog->variables, die);
		else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
			add_children(catalog, &die, (struct place){ "", true, place.has_scopes });
		else if (place.has_scopes && (is_record(tag) || tag == DW_TAG_namespace))
			add_scope(catalog, &die, place);
	}
}

static bool has_scopes(Dwarf_Die *unit)
{
	int language = dwarf_srclang(unit);

	return language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11;
}

void catalog_add(struct catalog *catalog, Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die, split;
	uint8_t kind;

	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &die, &split)) {
		Dwarf_Die *root = kind == DW_UT_skeleton && split.addr ? &split : &die;

		add_children(catalog, root, (struct place){ "", false, has_scopes(root) });
	}
}
