// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds global variables by their definitions, or by a symbol and a declaration of its name. */
#include "lib/dwarf/globals.h"

#include <string.h>

/* Aliases and empty variables can stand between an address and the variable that holds it. */
#define LOOK_BACK 4

struct known_variable {
	uint64_t key;
	const char *name;
	const struct dws_type *type;
};

static bool read_variable(struct debug *debug, struct die_ref ref, struct global *global)
{
	uint64_t key = (uint64_t)ref.unit << 32 | ref.distance;
	struct known_variable *known = table_find(&debug->globals, key);
	Dwarf_Die die;

	if (!known) {
		if (!debug_die(debug, ref, &die) ||
		    !(known = debug_add(debug, &debug->globals, key, sizeof(*known))))
			return false;
		known->name = dwarf_diename(&die);
		known->type = type_complete(type_of(debug, &die));
	}
	global->name = known->name;
	global->type = known->type;
	return true;
}

/* An initializer can make a variable longer than its type, through a flexible array. */
static uint64_t defined_size(const struct global_entry *entry, const struct dws_type *type,
			     const struct symbol *symbol)
{
	if (entry->piece_size)
		return entry->piece_size;
	return symbol && symbol->address == entry->address ? max(symbol->size, type->size) :
							     type->size;
}

static bool find_defined(struct debug *debug, const global_vec *globals, uint64_t address,
			 const struct symbol *symbol, struct global *global)
{
	size_t after = vec_count_up_to(globals, address, address);

	for (size_t i = after; i > 0 && after - i < LOOK_BACK; i--) {
		const struct global_entry *entry = &globals->at[i - 1];

		/* clang describes string literals as variables without a name. */
		if (!read_variable(debug, entry->die, global) || !global->name)
			continue;
		global->address = entry->address - entry->piece_offset;
		global->extent.start = entry->address;
		global->extent.end = entry->address + defined_size(entry, global->type, symbol);
		if (address < global->extent.end)
			return true;
	}
	return false;
}

/* With @exact, only a declaration whose type accounts for the whole symbol will do. */
static bool find_declared(struct debug *debug, const struct contents *contents,
			  const struct symbol *symbol, bool exact, struct global *global)
{
	const struct named_entry *entry, *end;

	if (!symbol || !symbol->external)
		return false;
	entry = entries_named(&contents->variable_declarations, hash_text(HASH_START, symbol->name),
			      &end);
	if (!entry || !read_variable(debug, entry->die, global))
		return false;
	global->address = symbol->address;
	global->extent = (struct range){ symbol->address, symbol->address + symbol->size };
	if (symbol->imported && global->type->size)
		global->extent.end = symbol->address + min(global->type->size, symbol->size);
	return !exact || symbol->imported || global->type->size == symbol->size;
}

bool global_at(struct debug *debug, uint32_t unit, uint64_t address, struct global *global)
{
	const struct symbol *symbol = image_symbol_at(debug->image, address);
	const struct section *section = image_section_at(debug->image, address);
	const struct contents *own = unit_contents(debug, unit);

	if (symbol && symbol->function)
		return false;
	if (find_defined(debug, &own->globals, address, symbol, global) ||
	    find_declared(debug, own, symbol, true, global))
		return address < global->extent.end;
	/* Literals and tables have no symbol, and are not worth a walk of the file. */
	if (!symbol && (!section || (section->constant && unit != NO_UNIT)))
		return false;
	return (find_defined(debug, &catalog(debug)->globals, address, symbol, global) ||
		find_declared(debug, own, symbol, false, global) ||
		find_declared(debug, catalog(debug), symbol, false, global)) &&
	       address < global->extent.end;
}

bool thread_local_at(struct debug *debug, uint32_t unit, uint64_t offset, struct global *global)
{
	const struct contents *own = unit_contents(debug, unit);
	const struct symbol *import = NULL;
	bool defined = false;

	if (offset >= debug->image->imports)
		import = image_symbol_at(debug->image, offset);
	if (import && import->imported)
		return find_declared(debug, own, import, false, global) &&
		       offset < global->extent.end;
	vec_for_each(symbol, &debug->image->tls_symbols)
		defined |= offset - symbol->address < symbol->size;
	return find_defined(debug, &own->thread_locals, offset, NULL, global) ||
	       (defined &&
		find_defined(debug, &catalog(debug)->thread_locals, offset, NULL, global));
}

static const struct dws_type *task_type_of(struct debug *debug, struct die_ref get_current)
{
	const struct dws_type *result;
	Dwarf_Die die;

	if (!debug_die(debug, get_current, &die))
		return NULL;
	result = type_of(debug, &die);
	if (result->kind != TYPE_POINTER ||
	    strcmp(type_name(type_target(result)) ?: "", "struct task_struct") != 0)
		return NULL;
	return type_target(result);
}

const struct dws_type *current_task_type(struct debug *debug, uint32_t unit)
{
	return task_type_of(debug, unit_contents(debug, unit)->get_current) ?:
		       task_type_of(debug, catalog(debug)->get_current);
}

static const struct dws_type *struct_in(struct debug *debug, const struct contents *contents,
					const char *tag)
{
	const struct named_entry *end;
	const struct named_entry *entry =
		entries_named(&contents->definitions, hash_text(HASH_START, tag), &end);
	Dwarf_Die die;

	return entry && debug_die(debug, entry->die, &die) ? type_at(debug, &die) : NULL;
}

const struct dws_type *struct_named(struct debug *debug, uint32_t unit, const char *tag)
{
	return struct_in(debug, unit_contents(debug, unit), tag) ?:
		       struct_in(debug, catalog(debug), tag);
}
