// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds every struct in a file's DIEs. Most are copies, one in each unit that includes a header. So
 * a struct is first hashed from its own DIEs, and only one with a new hash is imported.
 */
#include "lib/dwarf/import/home.h"
#include "lib/dwarf/import/scope.h"
#include "lib/dwarf/import/template.h"
#include "lib/object/object.h"
#include "lib/structs/structs.h"

#define MAX_NESTING 64

struct collection {
	struct dws_structs *structs;
	struct home *home;
	struct cursor cursor;
	const char *unit_name;
	const char *kept_unit_name; /* the set's copy, once a struct has needed it */
	member_vec members;
};

/* Where a DIE stands. */
struct context {
	uint64_t scope; /* a hash of the names around it */
	uint64_t place; /* as in struct shape */
	bool is_inner;	/* in a struct or a function */
};

static void visit(struct collection *all, const struct entry *entry, struct context context);

/* @named is the struct's DIE, or the typedef that gives it its name. */
static void add_struct(struct collection *all, const struct entry *named, uint64_t key,
		       struct context context)
{
	struct dws_structs *structs = all->structs;
	struct shape *shape = table_find(&structs->by_dies, key);
	const struct type *type = shape ? NULL : type_at(all->home, named);

	if (type && type_is_aggregate(type) && !type->declared) {
		struct shape draft = { .line = entry_number(named, AT_decl_line, 0),
				       .whole.size = type->size };

		all->kept_unit_name = all->kept_unit_name ?: structs_text(structs, all->unit_name);
		draft.whole.name = structs_text(structs, type->name);
		draft.whole.unit = all->kept_unit_name;
		draft.whole.knows_holes = flatten_members(structs, type, &all->members);
		shape = structs_add_shape(structs, &draft, &all->members);
		structs->arena.failed |= !shape || !table_put(&structs->by_dies, key, shape);
	}
	if (shape)
		shape_add_place(shape, context.place);
}

static uint64_t hash_member(uint64_t hash, const struct entry *member)
{
	hash = hash_string(hash, entry_name(member) ?: "");
	hash = hash_number(hash, entry_number(member, AT_data_member_location, 0));
	return hash_number(hash, entry_number(member, AT_bit_size, 0));
}

/*
 * Hashes the members of @type, and with a @context visits the types in it. rustc puts a struct for
 * each variant after an enum's variant part. Those are listed with the enum, and not by themselves.
 */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static uint64_t hash_members(struct collection *all, struct cursor *cursor,
			     const struct entry *type, const struct context *context)
{
	uint64_t hash = hash_number(entry_number(type, AT_byte_size, 0),
				    entry_number(type, AT_decl_line, 0));
	bool has_variants = false;

	if (type->depth > MAX_NESTING)
		return hash;
	cursor_for_each_child(child, cursor, type) {
		has_variants |= child.tag == DW_TAG_variant_part;
		if (child.tag == DW_TAG_member || child.tag == DW_TAG_inheritance)
			hash = hash_member(hash, &child);
		else if (has_variants && is_aggregate(&child))
			hash = hash_number(hash, hash_members(all, cursor, &child, NULL));
		else if (context)
			visit(all, &child, *context);
	}
	return hash;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void visit_aggregate(struct collection *all, const struct entry *type,
			    struct context context)
{
	const char *name = aggregate_name(type);
	struct context inner = { context.scope, context.place, true };
	uint64_t members;

	if (name)
		inner.scope = hash_instance(context.scope, type, name);
	else if (type->die.unit->language->is_plain_c)
		return;
	members = hash_members(all, &all->cursor, type, &inner);
	if (name && entry_has(type, AT_byte_size))
		add_struct(all, type, hash_number(inner.scope, members), context);
}

static void add_alias(struct collection *all, const struct entry *entry, const char *name,
		      uint64_t key)
{
	struct dws_structs *structs = all->structs;
	struct qualified_name whole;
	const struct type *type;
	struct alias alias;

	if (table_find(&structs->typedefs, key))
		return;
	structs->arena.failed |= !table_put(&structs->typedefs, key, structs);
	type = type_at(all->home, entry);
	if (!type_is_aggregate(type))
		return;
	whole = qualify(scope_name_around(entry), name);
	alias = (struct alias){ spell_name(&structs->arena, "", &whole), hash_of_name(type->name) };
	structs->arena.failed |= !alias.name || !vec_push(&structs->aliases, alias);
}

/* Reads the DIE that a typedef leads to, past qualifiers and a reference to a type unit. */
static bool read_target(const struct entry *typedef_entry, struct entry *target)
{
	bool found = entry_follow(typedef_entry, AT_type, target);

	for (unsigned int hops = 0; found && hops < MAX_TYPE_DEPTH; hops++) {
		if (target->tag == DW_TAG_const_type || target->tag == DW_TAG_volatile_type)
			found = entry_follow(target, AT_type, target);
		else if (entry_has(target, AT_signature))
			found = entry_follow(target, AT_signature, target);
		else
			return true;
	}
	return false;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void visit_typedef(struct collection *all, const struct entry *entry, struct context context)
{
	const char *name = entry_name(entry) ?: "";
	uint64_t key = hash_string(context.scope, name);
	struct cursor cursor;
	struct entry target;

	if (!read_target(entry, &target))
		return;
	if (is_aggregate(&target) && !entry_name(&target)) {
		cursor = cursor_below(&target);
		add_struct(all, entry, hash_number(~key, hash_members(all, &cursor, &target, NULL)),
			   context);
	} else if (!context.is_inner) {
		add_alias(all, entry, name, hash_number(key, entry_number(entry, AT_decl_line, 0)));
	}
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void visit_children(struct collection *all, const struct entry *parent,
			   struct context context)
{
	if (parent->depth > MAX_NESTING)
		return;
	cursor_for_each_child(child, &all->cursor, parent)
		visit(all, &child, context);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void visit(struct collection *all, const struct entry *entry, struct context context)
{
	switch (entry->tag) {
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		visit_aggregate(all, entry, context);
		break;
	case DW_TAG_typedef:
		visit_typedef(all, entry, context);
		break;
	case DW_TAG_namespace:
	case DW_TAG_module:
		context.scope = hash_string(context.scope, namespace_name(entry));
		visit_children(all, entry, context);
		break;
	case DW_TAG_subprogram:
		if (entry_has(entry, AT_declaration) || !entry->abbreviation->has_children)
			break;
		context.place = hash_string(context.place, entry_name(entry) ?: "");
		context.is_inner = true;
		visit_children(all, entry, context);
		break;
	case DW_TAG_lexical_block:
		visit_children(all, entry, context);
		break;
	}
}

/* Two builds may lie in different folders, so a place uses only the base name of the unit. */
static void visit_unit(struct collection *all, struct debug *debug, uint32_t number)
{
	struct unit_reader *unit = unit_numbered(debug, number);
	struct entry top;

	all->home = home_of(debug, NO_UNIT);
	if (!all->home || !unit || !entry_read((struct die){ unit, unit->die.addr }, &top)) {
		/* This notes a split unit whose file is missing, for the warning. */
		unit_contents(debug, number);
		return;
	}
	all->unit_name = entry_name(&top) ?: "";
	all->kept_unit_name = NULL;
	all->cursor = cursor_below(&top);
	visit_children(
		all, &top,
		(struct context){ .scope = HASH_START,
				  .place = hash_string(HASH_START, basename(all->unit_name)) });
}

void collect_structs(struct dws_structs *structs, struct dws_object *object)
{
	struct collection all = { .structs = structs };
	struct debug *debug = &object->debug;

	for (uint32_t unit = 0;
	     unit < object->index.units.count && !debug_failed(debug) && !structs->arena.failed;
	     unit++) {
		debug_trim(debug);
		visit_unit(&all, debug, unit);
	}
	vec_free(&all.members);
}
