// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One pass over a unit's DIEs, which notes its functions, globals, declarations and definitions. */
#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"
#include "lib/dwarf/import/template.h"
#include "lib/dwarf/location.h"
#include "lib/dwarf/routine.h"

#define MAX_NESTING 64

struct scan {
	struct debug *debug;
	const struct image *image;
	uint32_t number;
	struct unit_reader unit;
	struct cursor cursor;
	struct contents *contents;
	bool has_scopes; /* Structs can hold functions and types. */
	bool failed;
};

/* Where a DIE stands. */
struct context {
	uint64_t prefix; /* the key of the scope's name */
	unsigned int depth;
	bool in_function;
	bool in_struct;
};

static void scan_children(struct scan *scan, const struct entry *parent, struct context context);

static struct die_ref ref_of(const struct scan *scan, const struct entry *entry)
{
	return (struct die_ref){ scan->number,
				 (uint32_t)(entry->die.at - (const uint8_t *)scan->unit.die.addr) };
}

static void add_named(struct scan *scan, named_vec *entries, const struct entry *entry,
		      uint64_t name, uint64_t form)
{
	scan->failed |= !vec_push(entries, (struct named_entry){ name, form, ref_of(scan, entry) });
}

static void add_declaration(struct scan *scan, named_vec *entries, const struct entry *entry)
{
	const char *name = scan->has_scopes ? entry_symbol_name(entry) : entry_name(entry);

	if (name)
		add_named(scan, entries, entry, hash_string(HASH_START, name), 0);
}

/* Address 0 marks a discarded variable, but it is also where x86's per-CPU section starts. */
static bool is_live_data(const struct image *image, const struct entry *variable, uint64_t address)
{
	const struct symbol *symbol = address ? NULL : image_symbol_at(image, 0);

	return image_section_at(image, address) &&
	       (address ||
		(symbol && strcmp(symbol->name, entry_symbol_name(variable) ?: "") == 0));
}

/* g++ gives a variable of internal linkage no linkage name, so its symbol is compared as text. */
static bool demangles_to(struct scan *scan, const char *symbol, const char *name,
			 const struct entry *variable, bool in_function)
{
	struct qualified_name whole;
	const char *last;
	char *plain;
	bool same;

	scan->failed |= !demangle(symbol, &plain);
	if (!plain)
		return false;
	if (in_function) {
		last = strrchr(plain, ':');
		same = strncmp(symbol, "_ZZ", 3) == 0 && last && strcmp(last + 1, name) == 0;
	} else {
		whole = qualify(scope_name_around(variable), name);
		same = strcmp(plain, spell_name(&scan->debug->arena, "", &whole) ?: "") == 0;
	}
	free(plain);
	return same;
}

/* gcc calls a static in a function "name.1", and clang "function.name". */
static bool names_variable(const char *symbol, const char *name, bool in_function)
{
	const char *dot = strchr(symbol, '.');
	size_t length = strlen(name);

	if (!dot)
		return strcmp(symbol, name) == 0 && (!in_function || *name == '_');
	return (symbol + length == dot && strncmp(symbol, name, length) == 0) ||
	       (in_function && strcmp(dot + 1, name) == 0);
}

/*
 * Finds a thread-local variable's symbol, since the debug info often lacks its offset. arm64 has no
 * relocation for the offset, libdwfl does not apply that relocation in a relocatable file, and
 * gcc's split DWARF has an address instead.
 */
static const struct symbol *tls_symbol_of(struct scan *scan, const struct entry *variable,
					  bool in_function)
{
	const char *name = scan->image->tls_symbols.count ? entry_symbol_name(variable) : NULL;
	const struct symbol *found = NULL;
	Dwarf_Die die = entry_libdw(variable), type;
	Dwarf_Word size;

	for (size_t i = 0; name && i < scan->image->tls_symbols.count; i++) {
		const struct symbol *symbol = &scan->image->tls_symbols.at[i];

		if (!strstr(symbol->name, name) ||
		    !(names_variable(symbol->name, name, in_function) ||
		      demangles_to(scan, symbol->name, name, variable, in_function)) ||
		    !die_reference(&die, DW_AT_type, &type) || dwarf_aggregate_size(&type, &size) ||
		    size != symbol->size)
			continue;
		if (found && found->address != symbol->address)
			return NULL;
		found = symbol;
	}
	return found;
}

/* gcc's split DWARF gives an address in the file's TLS segment instead of an offset. */
static uint64_t tls_offset(const struct image *image, uint64_t number)
{
	const struct range *block = &image->tls_image;
	bool is_address = number >= block->end - block->start && number >= block->start;

	return is_address ? number - block->start : number;
}

static void add_thread_local(struct scan *scan, const struct entry *variable,
			     const struct place *place, bool in_function)
{
	struct global_entry entry = { .die = ref_of(scan, variable) };
	const struct symbol *symbol = tls_symbol_of(scan, variable, in_function);

	if (!symbol && (!place || scan->image->relocatable))
		return;
	entry.address = symbol ? symbol->address : tls_offset(scan->image, (uint64_t)place->offset);
	scan->failed |= !vec_push(&scan->contents->thread_locals, entry);
}

static void scan_variable(struct scan *scan, const struct entry *variable, bool in_function)
{
	bool location = entry_has(variable, AT_location);
	struct place places[MAX_PIECES];
	struct reader expression;
	size_t count = 0;

	if (read_expression(variable, AT_location, &expression))
		count = read_places(&scan->unit, expression, NULL, places);
	else if (!location && entry_has(variable, AT_declaration))
		add_declaration(scan, &scan->contents->variable_declarations, variable);
	else if (!location && !entry_has(variable, AT_const_value))
		add_thread_local(scan, variable, NULL, in_function);
	for (const struct place *place = places; place < places + count; place++) {
		struct global_entry entry = { (uint64_t)place->offset, ref_of(scan, variable),
					      place->piece_offset, place->piece_size };

		if (place->kind == PLACE_GLOBAL &&
		    is_live_data(scan->image, variable, entry.address))
			scan->failed |= !vec_push(&scan->contents->globals, entry);
		if (place->kind == PLACE_TLS && !place->piece_size)
			add_thread_local(scan, variable, place, in_function);
	}
}

static void scan_function(struct scan *scan, const struct entry *function, struct context context)
{
	struct die_ref die = ref_of(scan, function);
	struct range range;
	Dwarf_Addr base;

	if (entry_has(function, AT_declaration)) {
		if (!context.in_struct)
			add_declaration(scan, &scan->contents->function_declarations, function);
		return;
	}
	if (scan->image->kernel && entry_has(function, AT_inline) &&
	    strcmp(entry_name(function) ?: "", "get_current") == 0)
		scan->contents->get_current = die;
	for (ptrdiff_t at = 0; (at = entry_ranges(function, at, &base, &range)) > 0;) {
		range = without_mode(scan->image, range);
		if (is_live_code(scan->image, range.start, range.end))
			scan->failed |=
				!vec_push(&scan->contents->functions,
					  (struct function_part){ range.start, range.end, die });
	}
	context.in_function = true;
	scan_children(scan, function, context);
}

static struct context enter_scope(struct context context, uint64_t key)
{
	context.prefix = key;
	return context;
}

static void scan_aggregate(struct scan *scan, const struct entry *type, struct context context)
{
	uint64_t size = entry_number(type, AT_byte_size, UINT64_MAX), key = 0;
	const char *name = scan->has_scopes || size != UINT64_MAX ? aggregate_name(type) : NULL;

	if (name)
		key = hash_instance(context.prefix, type, name);
	if (name && size != UINT64_MAX && !context.in_function)
		add_named(scan, &scan->contents->definitions, type, key,
			  hash_number(size + 1, entry_number(type, AT_decl_line, 0)));
	if (scan->has_scopes) {
		context.in_struct = true;
		scan_children(scan, type, name ? enter_scope(context, key) : context);
	}
}

/* An inlined function's static variables are in its abstract DIE, so its copies are skipped. */
static void scan_children(struct scan *scan, const struct entry *parent, struct context context)
{
	if (context.depth++ > MAX_NESTING)
		return;
	cursor_for_each_child(child, &scan->cursor, parent) {
		switch (child.tag) {
		case DW_TAG_variable:
			scan_variable(scan, &child, context.in_function);
			break;
		case DW_TAG_subprogram:
			scan_function(scan, &child, context);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_common_block:
			scan_children(scan, &child, context);
			break;
		case DW_TAG_namespace:
		case DW_TAG_module:
			scan_children(scan, &child,
				      enter_scope(context, hash_string(context.prefix,
								       namespace_name(&child))));
			break;
		case DW_TAG_structure_type:
		case DW_TAG_class_type:
		case DW_TAG_union_type:
			scan_aggregate(scan, &child, context);
			break;
		case DW_TAG_enumeration_type:
			if (scan->has_scopes)
				scan_children(scan, &child, context);
			break;
		}
	}
}

bool scan_unit(struct debug *debug, uint32_t unit, struct contents *contents)
{
	struct scan scan = {
		.debug = debug, .image = debug->image, .number = unit, .contents = contents
	};
	struct entry top;

	contents->missing = !unit_borrow(debug, unit, &scan.unit);
	if (!contents->missing &&
	    entry_read((struct die){ &scan.unit, scan.unit.die.addr }, &top)) {
		scan.has_scopes = !scan.unit.language->is_plain_c;
		scan.cursor = cursor_below(&top);
		scan_children(&scan, &top, (struct context){ .prefix = HASH_START });
	}
	return !scan.failed && !debug_failed(debug);
}
