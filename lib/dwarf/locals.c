// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a function's DIEs. dwarf_getscopes() would cost a walk for each pc, and fails under LTO. */
#include "lib/dwarf/locals.h"

#include <dwarf.h>

#include "util/sort.h"

#define MAX_NESTING 256
/* Of one function's scopes and locations. Any number of variables can share one long list. */
#define MAX_RANGES (1 << 22)

struct reading {
	struct locals *locals;
	struct home *home;
	const struct unit_reader *unit;
	struct cursor cursor;
	struct place frame_base;
	size_t ranges;
	bool is_go;
	bool failed;
};

static bool count_ranges(struct reading *reading, size_t count)
{
	reading->ranges += count;
	return reading->ranges <= MAX_RANGES;
}

/* The ranges of a scope are read only if a variable in it needs them. */
struct scope {
	const struct entry *entry;
	struct scope *outer;
	struct unit_reader *unit; /* whose source has it */
	uint16_t depth;
	size_t first, count; /* in locals->scopes */
	bool read;
};

static void read_scope(struct reading *reading, struct scope *scope)
{
	struct locals *locals = reading->locals;
	struct range range;
	Dwarf_Addr base;

	if (scope->read)
		return;
	scope->read = true;
	scope->first = locals->scopes.count;
	for (ptrdiff_t at = 0;
	     (at = entry_ranges(scope->entry, at, &base, &range)) > 0 && count_ranges(reading, 1);)
		reading->failed |= !vec_push(&locals->scopes, range);
	scope->count = locals->scopes.count - scope->first;
	if (!scope->count && scope->outer) {
		read_scope(reading, scope->outer);
		scope->first = scope->outer->first;
		scope->count = scope->outer->count;
	}
}

static bool bind(struct reading *reading, struct range range, const struct place *places,
		 size_t count, bool fixed)
{
	struct locals *locals = reading->locals;

	if (!count_ranges(reading, max(count, 1)))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct binding binding = { range, places[i], (uint32_t)locals->variables.count,
					   fixed };

		if (places[i].kind != PLACE_GLOBAL && places[i].kind != PLACE_TLS)
			reading->failed |= !vec_push(&locals->bindings, binding);
	}
	return true;
}

/* Go locates a variable wherever its value is, even in a branch that gives that another type. */
static bool bind_listed(struct reading *reading, struct scope *scope, struct range range,
			const struct place *places, size_t count)
{
	if (!reading->is_go || !scope->depth)
		return bind(reading, range, places, count, false);
	read_scope(reading, scope);
	for (size_t i = 0; i < scope->count; i++) {
		struct range part = reading->locals->scopes.at[scope->first + i];

		part = (struct range){ max(part.start, range.start), min(part.end, range.end) };
		if (!bind(reading, part, places, part.start < part.end ? count : 0, false))
			return false;
	}
	return true;
}

static void read_bindings(struct reading *reading, const struct entry *variable,
			  struct scope *scope)
{
	const struct place *frame_base = reading->frame_base.kind ? &reading->frame_base : NULL;
	struct locals *locals = reading->locals;
	struct place places[MAX_PIECES];
	struct location_list list;
	struct reader expression;
	struct range range;

	if (read_expression(variable, AT_location, &expression)) {
		size_t count = read_places(reading->unit, expression, frame_base, places);

		if (!count)
			return;
		read_scope(reading, scope);
		for (size_t i = 0; i < scope->count; i++)
			if (!bind(reading, locals->scopes.at[scope->first + i], places, count,
				  true))
				return;
	} else if (location_list_open(&list, variable)) {
		while (location_list_next(&list, &range, &expression))
			if (!bind_listed(
				    reading, scope, range, places,
				    read_places(reading->unit, expression, frame_base, places)))
				return;
	}
}

/* Most variables are inlined copies of a few, and say nothing that their origin does not. */
static struct declaration *declaration_of(struct home *home, const struct entry *variable)
{
	const uint8_t *origin = entry_has(variable, AT_type) || entry_has(variable, AT_name) ?
					NULL :
					entry_target(variable, AT_abstract_origin);
	struct declaration *declaration =
		origin ? table_find(&home->origins, (uintptr_t)origin) : NULL;

	if (declaration)
		return declaration;
	declaration = arena_new(&home->debug->home_arena, struct declaration, 1);
	if (!declaration)
		return NULL;
	declaration->die = variable->die;
	declaration->type = type_of(home, variable);
	if (declaration->type->kind == TYPE_POINTER)
		declaration->pointee = type_pointee(home, declaration->type);
	if (origin)
		table_put(&home->origins, (uintptr_t)origin, declaration);
	return declaration;
}

const char *variable_name(const struct variable *variable)
{
	struct declaration *declaration = variable->declaration;
	struct entry entry;

	if (!declaration->name && entry_read(declaration->die, &entry))
		declaration->name = entry_name(&entry);
	return declaration->name;
}

/* Go leaves out the pieces that it has dropped, and then the others seem to start too early. */
static void drop_partial_bindings(const struct reading *reading, size_t first, uint64_t size)
{
	struct locals *locals = reading->locals;
	size_t kept = first;

	for (size_t i = first; i < locals->bindings.count; i++) {
		const struct binding *binding = &locals->bindings.at[i];

		if (binding->fixed ||
		    (binding->place.piece_size ? binding->place.all_pieces == size :
						 size <= reading->unit->address_size))
			locals->bindings.at[kept++] = *binding;
	}
	locals->bindings.count = kept;
}

static void read_variable(struct reading *reading, const struct entry *entry, struct scope *scope,
			  bool parameter)
{
	struct locals *locals = reading->locals;
	size_t before = locals->bindings.count;
	struct variable variable = { .depth = scope->depth,
				     .parameter = parameter && !scope->depth };

	if (!entry_has(entry, AT_location))
		return;
	read_bindings(reading, entry, scope);
	if (locals->bindings.count == before)
		return;
	variable.declaration = declaration_of(reading->home, entry);
	variable.type = variable.declaration ? variable.declaration->type : &void_type;
	if (reading->is_go) {
		variable.is_result = entry_flag(entry, AT_variable_parameter);
		drop_partial_bindings(reading, before, variable.type->size);
	}
	reading->failed |= !variable.declaration || !vec_push(&locals->variables, variable);
}

/* Before DWARF 5, GNU's call sites used attributes that had other meanings. */
static enum attribute callee_attribute(const struct entry *call)
{
	return call->tag == DW_TAG_call_site ? AT_call_origin : AT_abstract_origin;
}

static void read_call_site(struct reading *reading, const struct entry *call)
{
	struct call_site site = { .callee = entry_target(call, callee_attribute(call)),
				  .die = call->die };

	if (site.callee &&
	    entry_address(call, call->tag == DW_TAG_call_site ? AT_call_return_pc : AT_low_pc,
			  &site.return_pc))
		reading->failed |= !vec_push(&reading->locals->calls, site);
}

bool call_site_callee(const struct call_site *site, struct entry *callee)
{
	return entry_read(site->die, callee) &&
	       entry_follow(callee, callee_attribute(callee), callee);
}

/* A call that left no instruction has its caller's ranges, which say nothing of it. */
static void read_inlined_call(struct reading *reading, struct scope *scope)
{
	const struct accessor *accessor = accessor_of(reading->home, scope->entry);

	reading->failed |= !vec_push(&reading->locals->all_inlined, scope->entry->die);
	if (!accessor)
		return;
	read_scope(reading, scope);
	if (!scope->outer->read || scope->first != scope->outer->first)
		reading->failed |=
			!vec_push(&reading->locals->inlined,
				  (struct inlined_call){ accessor, scope->first, scope->count });
}

/* The origin of a function may also lie in a partial unit of dwz's, which has only some types. */
static struct unit_reader *source_unit_of(const struct entry *function)
{
	struct entry origin, top;

	if (entry_follow(function, AT_abstract_origin, &origin) &&
	    origin.die.unit != function->die.unit &&
	    entry_read((struct die){ origin.die.unit, origin.die.unit->die.addr }, &top) &&
	    top.tag == DW_TAG_compile_unit)
		return origin.die.unit;
	return function->die.unit;
}

static void note_foreign_code(struct reading *reading, struct scope *scope)
{
	struct locals *locals = reading->locals;

	if (unit_holds(scope->unit, entry_target(scope->entry, AT_abstract_origin)))
		return;
	scope->unit = source_unit_of(scope->entry);
	read_scope(reading, scope);
	for (size_t i = 0; scope->unit != scope->outer->unit && i < scope->count; i++)
		reading->failed |= !vec_push(
			&locals->foreign,
			(struct foreign_code){ locals->scopes.at[scope->first + i], scope->unit });
}

struct unit_reader *source_unit_at(const struct locals *locals, uint64_t pc)
{
	for (size_t i = locals->foreign.count; i-- > 0;)
		if (pc >= locals->foreign.at[i].range.start && pc < locals->foreign.at[i].range.end)
			return locals->foreign.at[i].unit;
	return locals->source_unit;
}

static void read_children(struct reading *reading, const struct entry *parent, struct scope *scope,
			  enum locals_extent extent)
{
	cursor_for_each_child(child, &reading->cursor, parent) {
		struct scope inner = { .entry = &child,
				       .outer = scope,
				       .unit = scope->unit,
				       .depth = scope->depth + 1 };
		unsigned int tag = child.tag;

		if (tag == DW_TAG_inlined_subroutine && extent == ALL_LOCALS)
			read_inlined_call(reading, &inner);
		if (tag == DW_TAG_inlined_subroutine && extent == ALL_LOCALS &&
		    reading->locals->source_unit != reading->unit)
			note_foreign_code(reading, &inner);
		if (tag == DW_TAG_formal_parameter)
			read_variable(reading, &child, scope, true);
		else if (tag == DW_TAG_GNU_formal_parameter_pack && parent == scope->entry)
			read_children(reading, &child, scope, extent);
		else if (extent == ONLY_PARAMETERS)
			continue;
		else if (tag == DW_TAG_variable)
			read_variable(reading, &child, scope, false);
		else if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			read_call_site(reading, &child);
		else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
			 scope->depth < MAX_NESTING)
			read_children(reading, &child, &inner, extent);
	}
}

/* A register as the frame base stands for its contents, so it reads as a memory place does. */
static void read_frame_base(struct reading *reading, const struct entry *function)
{
	struct place places[MAX_PIECES];
	struct reader expression;

	if (read_expression(function, AT_frame_base, &expression) &&
	    read_places(reading->unit, expression, NULL, places) == 1 &&
	    (places->kind == PLACE_REGISTER || places->kind == PLACE_MEMORY))
		reading->frame_base = *places;
}

static int by_return_pc(const void *left, const void *right)
{
	const struct call_site *a = left, *b = right;

	return compare(a->return_pc, b->return_pc) ?: compare(a->die.at, b->die.at);
}

static void empty(struct locals *locals)
{
	locals->variables.count = locals->bindings.count = 0;
	locals->calls.count = locals->inlined.count = locals->scopes.count = 0;
	locals->foreign.count = locals->all_inlined.count = 0;
}

void locals_read(struct locals *locals, struct home *home, const struct entry *function,
		 enum locals_extent extent)
{
	struct reading reading = { .locals = locals, .home = home };

	empty(locals);
	locals->past_limit = false;
	locals->source_unit = function ? source_unit_of(function) : NULL;
	if (!function)
		return;
	reading.unit = function->die.unit;
	reading.cursor = cursor_below(function);
	reading.is_go = reading.unit->language->go;
	read_frame_base(&reading, function);
	read_children(&reading, function,
		      &(struct scope){ .entry = function, .unit = locals->source_unit }, extent);
	vec_sort_by(&locals->calls, return_pc, by_return_pc);
	home->debug->arena.failed |= reading.failed;
	locals->past_limit = reading.ranges > MAX_RANGES;
	if (reading.failed || locals->past_limit)
		empty(locals);
}

void locals_free(struct locals *locals)
{
	vec_free(&locals->variables);
	vec_free(&locals->bindings);
	vec_free(&locals->calls);
	vec_free(&locals->inlined);
	vec_free(&locals->scopes);
	vec_free(&locals->all_inlined);
	vec_free(&locals->foreign);
}
