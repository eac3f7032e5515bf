// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a function's DIEs. dwarf_getscopes() would cost a walk for each pc, and fails under LTO. */
#include "lib/dwarf/locals.h"

#include <dwarf.h>

#include "lib/dwarf/cursor.h"
#include "lib/dwarf/language.h"
#include "util/sort.h"

#define MAX_NESTING 256
/* Of one function's scopes and locations. Any number of variables can share one long list. */
#define MAX_RANGES (1 << 22)

struct walk {
	struct locals *locals;
	struct debug *debug;
	struct cursor cursor;
	struct place frame_base;
	size_t ranges;
	bool is_go;
	bool failed;
};

static bool count_ranges(struct walk *walk, size_t count)
{
	walk->ranges += count;
	return walk->ranges <= MAX_RANGES;
}

/* The ranges of a scope are read only if a variable in it needs them. */
struct scope {
	struct entry *entry;
	struct scope *outer;
	uint16_t depth;
	size_t first, count; /* in locals->scopes */
	bool read;
};

static void read_scope(struct walk *walk, struct scope *scope)
{
	struct locals *locals = walk->locals;
	struct range range;
	Dwarf_Addr base;

	if (scope->read)
		return;
	scope->read = true;
	scope->first = locals->scopes.count;
	for (ptrdiff_t at = 0;
	     (at = entry_ranges(scope->entry, at, &base, &range)) > 0 && count_ranges(walk, 1);)
		walk->failed |= !vec_push(&locals->scopes, range);
	scope->count = locals->scopes.count - scope->first;
	if (!scope->count && scope->outer) {
		read_scope(walk, scope->outer);
		scope->first = scope->outer->first;
		scope->count = scope->outer->count;
	}
}

static bool bind(struct walk *walk, struct range range, const struct place *places, size_t count,
		 bool fixed)
{
	struct locals *locals = walk->locals;

	if (!count_ranges(walk, max(count, 1)))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct binding binding = { range, places[i], (uint32_t)locals->variables.count,
					   fixed };

		if (places[i].kind != PLACE_GLOBAL && places[i].kind != PLACE_TLS)
			walk->failed |= !vec_push(&locals->bindings, binding);
	}
	return true;
}

/* Go locates a variable wherever its value is, even in a branch that gives that another type. */
static bool bind_listed(struct walk *walk, struct scope *scope, struct range range,
			const struct place *places, size_t count)
{
	if (!walk->is_go || !scope->depth)
		return bind(walk, range, places, count, false);
	read_scope(walk, scope);
	for (size_t i = 0; i < scope->count; i++) {
		struct range part = walk->locals->scopes.at[scope->first + i];

		part = (struct range){ max(part.start, range.start), min(part.end, range.end) };
		if (!bind(walk, part, places, part.start < part.end ? count : 0, false))
			return false;
	}
	return true;
}

static void read_bindings(struct walk *walk, Dwarf_Attribute *location, struct scope *scope)
{
	const struct place *frame_base = walk->frame_base.kind ? &walk->frame_base : NULL;
	struct locals *locals = walk->locals;
	struct place places[MAX_PIECES];
	struct location_list list;
	struct reader expression;
	struct range range;

	if (read_expression(&locals->unit, location, &expression)) {
		size_t count = read_places(&locals->unit, expression, frame_base, places);

		if (!count)
			return;
		read_scope(walk, scope);
		for (size_t i = 0; i < scope->count; i++)
			if (!bind(walk, locals->scopes.at[scope->first + i], places, count, true))
				return;
	} else if (location_list_open(&list, &locals->unit, location)) {
		while (location_list_next(&list, &range, &expression))
			if (!bind_listed(
				    walk, scope, range, places,
				    read_places(&locals->unit, expression, frame_base, places)))
				return;
	}
}

/* Most variables are inlined copies of a few. Each thing that they say is two references away. */
struct origin {
	uint64_t key;
	const struct dws_type *type;
	const char *name; /* once it has been asked for */
};

/*
 * The bytes of the reference say which abstract origin it is, without libdw's search for the unit
 * that it leads into. 0 for the rarer forms.
 */
static uint64_t origin_key(const struct unit_reader *unit, struct entry *entry)
{
	Dwarf_Attribute origin;

	if (unit->offset_size != sizeof(uint32_t) ||
	    !entry_attr(entry, AT_ABSTRACT_ORIGIN, &origin) ||
	    (origin.form != DW_FORM_ref4 && origin.form != DW_FORM_ref_addr))
		return 0;
	return hash_number(origin.form == DW_FORM_ref4 || unit->split ?
				   (uintptr_t)entry->die.cu + origin.form :
				   0,
			   bytes_load(origin.valp, sizeof(uint32_t), false) << 32);
}

static struct origin *origin_of(struct debug *debug, const struct unit_reader *unit,
				struct entry *variable)
{
	uint64_t key = origin_key(unit, variable);
	struct origin *origin;

	if (!key || entry_has(variable, AT_TYPE) || entry_has(variable, AT_NAME))
		return NULL;
	origin = table_find(&debug->origins, key);
	if (!origin && (origin = debug_add(debug, &debug->origins, key, sizeof(*origin))))
		origin->type = type_of(debug, &variable->die);
	return origin;
}

const char *variable_name(struct variable *variable)
{
	const char **name = variable->origin ? &variable->origin->name : &variable->name;

	if (!*name)
		*name = dwarf_diename(&variable->die);
	return *name;
}

/* Go leaves out the pieces that it has dropped, and then the others seem to start too early. */
static void drop_partial_bindings(struct locals *locals, size_t first, uint64_t size)
{
	size_t kept = first;

	for (size_t i = first; i < locals->bindings.count; i++) {
		const struct binding *binding = &locals->bindings.at[i];

		if (binding->fixed ||
		    (binding->place.piece_size ? binding->place.all_pieces == size :
						 size <= locals->unit.address_size))
			locals->bindings.at[kept++] = *binding;
	}
	locals->bindings.count = kept;
}

static void read_variable(struct walk *walk, struct entry *entry, struct scope *scope,
			  bool parameter)
{
	struct locals *locals = walk->locals;
	size_t before = locals->bindings.count;
	struct variable variable = { entry->die, NULL,	       NULL,
				     NULL,	 scope->depth, parameter && !scope->depth };
	Dwarf_Attribute location;

	if (!entry_attr(entry, AT_LOCATION, &location))
		return;
	read_bindings(walk, &location, scope);
	if (locals->bindings.count == before)
		return;
	variable.origin = origin_of(walk->debug, &locals->unit, entry);
	variable.type = variable.origin ? variable.origin->type : type_of(walk->debug, &entry->die);
	if (walk->is_go)
		drop_partial_bindings(locals, before, variable.type->size);
	walk->failed |= !vec_push(&locals->variables, variable);
}

static void read_call_site(struct walk *walk, struct entry *call, bool standard)
{
	struct call_site site = { .nth = walk->locals->calls.count };
	Dwarf_Attribute attr;

	if (dwarf_formref_die(
		    entry_attr(call, standard ? AT_CALL_ORIGIN : AT_ABSTRACT_ORIGIN, &attr),
		    &site.callee) &&
	    !dwarf_formaddr(entry_attr(call, standard ? AT_CALL_RETURN_PC : AT_LOW_PC, &attr),
			    &site.return_pc))
		walk->failed |= !vec_push(&walk->locals->calls, site);
}

/* A call that left no instruction has its caller's ranges, which say nothing of it. */
static void read_inlined_call(struct walk *walk, struct scope *scope)
{
	const struct accessor *accessor = accessor_of(
		walk->debug, &scope->entry->die, origin_key(&walk->locals->unit, scope->entry));

	if (!accessor)
		return;
	read_scope(walk, scope);
	if (!scope->outer->read || scope->first != scope->outer->first)
		walk->failed |=
			!vec_push(&walk->locals->inlined,
				  (struct inlined_call){ accessor, scope->first, scope->count });
}

static void read_children(struct walk *walk, const struct entry *parent, struct scope *scope,
			  enum locals_extent extent)
{
	cursor_for_each_child(child, &walk->cursor, parent) {
		struct scope inner = { .entry = &child, .outer = scope, .depth = scope->depth + 1 };
		unsigned int tag = child.tag;

		if (tag == DW_TAG_inlined_subroutine && extent == ALL_LOCALS)
			read_inlined_call(walk, &inner);
		if (tag == DW_TAG_formal_parameter)
			read_variable(walk, &child, scope, true);
		else if (tag == DW_TAG_GNU_formal_parameter_pack && parent == scope->entry)
			read_children(walk, &child, scope, extent);
		else if (extent == ONLY_PARAMETERS)
			continue;
		else if (tag == DW_TAG_variable)
			read_variable(walk, &child, scope, false);
		else if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			read_call_site(walk, &child, tag == DW_TAG_call_site);
		else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
			 scope->depth < MAX_NESTING)
			read_children(walk, &child, &inner, extent);
	}
}

/* A register as the frame base stands for its contents, so it reads as a memory place does. */
static void read_frame_base(struct walk *walk, Dwarf_Die *function)
{
	const struct unit_reader *unit = &walk->locals->unit;
	struct place places[MAX_PIECES];
	struct reader expression;
	Dwarf_Attribute attr;

	if (read_expression(unit, dwarf_attr(function, DW_AT_frame_base, &attr), &expression) &&
	    read_places(unit, expression, NULL, places) == 1 &&
	    (places->kind == PLACE_REGISTER || places->kind == PLACE_MEMORY))
		walk->frame_base = *places;
}

static int by_return_pc(const void *left, const void *right)
{
	const struct call_site *a = left, *b = right;

	return compare(a->return_pc, b->return_pc) ?: compare(a->nth, b->nth);
}

static void empty(struct locals *locals)
{
	locals->variables.count = locals->bindings.count = 0;
	locals->calls.count = locals->inlined.count = locals->scopes.count = 0;
}

void locals_read(struct locals *locals, struct debug *debug, struct die_ref function,
		 enum locals_extent extent)
{
	struct walk walk = { .locals = locals, .debug = debug };
	struct entry top;
	Dwarf_Die die;

	empty(locals);
	locals->past_limit = false;
	if (!debug_die(debug, function, &die))
		return;
	if (locals->unit.die.cu != die.cu && !debug_read_unit(debug, function.unit, &locals->unit))
		return;
	if (!cursor_open(&walk.cursor, &locals->unit, abbreviations_kept(debug, &locals->unit),
			 &die, &top))
		return;
	walk.is_go = language_of(debug, &locals->unit.die)->go;
	read_frame_base(&walk, &die);
	read_children(&walk, &top, &(struct scope){ .entry = &top }, extent);
	vec_sort_by(&locals->calls, return_pc, by_return_pc);
	debug->arena.failed |= walk.failed;
	locals->past_limit = walk.ranges > MAX_RANGES;
	if (walk.failed || locals->past_limit)
		empty(locals);
}

void locals_free(struct locals *locals)
{
	vec_free(&locals->variables);
	vec_free(&locals->bindings);
	vec_free(&locals->calls);
	vec_free(&locals->inlined);
	vec_free(&locals->scopes);
}
