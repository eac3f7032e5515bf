// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One pass over a unit's DIEs, which notes its functions, globals, declarations and definitions. */
#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/routine.h"
#include "lib/dwarf/cursor.h"
#include "lib/dwarf/language.h"
#include "lib/dwarf/location.h"
#include "lib/dwarf/import/template.h"
#include "lib/typedb/type.h"

#define MAX_NESTING 64

struct scan {
	struct debug *debug;
	const struct image *image;
	struct unit_reader unit;
	struct cursor cursor;
	struct contents *contents;
	bool has_scopes; /* structs can hold functions and types */
	bool has_templates;
	bool failed;
};

/* Where a DIE stands. */
struct context {
	uint64_t prefix; /* hash of "outer::inner::" */
	unsigned int depth;
	bool in_function;
	bool in_struct;
};

static void scan_children(struct scan *scan, const struct entry *parent, struct context context);

static struct die_ref ref_of(const struct scan *scan, const Dwarf_Die *die)
{
	ptrdiff_t distance = (const uint8_t *)die->addr - (const uint8_t *)scan->unit.die.addr;

	return (struct die_ref){ scan->unit.unit, (uint32_t)distance };
}

static void add_named(struct scan *scan, named_vec *entries, Dwarf_Die *die, uint64_t name,
		      uint64_t form)
{
	scan->failed |= !vec_push(entries, (struct named_entry){ name, form, ref_of(scan, die) });
}

static const char *symbol_name(struct entry *entry)
{
	Dwarf_Attribute attr;

	if (entry_has(entry, AT_ABSTRACT_ORIGIN) || entry_has(entry, AT_SPECIFICATION))
		return die_symbol_name(&entry->die);
	return dwarf_formstring(entry_attr(entry, AT_LINKAGE_NAME, &attr)) ?: entry_name(entry);
}

static void add_declaration(struct scan *scan, named_vec *entries, struct entry *entry)
{
	const char *name = scan->has_scopes ? symbol_name(entry) : entry_name(entry);

	if (name)
		add_named(scan, entries, &entry->die, hash_text(HASH_START, name), 0);
}

static bool symbol_matches(const struct symbol *symbol, Dwarf_Die *die)
{
	return symbol && strcmp(symbol->name, die_symbol_name(die) ?: "") == 0;
}

/* Address 0 marks a discarded variable, but it is also where x86's per-CPU section starts. */
static bool is_live_data(const struct image *image, Dwarf_Die *die, uint64_t address)
{
	return image_section_at(image, address) &&
	       (address || symbol_matches(image_symbol_at(image, 0), die));
}

/* g++ gives a variable of internal linkage no linkage name, so its symbol is compared as text. */
static bool demangles_to(struct scan *scan, const char *symbol, const char *name,
			 Dwarf_Die *variable, bool in_function)
{
	const char *last;
	char *plain;
	bool same;

	scan->failed |= !demangle(symbol, &plain);
	if (!plain)
		return false;
	last = strrchr(plain, ':');
	if (in_function)
		same = strncmp(symbol, "_ZZ", 3) == 0 && last && strcmp(last + 1, name) == 0;
	else
		same = hash_text(HASH_START, plain) ==
		       hash_text(hash_text(HASH_START, scope_prefix(scan->debug, variable)), name);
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
 * The debug info often lacks a thread-local's offset: on arm64 there is no relocation for it, in
 * a relocatable file libdwfl does not apply that, and gcc's split DWARF has an address there.
 */
static const struct symbol *tls_symbol_of(struct scan *scan, struct entry *variable,
					  bool in_function)
{
	const char *name = scan->image->tls_symbols.count ? symbol_name(variable) : NULL;
	const struct symbol *found = NULL;
	Dwarf_Word size;
	Dwarf_Die type;

	for (size_t i = 0; name && i < scan->image->tls_symbols.count; i++) {
		const struct symbol *symbol = &scan->image->tls_symbols.at[i];

		if (!strstr(symbol->name, name) ||
		    !(names_variable(symbol->name, name, in_function) ||
		      demangles_to(scan, symbol->name, name, &variable->die, in_function)) ||
		    !die_reference(&variable->die, DW_AT_type, &type) ||
		    dwarf_aggregate_size(&type, &size) || size != symbol->size)
			continue;
		if (found && found->address != symbol->address)
			return NULL;
		found = symbol;
	}
	return found;
}

/* Where gcc's split DWARF has an address, that is one in the file's image of the block. */
static uint64_t tls_offset(const struct image *image, uint64_t number)
{
	const struct range *block = &image->tls_image;
	bool is_address = number >= block->end - block->start && number >= block->start;

	return is_address ? number - block->start : number;
}

static void add_thread_local(struct scan *scan, struct entry *variable, const struct place *place,
			     bool in_function)
{
	struct global_entry entry = { .die = ref_of(scan, &variable->die) };
	const struct symbol *symbol = tls_symbol_of(scan, variable, in_function);

	if (!symbol && (!place || scan->image->relocatable))
		return;
	entry.address = symbol ? symbol->address : tls_offset(scan->image, (uint64_t)place->offset);
	scan->failed |= !vec_push(&scan->contents->thread_locals, entry);
}

static void scan_variable(struct scan *scan, struct entry *variable, bool in_function)
{
	Dwarf_Attribute attr, *location = entry_attr(variable, AT_LOCATION, &attr);
	Dwarf_Die *die = &variable->die;
	struct place places[MAX_PIECES];
	struct reader expression;
	size_t count = 0;

	if (read_expression(&scan->unit, location, &expression))
		count = read_places(&scan->unit, expression, NULL, places);
	else if (!location && entry_has(variable, AT_DECLARATION))
		add_declaration(scan, &scan->contents->variable_declarations, variable);
	else if (!location)
		add_thread_local(scan, variable, NULL, in_function);
	for (const struct place *place = places; place < places + count; place++) {
		struct global_entry entry = { (uint64_t)place->offset, ref_of(scan, die),
					      place->piece_offset, place->piece_size };

		if (place->kind == PLACE_GLOBAL && is_live_data(scan->image, die, entry.address))
			scan->failed |= !vec_push(&scan->contents->globals, entry);
		if (place->kind == PLACE_TLS && !place->piece_size)
			add_thread_local(scan, variable, place, in_function);
	}
}

static void scan_function(struct scan *scan, struct entry *function, struct context context)
{
	struct die_ref die = ref_of(scan, &function->die);
	struct range range;
	Dwarf_Addr base;

	if (entry_has(function, AT_DECLARATION)) {
		if (!context.in_struct)
			add_declaration(scan, &scan->contents->function_declarations, function);
		return;
	}
	if (scan->image->kernel && entry_has(function, AT_INLINE) &&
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
	context.prefix = hash_text(key, "::");
	return context;
}

static void scan_aggregate(struct scan *scan, struct entry *type, struct context context)
{
	uint64_t size = entry_number(type, AT_BYTE_SIZE, UINT64_MAX), key = 0;
	const char *name =
		entry_has(type, AT_SIGNATURE) ? aggregate_name(&type->die) : entry_name(type);

	if (name)
		key = scan->has_templates ? hash_instance(context.prefix, &type->die, name) :
					    hash_text(context.prefix, name);
	if (name && size != UINT64_MAX && !context.in_function)
		add_named(scan, &scan->contents->definitions, &type->die, key,
			  hash_number(size + 1, entry_number(type, AT_DECL_LINE, 0)));
	if (scan->has_scopes) {
		context.in_struct = true;
		scan_children(scan, type, name ? enter_scope(context, key) : context);
	}
}

/* An inlined function's statics stand in its abstract DIE, so its copies need no visit. */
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
				      enter_scope(context, hash_text(context.prefix,
								     namespace_name(&child.die))));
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
	struct scan scan = { .debug = debug, .image = debug->image, .contents = contents };
	const struct abbreviations *abbreviations;
	struct entry top;

	contents->missing = !debug_read_unit(debug, unit, &scan.unit);
	if (contents->missing)
		return true;
	scan.has_scopes = unit_has_scopes(&scan.unit.die);
	scan.has_templates = language_of(debug, &scan.unit.die)->templates;
	abbreviations = abbreviations_lent(debug, &scan.unit);
	if (cursor_open(&scan.cursor, &scan.unit, abbreviations, &scan.unit.die, &top))
		scan_children(&scan, &top, (struct context){ .prefix = HASH_START });
	return !scan.failed && !debug->arena.failed;
}
